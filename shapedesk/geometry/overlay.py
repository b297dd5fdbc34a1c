"""Two outlines laid over each other, and how far apart they are at each point."""

from typing import NamedTuple

import numpy as np

from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.procrustes import finely_sampled, standardised, superimpose
from shapedesk.geometry.start import ArcLengthCurve, as_points, sampled

_POINTS = 400
_WORTH_MIRRORING = 1e-3  # in radii, so that a symmetric shape is left as it is


class Overlay(NamedTuple):
    """Two (n, 2) paths. A closed outline's path returns to its first point."""

    first: np.ndarray
    second: np.ndarray
    gaps: np.ndarray  # from each point of the first to the second, as a share of the first's longest span
    is_mirrored: bool = False  # whether the second is


def overlay(first: Outline, second: Outline, rotate: bool, mirror: bool = False) -> Overlay:
    """Superimpose the second outline on the first: move and scale it and, if allowed, turn and mirror it."""
    laid = _laid(first, second, rotate)
    if mirror and _misfit(image := _laid(first, mirrored(second), rotate)) < _misfit(laid) - _WORTH_MIRRORING:
        return image._replace(is_mirrored=True)
    return laid


def _misfit(laid: Overlay) -> float:
    return float(np.sqrt(np.mean((laid.first - laid.second) ** 2)))


def _laid(first: Outline, second: Outline, rotate: bool) -> Overlay:
    import shapely

    closed = first.closed and second.closed
    if closed:
        fixed, moved = standardised(sampled(first, _POINTS, rotate)), finely_sampled(second, _POINTS, rotate)
    else:
        fixed, moved = _from_end_to_end(first), _from_end_to_end(second)
    fitted = superimpose(moved[None], fixed, closed, rotate)[0][0]
    paths = [as_points(np.append(curve, curve[: int(closed)])) for curve in (fixed, fitted)]
    gaps = shapely.distance(shapely.points(paths[0]), shapely.LineString(paths[1]))
    return Overlay(paths[0], paths[1], gaps / np.abs(fixed[:, None] - fixed).max())


def _from_end_to_end(outline: Outline) -> np.ndarray:
    walk = ArcLengthCurve.along(outline)
    start, span = walk.ends(rotate=False)
    return standardised(walk.at(start + np.linspace(0, span, _POINTS)))
