"""A section: the clay that a vertical cut through a vessel shows, on one side of its axis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapedesk.geometry.outline import END, START, Landmark, Outline
from shapedesk.geometry.resample import arc_lengths, points_at

# The landmarks of the outer face, which say all that the points do not.
LIP, BASE, AXIS, CENTRE_SIDE = "lip", "base", "axis", "towards the centre"
GUESSED = "guessed floor"  # the drawing stops well short of the axis, and was carried on to it


@dataclass(frozen=True)
class Section:
    """Two open curves that run from the rim's end towards the base's, in an upright frame.

    They meet at the lip, and both end on the axis at the base. Any other end is a break, which is no part
    of either. The outer face carries the landmarks `LIP` and `BASE` if the section has those ends, and `AXIS`
    if its radius is known. `CENTRE_SIDE` lies on the side of the face where the axis is.
    """

    outer: Outline
    inner: Outline

    @classmethod
    def of(
        cls,
        outer: np.ndarray,
        inner: np.ndarray,
        outwards: int,
        axis: float | None,
        has_lip: bool,
        has_base: bool,
        is_floor_guessed: bool = False,
    ) -> "Section":
        """`outwards` is 1 if the outside is on the right, and -1 if on the left. `axis` is its x."""
        (x, y), width = outer[0], np.ptp(outer, axis=0).max()
        marks = [Landmark(CENTRE_SIDE, x - outwards * width, y)]
        marks += [Landmark(LIP, x, y)] if has_lip else []
        marks += [Landmark(BASE, *outer[-1])] if has_base else []
        marks += [Landmark(GUESSED, *outer[-1])] if is_floor_guessed else []
        marks += [] if axis is None else [Landmark(AXIS, axis, y)]
        return cls(Outline.of(outer, False, marks), Outline.of(inner, False))

    @cached_property
    def _marks(self) -> dict[str, Landmark]:
        return {each.name: each for each in self.outer.landmarks}

    @property
    def has_lip(self) -> bool:
        return LIP in self._marks

    @property
    def has_base(self) -> bool:
        return BASE in self._marks

    @property
    def is_floor_guessed(self) -> bool:
        return GUESSED in self._marks

    @property
    def axis(self) -> float | None:
        return self._marks[AXIS].x if AXIS in self._marks else None

    @property
    def outwards(self) -> int:
        return 1 if self._marks[CENTRE_SIDE].x < self.outer.points[0, 0] else -1

    @property
    def part(self) -> str:
        return (("wall", "base"), ("rim", "whole"))[self.has_lip][self.has_base]

    @property
    def upwards(self) -> int:
        """1 if the rim is above the base, and -1 for a lid, whose rim is below."""
        return 1 if self.part != "whole" or self.outer.points[0, 1] >= self.outer.points[-1, 1] else -1

    @property
    def ring(self) -> np.ndarray:
        """Down the outer face and up the inner, with a straight step across each break."""
        return np.concatenate([self.outer.points, self.inner.points[::-1][: -1 if self.has_lip else None]])

    def radial(self, points: np.ndarray) -> np.ndarray:
        """Points as radius and height. Without an axis, the radius is from the innermost point."""
        origin = (
            self.outwards * self.axis if self.axis is not None else (self.outwards * self.ring[:, 0]).min()
        )
        return np.column_stack([self.outwards * points[:, 0] - origin, points[:, 1]])

    def mirrored(self, half: np.ndarray) -> Outline:
        """A path from the rim to the axis, closed by its reflection."""
        assert self.axis is not None
        return Outline.of(np.concatenate([half, half[::-1] * (-1, 1) + (2 * self.axis, 0)]))

    @cached_property
    def outline(self) -> Outline:
        """A whole vessel's outer face, mirrored and closed across its mouth. For a sherd, the clay itself."""
        if self.part != "whole":
            return Outline.of(self.ring)
        # The lip may droop, or turn in, below the level at which the vessel is seen to end.
        round_lip = np.concatenate([self.inner.points[:0:-1], self.outer.points])
        return self.mirrored(round_lip[(self.upwards * round_lip[:, 1]).argmax() :])

    @cached_property
    def clay(self) -> Outline:
        """The section as a shape to compare, with the outside on the right.

        A whole one has `START` and `END` halfway down its faces, so that a method which matches an open arc
        matches the rim and the upper wall, where types differ most.
        """
        if self.part != "whole":
            return Outline.of(self.radial(self.ring))
        outer, inner = (self.radial(face.points) for face in (self.outer, self.inner))
        half = np.array([arc_lengths(inner)[-1] / 2])
        ends = (points_at(face, arc_lengths(face), half)[0] for face in (outer, inner))
        return Outline.of(
            self.radial(self.ring),
            True,
            [Landmark(name, *at) for name, at in zip((START, END), ends, strict=True)],
        )
