"""Rounds of work between colleagues."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from shapedesk.extraction.recipe import Recipe
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_numbers, set_cells
from shapedesk.workflows.correcting.scale import scale_by_bar
from shapedesk.workflows.labels import assign
from shapedesk.workflows.measurements import measurements
from shapedesk.workflows.merging import plan_merge
from shapedesk.workflows.packing import open_or_unpack, pack
from shapedesk.workflows.specimens import join, view_groups
from shapedesk.workflows.tracing import corrected
from tests.files import bring, cells, conflicts, labels, merged, photograph, project_of, table


def packed(project, name):
    pack(project, path := project.path.with_name(f"{name}.zip"))
    return path


def put(project, ids, label):
    return project.apply(assign(project, ids, label))


@pytest.fixture
def mine(tmp_path):
    put(project := project_of(tmp_path, "abcd"), "abcd", "jar")
    return project


@pytest.fixture
def theirs(mine):
    return open_or_unpack(packed(mine, "out"))


def test_the_base_moves_on_after_each_merge(mine, theirs):
    put(theirs, "ac", "cup")
    theirs.apply(Edit.of("Exclude", "b", excluded=True))
    merged(mine, theirs)
    put(mine, "a", "jar")
    mine.apply(Edit.of("Include", "b", excluded=False))
    put(theirs, "c", "jar")
    assert not merged(mine, theirs).conflicts
    assert set(labels(mine).values()) == {"jar"} and mine.items["b"].included


def test_an_object_of_theirs_that_i_removed_stays_away(mine, theirs, tmp_path):
    bring(theirs, photograph(tmp_path / "z.png"))
    assert merged(mine, theirs).added == ["z"]
    mine.apply(Edit("Remove", removed=("z",)))
    assert not merged(mine, theirs).added
    assert merged(mine, theirs, restore=True).added == ["z"]


def test_what_they_removed_is_kept_and_said(mine, theirs):
    theirs.apply(Edit("Remove", removed=("a",)))
    assert "They removed 1 object" in merged(mine, theirs).remarks[0]
    assert "a" in mine.items


def test_one_pack_for_two_colleagues(mine, theirs):
    third = open_or_unpack(mine.path.with_name("out.zip"))
    put(theirs, "ac", "cup")
    put(third, "bc", "jug")
    merged(mine, theirs)
    assert conflicts(merged(mine, third)) == [("c", "class", "cup", "jug")]
    assert list(labels(mine).values()) == ["cup", "jug", "cup", "jar"]


def test_an_older_pack_takes_nothing_back(mine, theirs):
    put(theirs, "a", "cup")
    older = packed(theirs, "first")
    put(theirs, "a", "jug")
    merged(mine, packed(theirs, "second"))
    report = merged(mine, older)
    assert (report.changes, report.conflicts, mine.items["a"].label) == ([], [], "jug")


def test_a_settled_conflict_stays_settled_and_travels_back(mine, theirs):
    put(mine, "a", "jug")
    put(theirs, "a", "cup")
    merged(mine, theirs, keep="mine")
    assert not merged(mine, theirs).conflicts
    assert not merged(theirs, packed(mine, "again")).conflicts
    assert theirs.items["a"].label == "jug"


def test_a_merge_that_was_undone_can_be_made_again_and_an_undone_edit_is_no_conflict(mine, theirs):
    put(theirs, "a", "cup")
    mine.apply(put(mine, "a", "slip").undo)
    mine.apply(mine.apply(plan_merge(mine, theirs.path).edit()).undo)
    assert mine.items["a"].label == "jar"
    assert merged(mine, theirs).updated == {"a"}


def test_a_plain_copy_of_the_file_merges_as_a_pack_does(mine, tmp_path):
    theirs = Project.open(shutil.copy(mine.path, tmp_path / "copy"))
    put(theirs, "a", "cup")
    put(mine, "b", "")
    assert not merged(mine, theirs).conflicts
    assert list(labels(mine).values()) == ["cup", None, "jar", "jar"]


def test_their_copy_of_my_photograph_is_one_specimen_with_it(tmp_path, empty_project):
    bring(empty_project, file := photograph(tmp_path / "a.png"))
    theirs = Project.open(tmp_path / "theirs", create=True)
    Image.open(file).save(tmp_path / "scan.jpg")
    bring(theirs, tmp_path / "scan.jpg")
    assert "a = scan" in merged(empty_project, packed(theirs, "back")).remarks[0]
    assert view_groups(empty_project) == [["a", "scan"]]


def test_groups_made_on_both_sides_stay_apart(mine, theirs):
    mine.apply(join(mine, "ab"))
    theirs.apply(join(theirs, "cd"))
    merged(mine, theirs)
    assert view_groups(mine) == [["a", "b"], ["c", "d"]]


def test_accepting_an_outline_clashes_with_the_other_sides_correction(mine, theirs):
    for accepts, corrects, id in ((mine, theirs, "a"), (theirs, mine, "b")):
        accepts.apply(Edit.of("Accept", id, status="accepted"))
        corrects.apply(Edit("Flip", {id: corrected(corrects.items[id].outline, Recipe(flip=True))}))
    assert [(each.id, each.what) for each in merged(mine, theirs).conflicts] == [
        ("a", "outline"),
        ("b", "review"),
    ]


def test_their_scale_is_not_put_on_my_pixels(tmp_path, empty_project):
    bring(empty_project, file := photograph(tmp_path / "finds" / "a.png"))
    theirs = open_or_unpack(packed(empty_project, "out"))
    theirs.apply(scale_by_bar(theirs, "a", 100, 5, "cm"))
    Image.open(file).resize((400, 320)).save(file)
    bring(empty_project, file)
    assert [each.what for each in merged(empty_project, theirs).conflicts] == ["outline and scale"]
    assert empty_project.items["a"].scale is None
    merged(empty_project, theirs, keep="theirs")
    assert measurements(empty_project.items["a"]) == measurements(theirs.items["a"])


@pytest.fixture
def old(tmp_path):
    """Saved by release 0.1.0, as was the pack that it gave. Both were worked on after the pack was made."""
    for side in ("mine", "theirs"):
        shutil.copy(Path(__file__).with_name(f"format-1-{side}.shapedesk"), tmp_path / side)
    return Project.open(tmp_path / "mine")


def test_a_pack_of_format_1_merges_and_is_left_in_its_format(old, tmp_path):
    before = (tmp_path / "theirs").read_bytes()
    report = merged(old, tmp_path / "theirs")
    assert conflicts(report) == [("b", "class", "mine", "theirs")]
    assert labels(old) == {"a": "theirs", "b": "mine", "c": "mine", "d": "jar", "e": "jar"}
    assert [(old.items[id].marks, old.items[id].note) for id in "de"] == [
        (("excluded",), ""),
        (("fragment",), ""),
    ]
    assert (tmp_path / "theirs").read_bytes() == before
    put(old, "a", "jar")
    assert not merged(old, tmp_path / "theirs").changes


def test_a_catalogue_from_before_format_2_leaves_hand_work_and_then_mends_as_usual(old, tmp_path):
    assert column_numbers(old, "height")[0]["a"] == 19.7
    file = table(tmp_path / "finds.csv", "id;class;height / a;jar;19,7 / c;jar;39,7")
    assert {(id, what) for id, what, *_ in conflicts(bring(old, file, dry_run=True))} == {
        ("c", "class"),
        ("c", "height"),
    }
    bring(old, file, keep="mine")
    old.apply(set_cells(old, "d", "height", "1"))
    assert not bring(old, table(file, "id;class;height / a;cup;20,5 / c;jar;39,7")).conflicts
    assert (old.items["a"].label, cells(old, "height")["a"], cells(old, "height")["c"]) == (
        "cup",
        "20.5",
        "50",
    )
