"""The paper's classifier: the k nearest neighbours vote, and a tie goes to the class with the nearest.

Neighbours are sorted once for all splits, which is many times as fast as refitting scikit-learn's classifier.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from shapedesk.statistics.calibration import fit_weights, probabilities
from shapedesk.statistics.classifier import ClassProbabilities, Hyperparameters, MethodDistances
from shapedesk.statistics.neighbours import NOBODY, Neighbours
from shapedesk.statistics.sample import Sample
from shapedesk.statistics.scores import weighted_f1

MAX_K = 12
PAPER_KS = range(3, MAX_K + 1)
# Two voters always agree with the nearer, so 2 is the same as 1.
KS = (1, *PAPER_KS)


class NearestNeighbours:
    """The k-NN classifier. It chooses k, and the method if given several, with each block left out."""

    def __init__(self, sample: Sample, neighbours: Mapping[str, Neighbours], train: np.ndarray) -> None:
        self._sample, self._neighbours, self._train = sample, neighbours, train
        self._trained = np.zeros(len(sample), dtype=bool)
        self._trained[train] = True
        self._labels = np.append(sample.labels, NOBODY)

    def choose(self, calibrated: bool = True) -> Hyperparameters:
        sample, classes = self._sample, len(self._sample.classes)
        rows = self._train[sample.learnable(self._train)]
        true = sample.labels[rows]
        choice, _ = max(self._votes(rows, KS), key=lambda vote: weighted_f1(true, vote[1], classes))
        if not calibrated:
            return choice
        scores = self._scores(self._voters(_method(choice), rows), choice)
        return replace(choice, weights=fit_weights(scores, true, sample.weights(rows)))

    def held_out(self, choice: Hyperparameters) -> ClassProbabilities:
        return self._class_probabilities(self._voters(_method(choice), self._train), choice)

    def predict(self, choice: Hyperparameters, rows: np.ndarray) -> np.ndarray:
        voters, views = self._voters(_method(choice), rows), self._sample.views(rows)
        if views.max() + 1 == len(rows):  # there is nothing to pool, and the probabilities take time
            return self._winners(voters, choice)
        return self._class_probabilities(voters, choice).pooled(views).predicted

    def alternatives(self, rows: np.ndarray) -> list[tuple[Hyperparameters, np.ndarray]]:
        votes = self._votes(rows, tuple(PAPER_KS))
        has_views = self._sample.views(rows).max() + 1 < len(rows)
        return [(choice, self.predict(choice, rows)) for choice, _ in votes] if has_views else votes

    def predict_proba(self, choice: Hyperparameters, distances: MethodDistances) -> ClassProbabilities:
        nearest = Neighbours.of(distances[_method(choice)], self._sample.specimens)
        return self._class_probabilities(nearest.among(self._trained, MAX_K), choice)

    def _voters(self, method: str, rows: np.ndarray) -> Neighbours:
        return self._neighbours[method].among(self._trained, MAX_K, rows)

    def _votes(self, rows: np.ndarray, ks: tuple[int, ...]) -> list[tuple[Hyperparameters, np.ndarray]]:
        votes = []
        for method in self._neighbours:
            winners = winners_for_each_k(self._labels[self._voters(method, rows).index])
            votes += [(Hyperparameters({method: 1.0}, np.ones(2), k), winners[k - 1]) for k in ks]
        return votes

    def _winners(self, voters: Neighbours, choice: Hyperparameters) -> np.ndarray:
        return winners_for_each_k(self._labels[voters.index[:, : choice.k]])[-1]

    def _class_probabilities(self, voters: Neighbours, choice: Hyperparameters) -> ClassProbabilities:
        return ClassProbabilities(
            self._winners(voters, choice), probabilities(self._scores(voters, choice), choice.weights)
        )

    def _scores(self, voters: Neighbours, choice: Hyperparameters) -> np.ndarray:
        """Each class's share of the votes, and how near its nearest member is beside the nearest of all."""
        labels, distance = self._labels[voters.index], voters.distance.clip(1e-30, 1e30)
        rows = np.arange(len(labels))[:, None]
        nearness = np.where(labels == NOBODY, 0, distance[:, :1] / distance)
        # The spare last column takes the votes of NOBODY.
        scores = np.zeros((2, len(labels), len(self._sample.classes) + 1))
        np.add.at(scores[0], (rows, labels[:, : choice.k]), 1 / labels[:, : choice.k].shape[1])
        scores[1] = nearness[:, -1:]
        np.maximum.at(scores[1], (rows, labels), nearness)
        return scores[..., :-1]


def winners_for_each_k(voters: np.ndarray) -> np.ndarray:
    """The winning classes among the first k columns of `voters`, in row k - 1, for every k."""
    by_rank = np.ascontiguousarray(voters.T)
    support = np.zeros(by_rank.shape, dtype=np.int8)
    winners = np.empty_like(by_rank)
    for rank, vote in enumerate(by_rank):
        support += (by_rank == vote) & (vote != NOBODY)
        winners[rank] = by_rank[support.argmax(axis=0), np.arange(len(voters))]
    return winners.clip(min=0)


def _method(choice: Hyperparameters) -> str:
    return next(iter(choice.shares))
