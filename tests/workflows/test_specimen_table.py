import csv
from dataclasses import replace

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from shapedesk.analyses.learning.prediction import Prediction
from shapedesk.cli.app import app
from shapedesk.core.progress import Progress
from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Part, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.export import export_objects
from shapedesk.workflows.object_table import object_table
from shapedesk.workflows.specimen_table import specimen_table
from tests.files import bring, sorted_folder, table


def box(id, height, width=5, unit="cm", picture="", **values):
    """A rectangle, in a photograph of its own unless one is named. With no unit it has no scale."""
    photo = Photo(f"{picture or id}.png", picture or id, 1, 900, 900)
    outline = Outline.of([(0, 0), (width, 0), (width, height), (0, height)])
    return Item(id, outline, photo=photo, scale=1.0 if unit else None, unit=unit, **values)


@pytest.fixture
def rows(empty_project):
    def make(*items, predictions=None, progress=None):
        empty_project.apply(Edit("Add", added=items))
        found = specimen_table(empty_project, predictions, progress or Progress())
        assert len(set(found.header)) == len(found.header)
        return [dict(zip(found.header, row, strict=True)) for row in found.rows]

    return make


def test_views_are_combined_without_copies_fragments_or_the_excluded(rows):
    pot, jug = rows(
        box("pot-top", 99, excluded=True),
        front := box("pot-front", 10),
        box("pot-back", 110, 50, "mm"),
        box("pot-side", 15),
        replace(front, id="again"),
        box("smaller", 10.01, copy_of="pot-front"),
        box("pot-left", 2, part=Part.RIM),
        box("pot-right", 700, unit=""),
        box("jug", 7),
    )
    assert (pot["id"], pot["views"], pot["part"], pot["status"]) == ("pot-front", 8, "whole", "unreviewed")
    assert pot["measured_views"] == "pot-front | pot-back | pot-side"
    assert pot["height_cm"] == 11 and "height_mm" not in pot and "height_px" not in pot
    assert pot["height_cm_sd"] == pytest.approx(np.std([10, 11, 15], ddof=1), rel=1e-3)
    assert pot["area_cm2"] == 55
    assert (jug["views"], jug["view_ids"], jug["height_cm"], jug["height_cm_sd"]) == (1, "jug", 7, None)


def test_pixels_are_combined_only_within_one_picture(rows):
    apart, together = rows(
        box("a-front", 100, unit="", quality=0.5),
        box("a-back", 300, unit="", quality=0.9),
        box("b-front", 50, unit="", picture="plate"),
        box("b-back", 52, unit="", picture="plate"),
        progress=(progress := Progress()),
    )
    assert (apart["height_px"], apart["height_px_sd"], apart["measured_views"]) == (300, None, "a-back")
    assert (together["height_px"], together["height_px_sd"]) == (51, 1.414)
    assert progress.remarks[0].startswith("1 specimen was measured on one view only")


@pytest.mark.parametrize(("source", "height"), [("points.csv", 11), ("points.TPS", 10)])
def test_a_table_of_coordinates_has_one_unit_and_a_tps_file_has_not(rows, source, height):
    views = box("a-front", 10, unit=""), box("a-back", 12, unit="")
    (row,) = rows(*(replace(view, photo=None, source=source) for view in views))
    assert row["height_raw"] == height


def test_the_width_is_that_across_the_handles_and_a_body_has_its_median(rows):
    vessel = Recipe(vessel=True).to_json()
    handled, body = rows(
        *(box(f"a-{view}", 20, width) for view, width in (("front", 16), ("back", 15.9), ("side", 12))),
        *(box(f"b-{view}", 9, width, recipe=vessel) for view, width in (("front", 6), ("back", 7))),
    )
    assert (handled["width_cm"], handled["width_cm_min"]) == (16, 12)
    assert (body["width_cm"], body["greatest_diameter_cm"], body["width_cm_min"]) == (6.5, 6.5, None)


def test_different_pieces_give_no_height_and_an_excluded_specimen_no_measurement(rows):
    pieces, sherd, excluded = rows(
        box("a-top", 3, part=Part.RIM),
        box("a-bottom", 4, part=Part.BASE),
        box("b-inside", 5, part=Part.RIM),
        box("b-outside", 6, part=Part.RIM),
        box("c", 8, excluded=True),
    )
    assert (pieces["height_cm"], pieces["part"]) == (None, "rim | base")
    assert (sherd["height_cm"], sherd["part"]) == (5.5, "rim")
    assert (excluded["height_cm"], excluded["status"]) == (None, "excluded")


