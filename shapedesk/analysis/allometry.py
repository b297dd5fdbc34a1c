"""How shape changes with size: a regression of every shape variable on the logarithm of size."""

from dataclasses import dataclass

import numpy as np

from shapedesk.analysis.group_tests import PERMUTATIONS, shuffles
from shapedesk.core.progress import QUIET, Progress


@dataclass(frozen=True)
class Regression:
    """`scores` are the shapes seen along the direction in which size changes them."""

    intercept: np.ndarray
    slope: np.ndarray
    scores: np.ndarray
    r_squared: float
    p: float

    def shape_at(self, size: float) -> np.ndarray:
        return self.intercept + self.slope * np.log(size)


def regress(
    shapes: np.ndarray,
    sizes: np.ndarray,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
) -> Regression:
    """Both the shapes and the sizes must vary. The p-value comes from shuffling the sizes."""
    logs = np.log(sizes)
    x, y = logs - logs.mean(), shapes - shapes.mean(axis=0)
    products = x @ y
    explained = products @ products
    as_strong = sum(
        int((((x[orders] @ y) ** 2).sum(axis=1) >= explained * (1 - 1e-10)).sum())
        for orders in shuffles(len(x), permutations, seed, progress)
    )
    slope = products / (x @ x)
    return Regression(
        shapes.mean(axis=0) - slope * logs.mean(),
        slope,
        y @ products / max(np.sqrt(explained), 1e-300),
        float(explained / (x @ x) / (y**2).sum()),
        (as_strong + 1) / (permutations + 1),
    )
