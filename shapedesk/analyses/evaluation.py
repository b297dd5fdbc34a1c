"""How well shape tells the classes apart: training and testing on many splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Unpack

import numpy as np

from shapedesk.analyses.framework.declaration import SEED, Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.descriptions import DEPENDS, Descriptions
from shapedesk.analyses.learning.examples import Examples, gather
from shapedesk.analyses.learning.measuring import EXACT_OBJECTS, Measurer
from shapedesk.core.parameters import Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, listed, sentences
from shapedesk.figures.chart import Chart
from shapedesk.figures.plots import Confusion, confusion_chart
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.project.project import Project
from shapedesk.statistics.scores import ClassScores, class_scores, confusion_matrix, row_shares
from shapedesk.statistics.significance import interval
from shapedesk.statistics.splits import Split, stratified_splits
from shapedesk.statistics.validation import Trial, commonest_class_f1, run_trials

PROTOCOL = Parameter(
    "protocol",
    "Protocol",
    "nested chooses every setting inside the training part. paper chooses on the test part.",
    "nested",
    choices=("nested", "paper"),
    folded=True,
)
SPLITS = Parameter(
    "splits",
    "Splits",
    "How many times the objects are divided: usually 100, but 20 for a learning curve "
    "and 10 for a large collection.",
    0,
    (0, 10_000),
    unset="Automatic",
    folded=True,
)
SCORE_AXIS = "Weighted F1, with its 95% interval"
_USUAL_SPLITS, _LARGE_SPLITS = 100, 10
_MOST_MISTAKES = 200
_OPTIMISTIC = "The paper's protocol picks the best setting on each test part, so this score is optimistic."


@dataclass(frozen=True, eq=False)
class SplitPlan:
    """The objects and their splits. Methods that are compared share one plan."""

    examples: Examples
    splits: Sequence[Split]  # positions in `examples.items`
    protocol: str
    seed: int

    @classmethod
    def of(
        cls, selection: Selection, protocol: str = "nested", splits: int | None = None, seed: int = 0
    ) -> "SplitPlan":
        protocol, seed, examples = (
            PROTOCOL.checked(protocol),
            SEED.checked(seed),
            gather(selection, scoring=True),
        )
        splits = splits or (_LARGE_SPLITS if len(examples.items) > EXACT_OBJECTS else _USUAL_SPLITS)
        return cls(examples, stratified_splits(examples.sample, SPLITS.checked(splits), seed), protocol, seed)

    @cached_property
    def test_to_train(self) -> float:
        """The size of a test part over that of a training part, in blocks, since those are independent."""
        blocks = self.examples.sample.blocks
        tested = np.mean([len(np.unique(blocks[split.test])) for split in self.splits])
        return float(tested / (blocks.max() + 1 - tested))

    @cached_property
    def baseline(self) -> float:
        """The score of always guessing the commonest class."""
        return commonest_class_f1(self.examples.sample.labels)

    @property
    def guessing(self) -> str:
        return f"Always guessing the commonest class scores {self.baseline:.3f}."

    @property
    def extent(self) -> str:
        objects, splits = count(len(self.examples.items), "object"), count(len(self.splits), "split")
        return f"{objects} in {len(self.examples.sample.classes):,} classes, {splits}."


@dataclass(frozen=True, eq=False)
class Evaluation(Result):
    depends = DEPENDS

    plan: SplitPlan
    approach: Approach
    trials: Sequence[Trial]  # one for each split
    measuring: str  # what a methods paragraph says of further descriptions and approximations

    @property
    def classes(self) -> tuple[str, ...]:
        return self.plan.examples.sample.classes

    @property
    def scores(self) -> np.ndarray:
        """The weighted F1 of each split."""
        return np.array([trial.f1 for trial in self.trials])

    @property
    def f1(self) -> float:
        return float(self.scores.mean())

    @cached_property
    def ci95(self) -> tuple[float, float]:
        return interval(self.scores, self.plan.test_to_train, self.plan.examples.sample.blocks.max() + 1)

    @property
    def baseline(self) -> float:
        return self.plan.baseline

    @property
    def chosen(self) -> str:
        return self.approach.sentence([trial.choice for trial in self.trials])

    @cached_property
    def confusion(self) -> np.ndarray:
        """[true][predicted], summed over the splits."""
        tested, predicted = self._answers
        return confusion_matrix(self.plan.examples.sample.labels[tested], predicted, len(self.classes))

    @property
    def per_class(self) -> ClassScores:
        return class_scores(self.confusion)

    @property
    def class_sizes(self) -> list[int]:
        return np.bincount(self.plan.examples.sample.labels).tolist()

    @property
    def matrix(self) -> Confusion:
        return Confusion(
            f"{self.approach.method}: F1 {self.f1:.3f}", self.confusion, self._objects_in, self.class_sizes
        )

    @property
    def summary(self) -> str:
        score = "Weighted F1 {:.3f} (95% interval {:.3f} to {:.3f}).".format(self.f1, *self.ci95)
        return f"{score} {self.plan.guessing}\n{self.plan.extent} {self.chosen}"

    @property
    def headline(self) -> str:
        return f"{self.f1:.3f}"

    @property
    def listings(self) -> Sequence[Listing]:
        classes, shares, spot = (
            self.classes,
            row_shares(self.confusion),
            partial(self.matrix.spot, self.classes),
        )
        each = list(zip(classes, self.class_sizes, *self.per_class, strict=True))
        cells = [(true, other) for true, other in np.argwhere(shares).tolist() if true != other]
        cells = sorted(cells, key=lambda cell: -shares[cell])[:_MOST_MISTAKES]
        mistakes = [(classes[true], classes[other], shares[true, other]) for true, other in cells]
        return (
            Listing(
                "Each class", ("Class", "Objects", "Precision", "Recall", "F1"), each, lambda at: spot(at, at)
            ),
            Listing(
                "Commonest mistakes", ("Class", "Taken for", "Share"), mistakes, lambda at: spot(*cells[at])
            ),
        )

    def chart(self) -> Chart:
        """The confusion matrix."""
        header = ["class", "objects", "precision", "recall", "f1", *(f"as {name}" for name in self.classes)]
        parts = zip(
            self.classes, self.class_sizes, np.round(self.per_class, 3).T, self.confusion, strict=True
        )
        rows = [[name, size, *scores.tolist(), *counts.tolist()] for name, size, scores, counts in parts]
        return self.captioned(
            confusion_chart(self.classes, self.class_sizes, [self.matrix], self.selection.styles),
            lambda: (header, rows),
            f"A row shows what the n objects of one class were taken for, on average over "
            f"{count(len(self.trials), 'split')}. Each split tests a third of the objects.",
        )

    @property
    def methods_text(self) -> str:
        plan, used, unit = (
            self.plan,
            [METHODS[name] for name in self.methods_used],
            self.selection.study.group_by,
        )
        fitted = [each.term for each in used if each.is_fitted]
        if self.approach.classifier == "knn":
            classifier, details = "a vote of their k nearest neighbours", ""
            tuned = "the distance and k were" if used[1:] else "k was"
        else:
            classifier, tuned = "kernel ridge regression on class indicators", "the kernels' weights were"
            details = (
                "Each distance gave one rational quadratic kernel."
                if used[1:]
                else "A rational quadratic, an exponential and a Gaussian kernel were combined."
            )
        return sentences(
            f"Objects were classified by {classifier}, using {listed([each.term for each in used])}.",
            details,
            self.measuring,
            f"The {count(len(plan.examples.items), 'object')} in {len(self.classes)} classes were split at "
            f"random {count(len(plan.splits), 'time')} (seed {plan.seed}), stratified by class, into about "
            "two thirds for training and one third for testing.",
            f"The objects of each {unit} stayed on one side of every split." * bool(unit),
            f"For each split, {tuned} chosen",
            f"within the training part alone, by leaving out each {unit or 'object'} in turn."
            if plan.protocol == "nested"
            else "to score best on the test part (Salili-James et al. 2022), which is optimistic.",
            f"For the {listed(fitted)}, any mean shape, components or prototypes were fitted once, to the "
            "outlines of both parts without their classes." * bool(fitted),
            "The score is the F1 of each class, the harmonic mean of its precision and recall, weighted by "
            "the class's size and averaged over the splits. Its 95% confidence interval is corrected for the "
            "overlap between splits (Nadeau and Bengio 2003), and is at least as wide as the score interval "
            "of a proportion (Wilson 1927) in a sample of the training part's size.",
        )

    def as_dict(self) -> dict[str, Any]:
        """Everything, in types that JSON has."""
        plan, study = self.plan, self.selection.study
        return {
            "method": self.approach.method,
            "classifier": self.approach.classifier,
            "parameters": dict(self.approach.parameters),
            "protocol": plan.protocol,
            "f1": self.f1,
            "ci95": list(self.ci95),
            "baseline": self.baseline,
            "chosen": self.chosen,
            "objects": len(plan.examples.items),
            "groups": int(plan.examples.sample.blocks.max()) + 1,
            "splits": len(plan.splits),
            "seed": plan.seed,
            "study": self.selection.description,
            "group_by": study.group_by or None,
            "label_column": study.label_column,
            "classes": list(self.classes),
            "left_out": list(plan.examples.too_few),
            "confusion": self.confusion.tolist(),
            "per_class": {name: values.tolist() for name, values in self.per_class._asdict().items()},
            "scores": self.scores.tolist(),
            "notes": list(self.notes),
        }

    @cached_property
    def _answers(self) -> tuple[np.ndarray, np.ndarray]:
        tested = np.concatenate([split.test for split in self.plan.splits])
        return tested, np.concatenate([trial.predicted for trial in self.trials])

    def _objects_in(self, true: int, predicted: int) -> dict[str, str]:
        """A cell's objects, worst first, with how often each landed there."""
        examples, (tested, answers) = self.plan.examples, self._answers
        tests = np.bincount(tested, minlength=len(examples.items))
        in_cell = (examples.sample.labels[tested] == true) & (answers == predicted)
        rows, times = np.unique(tested[in_cell], return_counts=True)
        shares = times / tests[rows]
        order = np.argsort(shares if true == predicted else -shares, kind="stable")
        return {
            examples.items[rows[at]].id: f"{times[at]} of {count(tests[rows[at]], 'test')}" for at in order
        }


