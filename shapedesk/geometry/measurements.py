"""Lengths, areas and volumes of an outline, as it stands."""

import numpy as np

from shapedesk.geometry.axes import split_profiles
from shapedesk.geometry.curves import centre_of, evenly, length_of, nearest_among
from shapedesk.geometry.landmarks import rim_of
from shapedesk.geometry.outline import Outline, signed_area
from shapedesk.geometry.resample import arc_lengths
from shapedesk.geometry.section import Section

# Every measurement in the order of a table's columns, with the power of length that is its unit.
POWERS = {
    "height": 1,
    "width": 1,
    "area": 2,
    "perimeter": 1,
    "rim_diameter": 1,
    "foot_diameter": 1,
    "greatest_diameter": 1,
    "wall_thickness": 1,
    "volume": 3,
}


def measure(outline: Outline, vessel: bool = False, scale: float = 1.0) -> dict[str, float]:
    """The measurements in `POWERS` that apply, with `scale` units to each step of the coordinates.

    An open curve has no area, and its perimeter is its length. A vessel is taken to stand upright. Rim
    and foot are measured at their widest; with no foot, it is the width on which the vessel rests. The
    volume is that of the solid that its outside sweeps, so it includes the walls and the foot.
    """
    points = outline.points
    width, height = map(np.ptp, points.T)
    found = {"height": height, "width": width, "perimeter": length_of(points, outline.closed)}
    if outline.closed:
        found["area"] = signed_area(points)
    if vessel and outline.closed:
        dense = evenly(points, 4000, True)
        found["rim_diameter"] = np.ptp(rim_of(dense)[:, 0])
        found["foot_diameter"] = np.ptp(rim_of(dense * [1, -1])[:, 0])
        found["greatest_diameter"] = width
        found["volume"] = _volume(points)
    return {name: float(found[name]) * scale**power for name, power in POWERS.items() if name in found}


def measure_section(section: Section, scale: float = 1.0) -> dict[str, float]:
    """The measurements in `POWERS` that a section has, and its `capacity` in cubic units.

    The rim is measured at its widest within a wall's thickness of the top. A sherd has a greatest
    diameter only if its wall turns in again on both sides of it. Thickness is the median along the wall.
    """
    outer, inner = (
        section.radial(evenly(face.points, 1000, False)) for face in (section.outer, section.inner)
    )
    thickness = float(np.median(_gaps(inner[100:900:8], outer)))
    found = {"wall_thickness": thickness}
    if section.axis is not None:
        both, widest = np.concatenate([outer, inner]), outer[:, 0].max()
        if section.has_lip:
            near_lip = outer[arc_lengths(outer) <= 2 * thickness]
            found["rim_diameter"] = 2 * near_lip[np.abs(near_lip[:, 1] - outer[0, 1]) <= thickness, 0].max()
        if section.has_base and not section.is_floor_guessed:
            found["foot_diameter"] = _foot_diameter(outer, thickness)
        if max(outer[0, 0], outer[-1, 0]) < widest - thickness / 2:
            found["greatest_diameter"] = 2 * widest
    found = {name: float(value) * scale for name, value in found.items()}
    if section.part != "whole" or section.is_floor_guessed:
        return found
    capacity = {"capacity": held * scale**3} if (held := capacity_of(section)) else {}
    whole = measure(outline := section.outline, False, scale) | {"volume": _volume(outline.points) * scale**3}
    return (
        whole
        | found
        | {"height": float(np.ptp(both[:, 1])) * scale, "greatest_diameter": whole["width"]}
        | capacity
    )


def capacity_of(whole: Section) -> float | None:
    """The volume of the inner face revolved, up to the level at which it would spill. A lid has none."""
    inner = whole.radial(whole.inner.points)
    return _swept_volume(inner[inner[:, 1].argmax() :][::-1]) if inner[0, 1] > inner[-1, 1] else None


def _gaps(points: np.ndarray, path: np.ndarray) -> np.ndarray:
    """From each point to a densely sampled path. shapely takes ten times as long."""
    nearest = nearest_among(points, path)
    starts = np.clip([nearest - 1, nearest], 0, len(path) - 2)
    steps, offsets = path[starts + 1] - path[starts], points - path[starts]
    shares = (np.vecdot(offsets, steps) / np.vecdot(steps, steps).clip(1e-300)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * steps, axis=-1).min(axis=0)


def _foot_diameter(outer: np.ndarray, thickness: float) -> float:
    """Across a foot ring at its widest, or else across what the vessel stands on."""
    upwards = outer[: outer[:, 1].argmin() + 1][::-1]
    radii = upwards[np.maximum.accumulate(upwards[:, 1]) < upwards[0, 1] + 2 * thickness, 0]
    if (is_undercut := radii < np.maximum.accumulate(radii) - 0.02 * thickness).any():
        return float(2 * radii[: is_undercut.argmax()].max())
    both_sides = evenly(np.r_[outer, outer[::-1] * (-1, 1)], 4000, True)
    return float(np.ptp(rim_of(both_sides * (1, -1))[:, 0]))


def unit_for(name: str, unit: str) -> str:
    """The unit of a measurement, such as cm², given the unit of length."""
    return unit + {1: "", 2: "²", 3: "³"}[POWERS[name]]


def _volume(ring: np.ndarray) -> float:
    return float(np.mean([_swept_volume(half) for half in split_profiles(ring - centre_of(ring))]))


def _swept_volume(profile: np.ndarray) -> float:
    """The volume that a profile sweeps about x = 0, as a stack of cone frustums."""
    lower, upper = profile[:-1, 0], profile[1:, 0]
    return float(np.pi / 3 * (lower**2 + lower * upper + upper**2) @ np.diff(profile[:, 1]))
