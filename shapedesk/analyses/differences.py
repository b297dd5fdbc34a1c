"""Whether classes differ by more than chance, and how widely each one spreads."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.declaration import PERMUTATIONS, SEED, Analysis, ChartView
from shapedesk.analyses.framework.result import SIGNIFICANT, Result
from shapedesk.analyses.framework.sampling import Measured, measured
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import NameList, count, natural_order, p_text, sentences
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.figures.layers import BLUES, INK, Axis, Cells, Dots, Layer, Lines
from shapedesk.figures.plots import heat_map, named_axis
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.project.project import Project
from shapedesk.statistics import group_tests
from shapedesk.statistics.group_tests import PermutationTest


@dataclass(frozen=True, eq=False)
class Differences(Result):
    measured: Measured
    overall: PermutationTest
    pairs: dict[tuple[int, int], PermutationTest]
    adjusted: dict[tuple[int, int], float]  # the pairs' p-values, for the false discovery rate
    to_centre: np.ndarray  # each object's distance from the centroid of its class
    spread_test: PermutationTest  # of whether those differ between classes
    permutations: int
    seed: int

    @property
    def spreads(self) -> np.ndarray:
        """Each class's mean distance from its centroid."""
        return np.bincount(self.measured.labels, self.to_centre) / np.bincount(self.measured.labels)

    @property
    def summary(self) -> str:
        test, found = self.overall, self.measured
        words = "differ in shape" if test.p < SIGNIFICANT else "do not clearly differ in shape"
        freedom = f"{len(found.names) - 1}, {len(found.items) - len(found.names)}"
        return (
            f"The classes {words}, and account for {test.r_squared:.0%} of the variation (PERMANOVA of "
            f"{found.method} distances: F({freedom}) = {test.f:.2f}, {p_text(test.p)}, "
            f"{self.permutations:,} permutations).\n{self.spread_verdict}"
        )

    @property
    def methods_text(self) -> str:
        unit = self.selection.study.group_by
        return sentences(
            f"Differences between the classes were tested by permutational multivariate analysis of variance "
            f"(PERMANOVA; Anderson 2001) of the {METHODS[self.measured.method].term}, overall and for each "
            "pair, with the pairs' p-values adjusted for the false discovery rate (Benjamini and Hochberg "
            "1995). Differences in dispersion were tested on the distances to the classes' centroids "
            "(PERMDISP; Anderson 2006), permuting orthogonal contrasts of the residuals within each class. "
            f"Each test used {self.permutations:,} permutations (seed {self.seed}).",
            f"In PERMANOVA the objects of each {unit} were permuted as one block, or among themselves where "
            f"they were of several classes. In PERMDISP each class's part of a {unit} counted as one object."
            * bool(unit),
        )

    @property
    def spread_verdict(self) -> str:
        figures = f"(PERMDISP: F = {self.spread_test.f:.2f}, {p_text(self.spread_test.p)})"
        if self.spread_test.p < SIGNIFICANT:
            return f"Some classes are more varied than others {figures}, which can itself sway PERMANOVA."
        return f"No class is clearly more varied than the others {figures}."

    def chart(self) -> Chart:
        """Each pair of classes. A pair that chance could explain is left blank."""
        found, axis = self.measured, named_axis(self.measured.names, self.selection.styles)
        shares = np.full((len(found.names),) * 2, np.nan)
        for pair, test in self.pairs.items():
            if self.adjusted[pair] < SIGNIFICANT:
                shares[pair] = shares[pair[::-1]] = 100 * test.r_squared

        def spot(*pair: int) -> Spot | None:
            if not (test := self.pairs.get(key := (min(pair), max(pair)))):
                return None
            return found.pair_spot(f"R² = {test.r_squared:.2f}, adjusted {p_text(self.adjusted[key])}", *pair)

        cells = Cells(shares, "Variation that lies between the two (R², %)", (0, 100), BLUES[-2::-1])
        clear = sum(p < SIGNIFICANT for p in self.adjusted.values())
        pairs = (
            f"Pairs that differ, at a false discovery rate of {SIGNIFICANT:.0%}: {clear:,} of "
            f"{len(self.pairs):,}.{' The others are blank.' * (clear < len(self.pairs))}"
        )
        chart = heat_map("class differences", cells, (axis, axis), spot, lambda *at: f"{shares[at]:.0f}%")
        return self.captioned(chart, self.table, pairs)

    def spread_chart(self) -> Chart:
        found, layers = self.measured, list[Layer]()
        for number, (label, members) in enumerate(found.members.items()):
            heights = number + 0.22 + 0.56 * (np.arange(len(members)) * 0.618 % 1)
            xy = np.column_stack([self.to_centre[found.labels == number], heights])
            layers.append(
                Dots(
                    xy,
                    self.selection.styles[label],
                    [item.id for item in members],
                    8 if len(found.names) < 15 else 6,
                )
            )
        bars = [np.array([(x, number + 0.1), (x, number + 0.9)]) for number, x in enumerate(self.spreads)]
        rows = zip(found.names, np.bincount(found.labels).tolist(), self.spreads, strict=True)
        table = [list(row) for row in rows]
        chart = Chart(
            "class spread",
            [*layers, Lines(bars, INK, 2)],
            (0, 1.05 * self.to_centre.max() or 1, len(found.names), 0),
            (
                Axis(f"Distance from the centre of the class ({found.method})"),
                named_axis(found.names, self.selection.styles),
            ),
        )
        header = ["class", "objects", "mean_distance_from_centre"]
        return self.captioned(
            chart, lambda: (header, table), "A dot is an object, and a bar its class's mean."
        )

    def table(self) -> Table:
        names = self.measured.names
        pairs = [[names[a], names[b], *test, self.adjusted[a, b]] for (a, b), test in self.pairs.items()]
        header = ["class", "other_class", "f", "r_squared", "p", "adjusted_p"]
        return header, [["all classes", "", *self.overall, None], *pairs]


