"""A chart that can be pointed at, zoomed, dragged, turned and lassoed."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from shapedesk.figures.chart import FIRST_VIEW, Chart, Dots, Spot
from shapedesk.gui import theme
from shapedesk.gui.plotting.frame import Frame, cells_of, frame_for, paint_axes
from shapedesk.gui.plotting.layers import Layers, Photographs, blank, ink, polygon, stamp

_REACH = 9  # pixels within which the mouse is on a dot
_CLICK = 4  # and that it may move in a click
_MOST_ZOOM = 500
_KEYS = Qt.KeyboardModifier


class Plot(QAbstractScrollArea):
    """With `fills`, a sheet always fits the window. Otherwise a long one scrolls."""

    pointed = Signal(object)  # a Spot, or None
    picked = Signal(object, bool)  # a Spot from a click or the lasso, and whether it adds to the selection
    clicked = Signal(float, float)  # in the chart's units
    opened = Signal(str)

    def __init__(self, photographs: Photographs = lambda id: None, fills: bool = False) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.lassoing = False
        self.zoom, self._shift, self._view = 1.0, np.zeros(2), FIRST_VIEW
        self._photographs, self._fills = photographs, fills
        self._picture: QPixmap | None = None
        self._ids: list[str] = []
        self._xy, self._selected, self._is_selected = np.zeros((0, 2)), set[str](), np.zeros(0, bool)
        self._drag: list[QPointF] = []
        self._is_dragging = self._is_lasso = False
        self._marked: QRectF | None = None
        self.viewport().setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(30)
        theme.events.changed.connect(self._restyle)

    @property
    def frame(self) -> Frame:
        assert self.chart
        scrolled, size = self.verticalScrollBar().value(), self.viewport().size()
        return frame_for(self.chart, size, self.font(), scrolled, self.zoom, self._shift, self._fills)

    @property
    def can_zoom(self) -> bool:
        return bool(self.chart and (self.chart.axes or self.chart.seen_from))

    @property
    def can_lasso(self) -> bool:
        return bool(self._ids)

    def show_chart(self, chart: Chart | None) -> None:
        """The zoom stays if the chart covers the same ground as the last one."""
        old, self.chart = self.chart, chart and chart.turned_to(self._view)
        if not (old and chart and (old.title, old.bounds) == (chart.title, chart.bounds)):
            self.zoom, self._shift = 1.0, np.zeros(2)
            self.verticalScrollBar().setValue(0)
        self._ids = [id for dots in self._dots() for id in dots.ids]
        self.mark(self._selected)
        self._restyle()
        self._fit_scroll_bar()

    def mark(self, ids: Iterable[str]) -> None:
        self._selected = set(ids)
        self._is_selected = np.array([id in self._selected for id in self._ids], bool)
        self.redraw()

    def fit(self) -> None:
        self.zoom, self._shift, self._view = 1.0, np.zeros(2), FIRST_VIEW
        self.show_chart(self.chart)

    def redraw(self) -> None:
        self._picture = self._marked = None
        self.viewport().update()

    def spot_at(self, point: QPointF) -> tuple[Spot | None, QRectF | None]:
        """What lies at a point of the window, and the rectangle to mark it with."""
        if not self.chart or not (frame := self.frame).rect.contains(point):
            return None, None
        for id, square in self._layers.pictures:
            if square.contains(point):
                return Spot("", [id]), square
        if self._ids:
            pixels = frame.pixels(self._xy)
            gaps = np.hypot(*(pixels - (point.x(), point.y())).T)
            if gaps[nearest := gaps.argmin()] < _REACH:
                x, y = pixels[nearest] - _REACH
                return Spot("", [self._ids[nearest]]), QRectF(x, y, 2 * _REACH, 2 * _REACH)
        place = frame.place(point)
        spot, corner = self.chart.probe(*place.tolist()), frame.pixels(np.floor(place))
        cell = QRectF(*corner, *frame.scale).adjusted(-1, -1, 1, 1)
        return spot, cell if spot and cells_of(self.chart) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        self._picture = self._picture or self._painted()
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(ink("accent"), 2))
            if self._marked:
                radius = _REACH if self._marked.width() == 2 * _REACH else 2
                painter.drawRoundedRect(self._marked, radius, radius)
            if self._is_lasso and self._is_dragging:
                painter.setPen(QPen(ink("accent"), 1, Qt.PenStyle.DashLine))
                painter.setBrush(ink("accent", 0.12))
                painter.drawPolygon(self._drag)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self.redraw()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.redraw()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None, None)
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        scrolls = self.verticalScrollBar().maximum() and not event.modifiers() & _KEYS.ControlModifier
        if scrolls or not self.can_zoom:
            return super().wheelEvent(event)
        before = self.frame.place(event.position())
        self.zoom = float(np.clip(self.zoom * 1.002 ** event.angleDelta().y(), 1, _MOST_ZOOM))
        return self._move(before - self.frame.place(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.chart and event.button() == Qt.MouseButton.LeftButton:
            self._drag, self._is_dragging = [event.position()], False
            self._is_lasso = self.can_lasso and (
                self.lassoing or bool(event.modifiers() & _KEYS.ShiftModifier)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._drag or not self.chart:
            return self._point_at(*self.spot_at(point))
        if not self._is_dragging and (point - self._drag[0]).manhattanLength() < _CLICK:
            return None
        last, self._is_dragging = self._drag[-1], True
        self._drag.append(point)
        if self._is_lasso:
            self.viewport().update()
        elif self.chart.seen_from:
            turn = (point - last) / 150
            self._view = self._view[0] - turn.x(), float(np.clip(self._view[1] + turn.y(), -1.5, 1.5))
            self.chart = self.chart.turned_to(self._view)
            self._restyle()
        elif self.can_zoom:
            self._move(self.frame.place(last) - self.frame.place(point))
        return None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, was_dragging, adds = (
            self._drag,
            self._is_dragging,
            bool(event.modifiers() & _KEYS.ControlModifier),
        )
        self._drag, self._is_dragging = [], False
        self.viewport().update()
        if drag and self.chart and not was_dragging:
            self.picked.emit(self.spot_at(drag[0])[0], adds)
            self.clicked.emit(*self.frame.place(drag[0]).tolist())
        elif drag and self._is_lasso:
            loop, pixels = (
                polygon(np.array([(each.x(), each.y()) for each in drag])),
                self.frame.pixels(self._xy),
            )
            caught = [loop.containsPoint(QPointF(x, y), Qt.FillRule.WindingFill) for x, y in pixels.tolist()]
            self.picked.emit(Spot("", [self._ids[at] for at in np.flatnonzero(caught)]), adds)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (spot := self.spot_at(event.position())[0]) and spot.ids:
            self.opened.emit(spot.ids[0])

    def _dots(self) -> list[Dots]:
        return [
            each for each in (self.chart.layers if self.chart else ()) if isinstance(each, Dots) and each.ids
        ]

    def _restyle(self) -> None:
        if self.chart:
            self._layers = Layers(self.chart, self._photographs)
        self._xy = np.concatenate([np.zeros((0, 2)), *(dots.xy for dots in self._dots())])
        self.redraw()

    def _fit_scroll_bar(self) -> None:
        height = self.viewport().height()
        self.verticalScrollBar().setRange(0, int(self.frame.height) - height if self.chart else 0)
        self.verticalScrollBar().setPageStep(height)

    def _move(self, by: np.ndarray) -> None:
        """A table cannot leave its frame, and a map cannot be lost from sight."""
        assert self.chart
        is_table = bool(self.chart.axes and any(axis.spans for axis in self.chart.axes))
        reach = np.abs(np.diff(self.chart.bounds)[::2]) / 2 * (1 - is_table / self.zoom)
        self._shift = (self._shift + by).clip(-reach, reach)
        self.redraw()

    def _point_at(self, spot: Spot | None, marked: QRectF | None) -> None:
        if marked != self._marked:
            self._marked = marked
            self.viewport().update()
        shapes = Qt.CursorShape
        idle = shapes.CrossCursor if self.lassoing and self.can_lasso else shapes.ArrowCursor
        self.viewport().setCursor(shapes.PointingHandCursor if spot and spot.ids else idle)
        self.pointed.emit(spot)

    def _painted(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(self.viewport().size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(ink("field"))
        if not self.chart:
            return picture
        frame = self.frame
        with QPainter(picture) as painter:
            painter.setWindow(self.viewport().rect())
            painter.setViewport(self.viewport().rect())
            painter.setFont(self.font())
            if self.chart.axes:
                paint_axes(painter, self.chart, frame)
            painter.setClipRect(frame.rect.toRect())
            self._layers.paint(painter, frame)
            stamp(
                painter, _ring(ratio, len(self._ids)), frame.pixels(self._xy[self._is_selected]), frame.rect
            )
        return picture


def _ring(ratio: float, dots: int) -> QPixmap:
    side = 16 if dots < 1500 else 10
    ring = blank(side, ratio)
    with QPainter(ring) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(ink("text"), 1.3))
        painter.drawEllipse(QRectF(1, 1, side - 2, side - 2))
    return ring
