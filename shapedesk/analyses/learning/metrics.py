"""The ways of measuring from any objects to the examples. A distance that an object lacks is NaN."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from shapedesk.analyses.comparing.distances import distances
from shapedesk.core.progress import Progress
from shapedesk.geometry.euclidean import euclidean_distances
from shapedesk.geometry.sampling import sample_by_shape
from shapedesk.methods.registry import Settings
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.kernel import blended, usual_distance

Items = Sequence[Item]
_FOR_UNITS = 32  # examples


class Metric(Protocol):
    def to(self, rows: Items, progress: Progress) -> np.ndarray:
        """From these objects to every example."""

    def among(self, members: np.ndarray, progress: Progress) -> np.ndarray:
        """Between the examples at these positions."""


class PairMetric:
    """A pairwise method, measured for every pair that is asked for."""

    def __init__(self, method: str, settings: Settings, examples: Items) -> None:
        self._measure, self._examples = partial(distances, Collection(), method, settings), examples

    def to(self, rows: Items, progress: Progress) -> np.ndarray:
        return self._measure(rows, self._examples, progress).matrix.astype(np.float32)

    def among(self, members: np.ndarray, progress: Progress) -> np.ndarray:
        return self._measure([self._examples[at] for at in members], None, progress).matrix.astype(np.float32)


class VectorMetric:
    """Euclidean distances between the vectors that `place` gives."""

    def __init__(
        self, place: Callable[[Items, Progress], np.ndarray], examples: Items, progress: Progress
    ) -> None:
        vectors = place(examples, progress)
        self._place, self._examples, self._centre = place, examples, np.nanmean(vectors, axis=0)
        self._vectors = (vectors - self._centre).astype(np.float32, copy=False)

    def to(self, rows: Items, progress: Progress) -> np.ndarray:
        run = run_among(rows, self._examples)
        down = self._vectors[run] if run else (self._place(rows, progress) - self._centre).astype(np.float32)
        return euclidean_distances(down, self._vectors)

    def among(self, members: np.ndarray, progress: Progress) -> np.ndarray:
        return euclidean_distances(vectors := self._vectors[members], vectors)


class DescriptionMetric:
    """The root mean square of some metrics, on another of the objects' outlines."""

    def __init__(
        self,
        described: Callable[[Item], Item | None],
        metrics_on: Callable[[Items], dict[str, Metric]],
        examples: Items,
        progress: Progress,
    ) -> None:
        self._described, self._examples = described, examples
        self._shapes = list(map(described, examples))
        having, self._has = list(filter(None, self._shapes)), np.array(list(map(bool, self._shapes)))
        self._metrics = metrics_on(having)
        some = sample_by_shape([item.outline for item in having], _FOR_UNITS)
        self._units = {
            name: usual_distance(each.among(some, progress)) for name, each in self._metrics.items()
        }

    def to(self, rows: Items, progress: Progress) -> np.ndarray:
        run = run_among(rows, self._examples)
        shapes = self._shapes[run] if run else list(map(self._described, rows))
        having, has = list(filter(None, shapes)), np.array(list(map(bool, shapes)))
        return self._blended(has, self._has, lambda metric: metric.to(having, progress))

    def among(self, members: np.ndarray, progress: Progress) -> np.ndarray:
        has = self._has[members]
        return self._blended(
            has, has, lambda metric: metric.among(self._has.cumsum()[members[has]] - 1, progress)
        )

    def _blended(
        self, down: np.ndarray, across: np.ndarray, measure: Callable[[Metric], np.ndarray]
    ) -> np.ndarray:
        matrix = np.full((len(down), len(across)), np.nan, np.float32)
        if down.any():
            measured = {name: measure(metric) for name, metric in self._metrics.items()}
            matrix[np.ix_(down, across)] = blended(measured, self._units, dict.fromkeys(measured, 1.0))
        return matrix


def run_among(rows: Items, examples: Items) -> slice | None:
    """Where the rows stand, if they are a run of these very objects."""
    first = next((at for at, item in enumerate(examples) if item is rows[0]), len(examples))
    run = slice(first, first + len(rows))
    return run if run.stop <= len(examples) and all(map(operator.is_, rows, examples[run])) else None
