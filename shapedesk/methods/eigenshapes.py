"""Eigenshapes: principal components of aligned coordinates."""

from collections.abc import Sequence

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import as_complex, as_points
from shapedesk.methods.registry import Settings
from shapedesk.methods.space import Space, aligned_space, laid_over_mean


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    """Fit the space, whose features are x1, y1, x2, y2 and so on, at a centroid size of 1."""
    return aligned_space(
        outlines, settings, progress, _coordinates, lambda row: as_complex(row.reshape(-1, 2))
    )


def aligned_coordinates(
    outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET
) -> np.ndarray:
    """The aligned points as [outline, point, x or y], at a centroid size of 1, lying as most do."""
    alignment, aligned = laid_over_mean(outlines, settings, progress)
    return as_points(alignment.as_given(aligned)) / np.sqrt(settings["points"])


def _coordinates(curves: np.ndarray, closed: bool) -> np.ndarray:
    return as_points(curves).reshape(len(curves), -1) / np.sqrt(curves.shape[1])
