"""Classifying by all that is known: handles, size and views, and keeping up with edits."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from shapedesk.analyses.classification import classify
from shapedesk.analyses.evaluation import evaluate
from shapedesk.analyses.learning import measuring
from shapedesk.analyses.learning.descriptions import SILHOUETTE, SIZE
from shapedesk.analyses.learning.estimator import ShapeClassifier
from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.project.edit import Edit
from tests.flowers import flower, flowers, project_with


def twins(**fields_of):
    """Flowers of three and four petals, each kind in two classes that their outlines cannot tell apart."""
    for number, item in enumerate(flowers(16, (3, 4))):
        fields = {name: of(number % 2, number) for name, of in fields_of.items()}
        yield replace(item, label=f"{item.label} {'ab'[number % 2]}", **fields)


def handles(kind, number):
    """The flower with one lug, or two."""
    points = flower("", 3 + number // 16, number).outline.points.copy()
    for first in (0, 38)[: 1 + kind]:
        points[first : first + 5] *= 1.5
    return Outline.of(points)


def test_handles_tell_apart_what_the_body_cannot(tmp_path):
    known = flower("known", 3, 7, None, silhouette=handles(1, 0))
    project = project_with(tmp_path, [*twins(silhouette=handles), known, flower("bare", 4, 8, None)])
    scored = evaluate(project, splits=5)
    assert scored.f1 > 0.95 > 0.7 > evaluate(project, shape="outline", splits=5).f1
    assert SILHOUETTE in scored.chosen and SILHOUETTE in scored.methods_text
    result = classify(project)
    known, bare = result.predictions["known"], result.predictions["bare"]
    assert known.label == "petals 3 b" and known.confidence > 0.8
    assert bare.label.startswith("petals 4") and bare.confidence < 0.8
    project.apply(Edit.of("", ["known"], silhouette=handles(0, 0)))
    assert result.is_out_of_date(project)


def test_true_size_counts_only_when_asked_and_in_any_unit(tmp_path):
    items = twins(
        scale=lambda kind, number: (1 + kind) * (10 if number % 3 else 1),
        unit=lambda _, number: "mm" if number % 3 else "cm",
    )
    new = [flower("large", 3, 7, None, scale=0.02, unit="m"), flower("unscaled", 4, 8, None)]
    project = project_with(tmp_path, [*items, *new])
    assert evaluate(project, use_size=True, splits=5).f1 > 0.95 > 0.7 > evaluate(project, splits=5).f1
    result = classify(project, "fourier", use_size=True)
    assert result.predictions["large"].label == "petals 3 b" and result.classifier.choice.shares[SIZE] > 0
    assert result.predictions["unscaled"].label.startswith("petals 4") and "shape alone" in result.notes[-1]
    assert "did not count" in classify(project, "fourier", "knn", use_size=True).notes[-1]
    project.apply(Edit.of("", ["large"], scale=0.01))
    assert result.is_out_of_date(project)


def test_size_in_pixels_is_never_used(tmp_path):
    items = list(twins(columns=lambda kind, _: {"height (px)": str(100 + 100 * kind)}))
    grown = [
        replace(item, outline=Outline.of(item.outline.points * (1 + at % 2))) for at, item in enumerate(items)
    ]
    project = project_with(tmp_path, grown)
    assert evaluate(project, splits=5).f1 < 0.7
    for options in ({"use_size": True}, {"size_column": "height (px)"}):
        with pytest.raises(ShapedeskError, match="pixels"):
            evaluate(project, **options)


def test_size_comes_from_a_column_of_the_project_and_of_its_references(tmp_path):
    (tmp_path / "types").mkdir()
    types = project_with(
        tmp_path / "types", twins(columns=lambda kind, at: {"Height": f"{10 + 10 * kind + at % 3} cm"})
    )
    project = project_with(tmp_path, [flower("new", 4, 7, None, columns={"height": "205 mm"})])
    said = classify(project, size_column="height", references=[types.path]).predictions["new"]
    assert said.label == "petals 4 b" and "size from height" in said.study
    call = ["evaluate", str(types.path), "--use-size", "--size-column", "height", "--splits", "3", "--json"]
    assert json.loads(CliRunner().invoke(app, call).stdout)["f1"] > 0.95


@pytest.mark.parametrize("label", [None, "petals 4"])
def test_the_views_of_a_specimen_get_one_answer(tmp_path, label):
    sides = zip(("front", "back", "top"), (4, 4, 3), strict=True)
    views = [flower(f"pot-{view}", petals, at, label) for at, (view, petals) in enumerate(sides)]
    said = classify(project_with(tmp_path, [*flowers(), *views])).predictions
    assert len({said[item.id].likeliest for item in views}) == 1 and said["pot-top"].label == "petals 4"
    assert said["pot-top"].parallels[0].startswith("f3")


def test_no_class_looks_wrong_to_a_classifier_that_only_guesses(tmp_path):
    labels = np.random.default_rng(0).choice(["common", "rare"], 80, p=[0.9, 0.1])
    items = [flower(str(at), 3, at, str(label)) for at, label in enumerate(labels)]
    result = classify(project := project_with(tmp_path, items))
    sure = [each for id, each in result.predictions.items() if each.label != project.items[id].label]
    assert any(each.confidence > 0.8 for each in sure) and result.disputed(project) == []


@pytest.fixture
def few_pivots(monkeypatch):
    monkeypatch.setattr(measuring, "_FEWEST_PIVOTS", 20)
    monkeypatch.setattr(measuring, "_MOST_PIVOTS", 20)


def test_an_update_describes_only_the_outline_that_changed(tmp_path, few_pivots, monkeypatch):
    project = project_with(tmp_path, flowers(20))
    first = classify(project)
    pivot = first.classifier.measurer._placers["", "srvf-closed"].pivots[0]
    other = 3 if pivot.label != "petals 3" else 4
    project.apply(Edit.of("", [pivot.id], outline=flower("", other, 7).outline))
    fresh, placed, place = classify(project), [], measuring.Placer._placed

    def noted(placer, items, progress):
        placed.extend(item.id for item in items)
        return place(placer, items, progress)

    monkeypatch.setattr(measuring.Placer, "_placed", noted)
    updated = first.updater(first.selection.renewed(project))(QUIET)
    assert set(placed) == {pivot.id} and updated.disputed(project) == [pivot.id]
    assert [each.label for each in updated.predictions.values()] == [
        each.label for each in fresh.predictions.values()
    ]
    project.apply(Edit("", settings={"upright": True}))
    updated.updater(updated.selection.renewed(project))(QUIET)
    assert len(set(placed)) == 60


def test_pivots_depend_on_neither_order_nor_face(few_pivots):
    items, new = flowers(20), [flower("", petals, 7).outline for petals in (3, 4, 5)]
    outlines, labels = [item.outline for item in items], [item.label for item in items]
    mixed = [mirrored(each) if at % 2 else each for at, each in enumerate(outlines)]
    first = ShapeClassifier(either_face=True).fit(outlines, labels)
    second = pickle.loads(pickle.dumps(ShapeClassifier(either_face=True).fit(mixed[::-1], labels[::-1])))
    assert first.predict_proba(new) == pytest.approx(second.predict_proba(new), abs=1e-3)
