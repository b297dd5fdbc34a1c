"""The place of a chart's plot in a window, and the axes round it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QLinearGradient, QPainter, QPen

from shapedesk.figures.chart import Axis, Cells, Chart, Span, spaced
from shapedesk.gui.theme import colours

PIXELS_PER_INCH = 96
_EDGE, _BAR = 14, 84  # the margin, and the room for a colour bar
_LEAST_ROW = 10
_ALIGN = Qt.AlignmentFlag
_RIGHT, _LEFT = _ALIGN.AlignRight | _ALIGN.AlignVCenter, _ALIGN.AlignLeft | _ALIGN.AlignVCenter


@dataclass(frozen=True)
class Frame:
    rect: QRectF
    origin: np.ndarray  # the pixel at which the chart has x = y = 0
    scale: np.ndarray  # pixels to a unit
    height: float  # of everything, which scrolls if that is more than the window's
    column_names: str = "level"  # or turned, or none

    def pixels(self, xy: np.ndarray) -> np.ndarray:
        return xy * self.scale + self.origin

    def place(self, point: QPointF) -> np.ndarray:
        return (np.array([point.x(), point.y()]) - self.origin) / self.scale


def frame_for(
    chart: Chart, size: QSize, font: QFont, scrolled: int, zoom: float, shift: np.ndarray, fills: bool
) -> Frame:
    """`shift` moves the centre, in the chart's units. A sheet that `fills` the window never scrolls."""
    left, right, bottom, top = chart.bounds
    spans, names, height = np.array([right - left, bottom - top], float), "level", float(size.height())
    if chart.axes:
        rect, names, height = _inside_axes(chart, size, QFontMetricsF(font))
        scale = np.array([rect.width(), rect.height()]) / spans
        scale = np.abs(scale).min() * np.sign(scale) if chart.equal else scale
    else:
        across, down = (np.array([size.width(), size.height()]) - 2 * _EDGE).clip(1) / np.abs(spans)
        natural, side = chart.inches * PIXELS_PER_INCH, min(across, down)
        if not (fills or chart.seen_from):
            side = min(side, 2.2 * natural) if down >= 0.8 * natural else min(across, 1.25 * natural)
            height = max(height, side * abs(spans[1]) + 2 * _EDGE)
        rect, scale = QRectF(0, 0, size.width(), height), side * np.sign(spans)
    rect.translate(0, -scrolled)
    centre = np.array([left + right, bottom + top]) / 2 + shift
    origin = np.array([rect.center().x(), rect.center().y()]) - centre * scale * zoom
    return Frame(rect, origin, scale * zoom, height, names)


def paint_axes(painter: QPainter, chart: Chart, frame: Frame) -> None:
    assert chart.axes
    cells, rect, line = cells_of(chart), frame.rect, painter.fontMetrics().height()
    for along, axis in enumerate(chart.axes):
        painter.save()
        if not axis.spans:
            _numbers(painter, frame, along)
        else:
            _names(painter, frame, along, axis.spans)
        painter.restore()
    painter.setPen(QColor(colours().text))
    across, up = chart.axes
    foot = rect.bottom() + _foot(across, frame.column_names, QFontMetricsF(painter.font()))
    _write(painter, across.title, rect.center().x(), foot - line / 2)
    side = rect.left() - _side(up, QFontMetricsF(painter.font()), painter.window().width())
    _write(painter, up.title, side + line / 2, rect.center().y(), turned=True)
    if cells:
        _colour_bar(painter, rect, cells)


def cells_of(chart: Chart) -> Cells | None:
    return next((layer for layer in chart.layers if isinstance(layer, Cells)), None)


def _inside_axes(chart: Chart, size: QSize, metrics: QFontMetricsF) -> tuple[QRectF, str, float]:
    assert chart.axes
    (across, up), is_table = chart.axes, cells_of(chart) is not None
    left = _EDGE + _side(up, metrics, size.width())
    room = max(size.width() - left - _EDGE - _BAR * is_table, 20)

    def height_with(names: str) -> float:
        return size.height() - 2 * _EDGE - _foot(across, names, metrics)

    names, width = "level", room
    if is_table:
        gaps = np.diff([(span.low + span.high) / 2 for span in across.spans]) / chart.bounds[1]
        level = (_widest(across, metrics) + 10) / min(gaps, default=1)
        if level > room:  # where the rows need all the height, the columns are known by their colours
            names = "turned" if height_with("turned") > 14 * len(up.spans) else "none"
        width = min(
            room, max(height_with(names) * (1.3 if names != "level" else 1), level * (names == "level"))
        )
    height = max(height_with(names), _LEAST_ROW * len(up.spans), 20)
    rect = QRectF(left + (room - width) / 2, _EDGE, width, height)
    return rect, names, size.height() + height - height_with(names)


def _side(axis: Axis, metrics: QFontMetricsF, width: int) -> float:
    names = min(_widest(axis, metrics), width / 3.5) + 28 if axis.spans else 4 * metrics.height() - 12
    return names + 1.3 * metrics.height() * bool(axis.title)


