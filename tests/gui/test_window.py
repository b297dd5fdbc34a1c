import csv
import sys
import threading

import pytest
from PySide6.QtWidgets import QMessageBox, QTreeView

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.folders import home_folder
from shapedesk.gui import sharing, theme
from shapedesk.gui.application import report_error
from shapedesk.gui.importing.catalogue_dialog import CatalogueDialog
from shapedesk.gui.importing.change_list import ChangesDialog
from shapedesk.gui.importing.flow import IMPORT
from shapedesk.gui.page_registry import PAGES
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.project.store import Store
from shapedesk.workflows.labels import assign
from shapedesk.workflows.packing import open_or_unpack
from tests.files import bring, labels, photograph, project_of, sorted_folder, write


def test_from_a_folder_to_a_csv_and_everything_is_there_again(new_user, tmp_path):
    folder = sorted_folder(tmp_path / "finds", each=6, loose=3)
    sources = {file: file.read_bytes() for file in folder.rglob("*.png")}
    user = new_user()
    user.press("Choose a folder…")
    user.choose_file(folder)
    dialog = user.dialog()
    assert dialog.classes.stringList() == ["star   (6)", "trefoil   (6)"]
    user.click(dialog.confirm)
    user.settle()
    page = user.visit("Collection")
    user.click_row(page.gallery, page.ids.index("loose2"))
    user.key("2")
    for name in PAGES:
        assert user.visit(name).isVisible()
    user.press("Export CSV")
    user.choose_file(tmp_path / "objects.csv")
    with (tmp_path / "objects.csv").open(encoding="utf-8-sig") as file:
        rows = {row["id"]: (row["class"], row["predicted"]) for row in csv.DictReader(file)}
    assert len(rows) == 15
    assert [rows[f"loose{n}"] for n in range(3)] == [("", "trefoil"), ("", "star"), ("trefoil", "trefoil")]
    before = dict(user.document.items)
    assert user.window.close()

    again = new_user()
    again.click_row(again.window.welcome.recent, 0)
    again.settle()
    assert again.document.items == before
    assert sources == {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_dropped_folder_and_catalogue_are_previewed_and_undone(user, tmp_path):
    folder = sorted_folder(tmp_path / "finds", each=0, loose=2)
    (folder / "broken.jpg").write_text("no picture")
    rows = [["Datei", "Form"], ["loose0.png", "Schüssel"], ["gone.png", "Krug"]]
    user.drop(folder, write(tmp_path / "finds.csv", rows, ";", "cp1252"))
    user.click(user.dialog().confirm)
    complaint = user.dialog(QMessageBox)
    assert "broken.jpg" in complaint.text()
    complaint.accept()
    dialog = user.dialog(CatalogueDialog)
    user.settle()
    assert dialog.summary.text().startswith("1 of your 2 objects")
    assert dialog.tabs.tabText(2) == "Rows without an object (1)"
    dialog.label_column.setFocus()
    user.key("End")
    user.settle()
    user.click(dialog.confirm)
    user.settle()
    assert labels(user.document.project) == {"loose0": "Schüssel", "loose1": None}
    user.key("Ctrl+Z")
    assert set(labels(user.document.project).values()) == {None}
    user.key("Ctrl+Z")
    assert not user.document.items


@pytest.mark.parametrize("ids", ["", "a", "abc"])
def test_every_page_copes_with_no_object_one_object_and_one_class(user, tmp_path, ids):
    project = project_of(tmp_path, ids, "few") if ids else Project.open(tmp_path / "none", create=True)
    project.apply(assign(project, ids, "cup"))
    user.open(project)
    for name in PAGES:
        assert user.visit(name).isVisible()
    assert not user.window.findChildren(QMessageBox)


def test_the_theme_changes_with_every_page_open(user, tmp_path):
    user.open(project_of(tmp_path, "abc"))
    for name in PAGES:
        user.visit(name)
    theme.choose_theme("dark")
    is_dark = user.window.grab().toImage().pixelColor(20, 600).lightness() < 60
    theme.choose_theme("light")
    assert is_dark


def test_an_edit_that_cannot_be_stored_is_said_kept_and_stored_later(user, tmp_path, monkeypatch):
    document = user.open(project_of(tmp_path, "a"))
    banner = user.window.workspace.saving_banner

    def refuse(store, edit, seen):
        raise ShapedeskError("The disk is full.")

    with monkeypatch.context() as full:
        full.setattr(Store, "commit", refuse)
        document.edit(assign(document.project, "a", "cup"))
        user.until(lambda: banner.isVisible() and "disk is full" in banner.text.text())
        assert not user.window.close()
        user.dialog(QMessageBox).reject()
    user.until(banner.isHidden)
    assert labels(Project.open(document.project.path)) == {"a": "cup"}


def test_another_programs_edit_shows_up(user, tmp_path):
    document = user.open(project_of(tmp_path, "a"))
    other = Project.open(document.project.path)
    other.apply(assign(other, "a", "jug"))
    user.until(lambda: document.items["a"].label == "jug")


def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_there(user, tmp_path, monkeypatch):
    document = user.open(project_of(tmp_path, "a"))
    monkeypatch.setattr(sys, "excepthook", lambda *error: report_error(user.window, *error))
    document.edit(assign(document.project, "a", "cup"))
    document.run("job", lambda project, progress: 1 / 0)
    assert "still there" in user.dialog(QMessageBox).text()
    assert "ZeroDivisionError" in (home_folder() / "errors.log").read_text()
    assert document.flush() is None and labels(Project.open(document.project.path)) == {"a": "cup"}


def test_missing_photographs_are_said_and_found(user, tmp_path, tmp_path_factory):
    project = Project.open(tmp_path / "pots.shapedesk", create=True)
    bring(project, file := photograph(tmp_path / "deep" / "er" / "still" / "a.png"))
    file.rename((elsewhere := tmp_path_factory.mktemp("elsewhere")) / "b.png")
    user.open(project)
    user.press("Look in a folder…")
    user.choose_file(elsewhere)
    assert user.window.workspace.photographs_banner.isHidden()
    assert project.locate(project.items["a"].photo) == elsewhere / "b.png"


def test_a_pack_goes_out_and_a_conflict_is_settled(user, tmp_path):
    document = user.open(project_of(tmp_path, "ab"))
    sharing.ask_to_pack(user.window.workspace)
    user.choose_file(tmp_path / "pack.zip")
    theirs = open_or_unpack(tmp_path / "pack.zip")
    theirs.apply(assign(theirs, "ab", "theirs"))
    document.edit(assign(document.project, "a", "mine"))
    sharing.ask_to_merge(user.window.workspace)
    user.choose_file(theirs.path)
    dialog = user.dialog(ChangesDialog)
    assert [line.outcome for line in dialog.changes.model.lines] == ["conflict", "filled in"]
    user.press("Tick every conflict", dialog)
    user.click(dialog.confirm)
    user.settle()
    assert labels(document.project) == {"a": "theirs", "b": "theirs"}


def test_the_sheet_of_shortcuts_lists_the_pages_keys(user, tmp_path):
    user.open(project_of(tmp_path, "a"))
    user.key("F1")
    model = user.dialog().findChild(QTreeView).model()
    section = model.item(0)
    assert ("Search", "Ctrl+F") in [
        (section.child(n, 0).text(), section.child(n, 1).text()) for n in range(section.rowCount())
    ]


def test_the_file_menu_writes_a_report(user, tmp_path):
    user.open(project_of(tmp_path, "abc"))
    next(each for each in user.window.actions() if each.text() == "Write a report…").trigger()
    user.choose_file(tmp_path)
    assert (tmp_path / "pots report" / "index.html").exists()


def test_files_dropped_during_an_import_come_next(user, tmp_path):
    release = threading.Event()
    user.open(project_of(tmp_path, "a")).run(IMPORT, lambda project, progress: release.wait(20))
    user.drop(photograph(tmp_path / "b.png"))
    release.set()
    user.click(user.dialog().confirm)
    user.settle()
    assert list(user.document.items) == ["a", "b"]


def test_large_edits_keep_their_order_and_are_undone_and_stored(user, tmp_path, monkeypatch):
    monkeypatch.setattr("shapedesk.gui.document._MOST_AT_ONCE", 2)
    document = user.open(project_of(tmp_path, "abcd"))
    for ids, text in (("abcd", "cup"), ("a", "jug"), ("abcd", "jar"), ("abcd", "jar"), ("bcd", "lid")):
        document.edit(Edit.of("Give", ids, label=text))
    assert document.undo_stack.count() == 4
    document.undo_stack.setIndex(1)
    document.undo_stack.redo()
    user.settle()
    assert [item.label for item in document.items.values()] == ["jug", "cup", "cup", "cup"]
    document.undo_stack.redo()
    assert not document.flush()
    assert {item.label for item in Project.open(document.project.path).items.values()} == {"jar"}


def test_a_page_that_is_asked_for_at_once_comes_and_the_others_are_made_ahead(user, tmp_path):
    user.window.show_project(project_of(tmp_path, "ab"))
    workspace = user.window.workspace
    user.click(workspace.buttons["Morph"])
    user.until(lambda: workspace.study_bar)
    assert workspace.current == "Morph" and workspace.pages.keys() == workspace.buttons.keys()
    assert [name for name, page in workspace.pages.items() if page.isVisible()] == ["Morph"]
    assert not workspace.study_bar.isVisible()


def test_the_undo_stack_of_a_closed_project_is_destroyed_in_silence(user, tmp_path):
    document, heard = user.open(project_of(tmp_path, "ab")), []
    document.edit(Edit.of("Note", "a", note="chipped"))
    document.undo_stack.indexChanged.connect(heard.append)
    document.undo_stack.destroyed.connect(lambda: heard.append("gone"))
    user.window.leave_project()
    user.until(lambda: "gone" in heard)
    assert heard == ["gone"]
