"""An object laid over its parallels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import shapely

from shapedesk.analyses.framework.rim_cut import RimCut
from shapedesk.analyses.framework.saving import save_chart
from shapedesk.analyses.framework.selection import Selection
from shapedesk.analyses.learning.prediction import Placed
from shapedesk.figures.chart import Chart
from shapedesk.figures.elevation import jagged, outside_view
from shapedesk.figures.fragments import Laid, fragment_chart
from shapedesk.figures.options import FigureOptions
from shapedesk.figures.overlays import overlay_chart
from shapedesk.geometry.breaks import Proposal, Stretch, points_of
from shapedesk.geometry.curves import centre_of, transformed
from shapedesk.geometry.overlay import Overlay, overlay
from shapedesk.geometry.resample import path_of
from shapedesk.geometry.section import Section
from shapedesk.methods.registry import rotates
from shapedesk.project.item import Item
from shapedesk.workflows.export import FIGURE_SUFFIXES, check_target, guard
from shapedesk.workflows.measurements import scale_in

_UNSEEN = 3e-4  # of a path's span: a departure that no view shows
_TEETH = 0.08  # and the deepest that a break is drawn


def parallels_chart(
    selection: Selection,
    item: Item,
    parallels: dict[str, Item],
    matches: Sequence[Placed] = (),
    title: str = "",
) -> Chart:
    """An object on each parallel, under that one's name. A fragment lies where its `matches` put it."""
    placements = {match.parallel: (match.placement, match.breaks) for match in matches}
    if placements:
        return fragment_chart(
            title, {name: laid_on(item, each, *placements[each.id]) for name, each in parallels.items()}
        )
    overlays = {}
    for name, each in parallels.items():
        laid = overlaid(selection, item, each)
        overlays[f"{name or 'Parallel'} (mirrored)" if laid.is_mirrored else name] = laid
    return overlay_chart(title, overlays)


def overlaid(selection: Selection, first: Item, second: Item) -> Overlay:
    if isinstance(cut := selection.shape, RimCut) and cut.takes(first) and cut.takes(second):
        return overlay(cut.of(first).outline, cut.of(second).outline, rotate=False)
    if first.section and second.section:
        return overlay(first.section.clay, second.section.clay, rotate=False)
    settings = selection.overlaying
    return overlay(first.outline, second.outline, rotates(settings), settings["mirror"])


def laid_on(fragment: Item, parallel: Item, placement: np.ndarray, snaps: tuple[Stretch, ...] = ()) -> Laid:
    """A sherd in its parallel's stance, on the side that it was drawn on. Other fragments lie as they are."""
    (edges, breaks, body), scale = _edges(fragment, snaps), scale_in(fragment, "mm")
    under, outline = parallel.section if fragment.section else None, parallel.outline
    ring = _sparse(path_of(under.ring, True) if under else path_of(outline.points, outline.closed))
    if not fragment.section:
        return Laid(edges, breaks, body, transformed(ring, np.linalg.inv(placement)), [], False, scale)
    axis = under.axis if under else centre_of(outline.points, outline.closed)[0]
    area = np.linalg.det(placement[:2, :2])
    frame = np.array([[np.sign(area), 0, -np.sign(area) * (axis or 0)], [0, 1, 0], [0, 0, 1]])
    placed = partial(transformed, matrix=frame @ placement)
    beyond = _beyond_axis(under) if under and axis is not None else []
    return Laid(
        list(map(placed, edges)),
        list(map(placed, breaks)),
        placed(body),
        transformed(ring, frame),
        [path * (-fragment.section.outwards, 1) for path in beyond],
        axis is not None,
        scale and scale / np.sqrt(abs(area)),
    )


def save_overlays(
    selection: Selection,
    item: Item,
    parallels: Iterable[str],
    path: Path,
    matches: Sequence[Placed] = (),
    **figure: Unpack[FigureOptions],
) -> None:
    check_target(project := selection.project, path, FIGURE_SUFFIXES)
    guard(project, path, shown=item)
    others = [selection.as_stored(id) for id in parallels]
    panels = {("   " if matches else "\n").join([each.id, each.label or ""]): each for each in others}
    title = f"{item.id if item.id in project.items else Path(item.id).name} over its parallels"
    chart = parallels_chart(selection, item, panels, matches, title)
    save_chart(project, replace(chart, footnote=selection.description), path, **figure)


def _edges(
    fragment: Item, snaps: tuple[Stretch, ...]
) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
    """A fragment's true edges, its breaks, and the ring that they make."""
    if not (section := fragment.section):
        outline = fragment.outline
        path = _sparse(path_of(outline.points, outline.closed))
        if not snaps:
            return [path], [], path
        edges, breaks = (
            [_sparse(points_of(outline, each)) for each in stretches]
            for stretches in (Proposal(snaps).intact, snaps)
        )
        return edges, breaks, path
    outer, inner = _sparse(section.outer.points), _sparse(section.inner.points)
    deepest = _TEETH * np.ptp(outer, axis=0).max()
    lower = [] if section.has_base else jagged(outer, inner, deepest)
    upper = [] if section.has_lip else jagged(inner[::-1], outer[::-1], deepest)
    breaks = [
        np.array([start, *teeth, end])
        for start, teeth, end in ((outer[-1], lower, inner[-1]), (inner[0], upper, outer[0]))
        if teeth
    ]
    return [outer, inner], breaks, np.array([*outer, *lower, *inner[::-1], *upper, outer[0]])


def _beyond_axis(section: Section) -> list[np.ndarray]:
    """The outside at positive x, with the lines of the rim and the foot across to the section."""
    outer, inner = (_sparse(section.radial(face.points)) for face in (section.outer, section.inner))
    upwards = section.upwards
    round_lip = np.r_[inner[::-1], outer] if section.has_lip else outer
    profile = round_lip[(upwards * round_lip[:, 1]).argmax() * section.has_lip :]
    levels = [profile[0]] * section.has_lip + [outer[(upwards * outer[:, 1]).argmin()]] * section.has_base
    view = outside_view(profile)
    return [view, *(np.array([(-radius, height), (radius, height)]) for radius, height in levels)]


def _sparse(path: np.ndarray) -> np.ndarray:
    tolerance = _UNSEEN * np.ptp(path, axis=0).max()
    return shapely.get_coordinates(shapely.LineString(path).simplify(tolerance, preserve_topology=False))
