"""Paths of shapes from one outline to another. `registry.PATHS` names them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.pose import USUAL, Pose
from shapedesk.geometry.procrustes import finely_sampled, standardised, superimpose
from shapedesk.geometry.start import as_complex, as_points, sampled
from shapedesk.methods.registry import PATHS, Settings, method_named, rotates
from shapedesk.methods.waiting import compiling, patiently

MAX_STEPS = 1000
_DETAIL = 2  # sides of a frame for each segment of an elastic match
_CORNERS = 400  # in the frames of other paths


@dataclass(frozen=True)
class Morph:
    """A path of shapes. Corner k of one frame corresponds to corner k of every other.

    Frames are centred, with a root mean square radius of about 1, and lie as the first outline does.
    """

    frames: np.ndarray  # [step, corner, x or y]; a closed frame does not repeat its first corner
    closed: bool
    distance: float  # from end to end, by the path's method
    step_lengths: np.ndarray  # in the same units
    turn: float  # degrees anticlockwise through which the second outline was turned, from -180 to 180
    symmetric: bool = False  # whether both outlines are symmetric, and the match was held to that
    mirrored: bool = False  # whether the last frame is the mirror image of the second outline
    miss: float = 0.0  # the root mean square gap, in radii, between the last frame and the second outline
    target: np.ndarray | None = None  # if the path can miss: the second outline, where the path aimed
    carry: Callable[[np.ndarray], np.ndarray] | None = None  # (n, 2) points of the plane to [step, n, x or y]


def morph(
    first: Outline,
    second: Outline,
    path: str = "elastic-closed",
    steps: int = 9,
    parameters: Settings | None = None,
    pose: Pose = USUAL,
    progress: Progress = QUIET,
) -> Morph:
    """The path between two outlines in `steps` frames, with both ends. The parameters are its method's."""
    if path not in PATHS:
        raise ShapedeskError(f"There is no path called {path}. Choose one of: {', '.join(PATHS)}.")
    if not 2 <= steps <= MAX_STEPS:
        raise ShapedeskError(f"A morph has from 2 to {MAX_STEPS:,} steps, not {steps:,}.")
    method = method_named(PATHS[path].method)
    method.check_kinds({second.closed: "the second outline", first.closed: "the first outline"})
    settings = method.settings(parameters, pose)
    progress.begin("Finding the path")
    if hasattr(method.code, "warm_up"):
        compiling(method.code.warm_up, progress)

    builders: dict[str, Callable[..., Morph]] = {
        "elastic-closed": partial(_elastic, cyclic=True),
        "elastic-open": partial(_elastic, cyclic=False),
        "straightening": partial(_straightened, progress=progress),
        "lddmm": _lddmm,
        "linear": _linear,
    }

    def to(end: Outline) -> Morph:
        return patiently(lambda: builders[path](first, end, settings, steps), progress)

    found = to(second)
    if settings.get("mirror") and (image := to(mirrored(second))).distance < 0.99 * found.distance:
        return replace(image, mirrored=True)
    return found


def _elastic(first: Outline, second: Outline, settings: Settings, steps: int, cyclic: bool) -> Morph:
    from shapedesk.methods.elastic.arc import Arc
    from shapedesk.methods.elastic.geodesic import geodesic
    from shapedesk.methods.elastic.matching import curve_of

    one, other = (curve_of(Arc.of(each, cyclic, rotates(settings)), settings) for each in (first, second))
    path = geodesic(one, other, settings, steps, _DETAIL)
    frames = _frames(path.curves, cyclic)
    return Morph(frames, cyclic, path.distance, path.step_lengths, _degrees(path.turn), path.symmetric)


def _straightened(
    first: Outline, second: Outline, settings: Settings, steps: int, progress: Progress
) -> Morph:
    from shapedesk.methods.elastic.arc import Arc
    from shapedesk.methods.elastic.geodesic import interpolate_curves
    from shapedesk.methods.elastic.matching import curve_of
    from shapedesk.methods.elastic.reference import path_straightening

    one, other = (curve_of(Arc.of(each, True, rotates(settings)), settings) for each in (first, second))
    keys, distance, turn = path_straightening(one, other, settings, progress)
    frames = _frames(interpolate_curves(keys, True, steps, 1), True)
    return Morph(frames, True, distance, _even(distance, steps), _degrees(turn))


def _linear(first: Outline, second: Outline, settings: Settings, steps: int) -> Morph:
    start, end, turn = _overlaid(first, second, _CORNERS, rotates(settings))
    frames = start + np.linspace(0, 1, steps)[:, None] * (end - start)
    distance = _gap(start, end)
    return Morph(as_points(frames), first.closed, distance, _even(distance, steps), _degrees(turn))


def _lddmm(first: Outline, second: Outline, settings: Settings, steps: int) -> Morph:
    from shapedesk.methods.lddmm.flow import Flow

    every = max(_CORNERS // settings["points"], 1)
    corners = settings["points"] * every if first.closed else (settings["points"] - 1) * every + 1
    start, end, turn = _overlaid(first, second, corners, rotates(settings))
    flow, times = Flow.between(start[::every], end[::every], settings), np.linspace(0, 1, steps)
    frames, distance = flow.carry(start, times), float(np.sqrt(flow.cost))
    return Morph(
        as_points(frames),
        first.closed,
        distance,
        _even(distance, steps),
        _degrees(turn),
        miss=_gap(frames[-1], end),
        target=as_points(end),
        carry=lambda points: as_points(flow.carry(as_complex(np.asarray(points, float)), times)),
    )


def _overlaid(
    first: Outline, second: Outline, count: int, rotate: bool
) -> tuple[np.ndarray, np.ndarray, complex]:
    # From the top, where the corners of a symmetric vessel come in mirrored pairs.
    start = standardised(sampled(first, count, rotate=False))
    ends, turns = superimpose(finely_sampled(second, count, rotate=False)[None], start, first.closed, rotate)
    return start, ends[0], turns[0]


def _frames(curves: np.ndarray, closed: bool) -> np.ndarray:
    lengths = np.abs(np.diff(curves))
    squares = np.abs((curves[:, 1:] + curves[:, :-1]) / 2) ** 2
    radii = np.sqrt((squares * lengths).sum(axis=1) / lengths.sum(axis=1))
    return as_points((curves[:, :-1] if closed else curves) / radii[:, None])


def _gap(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.abs(first - second) ** 2)))


def _even(distance: float, steps: int) -> np.ndarray:
    return np.full(steps - 1, distance / (steps - 1))


def _degrees(turn: complex) -> float:
    return float(np.angle(turn, deg=True))
