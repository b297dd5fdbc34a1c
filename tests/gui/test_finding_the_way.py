"""Each step of a job leads to the next, without the manual."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from shapedesk.analyses.morphing import Stop
from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.outline import Outline
from shapedesk.gui import sharing
from shapedesk.gui.importing.change_list import ChangesDialog
from shapedesk.project.edit import Edit
from shapedesk.project.study import current_study
from shapedesk.workflows.filters import passing
from shapedesk.workflows.packing import open_or_unpack, pack
from tests.files import bring, photograph, project_of, table


def from_menu(user, text):
    next(each for each in user.window.actions() if each.text() == text).trigger()


@pytest.fixture
def came_back(user, tmp_path):
    """A pack with a colleague's note, while the user has written another."""
    mine = project_of(tmp_path, "abc")
    pack(mine, tmp_path / "sent.zip")
    theirs = open_or_unpack(tmp_path / "sent.zip")
    theirs.apply(Edit.of("Note", "a", note="theirs"))
    pack(theirs, tmp_path / "back.zip")
    mine.apply(Edit.of("Note", "b", note="mine"))
    user.open(mine)
    return tmp_path / "back.zip"


def notes(user):
    return [item.note for item in user.document.items.values()]


@pytest.mark.parametrize("is_closed", [False, True])
def test_opening_a_pack_of_ones_own_project_merges_it(user, came_back, is_closed):
    if is_closed:
        user.window.leave_project()
    user.drop(came_back)
    user.press("Merge it into mine", user.dialog(QMessageBox))
    dialog = user.dialog(ChangesDialog)
    assert dialog.changes.model.headerData(3, Qt.Orientation.Horizontal) == "Theirs"
    user.click(dialog.confirm)
    user.settle()
    assert notes(user) == ["theirs", "mine", ""] and not came_back.with_suffix("").exists()


def test_a_merge_says_what_a_tick_does_and_who_corrected_an_outline(user, empty_project, tmp_path):
    bring(empty_project, photograph(tmp_path / "a.png"))
    pack(empty_project, tmp_path / "sent.zip")
    theirs = open_or_unpack(tmp_path / "sent.zip")
    item = theirs.items["a"]
    recipe = replace(Recipe.from_json(item.recipe), rotation=90.0).to_json()
    outline = Outline(item.outline.points * (1, 0.9))
    theirs.apply(Edit.of("Correct", "a", recipe=recipe, outline=outline, note="theirs"))
    user.open(empty_project).edit(Edit.of("Note", "a", note="mine"))
    sharing.merge(user.window.workspace, theirs.path)
    model = user.dialog(ChangesDialog).changes.model
    assert [[model.index(row, at).data() for at in (2, 3, 5)] for row in range(2)] == [
        ["mine", "theirs", "Conflict: take theirs"],
        ["as traced", "corrected by hand", "Changed"],
    ]


def test_a_pack_opened_by_itself_says_where_the_work_is_kept(user, came_back):
    user.drop(came_back)
    user.press("Open it by itself", user.dialog(QMessageBox))
    user.settle()
    assert notes(user) == ["theirs", "", ""]
    assert str(came_back.with_suffix("")) in user.window.workspace.report_banner.text.text()


def test_after_a_report_the_next_file_is_saved_beside_it(user, tmp_path):
    user.open(project_of(tmp_path, "abc"))
    from_menu(user, "Write a report…")
    user.choose_file(tmp_path)
    user.press("Close", user.dialog(QMessageBox))
    from_menu(user, "Pack for a colleague…")
    assert user.dialog(QFileDialog).directory().path() == tmp_path.as_posix()


