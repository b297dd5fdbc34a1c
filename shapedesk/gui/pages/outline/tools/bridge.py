"""Carry the wall past a handle with a spline."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from shapedesk.extraction.recipe import Bridge, Recipe, as_path
from shapedesk.extraction.vessels.bridges import spline
from shapedesk.geometry.curves import size_of
from shapedesk.geometry.outline import without_repeats
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, GUIDE, OverlayPainter
from shapedesk.gui.pages.outline.tools.options import option_button
from shapedesk.gui.pages.outline.tools.tool import LineTool, Pointer
from shapedesk.workflows.correcting.gestures import bridge_end_near, bridges_of, with_bridge, with_control


class BridgeTool(LineTool):
    name, icon, key_name = "Bridge", "vector-curve", "H"
    purpose = "Take off a handle with a spline across it"
    instruction = (
        "Click the wall on each side of a handle. Drag a bridge or its points to shape it. "
        "Right-click deletes either."
    )
    for_sections = False
    clears = ("bridges", "dismissed")

    def set_up(self) -> None:
        self.flip = option_button(
            "Keep the other part", self._flip, "swap-horizontal", "For the chosen bridge"
        )
        self.delete = option_button(
            "Delete", self._delete, "delete-outline", local_keys("Delete the chosen bridge (Del)")
        )
        self.options = [self.flip, self.delete]
        self._chosen: Bridge | None = None
        self._held: tuple[Bridge, int] | None = None  # the reshaped bridge, and its dragged point

    @property
    def hint(self) -> str:
        return (
            self.instruction if self.line is None else "Now click the wall on the other side of the handle."
        )

    def can_drag(self) -> bool:
        return self.line is None and self._under(self.pointer) is not None

    @property
    def bridges(self) -> list[Bridge]:
        return bridges_of(self.editor.recipe, self.editor.extraction) if self.editor.extraction else []

    @property
    def chosen(self) -> Bridge | None:
        bridges = self.bridges
        return self._chosen if self._chosen in bridges else bridges[0] if len(bridges) == 1 else None

    def end_at(self, pointer: Pointer) -> np.ndarray:
        return bridge_end_near(self.editor.extraction, pointer.at) if self.editor.extraction else pointer.at

    def press(self, pointer: Pointer) -> None:
        if self.line is None and (under := self._under(pointer)):
            self._chosen, number = under
            self._held = with_control(self._chosen, pointer.at) if number is None else (self._chosen, number)
        else:
            super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        if not self._held:
            return super().drag(pointer)
        bridge, number = self._held
        points = np.array(bridge.points)
        points[number] = self.end_at(pointer) if number in (0, len(points) - 1) else pointer.at
        self._held = replace(bridge, points=as_path(points)), number
        return self.preview_at(points, self._with(self._held[0], self._chosen))

    def release(self, pointer: Pointer) -> None:
        if not self._held:
            return super().release(pointer)
        if pointer.is_dragged:
            self.drag(pointer)
            self._commit("Shape a bridge", self._held[0], self._chosen)
        self._held = None
        return None

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)
        if self._held and self._held[0] != self._chosen:
            self._commit("Add a point to a bridge", self._held[0], self._chosen)
            self._held = None

    def stretched(self, line: np.ndarray) -> None:
        self.preview_at(line, self._with(Bridge(as_path(line))))

    def drawn(self, line: np.ndarray) -> None:
        self._commit("Add a bridge", Bridge(as_path(line)))

    def remove(self, pointer: Pointer) -> None:
        if self.is_under_way:
            self.cancel()
            self.editor.preview(None)
        elif under := self._under(pointer):
            self._chosen, number = under
            points = self._chosen.points
            if number is None or len(points) == 2:
                self._delete()
            else:
                fewer = replace(self._chosen, points=points[:number] + points[number + 1 :])
                self._commit("Delete a point of a bridge", fewer, self._chosen)

    def key(self, key: Qt.Key) -> bool:
        if is_delete := key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._delete()
        return is_delete

    def refresh(self) -> None:
        for each in (self.flip, self.delete):
            each.setEnabled(self.chosen is not None)

    def paint(self, ink: OverlayPainter) -> None:
        if found := self.editor.extraction:
            for hole in found.holes:
                ink.line(hole, GUIDE, 1, closed=True)
        shown = self.bridges
        if self._held:
            shown = [*(each for each in shown if each != self._chosen), self._held[0]]
        for bridge in shown:
            is_chosen = bridge == (self._held[0] if self._held else self.chosen)
            hot = self.nearest(bridge.points, self.pointer)
            for number, point in enumerate(bridge.points):
                ink.handle(point, CORRECTION, number == hot, is_small=not is_chosen)
        if self.line is not None:
            ink.line(self.line, CORRECTION, 1, dashed=True)
            for end in self.line:
                ink.handle(end)
        elif self.pointer and not self._held and not self._under(self.pointer):
            ink.handle(self.end_at(self.pointer), GUIDE)

    def _under(self, pointer: Pointer | None) -> tuple[Bridge, int | None] | None:
        """The bridge that the mouse is on, and which of its points, if any."""
        found, bridges = self.editor.extraction, self.bridges
        for bridge in bridges:
            if (number := self.nearest(bridge.points, pointer)) is not None:
                return bridge, number
        curves = dict(zip(found.bridges, found.bridge_curves, strict=True)) if found else {}
        for bridge in bridges:
            curve = (
                curves[bridge]
                if bridge in curves
                else spline(without_repeats(np.array(bridge.points), False))
            )
            if self.on_curve(curve, pointer) is not None:
                return bridge, None
        return None

    def _with(self, bridge: Bridge, replacing: Bridge | None = None) -> Recipe:
        return with_bridge(self.editor.recipe, bridge, replacing, size_of(self.editor.overlay))

    def _commit(self, title: str, bridge: Bridge, replacing: Bridge | None = None) -> None:
        recipe, self._chosen = self._with(bridge, replacing), replace(bridge, automatic=False)
        self.commit_at(bridge.points, title, recipe)

    def _flip(self) -> None:
        if bridge := self.chosen:
            self._commit("Keep the other part", replace(bridge, flipped=not bridge.flipped), bridge)

    def _delete(self) -> None:
        if bridge := self.chosen:
            self.cancel()
            self.editor.commit("Delete a bridge", self.editor.recipe.without_bridge(bridge))
