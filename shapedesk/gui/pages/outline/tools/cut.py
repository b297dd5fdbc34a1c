"""A straight cut, for a stand or a lid."""

from dataclasses import replace

import numpy as np

from shapedesk.extraction.recipe import Cut, Recipe, as_path
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import REMOVED, OverlayPainter
from shapedesk.gui.pages.outline.tools.options import option_button
from shapedesk.gui.pages.outline.tools.tool import LineTool, Pointer


class CutTool(LineTool):
    name, icon, key_name = "Cut", "content-cut", "K"
    purpose = "Cut off a stand or a lid along a straight line"
    instruction = local_keys(
        "Drag a line across the object, and the smaller part goes. Shift keeps the line level. "
        "Right-click removes a cut."
    )
    clears = ("cuts",)

    def set_up(self) -> None:
        self.swap = option_button("Keep the other part", self._swap, "swap-vertical", "For the latest cut")
        self.options = [self.swap]
        self._edited: int | None = None  # the cut whose end is being dragged

    def can_drag(self) -> bool:
        return self.line is None and self.nearest(self._ends, self.pointer) is not None

    @property
    def _ends(self) -> np.ndarray:
        return np.reshape([(cut.start, cut.end) for cut in self.editor.recipe.cuts], (-1, 2))

    def press(self, pointer: Pointer) -> None:
        end = self.nearest(self._ends, pointer)
        if self.line is None:
            self._edited = None if end is None else end // 2
            self.line = None if end is None else self._ends[[end ^ 1, end]]
        super().press(pointer)

    def release(self, pointer: Pointer) -> None:
        super().release(pointer) if self._edited is None or pointer.is_dragged else self.cancel()

    def stretched(self, line: np.ndarray) -> None:
        self.editor.preview(self._recipe(line))

    def drawn(self, line: np.ndarray) -> None:
        self.editor.commit("Cut", self._recipe(line))

    def remove(self, pointer: Pointer) -> None:
        recipe = self.editor.recipe
        kept = tuple(cut for cut in recipe.cuts if self.on_curve([cut.start, cut.end], pointer) is None)
        self.cancel()
        self.editor.commit("Remove a cut", replace(recipe, cuts=kept))

    def refresh(self) -> None:
        self.swap.setEnabled(bool(self.editor.recipe.cuts))

    def paint(self, ink: OverlayPainter) -> None:
        cuts = (self.editor.recipe if self.line is None else self._recipe(self.line)).cuts
        for cut in cuts:
            ink.line([cut.start, cut.end], REMOVED)
            for end in (cut.start, cut.end):
                ink.handle(end, REMOVED, self.nearest(end, self.pointer) is not None)

    def _recipe(self, line: np.ndarray) -> Recipe:
        cuts, (start, end) = list(self.editor.recipe.cuts), as_path(line)
        if self._edited is None:
            cuts.append(Cut(start, end))
        else:
            cuts[self._edited] = Cut(start, end, cuts[self._edited].flipped)
        return replace(self.editor.recipe, cuts=tuple(cuts))

    def _swap(self) -> None:
        *earlier, last = self.editor.recipe.cuts
        cuts = (*earlier, replace(last, flipped=not last.flipped))
        self.editor.commit("Keep the other part", replace(self.editor.recipe, cuts=cuts))
