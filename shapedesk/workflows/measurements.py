"""An object's unit, and its measurements in that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from shapedesk.formats.numbers import LENGTHS, Quantity
from shapedesk.geometry.measurements import POWERS, measure, measure_section
from shapedesk.project.item import Item
from shapedesk.project.recipes import recipe_of

CAPACITY = "capacity_l"  # only a whole section with a true scale has one


class Measure(NamedTuple):
    """A column of measurements."""

    name: str
    unit: str  # of length. `CAPACITY` has none, since it is always in litres

    @property
    def header(self) -> str:
        power = POWERS.get(self.name, 1)
        return f"{self.name}_{self.unit}{power if power > 1 else ''}" if self.unit else self.name


Measured = dict[Measure, float]


def unit_of(item: Item) -> str:
    """Unscaled outlines are in pixels, or in the raw numbers of the table that they came from."""
    return item.unit or ("px" if item.photo else "raw")


def scale_in(item: Item, unit: str) -> float | None:
    """The true length of one step of an object's coordinates, if that is known."""
    return Quantity(item.scale, item.unit).to(unit) if item.scale and {item.unit, unit} <= LENGTHS else None


def has_true_scale(item: Item) -> bool:
    return bool(item.scale) and item.unit in LENGTHS


def usual_unit(items: Iterable[Item]) -> str:
    """The commonest unit of the true scales, or nothing if there is none."""
    units = Counter(item.unit for item in items if has_true_scale(item))
    return max(units, key=units.__getitem__, default="")


def in_unit(item: Item, unit: str) -> Item:
    """An object with its scale converted, if it can be."""
    return replace(item, scale=scale, unit=unit) if (scale := scale_in(item, unit)) else item


def measurements(item: Item) -> dict[str, float]:
    """In `unit_of(item)`, but for `CAPACITY`. A broken outline has no rim, foot or volume to measure."""
    if item.section:
        found = measure_section(item.section, item.scale or 1.0)
        decimetres = scale_in(item, "dm")
        capacity = found.pop("capacity", None)
        return found | (
            {CAPACITY: capacity * (decimetres / (item.scale or 1)) ** 3} if capacity and decimetres else {}
        )
    is_vessel = recipe_of(item).vessel and not item.fragment
    return measure(item.outline, is_vessel, item.scale or 1.0)


def measured_cells(item: Item) -> Measured:
    """An object's measurements as every table has them."""
    return {
        Measure(name, "" if name == CAPACITY else unit_of(item)): rounded(value)
        for name, value in measurements(item).items()
    }


def rounded(value: float) -> float:
    return float(f"{value:.7g}")


def measures_in(measured: Iterable[Iterable[Measure]]) -> list[Measure]:
    """The columns for these cells. Each unit has its own, so that pixels and centimetres never mix."""
    present = dict.fromkeys(chain.from_iterable(measured))
    units = dict.fromkeys(each.unit for each in present)
    ordered = (*(Measure(name, unit) for unit in units for name in POWERS), Measure(CAPACITY, ""))
    return [each for each in ordered if each in present]
