"""A scalar field made from a picture, which a threshold divides into object and backdrop."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
import shapely
from PIL import Image

from shapedesk.core.transparency import on_white


class Kind(Enum):
    """The kind of picture that a field was made from."""

    SILHOUETTE = auto()  # two tones, or an object cut out on transparency
    DRAWING = auto()
    PHOTOGRAPH = auto()
    GREY = auto()  # anything under the plain threshold


@dataclass(frozen=True)
class Grid:
    """Where an array lies in the photograph: its top left corner, and the pixels to each of its cells."""

    left: float
    top: float
    step: float = 1.0

    def positions(self, cells: np.ndarray) -> np.ndarray:
        """Convert (column, row) to (x, y)."""
        return (cells + 0.5) * [self.step, -self.step] + [self.left, self.top]

    def cells(self, positions: np.ndarray) -> np.ndarray:
        """Convert (x, y) to (column, row)."""
        return (positions - [self.left, self.top]) / [self.step, -self.step] - 0.5

    def window(self, row: int, column: int, factor: float = 1) -> "Grid":
        """The grid of a part that starts at a cell, and is perhaps shrunk."""
        return Grid(self.left + column * self.step, self.top - row * self.step, self.step * factor)


@dataclass(frozen=True, eq=False)
class Field:
    """A level from 0 to 255 for each cell. The object lies above the threshold, or below if `dark`."""

    levels: np.ndarray
    grid: Grid
    threshold: float  # the automatic one
    kind: Kind
    dark: bool = False

    def mask(self, threshold: float) -> np.ndarray:
        """A mask of the cells that are object at this threshold."""
        whole = int(np.floor(threshold))
        return self.levels <= whole if self.dark else self.levels > whole

    def within(self, corners: np.ndarray) -> "Field":
        """The part between a top left and a bottom right position."""
        (left, top), (right, bottom) = np.rint(self.grid.cells(corners) + 0.5).astype(int).clip(0)
        return replace(self, levels=self.levels[top:bottom, left:right], grid=self.grid.window(top, left))

    def inside(self, region: shapely.Polygon) -> "Field":
        """The part round a region, with backdrop in place of whatever lies outside it."""
        left, bottom, right, top = region.buffer(2 * self.grid.step, quad_segs=1).bounds
        part = self.within(np.array([[left, top], [right, bottom]]))
        x, y = part.grid.positions(np.indices(part.levels.shape)[::-1].transpose(1, 2, 0)).transpose(2, 0, 1)
        backdrop = np.uint8(255 if self.dark else 0)
        return replace(part, levels=np.where(shapely.contains_xy(region, x, y), part.levels, backdrop))

    @cached_property
    def histogram(self) -> np.ndarray:
        return histogram_of(self.levels)

    @cached_property
    def rough(self) -> "Field":
        """A copy that is small enough to be traced while a slider moves."""
        factor = downscale_factor(self.levels, 250_000)
        return replace(self, levels=downscale(self.levels, factor), grid=self.grid.window(0, 0, factor))


def histogram_of(levels: np.ndarray) -> np.ndarray:
    return np.array(Image.fromarray(levels).histogram())


def downscale_factor(pixels: np.ndarray, most: float) -> int:
    """The least whole factor that shrinks a picture to about `most` pixels."""
    return max(1, int(np.ceil(np.sqrt(pixels.shape[0] * pixels.shape[1] / most) - 0.1)))


def downscale(pixels: np.ndarray, factor: int) -> np.ndarray:
    """Shrink a picture by averaging squares of pixels, in bands, so that no full-size copy is made."""
    if factor == 1:
        return pixels
    band = 64 * factor
    rows = range(0, len(pixels), band)
    return np.concatenate([np.asarray(Image.fromarray(pixels[at : at + band]).reduce(factor)) for at in rows])


def blurred(values: np.ndarray) -> np.ndarray:
    """Blur floats with a 3 x 3 binomial filter. scipy's `correlate1d` takes a quarter longer."""
    padded = np.pad(values, 1, mode="edge")
    rows = padded[:-1] + padded[1:]
    rows = rows[:-1] + rows[1:]
    both = rows[:, :-1] + rows[:, 1:]
    return (both[:, :-1] + both[:, 1:]) / 16


def grey_of(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else np.asarray(Image.fromarray(on_white(pixels)).convert("L"))


def border_of(array: np.ndarray, depth: int = 1) -> np.ndarray:
    """The cells along the four sides of an array, in one row."""
    sides = (array[:depth], array[-depth:], array[:, :depth], array[:, -depth:])
    return np.concatenate([side.reshape(-1, *array.shape[2:]) for side in sides])
