"""Give any object a vector, by a method that was fitted to a few of the examples: its pivots.

A pairwise method places an object on the pivots' principal coordinates, by its distances to them. So time
grows with the number of objects, not of pairs, and an edit costs only the object that it changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from shapedesk.analyses.comparing.distances import distances, embed
from shapedesk.core.progress import Progress
from shapedesk.geometry.outline import Outline
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.statistics.ordination import PrincipalCoordinates

_DAMPING = 3  # in median eigenvalues
_STILL_THERE = 0.9  # the share of the pivots that must still be examples for a fit to be kept


@dataclass(frozen=True, eq=False)
class Placer:
    method: str
    settings: Settings
    pivots: Sequence[Item]
    coordinates: PrincipalCoordinates | None = None  # for a pairwise method
    known: Mapping[Outline, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of(cls, method: str, settings: Settings, pivots: Sequence[Item], progress: Progress) -> "Placer":
        if METHODS[method].embedding:
            return cls(method, settings, pivots)
        among = distances(Collection(), method, settings, pivots, pivots, progress).matrix
        return cls(method, settings, pivots, PrincipalCoordinates.of(among))

    def suits(self, settings: Settings, examples: Sequence[Item]) -> bool:
        """Whether it can go on serving, now that the collection has been edited."""
        outlines = {item.outline for item in examples}
        kept = sum(item.outline in outlines for item in self.pivots)
        unseen = sum(outline not in self.known for outline in outlines)
        is_alike = kept >= _STILL_THERE * len(self.pivots) and unseen <= (1 - _STILL_THERE) * len(outlines)
        return is_alike and settings == self.settings

    def knowing(self, items: Sequence[Item], progress: Progress) -> "Placer":
        """The same, with the vectors of just these objects remembered."""
        return replace(self, known=self._vectors(items, progress))

    def __call__(self, items: Sequence[Item], progress: Progress) -> np.ndarray:
        vectors = self._vectors(items, progress)
        return np.array([vectors[item.outline] for item in items])

    def _vectors(self, items: Sequence[Item], progress: Progress) -> dict[Outline, np.ndarray]:
        vectors = {item.outline: self.known[item.outline] for item in items if item.outline in self.known}
        if new := {item.outline: item for item in items if item.outline not in vectors}:
            vectors |= zip(new, self._placed(list(new.values()), progress).astype(np.float32), strict=True)
        return vectors

    def _placed(self, items: Sequence[Item], progress: Progress) -> np.ndarray:
        request = Collection(), self.method, self.settings, items, self.pivots, progress
        if not self.coordinates:
            return embed(*request).rows
        values = self.coordinates.eigenvalues
        damping = _DAMPING * float(np.median(values)) if len(values) else 0
        return self.coordinates.scores(distances(*request).matrix, damping)
