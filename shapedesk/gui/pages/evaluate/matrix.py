"""A confusion matrix that scrolls and zooms under headings that stay in view."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from shapedesk.gui.pages.classify.pictures import mixed
from shapedesk.gui.theme import colours
from shapedesk.gui.widgets.basics import tip

Cell = tuple[int, int]

_RIGHT, _WRONG = "#1f77b4", "#d55e00"
_READABLE, _NUMBERED, _LARGEST = 14, 22, 150  # sides of a cell, in pixels
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class MatrixView(QAbstractScrollArea):
    """Rows are given classes and columns predicted ones. A cell is a share of its row."""

    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.classes: Sequence[str] = ()
        self.shares = np.zeros((0, 0))
        self.cell: Cell | None = None
        self._hovered: Cell | None = None
        self._wanted_side: int | None = None  # None fills the view, but never with cells too small to read
        self._side, self._corner, self._is_turned = _READABLE, QPoint(), False
        self.viewport().setMouseTracking(True)

    def show_matrix(self, classes: Sequence[str], shares: np.ndarray) -> None:
        if classes != self.classes:
            self.cell = self._hovered = None
        self.classes, self.shares = classes, shares
        self._lay_out()

    def fit(self, everything: bool) -> None:
        """Show every cell however small, or else keep the names readable."""
        self._wanted_side = 0 if everything else None
        self._lay_out()
        self.choose(self.cell)

    def choose(self, cell: Cell | None) -> None:
        self.cell = cell
        if cell and not self._grid().contains(place := self.rect_of(cell)):
            shift = place.center() - self._grid().center()
            for bar, by in ((self.horizontalScrollBar(), shift.x()), (self.verticalScrollBar(), shift.y())):
                bar.setValue(bar.value() + by)
        self.viewport().update()

    def rect_of(self, cell: Cell) -> QRect:
        origin = self._origin()
        return QRect(
            origin.x() + cell[1] * self._side, origin.y() + cell[0] * self._side, self._side, self._side
        )

    def describe(self, cell: Cell) -> str:
        true, said = (self.classes[at] for at in cell)
        share = self.shares[cell]
        figure = "under 1%" if 0 < share < 0.01 else f"{share:.0%}"
        return f"{true}, recognised: {figure}" if true == said else f"{true}, taken for {said}: {figure}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        self.choose(self.cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position().toPoint()):
            self._pick(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._cell_at(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.classes or (step := _STEPS.get(Qt.Key(event.key()))) is None:
            return super().keyPressEvent(event)
        row, column = (
            min(max(at + by, 0), len(self.classes) - 1)
            for at, by in zip(self.cell or (0, 0), step, strict=True)
        )
        return self._pick((row, column))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return super().wheelEvent(event)
        step = max(self._side // 6, 1) * (1 if event.angleDelta().y() > 0 else -1)
        self._wanted_side = min(max(self._side + step, 1), _LARGEST)
        self._lay_out()
        return self.choose(self.cell)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(event.pos())):
            QToolTip.showText(
                event.globalPos(), tip(self.describe(cell)), self.viewport(), self.rect_of(cell)
            )
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(colours().field))
            if self.classes:
                painter.setFont(self._small_font())
                self._paint_headings(painter)
                painter.setClipRect(self._grid())
                self._paint_cells(painter)

    def _paint_cells(self, painter: QPainter) -> None:
        theme, last = colours(), len(self.classes) - 1
        whole = self.rect_of((0, 0)) | self.rect_of((last, last))
        painter.fillRect(whole, mixed(theme.field, theme.window, 0.6))
        for row, column in filter(None, (self._hovered, self.cell)):
            for first, second in (((row, 0), (row, last)), ((0, column), (last, column))):
                painter.fillRect(
                    self.rect_of(first) | self.rect_of(second), mixed(theme.field, theme.line, 0.5)
                )
        if self._side >= _READABLE:
            for at in range(last + 1):
                corner = self.rect_of((at, at)).bottomRight()
                painter.fillRect(whole.left(), corner.y(), whole.width(), 1, QColor(theme.field))
                painter.fillRect(corner.x(), whole.top(), 1, whole.height(), QColor(theme.field))
        grid, gap = self._grid(), int(self._side >= _READABLE)
        for row, column in np.argwhere(self.shares).tolist():
            if not grid.intersects(place := self.rect_of((row, column)).adjusted(0, 0, -gap, -gap)):
                continue
            share = float(self.shares[row, column])
            # Mistakes are rare, so their shade rises faster.
            colour, depth = (_RIGHT, share) if row == column else (_WRONG, share**0.5)
            painter.fillRect(place, mixed(theme.field, colour, 0.08 + 0.92 * depth))
            if self._side >= _NUMBERED:
                painter.setPen(QColor("white" if depth > 0.65 else theme.text))
                figure = "<1" if share < 0.005 else f"{100 * share:.0f}"
                painter.drawText(
                    place, Qt.AlignmentFlag.AlignCenter, figure + "%" * (self._side > 2 * _NUMBERED)
                )
        if self.cell:
            painter.setPen(QPen(QColor(theme.text), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(self.rect_of(self.cell).adjusted(1, 1, -1, -1))

    def _paint_headings(self, painter: QPainter) -> None:
        theme, metrics, grid = colours(), painter.fontMetrics(), self._grid()
        marked = self._hovered or self.cell or (-1, -1)
        painter.setPen(QColor(theme.muted))
        legend = QRect(QPoint(), self._corner).adjusted(6, 0, -7, -4)
        painter.drawText(
            legend, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, "Predicted →\nGiven ↓"
        )
        for at, name in enumerate(self.classes):
            centre, half = self.rect_of((at, at)).center(), metrics.height() // 2
            for axis in (0, 1):
                in_view = (
                    grid.top() <= centre.y() <= grid.bottom()
                    if axis == 0
                    else grid.left() <= centre.x() <= grid.right()
                )
                # Where the names do not fit, only those under the mouse are shown.
                if not in_view or (self._side < _READABLE and at != marked[axis]):
                    continue
                painter.save()
                painter.setPen(QColor(theme.accent if at == marked[axis] else theme.text))
                if axis == 0:
                    place, side = (
                        QRect(4, centre.y() - half, grid.left() - 10, 2 * half + 2),
                        Qt.AlignmentFlag.AlignRight,
                    )
                elif self._is_turned:
                    painter.translate(centre.x(), grid.top() - 5)
                    painter.rotate(-90)
                    place, side = QRect(0, -half, grid.top() - 8, 2 * half + 2), Qt.AlignmentFlag.AlignLeft
                else:
                    width = self._side if self._side >= _READABLE else grid.width()
                    place = QRect(centre.x() - width // 2, grid.top() - 2 * half - 5, width, 2 * half + 2)
                    side = Qt.AlignmentFlag.AlignHCenter
                painter.drawText(
                    place,
                    side | _MIDDLE,
                    metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, place.width()),
                )
                painter.restore()

    def _lay_out(self) -> None:
        count, room, metrics = (
            max(len(self.classes), 1),
            self.maximumViewportSize(),
            QFontMetrics(self._small_font()),
        )
        longest = max(map(metrics.horizontalAdvance, [*self.classes, ""])) + 12
        left = max(min(longest, room.width() // 4), metrics.horizontalAdvance("Predicted →") + 14)
        for self._is_turned in (False, True):
            top = max(min(longest, room.height() // 4) * self._is_turned, 2 * metrics.height() + 8)
            fitting = max(
                min((room.width() - left - 6) // count, (room.height() - top - 6) // count, _LARGEST), 1
            )
            self._side = max(fitting, _READABLE if self._wanted_side is None else self._wanted_side)
            if longest - 8 <= self._side or self._side < _READABLE:
                break
        self._corner = QPoint(left + max(room.width() - left - count * self._side, 0) // 3, top)
        for bar, shown in (
            (self.horizontalScrollBar(), self._grid().width()),
            (self.verticalScrollBar(), self._grid().height()),
        ):
            bar.setRange(0, max(count * self._side - shown, 0))
            bar.setPageStep(shown)
            bar.setSingleStep(self._side)
        self.viewport().update()

    def _small_font(self) -> QFont:
        font = QFont(self.font())
        if len(self.classes) > 12:
            font.setPixelSize(11)
        return font

    def _grid(self) -> QRect:
        return QRect(self._corner, self.viewport().rect().bottomRight())

    def _origin(self) -> QPoint:
        return self._corner - QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _cell_at(self, place: QPoint) -> Cell | None:
        within = place - self._origin()
        cell = within.y() // self._side, within.x() // self._side
        return cell if self._grid().contains(place) and max(cell) < len(self.classes) else None

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.viewport().update()

    def _pick(self, cell: Cell) -> None:
        self.choose(cell)
        self.picked.emit(*cell)
