"""Charts with axes: heat maps, and clouds of objects in two or three dimensions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from shapedesk.figures.chart import (
    BLUES,
    FAINT,
    FIRST_VIEW,
    MUTED,
    Axis,
    Bounds,
    Cells,
    Chart,
    Dots,
    Glyphs,
    Key,
    Layer,
    Lines,
    Span,
    Spot,
    Words,
)

_MOST_NUMBERED = 14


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
    spans: Sequence[Span],
    spot: Callable[[int, int], Spot | None],
    text: Callable[[int, int], str] | None = None,
    titles: tuple[str, str] = ("", ""),
) -> Chart:
    """A square table. `spot` and `text` take a row and a column."""
    count = len(cells.values)
    low, high = cells.limits
    layers: list[Layer] = [cells if high > low else cells._replace(limits=(low, low + 1))]
    if text and count <= _MOST_NUMBERED:
        strengths = (cells.values - low) / max(high - low, 1e-300)
        is_dark = strengths < 0.48 if cells.ramp == BLUES else strengths > 0.52
        layers += [
            Words(
                column + 0.5,
                row + 0.5,
                text(row, column),
                0.9,
                "#ffffff" if is_dark[row, column] else "#111111",
            )
            for row, column in np.argwhere(np.isfinite(cells.values)).tolist()
        ]
    if len(spans) < count:
        cuts = [np.array([(span.low, 0), (span.low, count)]) for span in spans[1:]]
        layers.insert(
            1, Lines([*cuts, *(cut[:, ::-1] for cut in cuts)], "#ffffff", 1 if len(spans) < 20 else 0.4)
        )

    def probe(x: float, y: float) -> Spot | None:
        return spot(int(y), int(x)) if 0 <= x < count and 0 <= y < count else None

    return Chart(
        title, layers, (0, count, count, 0), (Axis(titles[0], spans), Axis(titles[1], spans)), probe=probe
    )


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
