"""The kernel classifier: a ridge regression for each kernel, weighted by how well each does when held out.

The main kernels measure every object. A further kernel is of a description that some may lack, such as size.
It is weighed against the main kernels' consensus, which stands in for it wherever it knows nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from shapedesk.statistics.calibration import fit_weights, log_likelihood, probabilities
from shapedesk.statistics.classifier import ClassProbabilities, Hyperparameters, MethodDistances
from shapedesk.statistics.ridge import exact_ridge, nystrom_ridge
from shapedesk.statistics.sample import Sample

RIDGE = 0.05
_LEAST_OWN_SCORE = 0.15
_EARNED = 1.0  # what a further kernel must add to the held-out log-likelihood to be given any weight


def _rational_quadratic(squares: np.ndarray) -> np.ndarray:
    """A mixture of Gaussians of every width, which leaves no width to tune."""
    return 1 / (1 + 3 * squares)


def _laplacian(squares: np.ndarray) -> np.ndarray:
    return np.exp(-np.sqrt(squares))


def _gaussian(squares: np.ndarray) -> np.ndarray:
    return np.exp(-squares)


class Kernel(NamedTuple):
    """A function of the methods' mean squared distance, each in units of its usual distance."""

    methods: tuple[str, ...]
    profile: Callable[[np.ndarray], np.ndarray] = _rational_quadratic


def kernels_for(methods: Sequence[str]) -> list[Kernel]:
    """The main kernels: three for a lone method, or else one for each."""
    if len(methods) == 1:
        return [Kernel((*methods,), profile) for profile in (_rational_quadratic, _laplacian, _gaussian)]
    return [Kernel((method,)) for method in methods]


def usual_distance(distances: np.ndarray) -> float:
    """The mean finite distance, as a unit in which different methods' distances can be compared."""
    mean = distances.mean() if distances.size else 0
    if not np.isfinite(mean):
        mean = usual_distance(distances[np.isfinite(distances)])
    return float(mean) or 1.0


def blended(
    distances: MethodDistances, units: Mapping[str, float], shares: Mapping[str, float]
) -> np.ndarray:
    """The weighted root mean square of several methods' distances, but for those that a pair lacks."""
    total: Any = np.float32(0)
    weight: Any = np.float32(0)
    for method, share in shares.items():
        squares = np.square(distances[method], dtype=np.float32) * np.float32(share / units[method] ** 2)
        if (lacking := np.isnan(squares)).any():
            total, weight = total + np.where(lacking, 0, squares), weight + ~lacking * np.float32(share)
        else:
            total, weight = total + squares, weight + np.float32(share)
    return np.sqrt(total / weight)


class _Regression:
    """One kernel's fit, to the training objects that have its distances."""

    def __init__(
        self,
        kernel: Kernel,
        sample: Sample,
        distances: MethodDistances,
        columns: np.ndarray,
        train: np.ndarray,
        may_lack: bool,
    ) -> None:
        self.kernel, self.may_lack = kernel, may_lack
        has = self._has(distances)[train]
        rows = train[has]
        _, pivots, self._columns = np.intersect1d(rows, columns, return_indices=True)
        within = {method: distances[method][rows].take(self._columns, axis=1) for method in kernel.methods}
        self._units = {method: usual_distance(each) for method, each in within.items()}
        targets = np.eye(len(sample.classes), dtype=np.float32)[sample.labels[rows]]
        problem, similarities = (targets, RIDGE / sample.weights(rows), sample.blocks[rows]), self._of(within)
        is_exact = np.array_equal(pivots, np.arange(len(rows)))
        fit = (
            exact_ridge(similarities, *problem) if is_exact else nystrom_ridge(similarities, pivots, *problem)
        )
        self.gains = _gains(fit.held_out, targets * sample.weights(rows)[:, None])
        self._coefficients, self._members = fit.coefficients, targets.sum(axis=0)
        self.held_out = np.full((len(train), len(sample.classes)), np.nan)
        self.held_out[has] = fit.held_out
        if may_lack:
            in_block = np.zeros((sample.blocks.max() + 1, len(sample.classes)))
            np.add.at(in_block, sample.blocks[rows], targets)
            self.held_out[in_block[sample.blocks[train]] == self._members] = np.nan

    def scores(self, distances: MethodDistances) -> np.ndarray:
        """NaN for an object that lacks the description, and for a class whose members all do."""
        within = {method: distances[method].take(self._columns, axis=1) for method in self.kernel.methods}
        scores = (self._of(within) @ self._coefficients).astype(float)
        return np.where(self.may_lack & (self._members == 0), np.nan, scores)

    def _has(self, distances: MethodDistances) -> np.ndarray:
        last = distances[self.kernel.methods[-1]]
        return np.any(last >= 0, axis=1) if self.may_lack else np.ones(len(last), bool)

    def _of(self, distances: MethodDistances) -> np.ndarray:
        squares = (
            np.square(each) * np.float32(1 / (len(distances) * self._units[method] ** 2))
            for method, each in distances.items()
        )
        return self.kernel.profile(sum(squares, next(squares)))


