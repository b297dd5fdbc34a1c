"""Segment a photograph: tell an object from its backdrop and its shadow, by a graph cut.

Colour alone cannot: a pale foot may match the backdrop and black glaze may match the shadow. Edges alone leak
wherever the two happen to be equally bright. So each small patch has a unary cost from its colour and
texture, and the pairwise cost is low along sharp edges.
"""

import numpy as np
from scipy import ndimage

from shapedesk.core.transparency import on_white
from shapedesk.extraction.field import Field, Grid, Kind, blurred, downscale, downscale_factor
from shapedesk.extraction.photographs.backdrop import Backdrop, find_backdrop
from shapedesk.extraction.photographs.faint import faint_likeness
from shapedesk.extraction.photographs.graph_cut import min_cut, pairwise_cost, watershed
from shapedesk.extraction.photographs.unary import Patches, unary_cost

_PIXELS = 650_000  # at which it is divided. The edge is refined at full size afterwards
_MIDDLE = 127.5
_HIGH_NOISE = 1.2  # levels a pixel, of cloth or a noisy camera. Such a picture is blurred first
_EDGE_LEVELS, _EDGE_NOISE = 1.2, 1.5  # a border costs half at this gradient, plus this times the noise
_FAINT_WEIGHT = 0.3  # of a pixel's likeness, beside a pixel of border
_MIN_BORDER_COST = 0.025  # what even the sharpest edge costs, so that a short border beats a ragged one


def photograph_field(pixels: np.ndarray, grid: Grid) -> Field:
    """Segment a photograph into a field with the object above the middle level and the rest below.

    Each side is graded by its distance from the backdrop's colour. So a lower threshold takes in what was
    nearly object, and a higher one gives up what only just was.
    """
    factor = downscale_factor(pixels, _PIXELS)
    colours = unblurred = opponent_colours(on_white(downscale(pixels, factor)))
    gradient = gradient_magnitude(colours)
    backdrop = find_backdrop(colours, gradient)
    if backdrop.noise > _HIGH_NOISE:
        colours = np.array([blurred(blurred(channel)) for channel in colours])
        gradient = gradient_magnitude(colours)
        backdrop = find_backdrop(colours, gradient)
    patches = _patches(gradient, backdrop.certain, backdrop.noise)
    inside = min_cut(unary_cost(colours, gradient, backdrop, patches), patches.pairwise).take(patches.labels)
    likeness = faint_likeness(unblurred, inside.mean())
    if likeness is None:
        unlike = _backdrop_distance(colours, backdrop)
    else:
        unlike = (likeness / 1.5).clip(0, 1)
        patches = _patches(gradient, ndimage.uniform_filter(likeness, 15) < 0.1, backdrop.noise)
        leanings = np.bincount(patches.labels.ravel(), (likeness - 0.5).clip(-0.5, 0.5).ravel())
        inside = min_cut(_FAINT_WEIGHT * leanings, patches.pairwise).take(patches.labels)
    levels = np.where(inside, 128 + 127 * unlike * unlike * unlike, 127 * unlike).astype(np.uint8)
    return Field(levels, grid.window(0, 0, factor), _MIDDLE, Kind.PHOTOGRAPH)


def _patches(gradient: np.ndarray, outside: np.ndarray, noise: float) -> Patches:
    labels, minima = watershed(blurred(gradient), outside)
    costs = 1 / (1 + (gradient / np.float32(_EDGE_LEVELS + _EDGE_NOISE * noise)) ** 2)
    pairwise = pairwise_cost(labels, costs + np.float32(_MIN_BORDER_COST), len(minima))
    return Patches(labels, minima, costs, pairwise)


def opponent_colours(pixels: np.ndarray) -> np.ndarray:
    """Lightness, red against green and yellow against blue, a little blurred. A shadow scales all three."""
    if pixels.ndim == 2:
        grey = blurred(pixels.astype(np.float32))
        return np.array([grey, np.zeros_like(grey), np.zeros_like(grey)])
    red, green, blue = (blurred(pixels[..., channel].astype(np.float32)) for channel in range(3))
    return np.array([(red + green + blue) / 3, (red - green) * 0.7, ((red + green) / 2 - blue) * 0.7])


def gradient_magnitude(colours: np.ndarray) -> np.ndarray:
    """The gradient magnitude of the colours. It counts for more in the dark, as it does to the eye."""
    squares = np.zeros_like(colours[0])
    for channel, weight in zip(colours, (0.25, 0.5, 0.5), strict=True):
        squares[1:-1] += weight * (channel[2:] - channel[:-2]) ** 2
        squares[:, 1:-1] += weight * (channel[:, 2:] - channel[:, :-2]) ** 2
    return np.sqrt(squares * 170 / (colours[0] + 50))


def _backdrop_distance(colours: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    """The distance of each pixel from the backdrop's colour, from 0 towards 1."""
    difference = colours - backdrop.everywhere()
    distance = np.sqrt(difference[0] ** 2 + 4 * (difference[1] ** 2 + difference[2] ** 2))
    return distance / (distance + 25)
