"""Join the pieces of a section or take one off, or join objects that were wrongly parted."""

from functools import partial

from PySide6.QtCore import Qt

from shapedesk.extraction.picture import Picture
from shapedesk.extraction.recipe import Recipe
from shapedesk.gui.basics import menu_text
from shapedesk.gui.dialogs import offer
from shapedesk.gui.pages.outline.overlay_painter import OverlayPainter
from shapedesk.gui.pages.outline.tools.tool import Pointer, Tool
from shapedesk.project.edit import Edit
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.plates import object_under, others_in_photo, rejoined, with_piece_switched


class JoinTool(Tool):
    name, icon, key_name = "Join", "link-variant", "J"
    purpose = "Join another piece to this object, or take one off a section"
    instruction = "Click another piece of this section to join it. Click a joined piece to take it off."
    clears, needs_photograph = ("pieces",), True
    idle_cursor = Qt.CursorShape.PointingHandCursor

    @property
    def is_offered(self) -> bool:
        return super().is_offered and bool(self.editor.recipe.section or self.editor.recipe.confines)

    @property
    def hint(self) -> str:
        of_parted = "Click the neighbour that is really a part of this object."
        return self.instruction if self.editor.recipe.section else of_parted

    def release(self, pointer: Pointer) -> None:
        editor, item = self.editor, self.editor.item
        if not item:
            return
        other = object_under(others_in_photo(editor.document.project, item), pointer.at)

        def switch(picture: Picture, recipe: Recipe) -> Recipe:
            if other and recipe.confines and (recipe_of(other).confines or not recipe.section):
                return rejoined(recipe, other)
            return with_piece_switched(picture, recipe, pointer.at)

        if not other or object_under([item], pointer.at):
            if editor.recipe.section:
                editor.find_recipe(switch, partial(editor.commit, "Join or take off a piece"))
            return
        stack, title = editor.document.undo_stack, f"Join {other.id} to {item.id}"

        def absorb(recipe: Recipe) -> None:
            stack.beginMacro(menu_text(title))
            editor.commit(title, recipe)
            editor.document.edit(Edit(title, removed=(other.id,)))
            stack.endMacro()

        text = f"That piece is the object {other.id}. If it is joined to {item.id}, it leaves the project."
        offer(editor.page, text, {"Join them": partial(editor.find_recipe, switch, absorb)})

    def paint(self, ink: OverlayPainter) -> None:
        recipe = self.editor.recipe
        if recipe.pieces:
            for at in filter(None, (recipe.pick, *recipe.pieces)):
                ink.handle(at, hollow=True)
