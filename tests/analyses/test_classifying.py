from dataclasses import replace

import numpy as np
import pytest

from shapedesk.analyses.classification import classify
from shapedesk.analyses.evaluation import evaluate
from shapedesk.analyses.learning import measuring
from shapedesk.analyses.parallels import find_parallels, look_up
from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.overlay import overlay
from shapedesk.project.edit import Edit
from shapedesk.project.item import LabelSource
from tests.files import lobed, photograph
from tests.flowers import flower, flowers, project_with


@pytest.mark.parametrize(
    ("method", "classifier"), [("auto", None), ("auto", "knn"), ("srvf-closed", None), ("fourier", "kernel")]
)
def test_new_objects_get_their_class_and_a_stranger_has_nothing_close(tmp_path, method, classifier):
    new = [flower("three", 3, 1, None), flower("five", 5, 2, None), flower("eight", 8, 3, None)]
    project = project_with(tmp_path, [*flowers(8), *new, flower("fake", 3, 4, excluded=True)])
    result = classify(project, method, classifier)
    said = result.predictions
    assert (said["three"].label, said["five"].label) == ("petals 3", "petals 5")
    assert all(id.startswith("f3") for id in said["three"].parallels) and len(said["three"].parallels) == 5
    assert [said[item.id].nothing_close for item in new] == [False, False, True]
    assert result.waiting(project)[0] == "eight" and set(result.confident(project, 0)) == {"three", "five"}
    assert "fake" not in said and project.items["three"].label is None


def test_a_prediction_is_learnt_from_only_once_it_is_accepted(tmp_path):
    project = project_with(tmp_path, [*flowers(), flower("a", 3, 1, None), flower("b", 3, 2, None)])
    result = classify(project, "fourier")
    assert "a" not in result.classifier.examples.ids
    project.apply(result.accept(["a"]))
    assert (project.items["a"].label, project.items["a"].label_source) == ("petals 3", LabelSource.ACCEPTED)
    assert result.waiting(project) == ["b"] and not result.is_out_of_date(project)
    assert "a" in classify(project, "fourier").classifier.examples.ids
    assert "1 accepted prediction" in evaluate(project, "fourier", splits=2).notes[0]
    project.apply(Edit.of("", ["b"], label="petals 4"))
    assert result.is_out_of_date(project)


def test_a_wrong_class_is_doubted_even_if_its_other_views_agree(tmp_path):
    wrong = [flower(f"odd-{view}", 3, seed, "petals 5") for seed, view in enumerate(["front", "back", "top"])]
    project = project_with(tmp_path, [*flowers(), *wrong, flower("only", 7, 0)])
    result = classify(project)
    assert set(result.disputed(project)) == set(result.doubted(project)[:3]) == {item.id for item in wrong}
    assert not any(id.startswith("odd") for id in result.predictions["odd-front"].parallels)
    assert all(
        sum(id.startswith("odd") for id in said.parallels) <= 1 for said in result.predictions.values()
    )
    assert "petals 7" in result.notes[0]
    project.apply(result.confirm(project, ["odd-top"]))
    assert len(result.disputed(project)) == 2


def test_two_objects_are_enough_and_one_class_is_not(tmp_path):
    project = project_with(tmp_path, [*flowers(1, [3, 5]), flower("new", 5, 0, None)])
    for method in ("auto", "procrustes"):
        said = classify(project, method).predictions["new"]
        assert said.label == "petals 5" and said.confidence < 0.9
    project.apply(Edit.of("", ["f3-0"], label=None))
    with pytest.raises(ShapedeskError, match="two classes"):
        classify(project)


def test_a_photograph_has_parallels_with_or_without_classes(tmp_path):
    project, file = project_with(tmp_path, flowers()), photograph(tmp_path / "find.png", lobes=4)
    found = look_up(project, file, classify(project))
    assert found.prediction.label == "petals 4" and len(project.items) == 18
    project.apply(Edit.of("", project.items, label=None))
    for parallels in (found.parallels, look_up(project, file).parallels, find_parallels(project, "f4-0")):
        assert len(parallels) == 5 and all(id.startswith("f4") for id in parallels)
    assert "f4-0" not in parallels and list(parallels.values()) == sorted(parallels.values())
    file.write_bytes(b"no picture")
    with pytest.raises(ShapedeskError, match=r"find\.png"):
        look_up(project, file)


def test_an_overlay_is_coloured_only_where_the_outlines_differ():
    points = lobed(3, count=300)
    turned = np.roll(points, 70, axis=0) @ np.array([[0.6, 0.8], [-0.8, 0.6]]) * 5 + 9
    assert overlay(Outline.of(points), Outline.of(turned), rotate=True).gaps.max() < 0.003
    assert overlay(Outline.of(points), Outline.of(turned), rotate=False).gaps.max() > 0.05
    chipped = points.copy()
    chipped[70:81] *= 0.8
    laid = overlay(Outline.of(points), Outline.of(chipped), rotate=False)
    x, y = laid.first[laid.gaps.argmax()]
    assert abs(x) < 0.3 < y and np.median(laid.gaps) < laid.gaps.max() / 5
    assert overlay(Outline.of(points), Outline.of(points[:90], closed=False), rotate=True).gaps.max() > 0.05


@pytest.mark.parametrize(
    ("method", "classifier", "note"),
    [
        ("auto", None, "neighbourhood"),
        ("procrustes", None, "shortlists"),
        ("procrustes", "kernel", "neighbourhood"),
    ],
)
def test_a_large_collection_is_approximated_and_says_so(tmp_path, monkeypatch, method, classifier, note):
    new = [replace(item, id=f"new {item.id}", label=None) for item in flowers(32)[30::32]]
    project = project_with(tmp_path, [*flowers(30), *new])
    exact = classify(project, "procrustes").predictions
    monkeypatch.setattr(measuring, "EXACT_OBJECTS", 50)
    for name, value in {
        "_LARGEST_NEIGHBOURHOOD": 60,
        "_SMALLEST_NEIGHBOURHOOD": 50,
        "_MOST_PIVOTS": 32,
    }.items():
        monkeypatch.setattr(measuring, name, value)
    monkeypatch.setattr("shapedesk.analyses.learning.shortlisting.GUESSES", 4)
    monkeypatch.setattr("shapedesk.analyses.learning.shortlisting._BLOCK_CELLS", 3000)
    result = classify(project, method, classifier)
    assert note in result.notes[-1] and evaluate(project, method, classifier, splits=2).f1 == 1
    assert all(result.predictions[id].label == exact[id].label for id in exact)
    if note == "shortlists":
        assert np.mean([result.predictions[id].parallels == exact[id].parallels for id in exact]) > 0.95
