"""A pairwise method's distances to the examples of a large collection, for only the promising pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from shapedesk.analyses.comparing.distances import can_compare, distances, pair_distances
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.examples import Examples
from shapedesk.analyses.learning.metrics import run_among
from shapedesk.core.progress import Progress
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.kernel import blended, usual_distance
from shapedesk.statistics.neighbours import Neighbours
from shapedesk.statistics.shortlist import GUESSES, Shortlists, search

_GUIDES = ("curvature", "eigenshapes")
_BLOCK_CELLS = 4_000_000


class Shortlister:
    """Classes have no say in a shortlist. Each training part then keeps its own members of it."""

    def __init__(self, collection: Collection, approach: Approach, examples: Examples) -> None:
        self._collection, self._approach, self._examples = collection, approach, examples
        self._among_examples: Shortlists | None = None
        self._latest: tuple[Sequence[Item], np.ndarray] = (), np.zeros(0)

    def matrix(self, rows: Sequence[Item], progress: Progress) -> np.ndarray:
        """`rows` are a run of the examples, or else other objects."""
        if self._among_examples is None:
            self._among_examples = self._search(self._examples.items, progress)
        if run := run_among(rows, self._examples.items):
            return self._among_examples.matrix(run)
        if rows is not self._latest[0]:  # the classifier and the parallels ask for the same
            self._latest = rows, self._search(rows, progress).matrix(slice(None))
        return self._latest[1]

    def _search(self, rows: Sequence[Item], progress: Progress) -> Shortlists:
        collection, approach, columns = self._collection, self._approach, self._examples.items
        sample, guides = (
            self._examples.sample,
            [each for each in _GUIDES if can_compare(each, [*rows, *columns])],
        )
        groups = sample.blocks if self._among_examples is None else np.full(len(rows), -1)

        mirror = {name: value for name, value in approach.parameters.items() if name == "mirror"}

        def guess(block: slice) -> np.ndarray:
            quick = {
                each: distances(collection, each, mirror, rows[block], columns, progress).matrix
                for each in guides
            }
            blend = blended(
                quick, {each: usual_distance(quick[each]) for each in quick}, dict.fromkeys(quick, 1.0)
            )
            return Neighbours.of(blend, sample.specimens, groups[block, None] == sample.blocks, GUESSES).index

        def measure(pairs: np.ndarray) -> np.ndarray:
            found = np.full(len(pairs), np.inf)
            allowed = groups[pairs[:, 0]] != sample.blocks[pairs[:, 1]]
            found[allowed] = pair_distances(
                collection, approach.method, pairs[allowed], approach.parameters, rows, columns, progress
            )
            return found

        guesses = np.vstack([guess(block) for block in blocks(len(rows), len(columns))])
        return search(guesses, len(columns), measure, self._among_examples)


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows whose distances fit in memory at once."""
    step = max(_BLOCK_CELLS // columns, 1)
    return (slice(start, start + step) for start in range(0, rows, step))
