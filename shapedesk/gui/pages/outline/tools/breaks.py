"""Mark the break of a snapped silhouette."""

from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.breaks import Stretch, are_possible, covers
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.break_scene import shown_proposals
from shapedesk.gui.pages.outline.tools.grips import GripTool
from shapedesk.gui.pages.outline.tools.tool import Pointer
from shapedesk.workflows.correcting.breaks import with_breaks, without_breaks


class BreakTool(GripTool):
    name, icon, key_name = "Break", "image-broken-variant", "J"
    purpose = "Say where a fragment is broken"
    instruction = local_keys(
        "Click a proposed break to take it, or drag along the outline to mark one. "
        "Shift+drag marks a second, and right-click removes one."
    )
    clears = ("face_ends",)

    _stroke: Stretch | None = None  # from where the drag began to where it is. It may run backwards

    @property
    def is_offered(self) -> bool:
        return bool(shown_proposals(self.editor))

    @property
    def cleared(self) -> Recipe:
        return without_breaks(self.editor.recipe)

    @property
    def is_under_way(self) -> bool:
        return self._stroke is not None or super().is_under_way

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        if not self._held:
            self._stroke = (self.place_of(pointer),) * 2
            self._breaks = shown_proposals(self.editor)[0].breaks[-1:] * pointer.shift

    def moved_to(self, pointer: Pointer) -> Recipe | None:
        if not self._stroke:
            return super().moved_to(pointer)
        first, last = self._stroke
        self._stroke = first, last + (self.place_of(pointer) - last + 0.5) % 1 - 0.5
        breaks = (*self._breaks, (min(self._stroke) % 1, max(self._stroke) % 1))
        self._moved = self._with(breaks) if are_possible(breaks) else self._moved
        return self._moved

    def release(self, pointer: Pointer) -> None:
        if not pointer.is_dragged and self.on_curve(self.editor.overlay, pointer, True) is not None:
            place = self.place_of(pointer)
            if here := [each for each in shown_proposals(self.editor) if covers(each.breaks, place)]:
                self.editor.commit("Take the proposed break", self._with(here[0].breaks))
        super().release(pointer)

    def remove(self, pointer: Pointer) -> None:
        breaks, place = shown_proposals(self.editor)[0].breaks, self.place_of(pointer)
        others = tuple(each for each in breaks if not covers([each], place))
        if self.grip_at(pointer):
            super().remove(pointer)
        elif others != breaks and self.on_curve(self.editor.overlay, pointer, True) is not None:
            self.editor.commit("Remove the break", self._with(others))

    def cancel(self) -> None:
        super().cancel()
        self._stroke = None

    def _with(self, breaks: tuple[Stretch, ...]) -> Recipe:
        return with_breaks(self.editor.recipe, *self.editor.shown, breaks)
