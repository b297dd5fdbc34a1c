"""Shape space: a map of the objects on their principal components or principal coordinates."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from shapedesk.analyses.comparing.distances import embed
from shapedesk.analyses.framework.colouring import COLOUR_BY, HULLS, MARKS, cloud_of
from shapedesk.analyses.framework.declaration import Analysis, ChartView
from shapedesk.analyses.framework.object_rows import object_rows
from shapedesk.analyses.framework.result import Result
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.sampling import MOST_MEASURED, sample_by_class
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.figures.layers import FAINT, MUTED, Axis, Dots, Glyphs, Key, Layer, Lines
from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.figures.plots import counted_along, scatter, turning_scatter
from shapedesk.figures.sheets import Panel, grid
from shapedesk.geometry.resample import path_of
from shapedesk.methods.means import tangent_space
from shapedesk.methods.registry import AUTO, METHODS, TANGENTS, Settings
from shapedesk.methods.waiting import patiently
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.ordination import PrincipalCoordinates

_PIVOTS = 300  # the objects that make a map of distances, in a collection too large for them all to
_DEVIATIONS = (-2, -1, 0, 1, 2)
_AXES_SHOWN, _AXES_OFFERED, _SCREE_SHOWN = 4, 12, 15
_SHARE_WORTH_A_NOTE = 0.05


@dataclass(frozen=True, eq=False)
class ShapeSpace(Result):
    """The axes come from whole objects, one view of each. Other objects are then placed on them."""

    depends = ()

    method: str
    scores: np.ndarray  # [object, axis]
    variances: np.ndarray
    draw: Callable[[np.ndarray], np.ndarray] | None  # scores to points, if the method has a way back
    prefix: str  # of an axis's name

    @property
    def items(self) -> list[Item]:
        return list(self.selection.items.values())

    @property
    def ids(self) -> list[str]:
        return list(self.selection.items)

    @property
    def shares(self) -> np.ndarray:
        return self.variances / self.variances.sum()

    @property
    def description(self) -> str:
        if self.method in TANGENTS:
            return f"Principal components of the tangent space at the {TANGENTS[self.method]} mean"
        if self.prefix == "PC":
            return f"Principal components of {self.method}"
        return f"Principal coordinates of the {self.method} distances"

    @property
    def axes_text(self) -> str:
        """What the axes are, for a methods paragraph."""
        term = METHODS[TANGENTS.get(self.method, self.method)].term
        if self.method in TANGENTS:
            return f"the principal components of the tangent space at the Karcher mean under the {term}"
        if self.prefix == "PC":
            return f"the principal components that underlie the {term}"
        return f"the principal coordinates (Gower 1966) of the {term}"

    @property
    def methods_text(self) -> str:
        return f"Shape space was mapped on {self.axes_text}, which were found without the classes."

    @property
    def choices(self) -> Mapping[str, Mapping[str, str]]:
        axes = range(min(max(len(self.variances), 3), _AXES_OFFERED))
        titles = {str(axis + 1): self.axis_title(axis) for axis in axes}
        return {"axes": titles, "reverse": titles}

    def reversed(self, axes: Iterable[int]) -> "ShapeSpace":
        """The same space with these axes, numbered from 0, running the other way."""
        signs, draw = np.where(np.isin(range(len(self.variances)), list(axes)), -1, 1), self.draw
        back = draw and (lambda scores: draw(scores * np.resize(signs, len(scores))))
        return replace(self, scores=self.scores * signs, draw=back)

    def axis_title(self, axis: int) -> str:
        return f"{self.prefix}{axis + 1} ({self.shares[axis] if axis < len(self.shares) else 0:.1%})"

    def scores_of(self, items: Sequence[Item]) -> np.ndarray:
        rows = {id: row for row, id in enumerate(self.ids)}
        return self.scores[[rows[item.id] for item in items]]

    def shape_at(self, place: Sequence[float], axes: Sequence[int] | None = None) -> Spot:
        """The shape with these scores and 0 on other axes, or the nearest object if there is no way back."""
        axes = range(len(place)) if axes is None else axes
        if self.draw is None:
            item = self.items[((self._on(axes) - place) ** 2).sum(axis=1).argmin()]
            return Spot(f"The nearest object\n{item.id}", shapes=[self.selection.drawn(item.outline)])
        scores = np.zeros(max(axes) + 1)
        scores[list(axes)] = place
        points = self.draw(scores)
        is_closed = np.hypot(*(points[-1] - points[0])) < 3 * np.hypot(*np.diff(points, axis=0).T).max()
        return Spot(
            "The shape at this place", shapes=[path_of(points, is_closed or self.selection.shape == RIM)]
        )

    def chart(
        self,
        project: Project | None = None,
        axes: Sequence[int] = (0, 1),
        colour_by: str | None = None,
        marks: str = "dots",
        hulls: bool = True,
        backdrop: bool = False,
    ) -> Chart:
        """The map on two axes or three, numbered from 0. A `backdrop` shows the shape at each place.

        With a `project`, the colours follow its classes and columns as they are now.
        """
        if len(axes) not in (2, 3) or not 0 <= min(axes) <= max(axes) < max(len(self.variances), 3):
            raise ShapedeskError(f"Choose two or three axes, from 1 to {len(self.variances)}.")
        shown = (project and self.refreshed(self.selection.renewed(project))) or self
        cloud, places = cloud_of(shown.selection, self.ids, colour_by, marks, hulls), self._on(axes)
        titles = [self.axis_title(axis) for axis in axes]
        held = self.shares[[axis for axis in set(axes) if axis < len(self.shares)]].sum()
        if len(axes) == 3:
            chart = turning_scatter("shape space", places, cloud, titles)
        else:
            chart = scatter("shape space", places, cloud, titles)
            behind = self._backdrop(chart, axes) if backdrop and self.draw else []
            chart = replace(chart, layers=[*behind, *chart.layers], probe=lambda *xy: self.shape_at(xy, axes))
        return shown.captioned(
            chart,
            shown.table,
            f"{self.description}, for {count(len(self.ids), 'object')}.",
            f"These axes hold {held:.0%} of the variation.",
            f"Colours show {colour_by}." * bool(colour_by),
            "Where pictures would overlap, some objects are dots." * (marks != "dots"),
        )

    def axes_chart(self) -> Chart:
        """The shapes along each of the first few axes."""
        rows, points = [], []
        for axis, variance in enumerate(self.variances[:_AXES_SHOWN]):
            spots = [self.shape_at([steps * np.sqrt(variance)], [axis]) for steps in _DEVIATIONS]
            rows.append([Panel(spot.shapes[0], COLOURS[0], spot=spot) for spot in spots])
            points += [
                [f"{self.prefix}{axis + 1} {steps:+} SD", "", *xy]
                for steps, spot in zip(_DEVIATIONS, spots, strict=True)
                for xy in spot.shapes[0].tolist()
            ]
        headings = [
            (at, 1, f"{steps:+} SD".replace("-", "−") if steps else "Mean")
            for at, steps in enumerate(_DEVIATIONS)
        ]
        what = (
            "the shapes"
            if self.draw
            else "this method has no way back to shapes, so these are the objects nearest to the places"
        )
        return self.captioned(
            grid(
                "shapes along the axes", rows, [self.axis_title(at) for at in range(len(rows))], headings, 1.0
            ),
            lambda: (["id", "class", "x", "y"], points),
            f"What each axis means: {what} one and two standard deviations (SD) from the mean.",
        )

    def scree_chart(self) -> Chart:
        shares = 100 * self.shares
        totals, numbers = shares.cumsum(), np.arange(1, len(shares) + 1)
        shown = min(len(shares), _SCREE_SHOWN)
        bars = [
            np.array([(n - 0.4, 0), (n - 0.4, s), (n + 0.4, s), (n + 0.4, 0)])
            for n, s in enumerate(shares[:shown], 1)
        ]
        line, bar_style = (
            np.column_stack([numbers, totals])[:shown],
            NO_CLASS._replace(colour=COLOURS[0], marker="s"),
        )
        needed = count(int(np.searchsorted(totals, 95 - 1e-9)) + 1, "axis", "axes")
        chart = Chart(
            "scree plot",
            [Lines(bars, COLOURS[0], 0, 0.85), Lines([line], MUTED, 1.3), Dots(line, NO_CLASS)],
            (0.5, shown + 0.5, 0, 104),
            (counted_along("Axis", shown), Axis("Share of the variation (%)")),
            legend=[Key("Each axis", bar_style), Key("Running total", NO_CLASS)],
            probe=lambda x, y: Spot(self.axis_title(round(x) - 1)) if 1 <= round(x) <= shown else None,
        )
        rows = list(zip(numbers.tolist(), self.variances, shares, totals, strict=True))
        caption = f"{self.description}. It takes {needed} to hold 95% of the variation."
        return self.captioned(
            chart, lambda: (["axis", "variance", "percent", "running_total"], rows), caption
        )

    def table(self) -> Table:
        names = [f"{self.prefix}{axis + 1}" for axis in range(len(self.variances))]
        return object_rows(self.selection, self.ids, names, self.scores)

    def _on(self, axes: Sequence[int]) -> np.ndarray:
        """An axis beyond the last has no variation."""
        zeros = np.zeros(len(self.items))
        return np.column_stack(
            [self.scores[:, axis] if axis < len(self.variances) else zeros for axis in axes]
        )

    def _backdrop(self, chart: Chart, axes: Sequence[int]) -> list[Layer]:
        left, right, bottom, top = chart.bounds
        step = max((right - left) / 8, (top - bottom) / 6)
        across, up = (
            np.linspace(low, high, 2 * max(round((high - low) / step), 1) + 1)[1::2]
            for low, high in ((left, right), (bottom, top))
        )
        places = np.array([(x, y) for x in across for y in up]).reshape(-1, 2)
        paths = [self.shape_at(place, axes).shapes[0] for place in places]
        return [Glyphs(places, paths.__getitem__, [FAINT] * len(paths), size=48)]


def shape_space(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> ShapeSpace:
    """Find the principal components of an embedding, or the principal coordinates of any other distance.

    Parameters
    ----------
    project
        An open project.
    method, parameters
        A method, "tangent-closed" or "tangent-open", and its parameters by name. The default is the
        study's, and else eigenshapes.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    ShapeSpace
        With `scores` [object, axis] in the order of `ids`, and each axis's `variances` and `shares`.
    """
    selection = select(project, method, parameters, purpose=Purpose.EXPLORE, **study)
    # The eigenshapes of rims show little but their stance.
    chosen, parameters = METHODS[selection.method(quick=selection.shape != RIM)], selection.study.parameters
    method = selection.study.method if selection.study.method in TANGENTS else chosen.name
    if selection.shape == RIM and (selection.study.method, method) == (AUTO, "srvf-open"):
        method = "tangent-open"
    items, fitted = list(selection.items.values()), selection.enough(selection.counted(), 3, "A shape space")
    total, unmapped = len(fitted), 0.0
    if chosen.embedding or method in TANGENTS:
        if chosen.embedding:
            space = embed(project, method, parameters, fitted, progress=progress).space
        else:
            chosen.check_kinds({item.outline.closed: item.id for item in items})
            fitted = sample_by_class(fitted, MOST_MEASURED)
            space = tangent_space(
                [item.outline for item in fitted], chosen.name, parameters, selection.project.pose, progress
            )
        known = dict(
            zip((item.id for item in fitted), patiently(lambda: space.scores, progress), strict=True)
        )
        if others := [item for item in items if item.id not in known]:
            chosen.check_kinds({item.outline.closed: item.id for item in items})
            features = space.describe([item.outline for item in others], progress)
            known |= zip((item.id for item in others), space.components.scores(features), strict=True)
        scores, variances = np.array([known[item.id] for item in items]), space.components.variances
        draw, prefix = space.shape_at if space.draw else None, "PC"
    else:
        fitted = fitted if len(items) <= MOST_MEASURED else sample_by_class(fitted, _PIVOTS)
        matrix = selection.distances(items, progress, fitted, method).matrix
        rows = {item.id: row for row, item in enumerate(items)}
        progress.begin("Drawing the map")
        found = patiently(
            lambda: PrincipalCoordinates.of(matrix[[rows[item.id] for item in fitted]]), progress
        )
        scores, variances, unmapped, draw, prefix = (
            found.scores(matrix),
            found.variances,
            found.unmapped,
            None,
            "PCo",
        )
    if not len(variances) or variances[0] < 1e-12:
        raise ShapedeskError("Every object has the same shape, so there is no map.")
    notes = (
        f"The axes come from a sample of {len(fitted):,}." * (len(fitted) < total),
        "Fragments and further views are shown, but have no say in the axes." * (total < len(items)),
        f"No flat map can hold these distances exactly: {unmapped:.0%} of the eigenvalues' sum is negative."
        * (unmapped > _SHARE_WORTH_A_NOTE),
    )
    used = {chosen.name: chosen.settings(parameters, selection.project.pose)}
    return ShapeSpace(selection, method, scores, variances, draw, prefix, notes=notes, methods_used=used)


def _numbered(axes: Sequence[str] | None) -> list[int]:
    """People number the axes from 1."""
    if not all(each.isdecimal() for each in axes or ()):
        raise WrongCall("Axes are given by their numbers, such as 1,2 or 1,2,3.")
    return [int(each) - 1 for each in axes or ()]


def _map(
    space: ShapeSpace, axes: Sequence[str] | None = None, reverse: Sequence[str] | None = None, **looks: Any
) -> Chart:
    return space.reversed(_numbered(reverse)).chart(None, _numbered(axes) or (0, 1), **looks)


def _along(space: ShapeSpace, reverse: Sequence[str] | None = None) -> Chart:
    return space.reversed(_numbered(reverse)).axes_chart()


_AXES = Parameter(
    "axes",
    "",
    "Two axes or three, numbered from 1.",
    unset="Flat",
    domain=Domain.RESULT,
    slots=("Across", "Up", "Deep"),
)
_REVERSE = Parameter(
    "reverse", "Reverse", "An axis that runs the other way.", unset="None", domain=Domain.RESULT, many=True
)
_BACKDROP = Parameter("backdrop", "Shapes behind", "Show the shape at each place, if the method can.", False)

ANALYSIS = Analysis(
    shape_space,
    [
        ChartView(
            "Map", _map, "output", [_AXES, _REVERSE, MARKS, COLOUR_BY, HULLS, _BACKDROP], in_report=True
        ),
        ChartView("Along the axes", _along, "along", [_REVERSE], in_report=True),
        ChartView("Scree plot", ShapeSpace.scree_chart, "scree"),
    ],
    section="Shape space",
)