def _foot(axis: Axis, names: str, metrics: QFontMetricsF) -> float:
    marks = {"level": metrics.height() + 10, "turned": min(_widest(axis, metrics), 170) + 28, "none": 6}[
        names
    ]
    return marks + 1.2 * metrics.height() * bool(axis.title)


def _widest(axis: Axis, metrics: QFontMetricsF) -> float:
    return max((metrics.horizontalAdvance(span.name) for span in axis.spans), default=0)


def _ends(frame: Frame, along: int) -> tuple[float, float]:
    rect = frame.rect
    return (rect.top(), rect.bottom()) if along else (rect.left(), rect.right())


def _numbers(painter: QPainter, frame: Frame, along: int) -> None:
    rect, theme, ends = frame.rect, colours(), np.array(_ends(frame, along))
    low, high = np.sort((ends - frame.origin[along]) / frame.scale[along])
    for value, text in _ticks(low, high, (ends[1] - ends[0]) / (55 if along else 80)):
        at = round(value * frame.scale[along] + frame.origin[along]) + 0.5
        painter.setPen(QColor(theme.line if value == 0 else theme.window))
        painter.drawLine(
            QLineF(rect.left(), at, rect.right(), at) if along else QLineF(at, rect.top(), at, rect.bottom())
        )
        painter.setPen(QColor(theme.muted))
        if along:
            _write(painter, text, rect.left() - 6, at, _RIGHT)
        else:
            _write(painter, text, at, rect.bottom() + 13)
    painter.setPen(QColor(theme.line))
    painter.drawRect(QRectF(rect.toRect()).translated(0.5, 0.5))


def _names(painter: QPainter, frame: Frame, along: int, spans: Sequence[Span]) -> None:
    """Names are nudged apart where they would touch, with a line to show where each belongs."""
    rect, theme, (first, last) = frame.rect, colours(), _ends(frame, along)
    edges = np.array([span[:2] for span in spans]) * frame.scale[along] + frame.origin[along]
    seen = np.flatnonzero((edges[:, 1] >= first + 1) & (edges[:, 0] <= last - 1))
    edges = edges[seen].clip(first, last)
    middles, gap = edges.mean(axis=1), min(painter.fontMetrics().height(), (last - first) / max(len(seen), 1))
    places = first + spaced(middles - first, gap, last - first)
    is_nudged, style = not np.allclose(places, middles, atol=2), "level" if along else frame.column_names
    if gap < painter.fontMetrics().height() and (along or style == "turned"):
        font = painter.font()
        font.setPixelSize(max(min(int(gap) - 1, 12), 6))
        painter.setFont(font)
    room = min(rect.left(), painter.window().width() / 3.5) if along else 170

    def point(place: float, outwards: float) -> QPointF:
        return QPointF(rect.left() - outwards, place) if along else QPointF(place, rect.bottom() + outwards)

    for at, (low, high), middle, place in zip(seen.tolist(), edges, middles, places, strict=True):
        if colour := spans[at].colour:
            painter.fillRect(QRectF(point(low, 2), point(high, 7)).normalized(), QColor(colour))
        if style == "none":
            continue
        if is_nudged:
            painter.setPen(QPen(QColor(theme.muted), 0.7))
            painter.drawLine(point(middle, 8), point(place, 22))
        painter.setPen(QColor(theme.text if colour or spans[at].high > spans[at].low else theme.muted))
        text = painter.fontMetrics().elidedText(spans[at].name, Qt.TextElideMode.ElideMiddle, int(room) + 2)
        if along or style == "turned":
            _write(painter, text, *point(place, 25 if is_nudged else 12).toTuple(), _RIGHT, not along)
        else:
            _write(painter, text, *point(place, 19 if colour else 13).toTuple())


def _colour_bar(painter: QPainter, rect: QRectF, cells: Cells) -> None:
    top, bottom = max(rect.top(), _EDGE), min(rect.bottom(), painter.window().height() - _EDGE)
    bar, (low, high) = QRectF(rect.right() + 14, top, 12, bottom - top), cells.limits
    shades = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for at, colour in enumerate(cells.ramp):
        shades.setColorAt(at / (len(cells.ramp) - 1), QColor(colour))
    painter.fillRect(bar, shades)
    _write(painter, cells.title, rect.right() + _BAR - 2, bar.center().y(), turned=True)
    painter.setPen(QColor(colours().muted))
    for value, text in _ticks(low, high, bar.height() / 70):
        _write(painter, text, bar.right() + 5, bottom - (value - low) / (high - low) * bar.height(), _LEFT)


def _ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """Round numbers between two others."""
    least = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= 0.8 * least)
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    values = (step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, f"{value:.{decimals}f}".replace("-", "−")) for value in values]


def _write(
    painter: QPainter,
    text: str,
    x: float,
    y: float,
    side: Qt.AlignmentFlag = _ALIGN.AlignCenter,
    turned: bool = False,
) -> None:
    painter.save()
    painter.translate(x, y)
    painter.rotate(-90 * turned)
    painter.drawText(QRectF(), side | Qt.TextFlag.TextDontClip, text)
    painter.restore()
