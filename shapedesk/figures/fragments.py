"""A fragment laid on its parallel: a close view, and the whole object dashed round it."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from shapedesk.figures.chart import Chart
from shapedesk.figures.layers import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    Layer,
    Lines,
    Words,
    is_loop,
    length_text,
    round_length,
)

_WIDTH, _HEIGHT = 1.8, 1.0  # of one parallel's views
_CLOSE, _LINE = 1.0, 0.054  # the width of the close one, and the height of a line of text
_BAR = 0.25  # the longest scale bar
_FILLED = 0.84  # the share of a close view that the fragment spans


class Laid(NamedTuple):
    """A fragment and its parallel in one frame. A vessel's axis is at x = 0."""

    edges: Sequence[np.ndarray]  # of the fragment, as they were made
    breaks: Sequence[np.ndarray]
    body: np.ndarray  # the ring that they enclose
    parallel: np.ndarray  # a section's ring, or an outline. A closed one returns to its first point
    beyond: Sequence[np.ndarray]  # the outside across the axis, and the rim and foot lines
    has_axis: bool
    millimetres: float | None  # to a unit, by the fragment's own scale

    @property
    def whole(self) -> np.ndarray:
        return np.concatenate([self.body, self.parallel, *self.beyond])


class Pane(NamedTuple):
    """A rectangle on a chart."""

    left: float
    bottom: float
    width: float
    height: float

    @property
    def size(self) -> np.ndarray:
        return np.array([self.width, self.height])

    @property
    def frame(self) -> np.ndarray:
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * self.size + self[:2]

    def fitting(self, points: np.ndarray) -> float:
        """The greatest scale at which the points fit."""
        return float(1 / (np.ptp(points, axis=0) / self.size).max())

    def showing(self, points: np.ndarray, scale: float) -> np.ndarray:
        """The shift that centres the points, once they are scaled."""
        return self.size / 2 + self[:2] - scale * (points.min(axis=0) + points.max(axis=0)) / 2


def close_scale(laid: Laid, pane: Pane) -> float:
    return _FILLED * pane.fitting(laid.body)


def close_view(laid: Laid, pane: Pane, scale: float, pen: float = 1.0) -> list[Layer]:
    """The fragment on as much of the grey parallel as the pane holds."""
    shift = pane.showing(laid.body, scale)
    ring, box = laid.parallel * scale + shift, shapely.Polygon(pane.frame)
    clay = shapely.Polygon(ring).buffer(0) & box if is_loop(ring) else shapely.Polygon()
    return [
        Lines(_paths(shapely.get_rings(shapely.get_parts(clay))), MUTED, 0, 0.3),
        *_fragment(laid, scale, shift, 0.5, 1.8 * pen),
        Lines(_paths(shapely.clip_by_rect(shapely.LineString(ring), *box.bounds)), INK, 0.9 * pen),
        Lines([pane.frame], FAINT),
    ]


def whole_view(laid: Laid, pane: Pane, scale: float) -> list[Layer]:
    """The fragment within its dashed parallel."""
    shift, heights = pane.showing(laid.whole, scale), laid.whole[:, 1]
    axis = np.array([(0, heights.min()), (0, heights.max())]) * scale + shift
    return [
        Lines([axis] * laid.has_axis, MUTED, 0.8),
        Lines([path * scale + shift for path in (laid.parallel, *laid.beyond)], INK, 1, dashed=True),
        *_fragment(laid, scale, shift, *((1.0, 1.0) if laid.has_axis else (0.3, 1.8))),
    ]


def scale_bar(millimetres: float, x: float, y: float, longest: float, line: float) -> list[Layer]:
    """A round length that starts at `x`, where one unit of the chart is so many `millimetres`."""
    true = round_length(longest * millimetres)
    length, text = true / millimetres, length_text(true)
    ticks = np.array([(0, 0.15 * line), (0, 0), (length, 0), (length, 0.15 * line)])
    return [
        Lines([ticks + np.array([x, y - 0.1 * line])], MUTED),
        Words(x + length + 0.3 * line, y, text, 4 * line, MUTED, centred=False),
    ]


