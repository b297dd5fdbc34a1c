"""Tell an object from its backdrop and its shadow.

Colour alone cannot: a pale foot may match the backdrop and black glaze may match the shadow. Edges alone leak
wherever the two happen to be equally bright. So each small patch leans one way by its colour and texture,
and the outline is the border that best agrees with those leanings while running along sharp edges.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from shapedesk.extraction.backdrop import Backdrop, find_backdrop, sides_blocked, tint
from shapedesk.extraction.field import Field, Grid, Kind, blurred, factor_for, on_white, shrunk
from shapedesk.extraction.patches import basins, borders, cheapest_cut

_PIXELS = 650_000
_MIDDLE = 127.5

# What one pixel is worth, where one pixel of border through a featureless place costs 1.
_PLAINLY_OBJECT = 0.25
_PLAINLY_BACKDROP = -0.04
_OPEN = -0.015  # with a clear way out on two sides
_SHADOW = -0.005
_GREY_OBJECT = 0.03
_ANY_BORDER = 0.025  # even along the sharpest edge, so that a short border beats a ragged one


class _Patches(NamedTuple):
    """Each patch is judged by its calm middle, since its rim is mixed with its neighbours."""

    colours: np.ndarray
    roughness: np.ndarray  # 1 is the most that bare backdrop has
    areas: np.ndarray
    rows: np.ndarray
    columns: np.ndarray


def photograph_field(pixels: np.ndarray, grid: Grid) -> Field:
    """The object lies above the middle level and the rest below, each ranked by unlikeness to the backdrop.

    So a lower threshold takes in what was nearly object, and a higher one gives up what only just was.
    """
    factor = factor_for(pixels, _PIXELS)
    colours = _opponent_colours(on_white(shrunk(pixels, factor)))
    slopes = _slopes(colours)
    backdrop = find_backdrop(colours, slopes)
    inside = _object_mask(colours, slopes, backdrop)
    if not inside.any():  # the flood may have run into a faint object
        backdrop = find_backdrop(colours, slopes, wary=True)
        inside = _object_mask(colours, slopes, backdrop, sides=3)
    unlike = _unlikeness(colours, backdrop)
    levels = np.where(inside, 128 + 127 * unlike * unlike * unlike, 127 * unlike).astype(np.uint8)
    return Field(levels, grid.window(0, 0, factor), _MIDDLE, Kind.PHOTOGRAPH)


def _object_mask(colours: np.ndarray, slopes: np.ndarray, backdrop: Backdrop, sides: int = 4) -> np.ndarray:
    labels, hollows = basins(blurred(slopes), backdrop.seen)
    costs = 1 / (1 + (slopes / np.float32(1.2 + 1.5 * backdrop.grain)) ** 2)
    parting = borders(labels, costs + np.float32(_ANY_BORDER), len(hollows))
    inner = np.flatnonzero(labels)
    patch, weights = labels.take(inner), costs.take(inner)
    totals = np.maximum(np.bincount(patch, weights, len(hollows)), 1e-12)

    def means(values: np.ndarray) -> np.ndarray:
        return np.bincount(patch, values.take(inner) * weights, len(hollows)) / totals

    nearby = ndimage.uniform_filter(slopes, 9)
    roughness = np.abs(colours[0] - blurred(blurred(colours[0])))
    usual = 2 * float(roughness[backdrop.seen][::7].mean()) + 0.25
    patches = _Patches(
        np.array([means(channel) for channel in colours]),
        means(roughness - 0.15 * nearby) / usual,  # a strong edge rings, which is not roughness
        np.bincount(patch, minlength=len(hollows)),
        *np.divmod(hollows, labels.shape[1]),
    )
    # Where wall meets table, the backdrop is one or the other and no blend, so each side is tried.
    around = [backdrop.at(patches.rows + down, patches.columns) for down in (0, -14, 14)]
    evidence = np.min([_evidence(patches, expected, backdrop.grain) for expected in around], axis=0)
    evidence[0] = 0
    steps = slopes - nearby > 0.9 + 1.3 * backdrop.grain
    hemmed, walled = (
        sides_blocked(barrier, backdrop.seen, patches.rows, patches.columns)
        for barrier in (steps, (evidence > 0.2).take(labels))
    )
    leanings = _leanings(patches, around[0], evidence, hemmed >= sides, walled == 4, backdrop.grain, parting)
    leanings = np.where(hemmed < 3, 0.3 * np.maximum(leanings, 0) + np.minimum(leanings, _OPEN), leanings)
    return cheapest_cut(leanings * patches.areas, parting).take(labels)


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


def _evidence(patches: _Patches, expected: np.ndarray, grain: float) -> np.ndarray:
    """How surely each patch is object, 0 to 1. No shadow changes hue, brightens, or is rough or black."""
    lighter, shade = patches.colours[0] - expected[0], (patches.colours[0] + 8) / (expected[0] + 8)
    hue_noise = 3 + 1.25 * grain + 0.04 * np.maximum(-lighter, 0) + 0.12 * np.hypot(*expected[1:])
    light_noise = 4 + 2.5 * grain + 0.1 * expected[0]
    signs = [
        _ramp(tint(patches.colours, expected), hue_noise, 3.5 * hue_noise),
        0.5 * _ramp(lighter, light_noise, 3 * light_noise),
        0.4 * _ramp(shade, 0.42, 0.2) + 0.04 * _ramp(shade, 0.55, 0.45),
        0.2 * _ramp(patches.roughness, 1, 3),
    ]
    return np.max(signs, axis=0)


def _leanings(
    patches: _Patches,
    expected: np.ndarray,
    evidence: np.ndarray,
    hemmed: np.ndarray,
    walled: np.ndarray,
    grain: float,
    parting: sparse.csr_array,
) -> np.ndarray:
    """Colour decides where it can. What is left is backdrop, shadow, a hole or a grey part of the object.

    `hemmed` patches have a sharp edge on every side, and `walled` ones have sure object on every side.
    """
    shade = (patches.colours[0] + 8) / (expected[0] + 8)
    against = np.interp(shade, [0.5, 0.62, 0.75, 0.93], [0, _SHADOW, _SHADOW, _PLAINLY_BACKDROP])
    leanings = _PLAINLY_OBJECT * evidence + against * _ramp(evidence, 0.15, 0)

    differs = hemmed & (np.abs(patches.colours - expected).max(axis=0) > 3 + 2.5 * grain)
    islands = np.r_[0, 1 + csgraph.connected_components(parting[1:, 1:], directed=False)[1]]
    sure = evidence > 0.12
    unsure_area, sure_area = (np.bincount(islands, patches.areas * each) for each in (differs & ~sure, sure))
    too_much_for_shadow = (unsure_area > 1.2 * sure_area)[islands]
    # A backdrop has no steps in it, so what is parted from it by a step alone, and is no shadow, is object.
    stepped = ~walled & (shade > 0.86)
    return np.where(differs & (stepped | too_much_for_shadow), np.maximum(leanings, _GREY_OBJECT), leanings)


def _unlikeness(colours: np.ndarray, backdrop: Backdrop) -> np.ndarray:
    """From 0 for the backdrop's own colour towards 1."""
    difference = colours - backdrop.everywhere()
    distance = np.sqrt(difference[0] ** 2 + 4 * (difference[1] ** 2 + difference[2] ** 2))
    return distance / (distance + 25)
