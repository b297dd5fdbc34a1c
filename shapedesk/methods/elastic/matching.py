"""From outlines to elastic matches: as distances, or with the correspondence that gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from shapedesk.geometry.outline import Outline
from shapedesk.geometry.procrustes import canonical_rotation, sort_key
from shapedesk.methods.elastic import reference
from shapedesk.methods.elastic.arc import SEGMENTS_PER_POINT, Arc, ElasticCurve, landmark_pins
from shapedesk.methods.elastic.search import (
    SEGMENTS_PER_NODE,
    Matches,
    Search,
    exhaustive_search,
    match,
    pinned_search,
    promising_search,
    score,
)
from shapedesk.methods.elastic.srvf import angle
from shapedesk.methods.elastic.warping import CurvePairs, running_sums
from shapedesk.methods.registry import Settings, rotates, uses_fdasrsf


@dataclass(frozen=True)
class Match:
    """The corresponding parameters on two arcs, and the rotation that lays the second over the first."""

    distance: float
    turn: complex
    first: np.ndarray
    second: np.ndarray

    def second_at(self, shares: np.ndarray) -> np.ndarray:
        """The parameters on the second arc that correspond to these on the first."""
        laps = np.ceil(self.first[0] - shares)
        return np.interp(shares + laps, self.first, self.second) - laps

    def reversed(self) -> "Match":
        return Match(self.distance, self.turn.conjugate(), self.second, self.first)


def segments(settings: Settings) -> int:
    """How many segments an SRVF has: rounded up, so that they can be merged for a coarse round."""
    return -(-settings["points"] * SEGMENTS_PER_POINT // SEGMENTS_PER_NODE) * SEGMENTS_PER_NODE


def prepare(outline: Outline, settings: Settings, cyclic: bool) -> ElasticCurve:
    return curve_of(Arc.of(outline, cyclic, rotates(settings)), settings, keep=uses_fdasrsf(settings))


def curve_of(arc: Arc, settings: Settings, keep: bool = True) -> ElasticCurve:
    """The SRVF of an arc, in a canonical rotation."""
    nodes = np.arange(segments(settings) + 1) / segments(settings)
    points, rotate = arc.at(nodes), rotates(settings)
    points -= points.sum() / len(points)
    # Turned copies then reach the kernels as the very same numbers.
    turn = canonical_rotation(points) if rotate else 1 + 0j
    kept = arc if keep or arc.landmarks else None
    return ElasticCurve(arc.srvf(nodes) * turn, sort_key(points, rotate), arc.cyclic, turn, kept)


def between(
    curves: Sequence[ElasticCurve], first: np.ndarray, second: np.ndarray, settings: Settings
) -> np.ndarray:
    """The elastic distance of each pair of indices into `curves`."""
    if uses_fdasrsf(settings):
        pairs = zip(first, second, strict=True)
        return np.array([reference.distance(curves[one], curves[other], settings) for one, other in pairs])
    return _matched(curves, np.array([first, second]), settings, with_warps=False)[0]


def matches(template: ElasticCurve, others: Sequence[ElasticCurve], settings: Settings) -> list[Match]:
    """The match of the template with each of the others. The distances are those of `between`."""
    curves, numbers = [template, *others], np.arange(1, len(others) + 1)
    swapped = np.array([template.rank > other.rank for other in others])
    pairs = np.where(swapped, [numbers, 0 * numbers], [0 * numbers, numbers])
    distances, inners, warps = _matched(curves, pairs, settings, with_warps=True)
    found = []
    for one, other, distance, inner, warp in zip(*pairs, distances, inners, warps, strict=True):
        turn = inner / (abs(inner) or 1) * curves[other].turn / curves[one].turn
        each = Match(float(distance), complex(turn if rotates(settings) and turn else 1), *warp)
        found.append(each.reversed() if one else each)
    return found


@cache
def warm_up() -> None:
    """Compile the kernel, or load it from the cache."""
    curve = ElasticCurve(np.full(16, 0.25 + 0j), 0, False)
    between([curve], np.zeros(1, int), np.zeros(1, int), {"points": 8, "rotation": "on"})


def _matched(
    curves: Sequence[ElasticCurve], pairs: np.ndarray, settings: Settings, with_warps: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Distances, inner products and, if wanted, the corresponding shares [pair, first or second, node]."""
    nodes = len(curves[0].values) + 1 if with_warps else 0
    inners, warps = np.empty(pairs.shape[1], complex), np.empty((pairs.shape[1], 2, nodes))
    marked = _share_landmarks(curves, *pairs)
    for chosen, way in ((~marked, _match_free), (marked, _through_landmarks)):
        if chosen.any():
            inners[chosen], warps[chosen] = way(curves, pairs[:, chosen], settings, nodes)
    return angle(score(inners, rotates(settings))), inners, warps


