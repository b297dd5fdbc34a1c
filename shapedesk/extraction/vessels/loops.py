"""Remove loop handles. The hole's inner edge is the real wall, so only the attachments are guessed."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from shapedesk.extraction.contours import polygons_of, ring_of
from shapedesk.extraction.vessels.bridges import spline
from shapedesk.extraction.vessels.profile import UP, Profile, Repair, degrees, steps
from shapedesk.geometry.curves import arc_between, evenly, length_of, signed_angle, unit

_THICKEST_HANDLE = 0.16
_SMALLEST_HOLE = 2e-4
_MAX_LOOPS = 4
_OPENWORK = 0.03  # holes within twice this of each other belong to one handle


def loop_repairs(profile: Profile, holes: Sequence[np.ndarray]) -> list[Repair]:
    """A repair for each hole on this side that has a handle round it, largest first."""
    shapes = [shapely.Polygon(hole[:: len(hole) // 80 + 1]) for hole in holes if hole[:, 0].min() > 0.025]
    grown = [shape.buffer(_OPENWORK, 4) for shape in shapes if shape.area > _SMALLEST_HOLE]
    repairs = []
    for group in polygons_of(shapely.union_all(grown).buffer(-_OPENWORK, 4))[:_MAX_LOOPS]:
        hole = ring_of(group.exterior, anticlockwise=False)
        repair = _repair(profile, evenly(hole, max(steps(length_of(hole, True)), 16), True))
        if repair and group.area > 0.5 * group.convex_hull.area:  # a straggling patch is a painted figure
            repairs.append(repair)
    return repairs


def _repair(profile: Profile, hole: np.ndarray) -> Repair | None:
    """The repair for the handle round one hole, or None if the hole is no handle's."""
    lowest, highest = int(hole[:, 1].argmin()), int(hole[:, 1].argmax())
    inner, outer = arc_between(hole, lowest, highest), arc_between(hole, highest, lowest)
    gaps, across = KDTree(profile.points).query(outer)
    thickness = float(np.median(gaps))
    inner = inner[: np.argmax(np.r_[inner[:, 1], np.inf] > profile.y[-1])]
    if thickness > _THICKEST_HANDLE or len(inner) < 5:
        return None
    to_hole = KDTree(hole).query(profile.points)[0]
    on_handle = (to_hole < 2.5 * thickness + 0.03) | (profile.y > profile.y[-1] + 0.01)
    middle = int(np.median(across))
    start = middle - int(np.argmin(np.r_[on_handle[middle::-1], False]))
    stop = middle + int(np.argmin(np.r_[on_handle[middle:], False]))
    corners = [each for each in profile.corners(12) if start < each < stop]

    def clearest(junctions: list[int]) -> int | None:
        return max(
            junctions, key=lambda each: profile.concavity[each] / (to_hole[each] + thickness), default=None
        )

    floor, ceiling = inner[0, 1] + 0.25 * np.ptp(inner[:, 1]), inner[-1, 1] - 0.25 * np.ptp(inner[:, 1])
    below = clearest([each for each in corners if each < middle and profile.y[each] < floor])
    later = [each for each in corners if each > middle and profile.y[each] > ceiling]
    # A handle comes down on the rim, or back inwards to the wall. Other corners up there are its own.
    on_rim = [
        each for each in later if profile.is_top(each) and profile.y[:each].max() > profile.y[-1] + 0.025
    ]
    above = clearest(on_rim or [each for each in later if profile.before(each)[0] < -0.2])
    at_rim = profile.is_top(stop - 1 if above is None else above)
    if above is None and (not corners or (below is None and not at_rim)):
        return None  # the contour runs by undisturbed, so this is a highlight or a painted patch

    if np.ptp(hole, axis=0).max() < thickness * (2.2 if below is None else 1.2):
        return None  # a lug may be pierced by so small a hole, but it is found as a lug

    clear = np.flatnonzero(to_hole > 1.8 * thickness)
    first = max(clear[clear < middle], default=0) if below is None else profile.wall_resumes(below, -1)
    last = (
        min(clear[clear > middle], default=profile.end) if above is None else profile.wall_resumes(above, 1)
    )
    half, upside_down = len(inner) // 2, np.array([1, -1])
    lower = _join_to_wall(
        inner[half::-1] * upside_down, profile.at(first) * upside_down, profile.before(first + 2) * [-1, 1]
    )
    if at_rim:
        last, upper = _wall_to_rim(profile, inner[half:], hole, thickness, None if above is None else last)
    else:
        upper = _join_to_wall(inner[half:], profile.at(last), profile.after(last - 2, 0.02))
    return (
        Repair(int(first), int(last), np.concatenate([lower[:0:-1] * upside_down, upper]))
        if first < last
        else None
    )


def _directions(edge: np.ndarray) -> np.ndarray:
    index = np.arange(len(edge))
    return unit(edge[np.minimum(index + 1, len(edge) - 1)] - edge[np.maximum(index - 2, 0)])


def _join_to_wall(edge: np.ndarray, target: np.ndarray, onwards: np.ndarray) -> np.ndarray:
    """Follow a hole's rising edge while it heads for the wall past the attachment, then add a spline."""
    directions, chords = _directions(edge), unit(target - edge)
    # A convex wall heads outside the chord by as much as it arrives inside. A handle's root heads further.
    allowed = np.radians(10) + np.clip(signed_angle(chords, onwards), 0, np.radians(35))
    trusted = np.flatnonzero(signed_angle(directions, chords) <= allowed)
    end = max(int(trusted[-1]) - 1, 0) if len(trusted) else 0
    return np.concatenate([edge[:end], spline(np.array([edge[end], target]), directions[end], onwards)])


def _wall_to_rim(
    profile: Profile, edge: np.ndarray, hole: np.ndarray, thickness: float, last: int | None
) -> tuple[int, np.ndarray]:
    """The last index and the wall up to the top, where a handle hides the rim. `last` is where they meet."""

    def top_at(x: float) -> int:
        return int(np.flatnonzero(profile.x >= min(x, profile.x.max()))[-1])

    neck = float(edge[:, 0].min())
    reach = float(hole[hole[:, 1] > hole[:, 1].max() - thickness, 0].max())
    sag = profile.y[top_at(neck)] - profile.y[top_at(reach + 0.7 * thickness)]
    if -0.04 < sag < 0.5 * thickness and profile.y.max() < profile.y[-1] + 0.05:
        # The top runs level right over the handle, which therefore holds up an overhanging rim.
        last = top_at(reach + 0.6 * thickness)
        underside = np.array([profile.x[last] - 0.1 * thickness, edge[-1, 1]])
        return last, np.concatenate([edge, [underside, profile.at(last)]])

    directions = _directions(edge)
    steep = np.flatnonzero(np.abs(signed_angle(UP, directions)) < np.radians(50))
    end = max(int(steep[-1]) - 2, 0) if len(steep) else 0
    height = profile.y[top_at(edge[end, 0]) if last is None else last]
    flare = np.tan(np.radians(np.clip(degrees(directions[end], UP), -40, 40)) / 2)
    lip = np.array([edge[end, 0] + flare * max(height - edge[end, 1], 0), height])
    last = top_at(lip[0]) if last is None else last
    corner = [lip] if lip[0] > profile.x[last] + 0.01 else []
    return last, np.concatenate([edge[: end + 1], [*corner, profile.at(last)]])
