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
    describe = partial(rows_by, partial(_row, settings=settings))
    return Space(describe(outlines, progress), describe)


def _row(outline: Outline, settings: Settings) -> np.ndarray:
    faces = [outline, mirrored(outline)] if settings["mirror"] else [outline]
    rows = [turning_angles(face, settings["points"], settings["scales"]) for face in faces]
    # A closed outline's faces differ only in where they are sampled. An open curve's turn opposite ways.
    return np.mean(rows, axis=0) if outline.closed else max(rows, key=np.sum)


def turning_angles(outline: Outline, points: int, scales: int) -> np.ndarray:
    """At each scale, the angles between successive chords: sorted, and averaged in slices."""
    curve = sampled(outline, points, rotate=True)
    rows = []
    for share in FINEST * (COARSEST / FINEST) ** np.linspace(0, 1, scales):
        span = max(round(share * points), 1)
        path = np.concatenate([curve, curve[: 2 * span]]) if outline.closed else curve
        chords = path[span:] - path[:-span]
        every = min(max(span // 4, 1), 4)  # long chords change little from one point to the next
        angles = np.sort(np.angle(chords[span::every] * chords[:-span:every].conj()))
        totals = np.concatenate([[0], angles.cumsum()])
        rows.append(np.diff(np.interp(_EDGES * len(angles), np.arange(len(totals)), totals)) / len(angles))
    return np.concatenate(rows) * np.sqrt(SLICES / scales)
