"""A vessel in a section drawing. Its lines have gaps and its handles merge, but its section is sure."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.contours import polygons_of, ring_of, without_holes
from shapedesk.extraction.drawings.segment import STRONG_INK, ink_of
from shapedesk.extraction.field import Kind, downscale_factor, grey_of
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.quality import Penalty
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.extraction.sections.assembly import assemble
from shapedesk.extraction.sections.drawn import DrawnSection
from shapedesk.extraction.sections.faces import thickness_of
from shapedesk.extraction.sections.finding import plate_of
from shapedesk.geometry.axes import MIRROR, SymmetryAxis
from shapedesk.geometry.curves import transformed

_MOST_CLAY = 0.5  # of a vessel's outline, for its section on one side of the axis to be a wall
_MOST_DOUBT = 0.4  # of its quality, which a section may lose and still be preferred to closed lines
_MOST_INK = 0.35  # of the box round all the marks. A silhouette covers more


class DrawnVessel(NamedTuple):
    shape: Polygon  # the outer face and its reflection
    axis: SymmetryAxis
    penalty: Penalty
    handles: Sequence[np.ndarray]  # a ring round each, on both sides


def drawn_vessels(picture: Picture, recipe: Recipe) -> list[DrawnVessel]:
    """The vessels whose sections and axes a drawing shows, if a recipe leaves the choice open."""
    if not recipe.vessel or recipe.mode != Mode.AUTOMATIC or recipe.threshold is not None:
        return []

    def find() -> list[DrawnVessel]:
        plate = plate_of(picture, recipe) if _is_sparse(picture.pixels) else None
        found = []
        for section in plate.sections if plate else ():
            with suppress(ShapedeskError):
                found.append(_vessel(section) if section.axis and section.is_radius_known else None)
        return [each for each in found if each]

    return picture.cached("drawn vessels", picture.window(recipe), find)


def drawn_vessel(picture: Picture, recipe: Recipe, blob: Polygon) -> DrawnVessel | None:
    """The vessel of whose drawing a blob is the whole or a part."""
    hull = blob.convex_hull
    found = [each for each in drawn_vessels(picture, recipe) if (each.shape & hull).area > 0.4 * hull.area]
    vessel = max(found, key=lambda each: each.shape.area, default=None)
    if vessel and picture.field(recipe).kind == Kind.DRAWING and without_holes(blob).area > 0.7 * hull.area:
        # The lines close by themselves, so they are the better guide if the section is doubtful or short.
        heights = [np.ptp(each.bounds[1::2]) for each in (vessel.shape, blob)]
        return vessel if vessel.penalty.weight <= _MOST_DOUBT and heights[0] > 0.9 * heights[1] else None
    return vessel


def _is_sparse(pixels: np.ndarray) -> bool:
    """Whether the marks leave most of their box bare. This spares other pictures the search for sections."""
    step = downscale_factor(pixels, 100_000)
    marked = ink_of(grey_of(np.ascontiguousarray(pixels[::step, ::step]))) > STRONG_INK
    return bool(marked.sum() < _MOST_INK * marked.any(axis=0).sum() * marked.any(axis=1).sum())


def _vessel(drawn: DrawnSection) -> DrawnVessel | None:
    found = assemble(drawn, Recipe(section=True))
    section = found.section
    if not (section and found.axis):
        return None
    # From the side, as in a photograph, the hollow under a foot does not show.
    face = section.outer.points
    half = face[: face[:, 1].argmin() + 1] if face[0, 1] > face[-1, 1] else face
    outlines = [section.mirrored(half), *[section.outline] * (section.part == "whole")]
    shapes = [part for each in outlines for part in polygons_of(Polygon(found.to_photo(each.points)))]
    parts = polygons_of(shapely.union_all(shapes))
    if not parts or sum(piece.area for piece in drawn.pieces) > _MOST_CLAY * parts[0].area:
        return None
    reason = found.reasons[0] if found.reasons else "its section is doubtful"
    body = without_holes(parts[0])
    handles = _handles(found.removed, body, found.axis, 0.4 * thickness_of(drawn.pieces[0]))
    return DrawnVessel(body, found.axis, Penalty(reason, 1 - found.quality), handles)


def _handles(
    removed: Sequence[np.ndarray], body: Polygon, axis: SymmetryAxis, gap: float
) -> list[np.ndarray]:
    """A section's handles on both sides of the body, and joined to it across a gap."""
    back = np.linalg.inv(axis.frame)
    rings = [*removed, *(transformed(transformed(ring, axis.frame) * MIRROR, back) for ring in removed)]
    handles = shapely.union_all([part for ring in rings for part in polygons_of(Polygon(ring))])
    near = body & handles.buffer(2 * gap)
    return [ring_of(each.exterior) for each in polygons_of((handles | near).buffer(gap).buffer(-gap))]
