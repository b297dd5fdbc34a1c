"""A class's coloured marker, for lists and captions."""

import math
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPolygonF

from shapedesk.figures.palette import ClassStyle

_SIDE = 32
# For each marker: its corners' distances from the centre, how often they repeat, and the first bearing.
_SHAPES: dict[str, tuple[tuple[float, ...], int, float]] = {
    "o": ((0.8,), 24, 0),
    "s": ((1.0,), 4, 45),
    "^": ((1.0,), 3, 0),
    "D": ((1.0,), 4, 0),
    "v": ((1.0,), 3, 180),
    "P": ((1.0, 0.45, 1.0), 4, 15),
    "X": ((1.0, 0.45, 1.0), 4, 60),
    "*": ((1.0, 0.45), 5, 0),
    "p": ((0.9,), 5, 0),
    ">": ((1.0,), 3, 90),
    "<": ((1.0,), 3, 270),
}


@cache
def marker(style: ClassStyle) -> QIcon:
    radii, repeats, first = _SHAPES[style.marker]
    corners = []
    for index, radius in enumerate(radii * repeats):
        bearing = math.radians(first + index * 360 / (len(radii) * repeats))
        corners.append(
            QPointF(1 + 0.8 * radius * math.sin(bearing), 1 - 0.8 * radius * math.cos(bearing)) * _SIDE / 2
        )
    picture = QPixmap(_SIDE, _SIDE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(style.colour))
        painter.drawPolygon(QPolygonF(corners))
    made = QIcon(picture)
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made
