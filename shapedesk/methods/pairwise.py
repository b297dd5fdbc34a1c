"""What the pairwise methods share: prepared outlines, mirror images, and a batch of pairs as a pure task."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.methods.registry import Method, Settings


@dataclass(frozen=True)
class Curve:
    """An outline as one method needs it."""

    values: np.ndarray
    rank: float  # the lower of a pair goes first, so that the distance is the same in both directions
    closed: bool = True


@dataclass(frozen=True)
class Batch:
    """Pairs to measure. It holds all that it needs, so it can be sent to another process or machine."""

    method: Method
    settings: Settings
    shapes: Sequence[tuple[Curve, ...]]
    first: np.ndarray
    second: np.ndarray


def prepared(method: Method, outline: Outline, settings: Settings) -> tuple[Curve, ...]:
    """The outline's curve, and that of its mirror image if that counts as the same shape."""
    outlines = [outline, mirrored(outline)] if settings.get("mirror") else [outline]
    return tuple(
        sorted((method.code.prepare(each, settings) for each in outlines), key=lambda curve: curve.rank)
    )


def measure(batch: Batch) -> tuple[np.ndarray, float]:
    """The distances of a batch, and the seconds that they took."""
    between = batch.method.code.between
    began = time.perf_counter()
    views = len(batch.shapes[0])
    curves = [curve for shape in batch.shapes for curve in shape]
    first, second = batch.first * views, batch.second * views
    ranks = np.array([curve.rank for curve in curves])
    swapped = ranks[first] > ranks[second]
    first, second = np.where(swapped, second, first), np.where(swapped, first, second)
    distances = np.min(
        [between(curves, first, second + view, batch.settings) for view in range(views)], axis=0
    )
    return distances.astype(np.float32), time.perf_counter() - began
