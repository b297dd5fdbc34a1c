"""Estimate the height and the capacity of the vessel that a sherd came from."""

from collections.abc import Sequence

import numpy as np

from shapedesk.analyses.learning.prediction import Estimate
from shapedesk.geometry.measurements import capacity_of
from shapedesk.project.item import Item
from shapedesk.workflows.measurements import scale_in

# How far, on a log scale, a vessel differs from a parallel that its sherd fits.
_HEIGHT_SPREAD, _CAPACITY_SPREAD = 0.08, 0.16
_DEVIATES = np.array(
    [-1.65, -1.04, -0.67, -0.39, -0.13, 0.13, 0.39, 0.67, 1.04, 1.65]
)  # of a normal's deciles


class WholeSizes:
    """The sizes of the whole vessels among some objects, in their own coordinates."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._heights, self._capacities = np.full((2, len(items)), np.nan)
        for row, item in enumerate(items):
            if item.whole and not (item.section and item.section.is_floor_guessed):
                self._heights[row] = np.ptp(
                    (item.section.ring if item.section else item.outline.points)[:, 1]
                )
                self._capacities[row] = (item.section and capacity_of(item.section)) or np.nan

    def estimate(
        self, sherd: Item, placements: np.ndarray, weights: np.ndarray
    ) -> tuple[Estimate | None, Estimate | None]:
        """Height and capacity, from the vessels scaled to the sherd. `weights` are their probabilities."""
        rows = np.flatnonzero(weights > 1e-3 * weights.max())
        scales = np.hypot(placements[rows, 0, 0], placements[rows, 1, 0])
        heights = self._heights[rows] / scales * (sherd.scale or 1)
        litres = self._capacities[rows] * ((scale_in(sherd, "dm") or np.nan) / scales) ** 3
        return _estimate(heights, weights[rows], _HEIGHT_SPREAD), _estimate(
            litres, weights[rows], _CAPACITY_SPREAD
        )


def _estimate(values: np.ndarray, weights: np.ndarray, spread: float) -> Estimate | None:
    is_known = values > 0
    if weights[is_known].sum() < 0.5 * weights.sum():
        return None
    mixed = np.outer(values[is_known], np.exp(spread * _DEVIATES)).ravel()
    order = mixed.argsort()
    shares = np.repeat(weights[is_known], len(_DEVIATES))[order]
    below = (shares.cumsum() - shares / 2) / shares.sum()
    return Estimate(*np.interp([0.5, 0.05, 0.95], below, mixed[order]).tolist())
