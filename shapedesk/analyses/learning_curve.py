"""How the score grows with the number of examples of each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from shapedesk.analyses.evaluation import (
    PROTOCOL,
    SCORE_AXIS,
    SPLITS,
    Evaluation,
    SplitPlan,
    evaluate_plans,
    score_table,
)
from shapedesk.analyses.framework.declaration import SEED, Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.learning.descriptions import DEPENDS
from shapedesk.analyses.learning.measuring import EXACT_OBJECTS
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.figures.chart import Chart
from shapedesk.figures.layers import MUTED, Axis, Dots, Layer, Lines, Span, Words
from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.methods.registry import Settings
from shapedesk.project.project import Project
from shapedesk.statistics.splits import thinned

_USUAL_SPLITS = 20
_SIZES = (2, 3, 5, 8, 12, 20, 35, 60, 100, 200, 500)


@dataclass(frozen=True, eq=False)
class LearningCurve(Result):
    """A class smaller than a size trains on all that it has. The last size is the whole training part."""

    depends = DEPENDS

    sizes: Sequence[int]
    evaluations: Sequence[Evaluation]

    @property
    def plan(self) -> SplitPlan:
        return self.evaluations[-1].plan

    @property
    def summary(self) -> str:
        first, last = self.evaluations[0], self.evaluations[-1]
        return (
            f"The score goes from {first.f1:.3f} with {self.sizes[0]} examples of each class to "
            f"{last.f1:.3f} with up to {self.sizes[-1]}. {self.plan.guessing}\n{self.plan.extent}"
        )

    @property
    def listings(self) -> Sequence[Listing]:
        rows = [(size, each.f1, *each.ci95) for size, each in zip(self.sizes, self.evaluations, strict=True)]
        return [Listing("Scores", ("Examples", "F1", "Low", "High"), rows)]

    def chart(self) -> Chart:
        """The sizes are spaced by their logarithms."""
        x, (low, high) = np.log(self.sizes), np.transpose([each.ci95 for each in self.evaluations])
        left, right, baseline = x[0] - 0.1, x[-1] + 0.1, self.plan.baseline
        means = np.column_stack([x, [each.f1 for each in self.evaluations]])
        layers: list[Layer] = [
            Lines([np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])], COLOURS[0], 0, 0.2),
            Lines([np.array([(left, baseline), (right, baseline)])], MUTED, dashed=True),
            Words(
                (left + right) / 2,
                baseline + 0.03,
                "always guessing the commonest class",
                right - left,
                MUTED,
            ),
            Lines([means], COLOURS[0], width=2),
            Dots(means, NO_CLASS._replace(colour=COLOURS[0])),
        ]
        ticks = [Span(at, at, str(size)) for at, size in zip(x, self.sizes, strict=True)]
        axes = Axis("Training examples of each class, at most", ticks), Axis(SCORE_AXIS)
        header, rows = score_table(self.evaluations)
        return self.captioned(
            Chart("learning curve", layers, (left, right, 0, 1.03), axes),
            lambda: (
                ["examples", *header],
                [[size, *row] for size, row in zip(self.sizes, rows, strict=True)],
            ),
            "If the curve is still rising at its right end, more examples would help.",
        )


def learning_curve(
    project: Project,
    method: str | None = None,
    classifier: str | None = None,
    parameters: Settings | None = None,
    *,
    protocol: str = "nested",
    splits: int | None = None,
    seed: int = 0,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> LearningCurve:
    """Test on the same objects with ever more examples of each class.

    Parameters
    ----------
    project
        An open project.
    method, classifier, parameters
        As for `ShapeClassifier`. The defaults are the study's.
    protocol, splits, seed
        As for `evaluate`, but with 20 splits by default.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    LearningCurve
        With `sizes`, and one of `evaluations` for each.
    """
    selection = select(project, method, parameters, classifier, purpose=Purpose.SCORE, **study)
    plan = SplitPlan.of(selection, protocol, splits or _USUAL_SPLITS, seed)
    if len(sample := plan.examples.sample) > EXACT_OBJECTS:
        raise ShapedeskError(
            f"A learning curve takes at most {EXACT_OBJECTS:,} objects with a class, not {len(sample):,}. "
            "Filter some out, or evaluate without the curve."
        )
    _, distinct = np.unique(sample.specimens, return_index=True)
    most = max(
        int(np.bincount(sample.labels[np.intersect1d(split.train, distinct)]).max()) for split in plan.splits
    )
    sizes = [size for size in _SIZES if 1.15 * size < most]  # none too near the last
    plans = [
        replace(
            plan, splits=[thinned(sample, split, size, (seed, at)) for at, split in enumerate(plan.splits)]
        )
        for size in sizes
    ]
    evaluations = evaluate_plans(selection, [*plans, plan], progress)
    return LearningCurve(selection, [*sizes, most], evaluations, notes=evaluations[-1].notes)


ANALYSIS = Analysis(
    learning_curve,
    [ChartView("Learning curve", LearningCurve.chart)],
    [PROTOCOL, SPLITS, SEED],
    follows_edits=False,
)
