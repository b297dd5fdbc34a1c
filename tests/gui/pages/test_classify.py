import numpy as np
import pypdfium2
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from shapedesk.demo.drafting import Convention
from shapedesk.demo.plates import draw_plate
from shapedesk.project.edit import Edit
from shapedesk.project.item import LabelSource
from shapedesk.project.project import Project
from tests.files import photograph
from tests.flowers import flower, flowers, project_with
from tests.sherds_answered import kiln, pot, sherd

NEW = [
    flower("three", 3, 1, None),
    flower("four", 4, 2, None),
    flower("five", 5, 5, None),
    flower("eight", 8, 3, None),
]


def classified(user, tmp_path, items=NEW):
    user.open(project_with(tmp_path, [*flowers(8), *items]))
    return user.visit("Classify")


def test_predictions_are_accepted_by_key_and_in_bulk_and_undone(user, tmp_path):
    page = classified(user, tmp_path)
    gallery, items = page.queues.gallery, lambda: user.document.items
    assert gallery.current == "eight" and page.reasons.warning.isVisible()
    user.key("Right")
    user.settle()
    first, second = gallery.ids[1:3]
    assert page.reasons.name.text() == first and not page.reasons.warning.isVisible()
    assert page.reasons.overlay.chart
    user.key("A")
    assert (items()[first].label, items()[first].label_source) == (
        page.result.predictions[first].label,
        LabelSource.ACCEPTED,
    )
    assert gallery.current == second

    page.queues.least.setValue(0)
    user.press("Accept 2")
    assert gallery.ids == ["eight"] and items()["eight"].label is None
    user.key("Ctrl+Z")
    assert len(gallery.ids) == 3


def test_a_parallel_is_overlaid_by_a_click_and_opened_by_two(user, tmp_path):
    page = classified(user, tmp_path)
    parallels, opened = page.reasons.parallels, []
    user.click_row(parallels, 2)
    assert page.reasons.compared.text().startswith(f"Laid over {parallels.ids[2]} (")
    user.document.editor_requested.disconnect()
    user.document.editor_requested.connect(lambda: opened.append(user.document.current))
    user.click_row(parallels, 3, double=True)
    assert opened == [parallels.ids[3]]


def test_a_less_likely_class_is_seen_on_its_own_parallel_and_accepted_by_key_or_button(user, tmp_path):
    page = classified(user, tmp_path)
    user.key("Right")
    shown, items = page.queues.gallery.current, lambda: user.document.items
    _, second, third = (label for label, _ in page.result.predictions[shown].likeliest)
    user.key("4")
    assert not user.document.undo_stack.count()
    user.key("3")
    user.settle()
    assert items()[shown].label == third and items()[shown].is_proposed
    assert not page.outcome.banner.isVisible()
    user.key("Ctrl+Z")
    user.click_row(page.queues.gallery, page.queues.gallery.ids.index(shown))
    user.click(page.reasons.choices.rows[1])
    user.settle()
    assert f"({second})" in page.reasons.compared.text() and page.reasons.overlay.chart
    user.press("Accept 2nd")
    assert items()[shown].label == second


def test_a_doubtful_class_is_kept_or_changed(user, tmp_path):
    page = classified(user, tmp_path, [flower("a", 3, 1, "petals 5"), flower("b", 4, 2, "petals 3")])
    kept, changed = page.queues.gallery.ids
    user.key("K")
    assert page.queues.gallery.ids == [changed] and user.document.items[kept].label
    page.classes.popup(page.other.mapToGlobal(page.other.rect().center()))
    user.click(page.classes, page.classes.actionGeometry(page.classes.actions()[0]).center())
    user.answer("<b>R&D</b>")
    assert user.document.items[changed].label == "<b>R&D</b>" and not page.queues.gallery.ids


def test_predictions_follow_an_edit(user, tmp_path):
    page = classified(user, tmp_path)
    user.document.edit(Edit.of("", ["eight"], outline=flower("", 4, 77).outline))
    user.settle()
    assert page.result.predictions["eight"].label == "petals 4" and not page.outcome.banner.isVisible()


