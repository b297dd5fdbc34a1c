"""Drawings are proposed as such, and the length of their bars is asked once."""

import pytest

from shapedesk.gui.importing.bar_dialog import BarDialog, ask_for_bar_lengths
from shapedesk.gui.importing.import_dialog import ImportDialog
from tests.files import photograph
from tests.printing import bowls, diameters, plate, printed, prose


def test_a_folder_of_drawings_is_proposed_and_asked_about_once(user, tmp_path, empty_project):
    for seed, name in enumerate("ab"):
        printed(tmp_path / "in" / f"{name}.png", plate(bowls("", seed=300 * seed)))
    document = user.open(empty_project)
    user.drop(tmp_path / "in")
    dialog = user.dialog(ImportDialog)
    user.settle()
    assert dialog.sections.isChecked() and dialog.bar_length.isVisible() and not dialog.pages.isVisible()
    user.click(dialog.confirm)
    user.press("Not now", user.dialog(BarDialog))
    assert [item.scale for item in document.items.values()] == [None, None]

    ask_for_bar_lengths(user.window, document)
    dialog = user.dialog(BarDialog)
    (length,) = dialog.lengths
    length.setText("5")
    assert not dialog.confirm.isEnabled()
    user.answer("5 cm")
    assert diameters(document) == pytest.approx({"a": 12, "b": 13.8}, rel=0.015)
    user.key("Ctrl+Z")
    assert not document.items["a"].scale


def test_a_pdf_takes_a_range_of_pages_and_the_scale_of_its_print(user, tmp_path, empty_project):
    book = printed(tmp_path / "b.pdf", plate(bowls("1", "2")), prose(), plate(bowls("4", "3"), bars=()))
    document = user.open(empty_project)
    user.drop(book)
    dialog = user.dialog(ImportDialog)
    dialog.pages.setText("3-2")
    assert dialog.sections.isChecked() and not dialog.confirm.isEnabled()
    dialog.pages.setText("2-3")
    dialog.print_scale.setText("1:3")
    user.click(dialog.confirm)
    user.settle()
    assert list(document.items) == ["b-p3-4", "b-p3-3"]
    assert diameters(document)["b-p3-4"] == pytest.approx(12, rel=0.015)


def test_photographs_with_a_report_among_them_stay_photographs(user, tmp_path, empty_project):
    photograph(tmp_path / "in" / "leaf.png")
    printed(tmp_path / "in" / "report.pdf", prose())
    user.open(empty_project)
    user.drop(tmp_path / "in")
    dialog = user.dialog(ImportDialog)
    user.settle()
    assert (dialog.heading.text(), dialog.sections.isChecked()) == ("1 picture", False)


def findings(user, dialog):
    user.settle()
    return {tile.tried.name: tile.tried.finding for tile in dialog.trial.tiles if tile.isVisible()}


def test_the_preview_follows_the_answer_and_stores_nothing(user, tmp_path, empty_project):
    book = printed(tmp_path / "b.pdf", plate(bowls("1", "2")), prose(), plate(bowls("3")))
    user.open(empty_project)
    user.drop(book)
    dialog = user.dialog(ImportDialog)
    assert findings(user, dialog) == {
        "b.pdf p. 1": "2 sections",
        "b.pdf p. 2": "No section found",
        "b.pdf p. 3": "1 section",
    }
    assert dialog.height() < 700
    dialog.pages.setText("3")
    user.press("Objects", dialog)
    assert findings(user, dialog)["b.pdf p. 3"].startswith("1 outline")
    assert not (dialog.options().sections or empty_project.items)


def test_the_preview_comes_round_to_every_picture_and_survives_a_bad_one(user, tmp_path, empty_project):
    names = {photograph(tmp_path / "in" / f"{seed}.png", seed=seed).name for seed in range(5)}
    (tmp_path / "in" / "bad.png").write_bytes(b"no picture")
    user.open(empty_project)
    user.drop(tmp_path / "in")
    dialog = user.dialog(ImportDialog)
    first = findings(user, dialog)
    user.press("Try others", dialog)
    assert first | findings(user, dialog) == dict.fromkeys(names, "1 outline") | {
        "bad.png": "It cannot be read"
    }
    user.press("Try others", dialog)
    assert findings(user, dialog) == first
