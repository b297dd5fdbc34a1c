"""One shape turning into another, or into each of several in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from shapedesk.analyses.framework.saving import save_chart
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose, as_shape
from shapedesk.analyses.means import mean_shapes
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import sentences
from shapedesk.figures.chart import Chart, Table
from shapedesk.figures.morphs import Film, Leg
from shapedesk.figures.options import FigureOptions
from shapedesk.formats.outline_files import write_outline_table
from shapedesk.formats.record import Record
from shapedesk.geometry.outline import Outline
from shapedesk.methods.morphs import MAX_STEPS, Morph, morph
from shapedesk.methods.registry import METHODS, PATHS, Settings
from shapedesk.project.project import Project
from shapedesk.workflows.export import check_target

SUFFIXES = (".gif", ".svg", ".pdf", ".png", ".csv")
STEPS = 7
MOST_STOPS = 50
SELECTED_STOPS = 8  # a larger selection is hardly meant as a series
_FAR_ROUND = 60  # degrees
_SMOOTH = 32  # frames in a leg, between which straight blends cannot be told from the path
_GRID_CELL, _GRID_CORNERS = 0.25, 49


class Stop(NamedTuple):
    """An object by its id, or the mean of a class by its name."""

    name: str
    is_mean: bool = False

    @property
    def title(self) -> str:
        return f"Mean of {self.name}" if self.is_mean else self.name


class FarTurn(NamedTuple):
    stops: tuple[Stop, Stop]
    warning: str


@dataclass(frozen=True, eq=False)
class Series:
    stops: Sequence[Stop]
    path: str
    steps: int  # in each leg, counting both its ends
    morphs: Sequence[Morph]  # one for each leg, in more steps than that
    film: Film
    end_to_end: float
    study: str  # that of the class means, if there are any

    @property
    def length(self) -> float:
        return sum(each.distance for each in self.morphs)

    @property
    def directness(self) -> float:
        """The distance from end to end over the sum of the legs: 1 if straight, and 0 for a round trip."""
        return self.end_to_end / self.length if self.length else 1.0

    @property
    def far_turn(self) -> FarTurn | None:
        """The leg whose end was turned farthest to fit its beginning, if that was far."""
        leg = int(np.argmax([abs(each.turn) for each in self.morphs]))
        before, stop, turn = *self.stops[leg : leg + 2], abs(self.morphs[leg].turn)
        if turn < _FAR_ROUND:
            return None
        return FarTurn(
            (before, stop),
            f"{stop.title} was turned by {turn:.0f}° to fit {before.title}. If that matches the wrong parts, "
            "give both the same landmarks, or switch rotation off.",
        )

    @property
    def summary(self) -> str:
        method, miss = PATHS[self.path].method, max(each.miss for each in self.morphs)
        if len(self.morphs) == 1:
            distance = f"Distance {self.length:.3f} ({method})."
        else:
            distance = (
                f"This series is {self.directness:.0%} direct: {self.end_to_end:.3f} from end to end, and "
                f"{self.length:.3f} by way of its stops ({method})."
            )
        mirrored = [
            stop.title for stop, each in zip(self.stops[1:], self.morphs, strict=True) if each.mirrored
        ]
        return sentences(
            distance,
            f"The path misses its target, the dashed line, by {miss:.1%} of the radius."
            * (self.path == "lddmm"),
            "The outlines are symmetric, and so is every step." * all(each.symmetric for each in self.morphs),
            f"Mirrored to fit: {', '.join(mirrored)}." * bool(mirrored),
        )

    def outlines(self) -> dict[str, np.ndarray]:
        """The points of each step, by an id that sorts in order."""
        times, end = self.film.times(self.steps), -1 if self.morphs[0].closed else None
        digits = len(str(len(times)))
        return {f"step-{at:0{digits}}": self.film.shape_at(time)[:end] for at, time in enumerate(times, 1)}

    def table(self) -> Table:
        rows = ([id, "", *xy] for id, points in self.outlines().items() for xy in points.tolist())
        return ["id", "class", "x", "y"], rows

    def chart(self, matched: bool = False, grid: bool = True) -> Chart:
        return replace(
            self.film.strip(self.steps, matched, grid),
            caption=self.summary,
            footnote=self.study,
            numbers=self.table,
        )

    def save(
        self,
        project: Project,
        path: str | Path,
        matched: bool = False,
        grid: bool = True,
        progress: Progress = QUIET,
        **figure: Unpack[FigureOptions],
    ) -> None:
        """An animation, the strip of steps, or their outlines."""
        path = Path(path)
        suffix = check_target(project, path, SUFFIXES)
        if suffix == ".gif":
            self.film.write_gif(path, matched, grid, progress)
        elif suffix == ".csv":
            write_outline_table(path, [Record(id, 0, points) for id, points in self.outlines().items()])
        else:
            save_chart(project, self.chart(matched, grid), path, **figure)


def morph_series(
    project: Project,
    stops: Sequence[Stop | str],
    path: str | None = None,
    steps: int = STEPS,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Series:
    """Find the path by which one shape turns into another, or into each of several in turn.

    Parameters
    ----------
    project
        An open project.
    stops
        Two or more ids of objects. A `Stop` can also stand for the mean of one of the study's classes.
    path, parameters
        "elastic-closed", "elastic-open", "straightening", "lddmm" or "linear", and its parameters by name.
    steps
        How many shapes each leg has, counting both its ends.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Series
        With `length`, `directness`, `outlines()` and `save`.
    """
    route = [Stop(stop) if isinstance(stop, str) else stop for stop in stops]
    if not 2 <= len(route) <= MOST_STOPS:
        raise ShapedeskError(f"A morph goes through 2 to {MOST_STOPS} shapes, not {len(route):,}.")
    if not 2 <= steps <= MAX_STEPS:
        raise ShapedeskError(f"A morph has from 2 to {MAX_STEPS:,} steps, not {steps:,}.")
    selection = select(project, purpose=Purpose.DESCRIBE, **study)
    outlines = [_outline(selection, stop, path, progress) for stop in route]
    path = path or ("elastic-closed" if all(each.closed for each in outlines) else "elastic-open")
    if path in PATHS:
        kinds = {each.closed: stop.title for each, stop in zip(outlines, route, strict=True)}
        METHODS[PATHS[path].method].check_kinds(kinds)
    frames = (steps - 1) * -(-_SMOOTH // (steps - 1)) + 1

    def between(first: Outline, second: Outline) -> Morph:
        return morph(first, second, path, frames, parameters, selection.project.pose, progress)

    morphs = [between(*pair) for pair in pairwise(outlines)]
    end_to_end = (morphs[0] if len(morphs) == 1 else between(outlines[0], outlines[-1])).distance
    return Series(
        route,
        path,
        steps,
        morphs,
        _film(route, morphs),
        end_to_end,
        selection.description * any(stop.is_mean for stop in route),
    )


def first_stops(project: Project, start: str | None = None) -> list[Stop]:
    """Something to begin with: an object, and the last one of another class if there is any."""
    items = [item for item in project.items.values() if item.included]
    if not items:
        return []
    first = project.items[start] if start else items[0]
    others = [item for item in items if item is not first]
    ends = [item for item in others if item.label not in (None, first.label)] or others
    return [Stop(item.id) for item in (first, *ends[-1:])]


def _outline(selection: Selection, stop: Stop, path: str | None, progress: Progress) -> Outline:
    if not stop.is_mean:
        return as_shape(selection.project.item(stop.name), selection.shape).outline
    kind = "srvf-open" if path == "elastic-open" else None
    return (
        mean_shapes(selection.project, kind, classes=[stop.name], progress=progress, study=selection)
        .means[0]
        .outline
    )


def _film(stops: Sequence[Stop], morphs: Sequence[Morph]) -> Film:
    """Each leg is turned to begin as the one before it ended."""
    legs, lie = [], np.eye(2)
    for each, (start, end) in zip(morphs, pairwise(stops), strict=True):
        corners = np.arange(each.frames.shape[1] + each.closed) % each.frames.shape[1]
        target = None if each.target is None else each.target[corners] @ lie
        grid = _grid(each) @ lie if each.carry else None
        legs.append(Leg(each.frames[:, corners] @ lie, (start.title, end.title), grid, target))
        cos, sin = np.cos(np.radians(each.turn)), np.sin(np.radians(each.turn))
        lie = np.diag([-1 if each.mirrored else 1, 1]) @ np.array([[cos, sin], [-sin, cos]]) @ lie
    return Film(legs)


def _grid(found: Morph) -> np.ndarray:
    """A square grid over the first shape, as the path carries it."""
    assert found.carry
    low = np.floor(found.frames[0].min(axis=0) / _GRID_CELL - 0.5) * _GRID_CELL
    high = np.ceil(found.frames[0].max(axis=0) / _GRID_CELL + 0.5) * _GRID_CELL
    xs, ys = (np.arange(first, last + 1e-9, _GRID_CELL) for first, last in zip(low, high, strict=True))
    ends = [((x, low[1]), (x, high[1])) for x in xs] + [((low[0], y), (high[0], y)) for y in ys]
    lines = np.array([np.linspace(*pair, _GRID_CORNERS) for pair in ends])
    return found.carry(lines.reshape(-1, 2)).reshape(-1, *lines.shape)
