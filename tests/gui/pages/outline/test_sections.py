"""Correct sections with the mouse, on a plate whose true measures are known."""

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox
from shapely import Point, Polygon

from shapedesk.gui.pages.outline.batch_dialog import BatchDialog
from shapedesk.gui.pages.outline.section_scene import axis_ends
from shapedesk.gui.widgets.scale_dialog import ScaleDialog
from shapedesk.project.edit import Edit
from shapedesk.project.item import Part
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.plates import object_under, traced_ring
from shapedesk.workflows.correcting.sections import axis_of, face_ends
from shapedesk.workflows.measurements import measurements
from tests.drawn_plate import BOWL, LOWER_PIECE, RIM, SHERD, WALL, on_wall, plate_project, vessel
from tests.files import bring, table
from tests.gui.desk import CONTROL, RIGHT, SHIFT, Desk
from tests.pots import POT, draw, project_with


@pytest.fixture
def desk_on(user, tmp_path):
    def make(which, *more):
        project = plate_project(tmp_path, *more)
        return Desk(user, project, at(project, which).id)

    return make


def at(project, which, degrees=20):
    return object_under(project.items.values(), on_wall(*which, degrees))


def ends(desk):
    return face_ends(desk.item.section, desk.item.to_photo)


def clay(desk):
    return Polygon(traced_ring(desk.item)).buffer(0)


def shown_measures(desk):
    result = desk.page.inspector.result
    return {
        result.names[name].text(): each.text() for name, each in result.values.items() if each.isVisible()
    }


@pytest.mark.parametrize("is_section", [True, False])
def test_no_tool_moves_the_picture_even_in_a_narrow_window(user, tmp_path, is_section):
    project = plate_project(tmp_path) if is_section else project_with(tmp_path, {"pot": [POT]})
    desk = Desk(user, project, list(project.items)[-1])
    user.window.resize(user.window.minimumSizeHint().width(), 640)
    desk.settle()

    def place():
        return desk.canvas.mapToGlobal(desk.canvas.rect().topLeft()), desk.canvas.view.matrix.tolist()

    before = place()
    for tool in desk.page.toolbox.tools.values():
        if not tool.shows_page:
            desk.keys(tool.key_name)
            assert desk.tool is tool and place() == before, tool.name


def test_a_section_opens_on_its_own_drawing_with_only_what_applies_to_it(desk_on):
    desk = desk_on(RIM)
    view, inspector = desk.canvas.view, desk.page.inspector
    assert view.shows(np.reshape(desk.editor.extraction.frame, (2, 2))) and not view.shows(on_wall(*BOWL, 20))
    assert {"Bridge", "Marks"}.isdisjoint(desk.page.toolbox.tools) and "Join" in desk.page.toolbox.tools
    assert not any(
        each.isVisible() for each in (inspector.vessels, inspector.edge.mode, inspector.edge.threshold)
    )
    image = desk.canvas.grab().toImage()
    outer, inner = (
        image.pixelColor(
            *view.to_screen(on_wall(*RIM[:2], RIM[2] + side * WALL / 2, 25)).astype(int).tolist()
        )
        for side in (1, -1)
    )
    assert outer.blue() > outer.red() + 60 and inner.red() > inner.blue() + 60
    assert desk.page.queue.left.text() == "3 of 3 left"
    desk.keys("A")
    assert at(desk.project, RIM).accepted and desk.item.id == at(desk.project, SHERD).id


def test_the_lip_and_a_break_are_dragged_in_one_step_each_and_put_back(desk_on):
    desk = desk_on(RIM)
    before, stack = desk.item.section, desk.document.undo_stack
    lip, corner = on_wall(*RIM[:2], RIM[2] - WALL / 2, 8), on_wall(*RIM[:2], RIM[2] + WALL / 2, 30)
    last = desk.hold(ends(desk)["lip"], lip)
    desk.settle()
    assert np.allclose(face_ends(desk.editor.section, desk.editor.shown[1])["lip"], lip, atol=2)
    assert desk.item.section == before
    desk.let_go(last)
    desk.settle()
    desk.drag(ends(desk)["outer bottom"], corner)
    assert np.allclose([ends(desk)["lip"], ends(desk)["outer bottom"]], [lip, corner], atol=2)
    assert stack.count() == 2
    desk.click(lip, RIGHT)
    assert [each.name for each in desk.recipe.face_ends] == ["outer bottom"]
    desk.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert desk.item.section == before == Project.open(desk.project.path).items[desk.item.id].section


