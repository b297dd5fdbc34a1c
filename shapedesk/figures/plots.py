"""Charts with axes: heat maps, and clouds of objects in two or three dimensions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from shapedesk.core.wording import count
from shapedesk.figures.chart import FIRST_VIEW, Chart, Spot
from shapedesk.figures.layers import (
    FAINT,
    MUTED,
    Axis,
    Bounds,
    Cells,
    Dots,
    Glyphs,
    Key,
    Layer,
    Lines,
    Span,
    Words,
)
from shapedesk.figures.palette import LUMA, ClassStyle
from shapedesk.statistics.scores import row_shares

_MOST_NUMBERED = 400
_MOST_ACROSS, _MOST_WITH_SHARES = 3, 12
# Mistakes are rare, so the shade rises fast at first.
_SHARES = ("#f4f3ec", "#a9d0de", "#7db8d5", "#5aa1ca", "#3f8fc2", "#2b73ae", "#17579b", "#114078", "#0b2a55")


class Cloud(NamedTuple):
    """Objects as the keys colour them. With `glyphs`, whose places are ignored, they show as pictures."""

    ids: Sequence[str]
    keys: Sequence[Key]
    rows: Sequence[np.ndarray]  # the members of each key, as positions in `ids`
    hulls: Sequence[bool]  # whether each key gets one
    glyphs: Glyphs | None = None

    def layers(self, xy: np.ndarray) -> list[Layer]:
        size = 4 if self.glyphs else float(np.clip(40 / len(xy) ** 0.25, 4.5, 10))
        fill = 0.1 if sum(self.hulls) <= 12 else 0.04
        hulls: list[Layer] = [
            Lines([hull(xy[rows])], key.style.colour, 0.8, fill)
            for key, rows, wanted in zip(self.keys, self.rows, self.hulls, strict=True)
            if wanted and len(rows) > 1
        ]
        largest_first = sorted(zip(self.keys, self.rows, strict=True), key=lambda each: -len(each[1]))
        dots = [Dots(xy[rows], key.style, key.ids, size) for key, rows in largest_first]
        return [*hulls, *dots, *([self.glyphs._replace(xy=xy)] if self.glyphs else [])]


def scatter(title: str, xy: np.ndarray, cloud: Cloud, titles: Sequence[str], equal: bool = True) -> Chart:
    axes = (Axis(titles[0]), Axis(titles[1]))
    legend = cloud.keys if len(cloud.keys) > 1 else ()
    return Chart(title, cloud.layers(xy), around(xy), axes, equal, legend=legend)


def turning_scatter(
    title: str, xyz: np.ndarray, cloud: Cloud, titles: Sequence[str], view: tuple[float, float] = FIRST_VIEW
) -> Chart:
    """Three axes, with the second upright, inside the box that holds the cloud."""
    low, high = xyz.min(axis=0), xyz.max(axis=0)
    radius = np.linalg.norm(high - low) / 2
    half = np.maximum((high - low) / 2 / radius, 0.1)
    across, up = view
    right = np.array([np.cos(across), 0, -np.sin(across)])
    top = np.array([-np.sin(up) * np.sin(across), np.cos(up), -np.sin(up) * np.cos(across)])
    onto, towards = np.column_stack([right, top]), np.cross(right, top)
    far = np.where(towards > 0, -half, half)
    walls, edges, names = [], [], []
    for axis, name in enumerate(titles):
        one, other = np.eye(3)[[axis - 1, axis - 2]] * 2 * far
        walls.append((far - np.array([0 * one, one, one + other, other, 0 * one])) @ onto)
        # Each axis is named beside whichever of its edges lies outermost, on the lower or the left side.
        length = np.eye(3)[axis] * half @ onto
        normal = np.array([length[1], -length[0]]) / max(np.hypot(*length), 1e-9)
        normal *= -1 if normal @ (0.3, 1) > 0 else 1
        middles = (far * (1 - np.eye(3)[axis]) - np.array([0 * one, one, other, one + other])) @ onto
        middle = middles[(middles @ normal).argmax()]
        edges.append(np.array([middle - length, middle + length]))
        x, y = middle + normal * (0.26, 0.09)
        names.append(Words(x, y, name, 0.5, MUTED))
    xy = (xyz - (low + high) / 2) / radius @ onto
    layers = [Lines(walls, FAINT, 1, 0.15), Lines(edges, MUTED, 1.2), *cloud.layers(xy), *names]

    legend = cloud.keys if len(cloud.keys) > 1 else ()
    return Chart(
        title,
        layers,
        (-1.45, 1.45, -1.05, 0.95),
        inches=2.3,
        legend=legend,
        seen_from=partial(turning_scatter, title, xyz, cloud, titles),
    )


def heat_map(
    title: str,
    cells: Cells,
    axes: tuple[Axis, Axis],
    spot: Callable[[int, int], Spot | None],
    text: Callable[[int, int], str] | None = None,
) -> Chart:
    """A table. `spot` and `text` take a row and a column. Too many texts to read are all left out."""
    (rows, columns), (low, high) = cells.values.shape, cells.limits
    layers: list[Layer] = [cells if high > low else cells._replace(limits=(low, low + 1))]
    if any(span.high - span.low > 1 for span in axes[0].spans):
        cuts = [np.array([(span.low, 0), (span.low, rows)]) for span in axes[0].spans[1:]]
        layers.append(
            Lines([*cuts, *(cut[:, ::-1] for cut in cuts)], "#ffffff", 1 if len(cuts) < 19 else 0.4)
        )
    if text:
        lightness = [np.dot(list(bytes.fromhex(colour[1:])), LUMA) for colour in cells.ramp]
        is_dark = (
            np.interp(cells.values, np.linspace(low, max(high, low + 1e-9), len(lightness)), lightness) < 140
        )
        texts = {
            (row, column): text(row, column)
            for row, column in np.argwhere(np.isfinite(cells.values)).tolist()
        }
        words = [
            Words(column + 0.5, row + 0.5, each, 0.9, "#ffffff" if is_dark[row, column] else "#111111")
            for (row, column), each in texts.items()
            if each
        ]
        layers += words * (len(words) <= _MOST_NUMBERED)

    def probe(x: float, y: float) -> Spot | None:
        return spot(int(y), int(x)) if 0 <= x < columns and 0 <= y < rows else None

    return Chart(title, layers, (0, columns, rows, 0), axes, probe=probe)


def named_axis(names: Iterable[str], styles: Mapping[Any, ClassStyle] = {}, title: str = "") -> Axis:
    """One unit for each name, in its colour if it has one."""
    return Axis(
        title,
        [
            Span(at, at + 1, name, styles[name].colour if name in styles else None)
            for at, name in enumerate(names)
        ],
    )


class Confusion(NamedTuple):
    """A confusion matrix. Columns beyond the classes count towards a row's total, and are not shown."""

    name: str
    counts: np.ndarray  # [given, predicted]
    objects_in: Callable[[int, int], Mapping[str, str]]  # a cell's ids, with a few words on each
    sizes: Sequence[int] = ()  # of the classes, if each object was tested many times
    noun: str = "object"

    def percents(self, given: int) -> list[str]:
        """A row's shares, which add up to 100%."""
        return [f"{each}%" for each in _apportioned(self.counts[given], 100, 0)]

    def numbers(self, given: int) -> list[str]:
        """A row's objects, which add up to its class's size. Over many tests they are averages."""
        size = self._size(given)
        return _apportioned(self.counts[given], size, int(bool(self.sizes) and size < 100))

    def spot(self, classes: Sequence[str], given: int, predicted: int) -> Spot:
        objects, average = self.objects_in(given, predicted), ", on average" * bool(self.sizes)
        outcome = "Recognised" if given == predicted else f"Taken for {classes[predicted]}"
        part = f"{self.numbers(given)[predicted]} of {count(self._size(given), self.noun)}"
        return Spot(
            f"{classes[given]}\n{outcome}\n{self.percents(given)[predicted]}: {part}{average}",
            list(objects),
            details=objects,
            heading=f"{count(len(objects), 'object')} {outcome[0].lower()}{outcome[1:]}"
            + " at least once" * bool(self.sizes),
        )

    def _size(self, given: int) -> int:
        return self.sizes[given] if self.sizes else int(self.counts[given].sum())


