import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import Point, affinity
from typer.testing import CliRunner

from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Cancelled, Progress
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.geometry.curves import rotation_about
from shapedesk.geometry.landmarks import Rule
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Status
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.batch import plan_settings, run_batch
from shapedesk.workflows.correcting.gestures import dragged_stretch, flipped, turned, with_own_settings
from shapedesk.workflows.correcting.image_cache import ImageCache
from shapedesk.workflows.correcting.pending import PendingCorrections
from shapedesk.workflows.correcting.scale import length_in, scale_by_bar
from shapedesk.workflows.export import export_objects
from tests.files import lobed, project_of
from tests.pots import DISC, HANDLE, POT, draw, miss, project_with


@pytest.fixture
def three(tmp_path):
    return project_with(tmp_path, dict.fromkeys("abc", (POT, HANDLE)))


def correct(project, id, recipe):
    pending = PendingCorrections(ImageCache(project))
    pending.add(id, recipe)
    pending.trace(id)


def apply(project, settings, progress=None, **options):
    plan = plan_settings(project, project.items, settings, **options)
    outcome = run_batch(project, plan, "Batch", progress or Progress())
    project.apply(outcome.edit)
    return outcome


def run(project, command, *arguments):
    result = CliRunner().invoke(app, [command, str(project.path), *arguments])
    return result, Project.open(project.path)


def test_a_threshold_set_by_hand_outlasts_batches_unless_it_is_to_be_replaced(three):
    correct(three, "a", with_own_settings(Recipe(), threshold=90.0))
    for threshold in (100.0, 120.0):
        outcome = apply(three, {"mode": Mode.PLAIN, "threshold": threshold})
        assert [recipe_of(item).threshold for item in three.items.values()] == [90, threshold, threshold]
    assert outcome.summary == "Changed 2 objects. Kept 1 set by hand."
    apply(three, {"mode": Mode.AUTOMATIC})
    assert recipe_of(three.items["a"]).threshold == 90
    apply(three, {"threshold": 110.0}, by_hand=True)
    assert recipe_of(three.items["a"]) == Recipe(threshold=110)


def test_landmark_rules_need_no_photograph_and_move_no_point(three, tmp_path):
    correct(three, "b", Recipe().with_landmark("start", (120, 190)))
    three.apply(Edit.of("Accept", ["a"], status=Status.ACCEPTED))
    (tmp_path / "photographs" / "a.png").unlink()
    points = three.items["a"].outline.points
    apply(three, {"start_rule": Rule.BOTTOMMOST, "smoothing": 0.3})
    a, b, _ = three.items.values()
    assert a.outline.points is points and a.status == Status.ACCEPTED
    assert a.outline.landmarks[0].y == pytest.approx(80, abs=1)
    assert b.outline.landmarks[0][1:] == pytest.approx((120, 190), abs=1)


def test_a_batch_passes_over_what_is_corrected_meanwhile_but_not_over_a_new_class(three):
    def meddle(status):
        if status.done == 1:
            correct(three, "a", Recipe(flip=True))
            three.apply(Edit.of("Class", ["b"], label="jar"))

    outcome = apply(three, {"vessel": True}, Progress(meddle))
    assert [recipe_of(item).vessel for item in three.items.values()] == [False, True, True]
    assert len(outcome.problems) == 1 and three.items["b"].label == "jar"


def test_a_stopped_batch_changes_nothing(three):
    before, progress = three.items, Progress(lambda status: status.done and progress.cancel())
    with pytest.raises(Cancelled):
        apply(three, {"vessel": True}, progress)
    assert three.items is before


def test_a_batch_names_missing_and_changed_photographs_and_does_the_rest(three, tmp_path):
    (tmp_path / "photographs" / "a.png").unlink()
    draw(tmp_path / "photographs" / "b.png", DISC)
    outcome = apply(three, {"vessel": True})
    assert list(outcome.edit.changes) == ["c"]
    assert "a.png" in outcome.problems[0] and "b.png has changed" in outcome.problems[1]


def test_a_failing_correction_gives_way_to_the_one_before(three):
    pending = PendingCorrections(ImageCache(three))
    pending.add("a", Recipe(vessel=True))
    pending.add("a", Recipe(vessel=True, crop=(0, 0, 50, 50)))
    with pytest.raises(ShapedeskError):
        pending.trace("a")
    assert miss(three.items["a"], POT) < 2.5 and "a" not in pending


def test_the_image_cache_lets_go_of_the_photograph_that_was_used_longest_ago(three):
    images = ImageCache(three, memory=130_000_000)
    a, b, c = three.items.values()
    for item in (a, b, a, c):
        images.load(item.photo)
    assert [images.ready(item.photo) is not None for item in (a, b, c)] == [True, False, True]
    assert images.fitting([a, b, c]) == [a, b]


