"""Where either face may be up, a collection with mirror images in it gives what it gives without them."""

import numpy as np
import pytest
from typer.testing import CliRunner

import shapedesk
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.overlays import overlaid
from shapedesk.analyses.report import methods_paragraphs
from shapedesk.cli.app import app
from shapedesk.geometry.outline import signed_area
from shapedesk.geometry.pose import Pose
from shapedesk.geometry.snapping import snap_off
from shapedesk.methods.faces import mixes_faces
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Part
from shapedesk.project.project import Project
from tests.methods.shapes import blob, circle, closed, curve_of, gap, hook, moved, opened, turned_over, vase

HOOKS = [hook(number, number // 9 * 0.6) for number in range(18)]


def mixed(outlines, every=3):
    return [each if number % every else turned_over(each) for number, each in enumerate(outlines)]


@pytest.fixture
def make(tmp_path):
    def make(name, outlines, **settings):
        items = (Item(f"{name}{at}", each, "ab"[at // 9]) for at, each in enumerate(outlines))
        project = Project.open(tmp_path / f"{name}.shapedesk", create=True)
        project.apply(Edit("Add", added=tuple(items), settings=settings))
        return project

    return make


@pytest.mark.parametrize("kind", ["srvf-closed", "srvf-open", "linear"])
@pytest.mark.parametrize("most_are_over", [False, True])
def test_a_mean_keeps_its_asymmetry_and_shows_the_commoner_face(make, kind, most_are_over):
    outlines = [turned_over(each) for each in HOOKS[:9]] if most_are_over else HOOKS[:9]
    (mean,) = shapedesk.mean_shapes(make("m", mixed(outlines), either_face=True), kind).means
    assert gap(mean.outline.points, outlines[0]) < 0.12
    assert gap(mean.outline.points, turned_over(outlines[0])) > 0.4
    assert signed_area(mean.outline.points) > 0 and mean.distances.max() < 0.25


def test_the_means_of_classes_face_the_same_way(make):
    project = make("m", [*HOOKS[:9], *map(turned_over, HOOKS[:9])], either_face=True)
    first, second = shapedesk.mean_shapes(project, "linear").means
    assert gap(first.outline.points, second.outline) < 0.01


@pytest.mark.parametrize("method", ["eigenshapes", "fourier", "silhouette", "tangent-closed", "tangent-open"])
def test_shape_space_is_that_of_one_face(make, method):
    plain, found = (
        shapedesk.shape_space(make(name, each, either_face=True), method)
        for name, each in (("plain", HOOKS), ("mixed", mixed(HOOKS)))
    )
    np.testing.assert_allclose(found.scores[:, :3], plain.scores[:, :3], atol=1e-3 * plain.scores.max())
    assert abs(np.corrcoef(found.scores[:, 0], np.arange(18) // 9)[0, 1]) > 0.9
    assert gap(found.draw(found.scores[1]), HOOKS[1]) < 0.15


def test_a_kind_that_fits_the_mean_by_both_faces_is_not_parted():
    def wavy(lean, teeth):
        return closed(1j * circle() * (1 + lean * (circle() ** 2).imag + teeth * (circle() ** 5).imag))

    rare = [wavy(lean, 0.08) for lean in (-0.02, -0.015, 0.015, 0.02)]
    common = [wavy(0.15 + 0.002 * number, 0) for number in range(40)]
    table = shapedesk.distance_matrix(mixed(rare + common), "eigenshapes", upright=True, either_face=True)
    np.testing.assert_allclose(
        table[:4, :4],
        shapedesk.distance_matrix(rare + common, "eigenshapes", upright=True)[:4, :4],
        atol=2e-3,
    )


@pytest.mark.parametrize("what", ["coordinates", "fourier"])
def test_exported_variables_are_of_one_face(make, what):
    def values(project):
        header, rows = shapedesk.shape_variables(project, what)
        first = header.index("x1" if what == "coordinates" else "A1")
        return np.array([row[first : first + 80] for row in rows])

    plain = values(make("plain", HOOKS, either_face=True))
    np.testing.assert_allclose(values(make("mixed", mixed(HOOKS), either_face=True)), plain, atol=5e-3)


@pytest.mark.parametrize("path", ["elastic-closed", "lddmm", "linear"])
def test_a_morph_turns_its_end_over(make, path):
    project = make("m", [blob(0), turned_over(blob(0))], either_face=True)
    series = shapedesk.morph_series(project, ["m0", "m1"], path)
    assert series.length < 0.01 and "Mirrored to fit: m1." in series.summary


def test_an_overlay_is_mirrored_only_where_that_helps_and_is_allowed(make):
    project = make("m", [blob(0), turned_over(blob(0)), vase(0.5, 0.4), vase(0.3, 0.4)], either_face=True)
    items = list(project.items.values())
    laid = overlaid(select(project), *items[:2])
    assert laid.is_mirrored and laid.gaps.max() < 0.003
    assert not overlaid(select(project), *items[2:]).is_mirrored
    assert overlaid(select(project, parameters={"mirror": False}), *items[:2]).gaps.max() > 0.02


def test_a_snapped_fragment_is_turned_over_to_fit(make):
    project = make("m", HOOKS, either_face=True)
    piece = turned_over(snap_off(HOOKS[0], 0.2, np.random.default_rng(0)).outline)
    project.apply(Edit("Add", added=(Item("piece", piece, part=Part.FRAGMENT),)))
    best = shapedesk.classify(project, "procrustes").predictions["piece"].fit.matches[0]
    assert np.linalg.det(best.placement) < 0


def test_the_switch_puts_results_out_of_date_and_is_in_the_methods(make):
    before = shapedesk.shape_space(project := make("m", mixed(HOOKS)))
    project.apply(Edit("Switch", settings={"either_face": True}))
    after = shapedesk.shape_space(project)
    assert before.is_out_of_date(project) and not after.is_out_of_date(project)
    texts = [" ".join(methods_paragraphs(each.selection, [each])) for each in (before, after)]
    assert ["mirror image" in text for text in texts] == [False, True]


def test_a_reference_with_either_face_up_is_mirrored_to_fit(make):
    own, theirs = make("own", HOOKS[:1]), make("theirs", mixed(HOOKS), either_face=True)
    assert select(own, references=[theirs.path]).project.pose == Pose(either_face=True)
    assert own.pose == Pose()


def test_arrays_may_have_either_face_up():
    over = [turned_over(each) for each in HOOKS]
    table = shapedesk.distance_matrix(over, "procrustes", references=HOOKS, either_face=True)
    assert np.diag(table).max() < 1e-3
    classifier = shapedesk.ShapeClassifier("eigenshapes", upright=True, either_face=True)
    labels = np.arange(18) // 9
    assert (classifier.fit([*over[:9], *HOOKS[9:]], labels).predict([*HOOKS[:9], *over[9:]]) == labels).all()


def test_only_a_plain_mix_is_noticed():
    turned = [moved(each, np.exp(1j * number)) for number, each in enumerate(HOOKS)]
    arms = [opened(curve_of(each)[:7]) for each in HOOKS]
    for outlines in (HOOKS, turned, arms):
        assert mixes_faces(mixed(outlines, 2)) and not mixes_faces(outlines)
    assert not mixes_faces([turned_over(HOOKS[0]), *HOOKS[1:]])
    assert not mixes_faces(mixed([vase(0.2 + 0.02 * number, 0.4) for number in range(30)], 2))
    assert not mixes_faces(mixed([blob(number) for number in range(60)], 2))
    assert not mixes_faces([]) and not mixes_faces(mixed(HOOKS[:6], 2))


def test_commands_offer_the_switch_until_it_is_set(tmp_path):
    def run(command, *arguments, code=0):
        result = CliRunner().invoke(app, [command, *map(str, (path, *arguments))])
        assert result.exit_code == code, result.output
        return result.output

    path, table = tmp_path / "hooks.shapedesk", tmp_path / "hooks.csv"
    rows = (f"h{at},{x},{y}\n" for at, each in enumerate(mixed(HOOKS, 2)) for x, y in each.points)
    table.write_text("id,x,y\n" + "".join(rows))
    assert "--either-face`" in run("import", table) and "--either-face`" in run("space")
    assert "either-face" not in run("space", "--mirror")
    run("correct", "h1", "--either-face", code=2)
    outlines = [item.outline for item in Project.open(path).items.values()]
    for flag, is_on in (("--either-face", True), ("--no-either-face", False)):
        run("correct", flag)
        assert Project.open(path).pose.either_face == is_on and "either-face" not in run("space")
    assert [item.outline for item in Project.open(path).items.values()] == outlines

    path = tmp_path / "other.shapedesk"
    assert "either-face" not in run("import", table, "--either-face")
    assert Project.open(path).pose.either_face
    assert "mirror False" in run("space", "--no-mirror")