def test_dragging_the_axis_changes_the_diameter_and_leaves_a_vessel_whole(desk_on):
    desk = desk_on(BOWL)
    desk.drag((BOWL[0], 620), (BOWL[0] + 20, 620))
    assert desk.item.part == Part.WHOLE
    assert measurements(desk.item)["rim_diameter"] == pytest.approx(2 * BOWL[2] + WALL + 40, rel=0.01)
    foot, head = axis_ends(axis_of(desk.item.section, desk.item.to_photo), desk.canvas.view)
    desk.drag(head, head - (10, 0))
    assert desk.recipe.axis.tilt == pytest.approx(np.degrees(np.arctan2(10, head[1] - foot[1])), abs=0.2)


def test_one_click_changes_the_part_and_takes_the_diameter_away(desk_on):
    desk = desk_on(BOWL)
    desk.press("Base")
    assert desk.item.part == Part.BASE and "lip" not in ends(desk) and "Rim ⌀" not in shown_measures(desk)
    desk.press("Whole")
    desk.press("Diameter unknown")
    assert desk.item.part == Part.RIM and list(shown_measures(desk)) == ["Wall"]
    desk.keys("U")
    assert desk.item.part == Part.RIM
    desk.keys("Alt+1")
    assert desk.item.part == Part.WHOLE and not desk.page.inspector.section.unknown.isChecked()
    desk.keys("G")
    assert desk.item.part == desk.item.section.part == Part.RIM
    desk.keys("Ctrl+Z")
    assert desk.item.part == desk.item.section.part == Part.WHOLE


def test_a_sherd_without_an_axis_is_swapped_turned_and_given_one(desk_on):
    desk = desk_on(SHERD)
    outwards = desk.item.section.outwards
    desk.press("Whole")
    assert desk.item.part == Part.RIM and "axis" in desk.canvas.remark
    desk.press("Swap faces")
    assert desk.item.section.outwards == -outwards
    width, height = np.ptp(desk.item.outline.points, axis=0)
    desk.take("Turn")
    desk.press("Left")
    assert np.allclose(np.ptp(desk.item.outline.points, axis=0), (height, width), atol=WALL / 4)
    desk.press("Right")
    desk.press("Diameter unknown")
    assert desk.tool.name == "Axis"
    desk.click((SHERD[0], 350))
    assert measurements(desk.item)["rim_diameter"] == pytest.approx(2 * SHERD[2] + WALL, rel=0.01)
    assert desk.item.section.outwards == -1


def test_pieces_are_joined_taken_off_and_reset(desk_on):
    desk = desk_on(RIM, LOWER_PIECE)
    lower, upper, id = on_wall(*RIM, 64), on_wall(*RIM, 20), desk.item.id
    was_joined = clay(desk).contains(Point(lower))
    desk.take("Join")
    if was_joined:
        desk.click(lower)
    if not at(desk.project, RIM, 64):
        desk.take("Page")
        desk.click(lower, modifier=SHIFT)
        desk.click(upper)
        desk.take("Join")
    piece = at(desk.project, RIM, 64).id
    desk.click(lower)
    desk.user.press("Join them", desk.user.dialog(QMessageBox))
    desk.settle()
    assert clay(desk).contains(Point(on_wall(*RIM, 50))) and piece not in desk.project.items
    desk.keys("Ctrl+Z")
    assert piece in desk.project.items and not Polygon(traced_ring(desk.project.items[id])).contains(
        Point(lower)
    )
    desk.keys("Ctrl+Y")
    desk.document.select([id])
    desk.settle()
    desk.click(upper)
    assert clay(desk).contains(Point(lower)) and not clay(desk).contains(Point(upper))
    desk.click(lower)
    assert "only piece" in desk.canvas.remark
    desk.keys("Ctrl+Z", "Ctrl+R")
    assert clay(desk).contains(Point(upper)) and clay(desk).contains(Point(lower)) == was_joined


def test_picking_takes_a_section_that_is_no_object_and_opens_one_that_is(desk_on):
    desk = desk_on(RIM)
    id = desk.item.id
    desk.document.edit(Edit("Remove", removed=(at(desk.project, SHERD).id,)))
    desk.take("Pick")
    desk.click(on_wall(*SHERD, 20))
    assert at(desk.project, SHERD).id == id and not at(desk.project, RIM)
    desk.click(on_wall(*BOWL, 20))
    assert desk.item.id == at(desk.project, BOWL).id != id


