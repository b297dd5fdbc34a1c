"""What the window shows before an import changes anything, and what it asks."""

import shutil

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from shapedesk.gui.importing.catalogue_dialog import CatalogueDialog
from shapedesk.gui.importing.change_list import ChangesDialog
from shapedesk.gui.importing.question_dialog import QuestionDialog
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.labels import assign
from shapedesk.workflows.specimens import view_groups
from tests.files import bring, cells, labels, lobed, long_rows, photograph, project_of, table, write
from tests.formats.readers.test_readers import SHAPES, SIZE, labelme, overlap, silhouette


def shown(changes):
    model = changes.model
    return [[model.index(row, at).data() for at in (0, 1, 2, 3, 5)] for row in range(model.rowCount())]


def tick(user, changes, row):
    box = changes.table.visualRect(changes.model.index(row, 5))
    user.click(changes.table.viewport(), QPoint(box.left() + 10, box.center().y()))


def answer(user, number):
    dialog = user.dialog(QuestionDialog)
    assert not dialog.confirm.isEnabled()
    user.click(dialog.choices.button(number), QPoint(8, 8))
    user.click(dialog.confirm)
    user.settle()


def test_a_catalogues_changes_are_listed_first_and_each_conflict_is_settled(user, tmp_path):
    document = user.open(project_of(tmp_path, "abc"))
    document.edit(assign(document.project, "ab", "mine"))
    user.drop(file := table(tmp_path / "finds.csv", "id,class / a,cup / b,<b>jug / c,jar"))
    dialog = user.dialog(CatalogueDialog)
    user.settle()
    tick(user, dialog.changes, 1)
    assert shown(dialog.changes) == [
        ["a", "class", "mine", "cup", "Conflict: take the new"],
        ["b", "class", "mine", "<b>jug", "Conflict: take the new"],
        ["c", "class", "", "jar", "Filled in"],
    ]
    assert document.items["c"].label is None
    user.click(dialog.confirm)
    user.settle()
    assert labels(document.project) == {"a": "mine", "b": "<b>jug", "c": "jar"}
    assert not bring(document.project, file, dry_run=True).lines
    user.key("Ctrl+Z")
    assert labels(document.project) == {"a": "mine", "b": "mine", "c": None}


def test_a_folder_changes_nothing_that_exists_unless_the_user_agrees(user, tmp_path, empty_project):
    files = [photograph(tmp_path / "finds" / "jar" / f"{id}.png", seed=seed) for seed, id in enumerate("abc")]
    bring(empty_project, tmp_path / "finds")
    empty_project.apply(Edit("Remove", removed=("c",)))
    (tmp_path / "finds" / "cup").mkdir()
    files[0].rename(tmp_path / "finds" / "cup" / "a.png")
    shutil.copy(files[1], files[1].with_name("again.png"))
    user.open(empty_project)
    for agrees in (False, True):
        user.drop(tmp_path / "finds")
        user.click(user.dialog().confirm)
        dialog = user.dialog(ChangesDialog)
        assert [row[0::4] for row in shown(dialog.changes)] == [["c", "Bring it back"], ["a", "Changed"]]
        tick(user, dialog.changes, 0)
        user.click(dialog.confirm) if agrees else dialog.reject()
        user.settle()
        assert (empty_project.items["a"].label, "c" in empty_project.items) == (
            "cup" if agrees else "jar",
            agrees,
        )
        assert view_groups(empty_project) == [["b", "again"]]


def test_questions_about_a_catalogue_come_one_after_another(user, tmp_path, empty_project):
    for seed, season in enumerate(("2023", "2024")):
        bring(empty_project, photograph(tmp_path / season / "IMG_1.png", seed=seed).parent)
    user.open(empty_project)
    user.drop(table(tmp_path / "finds.csv", "id;h / IMG_1;1,200"))
    assert "2024/IMG_1.png" in " ".join(
        each.text() for each in user.dialog(QuestionDialog).findChildren(QLabel)
    )
    answer(user, 1)
    answer(user, 0)
    user.click(user.dialog(CatalogueDialog).confirm)
    user.settle()
    assert cells(empty_project, "h") == {"IMG_1": None, "2024/IMG_1": "1200"}


def test_a_question_about_outlines_is_asked_and_remarks_are_shown(user, tmp_path, empty_project):
    rows = [["north", *row[::2], row[3]] for row in long_rows({"a": ("", lobed(3)), "b": ("", lobed(3) * 2)})]
    user.open(empty_project)
    user.drop(write(tmp_path / "pots.csv", [["site", "pot", "x", "y"], *rows]))
    user.click(user.dialog().confirm)
    answer(user, 1)
    assert list(empty_project.items) == ["a", "b"]
    banner = user.window.workspace.report_banner
    assert banner.isVisible() and "a = b" in banner.text.text()


def test_an_outline_from_another_program_is_corrected_over_its_picture(user, tmp_path, empty_project):
    silhouette(*SHAPES, size=SIZE).save(tmp_path / "tray.png")
    bring(empty_project, labelme(tmp_path, SHAPES[:1]))
    document = user.open(empty_project)
    (id,) = document.items
    editor = user.visit("Outline").editor
    user.until(lambda: editor.image and editor.extraction)
    user.key("T")
    user.key("]")
    user.settle()
    assert document.items[id].original and document.items[id].placement
    assert overlap(document.items[id], SHAPES[0]) > 0.999


def test_a_replaced_file_is_said_and_its_conflicts_are_one_click_away(user, tmp_path):
    document = user.open(project_of(tmp_path, "a"))
    elsewhere = Project.open(shutil.copy(document.project.path, tmp_path / "elsewhere"))
    elsewhere.apply(assign(elsewhere, "a", "jug"))
    document.edit(assign(document.project, "a", "cup"))
    document.flush()
    elsewhere.path.replace(document.project.path)
    user.until(user.window.workspace.notice_banner.isVisible)
    user.press("Show the conflicts…")
    assert shown(user.dialog(ChangesDialog).changes) == [
        ["a", "class", "cup", "jug", "Conflict: take theirs"]
    ]


def test_excluding_and_including_keeps_the_review(user, tmp_path):
    document = user.open(project_of(tmp_path, "a"))
    user.visit("Outline")
    for key, marks in (("A", ("accepted",)), ("G", ("fragment", "accepted")), ("G", ("accepted",))):
        user.key(key)
        user.settle()
        assert document.items["a"].marks == marks
    user.click_row(user.visit("Collection").gallery, 0)
    for marks in (("excluded", "accepted"), ("accepted",)):
        user.key("X")
        assert document.items["a"].marks == marks