def test_results_of_a_large_collection_say_when_they_are_out_of_date(user, tmp_path, monkeypatch):
    monkeypatch.setattr("shapedesk.analyses.classification._MOST_UPDATED", 10)
    page = classified(user, tmp_path)
    user.visit("Collection")
    user.document.edit(Edit("", removed=("eight", "f3-0")))
    user.visit("Classify")
    assert "out of date" in page.outcome.banner.text.text()
    user.press("Update")
    user.settle()
    assert not page.outcome.banner.isVisible() and "f3-0" not in page.result.predictions


def test_the_settings_and_results_are_there_on_reopening(user, new_user, tmp_path):
    page = classified(user, tmp_path)
    QTest.keyClick(user.window.workspace.study_bar.picker.box, Qt.Key.Key_Down)
    user.settle()
    before = page.result
    assert before.approach.method == "srvf-closed"
    again = new_user()
    again.open(Project.open(user.document.project.path))
    assert again.visit("Classify").result.predictions == before.predictions


def test_a_dropped_photograph_shows_its_parallels_and_is_not_imported(user, tmp_path):
    page = classified(user, tmp_path)
    user.drop(photograph(tmp_path / "find.png", lobes=5), on=page)
    user.settle()
    assert (page.reasons.name.text(), page.reasons.verdict.text()) == ("find.png", "petals 5")
    user.key("A")
    assert len(user.document.items) == 28 and len(page.queues.gallery.ids) == 4
    user.press("Close this picture")
    assert page.reasons.name.text() == "eight"


def test_without_classes_it_says_what_to_do_and_still_finds_parallels(user, tmp_path):
    user.open(project_with(tmp_path, flowers(label=None)))
    page = user.visit("Classify")
    assert page.outcome.empty.isVisible() and "Give some objects a class" in page.outcome.empty.text.text()
    user.key("Ctrl+L")
    user.choose_file(photograph(tmp_path / "find.png", lobes=5))
    assert page.reasons.isVisible() and page.reasons.parallels.ids[0].startswith("f5")
    user.press("Close this picture")
    user.document.edit(Edit("", {"f3-0": {"label": "a"}, "f5-0": {"label": "b"}}))
    user.settle()
    assert page.result.predictions["f5-1"].label == "b" and page.queues.isVisible()


def test_a_sherd_is_seen_on_each_type_with_its_entry_and_printed_and_a_drawing_is_looked_up(user, tmp_path):
    user.open(kiln(tmp_path, sherd("jar", "rim", 9)))
    page = user.visit("Classify")
    reasons, prediction = page.reasons, page.result.predictions["rim of jar"]
    assert prediction.label == "jar" and "Height about" in reasons.sizes.text()
    for row, match in zip(reasons.choices.rows, prediction.fit.matches, strict=False):
        user.click(row)
        user.settle()
        assert match.parallel in reasons.compared.text() and reasons.overlay.chart
        assert f"site: kiln {match.parallel[-1]}" in reasons.entry.toPlainText()
    user.press("Sheet")
    user.choose_file(tmp_path / "sheet.pdf")
    assert "rim of jar" in pypdfium2.PdfDocument(tmp_path / "sheet.pdf")[0].get_textpage().get_text_range()

    rim = pot("amphora", 9), Convention(part="rim")
    for name, drawings in (("one.pdf", [rim]), ("two.pdf", [rim, rim])):
        draw_plate(drawings, np.random.default_rng(0)).save(tmp_path / name)
    user.drop(tmp_path / "one.pdf", on=page)
    user.settle()
    assert page.lookup.prediction.label == "amphora" and "true size" in reasons.grounds.text()
    user.press("Sheet")
    user.choose_file(tmp_path / "found.pdf")
    printed = pypdfium2.PdfDocument(tmp_path / "found.pdf")[0].get_textpage().get_text_range()
    assert "one.pdf" in printed and "rim of jar" not in printed
    user.drop(tmp_path / "two.pdf", on=page)
    assert user.dialog().confirm.text() == "Import" and not page.lookup
