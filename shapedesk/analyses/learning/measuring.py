"""Measure the distances that a classifier needs, and no more of them than can matter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from shapedesk.analyses.learning.approach import Approach, for_parallels
from shapedesk.analyses.learning.descriptions import SILHOUETTE, SIZE, Descriptions
from shapedesk.analyses.learning.examples import Examples
from shapedesk.analyses.learning.metrics import (
    DescriptionMetric,
    Metric,
    PairMetric,
    VectorMetric,
    run_among,
)
from shapedesk.analyses.learning.placing import Placer
from shapedesk.analyses.learning.shortlisting import Shortlister, blocks
from shapedesk.core.parallel import in_parallel, serial_blas
from shapedesk.core.progress import Progress
from shapedesk.core.wording import listed, sentences
from shapedesk.geometry.sampling import sample_by_shape
from shapedesk.methods.registry import AUTO, METHODS, Settings
from shapedesk.methods.space import Components
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.classifier import Learner, MethodDistances
from shapedesk.statistics.kernel import Kernel, KernelRidge
from shapedesk.statistics.knn import NearestNeighbours
from shapedesk.statistics.neighbourhoods import Neighbourhood, divided
from shapedesk.statistics.neighbours import Neighbours

EXACT_OBJECTS = 2000  # up to which a named method measures every pair
_LARGEST_NEIGHBOURHOOD, _SMALLEST_NEIGHBOURHOOD = 3000, 1000  # objects to which one kernel is fitted
_NEIGHBOURHOOD_AXES = 48
_PAIRS, _FEWEST_PIVOTS, _MOST_PIVOTS = 320_000, 32, 160  # for each of auto's methods
_OF_DESCRIPTIONS = ("contour-fragments", "srvf-closed")
_LARGE_DEPTH = 200


class Measurer:
    """Distances from any objects to the examples.

    `others` are those that will be predicted too. What an `earlier` one fitted is kept while it suits.
    """

    def __init__(
        self,
        collection: Collection,
        approach: Approach,
        examples: Examples,
        progress: Progress,
        descriptions: Descriptions | None = None,
        others: Sequence[Item] = (),
        earlier: "Measurer | None" = None,
    ) -> None:
        self._pose, self._approach, self._examples = collection.pose, approach, examples
        self._descriptions = descriptions = descriptions or Descriptions()
        items, is_auto, is_kernel = examples.items, approach.method == AUTO, approach.classifier == "kernel"
        self.methods = approach.methods([*items, *others], collection.upright)
        self._pivots = int(np.clip(_PAIRS // (len(items) + len(others)), _FEWEST_PIVOTS, _MOST_PIVOTS))
        self._shortlister = None
        is_many_pairs = len(items) > EXACT_OBJECTS and not is_auto and not METHODS[approach.method].embedding
        self._by_pivots = is_auto or (is_many_pairs and is_kernel)
        if is_many_pairs and not is_kernel:
            self._shortlister = Shortlister(collection, approach, examples)
        self._latest: dict[str, tuple[Sequence[Item], np.ndarray]] = {}
        self._placers: dict[tuple[str, str], Placer] = {}  # by description and method
        metrics_on = partial(self._metrics_on, earlier=earlier._placers if earlier else {}, progress=progress)
        self._metrics = metrics_on("", self.settings, others, items)
        self.further: list[Kernel] = []
        for name, described in descriptions.shapes.items() if is_auto and is_kernel else ():
            on = partial(
                metrics_on, name, self._settings_for(name), list(filter(None, map(described, others)))
            )
            self._metrics[name] = DescriptionMetric(described, on, items, progress)
            self.further.append(Kernel((name,)))
        if descriptions.log_size and is_kernel:
            self._metrics[SIZE] = VectorMetric(partial(_sizes, descriptions.log_size), items, progress)
            # Size alone says little. It tells apart shapes that are alike.
            self.further.append(Kernel((*self.methods, SIZE)))

    @property
    def pivots(self) -> int:
        """How many objects the pairwise methods measured to, or 0 if they measured to all."""
        return max((len(each.pivots) for each in self._placers.values() if each.coordinates), default=0)

    @property
    def neighbourhood_size(self) -> int:
        """It shrinks as the objects grow many, so that fitting takes no longer. 0 if one holds them all."""
        size = len(self._examples.items)
        wanted = max(int(_LARGEST_NEIGHBOURHOOD**1.5 / size**0.5), _SMALLEST_NEIGHBOURHOOD)
        return wanted if size > _LARGEST_NEIGHBOURHOOD and self._approach.classifier == "kernel" else 0

    @property
    def notes(self) -> list[str]:
        """What was approximated or could not be used."""
        notes = [self._descriptions.note]
        if self._descriptions.log_size and SIZE not in self._metrics:
            notes = ["Size did not count, since only the kernel classifier can weigh it against shape."]
        if self.pivots and self._approach.method != AUTO:
            notes.append(f"The collection is large, so distances were measured to {self.pivots} pivots.")
        if size := self.neighbourhood_size:
            notes.append(
                f"The collection is large, so each object is judged by the {size:,} of its neighbourhood."
            )
        elif self._shortlister:
            notes.append("The collection is large, so neighbours come from shortlists, which can miss a few.")
        return notes

    @property
    def methods_text(self) -> str:
        shapes = [kernel.methods[-1] for kernel in self.further if SIZE not in kernel.methods]
        terms = listed([METHODS[name].term for name in _OF_DESCRIPTIONS])
        return sentences(
            f"The {terms} of {listed(shapes)} gave one more kernel for each." * bool(shapes),
            "The logarithm of size, together with the distances between shapes, gave one more kernel."
            * (SIZE in self._metrics),
            "A further kernel counted only where it raised the likelihood of the training part's held-out "
            "classes." * bool(self.further),
            f"Pairwise distances were measured to {self.pivots} of the objects, whose principal coordinates "
            "(Gower 1966) then placed the rest." * bool(self.pivots),
            f"Kernels were fitted in overlapping neighbourhoods of {self.neighbourhood_size:,} like objects."
            * bool(self.neighbourhood_size),
            "Neighbours were sought among shortlists from quicker distances." * bool(self._shortlister),
        )

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """For each method, every parameter with its value."""
        return {name: METHODS[name].settings(given, self._pose) for name, given in self.methods.items()}

    def learner(self, progress: Progress) -> Learner:
        items, sample = self._examples.items, self._examples.sample
        if self._approach.classifier == "kernel":
            neighbourhoods = self._neighbourhoods(progress)
            return partial(KernelRidge, sample, neighbourhoods, further=self.further, check=progress.check)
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
        return {name: self.to_examples(name, rows, progress) for name in self._metrics}

    def to_examples(self, name: str, rows: Sequence[Item], progress: Progress) -> np.ndarray:
        """By one method or description. A pair that is on no shortlist is infinitely far apart."""
        if self._shortlister:
            return self._shortlister.matrix(rows, progress)
        latest, matrix = self._latest.get(name, ((), None))  # the classifier and the parallels ask alike
        if matrix is None or len(latest) != len(rows) or not run_among(rows, latest):
            self._latest[name] = rows, (matrix := self._metrics[name].to(rows, progress))
        return matrix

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

    def _settings_for(self, description: str) -> dict[str, Settings]:
        """A lone handle may have been turned to either side."""
        either = {"mirror": True} if description == SILHOUETTE else {}
        return {
            name: METHODS[name].settings({**self.methods.get(name, {}), **either}, self._pose)
            for name in _OF_DESCRIPTIONS
        }

    def _metrics_on(
        self,
        description: str,
        methods: Mapping[str, Settings],
        others: Sequence[Item],
        items: Sequence[Item],
        earlier: Mapping[tuple[str, str], Placer],
        progress: Progress,
    ) -> dict[str, Metric]:
        metrics: dict[str, Metric] = {}
        drawn = cache(lambda: _sample(items, _MOST_PIVOTS) if self._by_pivots else items)
        for method, settings in methods.items():
            is_pairwise = not METHODS[method].embedding
            if is_pairwise and (len(items) <= 2 * self._pivots or not self._by_pivots):
                metrics[method] = PairMetric(method, settings, items)
                continue
            placer = earlier.get((description, method))
            if not (placer and placer.suits(settings, items)):
                pivots = _sample(drawn(), self._pivots) if is_pairwise else drawn()
                placer = Placer.of(method, settings, pivots, progress)
            placer = self._placers[description, method] = placer.knowing([*items, *others], progress)
            metrics[method] = VectorMetric(placer, items, progress)
        return metrics

    def _neighbourhoods(self, progress: Progress) -> list[Neighbourhood]:
        items = self._examples.items
        if not self.neighbourhood_size:
            return [Neighbourhood.of_all(self.for_model(items, progress))]
        parts = [
            self._placers["", name](items, progress) for name in for_parallels(dict.fromkeys(self.methods, 1))
        ]
        vectors = np.hstack([each / (np.sqrt(each.var(axis=0).sum()) or 1) for each in parts])
        vectors = Components.of(vectors[:: len(items) // _SMALLEST_NEIGHBOURHOOD]).scores(
            vectors, _NEIGHBOURHOOD_AXES
        )

        def measured(neighbourhood: tuple[np.ndarray, np.ndarray]) -> Neighbourhood:
            return Neighbourhood(
                *neighbourhood,
                {name: each.among(neighbourhood[0], progress) for name, each in self._metrics.items()},
            )

        with serial_blas():
            return list(in_parallel(measured, divided(vectors, self.neighbourhood_size), progress))


def _sample(items: Sequence[Item], most: int) -> list[Item]:
    return [items[at] for at in sample_by_shape([item.outline for item in items], most)]


def _sizes(log_size: Callable[[Item], float], items: Sequence[Item], progress: Progress) -> np.ndarray:
    return np.array([[log_size(item)] for item in items])
