"""A vessel's silhouette: its corrected contour, with the handles put back."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from shapedesk.extraction.contours import polygons_of, ring_of
from shapedesk.geometry.axes import SymmetryAxis
from shapedesk.geometry.curves import size_of, transformed

_FOOT = 0.15  # of the height. What is taken off lower down is a stand or a shadow
_LARGEST_CUT_HANDLE = 0.25  # of the body's area
_SEAM = 0.0002  # of the size: a handle is widened by this, so that it overlaps the wall
_ROOT = 0.002  # of the size: a handle's edge this near to the wall is where it was taken off


def handles_among(
    bridged: Sequence[np.ndarray], cut: Sequence[np.ndarray], body: np.ndarray, axis: SymmetryAxis
) -> list[Polygon]:
    """Which of the rings that bridges and cuts took off are handles. A cut across the axis takes a lid."""
    heights = transformed(body, axis.frame)[:, 1]
    foot, largest = heights.min() + _FOOT * np.ptp(heights), _LARGEST_CUT_HANDLE * Polygon(body).area

    def is_aside(piece: Polygon) -> bool:
        across = transformed(ring_of(piece.exterior), axis.frame)[:, 0]
        return bool(across.min() * across.max() > 0 and piece.area < largest)

    pieces = [*_polygons(bridged), *filter(is_aside, _polygons(cut))]
    return [each for each in pieces if transformed(each.centroid.coords, axis.frame)[0, 1] > foot]


def with_handles(body: np.ndarray, wall: np.ndarray, handles: Sequence[Polygon]) -> np.ndarray:
    """The ring round a body and its handles. They came off `wall`, which may since have been redrawn."""
    if not handles:
        return body
    size = size_of(body)
    parts = list(handles)
    if wall is not body:
        parts += [each for handle in handles for each in _root(handle, wall, body, _ROOT * size)]
    widened = shapely.buffer(shapely.simplify(parts, _SEAM * size / 2), _SEAM * size, quad_segs=1)
    return ring_of(polygons_of(shapely.union_all([*_polygons([body]), *widened]))[0].exterior)


def _root(handle: Polygon, wall: np.ndarray, body: np.ndarray, reach: float) -> list[Polygon]:
    """What carries a handle on from the wall as it was to the wall as it is."""
    points = shapely.points(ring_of(handle.exterior.segmentize(5 * reach)))
    before = shapely.LinearRing(wall)
    shapely.prepare(before)
    on_wall = shapely.dwithin(before, points, reach)
    links = np.zeros((len(points), 2, 2))
    lines = shapely.shortest_line(points[on_wall], _polygons([body])[0])
    links[on_wall] = shapely.get_coordinates(lines).reshape(-1, 2, 2)
    strips = np.concatenate([links, np.roll(links, 1, axis=0)], axis=1)[on_wall & np.roll(on_wall, 1)]
    return [each for each in shapely.convex_hull(shapely.multipoints(strips)) if each.area]


def _polygons(rings: Sequence[np.ndarray]) -> list[Polygon]:
    return [part for ring in rings if len(ring) >= 3 for part in polygons_of(Polygon(ring))]
