import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from tests.files import lobed

HEIGHTS = {"a": 9, "b": 100, "c": 20.5}


def box(id, height, **values):
    return Item(id, Outline.of([(0, 0), (2, 0), (2, height), (0, height)]), **values)


def table_page(user, project, items):
    project.apply(Edit("Add", added=tuple(items)))
    user.open(project)
    page = user.visit("Collection")
    user.press("Table")
    user.settle()
    return page


@pytest.fixture
def page(user, empty_project):
    scaled = (box(id, height, scale=1.0, unit="cm") for id, height in HEIGHTS.items())
    return table_page(user, empty_project, [box("unscaled", 5), *scaled])


def titles(page):
    return [each.title for each in page.table.objects.columns]


def shown(page, title, role=Qt.ItemDataRole.DisplayRole):
    model, at = page.table.model(), titles(page).index(title)
    return {id: model.index(row, at).data(role) for row, id in enumerate(page.ids)}


def click_header(user, page, title):
    header, at = page.table.horizontalHeader(), titles(page).index(title)
    page.table.scrollTo(page.table.model().index(0, at))
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(at) + 20, 10))
    user.settle()


def test_measurements_have_units_and_follow_edits_and_undo(user, page):
    before = {"unscaled": "", "a": "9.000", "b": "100.0", "c": "20.50"}
    assert shown(page, "Height (cm)") == before and shown(page, "Height")["unscaled"] == "5.000"
    assert shown(page, "Area (cm²)")["c"] == "41.00" and "Predicted" not in titles(page)
    user.click_row(page.table, 0)
    user.document.edit(Edit.of("Scale", ["a", "unscaled"], scale=2.0, unit="cm"))
    assert shown(page, "Height (cm)")["a"] == ""  # and never the old value
    user.settle()
    assert shown(page, "Height (cm)") == before | {"a": "18.00", "unscaled": "10.00"}
    assert "Height" not in titles(page) and page.table.selected == user.document.selection == ["a"]
    user.key("Ctrl+Z")
    user.settle()
    assert shown(page, "Height (cm)") == before
    user.press("Measurements")
    assert page.table.isColumnHidden(titles(page).index("Height (cm)"))


def test_a_click_sorts_by_number_and_another_turns_the_order_round(user, page):
    click_header(user, page, "Height (cm)")
    assert page.ids == ["a", "c", "b", "unscaled"]
    click_header(user, page, "Height (cm)")
    assert page.ids == ["b", "c", "a", "unscaled"]
    user.press("Table")
    user.document.edit(Edit.of("Scale", ["a"], scale=50.0))
    user.settle()
    assert page.gallery.ids == ["a", "b", "c", "unscaled"]


def test_a_column_that_arrives_does_not_interrupt_typing(user, page):
    user.click_row(page.table, 0, double=True, column=titles(page).index("Note"))
    QTest.keyClicks(editor := page.table.findChild(QLineEdit), "chip")
    user.document.edit(Edit.of("Scale", ["b"], unit="mm"))
    user.settle()
    QTest.keyClicks(editor, "ped")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    assert shown(page, "Note")["a"] == "chipped" and shown(page, "Height (mm)")["b"] == "100.0"


def test_the_ids_stay_in_sight_beside_their_rows(user, empty_project):
    cells = {f"a column with a long name {number}": "x" for number in range(9)}
    table = table_page(user, empty_project, (box(f"p{n}", 1 + n, columns=cells) for n in range(60))).table
    assert not table.pinned.isVisible()
    user.click_row(table, 50, column=12)
    assert table.pinned.isVisible() and table.pinned.rowAt(100) == table.rowAt(100) > 0
    user.click(table.pinned.viewport(), QPoint(10, 100))
    assert user.document.selection == [f"p{table.rowAt(100)}"] and table.pinned.isVisible()


@pytest.fixture
def classified(user, empty_project):
    flowers = (
        Item(f"f{lobes}-{seed}", Outline.of(lobed(lobes, seed)), f"<b>{lobes}" if seed else None)
        for lobes in (3, 5)
        for seed in range(5)
    )
    page = table_page(user, empty_project, flowers)
    user.visit("Classify")
    user.visit("Collection")
    return page


def test_the_table_has_the_values_of_the_csv(user, classified, tmp_path):
    user.key("Ctrl+E")
    user.choose_file(path := tmp_path / "objects.csv")
    rows = {row["id"]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}
    assert shown(classified, "Predicted") == {id: f"<b>{id[1]}" for id in rows}
    for title, name, slack in (("Confidence", "confidence", 1e-4), ("Area", "area_raw2", 0)):
        values = shown(classified, title, Qt.ItemDataRole.EditRole)
        assert values == pytest.approx({id: float(row[name]) for id, row in rows.items()}, rel=0, abs=slack)


def test_predictions_that_are_out_of_date_go_and_undo_brings_them_back(user, classified):
    before = shown(classified, "Predicted")
    user.document.edit(Edit.of("Note", ["f3-1"], note="chipped"))
    user.settle()
    assert shown(classified, "Predicted") == before and not classified.remark.isVisible()
    user.document.edit(Edit.of("Class", ["f3-1"], label="<b>5"))
    user.settle()
    assert not any(shown(classified, "Predicted").values()) and classified.remark.isVisible()
    user.key("Ctrl+Z")
    user.settle()
    assert shown(classified, "Predicted") == before and not classified.remark.isVisible()


def test_the_export_offers_a_row_for_each_specimen_where_there_are_views(user, page, tmp_path):
    user.document.edit(Edit.of("Join", ["a", "c"], specimen="one"))
    user.key("Ctrl+E")
    dialog = user.dialog()
    user.choose(dialog.findChild(QComboBox), "specimens")
    user.click(dialog.confirm)
    user.choose_file(path := tmp_path / "specimens.csv")
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert {row["id"]: row["height_cm"] for row in rows} == {"unscaled": "", "a": "14.75", "b": "100.0"}
