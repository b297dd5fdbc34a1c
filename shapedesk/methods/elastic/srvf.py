"""Square-root velocity functions: q = c' / sqrt(|c'|), as complex numbers with a norm of 1."""

import numpy as np

from shapedesk.geometry.start import Walk


def srvf_of(steps: np.ndarray) -> np.ndarray:
    """The SRVF of the polygon with these sides."""
    lengths = np.maximum(np.abs(steps), 1e-30)
    return steps / np.sqrt(lengths * lengths.sum(axis=-1, keepdims=True))


def srvf_along(walk: Walk, nodes: np.ndarray, cyclic: bool) -> np.ndarray:
    """The SRVF of the segments between these places, by central differences."""
    middles = (nodes[1:] + nodes[:-1]) / 2
    before, after = (middles[-1] - 1, middles[0] + 1) if cyclic else (nodes[0], nodes[-1])
    points = walk.at(np.concatenate([[before], middles, [after]]))
    steps = points[2:] - points[:-2]
    if not cyclic:
        steps[[0, -1]] *= 4 / 3
    return srvf_of(steps)


def angle(cosines: np.ndarray) -> np.ndarray:
    return np.arccos(np.clip(cosines, -1, 1))
