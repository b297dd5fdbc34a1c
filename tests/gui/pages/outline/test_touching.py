"""Import things that touch, import them again, and mend the parting."""

from dataclasses import replace

import pytest
import shapely
from PIL import Image
from PySide6.QtWidgets import QMessageBox

from shapedesk.extraction import objects
from shapedesk.extraction.pipeline import extract
from shapedesk.extraction.recipe import Cut
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.plates import object_under
from shapedesk.workflows.tracing import picture_of, stored
from tests.extraction.touching.trays import matches, pictured
from tests.files import bring
from tests.gui.desk import Desk

PLACES = [(100, 300), (159, 300), (218, 300), (100, 100), (300, 100)]
COINS = [shapely.Point(at).buffer(30) for at in PLACES]


@pytest.fixture
def tray(tmp_path):
    Image.fromarray(pictured(COINS, (20, 20, 25), 400)).save(tmp_path / "tray.png")
    return Project.open(tmp_path / "tray.shapedesk", create=True), tmp_path / "tray.png"


@pytest.fixture
def clumped(tray, monkeypatch):
    """The project with its row of three as one object."""
    with monkeypatch.context() as patch:
        patch.setattr(objects, "parted", lambda *_: {})
        bring(*tray, split=True)
    assert len(tray[0].items) == 3
    return tray


def shapes(project):
    return [shapely.Polygon(item.overlay) for item in project.items.values()]


def at(project, number):
    return object_under(project.items.values(), PLACES[number])


def cut_off_the_last(project):
    item = at(project, 0)
    recipe = replace(recipe_of(item), cuts=(Cut((188.5, 250), (188.5, 350)),))
    project.apply(Edit("Cut", {item.id: stored(extract(picture_of(project, item.photo), recipe), recipe)}))


def test_they_count_in_reading_order_and_a_second_import_changes_nothing(tray):
    project, path = tray
    bring(project, path, split=True)
    assert [at(project, number).id for number in range(5)] == [f"tray-{number}" for number in range(1, 6)]
    project.apply(Edit("Remove", removed=("tray-2",)))
    before = dict(project.items)
    bring(project, path, split=True)
    assert project.items == before


@pytest.mark.parametrize("work", ["none", "cut", "removed"])
def test_clumps_of_an_earlier_import_stay_as_they_are(clumped, work):
    project, path = clumped
    if work == "cut":
        cut_off_the_last(project)
    if work == "removed":
        project.apply(Edit("Remove", removed=(at(project, 0).id,)))
    before = dict(project.items)
    bring(project, path, split=True)
    assert project.items == before


def test_what_is_cut_off_a_clump_is_added_with_a_click(clumped, user):
    project, _ = clumped
    cut_off_the_last(project)
    desk = Desk(user, project, at(project, 0).id)
    desk.take("Page")
    desk.click(PLACES[2])
    desk.settle()
    assert set(matches(COINS, shapes(desk.project), 0.9)) == {2, 3, 4} and len(desk.project.items) == 4


def test_a_wrong_parting_is_joined_in_one_step(tray, user):
    project, path = tray
    bring(project, path, split=True)
    desk = Desk(user, project, "tray-1")
    desk.take("Join")
    desk.click(PLACES[1])
    user.press("Join them", user.dialog(QMessageBox))
    desk.settle()
    assert len(matches([COINS[0] | COINS[1], *COINS[2:]], shapes(desk.project), 0.9)) == 4
    assert "tray-2" not in desk.project.items
    desk.keys("Ctrl+Z")
    assert len(matches(COINS, shapes(desk.project), 0.9)) == 5
