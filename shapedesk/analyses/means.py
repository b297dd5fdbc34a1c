"""The mean shapes of classes or of chosen objects, and their most and least typical members."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.declaration import Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.selection import Selection, StudyOptions, elastic_method, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, some
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.figures.layers import MUTED
from shapedesk.figures.palette import COLOURS, UNCLASSED
from shapedesk.figures.sheets import Panel, grid, plate
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.pose import Pose
from shapedesk.geometry.procrustes import facing_alike
from shapedesk.methods.means import Mean, karcher_mean, linear_mean
from shapedesk.methods.registry import AUTO, METHODS, Settings, method_named, rotates
from shapedesk.project.item import Item
from shapedesk.project.project import Project

LINEAR = "linear"
KINDS = {
    "srvf-closed": "Elastic mean, any start point (Karcher)",
    "srvf-open": "Elastic mean, fixed start and end (Karcher)",
    LINEAR: "Average of the points (linear)",
}
_SHOWN = 3  # of the most typical members, and of the least

Sets = Mapping[str, tuple[str, list[Item]]]  # by name: a colour, and the objects to average


@dataclass(frozen=True, eq=False)
class MeanShape:
    name: str
    colour: str
    outline: Outline
    members: Sequence[Item]  # the most typical first
    distances: np.ndarray  # from each to the mean
    draw: Callable[[Outline], np.ndarray]

    def panel(self) -> Panel:
        path, size = self.draw(self.outline), count(len(self.members), "object")
        spot = Spot(f"{self.name}\nMean of {size}", [item.id for item in self.members], [path])
        return Panel(path, self.colour, self.name, size, spot)

    def member_panel(self, rank: int) -> Panel:
        item, distance = self.members[rank], f"{self.distances[rank]:.3f}"
        spot = Spot(f"{item.id}\n{item.label or UNCLASSED}\n{distance} from the mean", [item.id])
        return Panel(self.draw(item.outline), MUTED, "", distance, spot)


@dataclass(frozen=True, eq=False)
class Means(Result):
    kind: str
    means: Sequence[MeanShape]

    @property
    def listings(self) -> Sequence[Listing]:
        rows = [(mean.name, mean.members[0].id, mean.members[-1].id) for mean in self.means]
        return [
            Listing(
                "Members",
                ("Mean", "Most typical", "Least typical"),
                rows,
                lambda at: self.means[at].panel().spot,
            )
        ]

    @property
    def methods_text(self) -> str:
        if self.kind == LINEAR:
            return "Mean shapes are the averages of equally spaced points after Procrustes alignment."
        term = METHODS[self.kind].term
        return (
            f"Mean shapes are Karcher means, which minimise the sum of the squared {term} to their members."
        )

    def chart(self) -> Chart:
        """A plate of the means."""
        left_out = "Further views" if self.selection.shape == RIM else "Fragments and further views"
        caption = f"{KINDS[self.kind]}. Sizes are not to scale. {left_out} are left out."
        return self.captioned(
            plate("mean shapes", [mean.panel() for mean in self.means]), self.outline_table, caption
        )

    def typical_chart(self) -> Chart:
        rows = []
        for mean in self.means:
            size = len(mean.members)
            most, least = min(_SHOWN, (size + 1) // 2), min(_SHOWN, size // 2)
            ranks = [*range(most), *[None] * (2 * _SHOWN - most - least), *range(size - least, size)]
            members = [None if rank is None else mean.member_panel(rank) for rank in ranks]
            rows.append([mean.panel()._replace(name=""), *members])
        headings = [(0, 1, "Mean"), (1, _SHOWN, "Most typical"), (1 + _SHOWN, _SHOWN, "Least typical")]
        return self.captioned(
            grid("typical members", rows, [mean.name for mean in self.means], headings, 0.8),
            self.member_table,
            f"{KINDS[self.kind]}, and the members nearest to it and farthest, with their distances.",
        )

    def comparison_chart(self) -> Chart:
        """The linear mean beside the elastic one, for the same objects."""
        sets = {mean.name: (mean.colour, list(mean.members)) for mean in self.means}
        other = _averaged(self.selection, sets, None if self.kind == LINEAR else LINEAR, QUIET, strict=False)
        both = (self, other) if self.kind == LINEAR else (other, self)
        panels = [
            mean.panel()._replace(detail=detail)
            for pair in zip(*(each.means for each in both), strict=True)
            for mean, detail in zip(pair, ("linear", "elastic"), strict=True)
        ]
        across = min(len(panels), 6 if len(panels) <= 18 else 8)
        rows = [panels[first : first + across] for first in range(0, len(panels), across)]
        points = [[f"{row[0]} ({each.kind})", *row[1:]] for each in both for row in each.outline_table()[1]]
        return self.captioned(
            grid("means compared", rows, inches=min(7.2 / across, 1.5)),
            lambda: (self.outline_table()[0], points),
            "An elastic mean matches like parts first, so it keeps detail that a linear one blurs.",
        )

    def outline_table(self) -> Table:
        rows = ([each.name, each.name, *xy] for each in self.means for xy in each.outline.points.tolist())
        return ["id", "class", "x", "y"], rows

    def member_table(self) -> Table:
        return ["id", "mean", "rank", "distance"], (
            [item.id, mean.name, rank, distance]
            for mean in self.means
            for rank, (item, distance) in enumerate(
                zip(mean.members, mean.distances.tolist(), strict=True), 1
            )
        )


class _PartProgress(Progress):
    """For one part of a job: it is cancelled with the whole, and leaves the reporting to that."""

    def __init__(self, whole: Progress) -> None:
        super().__init__(on_remark=whole.remark)
        self._whole = whole

    @property
    def cancelled(self) -> bool:
        return self._whole.cancelled


def mean_shapes(
    project: Project,
    kind: str | None = None,
    parameters: Settings | None = None,
    classes: Sequence[str] | None = None,
    ids: Sequence[str] | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Means:
    """Average the outlines of each class. A study without classes has a single mean.

    Parameters
    ----------
    project
        An open project.
    kind, parameters
        "srvf-closed", "srvf-open" or "linear", and its parameters by name. The default is the study's
        method if that is elastic, and else the elastic one that suits the outlines.
    classes
        Average only these.
    ids
        Make one mean of these objects, in place of the classes.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Means
        With `means`, each with its `name`, `outline`, and `members` from the most typical to the least.
    """
    selection = select(project, None, parameters, purpose=Purpose.EXPLORE, **study)
    return _averaged(selection, _sets(selection, classes, ids), _KIND.checked(kind), progress)


def _averaged(
    selection: Selection, sets: Sets, kind: str | None, progress: Progress, strict: bool = True
) -> Means:
    """Unless `strict`, parameters that this kind of mean lacks are passed over."""
    method, items = selection.method(), [item for _, members in sets.values() for item in members]
    kind = kind or (method if method in KINDS and selection.study.method != AUTO else elastic_method(items))
    given = selection.parameters_for(kind)
    if kind == LINEAR:
        if strict and (unused := sorted(given.keys() - {"rotation", "mirror"})):
            raise ShapedeskError(f"A linear mean has no parameter {unused[0]}. It has: rotation, mirror.")
        settings = selection.overlaying
    else:
        settings = method_named(kind).settings(given, selection.project.pose)
    settings |= {"engine": "fast"} if "engine" in settings else {}  # fdasrsf serves only distances
    means = []
    progress.begin("Averaging outlines", len(items))
    for name, (colour, members) in sets.items():
        mean = _mean(tuple(item.outline for item in members), kind, settings, _PartProgress(progress))
        progress.advance(len(members))
        order = np.argsort(mean.distances, kind="stable")
        means.append(
            MeanShape(
                name,
                colour,
                mean.outline,
                [members[at] for at in order],
                mean.distances[order],
                selection.drawn,
            )
        )
    if settings["mirror"]:
        outlines = facing_alike([mean.outline for mean in means])
        means = [replace(mean, outline=each) for mean, each in zip(means, outlines, strict=True)]
    return Means(selection, kind, means, methods_used={} if kind == LINEAR else {kind: settings})


def _sets(selection: Selection, classes: Sequence[str] | None, ids: Sequence[str] | None) -> Sets:
    if ids is not None and classes:
        raise WrongCall("Give classes or ids, not both.")
    if ids is not None:
        chosen = (selection.items[id] for id in ids if selection.project.item(id).id in selection.items)
        if not (members := selection.counted(chosen)):
            raise ShapedeskError("Select some whole objects of the study to average. Fragments are left out.")
        return {"Selection": (COLOURS[0], members)}
    sets = {
        str(label): (selection.styles[label].colour, each)
        for label, each in selection.class_members().items()
    }
    if missing := [name for name in classes or () if name not in sets]:
        advice = f"Choose one of: {some(list(sets), 20)}." if sets else "Give objects their classes first."
        raise ShapedeskError(
            f"{selection.place} has no whole objects in a class called {missing[0]}. {advice}"
        )
    if classes:
        return {name: sets[name] for name in classes}
    return sets or {"All objects": (COLOURS[0], selection.enough(selection.counted(), 1, "A mean"))}


def _mean(outlines: tuple[Outline, ...], kind: str, settings: Settings, progress: Progress) -> Mean:
    kept = _kept(tuple(outline.digest for outline in outlines), kind, tuple(settings.items()))
    if not kept and kind == LINEAR:
        kept.append(linear_mean(outlines, Pose(not rotates(settings), settings["mirror"]), progress))
    elif not kept:
        kept.append(karcher_mean(outlines, kind, settings, progress=progress))
    return kept[0]


@lru_cache(maxsize=1000)
def _kept(*key: object) -> list[Mean]:
    """A place for one mean, so that the plate, the tree and the morphs work it out once."""
    return []


_KIND = Parameter("kind", "", "How the outlines are averaged.", choices=KINDS, unset="Elastic mean (Karcher)")

ANALYSIS = Analysis(
    mean_shapes,
    [
        ChartView("Plate", Means.chart, in_report=True),
        ChartView("Typical members", Means.typical_chart, "members"),
        ChartView("Linear beside elastic", Means.comparison_chart, "compared"),
    ],
    [
        _KIND,
        Parameter(
            "ids",
            "Average the selected objects",
            "An object to average.",
            domain=Domain.OBJECT,
            many=True,
            flag="--id",
        ),
        Parameter(
            "classes",
            "Classes",
            "A class to average.",
            unset="All",
            domain=Domain.CLASS,
            many=True,
            flag="--class",
            folded=True,
        ),
    ],
    section="Mean shapes",
    compares=False,
)
