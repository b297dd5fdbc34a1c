"""Pictures that one threshold can divide: silhouettes, cut-outs, and anything in the plain mode."""

import numpy as np

from shapedesk.extraction.field import Field, Grid, Kind, frame_of, grey_of, histogram_of

LEVELS = np.arange(256)


def plain_field(pixels: np.ndarray, grid: Grid) -> Field:
    """Grey levels, divided where Otsu's method says."""
    grey = grey_of(pixels)
    threshold = otsu(histogram_of(grey))
    return Field(grey, grid, threshold, Kind.GREY, dark=_backdrop_is_light(grey > threshold))


def otsu(counts: np.ndarray) -> float:
    """Midway between the means of the two groups of levels that differ most."""
    below, sums = np.cumsum(counts, dtype=float), np.cumsum(counts * LEVELS, dtype=float)
    above = below[-1] - below
    low, high = sums / np.maximum(below, 1), (sums[-1] - sums) / np.maximum(above, 1)
    best = (below * above * (high - low) ** 2).argmax()
    return float(np.floor((low[best] + high[best]) / 2) + 0.5)


def _backdrop_is_light(light: np.ndarray) -> bool:
    """The corners decide, since an object may fill most of each side. The sides break a tie."""
    reach = max(1, min(light.shape) // 100)
    ends = (slice(reach), slice(-reach, None))
    corners = np.mean([light[rows, columns].mean() for rows in ends for columns in ends])
    return bool(2 * corners + frame_of(light).mean() > 1.5)
