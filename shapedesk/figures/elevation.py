"""The outside of a turned vessel, as it is seen from the side, and the edge of a break."""

from itertools import pairwise

import numpy as np
import shapely

from shapedesk.geometry.curves import evenly, unit


def outside_view(profile: np.ndarray) -> np.ndarray:
    """The edge of what a path of radius and height sweeps, from the top down. An undercut is hidden."""
    inwards = np.array([profile[:, 0].min() - np.ptp(profile), 0])
    # A stretch that only rises, or only falls, hides none of itself, so it sweeps one simple polygon.
    turns = np.flatnonzero(np.diff(np.sign(np.diff(profile[:, 1])))) + 1
    stretches = (profile[first : last + 1] for first, last in pairwise([0, *turns, len(profile) - 1]))
    swept = shapely.union_all(
        [
            shapely.Polygon(np.concatenate([each, each[[-1, 0]] * (0, 1) + inwards]))
            for each in stretches
            if each[0, 1] != each[-1, 1]
        ]
    )
    if swept.is_empty:
        return profile
    ring = shapely.get_coordinates(shapely.orient_polygons(swept, exterior_cw=True).exterior)[:-1]
    corner = np.flatnonzero(ring[:, 0] == inwards[0])
    ring = np.roll(ring, -corner[ring[corner, 1].argmax()], axis=0)
    return ring[ring[:, 0] > inwards[0]]


def jagged(face: np.ndarray, other: np.ndarray, deepest: float = 3) -> list[np.ndarray]:
    """The teeth of a break, from the end of one face to the end of the other."""
    across = other[-1] - face[-1]
    onwards = sum(unit(np.diff(evenly(each, 30, False)[-2:], axis=0)[0]) for each in (face, other))
    depth = unit(np.asarray(onwards)) * min(float(np.hypot(*across)), deepest)
    return [
        face[-1] + share * across + tooth * depth
        for share, tooth in ((0.3, -0.3), (0.5, 0.12), (0.72, -0.35))
    ]
