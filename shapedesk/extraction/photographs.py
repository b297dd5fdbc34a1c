"""Tell an object from its backdrop and its shadow.

Colour alone cannot: a pale foot may match the backdrop and black glaze may match the shadow. Edges alone leak
wherever the two happen to be equally bright. So each small patch leans one way by its colour and texture,
and the outline is the border that best agrees with those leanings while running along sharp edges.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from shapedesk.extraction.backdrop import Backdrop, find_backdrop, tint
from shapedesk.extraction.field import Field, Grid, Kind, blurred, factor_for, on_white, shrunk
from shapedesk.extraction.patches import basins, borders, cheapest_cut

_PIXELS = 650_000
_MIDDLE = 127.5

# What one pixel is worth, where one pixel of border through a featureless place costs 1.
_PLAINLY_OBJECT = 0.25
_PLAINLY_BACKDROP = -0.04
_SHADOW = -0.008
_GREY_OBJECT = 0.03


def photograph_field(pixels: np.ndarray, grid: Grid) -> Field:
    """The object lies above the middle level and the rest below, each ranked by unlikeness to the backdrop.

    So a lower threshold takes in what was nearly object, and a higher one gives up what only just was.
    """
    factor = factor_for(pixels, _PIXELS)
    colours = _opponent_colours(on_white(shrunk(pixels, factor)))
    slopes = _slopes(colours)
    backdrop = find_backdrop(colours, slopes)
    labels, hollows = basins(blurred(slopes), backdrop.seen)
    sharp = 1.2 + 1.5 * backdrop.grain
    costs = 1 / (1 + (slopes / np.float32(sharp)) ** 2)
    parting = borders(labels, costs + np.float32(0.004), len(hollows))

    # A patch is judged by its calm middle, since its rim is mixed with its neighbours.
    inner = np.flatnonzero(labels)
    patch, weights = labels.take(inner), costs.take(inner)
    totals = np.maximum(np.bincount(patch, weights, len(hollows)), 1e-12)
    roughness = np.abs(colours[0] - blurred(blurred(colours[0])))
    *found, texture = (
        np.bincount(patch, each.take(inner) * weights, len(hollows)) / totals
        for each in (*colours, roughness)
    )
    areas = np.bincount(patch, minlength=len(hollows))
    expected = backdrop.at(*np.divmod(hollows, labels.shape[1]))
    usual = float(roughness[backdrop.seen][::7].mean())
    leanings = _leanings(np.array(found), expected, texture / (2 * usual + 0.25), backdrop)
    inside = cheapest_cut(_with_grey_objects(leanings, areas, parting) * areas, parting).take(labels)

    unlike = _unlikeness(colours, backdrop)
    levels = (127 * unlike + 128 * inside).astype(np.uint8)
    return Field(levels, grid.window(0, 0, factor), _MIDDLE, Kind.PHOTOGRAPH)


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


def _ramp(values: np.ndarray, start: float | np.ndarray, end: float | np.ndarray) -> np.ndarray:
    return np.clip((values - start) / (end - start), 0, 1)


def _leanings(found: np.ndarray, expected: np.ndarray, texture: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    """How strongly each patch says object. No shadow changes the hue, brightens, or is rough or black."""
    noise = 2.5 * backdrop.grain
    lighter, shade = found[0] - expected[0], (found[0] + 8) / (expected[0] + 8)
    hue_noise = 3 + noise / 2 + 0.04 * np.maximum(-lighter, 0) + 0.12 * np.hypot(*expected[1:])
    light_noise = 4 + noise + 0.1 * expected[0]
    signs = [
        _ramp(tint(found, expected), hue_noise, 3.5 * hue_noise),
        0.5 * _ramp(lighter, light_noise, 3 * light_noise),
        0.4 * _ramp(shade, 0.42, 0.2) + 0.04 * _ramp(shade, 0.55, 0.45),
        0.2 * _ramp(texture, 1, 3),
    ]
    evidence = np.max(signs, axis=0)
    against = _SHADOW + (_PLAINLY_BACKDROP - _SHADOW) * _ramp(-lighter, 2 * light_noise, light_noise / 2)
    return _PLAINLY_OBJECT * evidence + against * _ramp(evidence, 0.15, 0) * _ramp(shade, 0.5, 0.62)


def _with_grey_objects(leanings: np.ndarray, areas: np.ndarray, parting: sparse.csr_array) -> np.ndarray:
    """What looks like shadow is an object after all where there is too little else to have cast it."""
    islands = np.r_[0, 1 + csgraph.connected_components(parting[1:, 1:], directed=False)[1]]
    grey = (leanings > _PLAINLY_BACKDROP * 0.9) & (leanings < _GREY_OBJECT)
    casters = np.bincount(islands, areas * (leanings >= _GREY_OBJECT))
    uncast = np.bincount(islands, areas * grey) > 1.2 * casters
    return np.where(grey & uncast[islands], _GREY_OBJECT, leanings)


def _unlikeness(colours: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    """From 0 for the backdrop's own colour towards 1."""
    difference = colours - backdrop.everywhere()
    distance = np.sqrt(difference[0] ** 2 + 4 * (difference[1] ** 2 + difference[2] ** 2))
    return distance / (distance + 25)
