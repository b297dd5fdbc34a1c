"""The Karcher mean, and the tangent space at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shapedesk.core.progress import Progress
from shapedesk.geometry.outline import Landmark, Outline, mirrored, without_repeats
from shapedesk.geometry.procrustes import Lie
from shapedesk.geometry.start import ArcLengthCurve, as_points
from shapedesk.methods.elastic.arc import Arc, ElasticCurve, smooth_srvf
from shapedesk.methods.elastic.matching import Match, between, curve_of, matches, segments
from shapedesk.methods.elastic.srvf import exp_map, log_map, polygon_of, project_to_closed, srvf_of, unit
from shapedesk.methods.elastic.symmetry import halves_of, symmetric_matches
from shapedesk.methods.registry import Settings, rotates
from shapedesk.methods.space import Space

_DETAIL = 2  # sides of the mean for each segment of a match
_ROUNDS = 12
_MIN_IMPROVEMENT = 0.97  # a round must bring the sum of squares below this share of what it was
_CHUNK = 64


@dataclass(frozen=True)
class KarcherMean:
    curve: ElasticCurve
    distances: np.ndarray
    lie: Lie


class _Face(NamedTuple):
    curve: ElasticCurve
    is_mirrored: bool


class _FaceMatch(NamedTuple):
    """An outline's match to a mean, by the face that is nearer to it."""

    curve: ElasticCurve
    is_mirrored: bool
    match: Match


class _MatchedOutlines:
    """Outlines that are matched to one mean after another. If all are symmetric, so are the matches."""

    def __init__(
        self, outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress
    ) -> None:
        self._cyclic, self._settings, self._progress = cyclic, settings, progress
        self._faces = [self._faces_of(outline) for outline in outlines]
        self._halves: list = []

    def medoid(self) -> ElasticCurve:
        """The medoid of a sample that is chosen by shape, so that the order of the outlines has no say."""
        sample = sorted(self._faces, key=lambda faces: faces[0].curve.rank)[:: len(self._faces) // 12 + 1]
        curves, each = [face.curve for faces in sample for face in faces], len(sample[0])
        first, second = np.triu_indices(len(sample), 1)
        tried = [between(curves, first * each, second * each + face, self._settings) for face in range(each)]
        squares = np.tile(np.min(tried, axis=0) ** 2, 2)
        best = np.bincount(np.concatenate([first, second]), squares, len(sample)).round(9).argmin()
        return sample[best][0].curve

    def look_for_symmetry(self) -> None:
        """Find each outline's halves, unless any outline is not symmetric."""
        for faces in self._faces:
            self._progress.check()
            self._halves.append(halves_of(faces[0].curve.full_arc, self._settings))
            if not self._halves[-1]:
                self._halves = []
                return

    def matched_to(self, mean: ElasticCurve) -> list[_FaceMatch]:
        halves = halves_of(mean.full_arc, self._settings) if self._halves else None
        found = []
        for first in range(0, len(self._faces), _CHUNK):
            self._progress.check()
            chunk = self._faces[first : first + _CHUNK]
            if halves:
                chunk = [faces[:1] for faces in chunk]
                tried = symmetric_matches(halves, self._halves[first : first + _CHUNK], self._settings)
            else:
                tried = matches(mean, [face.curve for faces in chunk for face in faces], self._settings)
            each = iter(tried)
            fits = ([_FaceMatch(*face, next(each)) for face in faces] for faces in chunk)
            found += [min(both, key=lambda fit: fit.match.distance) for both in fits]
        return found

    def averaged(self, mean: ElasticCurve, found: list[_FaceMatch]) -> ElasticCurve:
        """The average on the sphere, with each outline warped and turned as it matched the last mean."""
        shares = np.linspace(0, 1, _DETAIL * segments(self._settings) + 1)
        srvfs = srvf_of(
            np.diff([curve.full_arc.at(match.second_at(shares)) * match.turn for curve, _, match in found])
        )
        average = unit(srvfs.mean(axis=0))
        average = exp_map(average, log_map(average, srvfs).mean(axis=0))
        closed = all(fit.curve.full_arc.loop for fit in found)
        corners = polygon_of(project_to_closed(average) if closed else average)
        landmarks = tuple(
            Landmark(name, *as_points(np.interp(share, shares, corners)).tolist())
            for name, share in mean.full_arc.landmarks.items()
            if all(name in fit.curve.full_arc.landmarks for fit in found)
        )
        outline = Outline(
            without_repeats(as_points(corners[:-1] if closed else corners), closed), closed, landmarks
        )
        return curve_of(Arc(ArcLengthCurve.along(outline), 0.0, 1.0, self._cyclic), self._settings)

    def _faces_of(self, outline: Outline) -> list[_Face]:
        """With the mirror image, if that counts, in an order that is the same whichever is given."""
        self._progress.check()
        outlines = [outline, mirrored(outline)] if self._settings["mirror"] else [outline]
        arcs = (Arc.of(each, self._cyclic, rotates(self._settings)) for each in outlines)
        faces = (_Face(curve_of(arc, self._settings), bool(number)) for number, arc in enumerate(arcs))
        return sorted(faces, key=lambda face: face.curve.rank)


def karcher_mean(
    outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress
) -> KarcherMean:
    """The Karcher mean: from the medoid, match every outline and average them, until that stops helping."""
    progress.begin("Averaging outlines")
    matched = _MatchedOutlines(outlines, cyclic, settings, progress)
    mean = matched.medoid()
    matched.look_for_symmetry()
    found, least = matched.matched_to(mean), np.inf
    for _ in range(_ROUNDS):
        trial = matched.averaged(mean, found)
        tried = matched.matched_to(trial)
        squares = sum(fit.match.distance**2 for fit in tried)
        if squares < least:
            mean, found = trial, tried
        if squares >= _MIN_IMPROVEMENT * least:
            break
        least = squares
    lie = Lie.of(np.array([fit.match.turn for fit in found]), np.array([fit.is_mirrored for fit in found]))
    return KarcherMean(mean, np.array([fit.match.distance for fit in found]), lie)


def tangent_space(outlines: Sequence[Outline], cyclic: bool, settings: Settings, progress: Progress) -> Space:
    """The tangent space at the Karcher mean, where each outline is its log map."""
    mean = karcher_mean(outlines, cyclic, settings, progress)
    nodes = np.linspace(0, 1, segments(settings) + 1)
    origin, loop = mean.curve.full_arc.srvf(nodes), mean.curve.full_arc.loop

    def vector(curve: ElasticCurve, match: Match) -> np.ndarray:
        srvf = smooth_srvf(lambda shares: curve.full_arc.at(match.second_at(shares)), nodes, cyclic)
        return log_map(origin, srvf * match.turn).view(float)

    def describe(others: Sequence[Outline], progress: Progress) -> np.ndarray:
        rows: list[np.ndarray] = []
        for first in range(0, len(others), _CHUNK):
            matched = _MatchedOutlines(others[first : first + _CHUNK], cyclic, settings, progress)
            rows += (vector(fit.curve, fit.match) for fit in matched.matched_to(mean.curve))
        return np.array(rows)

    def draw(row: np.ndarray) -> np.ndarray:
        srvf = exp_map(origin, np.ascontiguousarray(row).view(complex))
        corners = polygon_of(project_to_closed(srvf))[:-1] if loop else polygon_of(srvf)
        return as_points(mean.lie(corners, loop))

    return Space(describe(outlines, progress), describe, draw)
