from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from shapedesk.gui.pages.evaluate.matrix import MatrixView
from shapedesk.project.edit import Edit
from tests.flowers import flower, flowers, project_with, sort_by_petals


def evaluated(user, tmp_path, items):
    user.open(project_with(tmp_path, items))
    page = user.window.workspace.show_page("Evaluate")
    page.options.form.set_values({"splits": 8})
    user.settle()
    return page


def open_tab(user, tabs, name):
    bar = tabs.tabBar()
    user.click(bar, bar.tabRect([bar.tabText(at) for at in range(bar.count())].index(name)).center())
    user.settle()


def test_a_cell_opens_its_objects(user, tmp_path):
    page = evaluated(user, tmp_path, [*flowers(), flower("odd", 3, 1, "petals 5")])
    view, matrix = page.confusion, page.confusion.matrix
    assert view.score.text() == f"{page.score.result.f1:.3f}" and "commonest class" in view.meaning.text()
    assert view.objects.gallery.ids == ["odd"]
    user.click(matrix.viewport(), matrix.rect_of((1, 1)).center())
    assert view.objects.gallery.ids and all(id.startswith("f4") for id in view.objects.gallery.ids)
    matrix.setFocus()
    user.key("Right")
    assert "petals 4, taken for petals 5: 0%" in view.objects.title.text()
    user.click_row(view.classes, 0)
    assert matrix.cell == (0, 0)

    user.press("Export")
    user.choose_file(tmp_path / "matrix.svg")
    assert "petals 4" in (tmp_path / "matrix.svg").read_text()
    user.document.edit(Edit.of("", ["odd"], label="petals 3"))
    assert "out of date" in page.score.banner.text.text()
    user.key("F5")
    user.settle()
    assert view.score.text() == "1.000" and not page.score.banner.isVisible()


def test_every_cell_of_a_hundred_classes_can_be_reached(application, qtbot):
    matrix, picked = MatrixView(), []
    qtbot.addWidget(matrix)
    matrix.picked.connect(lambda *cell: picked.append(cell))
    matrix.resize(700, 500)
    matrix.show()
    matrix.show_matrix([f"class {number}" for number in range(100)], np.eye(100))
    assert matrix.rect_of((0, 0)).height() >= 14
    matrix.choose((99, 90))
    QTest.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=matrix.rect_of((98, 91)).center())
    matrix.fit(True)
    assert matrix.viewport().rect().contains(matrix.rect_of((0, 0)) | matrix.rect_of((99, 99)))
    QTest.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=matrix.rect_of((3, 77)).center())
    assert picked == [(98, 91), (3, 77)]


def test_a_column_as_the_class_the_ranking_and_the_curve(user, tmp_path):
    items = [
        replace(item, columns={"ware": "fine" if item.label[-1] == "3" else "coarse"}) for item in flowers()
    ]
    page = evaluated(user, tmp_path, items)
    QTest.keyClick(page.options.boxes["label_column"], Qt.Key.Key_Down)
    user.settle()
    assert page.confusion.matrix.classes == ("coarse", "fine")

    open_tab(user, page.tabs, "All methods")
    assert page.ranking.table.rows.rowCount() == 9
    user.click_row(page.ranking.table, 2)
    assert page.ranking.table.rows.item(0, 5).text().startswith("not clearly")
    open_tab(user, page.comparisons, "Matrices side by side")
    left, right = page.side_by_side.matrices
    user.click(right.viewport(), right.rect_of((1, 1)).center())
    assert left.cell == (1, 1) and page.side_by_side.objects.gallery.ids[0].startswith("f3")

    open_tab(user, page.tabs, "Learning curve")
    assert page.curve.table.rows.item(0, 0).text() == "2" and not page.curve.grab().isNull()


def test_the_expert_test(user, tmp_path):
    page = evaluated(user, tmp_path, flowers())
    open_tab(user, page.tabs, "Expert test")
    user.press("Export the test…")
    user.choose_file(tmp_path)
    sort_by_petals(tmp_path / "Expert test 1")
    user.press("Score sorted folders…")
    user.choose_file(tmp_path / "Expert test 1")
    assert page.expert.matrices.boxes[0].currentText() == "The expert: F1 1.000"


def test_groups_are_shown_and_changed(user, tmp_path):
    page = evaluated(user, tmp_path, [*flowers(3), flower("x-front", 3, 1), flower("x-back", 3, 2)])
    open_tab(user, page.tabs, "Views of one object")
    gallery = page.groups.gallery
    assert gallery.ids[:2] == ["x-front", "x-back"]
    user.click_row(gallery, 0)
    user.click_row(gallery, 2, Qt.KeyboardModifier.ControlModifier)
    user.key("J")
    user.settle()
    assert page.groups.counted.text() == "3 pictures in 1 group."
    user.press("Separate")
    user.settle()
    assert page.groups.counted.text().startswith("No two")
    user.press("Group automatically")
    user.settle()
    assert page.groups.counted.text() == "2 pictures in 1 group."


def test_an_empty_project_says_what_to_do(user, tmp_path):
    page = evaluated(user, tmp_path, [])
    for name in ("Views of one object", "Expert test", "Learning curve", "All methods", "Score"):
        open_tab(user, page.tabs, name)
    assert "two classes" in page.score.empty.text.text() and not page.export.isEnabled()
    user.press("Go to the collection")
    assert user.window.workspace.current == "Collection"
