"""Find a vessel's handles from its shape alone, as bridges that the user can edit."""

from collections.abc import Sequence

import numpy as np

from shapedesk.extraction.bridges import fitted
from shapedesk.extraction.loops import loop_repairs
from shapedesk.extraction.lugs import crest_foot, lug_repairs, one_sided_repairs
from shapedesk.extraction.profile import Profile, Repair
from shapedesk.extraction.recipe import Bridge
from shapedesk.geometry.axes import MIRROR, Axis, halves
from shapedesk.geometry.curves import size_of, transformed

_TOLERANCE = 0.003  # of the size, between a bridge and the wall that it follows


def find_bridges(ring: np.ndarray, holes: Sequence[np.ndarray], axis: Axis) -> list[Bridge]:
    size = size_of(ring)
    frame = np.diag([1 / size, 1 / size, 1]) @ axis.frame
    profiles = [Profile(half) for half in halves(transformed(ring, frame))]
    signs = (MIRROR, np.ones(2))
    sides = [
        _apart(
            loop_repairs(profile, [transformed(hole, frame) * sign for hole in holes]) + lug_repairs(profile)
        )
        for profile, sign in zip(profiles, signs, strict=True)
    ]
    plain = [profile.repaired(repairs) for profile, repairs in zip(profiles, sides, strict=True)]
    feet = [crest_foot(profile) for profile in profiles]
    walls = []
    for profile, repairs, other, sign, foot in zip(profiles, sides, plain[::-1], signs, feet, strict=True):
        end = profile.end if foot is None or None in feet else foot
        found = _apart(repairs + one_sided_repairs(profile, other))
        walls += [repair.wall * sign for repair in found if repair.last <= end]
    if feet[0] is not None and feet[1] is not None:
        walls.append(np.array([profiles[0].at(feet[0]) * MIRROR, profiles[1].at(feet[1])]))
    back = np.linalg.inv(frame)
    return [Bridge(fitted(transformed(wall, back), _TOLERANCE * size), automatic=True) for wall in walls]


def _apart(repairs: list[Repair]) -> list[Repair]:
    """Each repair that overlaps none before it."""
    kept: list[Repair] = []
    for repair in repairs:
        if all(repair.last < other.first or other.last < repair.first for other in kept):
            kept.append(repair)
    return kept
