"""What the tools that draw a line by hand have in common."""

import numpy as np

from shapedesk.extraction.recipe import Points
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.ink import WORK, Ink
from shapedesk.gui.pages.outline.tools.options import snap_switch
from shapedesk.gui.pages.outline.tools.tool import REACH, Pointer, Tool
from shapedesk.gui.pages.outline.view import View
from shapedesk.workflows.correcting.gestures import along_edge, steadied

_SPACING = 3  # screen pixels between the points of a line


class Pen(Tool):
    """The line grows by a piece at each click, and all the time during a drag."""

    def __init__(self, editor: Editor, view: View) -> None:
        super().__init__(editor, view)
        self.snap = snap_switch()
        self.options = [self.snap]
        self.pieces: list[np.ndarray] = []
        self.stops: list[np.ndarray] = []  # where the mouse was at the end of each piece

    @property
    def path(self) -> Points:
        return steadied(np.concatenate(self.pieces))

    def extend(self, pointer: Pointer, to: np.ndarray | None = None) -> None:
        to = pointer.at if to is None else to
        start = self.stops[-1] if self.stops else to
        if not self.stops or np.hypot(*(to - start)) * self.view.zoom >= _SPACING:
            picture = self.editor.picture if self.snap.isChecked() and not pointer.control else None
            piece = along_edge([start, to], _SPACING / self.view.zoom, picture, 0.8 * REACH / self.view.zoom)
            self.pieces.append(piece[1:])
            self.stops.append(to)

    def press(self, pointer: Pointer) -> None:
        self.extend(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self.stops:
            self.extend(pointer)

    def cancel(self) -> bool:
        was_drawing, self.pieces, self.stops = bool(self.stops), [], []
        return was_drawing

    def refresh(self) -> None:
        self.snap.setEnabled(self.editor.picture is not None)

    def paint(self, ink: Ink) -> None:
        if self.pieces:
            ink.line(np.concatenate(self.pieces), WORK, 2)
