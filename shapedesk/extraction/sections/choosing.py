"""Choose the sections of a page from its candidates, one for each vessel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon

from shapedesk.extraction.objects import in_reading_order
from shapedesk.extraction.sections import fills
from shapedesk.extraction.sections.candidate import Candidate, Fill
from shapedesk.extraction.sections.conventions import Setting, setting_of
from shapedesk.extraction.sections.dashes import conjectured_wall
from shapedesk.extraction.sections.linework import Linework

_PRIOR = {Fill.SOLID: 1.0, Fill.GREY: 0.7, Fill.HATCHED: 0.6, Fill.HOLLOW: 0.5, Fill.OPEN: 0.3}
_MOST_CANDIDATES = 400


@dataclass(frozen=True, eq=False)
class Vessel:
    """The pieces of one section, with what is drawn beside them."""

    pieces: Sequence[Candidate]
    setting: Setting

    @classmethod
    def of(
        cls, pieces: Sequence[Candidate], barriers: np.ndarray, sides: Sequence[int] = (-1, 1)
    ) -> "Vessel":
        first = pieces[0]
        return cls(
            pieces, setting_of(first.page, [each.shape for each in pieces], first.thickness, barriers, sides)
        )

    @cached_property
    def shape(self) -> shapely.Geometry:
        return shapely.union_all([each.shape for each in self.pieces])

    @cached_property
    def box(self) -> Polygon:
        """Round the section and its reflection, or else its rim line."""
        (left, bottom, right, top), axis = self.shape.bounds, self.setting.axis
        ends = [left, right, *(each for each in (axis, self.setting.rim_end) if each is not None)]
        if axis is not None and self.setting.has_far_side:
            ends = [left, right, 2 * axis - left, 2 * axis - right]
        return shapely.box(min(ends), bottom, max(ends), top)

    @cached_property
    def score(self) -> float:
        """About 1 for a doubtful section, and 5 for one with every convention."""
        piece, (low, high), (_, bottom, _, top) = self.pieces[0], self.setting.span, self.shape.bounds
        # A section is as tall as its drawing, and decoration is not.
        tallest = max(high - low, piece.ink_bounds[3] - piece.ink_bounds[1], top - bottom)
        share = ((top - bottom) / tallest) ** 0.5
        return (
            piece.likeness
            * (_PRIOR[piece.fill] + 0.8 * piece.is_isolated + piece.is_alone + self.setting.evidence)
            * share
        )

    @property
    def is_sure(self) -> bool:
        return self.score > 2.8 and self.setting.mirror > 0.5


class Chooser:
    """Looks for black sections first, and for each rarer kind only where the page is still free."""

    def __init__(self, page: Linework) -> None:
        self.page, self.barriers = page, np.empty((0, 4))
        self._rated: list[Vessel] = []
        self._sure: list[Vessel] = []

    def vessels(self) -> list[Vessel]:
        """In reading order."""
        self._rate(fills.black(self.page))
        for search in (fills.grey, fills.enclosed, fills.open_hollows):
            if search is fills.open_hollows and any(not each.pieces[0].fill.is_hollow for each in self._sure):
                break
            if any(each.pieces[0].is_alone and each.score > 2 for each in self._rated):
                break
            if (free := self._free()) is not None:
                self._rate(search(self.page, free))
        # A picture that shows no convincing section may still hold one, for a person to put right.
        best = sorted(
            (each for each in self._rated if each.setting.mirror > 0.5 and each.setting.line > 0.5),
            key=lambda each: -each.score,
        )
        chosen = {
            each.box: each
            for each in self._chosen()
            or [each for each in best[:1] if each.score > 1 and not self.page.letter_height]
        }
        return [chosen[box] for box in in_reading_order(list(chosen))]

    def handles_of(self, vessel: Vessel) -> list[Polygon]:
        """The handles that are drawn outside a vessel's wall, with a white line between."""
        first, side = vessel.pieces[0], vessel.setting.outwards
        return [
            piece.shape
            for piece in (each.pieces[0] for each in self._rated)
            if piece.fill == first.fill
            and piece.elongation > 2
            and piece.size[1] > 2 * piece.thickness
            and piece.shape.area < vessel.shape.area * 2
            and 0 < piece.shape.distance(vessel.shape) < first.thickness
            and _lies_outside(piece.shape, vessel.shape, side)
        ]

    def _free(self) -> np.ndarray | None:
        """A mask of what no sure vessel covers, or None if that holds no further axis."""
        page, free = self.page, np.ones_like(self.page.lines)
        margin = int(4 + 2 * page.pen)
        for each in (
            [
                each
                for each in self._rated
                if each.is_sure
                or (each.pieces[0].is_isolated and (each.setting.axis is None or each.setting.mirror > 0.5))
            ]
            if self._sure
            else ()
        ):
            left, bottom, right, top = (max(int(side), margin) for side in each.box.bounds)
            free[bottom - margin : top + margin, left - margin : right + margin] = False
        x, low, high = page.uprights.T
        is_axis = page.at(free, np.column_stack([x, (low + high) / 2])) & (high - low > 2 * page.smallest)
        # An axis meets a rim line or a base line, unlike a line that only joins two views.
        beside = np.array([(side * 2 * margin, rise) for side in (-1, 1) for rise in range(-margin, margin)])
        ends = np.stack([np.column_stack([x, y])[is_axis] for y in (low, high)])
        is_axis = page.at(page.levels, ends[:, :, None] + beside) if len(self._sure) > 2 else is_axis
        return free if is_axis.any() or not self._sure else None

    def _rate(self, found: Iterable[Candidate]) -> None:
        likely = [each for each in found if each.likeness > 0.2 and not each.is_lettering]
        alone = [
            each for each in likely if each.fill == Fill.SOLID and each.likeness > 0.8 and each.is_isolated
        ]
        self.barriers = np.r_[self.barriers, np.reshape([each.shape.bounds for each in alone], (-1, 4))]
        likely.sort(key=lambda each: -each.likeness * each.shape.length * (1 + each.is_isolated))
        for piece in likely[:_MOST_CANDIDATES]:
            if any(_is_far_side(each, piece) for each in self._sure):
                continue
            if not _borders_axis(vessel := Vessel.of([piece], self.barriers)):
                self._rated.append(vessel)
                if vessel.is_sure and (
                    piece.fill == Fill.SOLID or (piece.elongation > 4 and vessel.setting.line)
                ):
                    self._sure.append(vessel)
        self._reconsider()

    def _reconsider(self) -> None:
        """Read doubtful drawings again: none reaches over a sure one, and all keep to the page's side."""
        sides = {each.setting.outwards for each in self._sure if each.score > 4}
        sides = sides if len(sides) == 1 else {-1, 1}
        shapes = [each.box for each in self._sure]
        self.barriers = np.unique(np.r_[self.barriers, np.reshape(shapely.bounds(shapes), (-1, 4))], axis=0)
        for at, each in enumerate(self._rated):
            is_crowded = shapely.intersects(each.box, shapes).any() and each not in self._sure
            if is_crowded or (each.setting.outwards not in sides and each.score < 4):
                self._rated[at] = Vessel.of(each.pieces, self.barriers, sorted(sides))
        self._sure = [each for each in self._sure if each in self._rated]

    def _chosen(self) -> list[Vessel]:
        chosen: list[Vessel] = []
        for each in sorted(self._rated, key=lambda each: -each.score):
            at = next((at for at, other in enumerate(chosen) if _continues(other, each)), None)
            if at is not None:
                chosen[at] = Vessel.of([*chosen[at].pieces, *each.pieces], self.barriers)
            elif not any(_belongs_to(other, each) for other in chosen) and _is_convincing(each, chosen):
                chosen.append(each)
        return chosen


