"""From a picture and a recipe to an outline, or to one recipe for each object in the picture."""

from dataclasses import replace

import numpy as np
import shapely
from shapely import Polygon

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.contours import Blobs, polygons_of, ring_of, without_holes
from shapedesk.extraction.corrections import Traced, apply_corrections, correct, drawn_shape
from shapedesk.extraction.edges import refine_to_edge, smooth_staircase
from shapedesk.extraction.field import Kind
from shapedesk.extraction.handwork import stroke_area
from shapedesk.extraction.objects import all_objects, main_object, object_at
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.quality import tracing_penalties
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.result import Extraction
from shapedesk.extraction.sections.assembly import assemble
from shapedesk.extraction.sections.drawn import DrawnSection
from shapedesk.extraction.sections.faces import thickness_of
from shapedesk.extraction.sections.finding import plate_of, recipes_for, section_on
from shapedesk.extraction.vessels.drawn import drawn_vessel, drawn_vessels

__all__ = ["Extraction", "Picture", "correct", "extract", "split"]


def extract(
    picture: Picture, recipe: Recipe, draft: bool = False, like: Extraction | None = None
) -> Extraction:
    """Trace and correct one object.

    Two things make it quick enough to follow the mouse. A `draft` is traced coarsely, and an earlier
    extraction given as `like` lends its automatic axis and bridges, so that they are not sought again.
    A vessel then gets no silhouette.
    """
    if recipe.section:
        return assemble(_section(picture, recipe, draft), recipe)
    if recipe.drawn:
        return apply_corrections(Traced(drawn_shape(recipe)), recipe, like=like)
    blobs = picture.blobs(recipe, draft)
    added = [stroke_area(stroke) for stroke in recipe.strokes if not stroke.erase]
    if not blobs and added:
        return apply_corrections(Traced(added[0]), recipe)
    traced = trace(picture, recipe, draft)
    if added:
        index = _chosen_blob(picture, blobs, recipe)[0]

        reached = shapely.intersects(shapely.box(*blobs.bounds.T), shapely.union_all(added))
        others = [blobs.polygon(other) for other in np.flatnonzero(reached)[:20] if other != index]
        traced = traced._replace(neighbours=[_refine_blob(picture, blobs, other, draft) for other in others])
    return apply_corrections(traced, recipe, like=like)


def trace(picture: Picture, recipe: Recipe, draft: bool = False) -> Traced:
    """One object as it is found, before any correction."""
    blobs = picture.blobs(recipe, draft)
    _require_an_object(blobs, recipe)
    return picture.cached(
        "object", (blobs, recipe.pick, recipe.vessel, draft), lambda: _trace(picture, blobs, recipe, draft)
    )


def split(picture: Picture, recipe: Recipe) -> list[Recipe]:
    """A recipe for each object, in reading order. Each has a `pick` that lies well inside its object.

    A page on which there is no section gives none.
    """
    recipe = recipe.with_region(None)  # which would show only its own object
    if recipe.section and (plate := plate_of(picture, recipe)):
        return recipes_for(plate, recipe)
    blobs = picture.blobs(replace(recipe, share=()))
    if recipe.section:
        places = all_objects(blobs, picture) if blobs else []
        found = [replace(recipe, pick=pick, share=share) for pick, share in places]
        return [each for each in found if _is_wall(picture, each)]
    _require_an_object(blobs, recipe)
    is_drawn = bool(drawn_vessels(picture, recipe))
    places = all_objects(blobs, picture, parts_clumps=not is_drawn)
    if is_drawn:  # a vessel's section and its far side need not touch
        owners = [
            drawn_vessel(picture, recipe, blobs.polygon(object_at(blobs, each.pick))) for each in places
        ]
        places = [each for at, each in enumerate(places) if not owners[at] or owners[at] not in owners[:at]]
    return [replace(recipe, pick=pick, share=share) for pick, share in places]


def _section(picture: Picture, recipe: Recipe, draft: bool) -> DrawnSection:
    if plate := plate_of(picture, recipe):
        return plate.section_of(drawn_shape(recipe)) if recipe.drawn else section_on(plate, recipe)
    if recipe.drawn:
        return DrawnSection([drawn_shape(recipe)])
    blobs = picture.blobs(recipe, draft)
    _require_an_object(blobs, recipe)
    first = _trace(picture, blobs, recipe, draft)
    rest = [trace(picture, replace(recipe, pick=at, share=()), draft) for at in recipe.pieces]
    pieces = [without_holes(each.shape) for each in (first, *rest)]
    return DrawnSection(pieces, penalties=first.penalties, precision=0.03 * thickness_of(pieces[0]))


def _is_wall(picture: Picture, recipe: Recipe) -> bool:
    blobs = picture.blobs(recipe)
    shape = blobs.polygon(_chosen_blob(picture, blobs, recipe)[0])
    return bool(shape.area > 2 * thickness_of(without_holes(shape)) ** 2)


def _require_an_object(blobs: Blobs, recipe: Recipe) -> None:
    if blobs:
        return
    if recipe.threshold is not None:
        raise ShapedeskError("Nothing is left at this threshold. Move it back.")
    raise ShapedeskError("No object stands out from the backdrop. Check that the picture is not blank.")


def _chosen_blob(picture: Picture, blobs: Blobs, recipe: Recipe) -> tuple[int, float]:
    """The index of the blob to trace, and its strongest rival's score from 0 to 1."""
    return (object_at(blobs, recipe.pick), 0.0) if recipe.pick else main_object(blobs, picture)


def _trace(picture: Picture, blobs: Blobs, recipe: Recipe, draft: bool) -> Traced:
    index, rival = _chosen_blob(picture, blobs, recipe)
    if not recipe.section and (vessel := drawn_vessel(picture, recipe, blobs.polygon(index))):
        return Traced(vessel.shape, (), [vessel.penalty], 0.2, vessel.axis, vessel.handles)
    shape = _refine_blob(picture, blobs, blobs.polygon(index), draft)
    if share := recipe.confines:  # refining must not reach over to a neighbour's edge
        shape = (polygons_of(polygons_of(shape)[0] & polygons_of(share)[0]) or [shape])[0]
    penalties = tracing_penalties(picture, blobs.field, recipe, ring_of(shape.exterior), rival)
    return Traced(shape, penalties=penalties, precision=0.2 * (blobs.field.grid.step if draft else 1))


def _refine_blob(picture: Picture, blobs: Blobs, shape: Polygon, draft: bool) -> Polygon:
    """A blob without the stairs of its grid, and moved on to the edge in the full-size pixels."""
    kind, step = blobs.field.kind, blobs.field.grid.step
    # A photograph's field says only which cells are object. Any other has the edge between its cells too.
    coarse = kind == Kind.PHOTOGRAPH or (step > 1 and kind != Kind.DRAWING)
    holes = [hole for hole in shape.interiors if Polygon(hole).area > 2e-4 * shape.envelope.area]
    rings = [
        smooth_staircase(ring_of(line), step, 1.4 if kind == Kind.PHOTOGRAPH else 0.8)
        for line in (shape.exterior, *holes)
    ]
    if coarse and not draft:
        for reach in (step, step / 4) if step > 3 else (step,):
            rings = [refine_to_edge(picture.pixels, ring, reach) for ring in rings]
    return Polygon(rings[0], rings[1:])
