"""What the k-NN and kernel classifiers have in common."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from shapedesk.statistics.sample import equal_sized_sets

MethodDistances = Mapping[str, np.ndarray]  # by method


class ClassProbabilities(NamedTuple):
    """Each object's predicted class, and its probability for every class."""

    predicted: np.ndarray
    probabilities: np.ndarray

    @property
    def confidence(self) -> np.ndarray:
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]

    @classmethod
    def stacked(cls, parts: Iterable["ClassProbabilities"]) -> "ClassProbabilities":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def pooled(self, specimens: np.ndarray) -> "ClassProbabilities":
        """One answer for the rows that share a number: the geometric mean, as views are not independent."""
        predicted, probabilities = self.predicted.copy(), self.probabilities.copy()
        for views in equal_sized_sets(specimens):
            if views.shape[1] > 1:
                means = np.exp(np.log(probabilities[views].clip(1e-300)).mean(axis=1, keepdims=True))
                probabilities[views] = means / means.sum(axis=2, keepdims=True)
                predicted[views] = means.argmax(axis=2)
        return ClassProbabilities(predicted, probabilities)


@dataclass(frozen=True, eq=False)
class Hyperparameters:
    """Everything that a classifier chose by looking at classes."""

    shares: Mapping[str, float]  # how much each method counts
    weights: np.ndarray  # for `calibration.probabilities`
    k: int | None = None
    # The weights of the main kernels' consensus, and then of each further kernel.
    further: np.ndarray = field(default_factory=lambda: np.ones(1))
    gains: np.ndarray | float = 1.0  # on each kernel's scores for each class


class Model(Protocol):
    """A classifier that has been given its training part. It never reads any other object's class."""

    def choose(self, calibrated: bool = True) -> Hyperparameters:
        """Choose the settings that predict the training part best, with each block left out in turn."""

    def held_out(self, choice: Hyperparameters) -> ClassProbabilities:
        """Predict each training object without its own block."""

    def predict(self, choice: Hyperparameters, rows: np.ndarray) -> np.ndarray:
        """The classes of the sample's objects outside the training part, with their views pooled."""

    def alternatives(self, rows: np.ndarray) -> list[tuple[Hyperparameters, np.ndarray]]:
        """What each setting would predict, for the paper's protocol to pick from."""

    def predict_proba(self, choice: Hyperparameters, distances: MethodDistances) -> ClassProbabilities:
        """Predict new objects, from their distances to those of the sample."""


Learner = Callable[[np.ndarray], Model]  # from the rows to train on
