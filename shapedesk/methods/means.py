"""Mean shapes, and the tangent space at the elastic mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.geometry.procrustes import Alignment
from shapedesk.geometry.start import as_points
from shapedesk.methods.registry import Settings, method_named
from shapedesk.methods.space import Space
from shapedesk.methods.waiting import compiling

_LINEAR_POINTS = 200


@dataclass(frozen=True)
class Mean:
    """The outline is centred, has a root mean square radius of about 1, and lies as most members do."""

    outline: Outline
    distances: np.ndarray  # from each member; the least is the most typical


def karcher_mean(
    outlines: Sequence[Outline],
    method: str = "srvf-closed",
    parameters: Settings | None = None,
    upright: bool = False,
    progress: Progress = QUIET,
) -> Mean:
    """The shape with the least sum of squared elastic distances to the outlines."""
    from shapedesk.methods.elastic import mean

    found = mean.karcher_mean(outlines, *_elastic(outlines, method, parameters, upright, progress), progress)
    walk = found.curve.whole.walk
    factor = found.as_given / np.sqrt(np.mean(np.abs(walk.at(np.linspace(0, 1, 512))) ** 2))
    marks = {name: walk.at(np.array(place)) * factor for name, place in walk.landmarks.items()}
    landmarks = [Landmark(name, place.real, place.imag) for name, place in marks.items()]
    return Mean(Outline.of(as_points(walk.path * factor), walk.outline.closed, landmarks), found.distances)


def linear_mean(outlines: Sequence[Outline], upright: bool = False, progress: Progress = QUIET) -> Mean:
    """The average of the points after Procrustes alignment, with the Procrustes distances from it."""
    method_named("eigenshapes").check_kinds(_some(outlines))
    alignment, aligned = Alignment.of(outlines, _LINEAR_POINTS, not upright, progress)
    outline = Outline.of(as_points(alignment.mean * alignment.as_given), alignment.closed)
    return Mean(outline, np.sqrt(np.mean(np.abs(aligned - alignment.mean) ** 2, axis=1)))


def tangent_space(
    outlines: Sequence[Outline],
    method: str = "srvf-closed",
    parameters: Settings | None = None,
    upright: bool = False,
    progress: Progress = QUIET,
) -> Space:
    """The space for tangent PCA: see its `scores`, `components` and `shape_at`."""
    from shapedesk.methods.elastic import mean

    return mean.tangent_space(outlines, *_elastic(outlines, method, parameters, upright, progress), progress)


def _elastic(
    outlines: Sequence[Outline], name: str, parameters: Settings | None, upright: bool, progress: Progress
) -> tuple[bool, Settings]:
    if name not in ("srvf-closed", "srvf-open"):
        raise ShapedeskError(f"An elastic mean needs srvf-closed or srvf-open, not {name}.")
    method = method_named(name)
    method.check_kinds(_some(outlines))
    compiling(method.code.warm_up, progress)
    return not method.takes_open, method.settings(parameters, upright) | {"engine": "fast"}


def _some(outlines: Sequence[Outline]) -> dict[bool, str]:
    if not outlines:
        raise ShapedeskError("A mean needs at least one outline.")
    return {outline.closed: "one of the outlines" for outline in outlines}
