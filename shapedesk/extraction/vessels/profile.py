"""One side of an upright vessel, in the form in which handles are sought."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial import KDTree

from shapedesk.geometry.curves import cross, evenly, length_of, signed_angle, unit

STEP = 0.004  # between points; all lengths here are shares of the vessel's size
UP, INWARDS = np.array([0.0, 1.0]), np.array([-1.0, 0.0])


class Repair(NamedTuple):
    """The wall that stands for a profile's points from `first` to `last`, with both of those at its ends."""

    first: int
    last: int
    wall: np.ndarray


def steps(length: float) -> int:
    """How many points of a profile span a length."""
    return round(length / STEP)


def degrees(a: np.ndarray, b: np.ndarray) -> float:
    """The angle from one direction to another. Going up a profile, more than 0 is inwards."""
    return float(np.degrees(signed_angle(a, b)))


class Profile:
    """Evenly spaced points from the axis at the foot to the axis at the top, with x outwards."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = evenly(points, max(steps(length_of(points, False)), 8), False)
        self.x, self.y = self.points.T
        self.end = len(self.points) - 1
        self._tree = KDTree(self.points)
        index, arm = np.arange(len(self.points)), steps(0.02)
        behind, ahead = self.points - self.at(index - arm), self.at(index + arm) - self.points
        self.concavity = -np.degrees(signed_angle(behind, ahead))

    def at(self, index: int | np.ndarray) -> np.ndarray:
        return self.points.take(index, axis=0, mode="clip")

    def signed_distance(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far outside the profile each of some points is, and which of its own points is nearest."""
        gaps, nearest = self._tree.query(points)
        along = self.at(nearest + 2) - self.at(nearest - 2)
        return gaps * np.sign(cross(points - self.points[nearest], along)), nearest

    def corners(self, least: float) -> list[int]:
        """The indices at which the profile turns outwards by at least so many degrees, as into a handle."""
        peaks = self.concavity == maximum_filter1d(self.concavity, 2 * steps(0.016) + 1)
        return np.flatnonzero(peaks & (self.concavity >= least)).tolist()

    def before(self, index: int, reach: float = 0.04) -> np.ndarray:
        """The direction in which the profile arrives at an index, clear of any rounding there."""
        return unit(self.at(index - 2) - self.at(index - 2 - steps(reach)))

    def after(self, index: int, reach: float = 0.04) -> np.ndarray:
        """The direction in which it leaves an index."""
        return unit(self.at(index + 2 + steps(reach)) - self.at(index + 2))

    def wall_resumes(self, corner: int, way: int) -> int:
        """The index at which the wall resumes beyond a corner's fillet, going up (1) or down (-1)."""
        index = corner + 2 * way
        while 1 < index < self.end - 1 and abs(index - corner) < steps(0.035):
            if self.concavity[index + 2 * way] < 0.4 * self.concavity[corner]:
                break
            index += way
        return int(np.clip(index, 0, self.end))

    def is_top(self, index: int) -> bool:
        """Whether all that lies beyond a place is the top of the vessel: level, or a shallow arc."""
        rest = self.points[min(index + 2, self.end) :] - self.at(index + 2)
        return bool((np.abs(rest[:, 1]) < 0.012 - 0.45 * rest[:, 0]).all())

    def repaired(self, repairs: list[Repair]) -> "Profile":
        """Apply each repair that overlaps none before it, and that takes away without adding."""
        kept: list[Repair] = []
        for repair in repairs:
            apart = all(repair.last < other.first or other.last < repair.first for other in kept)
            if apart and np.quantile(self.signed_distance(evenly(repair.wall, 30, False))[0], 0.9) < 0.015:
                kept.append(repair)
        pieces, start = [], 0
        for repair in sorted(kept, key=lambda each: each.first):
            pieces += [self.points[start : repair.first], repair.wall]
            start = repair.last + 1
        return Profile(np.concatenate([*pieces, self.points[start:]])) if kept else self
