"""An outlier score for each outline of a collection. Classes play no part."""

from collections.abc import Sequence

import numpy as np

from shapedesk.geometry.curves import evenly
from shapedesk.geometry.euclidean import squared_distances
from shapedesk.geometry.outline import Outline

ODD = 0.5  # the oddness from which an outline is "unlike the rest"
_MIN_OUTLINES = 8
_MAX_COMPARED = 4000
_POINTS, _HARMONICS = 128, 16


def oddness(outlines: Sequence[Outline]) -> np.ndarray:
    """For each outline, 0 if it has neighbours as close as most have, rising to 1 if it is far from all.

    It ignores position, size, rotation, reflection and the first point. Time grows in step with the number
    of outlines, since in a very large collection neighbours are sought in an even sample.
    """
    count = len(outlines)
    if count < _MIN_OUTLINES:
        return np.zeros(count)
    spectra = np.array([_spectrum(outline) for outline in outlines])
    others = spectra[:: -(-count // _MAX_COMPARED)]
    distances = np.empty(count)
    for start in range(0, count, 500):  # three times as fast as scipy's KDTree, in these 32 dimensions
        squares = squared_distances(spectra[start : start + 500], others)
        # The nearest is the outline itself, and the next may be another view with the same fault.
        nearest = np.partition(squares, 3, axis=1)[:, :4]
        distances[start : start + 500] = np.sqrt(nearest).sum(axis=1) / 3
    usual = max(float(np.quantile(distances, 0.75)), 0.01)
    return np.clip((distances / usual - 1.5) / 3, 0, 1)


def review_rank(quality: float | None, odd: float) -> float:
    """Return the key that sorts outlines worst first. It is never shown, since it is not the quality."""
    return (1.0 if quality is None else quality) * (1 - 0.5 * odd)


def _spectrum(outline: Outline) -> np.ndarray:
    """Fourier amplitudes of the outline, weighted so that a lost foot counts beside overall proportions."""
    points = outline.points if outline.closed else np.concatenate([outline.points, outline.points[-2:0:-1]])
    amplitudes = np.abs(np.fft.fft(evenly(points, _POINTS, True) @ [1, 1j]))
    orders = np.r_[1 : _HARMONICS + 1, -_HARMONICS:0]
    return amplitudes[orders] * np.sqrt(np.abs(orders)) / np.linalg.norm(amplitudes[orders])
