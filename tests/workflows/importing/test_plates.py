"""Plates come in as numbered, scaled vessels, and importing them again keeps what was done."""

import shutil

import pytest
from typer.testing import CliRunner

from shapedesk.cli.app import app
from shapedesk.core.progress import Cancelled, Progress
from shapedesk.formats.numbers import Quantity
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.numbers import renumber
from shapedesk.workflows.importing import page_tracing
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.run import import_files
from shapedesk.workflows.importing.unread_bars import scaling, unread_bars
from shapedesk.workflows.packing import pack, unpack
from shapedesk.workflows.reconnect import reconnect
from shapedesk.workflows.specimens import view_groups
from shapedesk.workflows.thumbnails import thumbnail
from tests.files import bring, cells, merged, photograph, table
from tests.printing import bowls, diameters, plate, printed, prose

TWO = bowls("7", "3")


def true(stem, drawn, times=1):
    return {f"{stem}-{bowl.number}": pytest.approx(times * bowl.diameter, rel=0.015) for bowl in drawn}


@pytest.fixture
def pages_read(monkeypatch):
    read, real = [], page_tracing.read_lettering
    monkeypatch.setattr(page_tracing, "read_lettering", lambda *page: read.append(page[1]) or real(*page))
    return read


@pytest.mark.parametrize("suffix", ["pdf", "svg"])
def test_vessels_take_their_printed_numbers_and_the_length_by_the_bar(tmp_path, empty_project, suffix):
    drawn = bowls("12a", "5", "M5-12333")
    file = printed(tmp_path / f"pl.{suffix}", plate(drawn, caption="Fig. 4. Bowls of layer 2, at 1:4"))
    assert not bring(empty_project, file).skipped
    assert diameters(empty_project) == true("pl", drawn)
    assert empty_project.upright and not view_groups(empty_project)


def test_a_scan_counts_in_reading_order_and_one_vessel_keeps_its_files_name(tmp_path, empty_project):
    printed(tmp_path / "in" / "scan.png", plate(TWO))
    printed(tmp_path / "in" / "lone.pdf", plate(bowls("9")))
    bring(empty_project, tmp_path / "in", sections=True, bar_length="5 cm")
    assert diameters(empty_project) == {
        "lone": pytest.approx(TWO[0].diameter, rel=0.015),
        **true("scan", bowls("1", "2")),
    }


def test_no_row_joins_a_number_that_is_printed_twice_or_a_vessel_without_one(tmp_path, empty_project):
    file = printed(tmp_path / "Taf1.pdf", plate(bowls("", "1", "2", "2")))
    bring(empty_project, file, table(tmp_path / "c.csv", "id,site / TAF1_1,a / TAF1_2,b"), sections=True)
    assert cells(empty_project, "site") == {
        "Taf1-unnumbered1": None,
        "Taf1-1": "a",
        "Taf1-2-unsure1": None,
        "Taf1-2-unsure2": None,
    }
    assert [item.review == "flagged" for item in empty_project.items.values()] == [False, False, True, True]


def test_a_book_is_read_in_parts_and_no_page_twice(tmp_path, empty_project, pages_read):
    book = printed(tmp_path / "b.pdf", prose(), plate(TWO), prose(), plate(bowls("1", seed=9)))
    report = bring(empty_project, book, sections=True, pages="3")
    assert (report.added, report.skipped) == ([], [])
    assert bring(empty_project, book, sections=True, pages="1-2").added == ["b-p2-7", "b-p2-3"]
    assert bring(empty_project, book, sections=True).added == ["b-p4-1"]
    assert sorted(pages_read) == [0, 1, 2, 3]
    assert "none of the pages" in bring(empty_project, book, sections=True, pages="9-").skipped[0]
    assert empty_project.items["b-p4-1"].photo.page == 3


def test_a_stopped_import_goes_on_where_it_was(tmp_path, empty_project, pages_read):
    book = printed(tmp_path / "b.pdf", prose(), plate(TWO), plate(bowls("1", seed=9)))
    progress = Progress(lambda status: status.done == 2 and progress.cancel())
    with pytest.raises(Cancelled):
        import_files(empty_project, book, ImportOptions(sections=True), progress)
    pages_read.clear()
    again = Project.open(empty_project.path)
    assert bring(again, book, sections=True).added == ["b-p3-1"]
    assert pages_read == [2] and len(again.items) == 3


def test_what_was_renumbered_or_removed_stays_so(tmp_path, empty_project):
    project, file = empty_project, printed(tmp_path / "pl.pdf", plate(TWO))
    bring(project, file, sections=True)
    project.apply(renumber(project, "pl-7", "pl-3", swaps=True))
    project.apply(Edit("Remove", removed=("pl-3",)))
    project.apply(renumber(project, "pl-7", "pl-8"))
    before = dict(project.items)
    report = bring(project, file, sections=True)
    assert project.items == before and len(report.merge.removed) == 1
    assert bring(project, file, sections=True, restore=True).added == ["pl-7"]


