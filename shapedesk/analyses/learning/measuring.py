"""Measure the distances that a classifier needs, and no more of them than a large collection allows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from shapedesk.analyses.comparing.distances import distances, embed
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.examples import Examples
from shapedesk.analyses.learning.shortlisting import Shortlister, blocks
from shapedesk.core.progress import Progress
from shapedesk.methods.registry import AUTO, METHODS
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.classifier import Learner, MethodDistances
from shapedesk.statistics.kernel import KernelRidge
from shapedesk.statistics.knn import NearestNeighbours
from shapedesk.statistics.neighbours import Neighbours

EXACT_OBJECTS = 2000
_PIVOTS = 1000
_LARGE_DEPTH = 200


class Measurer:
    """Distances from any objects to the examples. `others` are those that will be predicted too."""

    def __init__(
        self, collection: Collection, approach: Approach, examples: Examples, others: Sequence[Item] = ()
    ) -> None:
        self._collection, self._approach, self._examples = collection, approach, examples
        size = len(examples.items)
        self.large = size * (size + len(others)) > EXACT_OBJECTS**2
        self.methods = approach.methods([*examples.items, *others], collection.upright, self.large)
        self._measured: dict[tuple[object, ...], np.ndarray] = {}
        self._shortlister = None
        if size > EXACT_OBJECTS and approach.method != AUTO and not METHODS[approach.method].embedding:
            self._shortlister = Shortlister(collection, approach, examples)

    @property
    def notes(self) -> list[str]:
        """What was approximated."""
        notes = []
        if self.large and self._approach.method == AUTO:
            notes.append("The collection is large, so auto left out the methods that compare pair by pair.")
        if len(self._columns) < len(self._examples.items):
            notes.append(f"The kernels are a Nystrom approximation on {len(self._columns):,} objects.")
        elif self._shortlister:
            notes.append("The collection is large, so neighbours come from shortlists, which can miss a few.")
        return notes

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """For each method, every parameter with its value."""
        return {
            name: METHODS[name].settings(given, self._collection.pose) for name, given in self.methods.items()
        }

    def learner(self, progress: Progress) -> Learner:
        items, sample = self._examples.items, self._examples.sample
        if self._approach.classifier == "kernel":
            return partial(
                KernelRidge, sample, self.for_model(items, progress), self._columns, check=progress.check
            )
        depth = _LARGE_DEPTH if len(items) > EXACT_OBJECTS else None
        neighbours = {
            method: self.neighbours_of_examples(
                partial(self.to_examples, method, progress=progress), depth, progress
            )
            for method in self.methods
        }
        return partial(NearestNeighbours, sample, neighbours)

    def for_model(self, rows: Sequence[Item], progress: Progress) -> MethodDistances:
        """The distances that a model judges by."""
        if len(self._columns) == len(self._examples.items):
            return {method: self.to_examples(method, rows, progress) for method in self.methods}
        return {method: self._to_pivots(method, rows, progress) for method in self.methods}

    def to_examples(self, method: str, rows: Sequence[Item], progress: Progress) -> np.ndarray:
        """A pair that is on no shortlist is infinitely far apart."""
        if self._shortlister:
            return self._shortlister.matrix(rows, progress)
        if self.large:
            return self._measure(method, rows, self._examples.items, progress)
        key = (method, *(item.outline.digest for item in rows))
        if key not in self._measured:  # the classifier and the parallels ask for the same
            self._measured[key] = self._measure(method, rows, self._examples.items, progress)
        return self._measured[key]

    def neighbours_of_examples(
        self, measure: Callable[[Sequence[Item]], np.ndarray], depth: int | None, progress: Progress
    ) -> Neighbours:
        """Each example's neighbours outside its own group."""
        items, sample = self._examples.items, self._examples.sample
        found = []
        for block in self.blocks(len(items)):
            progress.check()
            found.append(
                Neighbours.of(
                    measure(items[block]),
                    sample.specimens,
                    sample.blocks[block, None] == sample.blocks,
                    depth,
                )
            )
        return Neighbours.stacked(found)

    def blocks(self, count: int) -> Iterator[slice]:
        return blocks(count, len(self._examples.items))

    def _to_pivots(self, method: str, rows: Sequence[Item], progress: Progress) -> np.ndarray:
        from sklearn.metrics import euclidean_distances

        items = self._examples.items
        if not METHODS[method].embedding:
            return self._measure(method, rows, [items[each] for each in self._columns], progress)
        # Fitted to all the examples, as the parallels need it, so that it is fitted only once.
        vectors = embed(self._collection, method, self.methods[method], rows, items, progress)
        return euclidean_distances(vectors.rows, vectors.columns[self._columns]).astype(np.float32)

    def _measure(
        self, method: str, rows: Sequence[Item], columns: Sequence[Item], progress: Progress
    ) -> np.ndarray:
        return distances(
            self._collection, method, self.methods[method], rows, columns, progress
        ).matrix.astype(np.float32)

    @cached_property
    def _columns(self) -> np.ndarray:
        size = len(self._examples.items)
        if self._approach.classifier == "knn" or size <= EXACT_OBJECTS:
            return np.arange(size)
        return np.sort(np.random.default_rng(0).choice(size, _PIVOTS, replace=False))
