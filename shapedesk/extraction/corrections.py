"""Apply a recipe's corrections to a traced contour. No photograph is needed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from shapely import Polygon

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.contours import polygons_of, ring_of
from shapedesk.extraction.handwork import apply_cut, apply_strokes, replace_stretch
from shapedesk.extraction.quality import (
    ON_CONTOUR,
    Penalty,
    lying_on,
    outstanding,
    quality_score,
    vessel_penalties,
)
from shapedesk.extraction.recipe import Bridge, Recipe
from shapedesk.extraction.result import Extraction
from shapedesk.extraction.sections.assembly import assemble, section_of_ring
from shapedesk.extraction.vessels.bridges import apply_bridges, bridges_overlap
from shapedesk.extraction.vessels.silhouette import handles_among, with_handles
from shapedesk.extraction.vessels.wall import Wall, shorter_side, steady_axis, steady_wall, wall_of
from shapedesk.geometry.axes import (
    MIRROR,
    Side,
    SymmetryAxis,
    find_axis,
    mean_profile,
    mirror_profile,
    split_profiles,
)
from shapedesk.geometry.curves import (
    centre_of,
    evenly,
    rotation_about,
    size_of,
    smoothed,
    transformed,
)
from shapedesk.geometry.landmarks import locate, snap
from shapedesk.geometry.outline import END, START, Landmark, Outline, without_repeats
from shapedesk.geometry.resample import arc_lengths, path_of, points_at, resample

_STRONGEST_SMOOTHING = 0.012  # of the length of the contour

_COUNTS = (100, 140, 200, 280, 400, 560, 800, 1120, 1600, 2240, 3200)


class Traced(NamedTuple):
    """An object as it was found, with the blobs that its brush strokes reach."""

    shape: Polygon
    neighbours: Sequence[Polygon] = ()
    penalties: Sequence[Penalty] = ()
    precision: float = 0.0  # how far the outline may stray from the contour to save points
    axis: SymmetryAxis | None = None  # that of a section drawing, whose shape has no handles
    handles: Sequence[np.ndarray] = ()  # rings round those that such a drawing shows


def correct(outline: Outline, recipe: Recipe, like: Extraction | None = None) -> Extraction:
    """Apply a recipe to bare coordinates. If it asks for no change of shape, the points are kept.

    An open curve can be redrawn, smoothed, flipped, turned and given landmarks. `like` is as for `extract`.
    """
    points = outline.points
    if recipe.section:
        return assemble(
            section_of_ring(np.array(recipe.drawn or points)),
            recipe,
            () if recipe.drawn else outline.landmarks,
        )
    closed_work = recipe.vessel or recipe.drawn or recipe.strokes or recipe.cuts or recipe.bridges
    if outline.closed and (closed_work or recipe.redrawn or recipe.smoothing):
        shape = drawn_shape(recipe) if recipe.drawn else Polygon(points)
        return apply_corrections(Traced(shape), recipe, outline.landmarks, like)
    for path in recipe.redrawn:
        points = replace_stretch(points, path, False)
    points = _smooth(points, recipe.smoothing, False)
    plain = Extraction(Outline.of(points, outline.closed), 1.0, (), np.eye(3), outline.points, points)
    return _apply_pose(plain, recipe, outline.landmarks)


def drawn_shape(recipe: Recipe) -> Polygon:
    """The polygon that was drawn by hand in place of tracing."""
    parts = polygons_of(Polygon(recipe.drawn)) if len(recipe.drawn) >= 3 else []
    if not parts:
        raise ShapedeskError("The drawn outline encloses nothing. Draw all the way round the object.")
    return parts[0]


def apply_corrections(
    traced: Traced, recipe: Recipe, landmarks: Sequence[Landmark] = (), like: Extraction | None = None
) -> Extraction:
    """Apply strokes, cuts, bridges, redrawing, smoothing, mirroring, pose and landmarks, in that order."""
    shape, removed = traced.shape, []
    if recipe.strokes:
        shape = apply_strokes(shape, recipe.strokes, traced.neighbours, recipe.pick)
    for cut in recipe.cuts:
        shape, pieces = apply_cut(shape, cut)
        removed += pieces
    ring = ring_of(shape.exterior)
    holes = tuple(ring_of(hole, anticlockwise=False) for hole in shape.interiors)
    size, raw = size_of(ring), ring_of(traced.shape.exterior)
    like = like if like and like.axis else None
    wall, automatic = _automatic_wall(traced, shape, recipe, like) if recipe.vessel else (None, ())
    taken = [*recipe.dismissed, *(bridge.points for bridge in recipe.bridges)]
    automatic = [
        each for each in automatic if not any(bridges_overlap(each.points, path, size) for path in taken)
    ]
    bridges = (*automatic, *recipe.bridges)
    ring, curves, pieces = apply_bridges(ring, holes, bridges)
    ring = bridged = _without_self_crossings(ring)
    for path in recipe.redrawn:
        ring = _without_self_crossings(replace_stretch(ring, path, True))
    is_left = lying_on([ring, wall.ring] if wall else [ring], ON_CONTOUR * size)
    # An automatic bridge that has been drawn over is no longer in force.
    shown = [
        at
        for at, bridge in enumerate(bridges)
        if not (recipe.redrawn and bridge.automatic)
        or lying_on([ring], ON_CONTOUR * size)(evenly(curves[at], 50, False)).mean() > 0.2
    ]
    bridges, curves = tuple(bridges[at] for at in shown), tuple(curves[at] for at in shown)
    body, ring = ring, _smooth(ring, recipe.smoothing, True)
    precision = max(traced.precision, 0.0003 * size)

    outline = Outline(np.roll(ring, -int(ring[:, 1].argmax()), axis=0))
    result = Extraction(outline, 1.0, (), np.eye(3), raw, ring, holes, bridges, curves, (*removed, *pieces))
    penalties = list(traced.penalties)
    is_corrected = shape is not traced.shape or taken or recipe.redrawn
    if wall:
        is_given = recipe.axis or traced.axis or like
        axis = steady_axis(wall.axis, find_axis(ring)) if is_corrected and not is_given else wall.axis
        side = recipe.side
        if side == Side.SHORTER:
            earlier = like.side if like and like.side != Side.MEAN else None
            side = earlier or shorter_side(wall.ring, wall.curves, axis)
            side = shorter_side(ring, curves, axis, side) if is_corrected or like else side
        result = _symmetrise(result, axis, side)
        penalties += vessel_penalties(wall.ring, wall.curves, axis, bool(recipe.axis))
        if not like:  # what follows the mouse is never stored
            handles = handles_among([*traced.handles, *pieces], removed, body, axis)
            whole = _smooth(with_handles(body, bridged, handles), recipe.smoothing, True)
            whole = transformed(whole, result.transform)
            whole = np.roll(whole, -int(whole[:, 1].argmax()), axis=0)
            result = replace(
                result, silhouette=Outline.of(_decimate(without_repeats(whole, True), precision))
            )
    quality, reasons = quality_score(outstanding(penalties, is_left) if is_corrected or wall else penalties)
    outline = Outline.of(_decimate(result.outline.points, precision))
    return _apply_pose(replace(result, outline=outline, quality=quality, reasons=reasons), recipe, landmarks)


def _automatic_wall(
    traced: Traced, shape: Polygon, recipe: Recipe, like: Extraction | None
) -> tuple[Wall, Sequence[Bridge]]:
    """The wall that is found with no help, and those of its bridges that strokes and cuts leave."""
    if like:
        lent = tuple(bridge for bridge in like.bridges if bridge.automatic)
        return wall_of(shape, recipe.axis or like.axis, lent), lent
    if traced.axis:
        return wall_of(traced.shape, recipe.axis or traced.axis, ()), ()
    return steady_wall(traced.shape, shape, recipe.axis)


def _without_self_crossings(ring: np.ndarray) -> np.ndarray:
    """The largest simple ring within one that may cross itself."""
    parts = polygons_of(Polygon(ring)) if len(ring) >= 3 else []
    if not parts:
        raise ShapedeskError("The corrections leave nothing of the object. Undo the last one.")
    return without_repeats(ring_of(parts[0].exterior), True)


def _smooth(points: np.ndarray, smoothing: float, closed: bool) -> np.ndarray:
    if not smoothing:
        return points
    count = 2000
    return smoothed(evenly(points, count, closed), _STRONGEST_SMOOTHING * count * smoothing**1.5, closed)


def _symmetrise(result: Extraction, axis: SymmetryAxis, side: Side) -> Extraction:
    """Stand a vessel upright where it is, and make both of its sides from one profile."""
    left, right = split_profiles(transformed(result.contour, axis.frame))
    profile = mean_profile(left, right) if side == Side.MEAN else left if side == Side.LEFT else right
    reflection = transformed(profile * MIRROR if side == Side.RIGHT else profile, np.linalg.inv(axis.frame))
    outline = Outline.of(mirror_profile(profile) + axis.middle)
    transform = rotation_about(axis.middle, -axis.tilt)
    return replace(result, outline=outline, transform=transform, axis=axis, side=side, mirrored=reflection)


def _decimate(ring: np.ndarray, precision: float) -> np.ndarray:
    """A ring with the fewest evenly spaced points that keep its detail. An even count keeps symmetry."""
    path = path_of(ring, True)
    lengths = arc_lengths(path)
    for count in _COUNTS:
        sparse = points_at(path, lengths, np.linspace(0, lengths[-1], 2 * count + 1))
        misses = np.hypot(*(sparse[1::2] - (sparse[:-1:2] + sparse[2::2]) / 2).T)
        if np.sqrt((misses**2).mean()) < precision / 2 and misses.max() < 4 * precision:
            break
    return resample(ring, count, True)


def _apply_pose(result: Extraction, recipe: Recipe, given: Sequence[Landmark]) -> Extraction:
    """Flip and turn the outline about its centre, then put its landmarks on it."""
    outline, transform = result.outline, result.transform
    if recipe.flip or recipe.rotation:
        pose = rotation_about(centre_of(outline.points, outline.closed), recipe.rotation, recipe.flip)
        outline, transform = Outline.of(transformed(outline.points, pose), outline.closed), pose @ transform
        if result.silhouette:
            result = replace(result, silhouette=Outline.of(transformed(result.silhouette.points, pose)))
    moved = result.contour is not result.traced or recipe.flip or recipe.rotation
    places = {name: snap(outline, transformed(at, transform)) if moved else at for name, *at in given}
    for name, rule in ((START, recipe.start_rule), (END, recipe.end_rule)):
        if rule:
            places[name] = locate(outline, rule)
    places |= {name: snap(outline, transformed(at, transform)) for name, *at in recipe.landmarks}
    landmarks = tuple(Landmark(name, *at) for name, at in places.items())
    return replace(result, outline=replace(outline, landmarks=landmarks), transform=transform)
