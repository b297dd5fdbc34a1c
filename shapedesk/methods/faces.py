"""Notice that a collection plainly mixes outlines with mirror images.

Then most outlines fit their nearest neighbour far better by one face than by the other, and for a good many
it is the other face. A nearly symmetric shape fits by both, and so does one that is like no other.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.methods import procrustes

_FEWEST, _SAMPLE = 12, 100
_POINTS = 64
_PLAINLY = 2  # how many times as far the worse face must lie as the better
_ROUNDING = 0.02  # in radii: what so few points leave between two copies
_SIDED = 0.3  # the share of the outlines whose face must be plain
# The share of those that must fit by the other face, and how many. An open curve is often near the mirror
# image of another that merely bends the other way.
_OPPOSED_IF_CLOSED, _OPPOSED_IF_OPEN = 0.15, 0.3
_FEWEST_OPPOSED = 4


def mixes_faces(outlines: Sequence[Outline]) -> bool:
    """Judged on a sample of the commoner kind, closed or open, so the time does not grow with the number."""
    closed = 2 * sum(outline.closed for outline in outlines) >= len(outlines)
    alike = [outline for outline in outlines if outline.closed == closed]
    chosen = np.random.default_rng(0).permutation(len(alike))[:_SAMPLE]
    sample = tuple(dict.fromkeys(alike[number] for number in chosen))
    return len(sample) >= _FEWEST and _is_mixed(sample)


@lru_cache(8)
def _is_mixed(outlines: tuple[Outline, ...]) -> bool:
    same, other = _to_nearest(outlines)
    opposed = np.sum(same > _PLAINLY * other + _ROUNDING)
    sided = opposed + np.sum(other > _PLAINLY * same + _ROUNDING)
    share = _OPPOSED_IF_CLOSED if outlines[0].closed else _OPPOSED_IF_OPEN
    return bool(sided >= _SIDED * len(outlines) and opposed >= max(share * sided, _FEWEST_OPPOSED))


def _to_nearest(outlines: Sequence[Outline]) -> np.ndarray:
    """The distance from each outline to its nearest neighbour by either face, as given and mirrored."""
    # Even upright outlines are turned, or one that leans in would pass for the image of one that leans out.
    settings, count = {"points": _POINTS, "rotation": "on"}, len(outlines)
    curves = [procrustes.prepare(each, settings) for each in (*outlines, *map(mirrored, outlines))]
    first, second = np.triu_indices(count, 1)
    table = np.full((2, count, count), np.inf)
    for face, matrix in enumerate(table):
        found = procrustes.between(curves, first, second + face * count, settings)
        matrix[first, second] = matrix[second, first] = found
    return table[:, np.arange(count), table.min(axis=0).argmin(axis=1)]
