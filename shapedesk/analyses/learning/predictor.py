"""A trained classifier, whose predictions come with parallels and a confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from shapedesk.analyses.framework.selection import Selection
from shapedesk.analyses.learning.approach import Approach, for_parallels
from shapedesk.analyses.learning.descriptions import Descriptions
from shapedesk.analyses.learning.examples import Examples
from shapedesk.analyses.learning.measuring import Measurer
from shapedesk.analyses.learning.prediction import CONFIDENT, LIKELIEST, PARALLELS, Prediction
from shapedesk.core.progress import QUIET, Progress
from shapedesk.project.item import Item
from shapedesk.statistics.classifier import ClassProbabilities
from shapedesk.statistics.kernel import blended, usual_distance
from shapedesk.statistics.neighbours import NOBODY, Neighbours
from shapedesk.statistics.novelty import Novelty
from shapedesk.statistics.sample import numbered
from shapedesk.statistics.scores import brier_score, weighted_f1
from shapedesk.statistics.validation import commonest_class_f1, doubts, leave_one_out

# Settings are chosen in fewer folds the more objects there are, since then they hardly differ between folds.
_FEWEST_FOLDS, _MOST_FOLDS, _FOLDS_TIMES_OBJECTS = 2, 10, 4000


@dataclass(frozen=True)
class Reliability:
    """How the leave-one-out predictions compare with the classes that people gave."""

    f1: float
    baseline: float
    brier: float
    checked: int
    confident: int  # how many have a confidence of CONFIDENT or more
    confident_right: int

    @property
    def sentence(self) -> str:
        score = f"F1 {self.f1:.2f} (guessing scores {self.baseline:.2f})"
        sure = f"Of the {self.confident:,} with a confidence of {CONFIDENT:.0%} or more, "
        sure += f"{self.confident_right:,} were right."
        checked = f"Left out in turn, the {self.checked:,} objects with a class score {score}."
        return f"{checked} {sure}" if self.confident else checked


class Predictor:
    """What was learnt from the examples. It can go on to predict objects that are not in the project."""

    def __init__(
        self,
        selection: Selection,
        approach: Approach,
        examples: Examples,
        others: Sequence[Item],
        progress: Progress,
        earlier: Measurer | None = None,
    ) -> None:
        self.examples, self._specimens = examples, selection.specimens
        self._study = "" if selection.study.is_plain else selection.description
        collection, descriptions = selection.project.collection, Descriptions.of(selection, examples.items)
        self.measurer = Measurer(collection, approach, examples, progress, descriptions, others, earlier)
        folds = int(np.clip(-(-_FOLDS_TIMES_OBJECTS // len(examples.items)), _FEWEST_FOLDS, _MOST_FOLDS))
        self._model, self._held_out = leave_one_out(
            examples.sample, self.measurer.learner(progress), folds, progress
        )
        self.choice = self._model.choose()
        self._units: dict[str, float] = {}
        blend = partial(self._blend, progress=progress)
        self._known = self.measurer.neighbours_of_examples(blend, PARALLELS, progress)
        self._novelty = Novelty.of(self._known, examples.sample.labels)

    def leave_one_out(self) -> list[Prediction]:
        """For each example, from the blocks other than its own."""
        sample = self.examples.sample
        # A class's only example cannot be predicted, which casts no doubt on it.
        checkable = sample.learnable(np.arange(len(sample)))
        doubted = np.where(checkable, doubts(sample.labels, self._held_out.probabilities), None)  # type: ignore[call-overload]
        return self._predictions(self.examples.items, self._held_out, self._known, doubted)

    def predict(self, items: Sequence[Item], progress: Progress = QUIET) -> list[Prediction]:
        """For objects that are not examples. The views of one specimen get one answer."""
        if not items:
            return []
        answers, nearest = [], []
        for block in self.measurer.blocks(len(items)):
            rows = items[block]
            answers.append(self._model.predict_proba(self.choice, self.measurer.for_model(rows, progress)))
            # One spare, since the nearest may be another view of the object itself.
            nearest.append(
                Neighbours.of(
                    self._blend(rows, progress), self.examples.sample.specimens, depth=PARALLELS + 1
                )
            )
        views = numbered(self._specimens.get(item.id, at) for at, item in enumerate(items))
        pooled = ClassProbabilities.stacked(answers).pooled(views)
        return self._predictions(items, pooled, Neighbours.stacked(nearest), [None] * len(items))

    def reliability(self) -> Reliability:
        """Of the classes that a person gave. Accepted proposals are checked only if there is no other."""
        sample, held_out = self.examples.sample, self._held_out
        own = np.array([not item.is_proposed for item in self.examples.items])
        rows = own if own.any() else ~own
        true, predicted, confident = (
            sample.labels[rows],
            held_out.predicted[rows],
            held_out.confidence[rows] >= CONFIDENT,
        )
        return Reliability(
            weighted_f1(true, predicted, len(sample.classes)),
            commonest_class_f1(true),
            brier_score(true, held_out.probabilities[rows]),
            len(true),
            int(confident.sum()),
            int((predicted == true)[confident].sum()),
        )

    def _blend(self, items: Sequence[Item], progress: Progress) -> np.ndarray:
        shares = for_parallels(self.choice.shares)
        measured = {name: self.measurer.to_examples(name, items, progress) for name in shares}
        # The examples are measured first, and set the units for all that follow.
        self._units = self._units or {method: usual_distance(each) for method, each in measured.items()}
        return blended(measured, self._units, shares)

    def _predictions(
        self,
        items: Sequence[Item],
        answers: ClassProbabilities,
        nearest: Neighbours,
        doubted: Iterable[float | None],
    ) -> list[Prediction]:
        classes, ids, specimens = self.examples.sample.classes, self.examples.ids, self._specimens
        strangeness = self._novelty.strangeness(nearest)
        predictions = []
        for row, (item, doubt) in enumerate(zip(items, doubted, strict=True)):
            probabilities, predicted = answers.probabilities[row], answers.predicted[row]
            others = [
                label for label in np.argsort(-probabilities, kind="stable")[:LIKELIEST] if label != predicted
            ]
            parallels = [
                (ids[column], float(distance))
                for column, distance in zip(nearest.index[row], nearest.distance[row], strict=True)
                if column != NOBODY and specimens[ids[column]] != specimens.get(item.id)
            ][:PARALLELS]
            predictions.append(
                Prediction(
                    classes[predicted],
                    float(probabilities[predicted]),
                    tuple(
                        (classes[label], float(probabilities[label]))
                        for label in [predicted, *others][:LIKELIEST]
                    ),
                    tuple(id for id, _ in parallels),
                    tuple(distance for _, distance in parallels),
                    bool(strangeness[row] > 1),
                    doubt,
                    self._study,
                )
            )
        return predictions