def _share_landmarks(curves: Sequence[ElasticCurve], first: np.ndarray, second: np.ndarray) -> np.ndarray:
    names = [curve.arc.landmarks.keys() if curve.arc else set() for curve in curves]
    has_any = np.array([bool(each) for each in names])
    shared = has_any[first] & has_any[second]
    shared[shared] = [
        bool(names[one] & names[other]) for one, other in zip(first[shared], second[shared], strict=True)
    ]
    return shared


def _match_free(
    curves: Sequence[ElasticCurve], pairs: np.ndarray, settings: Settings, nodes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Match pairs that share no landmarks."""
    srvfs = np.array([curve.values for curve in curves])
    size = srvfs.shape[1]
    searches = [promising_search(size) if curves[0].closed else pinned_search(size)]
    if curves[0].closed and settings.get("search") == "every":
        searches.append(exhaustive_search(size))
    inners, places = _searched(
        srvfs, pairs, np.ones((2, pairs.shape[1]), np.int16), searches, settings, nodes
    )
    return inners, places / size


def _through_landmarks(
    curves: Sequence[ElasticCurve], pairs: np.ndarray, settings: Settings, nodes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Match pairs after sampling both curves afresh, so that shared landmarks fall on the same nodes."""
    size, samplings, sides = segments(settings), dict[tuple, int](), []
    pinned = np.zeros((size // SEGMENTS_PER_NODE + 1, pairs.shape[1]), np.int16)
    for number, pair in enumerate(pairs.T.tolist()):
        pins, *both = landmark_pins(curves[pair[0]].full_arc, curves[pair[1]].full_arc, len(pinned) - 1)
        pinned[pins, number] = 1
        keys = ((at, pins, at_pins) for at, at_pins in zip(pair, both, strict=True))
        sides.append([samplings.setdefault(key, len(samplings)) for key in keys])
    every_node = np.arange(size + 1)
    shares = [np.interp(every_node / SEGMENTS_PER_NODE, pins, at_pins) for _, pins, at_pins in samplings]
    srvfs = [
        curves[at].full_arc.srvf(each) * curves[at].turn
        for (at, _, _), each in zip(samplings, shares, strict=True)
    ]
    inners, places = _searched(
        np.array(srvfs), np.array(sides).T, pinned, [pinned_search(size)], settings, nodes
    )
    for pair, side in np.ndindex(places.shape[:2]) if nodes else ():
        places[pair, side] = np.interp(places[pair, side], every_node, shares[sides[pair][side]])
    return inners, places


def _searched(
    srvfs: np.ndarray,
    pairs: np.ndarray,
    pinned: np.ndarray,
    searches: Sequence[Search],
    settings: Settings,
    nodes: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The best inner products of these searches, and the corresponding places, in segments."""
    found = Matches(np.full(pairs.shape[1], np.nan, complex), np.zeros((pairs.shape[1], nodes)))
    for search in searches:
        match(
            CurvePairs(running_sums(srvfs), pairs.astype(np.int32), pinned, rotates(settings)), search, found
        )
    return found.inners, np.stack([0 * found.leads, found.leads], axis=1) + np.arange(nodes)
