"""Charts without axes: plates of shapes, trees and dendrograms."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapedesk.figures.chart import Chart, Spot
from shapedesk.figures.layers import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    Layer,
    Lines,
    Words,
    in_box,
    is_loop,
    round_length,
)
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.resample import path_of
from shapedesk.statistics.neighbour_joining import Tree
from shapedesk.statistics.trees import Dendrogram

LINE = 0.15  # the inches that a line of text takes
_LETTER = 0.064  # and a letter, on average
TREE_WIDTH = 10.0
_TREE_INCHES = 0.36
_MOST_CORNERS = 500


class Panel(NamedTuple):
    """One shape on a sheet."""

    path: np.ndarray
    colour: str = MUTED
    name: str = ""
    detail: str = ""
    spot: Spot | None = None

    def drawn(self, x: float, y: float, side: float) -> Lines:
        return shape(in_box(self.path, x, y, side), self.colour)


def drawn(outline: Outline) -> np.ndarray:
    """The path to draw, with no more corners than a small picture can show."""
    points = outline.points
    if len(points) > _MOST_CORNERS:
        points = points[np.linspace(0, len(points) - 1, _MOST_CORNERS).astype(int)]
    return path_of(points, outline.closed)


def shape(path: np.ndarray, colour: str, width: float = 1.2) -> Lines:
    return Lines([path], colour, width, 0.55) if is_loop(path) else Lines([path], colour, 1.5 * width)


def plate(title: str, panels: Sequence[Panel], across: int | None = None) -> Chart:
    across = across or (len(panels) if len(panels) <= 5 else min(math.ceil(math.sqrt(1.8 * len(panels))), 8))
    across = math.ceil(len(panels) / math.ceil(len(panels) / across))
    rows = [panels[first : first + across] for first in range(0, len(panels), across)]
    return grid(title, rows, inches=float(np.clip(7.2 / across, 0.9, 1.5)))


def grid(
    title: str,
    rows: Sequence[Sequence[Panel | None]],
    names: Sequence[str] = (),
    headings: Sequence[tuple[float, float, str]] = (),
    inches: float = 0.75,
) -> Chart:
    """`names` stand before the rows. A heading gives the first column that it spans, and how many."""
    line, layers, tops = LINE / inches, list[Layer](), [0.0]
    margin = min(max(map(len, names)) * _LETTER + 0.15, 1.6) / inches if names else 0
    for number, row in enumerate(rows):
        top, lines = -tops[-1], 0
        for column, panel in enumerate(row):
            if panel:
                layers.append(panel.drawn(column + 0.5, top - 0.5, 0.84))
                texts = [(text, INK) for text in wrapped(panel.name, inches)]
                texts += [(panel.detail, MUTED)] * bool(panel.detail)
                layers += [
                    Words(column + 0.5, top - 0.97 - (at + 0.5) * line, text, 0.92, colour)
                    for at, (text, colour) in enumerate(texts)
                ]
                lines = max(lines, len(texts))
        if names:
            text = "\n".join(wrapped(names[number], margin * inches))
            layers.append(Words(-margin, top - 0.5, text, margin - 0.05, centred=False))
        tops.append(tops[-1] + 1 + (lines + 0.4 * bool(lines)) * line)
    for first, span, text in headings:
        layers.append(Words(first + span / 2, 0.9 * line, text, span - 0.06, MUTED))
        layers.append(
            Lines([np.array([(first + 0.05, 0.2 * line), (first + span - 0.05, 0.2 * line)])], FAINT)
        )

    def probe(x: float, y: float) -> Spot | None:
        number = int(np.searchsorted(tops, -y)) - 1
        panel = rows[number][int(x)] if 0 <= number < len(rows) and 0 <= x < len(rows[number]) else None
        return panel and panel.spot

    bounds = (-margin - 0.03, max(map(len, rows)), -tops[-1], 1.6 * line * bool(headings))
    return Chart(title, layers, bounds, inches=inches, probe=probe)


def tree_sheet(title: str, tree: Tree, tips: Sequence[Panel]) -> Chart:
    """The tips' shapes stand in one column, with dotted lines to their branches."""
    scale, row = TREE_WIDTH / (max(tree.depths) or 1), float(np.clip(12 / len(tips), 1, 2.2))
    leaders = [
        np.array([(depth * scale, -at * row), (TREE_WIDTH + 0.3, -at * row)])
        for at, depth in enumerate(tree.depths)
    ]
    branches = [branch * (scale, -row) for branch in tree.branches]
    return _with_tips(
        title, [Lines(leaders, FAINT, dashed=True), Lines(branches, INK, 1.5)], tips, row, scale
    )


