"""Click the object, or drag a box round it, and the model finds its outline."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from shapedesk.extraction.recipe import Recipe
from shapedesk.gui.jobs import Request
from shapedesk.gui.keys import local_keys
from shapedesk.gui.model_dialog import INSTALL
from shapedesk.gui.pages.outline.overlay_painter import ADDED, GUIDE, REMOVED, OverlayPainter
from shapedesk.gui.pages.outline.scene import corners
from shapedesk.gui.pages.outline.tools.options import option_button
from shapedesk.gui.pages.outline.tools.tool import REACH, Pointer, Tool
from shapedesk.workflows.correcting.plates import object_under, others_in_photo
from shapedesk.workflows.correcting.prompts import answered, with_box, with_click, without_click

_KIND = "mend"


class Prompt(NamedTuple):
    """A click or a box that the model has yet to answer."""

    title: str
    added_to: Callable[[Recipe], Recipe]


class MendTool(Tool):
    name, icon, key_name = "Mend", "auto-fix", "M"
    purpose = "Click the object, and the model finds its outline"
    instruction = local_keys(
        "Click the object, or drag a box round it. Right-click or Alt+click what does not belong."
    )
    clears = ("clicks", "box")
    needs_photograph = True
    for_sections = False

    _held: np.ndarray | None = None  # two opposite corners of a new box

    def set_up(self) -> None:
        self._waiting: list[Prompt] = []  # answered in turn, so that each is a step of undo
        self.install = option_button(
            INSTALL, self.editor.document.model_requested.emit, "download", "See what it is, and install it"
        )
        self.options = [self.install]

    @property
    def hint(self) -> str:
        if not self.editor.has_model:
            return "With the model, one click on the object mends its outline. It is not installed yet."
        if self.editor.recipe.has_prompts:
            return "Click what is missing, and right-click what is too much. Right-click a dot to delete it."
        return self.instruction

    @property
    def opens_whole(self) -> bool:
        """A wrong outline may lie anywhere in its picture, unless it is one of many there."""
        return not self.editor.recipe.pick

    @property
    def pans(self) -> bool:
        return not self.editor.has_model

    @property
    def is_under_way(self) -> bool:
        return bool(self._waiting) or super().is_under_way

    def refresh(self) -> None:
        self.install.setVisible(not self.editor.has_model)

    def press(self, pointer: Pointer) -> None:
        self._held = np.array([pointer.at] * 2)

    def double_click(self, pointer: Pointer) -> None:
        """Its first click has done the work."""

    def drag(self, pointer: Pointer) -> None:
        if self._held is not None:
            self._held = np.clip([self._held[0], pointer.at], *self._bounds)

    def release(self, pointer: Pointer) -> None:
        box, self._held = self._held, None
        if box is None:
            return
        if np.ptp(box, axis=0).min() * self.view.zoom > REACH:
            self._ask(Prompt("Mend with a box", partial(with_box, corners=box)))
        elif pointer.alt:
            self.remove(pointer)
        elif np.ptp(box, axis=0).max() * self.view.zoom <= 2 * REACH and not self._opens_another(pointer):
            self._click(pointer, remove=False)

    def remove(self, pointer: Pointer) -> None:
        if not self.editor.has_model:
            return
        clicks = self._prompts.clicks
        if (number := self.nearest([each.position for each in clicks], pointer)) is None:
            self._click(pointer, remove=True)
        elif len(clicks) > 1 or self._prompts.box:
            self._ask(Prompt("Delete a click", partial(without_click, click=clicks[number])))
        else:
            self.cancel()
            self.clear()

    def clear(self) -> None:
        self.editor.commit_unprompted("Clear the work of Mend", self.editor.recipe)

    def cancel(self) -> None:
        self._held, self._waiting = None, []
        self.editor.document.jobs.cancel(_KIND)

    def paint(self, ink: OverlayPainter) -> None:
        prompts = self._prompts
        if (box := prompts.box if self._held is None else self._held.ravel()) is not None:
            ink.line(corners(*box), GUIDE, 1.2, closed=True, dashed=True)
        hot = self.nearest([each.position for each in prompts.clicks], self.pointer)
        for number, click in enumerate(prompts.clicks):
            ink.sign(click.position, REMOVED if click.remove else ADDED, not click.remove, number == hot)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.BusyCursor if self._waiting else self.idle_cursor

    @property
    def _prompts(self) -> Recipe:
        """The recipe with the prompts that still wait too."""
        recipe = self.editor.recipe
        for prompt in self._waiting:
            recipe = prompt.added_to(recipe)
        return recipe

    @property
    def _bounds(self) -> np.ndarray:
        photo = self.editor.photo
        assert photo
        return np.reshape(self.editor.recipe.crop or (0, 0, photo.width, photo.height), (2, 2))

    def _opens_another(self, pointer: Pointer) -> bool:
        """A first click on another object of the project opens it, or else it would be there twice."""
        item, document = self.editor.item, self.editor.document
        if not item or self._prompts.has_prompts or object_under([item], pointer.at):
            return False
        if other := object_under(others_in_photo(document.project, item), pointer.at):
            document.select([other.id])
        return other is not None

    def _click(self, pointer: Pointer, remove: bool) -> None:
        if (np.clip(pointer.at, *self._bounds) != pointer.at).any():
            self.editor.remarked.emit(
                f"That is outside the {'crop' if self.editor.recipe.crop else 'picture'}."
            )
            return
        click = partial(with_click, position=pointer.at, remove=remove, ring=self.editor.overlay)
        self._ask(Prompt("Mend with a click", click))

    def _ask(self, prompt: Prompt) -> None:
        self._waiting.append(prompt)
        if len(self._waiting) == 1:
            self._answer_next()

    def _answer_next(self) -> None:
        editor, photo = self.editor, self.editor.photo
        if not (self._waiting and photo):
            return
        before, ring = editor.recipe, editor.coarse if editor.coarse is not None else editor.overlay
        asked = self._waiting[0].added_to(before)
        editor.document.jobs.start(
            Request(
                _KIND,
                lambda _: answered(editor.images.load(photo).picture, asked, ring),
                partial(self._take, before),
                on_error=self._refuse,
            )
        )

    def _take(self, before: Recipe, recipe: Recipe) -> None:
        if before == self.editor.recipe:  # or else a setting was changed meanwhile, and it is asked again
            self.editor.commit(self._waiting.pop(0).title, recipe)
        self._answer_next()

    def _refuse(self, problem: str) -> None:
        self._waiting.pop(0)
        self.editor.remarked.emit(problem)
        self._answer_next()
