"""Elliptic Fourier coefficients: x = a cos + b sin and y = c cos + d sin, for each harmonic.

The outlines are laid over their mean first. The usual normalisation by the first ellipse is left out,
because it flips coefficients between similar shapes and is arbitrary for round ones.
"""

from collections.abc import Sequence

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import as_complex, as_points
from shapedesk.methods.registry import Settings
from shapedesk.methods.space import Space, aligned_space, laid_over_mean


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    """Fit the space, scaled so that a distance is the root mean square gap between two outlines."""

    def features_of(curves: np.ndarray, closed: bool) -> np.ndarray:
        return _coefficients(curves, settings["harmonics"]).reshape(len(curves), -1) / np.sqrt(2)

    def curve_of(row: np.ndarray) -> np.ndarray:
        return as_complex(outline_from(row.reshape(-1, 4) * np.sqrt(2), settings["points"]))

    return aligned_space(outlines, settings, progress, features_of, curve_of)


def coefficients(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> np.ndarray:
    """The aligned coefficients as [outline, harmonic, a b c d], at a root mean square radius of 1."""
    alignment, aligned = laid_over_mean(outlines, settings, progress)
    return _coefficients(alignment.as_given(aligned), settings["harmonics"])


def harmonic_power(coefficients: np.ndarray) -> np.ndarray:
    """Each harmonic's share of the power of all those given, as [outline, harmonic]."""
    power = (coefficients**2).sum(axis=-1)
    return power / power.sum(axis=-1, keepdims=True)


def outline_from(coefficients: np.ndarray, points: int = 200) -> np.ndarray:
    """The (points, 2) outline with these [harmonic, a b c d] coefficients."""
    angles = 2 * np.pi * np.outer(np.arange(points) / points, np.arange(1, len(coefficients) + 1))
    return np.cos(angles) @ coefficients[:, ::2] + np.sin(angles) @ coefficients[:, 1::2]


def _coefficients(curves: np.ndarray, harmonics: int) -> np.ndarray:
    """The coefficients of equally spaced points, by one FFT. The sinc² joins them with straight lines."""
    count, orders = curves.shape[1], np.arange(1, harmonics + 1)
    spectra = np.fft.fft(as_points(curves), axis=1)[:, orders % count]
    spectra *= (2 / count * np.sinc(orders / count) ** 2)[:, None]
    return as_points(spectra.conj()).reshape(len(curves), harmonics, 4)