def test_the_tools_for_outlines_shape_the_clay(desk_on):
    desk = desk_on(RIM)
    beyond, outside = on_wall(*RIM, 50), on_wall(*RIM[:2], RIM[2] + WALL, 20)
    desk.take("Add")
    desk.drag(on_wall(*RIM, 42), beyond)
    assert clay(desk).contains(Point(on_wall(*RIM, 48)))
    desk.take("Cut")
    desk.drag(*(on_wall(*RIM[:2], RIM[2] + reach, 35) for reach in (-30, 30)))
    assert np.allclose(ends(desk)["inner bottom"], on_wall(*RIM[:2], RIM[2] - WALL / 2, 35), atol=2.5)
    desk.take("Drag")
    desk.drag(on_wall(*RIM[:2], RIM[2] + WALL / 2, 20), outside, modifier=CONTROL)
    assert clay(desk).distance(Point(outside)) < 1.5
    desk.take("Redraw")
    desk.drag(*(on_wall(*RIM[:2], RIM[2] + WALL / 2, degrees) for degrees in range(6, 34, 3)))
    assert clay(desk).distance(Point(outside)) > WALL / 3
    rough = desk.item.section
    desk.slide(desk.page.inspector.edge.smoothing, 10, 90)
    assert desk.item.section != rough and desk.recipe.side == "shorter"
    desk.take("Draw")
    ring = np.array(vessel(*RIM, 25)[0].exterior.coords)
    desk.drag(*ring[::4], ring[0], modifier=CONTROL)
    assert clay(desk).area == pytest.approx(Polygon(ring).area, rel=0.08) and desk.item.section.axis


def test_a_picture_is_read_as_a_section_and_back_singly_and_in_a_batch(user, tmp_path):
    for name, end in (("bowl", 90), ("rim", 45)):
        draw(tmp_path / "drawings" / f"{name}.png", *vessel(200, 300, 150, end))
    project = Project.open(tmp_path / "pots.shapedesk", create=True)
    bring(project, tmp_path / "drawings", sections=False)
    desk = Desk(user, project, "rim")
    before = desk.item.outline
    desk.take("Axis")
    desk.press("This is a pottery section")
    assert desk.item.part == Part.RIM and desk.tool.name == "Axis" and desk.tool.for_sections
    desk.keys("Ctrl+K")
    assert (desk.item.section, desk.item.part, desk.item.outline) == (None, Part.WHOLE, before)
    desk.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+B")
    dialog = user.dialog(BatchDialog)
    desk.choose(dialog.section, "Pottery sections")
    user.click(dialog.confirm)
    desk.settle()
    assert [each.part for each in project.items.values() if each.section] == [Part.WHOLE, Part.RIM]


def test_a_rim_diameter_scales_a_bowl_whose_capacity_is_then_a_hemisphere(desk_on):
    desk = desk_on(BOWL)
    assert "Capacity" not in shown_measures(desk)
    tool = desk.take("Scale")
    assert tool.what.currentText() == "The rim diameter is"
    desk.keys("3", "1", ".", "4", "Return")
    shown, inner = shown_measures(desk), (BOWL[2] - WALL / 2) / 100
    assert shown["Rim ⌀"] == "31.4 cm" and float(shown["Wall"].split()[0]) == pytest.approx(1.4, rel=0.05)
    litres = 2 / 3 * np.pi * inner**3 + np.pi * inner**2 * WALL / 200
    assert float(shown["Capacity"].removesuffix(" litres")) == pytest.approx(litres, rel=0.02)
    assert "Outside volume" in shown


def test_the_collection_filters_by_part_and_scales_by_a_column(user, tmp_path):
    project = plate_project(tmp_path)
    bowl, rim, sherd = (at(project, each).id for each in (BOWL, RIM, SHERD))
    bring(
        project,
        table(
            tmp_path / "finds.csv", f"id;site;rim diameter (mm) / {bowl};A;314 / {rim};A;177 / {sherd};B;90"
        ),
    )
    user.open(project)
    page = user.visit("Collection")
    user.choose(page.status, "rim")
    assert set(page.ids) == {rim, sherd}
    user.pick_from_menu(page.scale_button, "By a column")
    dialog = user.dialog(ScaleDialog)
    assert (dialog.what.currentData(), dialog.unit.currentText()) == ("rim_diameter", "mm")
    user.choose(dialog.unit, "cm")
    user.click(dialog.confirm)
    assert f"{sherd}: it has no rim diameter" in user.dialog(QMessageBox).text()
    scales = [project.items[id].scale for id in (bowl, rim, sherd)]
    assert scales == [pytest.approx(0.1, rel=0.01), pytest.approx(0.05, rel=0.01), None]
    assert user.document.undo_stack.count() == 1
