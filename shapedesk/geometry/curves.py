"""Small operations on curves. A ring is a closed curve whose first point is not repeated."""

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.geometry.euclidean import squared_distances
from shapedesk.geometry.outline import signed_area
from shapedesk.geometry.resample import arc_lengths, path_of, points_at


def length_of(points: np.ndarray, closed: bool) -> float:
    return float(arc_lengths(path_of(points, closed))[-1])


def size_of(ring: np.ndarray) -> float:
    """The square root of a ring's area: a size that handles, stalks and rotation hardly change."""
    return float(np.sqrt(abs(signed_area(ring))))


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.hypot(vectors[..., :1], vectors[..., 1:]) + 1e-300)


def signed_angle(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The angle from one direction to another, in radians anticlockwise."""
    return np.arctan2(cross(a, b), (a * b).sum(axis=-1))


def centre_of(points: np.ndarray, closed: bool = True) -> np.ndarray:
    """The centroid of the area inside a ring, or of the length of an open curve."""
    path = path_of(points, closed) - points[0]
    if closed:
        weights = cross(path[:-1], path[1:])
        return points[0] + weights @ (path[:-1] + path[1:]) / (3 * weights.sum())
    weights = np.diff(arc_lengths(path))
    return points[0] + weights @ (path[:-1] + path[1:]) / (2 * weights.sum())


def evenly(points: np.ndarray, count: int, closed: bool) -> np.ndarray:
    """`count` equally spaced points on the straight steps between `points`."""
    path = path_of(points, closed)
    lengths = arc_lengths(path)
    return points_at(path, lengths, np.linspace(0, lengths[-1], count, endpoint=not closed))


def smoothed(points: np.ndarray, sigma: float, closed: bool) -> np.ndarray:
    """Evenly spaced points under a Gaussian filter of `sigma` steps, corrected for shrinkage."""
    from scipy.ndimage import gaussian_filter1d

    if sigma <= 0.1:
        return points
    # An open curve's departure from its chord is what is filtered, mirrored oddly so that the ends stay.
    chord = 0.0 if closed else np.linspace(points[0], points[-1], len(points))
    wave = points if closed else np.concatenate([points - chord, (chord - points)[-2:0:-1]])
    once = gaussian_filter1d(wave, sigma, axis=0, mode="wrap")
    return (once + gaussian_filter1d(wave - once, sigma, axis=0, mode="wrap"))[: len(points)] + chord


def normals(ring: np.ndarray, reach: int = 1) -> np.ndarray:
    """Unit vectors to the right of travel, which is outwards for an anticlockwise ring."""
    along = unit(np.roll(ring, -reach, axis=0) - np.roll(ring, reach, axis=0))
    return np.column_stack([along[:, 1], -along[:, 0]])


def nearest_among(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of a few points, the index of the nearest of some others. It beats building a tree."""
    return squared_distances(np.subtract(points, others[0], dtype=float), others - others[0]).argmin(axis=1)


def project_onto(points: np.ndarray, position: ArrayLike, closed: bool = True) -> tuple[float, np.ndarray]:
    """The point of a curve that is nearest to a position: as a fractional index, and as x, y."""
    path = path_of(points, closed)
    steps, offsets = np.diff(path, axis=0), np.asarray(position, dtype=float) - path[:-1]
    shares = np.clip((offsets * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-300), 0, 1)
    best = int(((offsets - shares[:, None] * steps) ** 2).sum(axis=1).argmin())
    return best + float(shares[best]), path[best] + shares[best] * steps[best]


def arc_between(ring: np.ndarray, start: float, end: float) -> np.ndarray:
    """The arc of a ring forwards from one fractional index to another, with both ends."""
    count = len(ring)
    end += count if end <= start else 0
    places = np.concatenate([[start], np.arange(np.floor(start) + 1, np.ceil(end)), [end]])
    before = np.floor(places).astype(int)
    shares = (places - before)[:, None]
    return ring.take(before, 0, mode="wrap") * (1 - shares) + ring.take(before + 1, 0, mode="wrap") * shares


def crossings(points: np.ndarray, x: float, closed: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The fractional indices and the heights at which a curve crosses the vertical at `x`."""
    path = path_of(points, closed)
    at = np.flatnonzero(np.diff(path[:, 0] > x))
    shares = (x - path[at, 0]) / (path[at + 1, 0] - path[at, 0])
    return at + shares, path[at, 1] + shares * (path[at + 1, 1] - path[at, 1])


def horizontal_extents(rings: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The leftmost and rightmost x of each of a stack of rings, at `count` even heights."""
    x, y = rings[..., 0], rings[..., 1]
    levels = (y - y.min(axis=1, keepdims=True)) / np.ptp(y, axis=1, keepdims=True) * count - 0.5
    levels += count * np.arange(len(rings))[:, None]
    (x, next_x), (y, next_y) = ((each.ravel(), np.roll(each, -1, axis=1).ravel()) for each in (x, levels))
    first = np.ceil(np.minimum(y, next_y)).astype(int)
    crossed = np.ceil(np.maximum(y, next_y)).astype(int) - first
    step = np.repeat(np.arange(len(x)), crossed)
    row = first[step] + np.arange(len(step)) - (np.cumsum(crossed) - crossed)[step]
    places = x[step] + (row - y[step]) / (next_y - y)[step] * (next_x - x)[step]
    left, right = np.full(len(rings) * count, np.inf), np.full(len(rings) * count, -np.inf)
    np.minimum.at(left, row, places)
    np.maximum.at(right, row, places)
    return left.reshape(-1, count), right.reshape(-1, count)


def transformed(points: ArrayLike, matrix: np.ndarray) -> np.ndarray:
    """Points under a 3 x 3 affine matrix."""
    return np.asarray(points, dtype=float) @ matrix[:2, :2].T + matrix[:2, 2]


def rotation_about(centre: np.ndarray, degrees: float = 0.0, flip: bool = False) -> np.ndarray:
    """The affine matrix that flips left for right and then rotates anticlockwise, about a centre."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[:2, :2] = np.array([[cos, -sin], [sin, cos]]) * [-1 if flip else 1, 1]
    matrix[:2, 2] = centre - matrix[:2, :2] @ centre
    return matrix
