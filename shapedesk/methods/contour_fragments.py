"""Describe an outline by how closely it holds each of many prototype pieces of edge, at several lengths.

A piece is the directions of its eight chords, and where it lies from the centroid. The prototypes are drawn
from the collection. Nothing is aligned, so a lobe, a tang or a lip counts wherever it is. This is close to
the bag of contour fragments of Wang et al. (2014).
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.procrustes import sort_key, standardised
from shapedesk.geometry.sampling import sample_by_shape
from shapedesk.geometry.start import sampled
from shapedesk.methods.registry import METHODS, Settings, rotates
from shapedesk.methods.simd import minimum, multiply_add, store, vectors_of
from shapedesk.methods.space import Space, rows_by
from shapedesk.methods.waiting import compiling

_LENGTHS, _CHORDS = 7, 8
_NUMBERS = 2 * (_CHORDS + 2)  # that describe a piece
_LANES = 32  # prototypes that are measured at once
_load, _broadcast = vectors_of(_LANES)
_MOST_DONORS = 160  # the outlines that the prototypes are cut from
_FOR_SPREAD = 16  # one piece in so many of theirs gives the spread of forms
# Beside a piece's form, whose spread is 1: the weights of its place, and of its heading if that counts.
_PLACE, _HEADING = 0.7, 0.7
_NEAR = 0.005  # a squared distance below which fits are equally good
# Floors on the spreads of forms and of fits. Where all are alike, a tracing's grain must not be magnified.
_LEAST_FORM, _LEAST_SPREAD = 0.1, 0.08


class _Prototypes(NamedTuple):
    weights: np.ndarray  # [length, number]
    pieces: np.ndarray  # [length, number, prototype]: weighted, and padded to whole vectors


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    compiling(warm_up, progress)
    donors = [outlines[at] for at in sample_by_shape(outlines, _MOST_DONORS)]
    describe = partial(rows_by, partial(_rows, prototypes=_prototypes(donors, settings), settings=settings))
    rows = describe(outlines, progress).astype(float)
    mean, spread = rows.mean(axis=0), np.sqrt((rows.var(axis=0) + _LEAST_SPREAD**2) * rows.shape[1])
    return Space(
        (rows - mean) / spread, lambda others, progress: (describe(others, progress) - mean) / spread
    )


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    triangle, settings = [Outline.of([(0, 0), (2, 0), (0, 1)])], METHODS["contour-fragments"].settings()
    _rows(triangle, _prototypes(triangle, settings), settings)


def _faces(outline: Outline, settings: Settings) -> list[np.ndarray]:
    faces = [outline, mirrored(outline)] if settings["mirror"] else [outline]
    return [standardised(sampled(face, settings["points"], rotates(settings))) for face in faces]


def _prototypes(donors: Sequence[Outline], settings: Settings) -> _Prototypes:
    """The donors give one in turn, from a face that does not depend on which is up."""
    curves = [min(_faces(each, settings), key=partial(sort_key, rotate=rotates(settings))) for each in donors]
    count, random = settings["prototypes"], np.random.default_rng(0)
    turns = np.arange(count) * len(donors) // count
    found = _Prototypes(
        np.empty((_LENGTHS, _NUMBERS), np.float32),
        np.zeros((_LENGTHS, _NUMBERS, -(-count // _LANES) * _LANES), np.float32),
    )
    for length in range(_LENGTHS):
        pieces = [pieces_of(curve, donor.closed, length) for curve, donor in zip(curves, donors, strict=True)]
        forms = np.concatenate([each[::_FOR_SPREAD, : 2 * _CHORDS] for each in pieces])
        form = 1 / np.sqrt(forms.var(axis=0).sum() + _LEAST_FORM**2)
        found.weights[length] = np.repeat([*[form] * _CHORDS, _PLACE, _HEADING * (not rotates(settings))], 2)
        chosen = [pieces[turn][random.integers(len(pieces[turn]))] for turn in turns]
        found.pieces[length, :, :count] = (chosen * found.weights[length]).T
    return found


def _rows(outlines: Sequence[Outline], prototypes: _Prototypes, settings: Settings) -> np.ndarray:
    squares = np.empty((len(outlines), 1 + settings["mirror"], *prototypes.pieces.shape[::2]), np.float32)
    for outline, of_faces in zip(outlines, squares, strict=True):
        for curve, found in zip(_faces(outline, settings), of_faces, strict=True):
            _least_squares(curve, outline.closed, *prototypes, found)
    return np.log(squares.mean(axis=1)[..., : settings["prototypes"]] + _NEAR).reshape(len(outlines), -1)


@kernel
def pieces_of(curve: np.ndarray, closed: bool, length: int) -> np.ndarray:
    """A row for each piece: the x and y of its chords' directions, of its place and of its heading.

    The longest, of the last `length`, are half of the curve, and each length before is half of the next.
    """
    size = len(curve)
    step = max(size // (_CHORDS << (_LENGTHS - length)), 1)
    span, stride = _CHORDS * step, max(size // (512 if step <= size // 256 else 256), 1)
    path, chords = np.empty(size + span, np.complex64), np.empty(size + span, np.complex64)
    for at in range(size + span):
        path[at] = curve[at if at < size else at - size]
    for at in range(size + span - step):
        chords[at] = _unit(path[at + step] - path[at])
    pieces = np.empty((-(-(size if closed else size - span) // stride), _NUMBERS), np.float32)
    for piece in range(len(pieces)):
        start, total = piece * stride, np.complex64(0)
        for chord in range(_CHORDS):
            total += chords[start + chord * step]
        heading, middle = _unit(total), path[start + span // 2]
        place = (path[start] + middle + middle + path[start + span]) * np.float32(0.25)
        for pair in range(_CHORDS + 1):
            turned = (chords[start + pair * step] if pair < _CHORDS else place) * heading.conjugate()
            pieces[piece, 2 * pair], pieces[piece, 2 * pair + 1] = turned.real, turned.imag
        pieces[piece, -2], pieces[piece, -1] = heading.real, heading.imag
    return pieces


@kernel
def _least_squares(
    curve: np.ndarray, closed: bool, weights: np.ndarray, prototypes: np.ndarray, found: np.ndarray
) -> None:
    """Set `found[length, prototype]` to the squared distance to the curve's nearest piece."""
    count = prototypes.shape[2]
    for length in range(_LENGTHS):
        pieces, theirs = pieces_of(curve, closed, length), prototypes[length]
        for piece in range(len(pieces)):
            for number in range(_NUMBERS):
                pieces[piece, number] *= weights[length, number]
        for first in range(0, count, _LANES):
            least = _broadcast(np.float32(np.inf))
            for piece in range(len(pieces)):
                square = _broadcast(np.float32(0))
                for number in range(_NUMBERS):
                    gap = _load(theirs, number * count + first) - pieces[piece, number]
                    square = multiply_add(gap, gap, square)
                least = minimum(least, square)
            store(found, length * count + first, least)


@inner_kernel
def _unit(step: np.complex64) -> np.complex64:
    return step * (np.float32(1) / np.sqrt(step.real * step.real + step.imag * step.imag + np.float32(1e-18)))