def evaluate(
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
) -> Evaluation:
    """Train on two thirds of the objects that have a class and test on the rest, many times over.

    Parameters
    ----------
    project
        An open project.
    method, classifier, parameters
        As for `ShapeClassifier`. The defaults are the study's.
    protocol
        "nested" chooses every setting inside the training part, and "paper" on the test part.
    splits, seed
        How many splits to make, usually 100, and the seed that draws them.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Evaluation
        With `f1`, `ci95`, `baseline`, `classes`, `confusion` and `per_class`.
    """
    selection = select(project, method, parameters, classifier, purpose=Purpose.SCORE, **study)
    return evaluate_plans(selection, [SplitPlan.of(selection, protocol, splits, seed)], progress)[0]


def evaluate_plans(
    selection: Selection, plans: Sequence[SplitPlan], progress: Progress, approach: Approach | None = None
) -> list[Evaluation]:
    """One evaluation for each plan. They differ only in their splits, so the distances are measured once."""
    study, examples, optimistic = selection.study, plans[0].examples, plans[0].protocol == "paper"
    approach, descriptions = approach or Approach.for_study(study), Descriptions.of(selection, examples.items)
    measurer = Measurer(selection.project.collection, approach, examples, progress, descriptions)
    learner = measurer.learner(progress)
    notes = (*examples.notes, *measurer.notes, _OPTIMISTIC * optimistic)
    progress.begin(f"Scoring {approach.method}", sum(len(plan.splits) for plan in plans))
    trials = (run_trials(examples.sample, learner, plan.splits, optimistic, progress) for plan in plans)
    return [
        Evaluation(
            selection,
            plan,
            approach,
            each,
            measurer.methods_text,
            notes=notes,
            methods_used=measurer.settings,
        )
        for plan, each in zip(plans, trials, strict=True)
    ]


def score_table(evaluations: Sequence[Evaluation]) -> tuple[list[str], list[list[Any]]]:
    return ["method", "classifier", "f1", "low", "high", "baseline"], [
        [
            each.approach.method,
            each.approach.classifier,
            *np.round([each.f1, *each.ci95, each.baseline], 3).tolist(),
        ]
        for each in evaluations
    ]


ANALYSIS = Analysis(
    evaluate,
    [ChartView("Confusion matrix", Evaluation.chart, in_report=True)],
    [PROTOCOL, SPLITS, SEED],
    section="How well shape tells the classes apart",
    suits_report=lambda selection: selection.class_count != 1,  # with none, it says how to get some
    follows_edits=False,
    as_json=Evaluation.as_dict,
)
