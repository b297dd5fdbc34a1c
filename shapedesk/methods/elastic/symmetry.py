"""Matches that keep mirror symmetry: the two halves are matched once, and the match is reflected."""

from dataclasses import replace

import numpy as np

from shapedesk.geometry.start import Walk
from shapedesk.methods.elastic.matching import ElasticCurve, Match, curve_of, matches
from shapedesk.methods.elastic.stretch import Stretch
from shapedesk.methods.registry import Settings, rotates

# The largest root mean square gap between the two sides, in radii, at which a shape counts as symmetric.
_TOLERANCE = 0.015
_SHARES = np.arange(512) / 512


def axis_end(stretch: Stretch, rotate: bool) -> float | None:
    """The place at which a symmetric loop meets its axis, if the stretch is one and may begin there."""
    walk = stretch.walk
    if not stretch.loop or stretch.marks:
        return None
    if not stretch.cyclic:
        candidates = [stretch.first]
    elif rotate:
        # Where a loop convolved with itself peaks, it runs backwards as its own reflection.
        overlap = np.abs(np.fft.ifft(np.fft.fft(stretch.at(_SHARES)) ** 2))
        up = walk.at(stretch.first + overlap.argmax() / (2 * len(_SHARES)) + np.array([0, 0.5]))
        candidates = [walk.top(), walk.top((up[0] - up[1]) * np.sign((up[0] - up[1]).imag + 1e-12) or 1j)]
    else:
        candidates = [walk.top()]
    for place in candidates:
        up = _up(walk, place) if rotate else 1j
        ahead, behind = walk.at(place + np.array([_SHARES, -_SHARES])) / up
        if np.linalg.norm(ahead - behind.conj()) < 2 * _TOLERANCE * np.linalg.norm(ahead):
            return place
    return None


def symmetric_matches(
    template: ElasticCurve, others: list[ElasticCurve], settings: Settings
) -> list[Match] | None:
    """As `matches`, for curves that are all symmetric. Otherwise None."""
    rotate = rotates(settings)
    stretches, places = [], []
    for curve in (template, *others):
        assert curve.stretch
        if (place := axis_end(curve.stretch, rotate)) is None:
            return None
        stretches.append(curve.stretch)
        places.append(place)
    halved = {"points": settings["points"] // 2, "rotation": "off"}
    # A match that is free to turn may also lay the top of one on the bottom of the other.
    ends = (0.0, 0.5) if rotate and template.closed else (0.0,)

    def half(stretch: Stretch, place: float) -> ElasticCurve:
        curve = curve_of(Stretch(stretch.walk, place, 0.5, False), halved)
        turn = 1j / _up(stretch.walk, place) if rotate else 1 + 0j
        return replace(curve, values=curve.values * turn, turn=turn)

    mine = half(stretches[0], places[0])
    found = []
    for stretch, place in zip(stretches[1:], places[1:], strict=True):
        theirs = [half(stretch, place + end) for end in ends]
        match, curve, end = min(
            zip(matches(mine, theirs, halved), theirs, ends, strict=True), key=lambda each: each[0].distance
        )
        first = _reflected(match.first) + places[0] - stretches[0].first
        second = _reflected(match.second) + place + end - stretch.first
        found.append(Match(match.distance, curve.turn / mine.turn, first, second))
    return found


def _up(walk: Walk, place: float) -> complex:
    top, bottom = walk.at(np.array([place, place + 0.5]))
    return complex((top - bottom) / abs(top - bottom)) if top != bottom else 1j


def _reflected(shares: np.ndarray) -> np.ndarray:
    return np.concatenate([shares / 2, 1 - shares[-2::-1] / 2])
