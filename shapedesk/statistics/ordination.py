"""Principal coordinates: a map on which distances are kept as well as they can be (Gower 1966).

scikit-learn's `ClassicalMDS` cannot place further objects on a map.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class PrincipalCoordinates:
    """The axes with positive eigenvalues. Distances that are not Euclidean give negative ones too."""

    vectors: np.ndarray  # [object, axis], of unit length
    eigenvalues: np.ndarray
    mean_squares: np.ndarray  # of each object's distances
    unmapped: float  # the negative eigenvalues' share of all the eigenvalues' sizes

    @classmethod
    def of(cls, distances: np.ndarray) -> "PrincipalCoordinates":
        squares = distances**2
        means = squares.mean(axis=0)
        values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
        kept = np.flatnonzero(values > max(1e-7 * values[-1], 1e-20))[::-1]
        vectors = vectors[:, kept]
        # An axis could point either way. With the long tail to the right, plots do not flip between runs.
        vectors = vectors * np.where((vectors**3).sum(axis=0) < 0, -1, 1)
        unmapped = -values[values < 0].sum() / max(np.abs(values).sum(), 1e-20)
        return cls(vectors, values[kept], means, float(unmapped))

    @property
    def variances(self) -> np.ndarray:
        return self.eigenvalues / max(len(self.vectors) - 1, 1)

    def scores(self, distances: np.ndarray, damping: float = 0.0) -> np.ndarray:
        """The coordinates of any objects, from a row for each with its distances to the pivots.

        `damping` is added to the eigenvalues, which keeps the last axes from magnifying noise.
        """
        return (self.mean_squares - distances**2) @ self.vectors / (2 * np.sqrt(self.eigenvalues + damping))
