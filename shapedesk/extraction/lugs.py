"""Handles that show no hole: lugs, cup handles seen edge on, and whatever stands out on one side only."""

import math
from itertools import combinations

import numpy as np

from shapedesk.extraction.bridges import spline
from shapedesk.extraction.profile import INWARDS, STEP, UP, Profile, Repair, degrees, steps
from shapedesk.geometry.curves import cross, unit
from shapedesk.geometry.outline import signed_area

_SHARP = 18  # degrees
_LEAST_PROJECTION = 0.04  # anything lower is a moulding
_MOST_CORNERS = 16


def lug_repairs(profile: Profile) -> list[Repair]:
    """Whatever stands well out from a wall that runs on beyond it, most prominent first.

    A rim has no wall above it and a foot has none below, so neither is ever taken for a lug.
    """
    corners = sorted(
        sorted(profile.corners(_SHARP), key=lambda each: -profile.hollowness[each])[:_MOST_CORNERS]
    )
    tops = {corner for corner in corners if profile.is_top(corner)}
    pairs = [*combinations(corners, 2), *((_far_root(profile, high), high) for high in corners)]
    found = []
    for low, high in pairs:
        if high - low < steps(2 * _LEAST_PROJECTION) or low in tops:
            continue
        prominence = (_as_high_handle if high in tops else _as_lug)(profile, low, high)
        if prominence:
            first, last = profile.past(low, -1), profile.past(high, 1)
            ends = profile.points[[first, last]]
            wall = spline(
                ends, profile.before(first + 2), None if high in tops else profile.after(last - 2, 0.02)
            )
            found.append((prominence, Repair(first, last, wall)))
    repairs = [repair for _, repair in sorted(found, key=lambda each: -each[0])]
    return repairs + [repair for corner in corners if (repair := _level_with_rim(profile, corner))]


def _far_root(profile: Profile, crotch: int) -> int:
    """Where a wall that runs on down behind a handle comes out again, perhaps with no corner."""
    if abs(degrees(profile.before(crotch, 0.12), profile.after(crotch, 0.06))) < 115 or crotch < steps(0.15):
        return crotch
    offsets, down = profile.points[: crotch - steps(0.1)] - profile.at(crotch), -profile.after(crotch)
    astray = np.abs(cross(offsets, down)) + 0.25 * np.hypot(*offsets.T) + (offsets @ down < 0)
    return int(astray[1:].argmin()) + 1


def _as_lug(profile: Profile, low: int, high: int) -> float:
    part = profile.points[low : high + 1]
    chord = part[-1] - part[0]
    width = math.hypot(*chord)
    if width > min(0.6, len(part) * STEP / 1.2) or chord[1] < 0:
        return 0.0
    along = np.clip((part - part[0]) @ unit(chord), 0, width)
    projection = np.hypot(*(part - part[0] - along[:, None] * unit(chord)).T).max()
    if (
        projection < max(_LEAST_PROJECTION, width * max(0.38, 0.23 + width))
        or not 0 < signed_area(part) < 0.09
    ):
        return 0.0
    below = degrees(profile.before(low), chord)
    above = min((degrees(chord, profile.after(high, reach)) for reach in (0.016, 0.06)), key=abs)
    body = max(profile.x[:low].max(), profile.x[high:].max())
    # Mouldings on a stem or just above a foot stand out like lugs, but no handle is set there.
    inner, outer = sorted(part[[0, -1], 0] / body)
    on_the_body = (
        inner > 0.38
        and outer > (0.5 if projection > width else 0.72)
        and part[-1, 1] > profile.y.min() + 0.2 * np.ptp(profile.y)
    )
    holds_the_rim = part[-1, 1] > profile.y[-1] - 0.06 and part[-1, 0] < 0.85 * part[0, 0]
    droops = part[part[:, 0].argmax(), 1] < part[0, 1] + 0.15 * chord[1]
    if not on_the_body or holds_the_rim or droops or max(abs(below), abs(above)) > 50:
        return 0.0
    return float(projection / (width + 0.05) * (1 - (abs(below) + abs(above)) / 150))


