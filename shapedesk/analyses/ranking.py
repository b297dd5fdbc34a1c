"""The methods in order of their scores, with tests of which differences are real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, Unpack

import numpy as np

from shapedesk.analyses.comparing.distances import can_compare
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
from shapedesk.analyses.framework.result import SIGNIFICANT, Listing, Result
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.descriptions import DEPENDS
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, p_text
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.figures.layers import ACCENT, FAINT, INK, MUTED, Axis, Dots, Layer, Lines, Span, Words
from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.figures.plots import confusion_chart, named_axis
from shapedesk.methods.registry import AUTO, AUTO_TITLE, METHODS, SLOW_METHODS
from shapedesk.project.project import Project
from shapedesk.statistics.significance import pairwise_p_values


@dataclass(frozen=True, eq=False)
class Ranking(Result):
    depends = DEPENDS

    evaluations: Sequence[Evaluation]  # the best first
    p_values: np.ndarray  # for each pair of them: corrected for overlapping splits, then by Holm's method

    @property
    def plan(self) -> SplitPlan:
        return self.evaluations[0].plan

    @property
    def methods(self) -> list[str]:
        return [each.approach.method for each in self.evaluations]

    def verdict(self, place: int, against: int = 0) -> str:
        """How one method compares with another, which is the best by default."""
        if place == against:
            return "" if place else "highest score"
        p, side = self.p_values[against, place], "lower" if place > against else "higher"
        return f"{'not clearly ' * bool(p >= SIGNIFICANT)}{side} ({p_text(p)})"

    @property
    def summary(self) -> str:
        best = self.evaluations[0]
        return (
            f"The highest score is {best.f1:.3f}, by {best.approach.method}. {self.plan.guessing}\n"
            f"{self.plan.extent} Picking the winner from this list flatters its score a little. The "
            "automatic method chooses without seeing the test objects, so its score needs no such allowance."
        )

    @property
    def listings(self) -> Sequence[Listing]:
        rows = [[*row[:5], self.verdict(place)] for place, row in enumerate(score_table(self.evaluations)[1])]
        return [
            Listing(
                "Ranked", ("Method", "Classifier", "F1", "Low", "High", "Against the best"), rows, self._spot
            )
        ]

    @property
    def choices(self) -> Mapping[str, Mapping[str, str]]:
        methods = {method: method for method in self.methods}
        return {"against": methods, "compare": methods}

    def refreshed(self, selection: Selection) -> Self | None:
        return super().refreshed(_without_method(selection))

    def chart(self, against: str | None = None) -> Chart:
        """Each score with its interval, and its test against one method, which is the best by default."""
        (chosen,), size, baseline = (
            self._places([against or self.methods[0]]),
            len(self.methods),
            self.plan.baseline,
        )
        layers: list[Layer] = [Lines([np.array([(baseline, 0), (baseline, size)])], MUTED, dashed=True)]
        for place, each in enumerate(self.evaluations):
            y, colour = place + 0.5, ACCENT if place == chosen else INK
            layers += [
                Lines([np.array([(x, y) for x in each.ci95])], COLOURS[0], 2),
                Dots(np.array([(each.f1, y)]), NO_CLASS._replace(colour=COLOURS[0])),
                Words(1.03, y, f"{each.f1:.3f}  {self.verdict(place, chosen)}", 0.65, colour, centred=False),
            ]
        axes = (
            Axis(SCORE_AXIS, [Span(at, at, f"{at:g}") for at in (0, 0.25, 0.5, 0.75, 1)]),
            named_axis(self.methods),
        )
        layers.insert(
            0, Lines([np.array([(tick.low, 0), (tick.low, size)]) for tick in axes[0].spans], FAINT)
        )
        return self.captioned(
            Chart(
                "methods ranked",
                layers,
                (-0.03, 1.7, size, 0),
                axes,
                probe=lambda x, y: self._spot(min(int(y), size - 1)),
            ),
            self.table,
            f"The tests are against {self.methods[chosen]}: corrected resampled t-tests, adjusted by Holm's "
            "method for all pairs. The dashed line is the score of guessing.",
        )

    def matrices_chart(self, compare: Sequence[str] | None = None) -> Chart:
        """The confusion matrices of some methods, or of all, side by side."""
        shown = [self.evaluations[place] for place in self._places(compare or self.methods)]
        chart = confusion_chart(
            shown[0].classes, shown[0].class_sizes, [each.matrix for each in shown], self.selection.styles
        )
        caption = (
            f"Counts are averaged over {count(len(self.plan.splits), 'split')}, the same for every method."
        )
        return self.captioned(chart, partial(score_table, shown), caption)

    def table(self) -> Table:
        header, rows = score_table(self.evaluations)
        rows = [
            [*row, *(float(f"{p:.3g}") for p in against)]
            for row, against in zip(rows, self.p_values, strict=True)
        ]
        return [*header, *(f"p against {method}" for method in self.methods)], rows

    def _places(self, methods: Sequence[str]) -> list[int]:
        return [self.methods.index(replace(_AGAINST, choices=self.methods).checked(each)) for each in methods]

    def _spot(self, place: int) -> Spot:
        approach = self.evaluations[place].approach
        return Spot(
            f"{approach.title}\nClick to test the others against it", sets={"against": approach.method}
        )


def rank_methods(
    project: Project,
    methods: Sequence[str] | None = None,
    classifier: str | None = None,
    *,
    protocol: str = "nested",
    splits: int | None = None,
    seed: int = 0,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Ranking:
    """Evaluate several methods on the same splits, each with its default parameters.

    Parameters
    ----------
    project
        An open project.
    methods
        Their names. The default is auto and every method that suits the outlines, but for LDDMM.
    classifier, protocol, splits, seed
        As for `evaluate`.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Ranking
        With `evaluations`, best first, and the `p_values` of each pair.
    """
    selection = _without_method(select(project, classifier=classifier, purpose=Purpose.SCORE, **study))
    plan = SplitPlan.of(selection, protocol, splits, seed)
    usual = [each for each in METHODS if each not in SLOW_METHODS and can_compare(each, plan.examples.items)]
    given = selection.study.classifier
    approaches = [
        Approach.for_study(
            replace(selection.study, method=method, classifier=None if method == AUTO else given)
        )
        for method in dict.fromkeys(methods or [AUTO, *usual])
    ]
    evaluations = [evaluate_plans(selection, [plan], progress, approach)[0] for approach in approaches]
    evaluations.sort(key=lambda evaluation: -evaluation.f1)
    p_values = pairwise_p_values(np.array([each.scores for each in evaluations]), plan.test_to_train)
    return Ranking(
        selection, evaluations, p_values, notes=[note for each in evaluations for note in each.notes]
    )


def _without_method(selection: Selection) -> Selection:
    """The study's own method has no bearing on a ranking."""
    return replace(selection, study=replace(selection.study, method=AUTO, parameters={}))


_METHODS = Parameter(
    "methods",
    "Methods",
    "The methods to rank.",
    choices={AUTO: AUTO_TITLE} | {name: each.title for name, each in METHODS.items()},
    unset="All but the slow LDDMM",
    many=True,
    flag="--method",
)
_AGAINST = Parameter(
    "against",
    "Test against",
    "The method to test the others against.",
    unset="The best",
    domain=Domain.RESULT,
)
_COMPARE = Parameter(
    "compare", "", "Whose matrices are drawn.", domain=Domain.RESULT, slots=("Left", "Right")
)

ANALYSIS = Analysis(
    rank_methods,
    [
        ChartView("Ranked", Ranking.chart, parameters=[_AGAINST]),
        ChartView("Matrices side by side", Ranking.matrices_chart, "matrices", [_COMPARE]),
    ],
    [_METHODS, PROTOCOL, SPLITS, SEED],
    follows_edits=False,
    compares=False,
)
