"""Objects that share a picture, the pieces of a section, and pictures that have changed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.contours import polygons_of, ring_of
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Points, Recipe, as_path
from shapedesk.geometry.curves import transformed
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, LabelSource, Review
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.project.rescaling import magnification
from shapedesk.workflows.correcting.gestures import encloses, with_pick, without_hand_work
from shapedesk.workflows.correcting.image_cache import LoadedImage
from shapedesk.workflows.correcting.numbers import free_id
from shapedesk.workflows.tracing import recipe_for_changed, stored

_GAP, _HAIR = 0.1, 0.015  # shares of an object's size


def others_in_photo(project: Project, item: Item) -> list[Item]:
    """The other objects in the same photograph."""
    path = item.photo and item.photo.path
    near = (each for each in project.items.values() if each.photo and each.photo.path == path)
    return [each for each in near if each.photo == item.photo and each.id != item.id]


def traced_ring(item: Item) -> np.ndarray:
    """The line round an object in its picture. A section's runs round its clay."""
    return transformed(item.section.ring, item.to_photo) if item.section else item.overlay


def object_under(items: Iterable[Item], position: ArrayLike) -> Item | None:
    return next((item for item in items if encloses(traced_ring(item), position)), None)


def picked(picture: Picture, recipe: Recipe, position: ArrayLike) -> Recipe:
    """The recipe for the object at a position. A section comes with the pieces that were found with it."""
    recipe = with_pick(recipe, position)
    return as_found(picture, recipe) if recipe.section else recipe


def rejoined(recipe: Recipe, other: Item) -> Recipe:
    """The recipe of an object that was parted from its neighbours, with one of them as a part of it again."""
    own, theirs = (shapely.make_valid(shapely.Polygon(each)) for each in (recipe.share, _share_of(other)))
    gap = _GAP * np.sqrt(min(own.area, theirs.area))
    both = polygons_of((own | theirs).buffer(gap).buffer(-gap))
    if not (both and both[0].intersects(own) and both[0].intersects(theirs)):
        raise ShapedeskError(f"{other.id} does not touch this object, so they cannot be joined.")
    return replace(recipe, share=_as_share(both[0]))


def _share_of(item: Item) -> Points:
    return recipe_of(item).share or as_path(traced_ring(item))


def _as_share(region: shapely.Polygon) -> Points:
    return as_path(ring_of(region.simplify(0.3).exterior).round(1))


def _apart_from(picture: Picture, recipe: Recipe, others: Iterable[Item]) -> Recipe:
    """A picked recipe without what other objects have of its blob: one of a clump, or what was cut off."""
    whole, at = polygons_of(shapely.Polygon(extract(picture, recipe).traced))[0], shapely.Point(recipe.pick)
    taken = shapely.union_all([area for area in map(_area_of, others) if (area & whole).area > area.area / 2])
    if taken.contains(at) or not whole.contains(at):
        return recipe
    for found in split(picture, recipe):
        share = found.confines
        if share and share.contains(at) and (polygons_of(share)[0] & taken).area < _GAP * share.area:
            return found
    if taken.is_empty:
        return recipe
    # The two outlines differ by a hair along the edge that they share, which must not join the rest up.
    hair = _HAIR * np.sqrt(whole.area)
    rest = [each for each in polygons_of((whole - taken).buffer(-hair)) if each.distance(at) <= hair]
    return (
        replace(recipe, share=_as_share(polygons_of(rest[0].buffer(3 * hair) - taken)[0])) if rest else recipe
    )


def as_found(picture: Picture, recipe: Recipe, is_alone: bool = False) -> Recipe:
    """A section's recipe, with the pieces that splitting gives it.

    One that `is_alone` in its picture becomes the picture's one section, whatever was picked.
    """
    found = split(picture, replace(recipe, pick=None, pieces=()))
    if is_alone and len(found) == 1:
        return found[0]
    own = replace(recipe, pieces=())
    if not recipe.pick:
        return own
    piece = _piece_at(picture, recipe, recipe.pick)
    return next((each for each in found if any(encloses(piece, at) for at in _places(each))), own)


def with_piece_switched(picture: Picture, recipe: Recipe, position: ArrayLike) -> Recipe:
    """A section's recipe with the piece at a position, or without it if it was joined.

    The part and the ends are found afresh, since they were those of another shape.
    """
    if recipe.drawn:
        raise ShapedeskError("This section was drawn by hand, so it has no pieces. Draw it again.")
    piece, places = _piece_at(picture, recipe, position), _places(recipe)
    if not recipe.pick:
        whole = extract(picture, _bare(recipe)).traced
        found = (at for each in split(picture, _bare(recipe)) for at in _places(each) if encloses(whole, at))
        places = (*found, *places)
    kept = tuple(at for at in places if not encloses(piece, at))
    if not kept:
        raise ShapedeskError("That is this section's only piece. Click another to join it.")
    first, *rest = kept if len(kept) < len(places) else (*places, *as_path([np.asarray(position)]))
    return replace(recipe, pick=first, pieces=tuple(rest), part="", face_ends=())


def add_object(project: Project, item: Item, image: LoadedImage, position: ArrayLike) -> str:
    """Take one more object from `item`'s photograph, with its class, scale and settings. Returns its id."""
    recipe = picked(image.picture, without_hand_work(recipe_of(item), project.vessel, False), position)
    if not recipe.section:
        there = [each for each in project.latest.items.values() if each.photo == item.photo]
        recipe = _apart_from(image.picture, recipe, [each for each in there if each.outline.closed])
    values = stored(extract(image.picture, recipe), recipe)
    # A catalogue's class is one object's, and the vessels of a plate have nothing in common but their folder.
    if item.label_source == LabelSource.FOLDER or not (
        recipe.section or item.label_source == LabelSource.CATALOGUE
    ):
        values |= {"label": item.label, "label_source": item.label_source}
    new = Item(free_id(project.latest, item), photo=item.photo, scale=item.scale, unit=item.unit, **values)
    clay = _area_of(new)
    for other in project.latest.items.values():
        if (
            other.photo == item.photo
            and other.outline.closed
            and (clay & _area_of(other)).area > clay.area / 2
        ):
            raise ShapedeskError(f"There is nothing new here. The nearest object is {other.id}.")
    project.apply(Edit(f"Add {new.id}", added=(new,)))
    return new.id


def trace_changed(item: Item, image: LoadedImage) -> Edit:
    """The edit that traces a changed photograph again. The scale goes unless it can be carried over."""
    recipe = recipe_for_changed(item, image.photo, image.picture)
    values: dict[str, Any] = {"photo": image.photo, "source": "", "original": None, "copy_of": ""}
    values |= stored(extract(image.picture, recipe), recipe)
    if item.accepted:
        values["review"] = Review.UNREVIEWED
    if item.scale:
        factor = magnification(item, item.revised(values))
        values |= {"scale": item.scale / factor} if factor else {"scale": None, "unit": ""}
    return Edit(f"Trace {item.id} again", {item.id: values}, expected={item.id: item.revision})


def _places(recipe: Recipe) -> Points:
    return (recipe.pick, *recipe.pieces) if recipe.pick else recipe.pieces


def _bare(recipe: Recipe) -> Recipe:
    return Recipe(crop=recipe.crop).with_settings_of(recipe)


def _piece_at(picture: Picture, recipe: Recipe, position: ArrayLike) -> np.ndarray:
    """The ring round the one piece of a section that lies at a position."""
    return extract(picture, with_pick(_bare(recipe), position)).traced


def _area_of(item: Item) -> shapely.Geometry:
    return shapely.make_valid(shapely.Polygon(traced_ring(item)))
