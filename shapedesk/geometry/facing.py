"""Bring curves to one face, so that like shapes lie alike.

The face that fits the collection's mean better will not do. A cup and its mirror image can fit a mean that is
nearly a plate about equally, and the cups would then fall into two heaps. So each curve follows those that
are nearest to it, among a few exemplars that agree with one another.

Curves are complex, as [curve, face, point], and the second face is the mirror image of the first.
"""

from dataclasses import dataclass

import numpy as np

EXEMPLARS = 32
_POINTS, _STARTS = 40, 96
_SAME = 1e-4  # a squared gap, in radii, below which no exemplar is nearer than another


@dataclass(frozen=True)
class Facing:
    views: np.ndarray  # [exemplar, start, point] of the exemplars' first faces
    signs: np.ndarray  # 1 for an exemplar that keeps its first face, and -1 for one that takes the other
    rotate: bool

    @classmethod
    def of(cls, exemplars: np.ndarray, closed: bool, rotate: bool) -> "Facing":
        starts = np.arange(_STARTS if closed else 1) * exemplars.shape[-1] // _STARTS
        views = np.stack([_coarse(np.roll(exemplars[:, 0], -start, axis=-1)) for start in starts], axis=1)
        nearness = _nearness(exemplars, views, rotate)
        own = np.arange(len(exemplars))
        most_sided = nearness[own, 1, own].argmin()
        nearness[own, :, own] = 1e-9
        votes = _votes(nearness)
        signs = _agreed(votes + votes.T)
        return cls(views, signs * signs[most_sided], rotate)

    def faces(self, curves: np.ndarray) -> np.ndarray:
        """Which face each curve takes, 0 or 1. In a tie it is the first, and rounding has no say."""
        return (_votes(_nearness(curves, self.views, self.rotate)) @ self.signs < -1e-9).astype(int)


def _coarse(curves: np.ndarray) -> np.ndarray:
    """A few of the points, centred and of norm 1."""
    points = curves[..., np.arange(_POINTS) * curves.shape[-1] // _POINTS]
    points = points - points.mean(axis=-1, keepdims=True)
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def _nearness(curves: np.ndarray, views: np.ndarray, rotate: bool) -> np.ndarray:
    """As [curve, face, exemplar]. It falls with the fourth power of the Procrustes distance."""
    overlap = _coarse(curves).reshape(-1, _POINTS) @ views.reshape(-1, _POINTS).conj().T
    fits = (np.abs(overlap) if rotate else overlap.real).reshape(len(curves), 2, len(views), -1)
    return (2 - 2 * fits.max(axis=-1) + _SAME) ** -2


def _votes(nearness: np.ndarray) -> np.ndarray:
    """As [curve, exemplar]: positive as far as their first faces go together."""
    return (nearness[:, 0] - nearness[:, 1]) / nearness.sum(axis=(1, 2))[:, None]


def _agreed(votes: np.ndarray) -> np.ndarray:
    """A sign for each exemplar. Groups are joined, turned over if need be, the surest first."""
    signs, groups = np.ones(len(votes)), np.arange(len(votes))
    while votes.any():
        kept, joined = np.unravel_index(np.abs(votes).argmax(), votes.shape)
        sign = np.sign(votes[kept, joined])
        signs[groups == joined] *= sign
        groups[groups == joined] = kept
        votes[kept] = votes[:, kept] = votes[kept] + sign * votes[joined]
        votes[joined] = votes[:, joined] = votes[kept, kept] = 0
    return signs
