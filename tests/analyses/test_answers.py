"""A fragment's answer: on its parallel, in the table and on the sheet."""

import csv
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely

from shapedesk import Edit, Progress, ShapedeskError, export_objects, import_files, save_answer_sheet
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.overlays import laid_on
from shapedesk.analyses.parallels import object_for
from shapedesk.core.progress import Cancelled
from shapedesk.demo.drafting import Convention
from shapedesk.demo.plates import draw_plate
from shapedesk.figures.fragments import fragment_chart
from shapedesk.figures.layers import ACCENT, Lines
from shapedesk.figures.paper import render
from shapedesk.workflows.measurements import measurements
from tests.sherds_answered import PLACEMENT, answered, kiln, pot, sherd, vessel

SHERDS = [sherd("jar", "rim"), sherd("amphora", "rim"), sherd("bowl", "base"), sherd("jar", "wall")]


@pytest.fixture
def result(tmp_path):
    project = kiln(tmp_path, *SHERDS, each=2)
    return project, answered(project)


@pytest.mark.parametrize(("part", "breaks"), [("rim", 1), ("wall", 2), ("base", 1)])
@pytest.mark.parametrize("is_photograph", [False, True])
def test_a_sherd_lies_on_its_own_vessel_on_the_side_that_it_was_drawn_on(part, breaks, is_photograph):
    whole = replace(vessel("jar"), section=None) if is_photograph else vessel("jar")
    laid, truth = laid_on(sherd("jar", part), whole, PLACEMENT), pot("jar").measurements
    assert shapely.distance(shapely.points(laid.edges[0][3:]), shapely.LineString(laid.parallel)).max() < 0.02
    assert laid.body[:, 0].max() < 1e-3 and len(laid.breaks) == breaks
    assert laid.millimetres == pytest.approx(10)
    assert np.ptp(laid.whole, axis=0) == pytest.approx(
        [truth["greatest_diameter"], truth["height"]], rel=0.005
    )


def test_a_small_rim_on_a_tall_vessel_is_drawn_large():
    laid = laid_on(sherd("amphora", "rim"), vessel("amphora"), PLACEMENT)
    chart = fragment_chart(
        "", {"": laid._replace(body=laid.body[laid.body[:, 1] > laid.body[:, 1].max() - 3])}
    )
    close, whole = (
        np.ptp(each.paths[0][:, 1])
        for each in chart.layers[:-6]
        if isinstance(each, Lines) and each.colour == ACCENT and each.fill
    )
    assert close > 0.8 * np.ptp(chart.bounds[2:]) > 8 * whole


def test_any_of_the_five_is_accepted_as_a_prediction_and_a_plain_wall_not_in_bulk(result):
    project, result = result
    assert set(result.confident(project)) == {"rim of jar", "rim of amphora", "base of bowl"}
    project.apply(result.accept(["rim of jar"], 2))
    assert project.items["rim of jar"].label == "cup" and project.items["rim of jar"].is_proposed
    assert not result.is_out_of_date(project)


def test_the_table_has_the_whole_answer_and_comes_back_without_new_columns(result, tmp_path):
    project, result = result
    project.apply(Edit("", {"jar 0": {"columns": {"fits_many": "mine", "estimated_height_cm": "12"}}}))
    before = {id: dict(item.columns) for id, item in project.items.items()}
    export_objects(project, path := tmp_path / "objects.csv", result.predictions)
    with path.open(encoding="utf-8-sig") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    expected = {
        "predicted": "jar",
        "predicted_2": "bowl",
        "confidence_5": "0.005",
        "best_parallel": "jar 0",
        "matched_by": "both faces, true size",
        "fits_many": "yes",
        "estimated_height_cm": "20.0",
        "estimated_height_low_cm": "18.0",
        "estimated_capacity_high_l": "3.1",
    }
    assert rows["wall of jar"].items() >= expected.items()
    assert rows["jar 0"]["predicted_5"] and not rows["jar 0"]["estimated_height_cm"]
    assert not import_files(project, path).conflicts
    assert {id: item.columns for id, item in project.items.items()} == before


def test_the_sheet_is_a4_and_its_sherds_measure_true(result, tmp_path):
    project, result = result
    save_answer_sheet(project, result, tmp_path / "all.pdf")
    pages = list(pypdfium2.PdfDocument(tmp_path / "all.pdf"))
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
    assert len(pages) == 2 and pages[0].get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    for words in ("rim of amphora", "Fits many types", "20 cm (18 to 23)", "site: kiln 0", "both faces"):
        assert words in text

    save_answer_sheet(project, result, tmp_path / "one.pdf", ["rim of jar"])
    (page,) = pypdfium2.PdfDocument(tmp_path / "one.pdf")
    ratio = next(int(word[2:]) for word in page.get_textpage().get_text_range().split() if word[:2] == "1:")
    pixels = np.asarray(page.render(10 * 25.4 / 72).to_pil(), int)[:800, :680]  # ten to a millimetre
    rows = np.flatnonzero((pixels[..., 0] - pixels[..., 2] > 40).any(axis=1))
    assert np.ptp(rows) / 10 * ratio == pytest.approx(np.ptp(SHERDS[0].section.ring[:, 1]), rel=0.03)


def test_a_sheet_that_is_cancelled_or_has_no_fragments_leaves_no_file(result, tmp_path):
    project, result = result
    progress = Progress(lambda status: status.done and progress.cancel())
    with pytest.raises(Cancelled):
        save_answer_sheet(project, result, tmp_path / "sheet.pdf", progress=progress)
    with pytest.raises(ShapedeskError, match="none to show"):
        save_answer_sheet(project, result, tmp_path / "sheet.pdf", ["jar 0"])
    assert not list(tmp_path.glob("*sheet*"))


@pytest.mark.parametrize("suffix", [".pdf", ".svg"])
def test_a_drawing_of_one_sherd_is_read_at_its_true_size_and_a_plate_is_refused(tmp_path, suffix):
    project, rim = kiln(tmp_path, each=1), (pot("jar"), Convention(part="rim"))
    for name, pots in (("one", [rim]), ("two", [rim, rim])):
        plate = draw_plate(pots, np.random.default_rng(0))
        render(plate.artwork.figure(plate.size), tmp_path / f"{name}{suffix}", suffix)
    item = object_for(select(project), tmp_path / f"one{suffix}")
    assert (item.part, item.unit) == ("rim", "cm")
    assert measurements(item)["rim_diameter"] == pytest.approx(rim[0].measurements["rim_diameter"], rel=0.02)
    with pytest.raises(ShapedeskError, match="Import it"):
        object_for(select(project), tmp_path / f"two{suffix}")
