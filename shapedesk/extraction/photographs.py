"""Tell an object from its backdrop and its shadow.

Colour alone cannot: a pale foot may match the backdrop and black glaze may match the shadow. Edges alone leak
wherever the two happen to be equally bright. So each small patch leans one way by its colour and texture,
and the outline is the border that best agrees with those leanings while running along sharp edges.
"""

import numpy as np

from shapedesk.extraction.backdrop import Backdrop, find_backdrop
from shapedesk.extraction.field import Field, Grid, Kind, blurred, factor_for, on_white, shrunk
from shapedesk.extraction.leanings import Patches, leanings
from shapedesk.extraction.patches import basins, borders, cheapest_cut

_PIXELS = 650_000
_MIDDLE = 127.5
_COARSE_GRAIN = 1.2  # of cloth or a noisy camera
_ANY_BORDER = 0.025  # what even the sharpest edge costs, so that a short border beats a ragged one


def photograph_field(pixels: np.ndarray, grid: Grid) -> Field:
    """The object lies above the middle level and the rest below, each ranked by unlikeness to the backdrop.

    So a lower threshold takes in what was nearly object, and a higher one gives up what only just was.
    """
    factor = factor_for(pixels, _PIXELS)
    colours = _opponent_colours(on_white(shrunk(pixels, factor)))
    slopes = _slopes(colours)
    backdrop = find_backdrop(colours, slopes)
    if backdrop.grain > _COARSE_GRAIN:
        colours = np.array([blurred(blurred(channel)) for channel in colours])
        slopes = _slopes(colours)
        backdrop = find_backdrop(colours, slopes)
    inside = _object_mask(colours, slopes, backdrop)
    unlike = _unlikeness(colours, backdrop)
    levels = np.where(inside, 128 + 127 * unlike * unlike * unlike, 127 * unlike).astype(np.uint8)
    return Field(levels, grid.window(0, 0, factor), _MIDDLE, Kind.PHOTOGRAPH)


def _object_mask(colours: np.ndarray, slopes: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    labels, hollows = basins(blurred(slopes), backdrop.seen)
    costs = 1 / (1 + (slopes / np.float32(1.2 + 1.5 * backdrop.grain)) ** 2)
    parting = borders(labels, costs + np.float32(_ANY_BORDER), len(hollows))
    patches = Patches(labels, hollows, costs, parting)
    return cheapest_cut(leanings(colours, slopes, backdrop, patches), parting).take(labels)


def _opponent_colours(pixels: np.ndarray) -> np.ndarray:
    """Lightness, red against green and yellow against blue, a little blurred. A shadow scales all three."""
    if pixels.ndim == 2:
        grey = blurred(pixels.astype(np.float32))
        return np.array([grey, np.zeros_like(grey), np.zeros_like(grey)])
    red, green, blue = (blurred(pixels[..., channel].astype(np.float32)) for channel in range(3))
    return np.array([(red + green + blue) / 3, (red - green) * 0.7, ((red + green) / 2 - blue) * 0.7])


def _slopes(colours: np.ndarray) -> np.ndarray:
    """Change of colour from pixel to pixel. It counts for more in the dark, as it does to the eye."""
    squares = np.zeros_like(colours[0])
    for channel, weight in zip(colours, (0.25, 0.5, 0.5), strict=True):
        squares[1:-1] += weight * (channel[2:] - channel[:-2]) ** 2
        squares[:, 1:-1] += weight * (channel[:, 2:] - channel[:, :-2]) ** 2
    return np.sqrt(squares * 170 / (colours[0] + 50))


def _unlikeness(colours: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    """From 0 for the backdrop's own colour towards 1."""
    difference = colours - backdrop.everywhere()
    distance = np.sqrt(difference[0] ** 2 + 4 * (difference[1] ** 2 + difference[2] ** 2))
    return distance / (distance + 25)
