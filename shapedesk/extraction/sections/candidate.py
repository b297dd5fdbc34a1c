"""A shape on a page that could be a section, and what it shows by itself."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon

from shapedesk.extraction.sections.faces import thickness_of
from shapedesk.extraction.sections.linework import Linework
from shapedesk.extraction.sections.morphology import octagon, opened


class Fill(Enum):
    SOLID = auto()
    GREY = auto()
    HATCHED = auto()
    HOLLOW = auto()  # or pale within an outline
    OPEN = auto()  # hollow, with no line across its break

    @property
    def is_even(self) -> bool:
        return self in (Fill.SOLID, Fill.GREY)

    @property
    def is_hollow(self) -> bool:
        return self in (Fill.HOLLOW, Fill.OPEN)


@dataclass(frozen=True, eq=False)
class Candidate:
    page: Linework
    shape: Polygon
    fill: Fill = Fill.SOLID
    clarity: float = 1.0  # from 0 to 1: how evenly it is filled, and how cleanly it stands on the paper

    @cached_property
    def thickness(self) -> float:
        return thickness_of(self.shape)

    @cached_property
    def elongation(self) -> float:
        return self.shape.area / self.thickness**2

    @cached_property
    def size(self) -> np.ndarray:
        """Its width and height."""
        return np.ptp(np.reshape(self.shape.bounds, (2, 2)), axis=0)

    @property
    def is_rectangular(self) -> bool:
        """Whether it nearly fills its bounds."""
        return bool(self.shape.area > 0.85 * self.size.prod())

    @cached_property
    def likeness(self) -> float:
        """From 0 to 1: how like a piece of wall it is, and unlike a painted band or a scale bar."""
        width, height = self.size
        if (
            self.size.max() > 0.9 * max(self.page.ink.shape)
            and self.elongation > 40
            and self.shape.area > 0.9 * shapely.oriented_envelope(self.shape).area
        ):
            return 0.0  # a scanner's edge
        if self.shape.convex_hull.area > 0.93 * width * height and width > 6 * height:
            return 0.0
        if self.is_rectangular and (width > 1.5 * height or (self.fill.is_hollow and height < 3 * width)):
            return 0.0
        shortest = 0 if self.fill == Fill.SOLID else 1
        return self.clarity * float(np.interp(self.elongation, (shortest, shortest + 2.5), (0, 1)))

    @cached_property
    def _label(self) -> int:
        """That of the connected ink in which it lies, or 0."""
        edge = self.shape.buffer(-1) if self.fill.is_even else self.shape
        labels = self.page.at(self.page.components.labels, shapely.get_coordinates(edge))
        return int(np.bincount(labels[labels > 0], minlength=1).argmax())

    @cached_property
    def ink_bounds(self) -> np.ndarray:
        """The bounds of all the ink that is joined to it."""
        return self.page.components.bounds[self._label - 1] if self._label else np.array(self.shape.bounds)

    @cached_property
    def is_isolated(self) -> bool:
        """Whether nothing but level lines is joined to it."""
        _, bottom, _, top = self.ink_bounds
        if not self._label or top - bottom > self.size[1] + self.thickness + 3 * self.page.pen:
            return False
        box, own = self.page.components.mask(self._label)
        expected = self.shape.area * (not self.fill.is_hollow) + self.shape.length * (1.5 * self.page.pen + 2)
        return bool(np.count_nonzero(own & ~self.page.levels[box]) < expected)

    @cached_property
    def is_alone(self) -> bool:
        """Whether the page holds nothing else, as when a file is one bare section."""
        bounds = self.page.components.bounds
        others = np.count_nonzero((bounds[:, 2:] - bounds[:, :2]).max(axis=1) > 0.05 * self.size.max()) - 1
        return (
            self.is_isolated
            and not others
            and self.shape.buffer(self.thickness).envelope.covers(shapely.box(*self.ink_bounds))
        )

    @property
    def is_letter_sized(self) -> bool:
        """Whether the page has text, and it is no larger than a letter of a heading."""
        return bool(self.size.max() < 4.5 * self.page.letter_height)

    @property
    def is_thicker_than_type(self) -> bool:
        """Only an even fill can tell, since the space inside a letter is thick too."""
        return self.fill.is_even and self.thickness > 0.5 * self.page.letter_height

    @cached_property
    def is_lettering(self) -> bool:
        """Whether it is one of a close row of marks of one height and weight."""
        (left, bottom, right, top), components = self.ink_bounds, self.page.components
        height, (lefts, bottoms, rights, tops) = top - bottom, components.bounds.T
        if (
            right - left > 2 * height
            or height > max(self.page.ink.shape) / 8
            or not self._label
            or self.page.components.mask(self._label)[1].mean() < 0.15
        ):
            return False
        if self.is_letter_sized and not self.is_thicker_than_type:
            return True
        gaps = np.maximum(lefts - right, left - rights) / height
        is_level = np.minimum(np.abs(bottoms - bottom), np.abs(tops - top)) < 0.08 * height
        is_alike = (np.abs((tops - bottoms) / height - 1.05) < 0.5) & (rights - lefts < 2 * height)
        beside = np.flatnonzero(is_level & is_alike & (gaps > -0.1) & (gaps < 0.4)) + 1
        return any(self._is_like_letter(int(label)) for label in beside)

    def _is_like_letter(self, label: int) -> bool:
        box, own = self.page.components.mask(label)
        if self.fill != Fill.SOLID:
            return bool(own.mean() > 0.15)
        thin, thick = (opened(own, octagon(int(share * self.thickness) + 1)) for share in (0.5, 1.8))
        return bool(
            thin.sum() > 0.5 * own.sum() and not thick.any() and self.page.dark[box][thin].mean() > 0.8
        )