def test_a_drawing_that_came_in_as_a_photograph_becomes_a_section(tmp_path, empty_project):
    file = printed(tmp_path / "rim.png", plate(bowls("")))
    bring(empty_project, file)
    bring(empty_project, file, sections=True)
    assert [(id, item.part, item.section.part) for id, item in empty_project.items.items()] == [
        ("rim", "rim", "rim")
    ]


def test_a_report_among_photographs_is_passed_over(tmp_path, empty_project):
    photograph(tmp_path / "in" / "leaf.png")
    printed(tmp_path / "in" / "report.pdf", plate(TWO))
    report = bring(empty_project, tmp_path / "in")
    assert (report.added, report.awaiting_bar_length, empty_project.upright) == (["leaf"], [], False)


def test_a_length_given_later_fills_in_scales_and_leaves_one_set_by_hand(tmp_path, empty_project):
    project, file = empty_project, printed(tmp_path / "in" / "pl.pdf", plate(TWO, label="", caption="1:3"))
    assert bring(project, file, sections=True).awaiting_bar_length == ["pl-7", "pl-3"]
    project.apply(Edit.of("Scale", ["pl-3"], scale=1.0, unit="m"))
    for options, times in (
        ({"bar_length": "10 cm"}, 2),
        ({"bar_length": "5 cm"}, 2),
        ({"print_scale": "1:3", "overwrite": True}, 1),
    ):
        bring(project, file.parent, **options)
        assert diameters(project)["pl-7"] == true("pl", TWO, times)["pl-7"]
        assert (project.items["pl-3"].scale, project.items["pl-3"].unit) == (1, "m")


def test_each_vessel_takes_the_nearest_bar(tmp_path, empty_project):
    file = printed(tmp_path / "pl.pdf", plate(TWO, bars=[(3, 7, 5, 3), (10, 7, 10, 6)]))
    bring(empty_project, file, sections=True)
    assert diameters(empty_project) == true("pl", TWO[:1]) | true("pl", TWO[1:], 2)


def test_pages_are_packed_merged_found_again_and_shown(tmp_path, empty_project):
    book = printed(tmp_path / "in" / "b.pdf", prose(), plate(TWO, label=""))
    bring(empty_project, book, sections=True)
    shutil.move(book, book.with_name("moved.pdf"))
    assert reconnect(empty_project) == []
    assert pack(empty_project, tmp_path / "pack.zip") == []
    other = Project.open(tmp_path / "in" / "other.shapedesk", create=True)
    merged(other, tmp_path / "pack.zip")
    for project in (other, Project.open(unpack(tmp_path / "pack.zip"))):
        assert thumbnail(project, project.items["b-p2-3"]).pixels.min() < 20
        (alike,) = unread_bars(project, project.items)
        project.apply(scaling([(alike, Quantity(5, "cm"))]))
        assert diameters(project) == true("b-p2", TWO)


def test_the_command_names_a_damaged_file_and_says_how_to_give_a_length(tmp_path):
    printed(tmp_path / "in" / "pl.pdf", plate(TWO, label=""))
    (tmp_path / "in" / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    command = ["import", str(tmp_path / "p.shapedesk"), str(tmp_path / "in"), "--sections"]
    assert CliRunner().invoke(app, [*command, "--bar-length", "five"]).exit_code
    assert not (tmp_path / "p.shapedesk").exists()
    result = CliRunner().invoke(app, command)
    assert result.exit_code == 1
    assert all(each in result.output for each in ("bad.pdf", "--bar-length", "Added 2 objects"))


def test_processes_give_what_threads_do(tmp_path, empty_project, monkeypatch):
    monkeypatch.setattr(page_tracing, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(page_tracing, "workers_for", lambda *_: 2)
    file = printed(tmp_path / "pl.pdf", plate(TWO))
    bring(empty_project, file, sections=True)
    first = empty_project.items["pl-7"]
    empty_project.apply(Edit("Remove", removed=("pl-7",)))
    assert bring(empty_project, file, sections=True, restore=True, processes=True).added == ["pl-7"]
    again = empty_project.items["pl-7"]
    assert (again.outline, again.scale) == (first.outline, first.scale)


def test_letters_are_no_sections_on_a_page_that_is_more_than_text(tmp_path, empty_project):
    page = prose()
    page.axes[0].plot([1, 3, 5], [0.3, 0.8, 0.3], "k", linewidth=0.5)
    report = bring(empty_project, printed(tmp_path / "text.pdf", page), sections=True)
    assert (report.added, report.skipped, report.empty_pages) == ([], [], ["text.pdf"])
