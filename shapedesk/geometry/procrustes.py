"""Procrustes superimposition of outlines, over position, size, rotation, start point and face."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.facing import EXEMPLARS, Facing
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.start import sampled

_STARTS_PER_POINT = 4
_CHUNK = 256


def standardised(curves: np.ndarray) -> np.ndarray:
    """Complex curves, centred and with a root mean square radius of 1."""
    count = curves.shape[-1]
    centred = curves - curves.sum(axis=-1, keepdims=True) / count
    return centred * np.sqrt(count / np.vecdot(centred, centred).real)[..., None]


def unit_phase(values: np.ndarray | complex | np.number) -> np.ndarray:
    """Complex numbers scaled to a modulus of 1. One that is nearly zero gives 1."""
    size = np.abs(values)
    return np.where(size > 1e-9, values / np.maximum(size, 1e-9), 1)


@cache
def _ramp(first: float, last: float, count: int) -> np.ndarray:
    return np.linspace(first, last, count)


def canonical_rotation(curve: np.ndarray) -> complex:
    """The rotation, as a complex factor, that puts a centred curve's farthest point at the top."""
    farthest = (np.abs(curve) * _ramp(1, 0.99, len(curve))).argmax()
    return complex(1j * abs(curve[farthest]) / curve[farthest])


def sort_key(curve: np.ndarray, rotate: bool) -> float:
    """A number that orders shapes, and depends on neither position, size nor name."""
    weights = np.sqrt(_ramp(1, 2, len(curve)))
    shape = np.abs(curve) @ weights**3
    posed = curve * canonical_rotation(curve) if rotate else curve
    return float(shape + (posed @ weights * (0.6 + 0.8j)).real)