def test_the_collection_leads_to_a_scale_for_the_pictures_of_one_folder(user, empty_project, tmp_path):
    for seed, name in enumerate(["day-1/a", "day-1/b", "day-2/c"]):
        (path := tmp_path / "photos" / f"{name}.png").parent.mkdir(parents=True, exist_ok=True)
        photograph(path, 3 + seed, seed)
    bring(empty_project, tmp_path / "photos")
    user.open(empty_project)
    page = user.visit("Collection")
    user.pick_from_menu(page.scale_button, "By a ruler")
    tool = user.window.workspace.pages["Outline"].canvas.tool
    assert tool.name == "Scale" and not tool.share.isEnabled()
    photo = user.document.items["a"].photo
    assert tool.view.shows([(0, 0), (photo.width, photo.height)])  # a ruler may lie anywhere
    tool.length.setText("12")
    user.press("Set")
    user.settle()
    user.press("To others")
    dialog = user.dialog()
    user.choose(dialog.scope, "all 3 objects")
    assert "may be wrong for 1 object" in dialog.caution.text.text()
    user.choose(dialog.scope, dialog.scope.itemData(0))
    assert not dialog.caution.isVisible()
    user.click(dialog.confirm)
    user.settle()
    a, b, c = (user.document.items[id].scale for id in "abc")
    assert a and b == a and c is None


def test_the_collection_scales_and_corrects_what_it_shows(user, tmp_path):
    user.open(project_of(tmp_path, ["jar-1", "cup-1", "jar-2", "cup-2"])).select(["cup-1"])
    page = user.visit("Collection")
    page.search.setText("jar")
    user.pick_from_menu(page.scale_button, "By a ruler")
    queue = user.window.workspace.pages["Outline"].queue
    assert (user.document.current, queue.ids) == ("jar-1", ["jar-1", "jar-2"])
    user.visit("Collection").search.setText("cup")
    user.document.select(["cup-2"])
    user.press("Correct the outline")
    assert (user.document.current, queue.ids) == ("cup-2", ["cup-1", "cup-2"])


def test_the_collection_points_to_poor_outlines_until_they_are_reviewed(user, tmp_path):
    project = project_of(tmp_path, "abc")
    reason = "may take in a shadow"
    project.apply(Edit.of("Rate", "b", quality=0.3, reasons=(reason,)))
    user.open(project)
    user.press("Check it")
    user.settle()
    strip = user.window.workspace.pages["Outline"].queue.gallery
    assert strip.ids[0] == user.document.current == "b" and strip.caption(project.item("b"))[2] == reason
    user.key("A")
    user.settle()
    assert not user.visit("Collection").poor_note.isVisible()


def test_a_filter_takes_the_selected_objects(user, tmp_path):
    user.open(project_of(tmp_path, "abcd")).select("bd")
    page = user.visit("Collection")
    user.click(page.filter)
    user.press("Only the 2 selected")
    assert page.ids == ["b", "d"]


@pytest.mark.parametrize("search, expected", [("", {"a1", "a2", "b1"}), ("a1", None), ("1", {"a1", "b1"})])
def test_what_the_collection_shows_becomes_the_study(user, tmp_path, search, expected):
    project = project_of(tmp_path, ["a1", "a2", "b1", "c1"])
    project.apply(Edit.of("Class", ["a1", "a2", "b1"], label="cup"))
    user.open(project)
    page = user.visit("Collection")
    assert not page.study_button.isVisible()
    user.click_row(page.classes, 2 + page.classes.labels.index("cup"))
    page.search.setText(search)
    assert page.study_button.isVisible() == bool(expected)
    if expected:
        user.click(page.study_button)
        user.settle()
        assert passing(project, current_study(project).where) == expected
        assert user.window.workspace.current == "Explore"


def test_the_catalogue_comes_before_sizes_in_pixels(user, empty_project, tmp_path):
    photograph(tmp_path / "a.png")
    bring(empty_project, tmp_path / "a.png", table(tmp_path / "finds.csv", "id,site\na,Ur\n"))
    user.open(empty_project)
    view = user.visit("Collection").table
    user.press("Table")
    user.settle()
    place = {
        each.title: view.horizontalHeader().visualIndex(at) for at, each in enumerate(view.objects.columns)
    }
    assert place["site"] < place["Height (px)"]


def test_a_stop_of_a_morph_shows_a_long_id_whole(user, tmp_path):
    long = "Museum-of-the-north_storeroom-4_shelf-12_box-7_find-0031"
    user.open(project_of(tmp_path, [long, "b"]))
    route = user.visit("Morph").route
    route.set_stops([Stop(long)])
    lines = route.list.model().item(0).text().splitlines()[1:]
    assert "".join(lines) == long
    assert max(map(route.fontMetrics().horizontalAdvance, lines)) < route.list.viewport().width() - 40