def test_a_scale_bar_holds_for_its_plate_but_spares_a_scale_of_another_origin(tmp_path):
    discs = [affinity.translate(DISC, -x, x // 2) for x in (0, 120, 240)]
    project = project_with(tmp_path, {"plate": discs, "other": [POT]}, split=True)
    project.apply(Edit.of("Known height", ["plate-3"], scale=2.0, unit="mm"))
    project.apply(scale_by_bar(project, ["plate-1"], 200, 10, "cm"))
    scales = {id: item.scale for id, item in project.items.items()}
    assert scales == {"other": None, "plate-1": 0.05, "plate-2": 0.05, "plate-3": 2.0}


@pytest.mark.parametrize("text", ["", "tall", "0", "-3", "nan", "inf", "1e400", "1,2,3"])
def test_a_length_must_be_a_number_above_nothing(text):
    with pytest.raises(ShapedeskError):
        length_in(text, "cm")


@given(st.floats(0, 2 * np.pi), st.floats(-30, 30), st.floats(-30, 30), st.floats(1, 1000))
def test_a_pulled_stretch_reaches_the_mouse_and_keeps_its_ends_on_the_ring(angle, x, y, reach):
    ring = np.array(Point(0, 0).buffer(100, 256).exterior.coords[:-1])
    grip = 100 * np.array([np.cos(angle), np.sin(angle)])
    path = np.array(dragged_stretch(ring, True, grip, np.add(grip, (x, y)), reach))
    assert np.allclose(path[len(path) // 2], np.add(grip, (x, y)))
    assert np.allclose(np.hypot(*path[[0, -1]].T), 100, atol=0.01)


@given(st.integers(-720, 720), st.booleans())
def test_flipping_mirrors_what_is_seen(degrees, flip):
    before = turned(Recipe(flip=flip), degrees)
    after = flipped(before)
    poses = [rotation_about(np.zeros(2), each.rotation, each.flip) for each in (before, after)]
    assert np.allclose(np.diag([-1, 1, 1]) @ poses[0], poses[1]) and -180 < after.rotation <= 180


def test_the_command_line_corrects_and_marks(three):
    result, project = run(three, "mark", "accepted", "a", "--note", "seen")
    assert result.exit_code == 0 and project.items["a"].note == "seen"
    result, project = run(three, "correct", "--vessel", "--side", "left", "--start", "axis-top")
    assert result.stdout == "Changed 3 objects. Kept 1 that you had accepted.\n" and "mixes" in result.stderr
    assert project.vessel and [miss(item, POT) < 2.5 for item in project.items.values()] == [
        False,
        True,
        True,
    ]
    assert project.items["b"].outline.landmarks[0][1:] == pytest.approx((200, 300), abs=1)
    _, project = run(three, "mark", "fragment", "b")
    assert miss(project.items["b"], POT) > 30
    for wrong in (
        ["correct"],
        ["correct", "--threshold", "300"],
        ["correct", "--end", "up"],
        ["mark", "flagged"],
    ):
        assert run(three, *wrong)[0].exit_code == 2
    assert "no object" in str(run(three, "mark", "flagged", "z")[0].exception)


def test_the_command_line_lists_the_queue(three):
    changes = {"a": {"status": Status.ACCEPTED}, "c": {"quality": 0.4, "reasons": ("weak edge", "lopsided")}}
    three.apply(Edit("Review", changes))
    rows = list(csv.DictReader(io.StringIO(run(three, "review")[0].stdout)))
    assert [row["id"] for row in rows] == ["c", "b"] and rows[0]["reasons"] == "weak edge; lopsided"


def test_the_command_line_takes_heights_from_the_catalogue(three):
    three.apply(Edit("Catalogue", {"a": {"columns": {"H": "44,0"}}, "b": {"columns": {"H": "tall"}}}))
    result, project = run(three, "scale", "--height-column", "H")
    assert result.exit_code == 1 and "b: “tall”" in result.stderr
    assert [item.scale for item in project.items.values()] == [pytest.approx(0.2, rel=0.01), None, None]
    _, project = run(three, "scale", "c", "--bar", "50", "100", "--unit", "mm")
    assert replace(project.items["c"], revision=0) == replace(
        three.items["c"], scale=2, unit="mm", revision=0
    )


def test_an_odd_outline_is_listed_first_with_the_quality_that_is_exported(tmp_path):
    project = project_of(tmp_path, "abcdefghij")
    changes = {"a": {"quality": 0.7}, "j": {"quality": 0.73, "outline": Outline.of(lobed(7, depth=0.6))}}
    project.apply(Edit("Score", changes))
    listed = list(csv.DictReader(io.StringIO(run(project, "review")[0].stdout)))
    assert [row["id"] for row in listed[:2]] == ["j", "a"] and listed[0]["reasons"] == "unlike the rest"
    export_objects(project, tmp_path / "objects.csv")
    exported = csv.DictReader(io.StringIO((tmp_path / "objects.csv").read_text("utf-8-sig")))
    qualities = {row["id"]: row["quality"] and float(row["quality"]) for row in listed}
    assert qualities == {"j": 0.73, "a": 0.7} | dict.fromkeys("bcdefghi", "")
    assert qualities == {
        row["id"]: row["outline_quality"] and float(row["outline_quality"]) for row in exported
    }