def _apportioned(counts: np.ndarray, total: int, places: int) -> list[str]:
    """Shares of a total, rounded by largest remainders so that they still add up to it."""
    exact = counts * total * 10**places / max(counts.sum(), 1)
    steps = np.floor(exact + 1e-9)
    steps[np.argsort(steps - exact, kind="stable")[: round(exact.sum() - steps.sum())]] += 1
    return [
        f"{step / 10**places:.{places}f}" if step else f"<{10**-places:g}" if times else "0"
        for times, step in zip(counts.tolist(), steps.tolist(), strict=True)
    ]


def confusion_chart(
    classes: Sequence[str],
    sizes: Sequence[int],
    matrices: Sequence[Confusion],
    styles: Mapping[Any, ClassStyle] = {},
) -> Chart:
    """One matrix, or several side by side under their names. `sizes` counts the objects of each class."""
    side, across = len(classes), min(len(matrices), _MOST_ACROSS)
    gap = (side // 12 + 1) * (len(matrices) > 1)
    pitch, down = side + gap, -(-len(matrices) // across)
    shares, names = np.full((down * pitch, across * pitch - gap), np.nan), list[Layer]()
    for number, matrix in enumerate(matrices):
        top, left = number // across * pitch + gap, number % across * pitch
        shares[top : top + side, left : left + side] = row_shares(matrix.counts)[:, :side]
        names += [Words(left + side / 2, top - gap / 2, matrix.name, side)] * bool(gap)

    def cell_at(row: int, column: int) -> tuple[Confusion, int, int]:
        return matrices[row // pitch * across + column // pitch], row % pitch - gap, column % pitch

    def spot(row: int, column: int) -> Spot | None:
        if np.isnan(shares[row, column]):
            return None
        matrix, given, predicted = cell_at(row, column)
        return matrix.spot(classes, given, predicted)

    def text(row: int, column: int) -> str:
        matrix, given, predicted = cell_at(row, column)
        if not matrix.counts[given, predicted]:
            return ""
        share = f"\n{matrix.percents(given)[predicted]}" if len(shares[0]) <= _MOST_WITH_SHARES else ""
        return matrix.numbers(given)[predicted] + share

    def axis(title: str, names: Sequence[str], starts: range) -> Axis:
        spans = list(zip(named_axis(classes, styles).spans, names, strict=True))
        return Axis(
            title,
            [Span(span.low + at, span.high + at, name, span.colour) for at in starts for span, name in spans],
        )

    sized = [f"{name} (n = {size:,})" for name, size in zip(classes, sizes, strict=True)]
    axes = (
        axis("Predicted class", classes, range(0, across * pitch, pitch)),
        axis("Given class", sized, range(gap, down * pitch, pitch)),
    )
    chart = heat_map(
        "confusion matrix", Cells(100 * shares, "% of the given class", (0, 100), _SHARES), axes, spot, text
    )
    return replace(chart, layers=[*chart.layers, *names])


def counted_along(title: str, last: int) -> Axis:
    """An axis of whole numbers from 1, with every few of them written."""
    step = 1 if last <= 16 else 2 if last <= 40 else 10
    return Axis(title, [Span(at, at, str(at)) for at in range(step, last + 1, step)])


def around(xy: np.ndarray, margin: float = 0.07) -> Bounds:
    low, high = xy.min(axis=0), xy.max(axis=0)
    extra = np.where(high > low, margin * (high - low), margin * (high - low).max() or 1)
    return low[0] - extra[0], high[0] + extra[0], low[1] - extra[1], high[1] + extra[1]


def hull(xy: np.ndarray) -> np.ndarray:
    import shapely

    return shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(xy)))
