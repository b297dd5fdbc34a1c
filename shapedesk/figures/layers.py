"""What a chart is made of, and the geometry that its two renderers share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shapedesk.figures.palette import ClassStyle

# A colour is #rrggbb or one of these, which each theme and the paper define for themselves.
INK, MUTED, FAINT, ACCENT = "text", "muted", "line", "accent"
# From the strongest cell to the weakest.
BLUES = ("#0b2a55", "#17579b", "#3f8fc2", "#8cc2d9", "#d3e6e4", "#faf8ef")

Bounds = tuple[float, float, float, float]  # left, right, bottom, top


class Lines(NamedTuple):
    paths: Sequence[np.ndarray] | np.ndarray
    colour: str = INK
    width: float = 1.0  # in pixels, as are all sizes on a chart
    fill: float = 0.0  # the opacity of what the paths enclose
    dashed: bool = False


class Dots(NamedTuple):
    xy: np.ndarray
    style: ClassStyle
    ids: Sequence[str] = ()
    size: float = 8.0


class Glyphs(NamedTuple):
    """Small pictures that keep their size. Where they would cover each other, only some are drawn."""

    xy: np.ndarray
    path: Callable[[int], np.ndarray]
    colours: Sequence[str]
    ids: Sequence[str] = ()
    size: float = 34.0
    photo: Callable[[int], np.ndarray | None] | None = None  # square pixels, in place of the path


class Cells(NamedTuple):
    """Cell [row, column] spans from (column, row) to (column + 1, row + 1). One that is NaN stays blank."""

    values: np.ndarray
    title: str
    limits: tuple[float, float]
    ramp: Sequence[str] = BLUES


class Words(NamedTuple):
    """Text whose middle is at height `y`. It shrinks if it is wider than `room`, in the chart's units."""

    x: float
    y: float
    text: str
    room: float
    colour: str = INK
    centred: bool = True
    bold: bool = False


Layer = Lines | Dots | Glyphs | Cells | Words


class Span(NamedTuple):
    low: float
    high: float
    name: str
    colour: str | None = None


class Axis(NamedTuple):
    """It shows numbers, unless it has named spans."""

    title: str = ""
    spans: Sequence[Span] = ()


class Key(NamedTuple):
    name: str
    style: ClassStyle
    ids: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Drawing:
    """What a renderer draws. Without axes it is a sheet of fixed proportions, with `inches` to each unit."""

    title: str
    layers: Sequence[Layer]
    bounds: Bounds
    axes: tuple[Axis, Axis] | None = None
    equal: bool = False  # whether a unit is as long across as it is up
    inches: float = 1.0
    legend: Sequence[Key] = ()
    footnote: str = ""  # the finding, and the study that it answers

    @property
    def cells(self) -> Cells | None:
        return next((each for each in self.layers if isinstance(each, Cells)), None)


def round_length(most: float) -> float:
    """The longest that a scale bar can be: 1, 2 or 5 times a power of ten."""
    power = 10.0 ** np.floor(np.log10(1.0001 * most))
    return float(max(step * power for step in (1, 2, 5) if step * power <= 1.0001 * most))


def length_text(millimetres: float) -> str:
    return f"{millimetres / 10:g} cm" if millimetres >= 10 else f"{millimetres:g} mm"


def in_box(path: np.ndarray, x: float = 0.0, y: float = 0.0, side: float = 1.0) -> np.ndarray:
    """A path scaled to fill a square, whose centre is given."""
    low, high = path.min(axis=0), path.max(axis=0)
    return (path - (low + high) / 2) * (side / max((high - low).max(), 1e-300)) + (x, y)


def is_loop(path: np.ndarray) -> bool:
    """Whether a path ends near enough to where it began to be drawn filled."""
    return bool(np.hypot(*(path[-1] - path[0])) < 0.2 * np.ptp(path, axis=0).max())


def uncrowded(pixels: np.ndarray, gap: float) -> list[int]:
    """Some of the points, no two of which are within `gap` both across and up.

    They are tried in a shuffled order, or the class that was imported first would hide the others.
    """
    order = np.random.default_rng(0).permutation(len(pixels))
    cells, quarters = (
        np.floor(pixels / gap).astype(np.int64),
        np.floor(2 * pixels[order] / gap).astype(np.int64),
    )
    kept: dict[tuple[int, int], tuple[int, float, float]] = {}
    for index in order[np.sort(np.unique(quarters @ (2**31, 1), return_index=True)[1])].tolist():
        (column, row), (x, y) = cells[index].tolist(), pixels[index].tolist()
        near = (kept.get((column + across, row + up)) for across in (-1, 0, 1) for up in (-1, 0, 1))
        if not any(other and abs(other[1] - x) < gap and abs(other[2] - y) < gap for other in near):
            kept[column, row] = index, x, y
    return [index for index, _, _ in kept.values()]


def spaced(places: np.ndarray, gap: float, length: float) -> np.ndarray:
    """Rising places between 0 and `length`, nudged until they are `gap` apart. They must have room."""
    steps = gap * (np.arange(len(places)) + 0.5)
    slack = places - steps
    level = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return level.clip(0, max(length - gap * len(places), 0)) + steps
