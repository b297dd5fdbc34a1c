"""The shape "rim": sherds and whole vessels cut to one length, so that they compare as whole objects do."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count, listed
from shapedesk.geometry.measurements import measure_section
from shapedesk.geometry.rims import reach, rim_curve
from shapedesk.geometry.section import Section
from shapedesk.project.item import Item
from shapedesk.project.status import Part
from shapedesk.workflows.measurements import has_true_scale, scale_in, usual_unit

RIM = "rim"
_TOO_SHORT = 0.1  # the share of the sherds that may be lost, since a longer rim tells types apart better
_OF_A_VESSEL = 1 / 3  # the share of their reach that whole vessels keep, where there is no sherd
_REMEMBERED = 20_000


class RimCut(str):
    """The name of the shape, which also knows where the rims are cut. No `unit` means wall thicknesses."""

    length: float
    unit: str

    @classmethod
    def among(cls, items: Collection[Item], length: float = 0.0) -> "RimCut":
        """Without a `length`, it is one that nearly all of these keep."""
        if not (rims := [item for item in items if _has_lip(item)]):
            raise ShapedeskError("No object of this study is a section with a lip. Compare another shape.")
        cut = cls(RIM)
        cut.unit = usual_unit(rims) if all(map(has_true_scale, rims)) else ""
        reaches = np.array([cut._reach(item) for item in rims])
        sherds = reaches[[item.fragment for item in rims]]
        kept = (reaches, sherds if len(sherds) else reaches * _OF_A_VESSEL)
        cut.length = length or _rounded_down(
            min(np.quantile(each, _TOO_SHORT, method="lower") for each in kept)
        )
        return cut

    @property
    def words(self) -> str:
        return f"{self.length:g} {self.unit or 'wall thicknesses'} from the lip"

    def takes(self, item: Item) -> bool:
        is_measurable = not self.unit or bool(scale_in(item, self.unit))
        return _has_lip(item) and is_measurable and self._reach(item) >= self.length

    def of(self, item: Item) -> Item:
        """An object as its rim, which counts as whole."""
        if not (item.section and self.takes(item)):
            raise ShapedeskError(f"{item.id} has no rim that reaches {self.words}. Compare another shape.")
        curve = _curve(item.section, self.length * self._step(item))
        return item.revised({"outline": curve, "part": Part.WHOLE})

    def note(self, left_out: Sequence[Item]) -> str:
        short = sum(map(_has_lip, left_out))
        others = len(left_out) - short
        parts = [count(short, "shorter rim")] * bool(short)
        parts += [f"{count(others, 'object')} without a lip"] * bool(others)
        return f"Rims are cut {self.words}." + f" Left out: {listed(parts)}." * bool(parts)

    def _reach(self, item: Item) -> float:
        assert item.section
        return _reach(item.section) / self._step(item)

    def _step(self, item: Item) -> float:
        """One unit, in the section's coordinates."""
        if self.unit and item.scale:
            return 1 / (scale_in(item, self.unit) or math.nan)
        assert item.section
        return _thickness(item.section)


def are_mostly_rims(items: Collection[Item]) -> bool:
    """Whether there are over twice as many rim sherds as whole objects."""
    return sum(item.fragment and _has_lip(item) for item in items) > 2 * sum(item.whole for item in items)


def _has_lip(item: Item) -> bool:
    return bool(item.section and item.section.has_lip)


def _rounded_down(length: float) -> float:
    """To two figures, so that it can be quoted, and one more sherd seldom changes it."""
    places = 1 - math.floor(math.log10(length))
    return round(math.floor(length * 10**places * (1 - 1e-12)) / 10**places, places)


_reach, _curve = lru_cache(_REMEMBERED)(reach), lru_cache(_REMEMBERED)(rim_curve)


@lru_cache(_REMEMBERED)
def _thickness(section: Section) -> float:
    return measure_section(section)["wall_thickness"]
