"""The Karcher mean, and the tangent space at it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapedesk.core.progress import Progress
from shapedesk.geometry.outline import Landmark, Outline, without_repeats
from shapedesk.geometry.procrustes import direction
from shapedesk.geometry.start import Walk, as_points
from shapedesk.methods.elastic.matching import ElasticCurve, Match, between, curve_of, matches, segments
from shapedesk.methods.elastic.srvf import closed_up, polygon_of, shot, srvf_of, towards, unit
from shapedesk.methods.elastic.stretch import Stretch, smooth_srvf
from shapedesk.methods.elastic.symmetry import axis_end, symmetric_matches
from shapedesk.methods.pairwise import mirrored
from shapedesk.methods.registry import Settings, rotates
from shapedesk.methods.space import Space

_DETAIL = 2  # sides of the mean for each segment of a match
_ROUNDS = 12
_WORTHWHILE = 0.99  # a round must bring the sum of squares below this share of what it was
_CHUNK = 64


@dataclass(frozen=True)
class KarcherMean:
    curve: ElasticCurve
    distances: np.ndarray
    as_given: complex  # turns the mean to lie as most of the outlines did


def karcher_mean(
    outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress
) -> KarcherMean:
    """From a central member, match every outline to the mean and average them, for as long as that helps."""
    progress.begin("Averaging outlines")
    curves = _curves(outlines, cyclic, settings, progress)
    mean = _central(curves, settings)
    curves = _facing(mean, curves, settings, progress)
    stretches = [_stretch(curve) for curve in curves]
    symmetric = all(axis_end(stretch, rotates(settings)) is not None for stretch in stretches)
    closed = all(stretch.loop for stretch in stretches)
    shared = set.intersection(*(set(stretch.marks) for stretch in stretches))
    shares = np.linspace(0, 1, _DETAIL * segments(settings) + 1)

    found = _matches(mean, curves, settings, symmetric, progress)
    best, least = (mean, found), np.inf
    for _ in range(_ROUNDS):
        matched = [
            each.at(match.second_at(shares)) * match.turn
            for each, match in zip(stretches, found, strict=True)
        ]
        srvfs = srvf_of(np.diff(matched))
        average = unit(srvfs.mean(axis=0))
        average = shot(average, towards(average, srvfs).mean(axis=0))
        corners = polygon_of(closed_up(average) if closed else average)
        marks = {
            name: np.interp(_stretch(mean).marks[name], shares, corners)
            for name in shared & _stretch(mean).marks.keys()
        }
        landmarks = tuple(Landmark(name, place.real, place.imag) for name, place in sorted(marks.items()))
        outline = Outline(
            without_repeats(as_points(corners[:-1] if closed else corners), closed), closed, landmarks
        )
        mean = curve_of(Stretch(Walk.along(outline), 0.0, 1.0, cyclic), settings)
        found = _matches(mean, curves, settings, symmetric, progress)
        squares = sum(match.distance**2 for match in found)
        if squares < least:
            best = mean, found
        if squares >= _WORTHWHILE * least:
            break
        least = squares
    mean, found = best
    as_given = complex(direction(np.mean([match.turn for match in found]).conjugate()))
    return KarcherMean(mean, np.array([match.distance for match in found]), as_given)


def tangent_space(outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress) -> Space:
    """Each outline as the vector that leads to it from the mean. A vector's length is about the distance."""
    mean = karcher_mean(outlines, cyclic, settings, progress)
    nodes = np.linspace(0, 1, segments(settings) + 1)
    origin, loop = _stretch(mean.curve).srvf(nodes), _stretch(mean.curve).loop

    def vector(curve: ElasticCurve, match: Match) -> np.ndarray:
        srvf = smooth_srvf(lambda shares: _stretch(curve).at(match.second_at(shares)), nodes, cyclic)
        return towards(origin, srvf * match.turn).view(float)

    def describe(others: Sequence[Outline], progress: Progress) -> np.ndarray:
        rows = []
        for first in range(0, len(others), _CHUNK):
            curves = _facing(
                mean.curve,
                _curves(others[first : first + _CHUNK], cyclic, settings, progress),
                settings,
                progress,
            )
            rows += map(vector, curves, matches(mean.curve, curves, settings))
        return np.array(rows)

    def draw(row: np.ndarray) -> np.ndarray:
        srvf = shot(origin, np.ascontiguousarray(row).view(complex))
        return as_points((polygon_of(closed_up(srvf))[:-1] if loop else polygon_of(srvf)) * mean.as_given)

    return Space(describe(outlines, progress), describe, draw)


def _curves(
    outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress
) -> list[ElasticCurve]:
    curves = []
    for outline in outlines:
        progress.check()
        curves.append(curve_of(Stretch.of(outline, cyclic, rotates(settings)), settings))
    return curves


def _stretch(curve: ElasticCurve) -> Stretch:
    assert curve.stretch
    return curve.stretch


def _central(curves: list[ElasticCurve], settings: Settings) -> ElasticCurve:
    """The medoid of a sample that is chosen by shape, so that the order of the outlines has no say."""
    sample = sorted(curves, key=lambda curve: curve.rank)[:: len(curves) // 12 + 1]
    first, second = (each.copy() for each in np.triu_indices(len(sample), 1))
    squares = between(sample, first, second, settings) ** 2
    return sample[np.bincount(np.r_[first, second], np.r_[squares, squares], len(sample)).round(9).argmin()]


def _facing(
    mean: ElasticCurve, curves: list[ElasticCurve], settings: Settings, progress: Progress
) -> list[ElasticCurve]:
    """Where mirror images count as one shape, whichever of each curve's two is nearer the mean."""
    if not settings["mirror"]:
        return curves
    images = _curves(
        [mirrored(_stretch(curve).walk.outline) for curve in curves], mean.closed, settings, progress
    )
    plain, flipped = (_matches(mean, each, settings, False, progress) for each in (curves, images))
    return [
        (images if flipped[at].distance < plain[at].distance else curves)[at] for at in range(len(curves))
    ]


def _matches(
    mean: ElasticCurve, curves: list[ElasticCurve], settings: Settings, symmetric: bool, progress: Progress
) -> list[Match]:
    found: list[Match] = []
    for first in range(0, len(curves), _CHUNK):
        progress.check()
        chunk = curves[first : first + _CHUNK]
        found += (symmetric and symmetric_matches(mean, chunk, settings)) or matches(mean, chunk, settings)
    return found
