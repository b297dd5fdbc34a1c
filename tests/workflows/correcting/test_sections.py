"""Sections under marks, batches and scaling, and numbers that outlast imports and merges."""

import shutil

import pytest
from typer.testing import CliRunner

from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.columns import is_proposed_in, propose, set_cells
from shapedesk.workflows.correcting.numbers import id_with_number, renumber
from shapedesk.workflows.correcting.review import awaits_review, mark
from shapedesk.workflows.correcting.scale import scale_by_column
from shapedesk.workflows.correcting.vessels import count_handles, switch_vessels
from shapedesk.workflows.filters import parse_condition, passing
from shapedesk.workflows.measurements import measurements
from tests.drawn_plate import RIM, WALL, plate_project
from tests.files import bring, merged, table


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plate")
    project = plate_project(folder)
    project.apply(Edit("Name", {id: {"note": note} for id, note in zip(project.items, NOTES, strict=True)}))
    return folder


NOTES = ("bowl", "rim", "sherd")


@pytest.fixture
def project(original, tmp_path):
    return Project.open(shutil.copytree(original, tmp_path / "ours") / "pots.shapedesk")


@pytest.fixture
def theirs(original, tmp_path):
    return Project.open(shutil.copytree(original, tmp_path / "theirs") / "pots.shapedesk")


def numbers(project):
    return sorted((item.note, id.removeprefix("plate-")) for id, item in project.items.items())


def give(project, old, new):
    project.apply(renumber(project, f"plate-{old}", f"plate-{new}", swaps=True))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_marks_never_leave_a_part_that_the_section_does_not_have(project):
    assert all(map(awaits_review, project.items.values()))
    project.apply(mark(project, project.items, "fragment").edit)
    project.apply(mark(project, project.items, "unreviewed").edit)
    assert passing(project, [parse_condition(project, "status=rim")]) == set(project.items)
    outcome = mark(project, ["plate-1", "plate-3"], "whole")
    project.apply(outcome.edit)
    assert [(each.part, each.section.part) for each in project.items.values()] == [
        ("whole",) * 2,
        *[("rim",) * 2] * 2,
    ]
    assert len(outcome.problems) == 1 and "plate-3" in outcome.problems[0]


def test_the_vessel_switch_passes_sections_by_until_they_are_outlines_again(project):
    outcome = switch_vessels(project, True)
    project.apply(outcome.edit)
    assert not outcome.edit.changes and not count_handles(project).strays
    assert run("correct", project.path, "plate-1", "--no-sections").exit_code == 0
    item = Project.open(project.path).items["plate-1"]
    assert not item.section and '"vessel":true' in item.recipe


def test_the_command_scales_by_a_column_of_rim_diameters(project, tmp_path):
    bring(project, table(tmp_path / "finds.csv", "id;mouth / plate-1;broken / plate-2;17.7 / plate-3;9"))
    result = run("scale", project.path, "--column", "mouth", "--measures", "rim-diameter")
    scales = [item.scale for item in Project.open(project.path).items.values()]
    assert scales == [None, pytest.approx(17.7 / (2 * RIM[2] + WALL), rel=0.01), None]
    assert result.exit_code == 1 and "plate-3: it has no rim diameter" in result.output
    assert "plate-2: it has no height" in run("scale", project.path, "--height-column", "mouth").output
    assert run("scale", project.path, "--height", "3", "--measures", "width").exit_code == 2


def test_a_taken_or_unfit_number_is_refused(project):
    with pytest.raises(ShapedeskError, match="taken"):
        renumber(project, "plate-1", "plate-2")
    for number in (" ", "1\0", "9" * 41):
        with pytest.raises(ShapedeskError):
            id_with_number(project.items["plate-1"], number)


