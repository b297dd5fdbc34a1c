"""The classes of a set of objects, and which of the objects belong together."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from shapedesk.core.wording import natural_order


@dataclass(frozen=True, eq=False)
class Sample:
    """The class, the specimen and the block of each object, as numbers.

    The views and copies of one specimen count as one. A block, such as a grave, is never used to predict its
    own objects. A specimen lies within one block.
    """

    classes: tuple[str, ...]
    labels: np.ndarray
    specimens: np.ndarray
    blocks: np.ndarray

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        specimens: Iterable[Hashable] | None = None,
        blocks: Iterable[Hashable] | None = None,
    ) -> "Sample":
        classes = tuple(sorted(set(names), key=natural_order))
        code = {name: number for number, name in enumerate(classes)}
        specimen = np.arange(len(names)) if specimens is None else numbered(specimens)
        block = specimen if blocks is None else numbered(blocks)
        return cls(classes, np.array([code[label] for label in names], dtype=int), specimen, block)

    def __len__(self) -> int:
        return len(self.labels)

    def blocks_per_class(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        count = len(self.classes)
        return np.bincount(np.unique(self.blocks[rows] * count + self.labels[rows]) % count, minlength=count)

    def learnable(self, rows: np.ndarray) -> np.ndarray:
        """Which of these objects have another of their class among them, outside their own block."""
        return self.blocks_per_class(rows)[self.labels[rows]] > 1

    def views(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A number that the views of one specimen share, unless they were given different classes."""
        return np.unique(self.specimens[rows] * len(self.classes) + self.labels[rows], return_inverse=True)[1]

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """A weight for each of these objects, such that the views of a specimen add up to one."""
        return 1 / np.bincount(self.specimens[rows])[self.specimens[rows]]


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """0, 1, 2 and so on for the distinct keys, in the order in which they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)


def equal_sized_sets(keys: np.ndarray) -> list[np.ndarray]:
    """The positions that share a key, as one (sets, size) array for each size that occurs."""
    order = np.argsort(keys, kind="stable")
    sizes = np.bincount(keys)[keys[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
