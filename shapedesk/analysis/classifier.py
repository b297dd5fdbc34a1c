"""What the k-NN and kernel classifiers have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

Distances = Mapping[str, np.ndarray]  # by method


class Verdicts(NamedTuple):
    predicted: np.ndarray
    probabilities: np.ndarray

    @property
    def confidence(self) -> np.ndarray:
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]


@dataclass(frozen=True, eq=False)
class Choice:
    """Everything that a classifier chose by looking at classes."""

    shares: Mapping[str, float]  # how much each method counts
    weights: np.ndarray  # for `calibration.probabilities`
    k: int | None = None
    ridges: tuple[int, ...] = ()  # for each kernel, a position in `ridge.RIDGES`


class Model(Protocol):
    """A classifier that has been given its training part. It never reads any other object's class."""

    def choose(self, calibrated: bool = True) -> Choice:
        """Choose the settings that predict the training part best, with each group left out in turn."""

    def held_out(self, choice: Choice) -> Verdicts:
        """Predict each training object without its own group."""

    def predict(self, choice: Choice, rows: np.ndarray) -> np.ndarray:
        """The classes of objects of the sample that are outside the training part."""

    def alternatives(self, rows: np.ndarray) -> list[tuple[Choice, np.ndarray]]:
        """What each setting would predict, for the paper's protocol to pick from."""

    def judge(self, choice: Choice, distances: Distances) -> Verdicts:
        """Predict new objects, from their distances to the same columns that the sample was measured to."""


Learner = Callable[[np.ndarray], Model]  # from the rows to train on