class KernelRidge:
    """Kernel ridge regression on class indicators, with a weight for each of several kernels.

    `distances` has a row for each object of the sample and a column for each of the rows `columns`. If the
    columns miss some training objects, the rest are the pivots of a Nystrom approximation. The last method of
    each `further` kernel is its own, and is NaN for an object that lacks it. All other methods are main ones.
    """

    def __init__(
        self,
        sample: Sample,
        distances: MethodDistances,
        columns: np.ndarray,
        train: np.ndarray,
        further: Sequence[Kernel] = (),
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._sample, self._distances, self._train = sample, distances, train
        own = [kernel.methods[-1] for kernel in further]
        main = kernels_for([method for method in distances if method not in own])
        self._main, self._fits = len(main), []
        for kernel in (*main, *further):
            check()
            self._fits.append(_Regression(kernel, sample, distances, columns, train, kernel in further))

    def choose(self, calibrated: bool = True) -> Hyperparameters:
        true = self._sample.labels[self._train]
        counts = self._sample.weights(self._train) * self._sample.learnable(self._train)
        gains = np.array([fit.gains for fit in self._fits])
        scores = self._held_out_scores() * gains
        weights = fit_weights(scores[: self._main], true, counts)
        sources = self._sources(scores, weights)
        alone = (
            log_likelihood(sources[:1], weights.sum(keepdims=True), true, counts) if len(sources) > 1 else 0
        )

        def earns_weight(source: int) -> bool:
            pair = sources[[0, source]]
            return log_likelihood(pair, fit_weights(pair, true, counts), true, counts) > alone + _EARNED

        further = np.r_[weights.sum(), np.zeros(len(sources) - 1)]
        if earning := list(filter(earns_weight, range(1, len(sources)))):
            further[[0, *earning]] = fit_weights(sources[[0, *earning]], true, counts)
        return self._choice(weights, further, gains)

    def held_out(self, choice: Hyperparameters) -> ClassProbabilities:
        return self._class_probabilities(self._held_out_scores(), choice)

    def predict(self, choice: Hyperparameters, rows: np.ndarray) -> np.ndarray:
        distances = {method: each[rows] for method, each in self._distances.items()}
        return self.predict_proba(choice, distances).pooled(self._sample.views(rows)).predicted

    def alternatives(self, rows: np.ndarray) -> list[tuple[Hyperparameters, np.ndarray]]:
        chosen = self.choose()
        only_main = np.eye(len(chosen.further))[0]
        choices = [chosen, *(self._choice(alone, only_main, chosen.gains) for alone in np.eye(self._main))]
        return [(choice, self.predict(choice, rows)) for choice in choices]

    def predict_proba(self, choice: Hyperparameters, distances: MethodDistances) -> ClassProbabilities:
        return self._class_probabilities(np.array([fit.scores(distances) for fit in self._fits]), choice)

    def _held_out_scores(self) -> np.ndarray:
        return np.array([fit.held_out for fit in self._fits])

    def _sources(self, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The main kernels' consensus, and then each further kernel's scores."""
        consensus = np.tensordot(weights / weights.sum(), scores[: self._main], 1)
        return np.array(
            [consensus, *(np.where(np.isnan(each), consensus, each) for each in scores[self._main :])]
        )

    def _class_probabilities(self, scores: np.ndarray, choice: Hyperparameters) -> ClassProbabilities:
        sources = self._sources(scores * choice.gains, choice.weights)
        estimates = probabilities(sources, choice.further)
        # The further weights were fitted with more to go on, and would make these overconfident.
        only_main = np.isnan(scores[self._main :][choice.further[1:] > 0]).all(axis=(0, 2))
        estimates[only_main] = probabilities(sources[:1, only_main], choice.weights.sum(keepdims=True))
        return ClassProbabilities(estimates.argmax(axis=1), estimates)

    def _choice(self, weights: np.ndarray, further: np.ndarray, gains: np.ndarray | float) -> Hyperparameters:
        shares = dict.fromkeys(self._distances, 0.0)
        of_kernels = np.r_[weights / weights.sum() * further[0], further[1:]] / further.sum()
        for fit, share in zip(self._fits, of_kernels.tolist(), strict=True):
            for method in fit.kernel.methods:
                shares[method] += share / len(fit.kernel.methods)
        return Hyperparameters(shares, weights, further=further, gains=gains)


def _gains(scores: np.ndarray, members: np.ndarray) -> np.ndarray:
    """A factor on each class's scores. Without it a small class loses to a large neighbour.

    A ridge shrinks the scores of a class the more, the fewer or the more scattered its objects are. Half of
    that is undone, on a log scale: undoing all of it makes small classes overconfident.
    """
    own = (scores * members).sum(axis=0, keepdims=True) / members.sum(axis=0).clip(1e-9)
    return own.clip(_LEAST_OWN_SCORE) ** -0.5
