"""Decide what kind of picture this is, and make the field that suits it."""

import numpy as np

from shapedesk.extraction.field import Field, Grid, Kind
from shapedesk.extraction.tones import plain_field


def automatic_field(pixels: np.ndarray, grid: Grid) -> Field:
    plain = plain_field(pixels, grid)
    if plain.dark:
        return Field(255 - plain.levels, grid, 255 - plain.threshold, Kind.SILHOUETTE)
    return Field(plain.levels, grid, plain.threshold, Kind.SILHOUETTE)
