import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from shapedesk.project.project import Project
from shapedesk.workflows.labels import assign
from tests.files import labels, project_of

CONTROL = Qt.KeyboardModifier.ControlModifier
IDS = ["north_1", "north_2", "south_1", "south_10", "south_2"]


@pytest.fixture
def page(user, tmp_path):
    project = project_of(tmp_path, IDS)
    project.apply(assign(project, ["north_1"], "Cratère"))
    project.apply(assign(project, ["north_2"], "jug"))
    user.open(project)
    return user.visit("Collection")


def stored(user):
    assert user.document.flush() is None
    return Project.open(user.document.project.path)


def test_a_number_key_gives_a_class_which_is_stored_and_can_be_undone(user, page):
    assert page.ids == ["north_1", "north_2", "south_1", "south_2", "south_10"]
    user.click_row(page.gallery, 2)
    user.click_row(page.gallery, 3, CONTROL)
    user.key("2")
    assert [id for id, label in labels(stored(user)).items() if label == "jug"] == [
        "north_2",
        "south_1",
        "south_2",
    ]
    user.key("Ctrl+Z")
    assert labels(stored(user))["south_1"] is None
    user.key("Ctrl+Shift+Z")
    assert labels(stored(user))["south_1"] == "jug"


def test_a_new_class_stays_text(user, page):
    user.click_row(page.gallery, 2)
    user.key("N")
    user.answer("<b>R&D</b>")
    assert labels(stored(user))["south_1"] == "<b>R&D</b>"
    page.commands.class_menu.aboutToShow.emit()
    assert "<b>R&&D</b>" in [each.text() for each in page.commands.class_menu.actions()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in page.findChildren(QLabel))


def test_search_ignores_accents_and_keys_leave_hidden_objects_alone(user, page):
    user.click_row(page.gallery, 1)
    QTest.keyClicks(page.search, "cratere")
    assert page.ids == ["north_1"]
    page.gallery.setFocus()
    user.key("X")
    assert all(item.included for item in user.document.items.values())
    QTest.keyClicks(page.search, " nothing")
    user.press("Show everything")
    assert len(page.ids) == 5


def test_a_class_cannot_be_renamed_to_nothing(user, page):
    user.click_row(page.classes, 3)
    user.press("Rename")
    dialog = user.dialog()
    name = dialog.findChild(QLineEdit)
    QTest.keyClicks(name, " ")
    QTest.keyClick(name, Qt.Key.Key_Return)
    assert dialog.isVisible() and not dialog.confirm.isEnabled()
    user.answer("jug")
    assert "jug" in labels(stored(user)).values()


def test_classes_filter_and_are_renamed_and_merged(user, page):
    user.click_row(page.classes, 1)
    assert page.ids == ["south_1", "south_2", "south_10"]
    user.click_row(page.classes, 3)
    user.press("Rename")
    user.answer("Oinochoe")
    user.click_row(page.classes, 2)
    user.click_row(page.classes, 3, CONTROL)
    assert page.classes.chosen == ["Cratère", "Oinochoe"]
    user.press("Merge")
    user.answer("pots")
    assert set(labels(stored(user)).values()) == {"pots", None}


def test_excluding_and_removing_can_be_taken_back(user, page):
    user.click_row(page.gallery, 0)
    user.press("Exclude")
    assert not stored(user).items["north_1"].included
    user.press("Include")
    user.key("Shift+Del")
    assert "north_1" not in stored(user).items
    user.key("Ctrl+Z")
    assert stored(user).items["north_1"].label == "Cratère"


def test_columns_are_added_edited_and_split_from_names(user, page):
    user.press("Table")
    user.press("Add a column…")
    user.answer("layer")
    user.click_row(page.table, 0, double=True, column=4)
    editor = page.table.findChild(QLineEdit)
    QTest.keyClicks(editor, "007")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    user.press("Split file names…")
    dialog = user.dialog()
    QTest.keyClicks(dialog.names[0], "site")
    user.click(dialog.confirm)
    assert stored(user).items["north_1"].columns == {"layer": "007", "site": "north"}


def test_a_double_click_opens_the_editor_and_escape_leads_back(user, page):
    user.click_row(page.gallery, 1, double=True)
    user.settle()
    assert (user.window.workspace.current, user.document.current) == ("Outline", "north_2")
    user.key("Esc")
    assert user.window.workspace.current == "Collection"
