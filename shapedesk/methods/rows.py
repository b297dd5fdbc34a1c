"""What makes an embedding quick to update: remembered rows, and samples that an edit seldom changes."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from shapedesk.core.parallel import in_parallel, serial_blas
from shapedesk.core.progress import Progress
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import ArcLengthCurve

_CHUNK = 32


def remembered(
    outlines: Sequence[Outline], key: Hashable, rows_of: Callable[[list[Outline]], Sequence[np.ndarray]]
) -> np.ndarray:
    """A row for each outline. Only the new ones are computed. `key` holds all else that a row depends on."""
    known = _memory(key)
    rows = {outline: known.get(outline) for outline in outlines}
    if new := [outline for outline, row in rows.items() if row is None]:
        for outline, row in zip(new, rows_of(new), strict=True):
            rows[outline] = known[outline] = row
    return np.array([rows[outline] for outline in outlines])


def described(
    outlines: Sequence[Outline], key: Hashable, describe: Callable[[Outline], np.ndarray], progress: Progress
) -> np.ndarray:
    """`remembered`, with the new rows shared among the cores."""

    def rows_of(new: list[Outline]) -> list[np.ndarray]:
        chunks = (new[first : first + _CHUNK] for first in range(0, len(new), _CHUNK))
        with serial_blas():
            parts = in_parallel(lambda chunk: list(map(describe, chunk)), chunks, progress)
            return [row for part in parts for row in part]

    return remembered(outlines, key, rows_of)


def steady_sample(outlines: Sequence[Outline], most: int) -> np.ndarray:
    """The positions of some outlines of distinct shapes, as good as drawn at random.

    A hash of the shape picks them, so order, pose and face have no say, and an edit changes at most one.
    """
    moments = remembered(outlines, _second_moment, lambda new: list(map(_second_moment, new)))
    distinct, first = np.unique(moments.round(12), return_index=True)
    return first[np.sort(np.argsort(distinct * 1e5 % 1)[:most])]


def _second_moment(outline: Outline) -> np.ndarray:
    """The mean squared distance from the centroid, along an outline of unit length."""
    curve = ArcLengthCurve.along(outline)
    before, after = curve.path[:-1], curve.path[1:]
    return np.diff(curve.places) @ (np.abs(before + after) ** 2 - (before * after.conj()).real) / 3


@lru_cache(24)
def _memory(key: Hashable) -> WeakKeyDictionary[Outline, np.ndarray]:
    return WeakKeyDictionary()
