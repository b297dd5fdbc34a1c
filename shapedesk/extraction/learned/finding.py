"""Find a photograph's subject, with prompts that nobody has to give.

Bare points propose objects: some on the backdrop, for what it leaves out, and some where the picture is most
striking. The model's own score means little for those, so the likeliest are put to it again in a box.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree
from shapely import Polygon

from shapedesk.core.transparency import on_white
from shapedesk.extraction.contours import polygons_of, without_holes
from shapedesk.extraction.field import border_of
from shapedesk.extraction.learned.sight import Mask, Sight, overlap, sight_of
from shapedesk.extraction.objects import is_scale
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.props import is_label_or_ruler
from shapedesk.extraction.recipe import Click, Recipe, Region
from shapedesk.extraction.view import View

# Each prompt costs a tenth as much as the encoding.
_PROBES = 3
_BOXES = 3
_RIM = 0.04 + 0.46 * np.array([(x, y) for x in range(3) for y in range(3) if (x, y) != (1, 1)])
_CELLS = 40  # across the map of what is striking
_SPREAD = 0.25  # of the picture's sides: how far from the middle a photographer puts the subject
_STABLE = 0.85
_SAME = 0.85  # the overlap of two shapes that are one object, or of two boxes that would get one answer
_BACKDROP = 0.4  # a shape with this share of its edge on the frame is no object
_TINY = 1 / 16  # of the picture's length. Only so small a subject is worth a second encoding in a batch
_CUT_OFF = 0.6  # what is left to an object that runs out of the frame, if it was found in both ways
_SKIN = (77, 133), (127, 173)  # the range of Cb and Cr, for skin of any tone (Chai and Ngan 1999)


def main_region(picture: Picture, recipe: Recipe, hint: Polygon | None) -> Region | None:
    """The region that is most like the subject. `hint` is what was found without the model."""
    view = picture.view(recipe)
    sight = sight_of(picture, view)

    def prominence(mask: Mask) -> float:
        return _prominence(mask, picture, view, hint)

    def merit(mask: Mask) -> float:
        return (mask.score * mask.sureness) ** 2 * prominence(mask)

    backdrop = [Click(tuple(at)) for at in view.bounds[0] + _RIM * np.ptp(view.bounds, axis=0)]
    # The model is seldom firm about a whole backdrop, even where the gaps in it are right.
    gaps = [each._replace(stability=each.stability**0.25) for each in sight.gaps(backdrop)]
    pointed: list[Mask] = []
    for probe in _probes(view, pointed):
        pointed += sight.masks([probe])
    proposals = gaps + pointed
    tried = [hint] if hint and view.share_on_frame(hint, 2) < _BACKDROP else []
    masks = sight.around(tried[0]) if tried else []
    for proposal in sorted(proposals, key=prominence, reverse=True):
        if len(tried) == _BOXES or prominence(proposal) < 0.8 * max(map(merit, masks), default=0):
            break
        if all(overlap(proposal.shape.envelope, other.envelope) < _SAME for other in tried):
            tried.append(proposal.shape)
            masks += sight.around(proposal.shape)
    if not (found := max(masks + pointed, key=merit, default=None)) or not merit(found):
        return None
    others = (each for each in proposals if not each.shape.intersects(found.shape))
    rival = (
        max((each.shape.area for each in others if _is_object(each, picture)), default=0) / found.shape.area
    )
    if closer := sight.close_up(found.shape, _TINY):
        found = _likest(sight_of(picture, closer), found.shape) or found
    return replace(_with_holes(found, hint).region, rival=round(min(rival, 1), 2))


def region_near(picture: Picture, recipe: Recipe, hint: Polygon) -> Region | None:
    """The region of one object among many. One that is small would need an encoding of its own."""
    sight = sight_of(picture, picture.view(recipe))
    found = None if sight.close_up(hint) else _likest(sight, hint)
    return _with_holes(found, hint).region if found else None


def _likest(sight: Sight, shape: Polygon) -> Mask | None:
    """The surest mask of the object that a rough shape shows."""
    alike = (each for each in sight.around(shape) if overlap(each.shape, shape) > 0.6)
    return max(alike, key=lambda mask: mask.sureness, default=None)


def _with_holes(mask: Mask, hint: Polygon | None) -> Mask:
    """A mask with the holes that were found without the model, since it misses a slim one under a handle."""
    if not hint or overlap(without_holes(mask.shape), without_holes(hint)) < _SAME:
        return mask
    holes = [Polygon(ring) for ring in hint.interiors if mask.shape.contains_properly(Polygon(ring))]
    return mask._replace(shape=polygons_of(mask.shape - shapely.union_all(holes))[0]) if holes else mask


def _is_object(mask: Mask, picture: Picture) -> bool:
    is_distinct = mask.stability >= _STABLE and mask.wholeness == 1
    return is_distinct and not (
        is_scale(mask.shape, picture) or is_label_or_ruler(mask.shape, picture.pixels)
    )


def _prominence(mask: Mask, picture: Picture, view: View, hint: Polygon | None) -> float:
    """How much a mask is like the subject: distinct, large, central, whole, and no scale bar or label."""
    shape, (low, high) = without_holes(mask.shape), view.bounds
    off_centre = (shape.centroid.coords[0] - (low + high) / 2) / (high - low)
    wholeness = mask.wholeness
    # A pot that runs out of the frame must not lose to its painted figure, but a hand must to what it holds.
    if (
        wholeness < _CUT_OFF
        and hint
        and overlap(shape, without_holes(hint)) > _SAME
        and not _is_skin(shape, view)
    ):
        wholeness = _CUT_OFF
    return float(
        mask.stability**2
        * np.sqrt(mask.shape.area / np.prod(high - low))
        * np.exp(-0.5 * (off_centre**2).sum() / _SPREAD**2)
        * wholeness
        * (0.01 if is_scale(shape, picture) else 0.2 if is_label_or_ruler(shape, picture.pixels) else 1)
    )


def _is_skin(shape: Polygon, view: View) -> bool:
    places, colours = _samples(view)
    hues = colours[shapely.contains_xy(shape, *places.T).T][:, 1:]
    return bool(((hues >= _SKIN[0]) & (hues <= _SKIN[1])).all(axis=1).sum() > 0.6 * len(hues))


def _probes(view: View, masks: list[Mask]) -> Iterator[Click]:
    """The middle, and then the most striking places that the `masks` added meanwhile do not cover."""
    (places, colours), (low, high) = _samples(view), view.bounds
    central = np.exp(-0.5 * (((places - (low + high) / 2) / (high - low)) ** 2).sum(axis=2) / _SPREAD**2)
    colours = colours * [1.0, 3, 3]  # a shadow changes only the lightness
    unlike_frame = KDTree(border_of(colours, 2)).query(colours, 15)[0].mean(axis=2)
    interest, is_open = ndimage.gaussian_filter(unlike_frame, 1) * central, np.ones(central.shape, bool)
    for number in range(_PROBES):
        x, y = places.reshape(-1, 2)[(is_open * (interest if number else central)).argmax()]
        seen = len(masks)
        yield Click((x, y))
        is_open &= np.linalg.norm(places - (x, y), axis=2) > 0.05 * (high - low).max()
        for mask in masks[seen:]:
            if mask.stability > _STABLE and mask.wholeness == 1:
                is_open &= ~shapely.contains_xy(mask.shape, *places.T).T


def _samples(view: View) -> tuple[np.ndarray, np.ndarray]:
    """The positions of a coarse grid over a view, and its colours as Y, Cb and Cr."""
    top, bottom, left, right = view.window
    stride = max(1, min(bottom - top, right - left) // (6 * _CELLS))
    image = Image.fromarray(on_white(view.pixels[top:bottom:stride, left:right:stride])).convert("RGB")
    colours = np.asarray(image.resize((_CELLS, _CELLS), Image.Resampling.BOX).convert("YCbCr"))[::-1]
    shares = (np.indices((_CELLS, _CELLS)).T + 0.5) / _CELLS
    return view.bounds[0] + shares * np.ptp(view.bounds, axis=0), colours
