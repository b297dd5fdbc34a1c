"""Scale objects by the bars in their pictures, or by the scale of the print."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from shapedesk.core.wording import count, some
from shapedesk.formats.numbers import Quantity
from shapedesk.project.edit import Values
from shapedesk.project.fields import SCALE
from shapedesk.project.item import Item
from shapedesk.project.sources import FileSource
from shapedesk.workflows.importing.page_notes import PageNote
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.measurements import scale_in

_AGREE = 0.03


class PageScales:
    """Gives an import's objects their scales, and keeps count of what the user should hear about."""

    def __init__(self, session: ImportSession) -> None:
        self._session = session
        self._length, self._ratio = session.options.bar_quantity, session.options.print_ratio
        self._unit = self._length.unit if self._length else "cm"
        self._pages: dict[str, dict[str, None]] = defaultdict(dict)  # by what is said of them

    def of(self, item: Item, note: PageNote, page: str) -> Values:
        """An object's scale and unit, if known. A bar's own label counts first, and the paper last.

        A label that was recognised in the pixels counts only where the user has given no scale.
        """
        bar, printed, is_recognised = note.bar_of(item) or (None, None, False)
        # The length that a user gives for a ruler may be the whole ruler's, which the picture need not show.
        if bar and bar.style == "ruler" and self._length and self._length.value not in (10, 100):
            self._pages[
                "The length was not applied to the ruler in {}. Give that of ten of its numbered divisions"
            ][page] = None
            return {}
        known = [
            Quantity(printed / bar.pixels, "cm") if bar and printed else None,
            Quantity(self._length.value / bar.pixels, self._unit) if bar and self._length else None,
            Quantity(self._ratio / note.pixels_per_cm, "cm") if self._ratio and note.pixels_per_cm else None,
        ]
        if is_recognised:
            known.append(known.pop(0))
        scales = [scale for each in known if each and (scale := each.to(self._unit))]
        if not scales:
            if not item.scale and self._session.options.states_scale:
                lack = "no scale bar was found" if self._length else "no size on paper is stated"
                self._pages[f"There is no scale for {{}}, where {lack}"][page] = None
            elif bar and not item.scale:
                self._session.report.awaiting_bar_length.append(item.id)
            return {}
        if not math.isclose(min(scales), max(scales), rel_tol=_AGREE):
            followed = "The length printed by the bar" if printed else "The bar"
            said = f"{followed} was followed in {{}}, where the scale that you gave differs"
            if is_recognised:
                said = (
                    f"The scale that you gave was followed in {{}}, where the bar seems to say {printed:g} cm"
                )
            self._pages[said][page] = None
        if np.ptp([math.log(each.bar.pixels / (each.centimetres or 1)) for each in note.bars] or 0) > _AGREE:
            self._pages["Each object took the nearest of several scale bars in {}"][page] = None
        values: dict[str, Any] = {"scale": scales[0], "unit": self._unit}
        if is_recognised and len(scales) == 1 and not item.scale:
            self._pages[f"Check the scale bar, which was read as {printed:g} cm, in {{}}"][page] = None
            values["reasons"] = (*item.reasons, f"check its scale bar, which was read as {printed:g} cm")
        return values

    def offer(self, source: FileSource, item: Item, note: PageNote, page: str) -> None:
        """Offer a scale to an object that was there before. One that it has stays, unless overwritten."""
        session = self._session
        if (item.scale and not session.options.states_scale) or not (values := self.of(item, note, page)):
            return
        if not item.scale or session.options.overwrite:
            session.merge.offer(source, item.revised(values), [SCALE])
        elif not math.isclose(scale_in(item, self._unit) or 0, values["scale"], rel_tol=_AGREE):
            self._pages["Objects keep the different scale that they had in {}"][page] = None

    @property
    def remarks(self) -> list[str]:
        return [
            f"{said.format(count(len(pages), 'picture'))}: {some(list(pages))}."
            for said, pages in self._pages.items()
        ]
