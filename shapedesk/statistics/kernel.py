"""The kernel classifier: a ridge regression for each kernel, weighted by how well each does when held out.

The main kernels measure every object. A further kernel is of a description that some may lack, such as size.
It is weighed against the main kernels' consensus, which stands in for it wherever it knows nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from shapedesk.statistics.calibration import fit_weights, log_likelihood, probabilities
from shapedesk.statistics.classifier import ClassProbabilities, Hyperparameters, MethodDistances
from shapedesk.statistics.neighbourhoods import Neighbourhood
from shapedesk.statistics.ridge import fit_ridge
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
    """One kernel's fit in one neighbourhood, to the members that are trained on and have its distances."""

    def __init__(
        self,
        kernel: Kernel,
        sample: Sample,
        neighbourhood: Neighbourhood,
        is_trained: np.ndarray,
        may_lack: bool,
    ) -> None:
        self._kernel, self._may_lack = kernel, may_lack
        has = ~np.isnan(neighbourhood.distances[kernel.methods[-1]].diagonal())
        self._columns = np.flatnonzero(is_trained[neighbourhood.members] & has)
        rows = neighbourhood.members[self._columns]
        within = {
            method: neighbourhood.distances[method][self._columns].take(self._columns, axis=1)
            for method in kernel.methods
        }
        self.units = {method: usual_distance(each) for method, each in within.items()}
        targets = np.eye(len(sample.classes), dtype=np.float32)[sample.labels[rows]]
        blocks = np.unique(sample.blocks[rows], return_inverse=True)[1]
        self._coefficients, held_out = fit_ridge(
            self._of(within), targets, RIDGE / sample.weights(rows), blocks
        )
        self._members = targets.sum(axis=0)
        if may_lack:
            in_block = np.zeros_like(targets)
            np.add.at(in_block, blocks, targets)
            held_out[in_block[blocks] == self._members] = np.nan
        self.rows, self.held_out = (
            rows[neighbourhood.is_core[self._columns]],
            held_out[neighbourhood.is_core[self._columns]],
        )

    def scores(self, distances: MethodDistances) -> np.ndarray:
        """From the distances to the members. NaN for an object that lacks them, and a class that all do."""
        within = {method: distances[method].take(self._columns, axis=1) for method in self._kernel.methods}
        return np.where(self._may_lack & (self._members == 0), np.nan, self._of(within) @ self._coefficients)

    def _of(self, distances: MethodDistances) -> np.ndarray:
        squares = (
            np.square(each) * np.float32(1 / (len(distances) * self.units[method] ** 2))
            for method, each in distances.items()
        )
        return self._kernel.profile(sum(squares, next(squares)))


class KernelRidge:
    """Kernel ridge regression on class indicators, with a weight for each of several kernels.

    The last method of each `further` kernel is its own, and is NaN for an object that lacks it. All other
    methods are main ones.
    """

    def __init__(
        self,
        sample: Sample,
        neighbourhoods: Sequence[Neighbourhood],
        train: np.ndarray,
        further: Sequence[Kernel] = (),
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._sample, self._neighbourhoods, self._train = sample, neighbourhoods, train
        own = [kernel.methods[-1] for kernel in further]
        main = kernels_for([method for method in neighbourhoods[0].distances if method not in own])
        self._main, self._kernels = len(main), [*main, *further]
        is_trained, self._neighbourhood_of = (
            np.isin(np.arange(len(sample)), train),
            np.empty(len(sample), int),
        )
        self._fits: list[list[_Regression]] = []  # by neighbourhood and kernel
        held_out = np.full((len(self._kernels), len(sample), len(sample.classes)), np.nan)
        for number, neighbourhood in enumerate(neighbourhoods):
            self._neighbourhood_of[neighbourhood.members[neighbourhood.is_core]] = number
            self._fits.append([])
            for kernel, scores in zip(self._kernels, held_out, strict=True):
                check()
                self._fits[-1].append(
                    fit := _Regression(kernel, sample, neighbourhood, is_trained, kernel in further)
                )
                scores[fit.rows] = fit.held_out
        self._held_out = held_out[:, train]

    def choose(self, calibrated: bool = True) -> Hyperparameters:
        true = self._sample.labels[self._train]
        counts = self._sample.weights(self._train) * self._sample.learnable(self._train)
        members = np.eye(len(self._sample.classes))[true] * self._sample.weights(self._train)[:, None]
        gains = _gains(self._held_out, members)
        scores = self._held_out * gains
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
        return self._class_probabilities(self._held_out, choice)

    def predict(self, choice: Hyperparameters, rows: np.ndarray) -> np.ndarray:
        def measured(neighbourhood: Neighbourhood, chosen: np.ndarray) -> MethodDistances:
            places = np.searchsorted(neighbourhood.members, rows[chosen])
            return {method: each[places] for method, each in neighbourhood.distances.items()}

        answers = self._class_probabilities(self._scores(self._neighbourhood_of[rows], measured), choice)
        return answers.pooled(self._sample.views(rows)).predicted

    def alternatives(self, rows: np.ndarray) -> list[tuple[Hyperparameters, np.ndarray]]:
        chosen = self.choose()
        only_main = np.eye(len(chosen.further))[0]
        choices = [chosen, *(self._choice(alone, only_main, chosen.gains) for alone in np.eye(self._main))]
        return [(choice, self.predict(choice, rows)) for choice in choices]

    def predict_proba(self, choice: Hyperparameters, distances: MethodDistances) -> ClassProbabilities:
        """An object is answered for by the neighbourhood of the example nearest to it."""
        units = {method: unit for fit in self._fits[0][: self._main] for method, unit in fit.units.items()}
        nearest = blended(distances, units, dict.fromkeys(units, 1.0)).argmin(axis=1)

        def measured(neighbourhood: Neighbourhood, chosen: np.ndarray) -> MethodDistances:
            return {
                method: each[chosen].take(neighbourhood.members, axis=1) for method, each in distances.items()
            }

        return self._class_probabilities(self._scores(self._neighbourhood_of[nearest], measured), choice)

    def _scores(
        self, neighbourhoods: np.ndarray, measured: Callable[[Neighbourhood, np.ndarray], MethodDistances]
    ) -> np.ndarray:
        """[kernel, object, class], given each object's neighbourhood and a way to measure to that."""
        scores = np.empty((len(self._kernels), len(neighbourhoods), len(self._sample.classes)))
        for number in np.unique(neighbourhoods):
            distances = measured(self._neighbourhoods[number], chosen := neighbourhoods == number)
            scores[:, chosen] = [fit.scores(distances) for fit in self._fits[number]]
        return scores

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
        shares = dict.fromkeys(self._neighbourhoods[0].distances, 0.0)
        of_kernels = np.r_[weights / weights.sum() * further[0], further[1:]] / further.sum()
        for (methods, _), share in zip(self._kernels, of_kernels.tolist(), strict=True):
            for method in methods:
                shares[method] += share / len(methods)
        return Hyperparameters(shares, weights, further=further, gains=gains)


def _gains(scores: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each kernel, a factor on each class's scores. Without it a small class loses to a large neighbour.

    A ridge shrinks the scores of a class the more, the fewer or the more scattered its objects are. Half of
    that is undone, on a log scale: undoing all of it makes small classes overconfident.
    """
    counted = (~np.isnan(scores) * members).sum(axis=1, keepdims=True)
    own = np.nansum(scores * members, axis=1, keepdims=True) / counted.clip(1e-9)
    return own.clip(_LEAST_OWN_SCORE) ** -0.5
