"""The Outline type."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.limits import MAX_POINTS

START = "start"
END = "end"


class Landmark(NamedTuple):
    """A named position on an outline. The names `start` and `end` say where it is cut open."""

    name: str
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class Outline:
    """An (n, 2) array of x, y with y up. If closed, it runs anticlockwise and repeats no point.

    `Outline.of` makes one from any points. The constructor trusts its caller.
    """

    points: np.ndarray
    closed: bool = True
    landmarks: tuple[Landmark, ...] = ()

    @classmethod
    def of(cls, points: ArrayLike, closed: bool = True, landmarks: Iterable[Landmark] = ()) -> "Outline":
        """Make an outline from any points: check them, drop repeats, and turn a closed one anticlockwise.

        Parameters
        ----------
        points
            An (n, 2) array of x and y with y up. It is copied, and its first point stays the first.
        closed
            Whether the last point joins the first, or else the points are an open curve.
        landmarks
            Named positions on the outline, each as (name, x, y).

        Returns
        -------
        Outline
            Its points cannot be written to.

        Raises
        ------
        ShapedeskError
            If the points are too few or too many, are not finite, or are closed and enclose no area.
        """
        xy = np.array(points, dtype=float)
        if xy.ndim != 2 or xy.shape[1] != 2:
            raise ShapedeskError("An outline needs an x and a y for each point.")
        if len(xy) > MAX_POINTS:
            raise ShapedeskError(f"The outline has {len(xy):,} points. The limit is {MAX_POINTS:,}.")
        if not (np.abs(xy) < 1e100).all():
            raise ShapedeskError("The outline has a coordinate that is missing or not a usable number.")
        xy = without_repeats(xy, closed)
        fewest = 3 if closed else 2
        if len(xy) < fewest:
            raise ShapedeskError(f"The outline needs at least {fewest} different points and has {len(xy)}.")
        if closed:
            area = signed_area(xy)
            if abs(area) <= 1e-12 * _extent(xy) ** 2:
                raise ShapedeskError("The outline encloses no area. If it is a line, import it as open.")
            if area < 0:
                xy = np.roll(xy[::-1], 1, axis=0)
        xy.setflags(write=False)
        return cls(xy, closed, tuple(Landmark(name, float(x), float(y)) for name, x, y in landmarks))

    @cached_property
    def digest(self) -> str:
        """A hash of everything that a distance can depend on."""
        content = hashlib.sha256(np.ascontiguousarray(self.points, dtype="<f8").tobytes())
        content.update(repr((self.closed, [tuple(each) for each in sorted(self.landmarks)])).encode())
        return content.hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Outline) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)


def mirrored(outline: Outline) -> Outline:
    """An outline's mirror image. A closed one still runs anticlockwise, so its start and end swap."""
    names = {START: END, END: START}
    if not outline.closed or not names.keys() <= {each.name for each in outline.landmarks}:
        names = {}
    landmarks = tuple(Landmark(names.get(name, name), -x, y) for name, x, y in outline.landmarks)
    points = outline.points[::-1] if outline.closed else outline.points
    return Outline(points * [-1, 1], outline.closed, landmarks)


def without_repeats(points: np.ndarray, closed: bool) -> np.ndarray:
    """Drop each point that lies on the one before it, to within rounding."""
    if len(points) < 2:
        return points
    rounding = 1e-12 * _extent(points)
    moves = np.abs(points[1:] - points[:-1]) > rounding
    points = points[np.concatenate([[True], moves[:, 0] | moves[:, 1]])]
    if closed and len(points) > 1 and np.abs(points[-1] - points[0]).max() <= rounding:
        return points[:-1]
    return points


def _extent(points: np.ndarray) -> float:
    """The longer side of the bounding box. A column at a time is five times as fast as both."""
    return max(float(axis.max() - axis.min()) for axis in points.T)


def signed_area(points: np.ndarray) -> float:
    """The area of a polygon, positive if it runs anticlockwise."""
    x, y = (points - points[0]).T
    return float((x[:-1] * y[1:] - x[1:] * y[:-1]).sum() / 2)