def key(x: float, y: float, line: float) -> list[Layer]:
    """What the marks mean, in a row that is 14 `line`s long."""
    patch = Pane(0, -0.2 * line, 0.7 * line, 0.4 * line).frame
    teeth = np.column_stack([np.linspace(0, 0.7, 5), [-0.15, 0.15, -0.15, 0.15, -0.15]]) * line
    marks = {
        "fragment": Lines([patch], ACCENT, 0, 0.7),
        "break": Lines([teeth], INK, 2.2),
        "parallel": Lines([patch], MUTED, 0, 0.3),
    }
    layers = list[Layer]()
    for (name, mark), at in zip(marks.items(), x + line * np.array([0, 5.3, 9.3]), strict=True):
        layers.append(mark._replace(paths=[mark.paths[0] + (at, y)]))
        layers.append(Words(at + 0.95 * line, y, name, 4.2 * line, MUTED, centred=False))
    return layers


def fragment_chart(title: str, parallels: Mapping[str, Laid]) -> Chart:
    """The views of each parallel under its name, two to a row."""
    across, pitch = min(len(parallels), 2), _HEIGHT + 2 * _LINE * any(parallels)
    layers, bottom = list[Layer](), 0.0
    for number, (name, laid) in enumerate(parallels.items()):
        left, bottom = number % 2 * (_WIDTH + _LINE), -(number // 2 + 1) * pitch
        layers += _views(laid, Pane(left, bottom, _WIDTH, _HEIGHT))
        layers += [Words(left, bottom + _HEIGHT + 0.7 * _LINE, name, _WIDTH, centred=False)] * bool(name)
    right = across * (_WIDTH + _LINE) - _LINE
    layers += key(_WIDTH - 13.3 * _LINE, bottom + 0.5 * _LINE, _LINE)
    return Chart(title, layers, (-0.005, right + 0.005, bottom - 0.005, 0.005), inches=2.5)


def _views(laid: Laid, pane: Pane) -> list[Layer]:
    """A fragment that is no sherd is a large part of its parallel, and needs no close view."""
    whole = pane._replace(bottom=pane.bottom + 1.5 * _LINE, height=pane.height - 1.5 * _LINE)
    if laid.has_axis:
        close = pane._replace(width=_CLOSE)
        whole = whole._replace(left=pane.left + _CLOSE + _LINE, width=pane.width - _CLOSE - _LINE)
        scale = close_scale(laid, close)
        layers = close_view(laid, close, scale) + whole_view(laid, whole, whole.fitting(laid.whole))
    else:
        scale = whole.fitting(laid.whole)
        ring = laid.parallel * scale + whole.showing(laid.whole, scale)
        layers = [Lines([ring], MUTED, 0, 0.3 * is_loop(ring)), *whole_view(laid, whole, scale)]
    if laid.millimetres:
        corner = _clearest(pane._replace(width=_CLOSE), layers, _BAR + 2.5 * _LINE)
        layers += scale_bar(laid.millimetres / scale, *corner, _BAR, _LINE)
    return layers


def _clearest(pane: Pane, layers: Sequence[Layer], length: float) -> tuple[float, float]:
    """The start of a level line in whichever corner of a pane is least covered."""
    filled = (path for each in layers if isinstance(each, Lines) and each.fill for path in each.paths)
    drawn, inset = shapely.MultiLineString(list(filled)), 0.7 * _LINE
    starts = product(
        (pane.left + inset, pane.left + pane.width - inset - length),
        (pane.bottom + inset, pane.bottom + pane.height - inset),
    )
    return max(
        starts, key=lambda at: min(drawn.distance(shapely.LineString([at, (at[0] + length, at[1])])), inset)
    )


def _fragment(laid: Laid, scale: float, shift: np.ndarray, fill: float, width: float) -> list[Layer]:
    return [
        Lines([laid.body * scale + shift], ACCENT, 0, fill),
        Lines([edge * scale + shift for edge in laid.edges], ACCENT, width),
        Lines([edge * scale + shift for edge in laid.breaks], INK, 1.2 * width),
    ]


def _paths(lines: object) -> list[np.ndarray]:
    return [shapely.get_coordinates(part) for part in shapely.get_parts(lines) if not part.is_empty]
