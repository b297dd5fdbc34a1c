"""Shape against size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.colouring import COLOUR_BY, MARKS, cloud_of
from shapedesk.analyses.framework.declaration import PERMUTATIONS, SEED, Analysis, ChartView
from shapedesk.analyses.framework.object_rows import object_rows
from shapedesk.analyses.framework.result import SIGNIFICANT, Result
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.framework.sizes import centroid_size, sizes_in_column
from shapedesk.analyses.shape_space import ShapeSpace, shape_space
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, p_text
from shapedesk.figures.chart import Chart, Spot
from shapedesk.figures.layers import INK, Lines
from shapedesk.figures.plots import scatter
from shapedesk.methods.registry import Settings
from shapedesk.project.project import Project
from shapedesk.statistics import group_tests
from shapedesk.statistics.allometry import Regression, regress
from shapedesk.workflows.columns import column_named
from shapedesk.workflows.measurements import in_unit, unit_of, usual_unit
from shapedesk.workflows.references import Borrowed

_UNSCALED = ("px", "raw")
_NO_SCALE = (
    "These objects have no scale, so their size in pixels may say nothing of their real size. Give them a "
    "scale, take the sizes from the catalogue, or say that all were recorded at one scale."
)


@dataclass(frozen=True, eq=False)
class Allometry(Result):
    depends = ("scale", "unit", "columns")

    space: ShapeSpace
    ids: Sequence[str]
    sizes: np.ndarray
    measure: str  # what the sizes are
    fit: Regression

    @property
    def summary(self) -> str:
        words = "changes" if self.fit.p < SIGNIFICANT else "does not clearly change"
        return (
            f"Shape {words} with size, which accounts for {self.fit.r_squared:.1%} of the variation "
            f"({self.space.method}, {count(len(self.ids), 'object')}, {p_text(self.fit.p)})."
        )

    def chart(self, colour_by: str | None = None, marks: str = "dots") -> Chart:
        xy = np.column_stack([np.log(self.sizes), self.fit.scores])
        titles = [f"Natural logarithm of {self.measure}", "Shape (regression score)"]
        chart = scatter(
            "shape against size", xy, cloud_of(self.selection, self.ids, colour_by, marks), titles, False
        )
        ends = np.array([xy[:, 0].min(), xy[:, 0].max()])
        line = np.column_stack([ends, (ends - xy[:, 0].mean()) * np.linalg.norm(self.fit.slope)])

        def probe(x: float, y: float) -> Spot:
            size = np.exp(np.clip(x, *ends))
            expected = self.space.shape_at(self.fit.shape_at(size).tolist())
            return expected._replace(text=f"Expected at a size of {size:.3g}")

        return self.captioned(
            replace(chart, layers=[*chart.layers, Lines([line], INK, 1.5)], probe=probe),
            partial(object_rows, self.selection, self.ids, ["regression_score"], xy[:, 1:]),
            "Shapes are seen along the direction in which size changes them.",
        )


def allometry(  # type: ignore[misc]
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    size_column: str | None = None,
    permutations: int = group_tests.PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
    *,
    one_scale: bool = False,
    **study: Unpack[StudyOptions],
) -> Allometry:
    """Regress shape on the logarithm of size, and test the regression by permutation.

    Parameters
    ----------
    project
        An open project.
    method, parameters
        As for `shape_space`.
    size_column
        The column of the catalogue that gives the sizes. The default is the study's, or else centroid size.
    permutations, seed
        How many shuffles to try, and the seed that draws them.
    one_scale
        Whether outlines without a scale were all recorded at one. Otherwise they are refused.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Allometry
        With the `sizes` in the order of `ids`, and the `fit` with its `r_squared` and `p`.
    """
    purpose = Purpose.EXPLORE if size_column else Purpose.DESCRIBE  # a cut rim has no size of its own
    selection = select(project, method, parameters, purpose=purpose, **study)
    items = selection.enough(selection.counted(), 3, "Shape against size")
    if size_column := size_column or selection.study.size_column:
        known = sizes_in_column(project, Borrowed(), column_named(project, size_column))
        measure, lack, doubt = size_column, f"a positive number for {size_column}", ""
    elif selection.shape == RIM:
        raise ShapedeskError(
            "Rims are all cut to one length. Take their sizes from a column, such as the diameter."
        )
    else:
        # True scales are converted. Other units cannot be, so the commonest is taken, a real one if possible.
        usual = usual_unit(items)
        items = [in_unit(item, usual) for item in items]
        units = Counter(map(unit_of, items))
        unit = max(units, key=lambda unit: (units[unit] >= 3, unit not in _UNSCALED, units[unit]))
        known = {item.id: centroid_size(item) for item in items if unit_of(item) == unit}
        if unit in _UNSCALED and not one_scale:
            raise ShapedeskError(_NO_SCALE)
        measure, lack = f"centroid size ({unit})", f"a size in {unit}"
        doubt = "All were taken to be at one scale." * (unit in _UNSCALED)
    alike = [item for item in items if known.get(item.id, 0) > 0]
    sizes = np.array([known[item.id] for item in alike])
    if len(alike) < 3 or np.ptp(np.log(sizes)) < 1e-6:
        raise ShapedeskError(
            f"This needs three objects of different sizes, each with {lack}. "
            "Give objects a scale, or take their sizes from a column of numbers."
        )
    space = shape_space(project, progress=progress, study=selection)
    progress.begin("Testing shape against size")
    left_out = len(items) - len(alike)
    blocks, kept_together = selection.blocks_of(alike)
    notes = (doubt, kept_together, f"Left out: {count(left_out, 'object')} without {lack}." * bool(left_out))
    fit = regress(space.scores_of(alike), sizes, permutations, seed, progress, blocks)
    return Allometry(selection, space, [item.id for item in alike], sizes, measure, fit, notes=notes)


ANALYSIS = Analysis(
    allometry,
    [ChartView("Size", Allometry.chart, parameters=[MARKS, COLOUR_BY])],
    [
        Parameter(
            "size_column",
            "Size",
            "Take sizes from the catalogue.",
            unset="Of the outline",
            domain=Domain.COLUMN,
        ),
        Parameter(
            "one_scale", "All share one scale", "Outlines without a scale were all recorded at one.", False
        ),
        PERMUTATIONS,
        SEED,
    ],
)