def test_the_prediction_is_a_whole_views_or_else_the_most_confident(rows):
    said = {"a-top": ("cup", 0.9), "a-side": ("jug", 0.6), "b-top": ("cup", 0.5), "b-side": ("urn", 0.7)}
    found = rows(
        *(box(id, 3 + at, part=Part.WHOLE if id == "a-side" else Part.RIM) for at, id in enumerate(said)),
        predictions={id: Prediction(*each, (each,), (), (), False, None, "") for id, each in said.items()},
    )
    assert [(row["predicted"], row["confidence"]) for row in found] == [("jug", 0.6), ("urn", 0.7)]


def test_no_cell_is_lost(rows):
    (row,) = rows(
        box("a", 3, label="jug", specimen="x", columns={"site": "Ur", "side": "A", "views": "two"}),
        box(
            "b", 4, label="urn", specimen="x", note="chipped", columns={"site": "Ur", "side": "B", "by": "Li"}
        ),
        progress=(progress := Progress()),
    )
    assert [row[name] for name in ("class", "note", "site", "side", "by", "views", "views (catalogue)")] == [
        *("jug | urn", "chipped", "Ur", "A | B", "Li", 2, "two")
    ]
    assert "different classes" in progress.remarks[0] and "differ in side," in progress.remarks[1]


def test_objects_with_one_view_have_the_cells_of_the_table_of_objects(rows, empty_project):
    found = rows(
        box("a", 3.123456789, label="jug", quality=0.5), box("b", 40, unit="mm"), box("c", 9, unit="")
    )
    objects = object_table(empty_project)
    for specimen, row in zip(found, objects.rows, strict=True):
        cells = dict(zip(objects.header, row, strict=True))
        del cells["fingerprint"]
        assert cells.items() <= specimen.items()


@pytest.fixture
def catalogued(empty_project):
    views = (
        box(f"007-{view}", 3 + at, columns={"x": "1", "y": "2", "caption": f"={view}", "find": "007"})
        for at, view in enumerate(("front", "back"))
    )
    empty_project.apply(Edit("Add", added=(box("jug", 9, columns={"x": "3", "y": "4"}), *views)))
    return empty_project


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_text_stays_text_and_the_table_is_refused_by_an_import(catalogued, tmp_path, suffix):
    export_objects(catalogued, path := tmp_path / f"specimens{suffix}", per_specimen=True)
    if suffix == ".csv":
        assert path.read_text("utf-8").endswith("'=front | =back,007\n")
    else:
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0)
        assert sheet.to_python()[2][-2:] == ["=front | =back", "007"]
    for project in (catalogued, Project.open(tmp_path / "other.shapedesk", create=True)):
        before = dict(project.items)
        (cause,) = bring(project, path, overwrite=True).skipped
        assert "one row for each specimen" in cause and dict(project.items) == before


@pytest.mark.parametrize("kept", ["id caption", "id view_ids find", "id status height_cm_sd"])
def test_it_is_refused_with_most_columns_deleted(catalogued, tmp_path, kept):
    export_objects(catalogued, path := tmp_path / "specimens.csv", per_specimen=True)
    _, row = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    table(path, f"{kept.replace(' ', ',')} / {','.join(row[name] for name in kept.split())}")
    assert "one row for each specimen" in bring(catalogued, path).skipped[0]


def test_a_catalogue_with_like_columns_is_not_refused(catalogued, tmp_path):
    path = table(tmp_path / "mine.csv", "id,views,height_cm_sd,paint / 007-front,2,0.1,red | black")
    assert not bring(catalogued, path).skipped
    assert catalogued.item("007-front").columns["paint"] == "red | black"


@pytest.mark.parametrize("command", [["export", "P", "objects"], ["classify", "P"]])
def test_the_commands(empty_project, tmp_path, command):
    bring(empty_project, sorted_folder(tmp_path / "pictures"))
    empty_project.apply(Edit.of("Join", ["t0", "t1"], specimen="one"))
    call = [str(empty_project.path) if word == "P" else word for word in command]
    result = CliRunner().invoke(app, [*call, "--per-specimen", "-o", str(path := tmp_path / "out.csv")])
    assert result.exit_code == 0, result.output
    found = {row["id"]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}
    assert (len(found), found["t0"]["view_ids"]) == (9, "t0 | t1")
    assert found["t0"]["predicted"] == "trefoil" * (command[0] == "classify")
    assert CliRunner().invoke(app, [*call, "--per-specimen"]).exit_code == 2