def test_numbers_outlast_another_import_and_the_catalogue_joins_on_them(project, tmp_path):
    catalogue = table(tmp_path / "finds.csv", "id;site / plate-1;A / plate-2;B / plate-3;C / plate-9;D")
    bring(project, catalogue)
    project.apply(propose("ware", {"plate-3": "grey"}, "Propose"))
    give(project, 1, 2)
    give(project, 3, 9)
    report = bring(project, project.path.parent / "drawings", catalogue, sections=True)
    assert numbers(project) == [("bowl", "2"), ("rim", "1"), ("sherd", "9")] and not report.conflicts
    assert {each.note: each.columns["site"] for each in project.items.values()} == dict(
        zip(NOTES, "BAD", strict=True)
    )
    assert is_proposed_in(project, "ware", project.items["plate-9"])


def test_a_catalogues_cells_stay_with_the_number_and_typed_ones_with_the_object(project, tmp_path):
    rows = (
        "id;class;site;ware / plate-1;cup;A;red / plate-2;jug;B;red / plate-3;urn;C;red / plate-9;pan;D;red"
    )
    bring(project, catalogue := table(tmp_path / "finds.csv", rows))
    bring(project, table(tmp_path / "pages.csv", f"file;drawn / {project.items['plate-1'].photo.path};Li"))
    project.apply(set_cells(project, ["plate-1"], "ware", "grey"))

    def said():
        return {
            id[-1]: (each.label, *map(each.columns.get, ("site", "ware", "drawn")))
            for id, each in project.items.items()
        }

    give(project, 1, 2)
    give(project, 3, 9)
    swapped = {"1": ("cup", "A", "red", "Li"), "2": ("jug", "B", "grey", "Li")}
    assert said() == swapped | {"1": ("cup", "A", None, "Li"), "9": (None, None, None, "Li")}
    assert not bring(project, catalogue).conflicts
    assert said() == swapped | {"9": ("pan", "D", "red", "Li")}


def test_a_merge_neither_undoes_nor_doubles_a_renumbering_and_hands_it_on(project, theirs):
    give(project, 1, 2)
    give(project, 3, 9)
    theirs.apply(Edit("Classify", {"plate-1": {"label": "bowl"}, "plate-3": {"label": "jar"}}))
    for ours, other in ((project, theirs), (theirs, project), (project, theirs)):
        report = merged(ours, other)
        assert numbers(ours) == [("bowl", "2"), ("rim", "1"), ("sherd", "9")]
        assert {id: each.label for id, each in ours.items.items() if each.label} == {
            "plate-2": "bowl",
            "plate-9": "jar",
        }
        assert not report.conflicts and not any("removed" in remark for remark in report.remarks)


def test_our_number_stands_if_both_changed_it_and_what_we_removed_stays_away(project, theirs):
    project.apply(Edit("Remove", removed=("plate-2",)))
    give(project, 3, 2)
    give(theirs, 3, 5)
    merged(project, theirs)
    assert numbers(project) == [("bowl", "1"), ("sherd", "2")]


def test_a_scale_from_a_row_stays_with_the_number_and_any_other_with_the_object(project, tmp_path):
    rows = "id;mouth / plate-1;30 / plate-2;17.7 / plate-3;9"
    bring(project, table(tmp_path / "finds.csv", rows))
    project.apply(scale_by_column(project, ["plate-2"], "mouth", "cm", "rim_diameter")[0])
    project.apply(Edit.of("Scale by a bar", ["plate-1"], scale=0.05, unit="cm"))
    give(project, 1, 2)
    assert measurements(project.items["plate-1"])["rim_diameter"] == pytest.approx(30)
    assert project.items["plate-2"].scale == 0.05
    give(project, 1, 9)
    assert project.items["plate-9"].scale is None


def test_a_part_from_a_row_stays_with_the_number(project, tmp_path):
    drawn = project.items["plate-3"]
    bring(project, table(tmp_path / "finds.csv", "id;part / plate-2;wall / plate-3;rim"))
    assert project.items["plate-2"].part == "wall"
    give(project, 2, 3)
    assert [project.items[f"plate-{at}"].section.part for at in (2, 3)] == ["wall", "rim"]
    give(project, 2, 9)
    assert (project.items["plate-9"].part, project.items["plate-9"].recipe) == ("rim", drawn.recipe)