def class_differences(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    permutations: int = group_tests.PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Differences:
    """Test whether the classes differ in shape (PERMANOVA), overall and in pairs, and in spread (PERMDISP).

    Parameters
    ----------
    project
        An open project.
    method, parameters
        A name that `shapedesk methods` lists, and its parameters by name. The default is the study's.
    permutations, seed
        How many shuffles to try, and the seed that draws them.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Differences
        With the `overall` test, those of the `pairs`, their `adjusted` p-values, and the `spread_test`.
    """
    from scipy.stats import false_discovery_control

    selection = select(project, method, parameters, purpose=Purpose.EXPLORE, **study)
    found = measured(selection, selection.classed("A test", is_test=True), progress)
    blocks, kept_together = selection.blocks_of(found.items)
    labels, how = found.labels, (permutations, seed, progress, blocks)
    progress.begin("Testing the classes")
    overall = group_tests.permanova(found.matrix, labels, *how)
    to_centre = group_tests.distances_to_centres(found.matrix, labels)
    spread_test = group_tests.permdisp(found.matrix, labels, *how)
    pairs = group_tests.pairwise_permanova(found.matrix, labels, *how)
    adjusted = dict(
        zip(pairs, false_discovery_control([test.p for test in pairs.values()]).tolist(), strict=True)
    )
    notes, used = (
        (found.note, kept_together, *caveats(selection, found.names)),
        {found.method: found.settings},
    )
    tests = overall, pairs, adjusted, to_centre, spread_test
    return Differences(selection, found, *tests, permutations, seed, notes=notes, methods_used=used)


def caveats(selection: Selection, tested: list[str]) -> tuple[str, str]:
    """Notes on the classes and the objects that a test left out, or should have."""
    items, accepted = (
        [item for item in selection.items.values() if item.whole and item.label],
        selection.study.accepted,
    )
    proposed = sum(item.is_proposed for item in items)
    given = {str(item.label) for item in items if accepted or not item.is_proposed}
    lone = sorted(given - set(tested), key=natural_order)
    if accepted:
        about_proposed = "Some classes were proposed from these same shapes, which flatters the result."
    else:
        about_proposed = f"Left out: {count(proposed, 'object')} with a class that the program proposed."
    return (
        NameList.of("Left out, for having only one object", lone, "small class", "small classes"),
        about_proposed * bool(proposed),
    )


ANALYSIS = Analysis(
    class_differences,
    [
        ChartView("Between classes", Differences.chart, in_report=True),
        ChartView("Within classes", Differences.spread_chart, "spread", in_report=True),
    ],
    [PERMUTATIONS, SEED],
    section="Whether the classes differ",
    suits_report=lambda selection: selection.class_count >= 2,
)
