"""Segment by the region that the model gave: find its true edge in the pixels. The model is not needed.

The region is right only to within a cell or so of the model's coarse mask. The band round its edge is broken
into small patches. Each leans to the side whose nearby colours it shares, and a minimum cut divides them.
"""

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from shapedesk.core.transparency import on_white
from shapedesk.extraction.field import Field, Grid, Kind, blurred
from shapedesk.extraction.photographs.graph_cut import min_cut, pairwise_cost, watershed
from shapedesk.extraction.photographs.segment import gradient_magnitude, opponent_colours
from shapedesk.extraction.recipe import Recipe, Region
from shapedesk.extraction.segmenters import automatic
from shapedesk.extraction.segmenters.segmenter import Segmenter
from shapedesk.extraction.view import View

_PIXELS = 500_000
_MIDDLE = 127.5
_REACH = 1.5  # how far the edge may move, in the model's cells
_SURE = 0.8  # of the reach: beyond it lie the samples of each side's colours
_CORE = 1.4  # and beyond this no thin shadow reaches
_LEVELS_PER_REACH = 6.0  # a sample that is one reach further off counts as this much less alike
_CHANNELS = (1, 3, 3)  # light varies over a surface, and hue less
_NEIGHBOURS = 3
_SHADES = (0.7, 0.5, 0.35, 0.25)  # of the light on the backdrop
_LIKE_SHADOW = 15  # levels
_FEW = 0.05
_REGION_WEIGHT, _COLOUR_WEIGHT, _OWN_COLOUR_WEIGHT = 0.8, 0.8, 2.0
_MIN_BORDER_COST = 0.04


def _segment(view: View, recipe: Recipe) -> Field:
    region = recipe.region
    if not region or not shapely.box(*view.bounds.ravel()).buffer(-2).intersects(region.shape):
        return automatic.SEGMENTER.segment(view, recipe)
    pixels, grid = view.around(region.rings[0], 2.5 * _REACH * region.cell).working_copy(_PIXELS)
    return Field(_levels(on_white(pixels), grid, region), grid, _MIDDLE, Kind.PHOTOGRAPH)


def _levels(pixels: np.ndarray, grid: Grid, region: Region) -> np.ndarray:
    """Levels above the middle for the object. In the band they are graded, so a threshold moves the edge."""
    reach = max(_REACH * region.cell / grid.step, 2.0)
    rings = [grid.cells(np.array(ring)) for ring in region.rings]
    inside, edge = _drawn(rings, pixels.shape[:2]), _edge_points(rings, pixels.shape[:2])
    levels = inside * np.uint8(255)
    if not len(edge):
        return levels
    colours = opponent_colours(pixels)
    gradient = gradient_magnitude(colours)
    # Shallow dimples break up what is perfectly even, such as a burnt-out backdrop, as noise does elsewhere.
    down, across = (np.abs(np.arange(size, dtype=np.float32) % 5 - 2) / 50 for size in inside.shape)
    slopes = blurred(gradient) + down[:, None] + across
    labels, minima = watershed(slopes, ~_band(edge, 2 * reach, inside.shape))
    band = np.flatnonzero(labels)
    patch = labels.ravel()[band]
    areas = np.maximum(np.bincount(patch, minlength=len(minima)), 1)

    def means(*values: np.ndarray) -> np.ndarray:
        return np.column_stack([np.bincount(patch, each, len(minima)) / areas for each in values])

    places = means(*np.divmod(band, inside.shape[1])[::-1])
    sides = np.where(means(inside.ravel()[band])[:, 0] > 0.5, 1, -1)
    depths = sides * KDTree(edge).query(places)[0] / reach
    depths[0] = 0
    features = np.c_[means(*colours.reshape(3, -1)[:, band]) * _CHANNELS, places * _LEVELS_PER_REACH / reach]
    leanings = _leanings(features, depths)

    usual = max(float(np.median(gradient.ravel()[band])), 0.5) if len(band) else 1.0
    costs = 1 / (1 + (gradient / np.float32(2 * usual)) ** 2) + np.float32(_MIN_BORDER_COST)
    is_patch = np.arange(len(minima)) > 0  # what lies beyond the band is on both sides, and pulls neither way
    pairwise = (pairwise_cost(labels, costs, len(minima)) * is_patch * is_patch[:, None]).tocsr()
    is_object = min_cut(leanings * areas / np.sqrt(reach), pairwise)
    sureness = np.clip(np.where(is_object, leanings, -leanings), 0.1, 1)
    levels.ravel()[band] = np.rint(_MIDDLE + _MIDDLE * np.where(is_object, sureness, -sureness))[patch]
    return levels


def _drawn(rings: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """A mask of the first ring, less the others."""
    image = Image.new("1", (shape[1], shape[0]))
    for number, ring in enumerate(rings):
        ImageDraw.Draw(image).polygon(np.rint(ring).ravel().tolist(), fill=number == 0)
    return np.asarray(image)


def _edge_points(rings: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """Points a cell apart along the rings, but for where the frame cuts the object off."""
    points = shapely.get_coordinates(shapely.segmentize([shapely.LinearRing(ring) for ring in rings], 1))
    return points[((points > 0.5) & (points < np.subtract(shape[::-1], 1.5))).all(axis=1)]


def _band(edge: np.ndarray, reach: float, shape: tuple[int, ...]) -> np.ndarray:
    image = Image.new("1", (shape[1], shape[0]))
    draw = ImageDraw.Draw(image)
    for centre in edge[:: int(reach / 3) + 1].tolist():
        draw.circle(centre, reach, fill=1)
    return np.asarray(image)


def _leanings(features: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """How strongly each patch is object, by its colour and place, and by its depth in the region."""
    backdrop, weight = features[depths < -_SURE], _COLOUR_WEIGHT
    shadows = np.concatenate([backdrop[::2] * [shade, shade, shade, 1, 1] for shade in _SHADES])
    if _has_own_colour(features[depths > _CORE], shadows):
        # The model takes in the thin dark shadow of a flash. It can be told here, unlike beside black glaze.
        backdrop, weight = np.concatenate([backdrop, shadows]), _OWN_COLOUR_WEIGHT
        depths = np.where(depths > 0, depths * _SURE / _CORE, depths)
    leanings, is_doubtful = 100.0 * np.sign(depths), np.abs(depths) <= 1
    leanings[is_doubtful] = _REGION_WEIGHT * depths[is_doubtful]
    samples = features[depths > _SURE], backdrop
    if min(map(len, samples)) >= _NEIGHBOURS:
        within, without = (_distances(features[is_doubtful], each) for each in samples)
        leanings[is_doubtful] += weight * (without - within) / (without + within + 1)
    return leanings


def _has_own_colour(core: np.ndarray, shadows: np.ndarray) -> bool:
    """Whether hardly any of an object's inside could pass for a shadow on its backdrop."""
    if min(len(core), len(shadows)) < _NEIGHBOURS:
        return False
    return bool((_distances(core[:, :3], shadows[:, :3]) < _LIKE_SHADOW).mean() < _FEW)


def _distances(features: np.ndarray, samples: np.ndarray) -> np.ndarray:
    return KDTree(samples).query(features, _NEIGHBOURS)[0].mean(axis=1)


SEGMENTER = Segmenter(
    "Learned",
    "The model says which object is meant, even among shadows and clutter.",
    _segment,
    needs=("region",),
)
