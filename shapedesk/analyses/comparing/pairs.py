"""Measure the pairs of outlines that the cache lacks, on all cores."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import cores, in_parallel, worker_processes
from shapedesk.core.progress import Progress
from shapedesk.geometry.outline import Outline
from shapedesk.methods.pairwise import Batch, Curve, measure, prepared
from shapedesk.methods.registry import Method, Settings, uses_fdasrsf
from shapedesk.methods.waiting import compiling, patiently
from shapedesk.project.distance_cache import DistanceCache, Pairs, renumbered

_TILE = 128
# Long enough to hide the cost of handing a batch over, and short enough to cancel at once.
_SECONDS_PER_BATCH = 0.12

Indices = tuple[np.ndarray, np.ndarray]


@dataclass
class Comparison:
    """One request for pairwise distances. Identical outlines share a number, and so are 0 apart."""

    method: Method
    settings: Settings
    progress: Progress
    jobs: int | None = None
    executor: Executor | None = None
    _outlines: list[Outline] = field(default_factory=list)
    _shapes: dict[int, tuple[Curve, ...]] = field(default_factory=dict)

    def matrix(self, rows: Sequence[Outline], columns: Sequence[Outline]) -> np.ndarray:
        row_numbers, column_numbers = self._numbered(rows, columns)
        down, across = np.unique(row_numbers), np.unique(column_numbers)
        row_of, column_of = np.full((2, len(self._outlines)), -1)
        row_of[down], column_of[across] = np.arange(len(down)), np.arange(len(across))
        # What belongs in no cell lands in the spare last row or column.
        table = np.full((len(down) + 1, len(across) + 1), np.nan, np.float32)
        table[row_of, column_of] = 0

        def note(pairs: Pairs) -> None:
            table[row_of[pairs.first], column_of[pairs.second]] = pairs.distances
            table[row_of[pairs.second], column_of[pairs.first]] = pairs.distances

        def missing(top: int, left: int) -> np.ndarray:
            self.progress.check()
            first, second = down[top : top + _TILE, None], across[left : left + _TILE]
            also_elsewhere = (first > second) & (column_of[first] >= 0) & (row_of[second] >= 0)
            return np.isnan(table[top : top + len(first), left : left + len(second)]) & ~also_elsewhere

        def tiles() -> Iterator[Indices]:
            for top, left in corners:
                row, column = missing(top, left).nonzero()
                yield down[top + row], across[left + column]

        corners = [(top, left) for top in range(0, len(down), _TILE) for left in range(0, len(across), _TILE)]
        with self._cache() as cache:
            for pairs in cache.known(min(down, across, key=len)):
                self.progress.check()
                note(pairs)
            for pairs in self._measured(
                tiles(), sum(int(missing(*corner).sum()) for corner in corners), cache
            ):
                note(pairs)

        matrix = np.empty((len(rows), len(columns)))
        for top in range(0, len(rows), _TILE):
            self.progress.check()
            matrix[top : top + _TILE] = table[row_of[row_numbers[top : top + _TILE]]][
                :, column_of[column_numbers]
            ]
        return matrix

    def listed(self, rows: Sequence[Outline], columns: Sequence[Outline], pairs: np.ndarray) -> np.ndarray:
        row_numbers, column_numbers = self._numbered(rows, columns)
        count = len(self._outlines)

        def codes_of(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return np.minimum(first, second) * count + np.maximum(first, second)

        asked = row_numbers[pairs[:, 0]]
        codes, places = np.unique(codes_of(asked, column_numbers[pairs[:, 1]]), return_inverse=True)
        first, second = np.divmod(codes, count)
        found = np.where(first == second, 0, np.nan)

        def note(pairs: Pairs) -> None:
            given = codes_of(pairs.first, pairs.second)
            at = np.searchsorted(codes, given).clip(max=len(codes) - 1)
            wanted = codes[at] == given
            found[at[wanted]] = pairs.distances[wanted]

        with self._cache() as cache:
            for known in cache.known(asked):
                self.progress.check()
                note(known)
            missing = np.flatnonzero(np.isnan(found))
            # A batch pays for each outline in it, so keep pairs that share outlines together.
            missing = missing[np.argsort(second[missing] // (8 * _TILE), kind="stable")]
            tiles = (
                (first[part], second[part]) for part in np.array_split(missing, len(missing) // _TILE**2 + 1)
            )
            for measured in self._measured(tiles, len(missing), cache):
                note(measured)
        return found[places]

    def _numbered(self, rows: Sequence[Outline], columns: Sequence[Outline]) -> Indices:
        distinct = {}
        for outline in (*rows, *columns):
            self.progress.check()
            distinct[outline.digest] = outline
        # In order of content, so that a tie in rank is broken alike in every request.
        self._outlines = [distinct[digest] for digest in sorted(distinct)]
        numbers = {outline.digest: number for number, outline in enumerate(self._outlines)}
        row_numbers, column_numbers = ([numbers[each.digest] for each in side] for side in (rows, columns))
        return np.array(row_numbers, int), np.array(column_numbers, int)

    def _cache(self) -> DistanceCache:
        key = {"method": self.method.name, "version": self.method.version, "settings": dict(self.settings)}
        return DistanceCache(key, [outline.digest for outline in self._outlines])

    def _measured(self, tiles: Iterable[Indices], total: int, cache: DistanceCache) -> Iterator[Pairs]:
        if not total:
            return
        self._get_ready(total)
        sent: deque[Indices] = deque()
        size = 1

        def batches() -> Iterator[Batch]:
            for first, second in tiles:
                while len(first):
                    even = -(-len(first) // max(round(len(first) / size), 1))
                    sent.append((first[:even], second[:even]))
                    first, second = first[even:], second[even:]
                    yield self._batch(*sent[-1])

        self.progress.begin("Comparing outlines", total)
        with (
            self._workers() as executor,
            closing(in_parallel(measure, batches(), self.progress, self.jobs, executor)) as results,  # type: ignore[type-var]
        ):
            for distances, seconds in results:
                pairs = Pairs(*sent.popleft(), distances)
                cache.add(pairs)
                yield pairs
                size = max(int(len(distances) * _SECONDS_PER_BATCH / max(seconds, 1e-4)), 1)
                self.progress.advance(len(distances))

    def _get_ready(self, total: int) -> None:
        code = patiently(lambda: self.method.code, self.progress)
        if uses_fdasrsf(self.settings):
            from shapedesk.methods.elastic.reference import time_estimate

            self.progress.remark(time_estimate(self.method, self.settings, total, self.jobs or cores()))
        elif hasattr(code, "warm_up"):
            compiling(code.warm_up, self.progress)

    def _batch(self, first: np.ndarray, second: np.ndarray) -> Batch:
        used, first, second = renumbered(
            np.minimum(first, second), np.maximum(first, second), len(self._outlines)
        )
        for number in used.tolist():
            if number not in self._shapes:
                self.progress.check()
                self._shapes[number] = prepared(self.method, self._outlines[number], self.settings)
        return Batch(
            self.method, self.settings, [self._shapes[number] for number in used.tolist()], first, second
        )

    @contextmanager
    def _workers(self) -> Iterator[Executor | None]:
        """Threads serve the kernels, which release the GIL. fdasrsf holds it, and needs processes."""
        if self.executor or not uses_fdasrsf(self.settings):
            yield self.executor
            return
        try:
            with worker_processes(self.jobs or cores(), lambda: not self.progress.cancelled) as pool:
                yield pool
        except BrokenExecutor as error:
            raise ShapedeskError(
                "A process that ran fdasrsf stopped. Run this again to carry on from where it was. "
                'In a script, put the call under `if __name__ == "__main__":`.'
            ) from error
