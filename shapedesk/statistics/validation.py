"""Cross-validation: predict objects whose classes the classifier has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapedesk.core.parallel import in_parallel, serial_blas
from shapedesk.core.progress import Progress
from shapedesk.statistics.classifier import ClassProbabilities, Hyperparameters, Learner, Model
from shapedesk.statistics.sample import Sample
from shapedesk.statistics.scores import weighted_f1
from shapedesk.statistics.splits import Split, folds

_STANDARD_ERRORS = 2.5


class Trial(NamedTuple):
    """A classifier's settings, predictions and score on one split."""

    choice: Hyperparameters
    predicted: np.ndarray
    f1: float


def run_trials(
    sample: Sample, learner: Learner, splits: Sequence[Split], optimistic: bool, progress: Progress
) -> list[Trial]:
    """A trial for each split. Settings are chosen on its training part or, if `optimistic`, its test part."""

    def run(split: Split) -> Trial:
        model, true = learner(split.train), sample.labels[split.test]
        if optimistic:
            options = model.alternatives(split.test)
        else:
            choice = model.choose(calibrated=False)
            options = [(choice, model.predict(choice, split.test))]
        classes = len(sample.classes)
        trials = [Trial(choice, labels, weighted_f1(true, labels, classes)) for choice, labels in options]
        return max(trials, key=lambda trial: trial.f1)

    trials = []
    # The splits already fill the cores, and a fixed number of threads makes the rounding repeatable.
    with serial_blas():
        for trial in in_parallel(run, splits, progress):
            trials.append(trial)
            progress.advance()
    return trials


def commonest_class_f1(labels: np.ndarray) -> float:
    """The score of always guessing the commonest class."""
    return weighted_f1(labels, np.full(len(labels), np.bincount(labels).argmax()), labels.max() + 1)


def leave_one_out(
    sample: Sample, learner: Learner, fold_count: int, progress: Progress
) -> tuple[Model, ClassProbabilities]:
    """The model of the whole sample, and each object's prediction from all the other blocks.

    The settings for an object are chosen without its fold, so its own class has no say in them either.
    """
    parts = folds(sample, fold_count)
    everyone = np.arange(len(sample))
    progress.begin("Learning the classes", len(parts) + 1)
    held_out_results = ClassProbabilities(
        np.zeros(len(sample), dtype=int), np.zeros((len(sample), len(sample.classes)))
    )
    with serial_blas():
        models = in_parallel(learner, [everyone, *(part.train for part in parts)], progress)
        whole = next(models)
        progress.advance()
        for part, model in zip(parts, models, strict=True):
            for column, values in zip(held_out_results, whole.held_out(model.choose()), strict=True):
                column[part.test] = values[part.test]
            progress.advance()
    return whole, held_out_results.pooled(sample.views())


def beats_guessing(true: np.ndarray, predicted: np.ndarray) -> bool:
    """Whether far more predictions are right than if the same ones were dealt out at random."""
    size = max(true.max(initial=0), predicted.max(initial=0)) + 1
    chance = (
        np.bincount(true, minlength=size) @ np.bincount(predicted, minlength=size) / max(len(true), 1) ** 2
    )
    excess = (true == predicted).sum() - len(true) * chance
    return bool(excess > _STANDARD_ERRORS * np.sqrt(len(true) * chance * (1 - chance)))


def doubts(true: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """How wrong each given class looks, from 0 to 1. Above a half, another class is likelier."""
    is_given = true[:, None] == np.arange(probabilities.shape[1])
    return (1 + np.where(is_given, 0, probabilities).max(axis=1) - probabilities[is_given]) / 2
