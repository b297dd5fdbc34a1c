"""Turn pixels into centimetres, or any other unit."""

import math
from collections.abc import Iterable, Mapping

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count
from shapedesk.geometry.measurements import measure
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project

UNITS = ("mm", "cm", "m", "in")


def length_in(text: str) -> float:
    """A length as people type it, with a point or a comma."""
    try:
        return _positive(float(text.replace(",", ".")))
    except ValueError:
        raise ShapedeskError(f"“{text}” is not a length. Give a number, such as 12.5.") from None


def scale_by_bar(project: Project, ids: Iterable[str], pixels: float, length: float, unit: str) -> Edit:
    """A bar holds for its whole photograph, so it passes to the others there with the same scale or none."""
    items = [project.item(id) for id in ids]
    before = {(item.photo, scale) for item in items if item.photo for scale in (None, item.scale)}
    beside = [item for item in project.items.values() if (item.photo, item.scale) in before]
    scaled = dict.fromkeys(item.id for item in (*items, *beside))
    title = f"Set the scale of {count(len(scaled), 'object')}"
    return Edit.of(title, scaled, scale=_positive(_positive(length) / _positive(pixels)), unit=unit)


def scale_by_size(
    project: Project,
    sizes: Mapping[str, float],
    unit: str,
    what: str = "height",
    shown: Outline | None = None,
) -> Edit:
    """`sizes` gives the true height, or width, of each outline, or of the one `shown` in its place."""
    changes = {
        id: {"scale": _positive(size) / _extent(id, shown or project.item(id).outline, what), "unit": unit}
        for id, size in sizes.items()
    }
    return Edit(f"Set the scale of {count(len(changes), 'object')}", changes)


def remove_scale(ids: Iterable[str]) -> Edit:
    return Edit.of("Remove the scale", ids, scale=None, unit="")


def _extent(id: str, outline: Outline, what: str) -> float:
    if extent := measure(outline)[what]:
        return extent
    raise ShapedeskError(f"{id} is a straight line with no {what}. Give another measure.")


def _positive(number: float) -> float:
    if not (math.isfinite(number) and 1e-30 < number < 1e30):
        raise ShapedeskError(f"{number:g} cannot be a length. Give a number above 0.")
    return number
