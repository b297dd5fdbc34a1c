"""Set sections on A4 pages as a journal prints them: in rows, numbered, over a scale bar and a caption."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.figures.artwork import A4, Artwork, in_rows
from shapedesk.figures.elevation import jagged, outside_view
from shapedesk.figures.layers import length_text, round_length
from shapedesk.figures.options import ROUND_RATIOS
from shapedesk.geometry.curves import evenly, signed_angle, smoothed
from shapedesk.geometry.measurements import measure_section
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.section import Section

# Lengths are millimetres on the paper.
_MARGIN, _GAP = 20.0, 10.0
_WIDTH, _HEIGHT = A4[0] - 2 * _MARGIN, A4[1] - 2 * _MARGIN
_BAR_ROOM = 20.0
_LARGEST = np.array([_WIDTH, _HEIGHT - _BAR_ROOM - 20])  # which leaves room for a number and a caption
_UNSCALED = 48.0  # the longer side of a vessel that has no scale
_LINE, _FINE, _LEADING = 0.2, 0.12, 3.6
_CAPTION_SIZE, _CAPTION_LETTERS = 7, 112
_LONGEST_CLASS = 16  # letters, beside a number. A longer name is only in the caption


class PlateEntry(NamedTuple):
    id: str
    label: str
    section: Section
    silhouette: Outline | None
    scale: float | None  # millimetres to a step of its coordinates

    @property
    def extent(self) -> np.ndarray:
        """The width and height of its drawing, in its own coordinates."""
        points = self.section.radial(self.silhouette.points if self.silhouette else self.section.ring)
        width = points[:, 0].max() * (1 if self.section.axis is None else 2)
        return np.array([width, np.ptp(points[:, 1])])

    @property
    def least_ratio(self) -> float:
        return float((self.extent * (self.scale or 0) / _LARGEST).max())


class _Numbered(NamedTuple):
    artwork: Artwork
    key: str  # its part of the caption


def fitting_ratio(entries: Sequence[PlateEntry], wanted: float | None = None) -> float:
    """The N of 1 : N. Unless one is wanted, it is the least round one at which every vessel fits."""
    largest = max(entries, key=lambda entry: entry.least_ratio)
    least = next((ratio for ratio in ROUND_RATIOS if ratio >= largest.least_ratio), None)
    if least is None:
        raise ShapedeskError(f"{largest.id} would not fit on a page even at 1:100. Check its scale.")
    if wanted and wanted < largest.least_ratio:
        raise ShapedeskError(f"{largest.id} does not fit on A4 at {ratio_text(wanted)}. Choose 1:{least}.")
    return wanted or least


def ratio_text(ratio: float) -> str:
    return f"1:{ratio:g}" if ratio >= 1 else f"{1 / ratio:g}:1"


def plate_pages(entries: Sequence[PlateEntry], ratio: float, progress: Progress = QUIET) -> list[Artwork]:
    """The pages at 1 : `ratio`. Entries without a scale follow on pages of their own, which have no bar."""
    progress.begin("Drawing the sections", len(entries))
    drawings: dict[bool, list[_Numbered]] = {True: [], False: []}
    for number, entry in enumerate(sorted(entries, key=lambda entry: not entry.scale), 1):
        drawings[bool(entry.scale)].append(_Numbered(_numbered(entry, number, ratio), _key(entry, number)))
        progress.advance()
    pages = [*_pages(drawings[True], ratio), *_pages(drawings[False], None)]
    if len(pages) > 1:
        for number, page in enumerate(pages, 1):  # in the margin, where a journal crops it off
            page.text(f"Page {number} of {len(pages)}", (A4[0] / 2, _MARGIN / 2), _CAPTION_SIZE)
    return pages


def _pages(drawings: Sequence[_Numbered], ratio: float | None) -> Iterator[Artwork]:
    """Each page takes as many rows as leave room for the bar and their caption."""
    offsets = in_rows([each.artwork.bounds for each in drawings], _WIDTH, _GAP)
    heights = np.array([(each.artwork.bounds + at)[:, 1] for each, at in zip(drawings, offsets, strict=True)])
    ending = f"Scale {ratio_text(ratio)}." if ratio else "Not to scale."

    def room(first: int, last: int) -> float:
        return (
            np.ptp(heights[first:last]) + _BAR_ROOM + _LEADING * len(_caption(drawings[first:last], ending))
        )

    first = 0
    while first < len(drawings):
        row_ends = [
            *(first + 1 + np.flatnonzero(np.diff(heights[first:, 1]) < -1e-6)).tolist(),
            len(drawings),
        ]
        last = next((end for end, later in pairwise(row_ends) if room(first, later) > _HEIGHT), row_ends[-1])
        page, corner = Artwork(), np.array([_MARGIN, A4[1] - _MARGIN - heights[first, 1]])
        for each, offset in zip(drawings[first:last], offsets[first:last], strict=True):
            page.add(each.artwork, offset + corner)
        foot = page.bounds[0, 1]
        if ratio:
            bar = _scale_bar(ratio)
            page.add(bar, (A4[0] - _MARGIN - bar.bounds[1, 0], foot - _BAR_ROOM / 2))
        for line, text in enumerate(_caption(drawings[first:last], ending), 1):
            page.text(text, (_MARGIN, foot - _BAR_ROOM - line * _LEADING), _CAPTION_SIZE, "left")
        yield page
        first = last


def _key(entry: PlateEntry, number: int) -> str:
    text = f"{number}: {entry.id}" + f" ({entry.label})" * bool(entry.label)
    # Its spaces do not break, so that a number stays by its id.
    return "".join(letter if letter.isprintable() and letter != " " else "\xa0" for letter in text)


def _caption(drawings: Sequence[_Numbered], ending: str) -> list[str]:
    text = "; ".join(each.key for each in drawings) + ". " + ending.replace(" ", "\xa0")
    widest = max(1.0, float(np.mean([1 if letter < "\u2e80" else 1.8 for letter in text])))
    lines = textwrap.wrap(text, int(_CAPTION_LETTERS / widest), break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in lines]


def _scale_bar(ratio: float) -> Artwork:
    """A round length of 20 to 50 mm on the paper, in five chequers."""
    true = round_length(50 * ratio)
    bar, length = Artwork(), true / ratio
    for part in range(5):
        left, right = length * part / 5, length * (part + 1) / 5
        bar.area(
            [(left, 0), (right, 0), (right, 1.4), (left, 1.4)], fill=("black", "white")[part % 2], width=_LINE
        )
    number, name = length_text(true).split()
    bar.text("0", (0, -3.2), _CAPTION_SIZE)
    bar.text(f"{number} {name}", (length - 0.8 * len(number), -3.2), _CAPTION_SIZE, "left")
    return bar


def _numbered(entry: PlateEntry, number: int, ratio: float) -> Artwork:
    size = _UNSCALED if entry.section.axis is not None else _UNSCALED / 2
    drawing = _vessel(entry, entry.scale / ratio if entry.scale else size / entry.extent.max())
    (_, bottom), (right, _) = drawing.bounds
    is_short = (
        0 < len(entry.label) <= _LONGEST_CLASS and entry.label.isprintable() and entry.label.count(" ") < 2
    )
    drawing.text(f"{number} · {entry.label}" if is_short else str(number), (right, bottom - 4), 9, "right")
    return drawing


def _vessel(entry: PlateEntry, scale: float) -> Artwork:
    """The section in black on the left, and beyond the axis the outside."""
    section, drawing, left = entry.section, Artwork(), np.array([-1, 1])
    outer, inner = (section.radial(face.points) * scale for face in (section.outer, section.inner))
    lower = [] if section.has_base else jagged(outer, inner)
    upper = [] if section.has_lip else jagged(inner[::-1], outer[::-1])
    drawing.area(np.vstack([outer, *lower, inner[::-1], *upper]) * left)

    round_lip = np.r_[inner[::-1], outer]
    upwards = section.upwards
    summit = int((upwards * round_lip[:, 1]).argmax())
    # Level lines lie just within the vessel's height, so that the print measures true.
    inset = np.array([0, upwards * _LINE / 2])
    rim, level = round_lip[summit] - inset
    if section.axis is None:
        if section.has_lip:  # a short level line gives the stance
            drawing.line([(-rim, level), (8, level)], _LINE)
        return drawing
    view = outside_view(round_lip[summit:] if section.has_lip else outer)
    drawing.line(view, _LINE)
    drawing.line([(0, round_lip[:, 1].max()), (0, round_lip[:, 1].min())], _LINE)
    if section.has_lip:
        drawing.line([(-rim, level), (max(rim, view[0 if upwards > 0 else -1, 0]), level)], _LINE)
    if section.has_base:
        foot, ground = outer[(upwards * outer[:, 1]).argmin()] + inset
        drawing.line([(-foot, ground), (max(foot, view[-1 if upwards > 0 else 0, 0]), ground)], _LINE)
    for radius, height in _angles(view):
        drawing.line([(0, height), (radius, height)], _FINE)
    if entry.silhouette:
        _add_handles(drawing, entry.section, entry.silhouette, scale)
    return drawing


def _add_handles(drawing: Artwork, section: Section, silhouette: Outline, scale: float) -> None:
    """A silhouette has only a handle's outer edge. Where a loop has room, its inner edge is dashed."""
    body, whole = (
        shapely.Polygon(section.radial(each.points) * scale).buffer(0)
        for each in (section.outline, silhouette)
    )
    wall, width = body.buffer(_LINE / 2), 1.7 * measure_section(section, scale)["wall_thickness"]
    for edge, dashes in ((whole.boundary, ()), (whole.buffer(-width).boundary, (1.2, 0.7))):
        for line in shapely.get_parts(shapely.line_merge(edge - wall)):
            if line.length > (3 * width if dashes else 1):
                drawing.line(shapely.get_coordinates(line), _LINE, dashes)


def _angles(view: np.ndarray) -> list[np.ndarray]:
    """The points at which the outside turns sharply, as at a carination or a foot. Each shows as a line."""
    line = shapely.LineString(view)
    points = smoothed(evenly(view, int(line.length / 0.1) + 2, False), 2, False)
    reach = 7
    if len(points) <= 2 * reach:
        return []
    steps = points[reach:] - points[:-reach]
    turns, middles = np.abs(signed_angle(steps[:-reach], steps[reach:])), points[reach:-reach]
    heights, found = [view[0, 1], view[-1, 1]], []
    for at in np.argsort(-turns)[: np.count_nonzero(turns > np.radians(35))]:
        if np.abs(np.array(heights) - middles[at, 1]).min() > 0.9:
            heights.append(middles[at, 1])
            found.append(middles[at])
    return found
