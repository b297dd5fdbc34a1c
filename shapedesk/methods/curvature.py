"""Describe an outline by the distribution of its turning angles, at several scales.

Only how much of each kind of turning there is counts, not where it is, so nothing has to be aligned.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.start import sampled
from shapedesk.methods.registry import Settings
from shapedesk.methods.space import Space, rows_by

SLICES = 32
FINEST, COARSEST = 1 / 256, 1 / 4  # the length of the chords, as shares of the whole outline
_EDGES = np.linspace(0, 1, SLICES + 1)


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    describe = partial(rows_by, partial(_rows, settings=settings))
    return Space(describe(outlines, progress), describe)


def _rows(outlines: Sequence[Outline], settings: Settings) -> np.ndarray:
    rows = np.empty((len(outlines), SLICES * settings["scales"]))
    for closed in {outline.closed for outline in outlines}:
        chosen = [at for at, outline in enumerate(outlines) if outline.closed == closed]
        faces = [
            (each, mirrored(each)) if settings["mirror"] else (each,)
            for each in (outlines[at] for at in chosen)
        ]
        curves = np.array([[sampled(face, settings["points"], True) for face in each] for each in faces])
        angles = turning_angles(curves, closed, settings["scales"])
        # A closed outline's faces differ only in where they are sampled. An open curve's turn opposite ways.
        leftmost = np.arange(len(chosen)), angles.sum(axis=2).argmax(axis=1)
        rows[chosen] = angles.mean(axis=1) if closed else angles[leftmost]
    return rows


def turning_angles(curves: np.ndarray, closed: bool, scales: int) -> np.ndarray:
    """For each curve and scale, the angles between successive chords: sorted, and averaged in slices."""
    rows = []
    for share in FINEST * (COARSEST / FINEST) ** np.linspace(0, 1, scales):
        span = max(round(share * curves.shape[-1]), 1)
        path = np.concatenate([curves, curves[..., : 2 * span]], axis=-1) if closed else curves
        chords = path[..., span:] - path[..., :-span]
        every = min(max(span // 4, 1), 4)  # long chords change little from one point to the next
        angles = np.sort(np.angle(chords[..., span::every] * chords[..., :-span:every].conj()))
        totals, edges = angles.cumsum(axis=-1), _EDGES * angles.shape[-1]
        last = np.minimum(edges.astype(int), angles.shape[-1] - 1)
        rows.append(np.diff(totals[..., last] - angles[..., last] * (last + 1 - edges)) / angles.shape[-1])
    return np.concatenate(rows, axis=-1) * np.sqrt(SLICES / scales)
