"""Mean shapes, and the tangent space at the elastic mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Landmark, Outline, mirrored
from shapedesk.geometry.pose import USUAL, Pose
from shapedesk.geometry.procrustes import Alignment
from shapedesk.geometry.start import as_points
from shapedesk.methods.registry import Settings, method_named
from shapedesk.methods.space import Space
from shapedesk.methods.waiting import compiling

_LINEAR_POINTS = 200


@dataclass(frozen=True)
class Mean:
    """A mean shape: centred, with a root mean square radius of about 1, and lying as most outlines do."""

    outline: Outline
    distances: np.ndarray  # from each member; the least is the most typical


def karcher_mean(
    outlines: Sequence[Outline],
    method: str = "srvf-closed",
    parameters: Settings | None = None,
    pose: Pose = USUAL,
    progress: Progress = QUIET,
) -> Mean:
    """The shape with the least sum of squared elastic distances to the outlines."""
    from shapedesk.methods.elastic import mean

    found = mean.karcher_mean(outlines, *_elastic(outlines, method, parameters, pose, progress), progress)
    base = found.curve.full_arc.base
    factor = found.lie.turn / np.sqrt(np.mean(np.abs(base.at(np.linspace(0, 1, 512))) ** 2))
    marks = {name: base.at(np.array(place)) * factor for name, place in base.landmarks.items()}
    landmarks = [Landmark(name, place.real, place.imag) for name, place in marks.items()]
    outline = Outline.of(as_points(base.path * factor), base.outline.closed, landmarks)
    return Mean(mirrored(outline) if found.lie.is_reflected else outline, found.distances)


def linear_mean(outlines: Sequence[Outline], pose: Pose = USUAL, progress: Progress = QUIET) -> Mean:
    """The average of the points after Procrustes alignment, with the Procrustes distances from it."""
    method_named("eigenshapes").check_kinds(_kinds(outlines))
    alignment, aligned = Alignment.of(outlines, _LINEAR_POINTS, not pose.upright, pose.either_face, progress)
    outline = Outline.of(as_points(alignment.as_given(alignment.mean)), alignment.closed)
    return Mean(outline, np.sqrt(np.mean(np.abs(aligned - alignment.mean) ** 2, axis=1)))


def tangent_space(
    outlines: Sequence[Outline],
    method: str = "srvf-closed",
    parameters: Settings | None = None,
    pose: Pose = USUAL,
    progress: Progress = QUIET,
) -> Space:
    """The tangent space at the Karcher mean, for tangent PCA: see `scores`, `components` and `shape_at`."""
    from shapedesk.methods.elastic import mean

    return mean.tangent_space(outlines, *_elastic(outlines, method, parameters, pose, progress), progress)


def _elastic(
    outlines: Sequence[Outline], name: str, parameters: Settings | None, pose: Pose, progress: Progress
) -> tuple[bool, Settings]:
    if name not in ("srvf-closed", "srvf-open"):
        raise ShapedeskError(f"An elastic mean needs srvf-closed or srvf-open, not {name}.")
    method = method_named(name)
    method.check_kinds(_kinds(outlines))
    compiling(method.code.warm_up, progress)
    return not method.takes_open, method.settings(parameters, pose) | {"engine": "fast"}


def _kinds(outlines: Sequence[Outline]) -> dict[bool, str]:
    """An example of each kind of outline, closed or open, for `Method.check_kinds`."""
    if not outlines:
        raise ShapedeskError("A mean needs at least one outline.")
    return {outline.closed: "one of the outlines" for outline in outlines}
