"""Turn pixels into centimetres, or any other unit."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.core.wording import count
from shapedesk.formats.column_types import numbers_in
from shapedesk.formats.numbers import LENGTHS
from shapedesk.geometry.measurements import measure
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_cells, column_names, column_numbers
from shapedesk.workflows.measurements import measurements

UNITS = ("mm", "cm", "m", "in")
SIZES = ("height", "width", "rim_diameter", "greatest_diameter")  # the measurements that can give a scale
_HEADERS = {
    "rim_diameter": r"(rim|mouth).*diam|diam.*(rim|mouth)",
    "greatest_diameter": r"(greatest|max|body).*diam|diam.*(max|body)",
    "height": "height",
    "width": "width",
}
_SMALLEST, _LARGEST = 1e-30, 1e30


def length_in(text: str, unit: str) -> float:
    """Parse a typed length, with a point or a comma and perhaps a unit of its own, into `unit`."""
    try:
        lengths, _ = numbers_in([text.strip()], "The length", unit)
    except Ambiguous as question:
        raise ShapedeskError(f"{question} Type it without the comma, or with a point.") from None
    if not lengths:
        raise ShapedeskError(f"“{text}” is not a length. Give a number, such as 12.5.")
    return _positive(*lengths.values())


def scale_by_column(
    project: Project, ids: Iterable[str], name: str, unit: str, what: str = "height"
) -> tuple[Edit, list[str]]:
    """The edit that scales by a column of one of the `SIZES`, and why any filled cell could not be used."""
    cells, (sizes, _) = column_cells(project, name), column_numbers(project, name, unit)
    filled = [id for id in ids if id in cells]
    if not filled:
        raise ShapedeskError(f"None of these objects has a value in a column called {name}.")
    scales, problems = {}, []
    for id in filled:
        if not _SMALLEST < sizes.get(id, 0) < _LARGEST:
            problems.append(f"{id}: “{cells[id]}” is not a length.")
        elif extent := _unscaled(project.item(id)).get(what):
            scales[id] = sizes[id] / extent
        else:
            problems.append(f"{id}: it has no {size_name(what)} to measure.")
    return _scaling(scales, unit), problems


def scale_by_bar(project: Project, ids: Iterable[str], pixels: float, length: float, unit: str) -> Edit:
    """The edit that scales by a bar, with the others in its photograph that had the same scale or none."""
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
    shown: Item | None = None,
) -> Edit:
    """The edit that gives each object, or the one `shown` in its place, one of the `SIZES`."""
    scales = {id: _positive(size) / _extent(shown or project.item(id), what) for id, size in sizes.items()}
    return _scaling(scales, unit)


def sizes_of(item: Item) -> dict[str, float]:
    """Those of the `SIZES` that an object has, unscaled. A sherd's height and width are the piece's own."""
    found = measure(item.outline) | _unscaled(item)
    return {name: found[name] for name in SIZES if name in found}


def length_columns(project: Project) -> dict[str, str]:
    """The columns that could hold a length, each with the unit that it names, if any."""
    units: dict[str, str] = {}
    for name in column_names(project):
        with suppress(ShapedeskError):
            numbers, unit = column_numbers(project, name)
            units |= {name: unit} if numbers and (not unit or unit in LENGTHS) else {}
    return units


def size_in_name(column: str) -> str | None:
    """The one of the `SIZES` that a column's header suggests."""
    return next((what for what, words in _HEADERS.items() if re.search(words, column, re.IGNORECASE)), None)


def size_name(what: str) -> str:
    return what.replace("_", " ")


def remove_scale(ids: Iterable[str]) -> Edit:
    return Edit.of("Remove the scale", ids, scale=None, unit="")


def _scaling(scales: Mapping[str, float], unit: str) -> Edit:
    changes = {id: {"scale": scale, "unit": unit} for id, scale in scales.items()}
    return Edit(f"Set the scale of {count(len(changes), 'object')}", changes)


def _unscaled(item: Item) -> dict[str, float]:
    return measurements(replace(item, scale=None))


def _extent(item: Item, what: str) -> float:
    if extent := sizes_of(item).get(what):
        return extent
    raise ShapedeskError(f"{item.id} has no {size_name(what)}. Give another measure.")


def _positive(number: float) -> float:
    if not (math.isfinite(number) and _SMALLEST < number < _LARGEST):
        raise ShapedeskError(f"{number:g} cannot be a length. Give a number above 0.")
    return number
