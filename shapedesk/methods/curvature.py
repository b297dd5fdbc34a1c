"""The spread of the angles through which the edge turns, at several scales.

Only how much of each kind of turning there is counts, not where it is, so nothing has to be aligned.
"""

from collections.abc import Sequence

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import sampled
from shapedesk.methods.registry import Settings
from shapedesk.methods.space import Space

QUANTILES = 16
FINEST, COARSEST = 1 / 128, 1 / 4  # the length of the chords, as shares of the whole outline


def fit(outlines: Sequence[Outline], settings: Settings, progress: Progress = QUIET) -> Space:
    def describe(outlines: Sequence[Outline], progress: Progress) -> np.ndarray:
        rows = []
        for outline in outlines:
            progress.check()
            rows.append(turning(outline, settings["points"], settings["scales"]))
        return np.array(rows)

    return Space(describe(outlines, progress), describe)


def turning(outline: Outline, points: int, scales: int) -> np.ndarray:
    """Quantiles, for each scale, of the angle between the chords before and after each point."""
    curve = sampled(outline, points, rotate=True)
    rows = []
    for share in FINEST * (COARSEST / FINEST) ** np.linspace(0, 1, scales):
        span = max(round(share * points), 1)
        path = np.concatenate([curve, curve[: 2 * span]]) if outline.closed else curve
        chords = path[span:] - path[:-span]
        angles = np.sort(np.angle(chords[span:] * chords[:-span].conj()))
        rows.append(angles[((np.arange(QUANTILES) + 0.5) * (len(angles) / QUANTILES)).astype(int)])
    return np.concatenate(rows) / np.sqrt(scales * QUANTILES)