def superimpose(
    curves: np.ndarray, references: np.ndarray, closed: bool, rotate: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The curves fitted to the references point for point, and the rotation that each was given.

    Closed curves may have several times the references' points, which gives more starts to choose from.
    """
    count = references.shape[-1]
    if closed:
        dense = curves.shape[-1]
        spectra = np.fft.fft(curves) * np.tile(np.fft.fft(references).conj(), dense // count)
        overlap = np.fft.ifft(spectra)
        fit = np.abs(overlap) if rotate else overlap.real
        # A symmetric shape fits equally well in two ways. The earlier start wins, and rounding has no say.
        starts = (fit - np.linspace(0, 1e-5 * count, dense)).argmax(axis=1)
        curves = np.take_along_axis(
            curves, (starts[:, None] + np.arange(0, dense, dense // count)) % dense, 1
        )
    curves = standardised(curves)
    turns = unit_phase((references * curves.conj()).sum(axis=1)) if rotate else np.ones(len(curves), complex)
    return curves * turns[:, None], turns


def finely_sampled(outline: Outline, count: int, rotate: bool) -> np.ndarray:
    """An outline sampled densely enough to `superimpose` on a reference of `count` points."""
    return standardised(sampled(outline, count * _STARTS_PER_POINT if outline.closed else count, rotate))


def reflected(curves: np.ndarray, closed: bool) -> np.ndarray:
    """Mirror images in the vertical. Closed ones keep their first points, and still run anticlockwise."""
    return -(np.roll(curves[..., ::-1], 1, axis=-1) if closed else curves).conj()


@dataclass(frozen=True)
class Lie:
    """How to show a mean, which lies as its own shape dictates, so that it lies as most outlines did."""

    turn: complex
    is_reflected: bool

    @classmethod
    def of(cls, turns: np.ndarray, were_mirrored: np.ndarray) -> "Lie":
        """From what was done to each outline to fit it to the mean."""
        most = bool(were_mirrored.mean() > 0.5)
        return cls(complex(unit_phase(turns[were_mirrored == most].mean().conjugate())), most)

    def __call__(self, curves: np.ndarray, closed: bool) -> np.ndarray:
        return reflected(curves * self.turn, closed) if self.is_reflected else curves * self.turn


class _Faces(NamedTuple):
    """Outlines with their mirror images, if those count, in an order that is the same whichever is given."""

    curves: np.ndarray  # [outline, face, point]
    are_mirrored: np.ndarray  # [outline, face]

    @classmethod
    def of(cls, outlines: Sequence[Outline], count: int, rotate: bool, mirror: bool) -> "_Faces":
        faces = [(each, mirrored(each)) if mirror else (each,) for each in outlines]
        curves = np.array([[finely_sampled(face, count, rotate) for face in each] for each in faces])
        order = np.zeros((len(curves), 1), int)
        if mirror:
            order = np.argsort([[sort_key(curve, rotate) for curve in each] for each in curves])
        return cls(curves[np.arange(len(curves))[:, None], order], order == 1)

    def chosen(self, facing: Facing | None) -> tuple[np.ndarray, np.ndarray]:
        """One face of each, and whether it is the mirror image."""
        each = np.arange(len(self.curves)), facing.faces(self.curves) if facing else 0
        return self.curves[each], self.are_mirrored[each]


@dataclass(frozen=True)
class Alignment:
    """The mean of a generalised Procrustes analysis. The outlines are all closed, or all open."""

    mean: np.ndarray
    closed: bool
    rotate: bool
    facing: Facing | None  # if outlines may be mirrored
    lie: Lie

    @classmethod
    def of(
        cls, outlines: Sequence[Outline], count: int, rotate: bool, mirror: bool, progress: Progress = QUIET
    ) -> tuple["Alignment", np.ndarray]:
        """The alignment, and the outlines aligned by it."""
        closed = outlines[0].closed
        faces = list(_chunks(outlines, count, rotate, mirror, progress))
        facing = Facing.of(_exemplars(faces, rotate), closed, rotate) if mirror else None
        chunks, were_mirrored = [], []
        for each in faces:
            progress.check()
            chunk, are_mirrored = each.chosen(facing)
            chunks.append(chunk)
            were_mirrored.append(are_mirrored)
        curves = [curve[:: len(curve) // count] for chunk in chunks for curve in chunk]
        mean = curves[np.argsort([sort_key(curve, rotate) for curve in curves])[len(curves) // 2]]
        mean = standardised(mean * canonical_rotation(mean) if rotate else mean)
        for rounds_left in reversed(range(6)):
            fits = []
            for chunk in chunks:
                progress.check()
                fits.append(superimpose(chunk, mean, closed, rotate))
            aligned, turns = map(np.concatenate, zip(*fits, strict=True))
            average = aligned.mean(axis=0)
            # Open curves that may not turn can cancel out.
            if (
                not rounds_left
                or np.abs(average).max() < 1e-6
                or np.abs(standardised(average) - mean).max() < 1e-3
            ):
                break
            mean = standardised(average)
        return cls(mean, closed, rotate, facing, Lie.of(turns, np.concatenate(were_mirrored))), aligned

    def aligned(self, outlines: Sequence[Outline], progress: Progress = QUIET) -> np.ndarray:
        """Other outlines, superimposed on the mean."""
        chunks = _chunks(outlines, len(self.mean), self.rotate, bool(self.facing), progress)
        faced = (chunk.chosen(self.facing)[0] for chunk in chunks)
        return np.concatenate([superimpose(each, self.mean, self.closed, self.rotate)[0] for each in faced])

    def as_given(self, curves: np.ndarray) -> np.ndarray:
        """Aligned curves, lying as most of the outlines did."""
        return self.lie(curves, self.closed)


def facing_alike(outlines: Sequence[Outline]) -> list[Outline]:
    """To be shown side by side: those that face the other way from most, as they lie, are mirrored."""
    if len({each.closed for each in outlines}) > 1:
        return list(outlines)
    faces = _Faces.of(outlines, 100, rotate=False, mirror=True)
    _, are_mirrored = faces.chosen(Facing.of(_exemplars([faces], False), outlines[0].closed, False))
    are_odd = are_mirrored != (are_mirrored.mean() > 0.5)
    return [mirrored(each) if is_odd else each for each, is_odd in zip(outlines, are_odd, strict=True)]


def _exemplars(chunks: Sequence[_Faces], rotate: bool) -> np.ndarray:
    """A sample that is chosen by shape, so that the order of the outlines has no say."""
    ranked = sorted(
        (both for each in chunks for both in each.curves), key=lambda both: sort_key(both[0], rotate)
    )
    return np.array([ranked[at] for at in np.unique(np.linspace(0, len(ranked) - 1, EXEMPLARS).astype(int))])


def _chunks(
    outlines: Sequence[Outline], count: int, rotate: bool, mirror: bool, progress: Progress
) -> Iterator[_Faces]:
    for first in range(0, len(outlines), _CHUNK):
        progress.check()
        yield _Faces.of(outlines[first : first + _CHUNK], count, rotate, mirror)
