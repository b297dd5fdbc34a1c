"""Equally spaced points along a curve."""

import numpy as np


def path_of(points: np.ndarray, closed: bool) -> np.ndarray:
    """The points as a polyline, in which a closed curve repeats its first point at the end."""
    return np.concatenate([points, points[:1]]) if closed else points


def arc_lengths(path: np.ndarray) -> np.ndarray:
    """The cumulative arc length at each point of a path."""
    return np.concatenate([[0.0], np.hypot(*(path[1:] - path[:-1]).T).cumsum()])


def points_at(path: np.ndarray, lengths: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The points at the arc lengths `places` along a polyline whose `arc_lengths` are given."""
    return np.column_stack([np.interp(places, lengths, path[:, 0]), np.interp(places, lengths, path[:, 1])])


def resample(points: np.ndarray, count: int, closed: bool, start: float = 0.0) -> np.ndarray:
    """`count` equally spaced points on a cubic spline through `points`, which hold no repeats.

    An open curve keeps its ends. A closed one begins `start` of the way round, from 0 to 1.
    """
    from scipy.interpolate import CubicSpline

    path = path_of(points, closed)
    lengths = arc_lengths(path)
    total = lengths[-1]
    # A spline would bulge along a long straight side that has only its two corners, so pin such sides down.
    steps = np.diff(lengths)
    pieces = np.ceil(steps * (2.1 * count / total)).astype(int)
    within = np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    knots = np.r_[np.repeat(lengths[:-1], pieces) + within * np.repeat(steps / pieces, pieces), total]
    spline = CubicSpline(knots, points_at(path, lengths, knots), bc_type="periodic" if closed else "natural")
    return spline(np.linspace(0, total, count, endpoint=not closed) + (start * total if closed else 0))