def _as_high_handle(profile: Profile, low: int, high: int) -> float:
    """One that rises above the rim and comes down on to its edge."""
    part = profile.points[low : high + 1]
    chord = part[-1] - part[0]
    rises = part[:, 1].max() > max(profile.y[high], profile.y[-1]) + 0.025
    rises = rises and part[part[:, 1].argmax(), 0] > profile.x[high] > 0.25 * profile.x[:low].max()
    if not (rises and chord[1] > 0 and 0 < signed_area(part) < 0.15):
        return 0.0
    if part[part[:, 1].argmax() :, 1].min() < profile.y[high] - 0.04:
        return 0.0  # it comes down beside the rim, not on it
    astray = abs(degrees(profile.before(low), chord))
    return float(0.1 / (1 + np.hypot(*chord))) if astray < 40 and part[0, 0] > 0.6 * part[-1, 0] else 0.0


def _level_with_rim(profile: Profile, corner: int) -> Repair | None:
    """A cup's handle, flush with the rim: far longer and thinner than the lip of any steep-sided vessel."""
    part = profile.points[corner:]
    outside = part[part[:, 0] > part[0, 0] + 0.03]
    length, wall = part[:, 0].max() - part[0, 0], profile.before(corner)
    if (
        length < 0.2
        or np.ptp(outside[:, 1]) > 0.13
        or length < 2.5 * np.ptp(outside[:, 1])
        or outside[-1, 1] < profile.y[-1] - 0.1 * part[0, 0] - 0.02
    ):
        return None
    if abs(degrees(wall, UP)) > 35 or part[0, 0] < 0.85 * profile.x[: corner + 1].max():
        return None
    first = profile.past(corner, -1)
    lip = profile.x[first] + wall[0] / wall[1] * (outside[-1, 1] - profile.y[first])
    last = int(np.flatnonzero(profile.x >= lip)[-1])
    return Repair(first, last, profile.points[[first, last]])


def crest_foot(profile: Profile) -> int | None:
    """Where the rim meets a high handle that faces the camera, and so stands up in the middle of it."""
    for corner in profile.corners(45):
        level, rise = profile.y[corner], profile.y[corner:].max() - profile.y[corner]
        outwards = profile.x[corner::-1]
        # A rim is widest near its top and then draws in, where a bottle's flat shoulder goes on widening.
        drawn_in = int(np.argmax(outwards < np.maximum.accumulate(outwards) - 0.015))
        lip = corner - int(outwards[: drawn_in + 1].argmax())
        sag = 0.1 * profile.x[lip]
        is_rim = level - profile.y[lip] < 0.07 + sag and level - profile.y[corner - drawn_in] < 0.15 + sag
        is_narrow = profile.x[corner:].max() < 0.45 * profile.x[lip]
        if is_rim and is_narrow and 0.02 < rise < 0.3 and abs(degrees(profile.before(corner), INWARDS)) < 25:
            return profile.past(corner, -1)
    return None


def one_sided_repairs(profile: Profile, opposite: Profile, unmended: Profile) -> list[Repair]:
    """What juts out at a corner beyond the other side, such as a spout. The other side gives the wall.

    Without the corner, it is rather the other side that has lost a piece, unless what that side lost was
    the twin of this: `unmended` is how it stood before its handles were taken off.
    """
    beyond, across = opposite.beyond(profile.points)
    bounds = np.flatnonzero(np.diff(np.r_[False, beyond > 0.015, False])).reshape(-1, 2)
    corners, near = np.array(profile.corners(30), dtype=int), steps(0.03)
    repairs = []
    for start, stop in bounds:
        first, last = max(start - near, 0), min(stop + near, profile.end)
        at_ends = corners[np.minimum(np.abs(corners - start), np.abs(corners - stop)) <= near]
        juts = (profile.hollowness[at_ends] > opposite.hollowness[across[at_ends]] + 25).any()
        is_twin = np.median(np.abs(unmended.beyond(profile.points[start:stop])[0])) < 0.3 * np.median(
            beyond[start:stop]
        )
        if (juts or is_twin) and beyond[start:stop].max() > 0.06 and across[first] + 2 < across[last]:
            wall = opposite.points[across[first] : across[last] + 1]
            shifts = np.linspace(profile.at(first) - wall[0], profile.at(last) - wall[-1], len(wall))
            repairs.append(Repair(int(first), int(last), wall + shifts))
    return repairs
