"""Describe an outline by how closely it holds each of many prototype pieces of edge, at several lengths.

A piece is the directions of its eight chords, and where it lies from the centroid. The prototypes are drawn
from the collection. Nothing is aligned, so a lobe, a tang or a lip counts wherever it is. This is close to
the bag of contour fragments of Wang et al. (2014).
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.procrustes import sort_key, standardised
from shapedesk.geometry.sampling import sample_by_shape
from shapedesk.geometry.start import sampled
from shapedesk.methods.registry import Settings, rotates
from shapedesk.methods.space import Space, rows_by

LENGTHS = 2.0 ** np.arange(-7, 0)  # of the pieces, as shares of the whole outline
_CHORDS = 8
_MOST_DONORS = 160  # the outlines that the prototypes are cut from
_FOR_SPREAD = 16  # one piece in so many of theirs gives the spread of forms
# Beside a piece's form, whose spread is 1: the weights of its place, and of its heading if that counts.
_PLACE, _HEADING = 0.7, 0.7
_NEAR = 0.02  # a squared distance below which fits are equally good
# Floors on the spreads of forms and of fits. Where all are alike, a tracing's grain must not be magnified.
_LEAST_FORM, _LEAST_SPREAD = 0.35, 0.25


class _Prototypes(NamedTuple):
    """Those of one length."""

    weights: np.ndarray  # for each number of a piece
    pieces: np.ndarray  # weighted


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    donors = [outlines[at] for at in sample_by_shape(outlines, _MOST_DONORS)]
    curves = [(_faces(donor, settings)[0], donor.closed) for donor in donors]
    prototypes = [_prototypes(curves, length, settings) for length in LENGTHS]
    describe = partial(rows_by, partial(_row, prototypes=prototypes, settings=settings))
    rows = describe(outlines, progress).astype(float)
    mean, spread = rows.mean(axis=0), np.sqrt((rows.var(axis=0) + _LEAST_SPREAD**2) * rows.shape[1])
    return Space(
        (rows - mean) / spread, lambda others, progress: (describe(others, progress) - mean) / spread
    )


def pieces_of(curve: np.ndarray, closed: bool, length: float) -> np.ndarray:
    """A row for each piece: the x and y of its chords' directions, of its place and of its heading."""
    step = max(round(length * len(curve) / _CHORDS), 1)
    span, stride = _CHORDS * step, max(len(curve) // (512 if step <= len(curve) // 256 else 256), 1)
    path = np.concatenate([curve, curve[:span]]) if closed else curve
    starts = np.arange(0, len(path) - span, stride)
    pieces = np.zeros((len(starts), _CHORDS + 2), np.complex64)
    pieces[:, :_CHORDS] = _unit(path[step:] - path[:-step])[starts[:, None] + np.arange(0, span, step)]
    pieces[:, -2] = (path[starts] + 2 * path[starts + span // 2] + path[starts + span]) / 4
    heading = _unit(pieces[:, :_CHORDS] @ np.ones(_CHORDS, np.complex64))
    pieces *= heading.conj()[:, None]
    pieces[:, -1] = heading
    return pieces.view(np.float32)


def _faces(outline: Outline, settings: Settings) -> list[np.ndarray]:
    """In an order that does not depend on which is up."""
    faces = [outline, mirrored(outline)] if settings["mirror"] else [outline]
    curves = [standardised(sampled(face, settings["points"], rotates(settings))) for face in faces]
    return sorted(curves, key=lambda curve: sort_key(curve, rotates(settings))) if faces[1:] else curves


def _prototypes(curves: Sequence[tuple[np.ndarray, bool]], length: float, settings: Settings) -> _Prototypes:
    """The donors give one in turn."""
    pieces = [pieces_of(curve, closed, length) for curve, closed in curves]
    forms = np.concatenate([each[::_FOR_SPREAD, : 2 * _CHORDS] for each in pieces])
    form = 1 / np.sqrt(forms.var(axis=0).sum() + _LEAST_FORM**2)
    weights = np.repeat([*[form] * _CHORDS, _PLACE, _HEADING * (not rotates(settings))], 2).astype(np.float32)
    random = np.random.default_rng(round(1 / length))
    turns = np.arange(settings["prototypes"]) * len(pieces) // settings["prototypes"]
    chosen = np.array([pieces[turn][random.integers(len(pieces[turn]))] for turn in turns])
    return _Prototypes(weights, chosen * weights)


def _row(outline: Outline, prototypes: Sequence[_Prototypes], settings: Settings) -> np.ndarray:
    squares = [_least_squares(face, outline.closed, prototypes) for face in _faces(outline, settings)]
    return np.log(np.mean(squares, axis=0) + _NEAR)


def _least_squares(curve: np.ndarray, closed: bool, prototypes: Sequence[_Prototypes]) -> np.ndarray:
    """The squared distance from each prototype to the curve's nearest piece."""
    found = []
    for length, (weights, theirs) in zip(LENGTHS, prototypes, strict=True):
        mine = pieces_of(curve, closed, length) * weights
        # One matrix product finds the nearest. Its distance is then measured without the product's rounding.
        fits = np.c_[theirs, np.ones(len(theirs), np.float32)] @ np.c_[mine, np.vecdot(mine, mine) / -2].T
        gaps = mine[fits.argmax(axis=1)] - theirs
        found.append(np.vecdot(gaps, gaps))
    return np.concatenate(found)


def _unit(steps: np.ndarray) -> np.ndarray:
    return steps * (1 / np.maximum(np.abs(steps), 1e-9))
