"""Click the object that is meant."""

from functools import partial

from PySide6.QtCore import Qt

from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import OverlayPainter
from shapedesk.gui.pages.outline.tools.tool import Pointer, Tool
from shapedesk.workflows.correcting.gestures import with_pick
from shapedesk.workflows.correcting.plates import add_object, object_under, others_in_photo, picked


class PickTool(Tool):
    name, icon, key_name = "Pick", "cursor-default-click-outline", "O"
    purpose = "Say which object in the picture is meant"
    instruction = local_keys(
        "Click the object that is meant. Shift+click adds it to the project as one more object."
    )
    needs_photograph = wants_whole = True
    idle_cursor = Qt.CursorShape.PointingHandCursor

    @property
    def hint(self) -> str:
        of_section = local_keys(
            "Click inside the wall of the section that is meant. Shift+click adds it as one more object."
        )
        return of_section if self.editor.recipe.section else self.instruction

    def release(self, pointer: Pointer) -> None:
        editor, document = self.editor, self.editor.document
        item, image = editor.item, editor.image
        if not item or not image:
            return
        is_own = bool(object_under([item], pointer.at))
        other = object_under(others_in_photo(document.project, item), pointer.at)
        if other and not is_own:
            document.select([other.id])
        elif editor.recipe.section and not pointer.shift:
            if not is_own:
                editor.find_recipe(
                    partial(picked, position=pointer.at), partial(editor.commit, "Pick the section")
                )
        elif not pointer.shift:
            editor.commit("Pick the object", with_pick(editor.recipe, pointer.at, keeps_work=is_own))
        elif is_own:
            editor.remarked.emit("That object is in the project already.")
        else:
            document.run(
                f"add {pointer.at}",
                lambda project, _: add_object(project, item, image, pointer.at),
                self._added,
                on_error=editor.remarked.emit,
            )

    def _added(self, id: str) -> None:
        self.editor.added.emit(id)
        self.editor.remarked.emit(f"Added {id}.")

    def paint(self, ink: OverlayPainter) -> None:
        if self.editor.recipe.pick:
            ink.handle(self.editor.recipe.pick, hollow=True)
