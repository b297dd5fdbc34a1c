"""Landmarks by rule, and snapping to an outline."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.geometry.curves import centre_of, crossings, evenly, project_onto, signed_angle
from shapedesk.geometry.outline import Outline


class Rule(StrEnum):
    """A rule that places a landmark on any outline."""

    AXIS_TOP = "axis-top"
    AXIS_BOTTOM = "axis-bottom"
    TOPMOST = "topmost"
    BOTTOMMOST = "bottommost"
    LEFTMOST = "leftmost"
    RIGHTMOST = "rightmost"
    TIP = "tip"
    BASE = "base"
    RIM_LEFT = "rim-left"
    RIM_RIGHT = "rim-right"

    @property
    def words(self) -> str:
        """The rule as a menu offers it."""
        return _WORDS[self]


_WORDS = {
    Rule.AXIS_TOP: "On the axis, at the top",
    Rule.AXIS_BOTTOM: "On the axis, at the bottom",
    Rule.TOPMOST: "Topmost point",
    Rule.BOTTOMMOST: "Lowest point",
    Rule.LEFTMOST: "Leftmost point",
    Rule.RIGHTMOST: "Rightmost point",
    Rule.TIP: "Tip (the sharper end)",
    Rule.BASE: "Base (opposite the tip)",
    Rule.RIM_LEFT: "Left corner of the rim",
    Rule.RIM_RIGHT: "Right corner of the rim",
}
_DIRECTIONS = {Rule.TOPMOST: (0, 1), Rule.BOTTOMMOST: (0, -1), Rule.LEFTMOST: (-1, 0), Rule.RIGHTMOST: (1, 0)}


def snap(outline: Outline, position: ArrayLike) -> tuple[float, float]:
    """The point of an outline that is nearest to a position."""
    x, y = project_onto(outline.points, position, outline.closed)[1]
    return float(x), float(y)


def tangent_at(outline: Outline, position: ArrayLike) -> tuple[float, float]:
    """The unit tangent of an outline at a position."""
    points = evenly(outline.points, 200, outline.closed)
    at = min(int(project_onto(points, position, outline.closed)[0]), len(points) - 1 - (not outline.closed))
    step = points[(at + 1) % len(points)] - points[at]
    x, y = step / np.hypot(*step)
    return float(x), float(y)


def locate(outline: Outline, rule: Rule) -> tuple[float, float]:
    """The point of an outline that a rule names. It does not depend on where the outline starts."""
    points = evenly(outline.points, 2000, outline.closed)
    if rule in _DIRECTIONS:
        found = _furthest(outline.points, np.array(_DIRECTIONS[rule]))
    elif rule in (Rule.TIP, Rule.BASE):
        found = _tip_and_base(points, outline.closed)[rule == Rule.BASE]
    elif rule in (Rule.RIM_LEFT, Rule.RIM_RIGHT):
        rim = rim_of(points)
        found = rim[rim[:, 0].argmin() if rule == Rule.RIM_LEFT else rim[:, 0].argmax()]
    else:
        x = centre_of(outline.points, outline.closed)[0]
        heights = crossings(outline.points, x, outline.closed)[1]
        heights = heights if len(heights) else points[:, 1]
        found = np.array([x, heights.max() if rule == Rule.AXIS_TOP else heights.min()])
    return snap(outline, found)


def rim_of(points: np.ndarray) -> np.ndarray:
    """The points of an upright, densely sampled vessel that form its top, out to the edge of the lip.

    Seen from a little above or below, the top is an arc. So on each side it is followed outwards for as
    long as it falls gently, and then round the lip, if that turns in again soon.
    """
    x, y = points.T  # numpy is ten times as slow along the first axis of pairs
    top, middle = y.max(), (x.min() + x.max()) / 2
    step = 0.002 * (top - y.min())
    levels = step * (np.arange(120) + 0.05)
    near = np.flatnonzero(top - y <= levels[-1])
    out, down = x[near] - middle, top - y[near]
    order = down.argsort()
    at_levels = down[order].searchsorted(levels, "right") - 1
    left, right = (
        levels[_end_of_top(np.maximum.accumulate(side[order])[at_levels], step)] for side in (-out, out)
    )
    return points.take(near[down <= np.where(out < 0, left, right)], axis=0)


def _end_of_top(reach: np.ndarray, step: float) -> int:
    """The level at which one side of the top ends, from how far out it has reached at each."""
    spread = (reach[5:] - reach[:-5]) / (5 * step + 1e-300)
    edge = int(((spread < 2.5) & (reach[:-5] > 0)).argmax())
    # The lip is where the breadth stops growing for longest. A bump on the arc stops it only briefly.
    is_stalled = np.concatenate([[False], spread < 0.05, [False]])
    runs = (is_stalled[1:] != is_stalled[:-1]).nonzero()[0].reshape(-1, 2).tolist()
    if stalls := [(start, end) for start, end in runs if start < min(35 + 4 * edge, 80) and end > edge]:
        return max(stalls, key=lambda stall: stall[1] - stall[0])[0] + 2
    return edge if spread[edge : edge + 4].min() < 1.6 else min(edge, 5)  # a round base has no corner


def _furthest(points: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """The furthest point in a direction; of a flat side, its middle."""
    reach = points @ direction
    level = points[reach >= reach.max() - 1e-4 * np.ptp(reach)]
    return (level.min(axis=0) + level.max(axis=0)) / 2


def _tip_and_base(points: np.ndarray, closed: bool) -> tuple[np.ndarray, np.ndarray]:
    """The tip, which is the sharpest of the outlying points, and the point across the centre from it."""
    offsets = points - centre_of(points, closed)
    distances = np.hypot(*offsets.T)
    if not closed:
        tip = int(distances.argmax())
        return points[tip], points[np.hypot(*(points - points[tip]).T).argmax()]
    reach = len(points) // 14
    sharpness = signed_angle(
        points - np.roll(points, reach, axis=0), np.roll(points, -reach, axis=0) - points
    )
    rough = int((sharpness * np.sqrt(distances)).argmax())
    near = np.arange(rough - reach // 2, rough + reach // 2) % len(points)
    tip = int(near[distances[near].argmax()])
    opposite = np.abs(signed_angle(-offsets[tip], offsets))
    behind = np.flatnonzero(opposite <= opposite.min() + 0.002)
    return points[tip], points[behind[distances[behind].argmax()]]
