"""The photograph with its outline. It zooms and pans, and hands the mouse to the tool."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from shapedesk.geometry.curves import transformed
from shapedesk.gui.pages.outline.break_scene import paint_break_legend, shown_proposals
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.overlay_painter import OverlayPainter
from shapedesk.gui.pages.outline.plate_scene import paint_plate
from shapedesk.gui.pages.outline.scene import Layer, corners, paint_object, paint_photograph
from shapedesk.gui.pages.outline.section_scene import axis_ends, paint_axis, paint_legend
from shapedesk.gui.pages.outline.tools.tool import Pointer, Tool
from shapedesk.gui.pages.outline.viewport import Viewport
from shapedesk.gui.theme import colours
from shapedesk.project.item import Item, Photo
from shapedesk.workflows.correcting.plates import others_in_photo
from shapedesk.workflows.correcting.sections import axis_of, drawing_of

Button, Key = Qt.MouseButton, Qt.Key
_MAX_FIT_ZOOM = 3  # zoom: a tiny object is better judged among its surroundings
_DRAG_THRESHOLD = 4  # screen pixels that a click may slip
_BUSY_MILLISECONDS, _REMARK_MILLISECONDS = 250, 6000


class Extent(Enum):
    """What the view is fitted to."""

    OBJECT = auto()  # for a section, its whole drawing
    CLAY = auto()  # a section alone
    PICTURE = auto()


class Canvas(QWidget):
    gestured = Signal()

    def __init__(self, editor: Editor, view: Viewport, tool: Tool) -> None:
        super().__init__()
        self.editor, self.view, self.tool = editor, view, tool
        self.is_bare = False  # the photograph alone
        self.remark = ""
        self._extent = Extent.OBJECT
        self._photo: Photo | None = None
        self._awaits_frame = False
        self._others: list[Item] = []
        self._photograph, self._outline = Layer(self), Layer(self)
        self._pressed: Pointer | None = None
        self._panning_from: np.ndarray | None = None
        self._space_is_down = False
        self._busy_timer = QTimer(self, singleShot=True, interval=_BUSY_MILLISECONDS)
        self._busy_timer.timeout.connect(self.update)
        self._was_waiting = False
        self._remark_timer = QTimer(self, singleShot=True, interval=_REMARK_MILLISECONDS)
        self._remark_timer.timeout.connect(lambda: self.say(""))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 240)
        editor.opened.connect(self._open)
        editor.changed.connect(self._follow)
        editor.interrupted.connect(self.end_gesture)
        editor.remarked.connect(self.say)
        editor.wants_keyboard.connect(self.setFocus)

    def take(self, tool: Tool) -> None:
        self.end_gesture()
        self.tool.pointer, self.tool = None, tool
        self._awaits_frame = False
        if tool.shows_page:
            self.view.pose = self._pose()
            self.fit(Extent.PICTURE)
            self.find_others()
        elif self.editor.bare_page:
            self.editor.show_bare(None)
        self.editor.preview(None)
        self.say("")

    def end_gesture(self) -> None:
        self._pressed = None
        self.tool.cancel()

    def say(self, remark: str) -> None:
        self.remark = remark
        self._remark_timer.start() if remark else self._remark_timer.stop()
        self.update()

    def fit(self, extent: Extent = Extent.OBJECT) -> None:
        if item := self.editor.item:
            photo = self.editor.image.photo if self.editor.image else item.photo
            if extent == Extent.PICTURE and photo:
                self.view.fit(corners(0, 0, photo.width, photo.height), 0.06)
            elif extent == Extent.CLAY and (section := self.editor.section):
                self.view.fit(transformed(section.ring, self.editor.shown[1]), 0.3)
            else:
                self.view.fit(self._drawing(), 0.2, _MAX_FIT_ZOOM if photo else np.inf)
            self.view.is_fitted, self._extent = True, extent
        elif page := self.editor.bare_page:
            self.view.fit(corners(0, 0, page.width, page.height), 0.06)
            self.view.is_fitted, self._extent = True, Extent.PICTURE
        self.update()

    def fit_in_turn(self) -> None:
        turns = [each for each in Extent if each != Extent.CLAY or self.editor.section]
        is_next = self.view.is_fitted and self._extent in turns
        self.fit(turns[(turns.index(self._extent) + 1) % len(turns)] if is_next else Extent.OBJECT)

    def _drawing(self) -> np.ndarray:
        """Points that span the object. A section's frame is known only once it has been traced again."""
        section, found = self.editor.section, self.editor.extraction
        if not section:
            return self.editor.overlay
        frame = [corners(*found.frame)] if found and found.frame else []
        return np.concatenate([drawing_of(section, self.editor.shown[1]), *frame])

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        self.view.zoom_by(factor, None if at is None else (at.x(), at.y()))
        self.update()

    def find_others(self) -> None:
        item = self.editor.item
        self._others = others_in_photo(self.editor.document.project, item) if item and item.photo else []
        self._outline.forget()
        if item and self.tool.shows_page:
            self.editor.find_frames([each for each in (item, *self._others) if each.section])

    def _open(self) -> None:
        self.view.pose = self._pose()
        self.find_others()
        self.say("")
        tool, before, self._photo = self.tool, self._photo, self.editor.photo
        self._awaits_frame = bool(self.editor.section) and not tool.shows_page
        if not (tool.shows_page and before == self._photo):
            is_whole = tool.shows_page or tool.opens_whole
            self.fit(Extent.PICTURE if is_whole else Extent.OBJECT)

    def _pose(self) -> tuple[float, bool]:
        """The rotation and flip to show the object in, as it will be compared. A slight tilt is ignored."""
        recipe = self.editor.trial or self.editor.recipe
        if self.tool.shows_page:
            return 0.0, False
        if section := self.editor.section:
            return (recipe.rotation if recipe.axis or section.axis is None else 0.0), False
        axis = self.editor.recipe.axis if recipe.vessel else None
        stood_up = 90 * round(-axis.tilt / 90) if axis else 0
        return recipe.rotation + (-stood_up if recipe.flip else stood_up), recipe.flip

    def _follow(self) -> None:
        if (pose := self._pose()) != self.view.pose:
            self.view.pose = pose
            if self.view.is_fitted and not self._pressed:
                self.fit(self._extent)
        if self._awaits_frame and self.editor.extraction:
            self._awaits_frame = False
            if self.view.is_fitted and not self._pressed and not self.view.shows(self._drawing()):
                self.fit(self._extent)
        if self.editor.is_waiting and not self._was_waiting:
            self._busy_timer.start()
        self._was_waiting = self.editor.is_waiting
        self._point_cursor()
        self.update()

    @property
    def _pans(self) -> bool:
        return self._space_is_down or self.tool.pans or bool(self.tool.obstacle)

    def _point_cursor(self) -> None:
        hand = (
            Qt.CursorShape.OpenHandCursor if self._panning_from is None else Qt.CursorShape.ClosedHandCursor
        )
        self.setCursor(hand if self._pans or self._panning_from is not None else self.tool.cursor)

    def _pointer(self, event: QMouseEvent) -> Pointer:
        screen, held = np.array(event.position().toTuple()), event.modifiers()
        pressed = self._pressed
        slip = np.abs(screen - pressed.screen).max() if pressed else 0
        is_dragged = pressed is not None and (pressed.is_dragged or slip > _DRAG_THRESHOLD)
        if pressed and is_dragged:
            self._pressed = replace(pressed, is_dragged=True)
        keys = Qt.KeyboardModifier
        shift, control, alt = (
            key in held for key in (keys.ShiftModifier, keys.ControlModifier, keys.AltModifier)
        )
        self.tool.pointer = Pointer(self.view.to_photo(screen), screen, shift, control, alt, is_dragged)
        return self.tool.pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer, button = self._pointer(event), event.button()
        self.say("")
        if button == Button.MiddleButton or (button == Button.LeftButton and self._pans):
            self._panning_from = pointer.screen
        elif self.tool.obstacle or self._pressed:
            return
        elif button == Button.LeftButton:
            self._pressed = pointer
            is_double = event.type() == QEvent.Type.MouseButtonDblClick
            self.tool.double_click(pointer) if is_double else self.tool.press(pointer)
        elif button == Button.RightButton:
            self.tool.remove(pointer)
        self._after_input()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self._panning_from is not None:
            self.view.pan(self._panning_from, pointer.screen)
            self._panning_from = pointer.screen
        elif self._pressed and pointer.is_dragged:
            self.tool.drag(pointer)
        elif not self._pressed and not self._pans:
            self.tool.hover(pointer)
        self._point_cursor()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer, self._panning_from = self._pointer(event), None
        if event.button() == Button.LeftButton and self._pressed:
            self._pressed = None
            self.tool.release(pointer)
        self._after_input()

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
        elif event.type() == QEvent.Type.ShortcutOverride and self._undoes_gesture(event):
            event.accept()
            return True
        return super().event(event)

    def _undoes_gesture(self, event: QEvent) -> bool:
        is_undo = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        return is_undo and self.tool.is_under_way

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Space:
            self._space_is_down = True
        elif event.key() == Key.Key_Escape and self.tool.is_under_way:
            self.end_gesture()
            self.editor.preview(None)
        elif self._undoes_gesture(event):
            self._pressed = None
            self.tool.step_back()
            self.editor.preview(None)
        elif event.text().isdecimal():
            self.tool.typed(event.text())
        elif self.tool.obstacle or not self.tool.key(Key(event.key())):
            return super().keyPressEvent(event)
        return self._after_input()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Space and not event.isAutoRepeat():
            self._space_is_down = False
            self._point_cursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_is_down = False

    def _after_input(self) -> None:
        self._point_cursor()
        self.gestured.emit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.size = self.size()
        if self.view.is_fitted:
            self.fit(self._extent)

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self.editor
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._scene())
            ink = OverlayPainter(painter, self.view)
            if not (editor.item or editor.bare_page):
                ink.chip(self.rect().center().toPointF(), "Finding the worst outlines…")
                return
            if not self.tool.obstacle and not (self.is_bare and self.tool.paints_axis):
                self.tool.paint(ink)
            waiting = "Tracing…" if editor.image or not editor.photo else "Opening the picture…"
            problem = editor.result.problem if editor.result and editor.trial else ""
            is_slow = editor.is_waiting and not self._busy_timer.isActive()
            if text := problem or self.remark or (waiting if is_slow else ""):
                has_legend = editor.section or shown_proposals(editor)
                ink.chip(QPointF(self.width() / 2, self.height() - (52 if has_legend else 22)), text)

    def _scene(self) -> QPixmap:
        editor, view, density = self.editor, self.view, self.devicePixelRatioF()
        item, pyramid, proposals = editor.item, editor.pyramid, shown_proposals(editor)
        ground = QColor(colours().line if editor.photo else colours().field)

        def photograph(painter: QPainter) -> None:
            painter.fillRect(self.rect(), ground)
            if pyramid:
                paint_photograph(painter, view, pyramid, density)

        def outline(painter: QPainter) -> None:
            painter.drawPixmap(0, 0, backdrop)
            ink = OverlayPainter(painter, view)
            if self.tool.shows_page and item:
                paint_plate(ink, item, self._others, editor.frames)
                return
            paint_object(ink, editor, self._others)
            if section := editor.section:
                if (axis := axis_of(section, editor.shown[1])) and not self.tool.paints_axis:
                    paint_axis(ink, axis_ends(axis, view))
                paint_legend(ink, section, bool(editor.extraction and editor.extraction.removed))
            elif proposals:
                paint_break_legend(ink, *proposals)

        seen = (pyramid, view.matrix.tobytes(), ground)
        backdrop = self._photograph.of(seen, photograph)
        if self.is_bare or not item:
            return backdrop
        drawn = (
            editor.shown[0],
            editor.section,
            proposals,
            self.tool,
            editor.frames,
            editor.extraction,
            editor.recipe.crop,
            editor.has_drifted,
            editor.coarse is not None and editor.recipe.region,
        )
        return self._outline.of((*seen, *drawn), outline)
