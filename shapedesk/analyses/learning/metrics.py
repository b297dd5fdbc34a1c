"""The ways of measuring from any objects to the examples. A distance that an object lacks is NaN."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from shapedesk.analyses.comparing.distances import distances, embed
from shapedesk.core.progress import Progress
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.methods.rows import remembered, steady_sample
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.kernel import blended, usual_distance
from shapedesk.statistics.ordination import PrincipalCoordinates

Items = Sequence[Item]
Columns = np.ndarray | slice  # positions among the examples
EVERY = slice(None)
_DAMPING = 3  # in median eigenvalues
_FOR_UNITS = 200  # examples


class Metric(Protocol):
    def __call__(self, rows: Items, columns: Columns, progress: Progress) -> np.ndarray: ...


class PairMetric:
    """A pairwise method, measured for every pair that is asked for."""

    def __init__(self, collection: Collection, method: str, parameters: Settings, examples: Items) -> None:
        self._measure, self._examples = partial(distances, collection, method, parameters), examples

    def __call__(self, rows: Items, columns: Columns, progress: Progress) -> np.ndarray:
        chosen = [self._examples[at] for at in np.arange(len(self._examples))[columns]]
        return self._measure(rows, chosen, progress).matrix.astype(np.float32)


class VectorMetric:
    """Euclidean distances between the vectors that `place` gives."""

    def __init__(
        self, place: Callable[[Items, Progress], np.ndarray], examples: Items, progress: Progress
    ) -> None:
        vectors = place(examples, progress)
        self._place, self._examples, self._centre = place, examples, np.nanmean(vectors, axis=0)
        self._vectors = (vectors - self._centre).astype(np.float32)

    def __call__(self, rows: Items, columns: Columns, progress: Progress) -> np.ndarray:
        across = self._vectors[columns]
        if run := run_among(rows, self._examples):
            down = self._vectors[run]
        else:
            down = (self._place(rows, progress) - self._centre).astype(np.float32)
        squares = down @ across.T
        squares *= -2
        squares += np.vecdot(across, across)
        squares += np.vecdot(down, down)[:, None]
        return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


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
        some = steady_sample([item.outline for item in having], _FOR_UNITS)
        self._units = {
            name: usual_distance(metric([having[at] for at in some], some, progress))
            for name, metric in self._metrics.items()
        }

    def __call__(self, rows: Items, columns: Columns, progress: Progress) -> np.ndarray:
        run = run_among(rows, self._examples)
        shapes = self._shapes[run] if run else list(map(self._described, rows))
        down, across = np.array(list(map(bool, shapes))), self._has[columns]
        matrix = np.full((len(down), len(across)), np.nan, np.float32)
        if down.any() and across.any():
            having, among = list(filter(None, shapes)), (self._has.cumsum() - 1)[columns][across]
            measured = {name: metric(having, among, progress) for name, metric in self._metrics.items()}
            matrix[np.ix_(down, across)] = blended(measured, self._units, dict.fromkeys(measured, 1.0))
        return matrix


def run_among(rows: Items, examples: Items) -> slice | None:
    """Where the rows stand, if they are a run of these very objects."""
    first = next((at for at, item in enumerate(examples) if item is rows[0]), len(examples))
    run = slice(first, first + len(rows))
    return run if run.stop <= len(examples) and all(map(operator.is_, rows, examples[run])) else None


def metric_for(
    collection: Collection,
    method: str,
    parameters: Settings,
    examples: Items,
    pivots: int | None,
    progress: Progress,
) -> Metric:
    """One method's metric. With `pivots`, a pairwise method measures to only so many, if that saves pairs."""
    if METHODS[method].embedding:
        return VectorMetric(partial(_embedded, collection, method, parameters, examples), examples, progress)
    if not pivots or len(examples) <= 2 * pivots:
        return PairMetric(collection, method, parameters, examples)
    chosen = [examples[at] for at in steady_sample([item.outline for item in examples], pivots)]
    return VectorMetric(_Pivots(collection, method, parameters, chosen, progress), examples, progress)


def _embedded(
    collection: Collection,
    method: str,
    parameters: Settings,
    examples: Items,
    rows: Items,
    progress: Progress,
) -> np.ndarray:
    return embed(collection, method, parameters, rows, examples, progress).rows


class _Pivots:
    """Places objects on the principal coordinates of a few, by their distances to those."""

    def __init__(
        self, collection: Collection, method: str, parameters: Settings, pivots: Items, progress: Progress
    ) -> None:
        self._measure, self._pivots = partial(distances, collection, method, parameters), pivots
        settings = METHODS[method].settings(parameters, collection.pose)
        self._key = (method, *settings.items(), *(item.outline.digest for item in pivots))
        self._coordinates = PrincipalCoordinates.of(self._distances(pivots, progress).astype(float))

    def __call__(self, rows: Items, progress: Progress) -> np.ndarray:
        values = self._coordinates.eigenvalues
        damping = _DAMPING * float(np.median(values)) if len(values) else 0
        return self._coordinates.scores(self._distances(rows, progress), damping)

    def _distances(self, rows: Items, progress: Progress) -> np.ndarray:
        items = {item.outline: item for item in rows}

        def rows_of(new: list) -> list[np.ndarray]:
            found = self._measure([items[outline] for outline in new], self._pivots, progress)
            return list(found.matrix.astype(np.float32))

        return remembered([item.outline for item in rows], self._key, rows_of)