def dendrogram_sheet(
    title: str, dendrogram: Dendrogram, members: np.ndarray, clusters: Sequence[Panel]
) -> Chart:
    """The root is on the left. Each group's leaves are joined by a ribbon to its shape on the right."""
    row = max(12 / len(clusters), 1.0)
    scale, cut = height_scale(dendrogram), dendrogram.height_for(len(clusters))
    leaf, first = row * len(clusters) / len(members), row / 2
    brackets, beneath = dendrogram.brackets()
    paths = brackets * (-scale, -leaf) + (TREE_WIDTH - 1.2, first - leaf / 2)
    owners = np.where(dendrogram.heights > cut, -1, members[beneath])
    layers: list[Layer] = [Lines(paths[owners < 0], MUTED, 1.2)]
    edges = first - leaf * np.r_[0, np.bincount(members).cumsum()]
    for number, cluster in enumerate(clusters):
        x, y, half = TREE_WIDTH - 1.15, -number * row, min(row, 2.2) / 2 - 0.1
        ribbon = [(x, edges[number]), (x + 1.45, y + half), (x + 1.45, y - half), (x, edges[number + 1])]
        layers += [
            Lines([np.array(ribbon)], cluster.colour, 0, 0.22),
            Lines(paths[owners == number], cluster.colour),
        ]
    across = TREE_WIDTH - 1.2 - cut * scale
    layers.append(Lines([np.array([(across, first), (across, edges[-1])])], ACCENT, 1.4, dashed=True))
    return _with_tips(title, layers, clusters, row, scale)


def height_at(dendrogram: Dendrogram, x: float) -> float | None:
    """The height that lies at a place across `dendrogram_sheet`, if the place is over the branches."""
    return (TREE_WIDTH - 1.2 - x) / height_scale(dendrogram) if x < TREE_WIDTH - 1.2 else None


def height_scale(dendrogram: Dendrogram) -> float:
    return (TREE_WIDTH - 1.2) / (1.05 * dendrogram.heights[-1] or 1)


def _with_tips(title: str, layers: list[Layer], tips: Sequence[Panel], row: float, scale: float) -> Chart:
    """`scale` is the units to a distance of 1, for the scale bar."""
    side = min(row, 2.2)
    left = TREE_WIDTH + 0.65 + side
    room = float(np.clip(max(len(tip.name) for tip in tips) * _LETTER * 1.1, 0.8, 2.8)) / _TREE_INCHES
    for number, tip in enumerate(tips):
        y = -number * row
        layers.append(tip.drawn(TREE_WIDTH + 0.45 + side / 2, y, 0.9 * side))
        layers.append(Words(left, y + 0.21 * bool(tip.detail), tip.name, room, centred=False))
        if tip.detail:
            layers.append(Words(left, y - 0.21, tip.detail, room, MUTED, centred=False))
    bottom = -row * (len(tips) - 0.5) - 0.4
    length = round_length(3 / scale)
    layers.append(Lines([np.array([(0, bottom), (length * scale, bottom)])], MUTED, 1.6))
    layers.append(Words(length * scale + 0.2, bottom, f"a distance of {length:g}", 5, MUTED, centred=False))

    def probe(x: float, y: float) -> Spot | None:
        number = round(-y / row)
        return tips[number].spot if 0 <= number < len(tips) and x > TREE_WIDTH - 1.2 else None

    return Chart(
        title, layers, (-0.2, left + room, bottom - 0.4, row / 2 + 0.1), inches=_TREE_INCHES, probe=probe
    )


def wrapped(text: str, inches: float) -> list[str]:
    """At most three lines, broken at spaces, hyphens and underscores where that is possible."""
    letters, lines = max(int(inches / _LETTER) - 1, math.ceil(len(text) / 2.2)), [""]
    for word in re.findall(rf"[^ _-]{{0,{letters + 4}}}[ _-]?", " ".join(text.split())):
        if lines[-1] and len(lines) < 3 and len((lines[-1] + word).strip()) > letters and word:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines if line]
