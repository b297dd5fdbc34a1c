from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

from shapedesk.project.edit import Edit
from tests.flowers import flower, flowers, project_with, sort_by_petals


def evaluated(user, tmp_path, items):
    user.open(project_with(tmp_path, items)).options.of("Evaluate")["splits"] = 8
    return user.visit("Evaluate")


def click_at(user, plot, x, y):
    user.click(plot.viewport(), QPoint(*plot.pixels(np.array([x, y])).round().astype(int).tolist()))
    user.settle()


def test_a_cell_opens_its_objects(user, tmp_path):
    page = evaluated(user, tmp_path, [*flowers(), flower("odd", 3, 1, "petals 5")])
    gallery, lists = page.side.gallery, page.side.listings
    assert page.headline.text() == f"{page.result.f1:.3f}" and "commonest class" in page.finding.text()
    lists.setCurrentIndex(1)
    user.click_row(lists.currentWidget(), 0)
    assert gallery.ids == ["odd"] and " of " in gallery.caption(user.document.items["odd"])[2]

    click_at(user, page.plot, 1.5, 1.5)
    assert gallery.ids and all(id.startswith("f4") for id in gallery.ids)
    page.plot.setFocus()
    user.key("Right")
    assert page.side.card.spot.text.startswith("petals 4\nTaken for petals 5\n0%: 0 of") and not gallery.ids

    user.pick_from_menu(page.export, "This figure")
    user.press("Choose where…", user.dialog())
    user.choose_file(tmp_path / "matrix.svg")
    assert "petals 4 (n = 6)" in (tmp_path / "matrix.svg").read_text()

    user.document.edit(Edit.of("", ["odd"], note="chipped"))
    user.settle()
    assert not page.outcome.banner.isVisible()
    user.document.edit(Edit.of("", ["odd"], label="petals 3"))
    user.settle()
    assert "out of date" in page.outcome.banner.text.text()
    user.key("F5")
    user.settle()
    assert page.headline.text() == "1.000" and not page.outcome.banner.isVisible()


def test_every_cell_of_a_hundred_classes_can_be_reached(user, tmp_path):
    items = [flower(f"f{at}x", 3 + at % 4, at, f"class {at // 2}") for at in range(200)]
    user.open(project_with(tmp_path, items, study={"method": "fourier"})).options.of("Evaluate")["splits"] = 2
    page = user.visit("Evaluate")
    page.plot.verticalScrollBar().setValue(10_000)
    click_at(user, page.plot, 91.5, 98.5)
    assert page.plot.cell == (91, 98)


def test_a_column_as_the_class_the_ranking_and_the_curve(user, tmp_path):
    items = [
        replace(item, columns={"ware": "fine" if item.label[-1] == "3" else "coarse"}) for item in flowers()
    ]
    page = evaluated(user, tmp_path, items)
    user.choose(user.window.workspace.study_bar.form.fields["label_column"], "ware")
    assert page.result.classes == ("coarse", "fine")

    user.open_tab(page, "All methods")
    assert len(page.result.evaluations) == 10
    user.click_row(page.side.listings.currentWidget(), 2)
    user.settle()
    assert f"against {page.result.methods[2]}" in page.caption.text()
    user.open_tab(page, "All methods", "Matrices side by side")
    click_at(user, page.plot, 4.5, 2.5)
    assert page.side.gallery.ids[0].startswith("f3")

    user.open_tab(page, "Learning curve")
    assert page.result.sizes[0] == 2 and page.plot.isVisible()


def test_the_expert_test(user, tmp_path):
    page = evaluated(user, tmp_path, flowers())
    user.open_tab(page, "Expert test")
    user.press("Export the test…")
    user.press("Choose where…", user.dialog())
    user.choose_file(tmp_path)
    user.dialog(QMessageBox).accept()
    sort_by_petals(tmp_path / "Expert test 1")
    user.press("Choose the sorted folder…")
    user.choose_file(tmp_path / "Expert test 1")
    assert "the expert 1.000" in page.finding.text()


def test_groups_are_shown_and_changed(user, tmp_path):
    page = evaluated(user, tmp_path, [*flowers(3), flower("x-front", 3, 1), flower("x-back", 3, 2)])
    user.open_tab(page, "Views of one object")
    gallery = page.specimens.gallery
    assert gallery.ids[:2] == ["x-front", "x-back"]
    user.click_row(gallery, 0)
    user.click_row(gallery, 2, Qt.KeyboardModifier.ControlModifier)
    user.key("J")
    user.settle()
    assert page.specimens.counted.text() == "3 pictures in 1 group."
    user.press("Separate")
    user.settle()
    assert page.specimens.counted.text().startswith("No two")
    user.press("Group automatically")
    user.settle()
    assert page.specimens.counted.text() == "2 pictures in 1 group."


def test_an_empty_project_says_what_to_do(user, tmp_path):
    page = evaluated(user, tmp_path, [])
    for name in ("Views of one object", "Expert test", "Learning curve", "All methods", "Score"):
        user.open_tab(page, name)
    assert "Import a folder" in page.outcome.empty.text.text() and page.result is None
