"""Line drawings, whose inside is as white as the page and whose outlines have gaps."""

import numpy as np
from PIL import Image
from scipy import ndimage

from shapedesk.extraction.field import Field, Grid, Kind, shrunk

_FAINTEST_INK = 40.5
_WIDEST_GAP = 0.07  # of the extent of the drawing
_ROOMIER = 2.5  # a space is shut in if it is this many times wider than its way out
_EIGHT_WAYS = np.ones((3, 3))


def ink_of(grey: np.ndarray) -> np.ndarray:
    """How much darker than the page each pixel is, from 0 to 255. The page may be unevenly lit."""
    coarse = shrunk(grey, max(1, max(grey.shape) // 60)).astype(float)
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in coarse.shape), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    bare = coarse >= np.quantile(coarse, 0.3)
    for _ in range(4):
        page = terms @ np.linalg.lstsq(terms[bare], coarse[bare])[0]
        bare = coarse >= page - 2
    lit = Image.fromarray(page.clip(1, 255).astype(np.float32)).resize(
        grey.shape[::-1], Image.Resampling.BILINEAR
    )
    return (255 - np.minimum(grey * (255 / np.asarray(lit)), 255)).astype(np.uint8)


def is_line_work(ink: np.ndarray) -> bool:
    """Whether the marks are strong, and nearly all too thin to be the body of anything."""
    marked = ink > 16
    strong = np.count_nonzero(ink > 70)
    if strong < max(0.2 * np.count_nonzero(marked), 30):
        return False
    width = 2 * round(max(ink.shape) / 400) + 5
    return np.count_nonzero(ndimage.minimum_filter(marked, width)) < 0.06 * np.count_nonzero(marked)


def drawing_field(ink: np.ndarray, grid: Grid) -> Field:
    """The ink, with strokes added across the gaps in its outlines."""
    strength = float(np.quantile(ink[ink > _FAINTEST_INK], 0.8))
    threshold = max(np.floor(0.22 * strength) + 0.5, _FAINTEST_INK - 10)
    factor = max(1, round(max(ink.shape) / 700))
    lines = shrunk((ink > threshold) * np.uint8(255), factor) > 0
    shut_in = np.zeros_like(lines)
    # Strokes that nearly meet belong to one drawing. Each is shut alone, lest the space between two be taken.
    labels, _ = ndimage.label(ndimage.maximum_filter(lines, 5), _EIGHT_WAYS)
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if max(labels[box].shape) > 24:
            shut_in[box] |= _shut_in(lines[box] & (labels[box] == label))
    plugs = shut_in & ndimage.binary_dilation(
        ~ndimage.binary_fill_holes(shut_in | lines), _EIGHT_WAYS, border_value=1
    )
    plugs = ndimage.binary_dilation(plugs, _EIGHT_WAYS, mask=shut_in | lines)
    added = plugs.repeat(factor, axis=0).repeat(factor, axis=1)[: ink.shape[0], : ink.shape[1]]
    return Field(np.maximum(ink, added * np.uint8(255)), grid, threshold, Kind.DRAWING)


def _shut_in(lines: np.ndarray) -> np.ndarray:
    """The paper that a ball rolled in from outside cannot reach, where a far larger ball would fit."""
    widest = max(_WIDEST_GAP * max(lines.shape) / 2, 2.5)
    margin = int(widest) + 2
    room = ndimage.distance_transform_edt(~np.pad(lines, margin))
    inside = np.zeros(room.shape, bool)
    ball = 0.0
    for radius in np.geomspace(1, widest, 6):
        spaces, count = ndimage.label(room > radius)
        roomy = np.bincount(spaces[(room > _ROOMIER * radius) & ~inside], minlength=count + 1) > 0
        roomy[spaces[0, 0]] = False
        if roomy.any():
            inside |= roomy[spaces]
            ball, outside = radius, spaces == spaces[0, 0]
    if not ball:
        return np.zeros_like(lines)
    # Paper goes to whichever is nearer, so the plug lies across the narrowest part of the gap.
    to_inside, to_outside = (ndimage.distance_transform_edt(~each) for each in (inside, outside))
    shut = (to_inside < to_outside + 1) & (room > 0)
    pieces, _ = ndimage.label(shut)
    shut = np.isin(pieces, np.unique(pieces[inside & shut]))
    return shut[margin:-margin, margin:-margin]
