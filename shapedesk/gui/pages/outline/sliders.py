"""The threshold over its histogram, and the smoothing: sliders that preview as they move."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from shapedesk.gui.pages.outline.preview import Levels
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import OUTLINE_COLOUR, polygon

_KNOB = 7


class Slider(QWidget):
    """A slider that jumps to where it is pressed, and whose drag can be cancelled."""

    moved = Signal(int)
    released = Signal(int)

    def __init__(self, most: int) -> None:
        super().__init__()
        self.most = most
        self.value: float | None = 0
        self.is_held = False
        self.setFixedHeight(2 * _KNOB + 4)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_value(self, value: float | None) -> None:
        if not self.is_held and value != self.value:
            self.value = value
            self.update()

    def let_go(self) -> None:
        self.is_held = False

    def x_of(self, value: float) -> float:
        return _KNOB + 1 + value / self.most * (self.width() - 2 * _KNOB - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.is_held = event.button() == Qt.MouseButton.LeftButton and self.value is not None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            ends = [self.x_of(0), self.x_of(self.most)]
            self.value = round(float(np.interp(event.position().x(), ends, [0, self.most])))
            self.update()
            self.moved.emit(self.value)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            self.is_held = False
            self.released.emit(self.value)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        theme, y = colours(), self.height() - _KNOB - 2
        painter.setPen(QPen(QColor(theme.line), 4, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QPointF(self.x_of(0), y), QPointF(self.x_of(self.most), y))
        if self.value is not None:
            painter.setPen(QPen(QColor(theme.field), 1.5))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(QPointF(self.x_of(self.value), y), _KNOB, _KNOB)


class Histogram(Slider):
    """The threshold slider. The object's levels are coloured, and a dotted line is the automatic one."""

    def __init__(self) -> None:
        super().__init__(255)
        self.levels: Levels | None = None
        self.setFixedHeight(78)

    def show_levels(self, levels: Levels | None) -> None:
        if levels is not self.levels:
            self.levels = levels
            self.update()

    def paint(self, painter: QPainter) -> None:
        theme, floor = colours(), self.height() - _KNOB - 4
        if self.levels and self.value is not None:
            heights = np.log1p(self.levels.histogram / max(self.levels.histogram.mean(), 1) * 20)
            tops = floor - heights / max(heights.max(), 1e-9) * (floor - 2)
            xs = np.linspace(self.x_of(0), self.x_of(self.most), len(tops))
            shape = polygon(np.array([(xs[0], floor), *zip(xs, tops, strict=True), (xs[-1], floor)]))
            x = self.x_of(self.value)
            painter.setPen(Qt.PenStyle.NoPen)
            for is_below, left, width in ((True, 0, x), (False, x, self.width())):
                painter.setClipRect(QRectF(left, 0, width, floor))
                painter.setBrush(
                    QColor(OUTLINE_COLOUR if is_below == self.levels.object_is_below else theme.line)
                )
                painter.drawPolygon(shape)
            painter.setClipping(False)
            for at, pen in (
                (self.x_of(self.levels.automatic), QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine)),
                (x, QPen(QColor(theme.accent), 2)),
            ):
                painter.setPen(pen)
                painter.drawLine(QPointF(at, 1), QPointF(at, floor))
        super().paint(painter)
