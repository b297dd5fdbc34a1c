"""An object's picture, and two outlines laid over each other."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from shapedesk.figures.overlays import GAP_COLOURS, WIDEST_GAP
from shapedesk.geometry.overlay import Overlay
from shapedesk.gui.document import Document
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import polygon
from shapedesk.project.item import Item


class _Square(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 120)

    def sizeHint(self) -> QSize:
        return QSize(240, 240)

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height())
        square = QRectF(0, 0, side, side)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillRect(square, QColor(colours().window))
            self.draw(painter, square)

    def draw(self, painter: QPainter, square: QRectF) -> None:
        raise NotImplementedError


class Portrait(_Square):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.item: Item | None = None
        document.thumbnails.ready.connect(self.update)

    def draw(self, painter: QPainter, square: QRectF) -> None:
        if self.item and (picture := self._document.thumbnails.of(self.item)):
            painter.drawPixmap(square.toRect(), picture)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.item and self.item.id in self._document.items:
            self._document.open_in_editor(self.item.id)


class OverlayView(_Square):
    """The parallel is a grey shape. The object's own outline is coloured by its distance from that."""

    def __init__(self) -> None:
        super().__init__()
        self.overlay: Overlay | None = None
        self.setToolTip(
            "The parallel is grey. This object's outline turns from blue to red where the two part."
        )

    def show_overlay(self, overlay: Overlay | None) -> None:
        self.overlay = overlay
        self.update()

    def draw(self, painter: QPainter, square: QRectF) -> None:
        if self.overlay is None:
            return
        key_height = self.fontMetrics().height() + 6
        self._draw_key(
            painter, QRectF(square.left() + 8, square.bottom() - key_height, square.width() - 16, key_height)
        )
        first, second = polygon(self.overlay.first), polygon(self.overlay.second)
        bounds, room = (
            first.boundingRect() | second.boundingRect(),
            square.adjusted(10, 10, -10, -key_height - 4),
        )
        scale = min(room.width() / (bounds.width() or 1e-9), room.height() / (bounds.height() or 1e-9))
        painter.translate(room.center())
        painter.scale(scale, -scale)
        painter.translate(-bounds.center())
        painter.setPen(QPen(QColor(colours().muted), 1 / scale))
        painter.setBrush(QColor(colours().line))
        (painter.drawPolygon if second.isClosed() else painter.drawPolyline)(second)
        for ends, gap in zip(pairwise(self.overlay.first.tolist()), self.overlay.gaps.tolist(), strict=False):
            painter.setPen(QPen(_shade(gap / WIDEST_GAP), 2.6 / scale, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(*(QPointF(*end) for end in ends))

    def _draw_key(self, painter: QPainter, place: QRectF) -> None:
        words = ("same", f"{WIDEST_GAP:.0%} apart")
        painter.setPen(QColor(colours().muted))
        for word, side in zip(words, (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), strict=True):
            painter.drawText(place, side | Qt.AlignmentFlag.AlignVCenter, word)
        left, right = (self.fontMetrics().horizontalAdvance(word) + 6 for word in words)
        bar = QRectF(place.left() + left, place.center().y() - 2, max(place.width() - left - right, 0), 5)
        ramp = QLinearGradient(bar.topLeft(), bar.topRight())
        ramp.setStops(
            [(at / (len(GAP_COLOURS) - 1), QColor(colour)) for at, colour in enumerate(GAP_COLOURS)]
        )
        painter.fillRect(bar, ramp)


def mixed(start: str, end: str, share: float) -> QColor:
    first, second = QColor(start), QColor(end)
    parts = zip(
        (first.red(), first.green(), first.blue()), (second.red(), second.green(), second.blue()), strict=True
    )
    return QColor(*(round(low + share * (high - low)) for low, high in parts))


def _shade(share: float) -> QColor:
    step, within = divmod(min(share, 0.999) * (len(GAP_COLOURS) - 1), 1)
    return mixed(GAP_COLOURS[int(step)], GAP_COLOURS[int(step) + 1], within)
