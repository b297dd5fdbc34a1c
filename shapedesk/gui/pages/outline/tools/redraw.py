"""Draw a stretch of the outline again."""

from dataclasses import replace

from shapedesk.gui.pages.outline.tools.pen import Pen
from shapedesk.gui.pages.outline.tools.tool import Pointer


class RedrawTool(Pen):
    name, icon, key_name = "Redraw", "draw", "R"
    purpose = "Draw a stretch of the outline again"
    instruction = (
        "Start on the outline, draw along the true edge with the button held, and end on the outline."
    )
    clears, needs_closed = ("redrawn",), False

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        if len(self.stops) > 1:
            recipe, path = self.editor.recipe, self.path
            self.commit_at(path, "Redraw a stretch", replace(recipe, redrawn=(*recipe.redrawn, path)))
        self.cancel()