def _lies_outside(shape: Polygon, wall: shapely.Geometry, outwards: int) -> bool:
    x, y = shape.centroid.coords[0]
    return bool(wall.intersects(shapely.LineString([(x, y), (x - outwards * wall.length, y)])))


def _is_far_side(vessel: Vessel, piece: Candidate) -> bool:
    """Whether a candidate is a small mark on the outside view of a vessel."""
    x, y = piece.shape.centroid.coords[0]
    is_beyond = (x - (vessel.setting.axis or 0)) * vessel.setting.outwards < 0
    is_small = piece.size[1] < 0.6 * vessel.pieces[0].size[1]
    return bool(is_beyond and is_small and shapely.contains_xy(vessel.box, x, y))


def _borders_axis(vessel: Vessel) -> bool:
    """Whether a candidate is a space that the axis closes, or paint that it cuts off."""
    piece, axis = vessel.pieces[0], vessel.setting.axis
    if axis is None:
        return False
    (_, bottom, _, top), reach = piece.shape.bounds, piece.page.pen + 2
    beside = shapely.linestrings([[(x, bottom), (x, top)] for x in (axis - reach, axis + reach)])
    along = shapely.length(shapely.intersection(piece.shape, beside)).max() + 2 * reach
    return bool(
        along > (0.3 * piece.shape.length if piece.fill == Fill.SOLID else 0.5 * (top - bottom) + 2 * reach)
    )


