"""Elliptic Fourier coefficients.

The outlines are laid over their mean first. The usual normalisation by the first ellipse is left out,
because it flips coefficients between similar shapes and is arbitrary for round ones.
"""

from collections.abc import Sequence

import numpy as np
import pyefd

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline, without_repeats
from shapedesk.geometry.procrustes import Alignment
from shapedesk.geometry.resample import path_of
from shapedesk.geometry.start import as_complex, as_points
from shapedesk.methods.registry import Settings, rotates
from shapedesk.methods.space import Space, aligned_space


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    """The features are scaled so that a distance is the root mean square gap between two outlines."""

    def features_of(curves: np.ndarray, closed: bool) -> np.ndarray:
        return np.array([_coefficients(curve, settings["harmonics"]).ravel() for curve in curves]) / np.sqrt(
            2
        )

    def curve_of(row: np.ndarray) -> np.ndarray:
        return as_complex(outline_from(row.reshape(-1, 4) * np.sqrt(2), settings["points"]))

    return aligned_space(outlines, settings, progress, features_of, curve_of)


def coefficients(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> np.ndarray:
    """[outline, harmonic, a b c d] of the aligned outlines: x = a cos + b sin, and y = c cos + d sin."""
    alignment, aligned = Alignment.of(outlines, settings["points"], rotates(settings), progress)
    found = []
    for curve in aligned * alignment.as_given:
        progress.check()
        found.append(_coefficients(curve, settings["harmonics"]))
    return np.array(found)


def harmonic_power(coefficients: np.ndarray) -> np.ndarray:
    """[outline, harmonic]: each harmonic's share of the power of all those given."""
    power = (coefficients**2).sum(axis=-1)
    return power / power.sum(axis=-1, keepdims=True)


def outline_from(coefficients: np.ndarray, points: int = 200) -> np.ndarray:
    """The (points, 2) outline with these [harmonic, a b c d] coefficients."""
    return pyefd.reconstruct_contour(coefficients, num_points=points + 1)[:-1]


def _coefficients(curve: np.ndarray, harmonics: int) -> np.ndarray:
    return pyefd.elliptic_fourier_descriptors(
        path_of(without_repeats(as_points(curve), True), True), harmonics
    )
