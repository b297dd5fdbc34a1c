"""What every tool has in common."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.axes import Side
from shapedesk.geometry.curves import project_onto
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.overlay_painter import OverlayPainter
from shapedesk.gui.pages.outline.viewport import Viewport
from shapedesk.workflows.correcting.gestures import side_of, with_mirrored_side

REACH = 10  # screen pixels within which the mouse takes hold of something


@dataclass(frozen=True)
class Pointer:
    """The state of the mouse."""

    at: np.ndarray  # in the photograph
    screen: np.ndarray
    shift: bool
    control: bool
    alt: bool
    is_dragged: bool  # the button is down, and this is more than a click


class Tool:
    """A tool of the Outline page, to which the canvas passes the mouse and the keys."""

    name: ClassVar[str]
    icon: ClassVar[str]
    key_name: ClassVar[str]
    purpose: ClassVar[str]  # its tooltip
    clears: ClassVar[tuple[str, ...]] = ()  # the fields of the recipe that hold its work
    needs_photograph: ClassVar[bool] = False
    needs_closed: ClassVar[bool] = True
    for_sections: ClassVar[bool | None] = None  # whether it is for those alone, or for all else. None is both
    wants_whole: ClassVar[bool] = False  # an object that opens while it is in hand shows its whole photograph
    shows_page: ClassVar[bool] = False  # every object of the picture is drawn alike, with its number
    paints_axis: ClassVar[bool] = False  # a section's, which the canvas then leaves to it
    instruction: ClassVar[str]
    idle_cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    _held: object = None  # what the mouse has hold of, during a gesture

    def __init__(self, editor: Editor, view: Viewport) -> None:
        self.editor, self.view = editor, view
        self.pointer: Pointer | None = None
        self.options: list[QWidget] = []
        self.set_up()

    def set_up(self) -> None:
        """Make the tool's `options`, and its own state."""

    @property
    def hint(self) -> str:
        """What to do next."""
        return self.instruction

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self.can_drag() else self.idle_cursor

    @property
    def is_offered(self) -> bool:
        """Whether the tool means anything for this kind of object. If not, it is hidden."""
        item, is_section = self.editor.item, self.editor.recipe.section
        lacks_picture = is_section and self.needs_photograph and item is not None and not item.traced_from
        return self.for_sections in (None, is_section) and not lacks_picture

    @property
    def opens_whole(self) -> bool:
        return self.wants_whole and not self.editor.section

    @property
    def pans(self) -> bool:
        """Whether a drag from here moves the picture."""
        return False

    def can_drag(self) -> bool:
        """Whether the mouse is on something that it can move."""
        return False

    @property
    def obstacle(self) -> str:
        """Why the tool cannot be used on this object, if it cannot."""
        item = self.editor.item
        if not item or not self.editor.can_trace:
            return "This outline cannot be corrected just now. The notice on the picture says why."
        if self.needs_photograph and not item.traced_from:
            return "This tool needs a traced outline, and this one was imported as coordinates."
        if self.needs_closed and not item.outline.closed:
            return "This tool needs a closed outline, and this is an open curve."
        return ""

    @property
    def cleared(self) -> Recipe:
        """The recipe without this tool's work."""
        return replace(self.editor.recipe, **{name: getattr(Recipe, name) for name in self.clears})

    def clear(self) -> None:
        self.editor.commit(f"Clear the work of {self.name}", self.cleared)

    def press(self, pointer: Pointer) -> None: ...
    def drag(self, pointer: Pointer) -> None: ...
    def release(self, pointer: Pointer) -> None: ...
    def hover(self, pointer: Pointer) -> None: ...
    def paint(self, ink: OverlayPainter) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def remove(self, pointer: Pointer) -> None:
        """Handle a right click."""

    def key(self, key: Qt.Key) -> bool:
        """Handle a key, and return whether it was used."""
        return False

    def typed(self, digit: str) -> None: ...

    @property
    def is_under_way(self) -> bool:
        return self._held is not None

    def cancel(self) -> None:
        """Forget a gesture that is under way."""
        self._held = None

    def step_back(self) -> None:
        """Undo, in the middle of a gesture."""
        self.cancel()

    def refresh(self) -> None:
        """Bring the options up to date."""

    def nearest(self, points: ArrayLike, pointer: Pointer | None) -> int | None:
        """The number of the point that the mouse is on."""
        points = np.reshape(points, (-1, 2))
        if pointer is None or not len(points):
            return None
        gaps = np.hypot(*(points - pointer.at).T) * self.view.zoom
        return int(gaps.argmin()) if gaps.min() <= REACH else None

    def on_curve(
        self, curve: ArrayLike, pointer: Pointer | None, closed: bool = False, reach: float = REACH
    ) -> np.ndarray | None:
        """The place on a curve that the mouse is on."""
        points = np.asarray(curve)
        if pointer is None or len(points) < 2:
            return None
        place = project_onto(points, pointer.at, closed)[1]
        return place if np.hypot(*(place - pointer.at)) * self.view.zoom <= reach else None

    def preview_at(self, points: ArrayLike, recipe: Recipe) -> None:
        """Preview work at some positions. A vessel is mirrored from their side, unless one was chosen."""
        self.editor.preview(with_mirrored_side(recipe, self._side_of(points)))

    def commit_at(self, points: ArrayLike, title: str, recipe: Recipe) -> None:
        side = self._side_of(points)
        recipe = with_mirrored_side(recipe, side)
        if side and recipe.side not in (side, Side.MEAN):
            self.editor.remarked.emit(
                f"The {recipe.side} side is mirrored over this one. Axis (Y) changes that."
            )
        self.editor.commit(title, recipe)

    def _side_of(self, points: ArrayLike) -> Side | None:
        return side_of(self.editor.extraction, points) if self.editor.extraction else None


class LineTool(Tool):
    """Makes a straight line from two clicks, or from one drag."""

    line: np.ndarray | None = None
    _is_second_click = False

    def end_at(self, pointer: Pointer) -> np.ndarray:
        """Where the line would end. Shift keeps it level or upright."""
        if not pointer.shift or self.line is None:
            return pointer.at
        start = self.view.to_screen(self.line[0])
        is_level = abs(pointer.screen[0] - start[0]) > abs(pointer.screen[1] - start[1])
        return self.view.to_photo(np.where([is_level, not is_level], pointer.screen, start))

    def stretched(self, line: np.ndarray) -> None:
        """Handle a move of the line's end."""

    def drawn(self, line: np.ndarray) -> None:
        """Handle the finished line."""
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        self._is_second_click = self.line is not None
        if self.line is None:
            self.line = np.array([self.end_at(pointer)] * 2)

    def hover(self, pointer: Pointer) -> None:
        if self.line is not None:
            self.line = np.array([self.line[0], self.end_at(pointer)])
            if self._is_long(self.line):
                self.stretched(self.line)

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        if self.line is not None and (self._is_second_click or pointer.is_dragged):
            line, self.line = np.array([self.line[0], self.end_at(pointer)]), None
            self.drawn(line) if self._is_long(line) else self.editor.preview(None)

    @property
    def is_under_way(self) -> bool:
        return self.line is not None or super().is_under_way

    def cancel(self) -> None:
        self.line = self._held = None

    def _is_long(self, line: np.ndarray) -> bool:
        return bool(np.hypot(*(line[1] - line[0])) * self.view.zoom > REACH / 2)
