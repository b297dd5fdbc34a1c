"""Rotate and flip."""

import math
from dataclasses import replace

from PySide6.QtCore import Qt

from shapedesk.extraction.recipe import Recipe
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import GUIDE, OverlayPainter
from shapedesk.gui.pages.outline.tools.options import option_button
from shapedesk.gui.pages.outline.tools.tool import Pointer, Tool
from shapedesk.workflows.correcting.gestures import flipped, turned
from shapedesk.workflows.correcting.sections import without_axis


class TurnTool(Tool):
    name, icon, key_name = "Turn", "rotate-right", "T"
    purpose = "Rotate or flip the object"
    instruction = local_keys("Drag round the middle to turn the object. Shift turns it in steps of 15°.")
    clears, needs_closed = ("rotation", "flip"), False
    idle_cursor = Qt.CursorShape.SizeAllCursor

    def set_up(self) -> None:
        self.flip = option_button("Flip", self._flip, "flip-horizontal", "Swap left and right")
        self.options = [
            option_button("Left", lambda: self._turn(90), "rotate-left", "A quarter turn anticlockwise ([)"),
            option_button("Right", lambda: self._turn(-90), "rotate-right", "A quarter turn clockwise (])"),
            self.flip,
        ]
        self._held: float | None = None  # the bearing at which the drag began

    @property
    def obstacle(self) -> str:
        section = self.editor.section
        is_fixed = section is not None and section.axis is not None
        why = (
            "A section stands as its axis does. Drag an end of the axis, or say that the diameter is unknown."
        )
        return super().obstacle or why * is_fixed

    def refresh(self) -> None:
        self.flip.setVisible(not self.editor.recipe.section)

    def press(self, pointer: Pointer) -> None:
        self._held = self._bearing_of(pointer)

    def drag(self, pointer: Pointer) -> None:
        self.editor.preview(self._recipe(pointer))

    def release(self, pointer: Pointer) -> None:
        if pointer.is_dragged:
            self.editor.commit("Turn", self._recipe(pointer))
        self._held = None

    def key(self, key: Qt.Key) -> bool:
        if degrees := {Qt.Key.Key_BracketLeft: 90, Qt.Key.Key_BracketRight: -90}.get(key):
            self._turn(degrees)
        return bool(degrees)

    def paint(self, ink: OverlayPainter) -> None:
        width, height = self.view.size.width(), self.view.size.height()
        for line in ([(width / 2, 0), (width / 2, height)], [(0, height / 2), (width, height / 2)]):
            ink.line(self.view.to_photo(line), GUIDE, 1, dashed=True)
        ink.caption(self.view.centre, f"{(self.editor.trial or self.editor.recipe).rotation:.1f}°")

    @property
    def _loose(self) -> Recipe:
        """The recipe, in which no axis holds a section upright."""
        recipe, section = self.editor.recipe, self.editor.section
        return without_axis(recipe, section) if section else recipe

    def _bearing_of(self, pointer: Pointer) -> float:
        x, y = pointer.screen - self.view.to_screen(self.view.centre)
        return math.degrees(math.atan2(-y, x))

    def _recipe(self, pointer: Pointer) -> Recipe:
        recipe = turned(self._loose, self._bearing_of(pointer) - (self._held or 0))
        return replace(recipe, rotation=15.0 * round(recipe.rotation / 15)) if pointer.shift else recipe

    def _turn(self, degrees: float) -> None:
        self.editor.commit("Turn", turned(self._loose, degrees))

    def _flip(self) -> None:
        self.editor.commit("Flip", flipped(self.editor.recipe))
