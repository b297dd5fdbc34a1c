"""Draw an outline from nothing."""

from PySide6.QtCore import Qt

from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import GUIDE, OverlayPainter
from shapedesk.gui.pages.outline.tools.pen import Pen
from shapedesk.gui.pages.outline.tools.tool import REACH, Pointer
from shapedesk.workflows.correcting.gestures import with_drawn


class DrawTool(Pen):
    name, icon, key_name = "Draw", "lasso", "P"
    purpose = "Draw the whole outline by hand, in place of tracing"
    instruction = "Click, or draw with the button held, all the way round the object."
    clears = ("drawn",)

    _lengths: tuple[int, ...] = ()  # how many stops there were before each press

    @property
    def hint(self) -> str:
        ending = local_keys(
            "Go on round. End on the first point, or press Enter. Backspace takes a step back."
        )
        return ending if self.stops else self.instruction

    def press(self, pointer: Pointer) -> None:
        self._lengths = (*(self._lengths if self.stops else ()), len(self.stops))
        super().press(pointer)

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        if self._closes(pointer):
            self._finish()

    def double_click(self, pointer: Pointer) -> None:
        self._finish() if len(self.stops) > 2 else self.press(pointer)

    def remove(self, pointer: Pointer) -> None:
        self.step_back()

    def key(self, key: Qt.Key) -> bool:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and len(self.stops) > 2:
            self._finish()
        elif key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self.step_back()
        else:
            return False
        return True

    def paint(self, ink: OverlayPainter) -> None:
        super().paint(ink)
        if self.stops:
            if self.pointer:
                ink.line([self.stops[-1], self.pointer.at], GUIDE, 1, dashed=True)
            ink.handle(self.stops[0], is_hot=self._closes(self.pointer))

    def _closes(self, pointer: Pointer | None) -> bool:
        has_left = any(abs(stop - self.stops[0]).max() * self.view.zoom > 2 * REACH for stop in self.stops)
        return has_left and len(self.stops) > 2 and self.nearest(self.stops[:1], pointer) is not None

    def step_back(self) -> None:
        if self.stops:
            del self.stops[self._lengths[-1] :]
            self._lengths = self._lengths[:-1]

    def _finish(self) -> None:
        self.stops.append(self.stops[0])
        self.editor.commit("Draw the outline", with_drawn(self.editor.recipe, self.path))
        self.cancel()
