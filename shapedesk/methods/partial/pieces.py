"""What partial matching gives, for sherds and for snapped silhouettes alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapedesk.geometry.breaks import Stretch

_PROMISING, _SAMPLED = 900, 300


class Pieces(NamedTuple):
    """The piece of each reference that a fragment fits best, described as the fragment is."""

    distances: np.ndarray  # by reference: the misfit, which is infinite where it has no such piece
    placements: np.ndarray  # by reference: 3 x 3, from the fragment's coordinates to the reference's
    # One or more descriptions, each with a row for every reference and a last row for the fragment. A
    # reference's row is NaN where it lacks what is described.
    descriptions: Sequence[np.ndarray]
    used: tuple[str, ...] = ()  # what was compared and known, in words
    breaks: tuple[Stretch, ...] = ()  # of a snapped silhouette: those that were left out
    is_plain: bool = False  # the fragment is a bare curve, as any shape has
    nothing_close: bool | None = None  # if the best fit is so bad, or so good, that it settles that


def are_many(references: int) -> bool:
    """Whether only the `promising` ones are to be described."""
    return references > _PROMISING + _SAMPLED


def promising(misfits: np.ndarray) -> np.ndarray:
    """The positions of the best fits, with an even sample of all that keeps every kind in view."""
    best = np.argsort(misfits, kind="stable")[:_PROMISING]
    return np.union1d(best, np.arange(0, len(misfits), len(misfits) // _SAMPLED))
