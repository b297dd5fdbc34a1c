"""Sections leave the window as plates or as a table."""

import pypdfium2
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from shapedesk.gui.widgets.parameter_form import ParameterForm
from tests.workflows.test_export_sections import project_of, sections


def ask(user):
    (entry,) = [
        each for each in user.window.findChildren(QAction) if each.text() == "Export sections or plates…"
    ]
    entry.trigger()
    return user.dialog()


def test_plates_take_the_chosen_scale_and_a_table_takes_none(user, tmp_path):
    user.open(project_of(tmp_path, sections(2)))
    dialog = ask(user)
    user.choose(dialog.findChild(ParameterForm).fields["print_scale"], "1:4")
    user.click(dialog.confirm)
    user.choose_file(tmp_path / "plate.pdf")
    assert "Scale 1:4." in pypdfium2.PdfDocument(tmp_path / "plate.pdf")[0].get_textpage().get_text_range()

    dialog = ask(user)
    fields = dialog.findChild(ParameterForm).fields
    user.choose(fields["kind"], "table")
    assert not fields["print_scale"].isEnabled()
    user.click(dialog.confirm)
    user.choose_file(tmp_path / "sections.csv")
    assert (
        (tmp_path / "sections.csv").read_text().splitlines()[1].startswith("pot 0,bowl,whole,known,cm,outer,")
    )


def test_a_project_without_sections_says_so_at_once(user, empty_project):
    user.open(empty_project)
    box = ask(user)
    assert isinstance(box, QMessageBox)
    assert "no sections" in box.text()
