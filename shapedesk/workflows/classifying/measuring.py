"""Measure the distances that a classifier needs, and no more of them than a large collection allows."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from shapedesk.analysis.classifier import Distances, Learner
from shapedesk.analysis.kernel import KernelRidge
from shapedesk.analysis.knn import NearestNeighbours
from shapedesk.analysis.neighbours import Neighbours
from shapedesk.core.progress import Progress
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.classifying.approach import AUTO, Approach
from shapedesk.workflows.classifying.examples import Examples
from shapedesk.workflows.compare import distances

EXACT_OBJECTS = 2000
_LANDMARKS = 1000
_BLOCK_CELLS = EXACT_OBJECTS**2
_LARGE_DEPTH = 200


class Measurer:
    """Distances from any objects to the examples. `others` are those that will be predicted too."""

    def __init__(
        self, project: Project, approach: Approach, examples: Examples, others: Sequence[Item] = ()
    ) -> None:
        self._project, self._approach, self._examples = project, approach, examples
        size = len(examples.items)
        self.large = size * (size + len(others)) > EXACT_OBJECTS**2
        self.methods = approach.methods([*examples.items, *others], project.upright, self.large)
        self._measured: dict[tuple[object, ...], np.ndarray] = {}

    @property
    def notes(self) -> list[str]:
        """What was approximated."""
        notes = []
        if self.large and self._approach.method == AUTO:
            notes.append("The collection is large, so auto left out the methods that compare pair by pair.")
        if len(self._columns) < len(self._examples.items):
            notes.append(f"The kernels are a Nystrom approximation on {len(self._columns):,} objects.")
        return notes

    def learner(self, progress: Progress) -> Learner:
        items, sample = self._examples.items, self._examples.sample
        if self._approach.classifier == "kernel":
            return partial(
                KernelRidge, sample, self.for_model(items, progress), self._columns, check=progress.check
            )
        return partial(
            NearestNeighbours, sample, {method: self._neighbours(method, progress) for method in self.methods}
        )

    def for_model(self, rows: Sequence[Item], progress: Progress) -> Distances:
        """The distances that a model judges by."""
        columns = [self._examples.items[each] for each in self._columns]
        return {method: self._measure(method, rows, columns, progress) for method in self.methods}

    def to_examples(self, method: str, rows: Sequence[Item], progress: Progress) -> np.ndarray:
        return self._measure(method, rows, self._examples.items, progress)

    def blocks(self, count: int) -> Iterator[slice]:
        step = max(_BLOCK_CELLS // len(self._examples.items), 1)
        return (slice(start, start + step) for start in range(0, count, step))

    def _measure(
        self, method: str, rows: Sequence[Item], columns: Sequence[Item], progress: Progress
    ) -> np.ndarray:
        key = (method, len(columns), *(item.outline.digest for item in rows))
        if key in self._measured:
            return self._measured[key]
        found = distances(self._project, method, self.methods[method], rows, columns, progress)
        matrix = found.matrix.astype(np.float32)
        if not self.large:  # the parallels will ask for the same again
            self._measured[key] = matrix
        return matrix

    def _neighbours(self, method: str, progress: Progress) -> Neighbours:
        items, sample = self._examples.items, self._examples.sample
        return Neighbours.stacked(
            [
                Neighbours.of(
                    self.to_examples(method, items[block], progress),
                    sample.twins,
                    sample.groups[block, None] == sample.groups,
                    _LARGE_DEPTH if len(items) > EXACT_OBJECTS else None,
                )
                for block in self.blocks(len(items))
            ]
        )

    @cached_property
    def _columns(self) -> np.ndarray:
        size = len(self._examples.items)
        if self._approach.classifier == "knn" or size <= EXACT_OBJECTS:
            return np.arange(size)
        return np.sort(np.random.default_rng(0).choice(size, _LANDMARKS, replace=False))
