"""The axis of symmetry of a vessel, and outlines made symmetric about it."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.curves import (
    arc_between,
    centre_of,
    crossings,
    evenly,
    horizontal_extents,
    length_of,
    normals,
    rotation_about,
    size_of,
    transformed,
    unit,
)
from shapedesk.geometry.resample import arc_lengths, points_at

MIRROR = np.array([-1.0, 1.0])
_MAX_TILT = 45  # degrees; past it a mug's axis through its handle would compete
_COST_OF_TILT = 0.006  # for each degree, as a share of the outline that does not match
_MISMATCH = 0.012  # of the size: sides further apart than this differ by a handle or a break, not by a tilt


class Side(StrEnum):
    """Which side of a vessel is mirrored."""

    SHORTER = "shorter"
    LEFT = "left"
    RIGHT = "right"
    MEAN = "mean"


class SymmetryAxis(NamedTuple):
    """An axis of symmetry through two points, from the foot towards the rim."""

    bottom: tuple[float, float]
    top: tuple[float, float]

    @classmethod
    def through(cls, bottom: np.ndarray, top: np.ndarray) -> "SymmetryAxis":
        return cls((float(bottom[0]), float(bottom[1])), (float(top[0]), float(top[1])))

    @property
    def tilt(self) -> float:
        """Degrees anticlockwise from upright."""
        return float(np.degrees(np.arctan2(self.bottom[0] - self.top[0], self.top[1] - self.bottom[1])))

    @property
    def middle(self) -> np.ndarray:
        return np.mean(self, axis=0)

    @property
    def frame(self) -> np.ndarray:
        """The affine matrix that stands the axis upright with its middle at the origin."""
        matrix = rotation_about(self.middle, -self.tilt)
        matrix[:2, 2] -= self.middle
        return matrix


def find_axis(ring: np.ndarray) -> SymmetryAxis:
    """The line about which most of a ring is mirrored, within 45 degrees of upright.

    Principal axes would do only for a tall vessel without a handle. Instead each tilt is scored by how
    many level chords share one midpoint, and the best is polished by fitting the ring to its reflection.
    """
    centre, size = centre_of(ring), size_of(ring)
    points = (evenly(ring, 400, True) - centre) / size
    tilts = np.arange(-_MAX_TILT, _MAX_TILT + 1, 2.5)
    turned = np.exp(-1j * np.radians(tilts))[:, None] * (points[::2] @ [1, 1j])
    middles = np.mean(horizontal_extents(np.dstack([turned.real, turned.imag]), 40), axis=0)
    # The foot counts most, since handles keep clear of it.
    row_weights = np.interp(np.arange(40), [0, 8, 12, 36, 39], [3, 3, 1, 1, 2])
    scatter = _loss((middles[:, :, None] - middles[:, None]) / 1.5) @ row_weights / row_weights.sum()
    residuals, offsets = scatter.min(axis=1), middles[np.arange(len(tilts)), scatter.argmin(axis=1)]
    # A ball is symmetric every way and a square mug about its diagonals, so upright is preferred.
    starts = {
        *np.argsort(residuals + _COST_OF_TILT * np.abs(tilts))[:2],
        (residuals + (np.abs(tilts) > 11)).argmin(),
    }
    fits = [_refine_axis(points, tilts[start], offsets[start]) for start in sorted(starts)]
    _, tilt, offset = min(fits, key=lambda fit: fit[0] + _COST_OF_TILT * abs(fit[1]))
    heights = transformed(points, rotation_about(np.zeros(2), -tilt))[:, 1]
    ends = transformed([[offset, heights.min()], [offset, heights.max()]], rotation_about(np.zeros(2), tilt))
    return SymmetryAxis.through(*(ends * size + centre))


def _loss(residuals: np.ndarray) -> np.ndarray:
    """The Geman-McClure loss, which levels off for outliers."""
    return residuals**2 / (residuals**2 + _MISMATCH**2)


def _refine_axis(points: np.ndarray, tilt: float, offset: float) -> tuple[float, float, float]:
    """The loss, tilt and offset after robust Gauss-Newton steps that fit a ring to its reflection."""
    from scipy.spatial import KDTree

    tree, outwards = KDTree(points), normals(points)
    for scale in (1.5, 1, 0.7, 0.5, 0.5):
        across = np.array([np.cos(np.radians(tilt)), np.sin(np.radians(tilt))])
        up = np.array([-across[1], across[0]])
        x, y = points[::2] @ across - offset, points[::2] @ up
        reflected = points[::2] - 2 * x[:, None] * across
        gaps, nearest = tree.query(reflected)
        normal = outwards[nearest]
        residuals = ((reflected - points[nearest]) * normal).sum(axis=1)
        jacobian = np.column_stack([-2 * (y * (normal @ across) + x * (normal @ up)), 2 * normal @ across])
        weights = (gaps < 0.1) / (1 + (residuals / (scale * _MISMATCH)) ** 2) ** 2
        weighted = jacobian.T * weights
        step = np.linalg.solve(weighted @ jacobian + 0.05 * np.eye(2), -weighted @ residuals)
        tilt, offset = tilt + float(np.degrees(step[0])), offset + float(step[1])
    return float(_loss(np.where(gaps < 0.03, residuals, gaps)).mean()), tilt, offset


def split_profiles(ring: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left and right profiles of a ring whose axis is x = 0, each from foot to rim with x positive."""
    places, heights = crossings(ring, 0.0)
    if len(places) < 2 or np.ptp(heights) == 0:
        raise ShapedeskError("The axis misses the object. Drag it back over the vessel.")
    bottom, top = places[heights.argmin()], places[heights.argmax()]
    left, right = arc_between(ring, top, bottom)[::-1] * MIRROR, arc_between(ring, bottom, top)
    for half in (left, right):
        half[[0, -1], 0] = 0
        half[:, 0] = np.maximum(half[:, 0], 0)
    return left, right


def mirror_profile(profile: np.ndarray) -> np.ndarray:
    """The ring that a profile makes with its reflection, anticlockwise from the top of the axis."""
    return np.concatenate([profile[:0:-1] * MIRROR, profile[:-1]])


def mean_profile(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The mean of two profiles. Dynamic time warping pairs their points, so that corners stay sharp."""
    count = 400
    a, b = evenly(left, count, False), evenly(right, count, False)
    weight = 0.03 * length_of(left, False)  # of direction beside position
    a, b = (np.hstack([half, weight * unit(np.gradient(half, axis=0))]) for half in (a, b))
    costs = np.linalg.norm(a[:, None] - b, axis=2)
    totals = np.cumsum(costs, axis=1)
    for row in range(1, count):
        # A diagonal move counts as two steps.
        above = np.minimum(totals[row - 1], np.r_[np.inf, totals[row - 1, :-1]] + costs[row])
        totals[row] += np.minimum.accumulate(above + costs[row] - totals[row])
    pairs = [(count - 1, count - 1)]
    while pairs[-1] != (0, 0):
        i, j = pairs[-1]
        moves = [move for move in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if min(move) >= 0]
        pairs.append(min(moves, key=lambda move: totals[move] + costs[i, j] * (i + j - sum(move))))
    shares = np.array(pairs[::-1]) / (count - 1)
    fine = np.linspace(0, 2, max(len(left), len(right), 2 * count))
    matched = [
        points_at(
            half, arc_lengths(half), np.interp(fine, shares.sum(axis=1), share) * length_of(half, False)
        )
        for half, share in zip((left, right), shares.T, strict=True)
    ]
    return (matched[0] + matched[1]) / 2