def _continues(vessel: Vessel, other: Vessel) -> bool:
    """Whether a candidate is a further piece of a vessel's wall."""
    first, piece, axis = vessel.pieces[0], other.pieces[0], vessel.setting.axis
    (_, bottom, _, top), (_, low, _, high) = vessel.shape.bounds, piece.shape.bounds
    if piece.fill.is_hollow != first.fill.is_hollow or not 0.4 < piece.thickness / first.thickness < 3.5:
        return False
    if piece.clarity < 0.5 or min(top, high) - max(bottom, low) > first.thickness:
        return False
    if axis is not None and (piece.shape.centroid.x - axis) * vessel.setting.outwards < 0:
        return False
    lower, slack = vessel if low + high > bottom + top else other, 2 + first.page.pen
    if (
        axis is not None
        and piece.elongation > 2
        and other.setting.axis is not None
        and abs(other.setting.axis - axis) < 2 * slack
    ):
        nearest = min(vessel.pieces, key=lambda each: each.shape.distance(piece.shape))
        above, below = (piece, nearest) if lower is vessel else (nearest, piece)
        if conjectured_wall(above, below, vessel.setting.outwards):
            return True
    if lower.setting.has_top_line and lower.setting.span[1] < lower.shape.bounds[3] + first.thickness:
        return False  # it has a rim line and an axis of its own
    if vessel.shape.distance(piece.shape) < first.thickness:
        return bool(piece.is_isolated or other.setting.mirror > 0.3)
    if axis is None or other.setting.axis is None or abs(other.setting.axis - axis) > 2 * slack:
        return False
    # Far apart, two pieces are one vessel if one axis, perhaps dashed, runs all the way between them.
    between = first.page.lines[
        int(min(top, high)) : int(max(bottom, low)) + 1, int(axis - slack) : int(axis + slack)
    ]
    gaps = np.diff(np.flatnonzero(between.any(axis=1)), prepend=0, append=len(between))
    return bool(gaps.max() < 4 * slack and other.setting.mirror > 0.2)


def _belongs_to(vessel: Vessel, other: Vessel) -> bool:
    """Whether a candidate is a vessel's decoration, its handle, or the same wall found in another way."""
    piece, box = other.pieces[0], vessel.box
    if box.intersects(other.box) and (
        (piece.shape & box).area > 0.4 * piece.shape.area
        or (other.box & vessel.shape).area > 0.5 * vessel.shape.area
    ):
        return True
    extent = np.ptp(np.reshape(vessel.shape.bounds, (2, 2)), axis=0).max()
    is_small = piece.size.max() < 0.3 * extent and not (
        other.setting.has_far_side and other.setting.line > 0.3
    )
    return bool(
        is_small
        and box.distance(piece.shape) < 0.15 * extent
        and (piece.elongation < 3 or not other.setting.rim_line)
    )


def _is_convincing(vessel: Vessel, surer: Sequence[Vessel]) -> bool:
    piece, others = vessel.pieces[0], [each.pieces[0] for each in surer]
    # One publication draws its sections in one way, and at like sizes.
    is_odd = bool(others) and (
        not any(each.fill == piece.fill or (each.fill.is_hollow and piece.fill.is_hollow) for each in others)
        or all(
            piece.shape.area < 0.15 * each.shape.area and piece.thickness < 0.5 * each.thickness
            for each in others
        )
    )
    if piece.size.max() < piece.page.smallest:
        return False
    if piece.is_letter_sized and not others and not vessel.setting.has_top_line:  # it may be a bold numeral
        return False
    may_be_table_cell = piece.fill != Fill.SOLID and (piece.is_rectangular or not piece.is_thicker_than_type)
    if piece.page.letter_height and not others and may_be_table_cell:
        return (
            vessel.is_sure
            and vessel.setting.line > 0.6
            and piece.elongation > 4
            and piece.size[1] > 3 * piece.page.letter_height
        )
    if vessel.setting.mirror > 0.3:
        if is_odd:
            return (
                vessel.score > 2.8
                and vessel.setting.line > 0.6
                and piece.elongation > 3
                and vessel.setting.rim_line > 0.5
            )
        return vessel.score > (1.5 if piece.is_isolated else 1.9)
    if is_odd:
        return False
    if piece.fill == Fill.SOLID:
        return vessel.score > 1.15 and (
            piece.is_isolated or vessel.setting.line > (0.2 if piece.elongation > 8 else 0.6)
        )
    return (
        vessel.score > 1.0
        and piece.elongation > (2 if piece.is_alone else 4.5)
        and (piece.is_isolated or vessel.setting.evidence > 1.4)
    )
