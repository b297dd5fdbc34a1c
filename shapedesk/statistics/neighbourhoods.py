"""Divide a large collection into overlapping neighbourhoods, each small enough for an exact fit.

A low-rank approximation of the kernel would lose the fine differences that tell small classes apart.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.geometry.euclidean import squared_distances
from shapedesk.statistics.classifier import MethodDistances

_CORE_SHARE = 0.75  # at most, of a neighbourhood's members. The rest are the nearest objects round about
_LEAST_SIDE = 0.3  # of the objects that are being divided
_ROUNDS = 10


class Neighbourhood(NamedTuple):
    """Every object is in the core of just one neighbourhood, which answers for it."""

    members: np.ndarray  # rows of the sample, in order
    is_core: np.ndarray  # for each member
    distances: MethodDistances  # among the members

    @classmethod
    def of_all(cls, distances: MethodDistances) -> "Neighbourhood":
        size = len(next(iter(distances.values())))
        return cls(np.arange(size), np.ones(size, bool), distances)


def divided(vectors: np.ndarray, size: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The `members` and `is_core` of neighbourhoods of `size` objects."""
    neighbourhoods = []
    for core in _cores(vectors, np.arange(len(vectors)), int(_CORE_SHARE * size)):
        gaps = squared_distances(vectors[core], vectors).min(axis=0)
        gaps[core] = -np.inf
        members = np.sort(np.argsort(gaps, kind="stable")[:size])
        neighbourhoods.append((members, np.isin(members, core)))
    return neighbourhoods


def _cores(vectors: np.ndarray, rows: np.ndarray, most: int) -> list[np.ndarray]:
    """Split in two by k-means, again and again."""
    if len(rows) <= most:
        return [rows]
    centred = vectors[rows] - vectors[rows].mean(axis=0)
    along, least = centred[:, centred.var(axis=0).argmax()], max(int(_LEAST_SIDE * len(rows)), 1)
    for _ in range(_ROUNDS):
        sides = np.split(
            np.argsort(along, kind="stable"), [np.clip((along < 0).sum(), least, len(rows) - least)]
        )
        first, second = (centred[side].mean(axis=0) for side in sides)
        along = (centred - (first + second) / 2) @ (second - first)
    return [core for side in sides for core in _cores(vectors, rows[side], most)]
