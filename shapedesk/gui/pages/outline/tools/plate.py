"""The page view: open, add, remove and renumber the objects of one picture."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.gui.basics import action
from shapedesk.gui.dialogs import ask_text, offer
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, OverlayPainter
from shapedesk.gui.pages.outline.plate_scene import box_of, number_box
from shapedesk.gui.pages.outline.tools.options import option_button
from shapedesk.gui.pages.outline.tools.tool import Pointer, Tool
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.gestures import encloses
from shapedesk.workflows.correcting.numbers import id_with_number, renumber, split_id
from shapedesk.workflows.correcting.plates import add_object, object_under, others_in_photo
from shapedesk.workflows.plate_pages import add_first_section, first_on, page_beyond, pages_in_order


class PlateTool(Tool):
    name, icon, key_name = "Page", "view-dashboard-outline", "Q"
    purpose = "See the whole page with every object's number, to add, remove and renumber"
    instruction = local_keys(
        "Click an object to open it, or its number to change that. "
        "Click one that was missed to add it, with Shift if it lies in another's box."
    )
    shows_page = True

    _held: np.ndarray | None = None  # where the mouse last was on the screen
    _page: tuple[object, list[Item]] = (None, [])  # the objects on it, for one state of the project
    _pages: tuple[object, list[Photo]] = (None, [])

    def set_up(self) -> None:
        self.renumber = option_button(
            "Renumber", self._ask_number, "numeric", "Change the number of the yellow object (F2)"
        )
        self.take_out = option_button(
            "Remove",
            self._remove,
            "delete-outline",
            local_keys("Remove the yellow object from the project (Del)"),
        )
        self.turners = {
            -1: option_button(
                "Previous page", partial(self._turn, -1), "arrow-left", "The previous page ([)"
            ),
            1: option_button("Next page", partial(self._turn, 1), "arrow-right", "The next page (])"),
        }
        self.options = [self.renumber, self.take_out, *self.turners.values()]

    @property
    def is_offered(self) -> bool:
        return not self.editor.item or self.editor.item.photo is not None

    @property
    def obstacle(self) -> str:
        return "" if self.editor.item or self.editor.bare_page else super().obstacle

    @property
    def hint(self) -> str:
        if page := self.editor.bare_page:
            place = f"{PurePosixPath(page.path).name}, page {page.page + 1}"
            return f"There is no object on {place}. Click inside the wall of a section to add it."
        return self.instruction

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._under(self.pointer)[0] else self.idle_cursor

    def press(self, pointer: Pointer) -> None:
        self._held = pointer.screen

    def double_click(self, pointer: Pointer) -> None:
        """Its first click has done all."""

    def drag(self, pointer: Pointer) -> None:
        if self._held is not None:
            self.view.pan(self._held, pointer.screen)
            self._held = pointer.screen

    def release(self, pointer: Pointer) -> None:
        is_click, self._held = self._held is not None and not pointer.is_dragged, None
        item, is_on_number = self._under(pointer)
        if is_click and item:
            self.editor.turned.emit(item.id)
            self._ask_number() if is_on_number else self.editor.wants_closer.emit()
        elif is_click:
            self._add(pointer.at)

    def remove(self, pointer: Pointer) -> None:
        if item := self._under(pointer)[0]:
            self.editor.turned.emit(item.id)
            menu = QMenu(self.renumber)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            action(menu, f"Open {item.id}", self.editor.wants_closer.emit)
            if not object_under([item], pointer.at):
                action(menu, "Add what is here", partial(self._add, pointer.at), icon_name="plus")
            action(menu, "Renumber…", self._ask_number, icon_name="numeric")
            action(menu, "Remove", self._remove, icon_name="delete-outline")
            menu.popup(QCursor.pos())

    def key(self, key: Qt.Key) -> bool:
        acts: dict[Qt.Key, Callable[[], object]] = {
            Qt.Key.Key_F2: self._ask_number,
            Qt.Key.Key_Delete: self._remove,
            Qt.Key.Key_Backspace: self._remove,
            Qt.Key.Key_Return: self.editor.wants_closer.emit,
            Qt.Key.Key_BracketLeft: partial(self._turn, -1),
            Qt.Key.Key_BracketRight: partial(self._turn, 1),
        }
        if key in acts:
            acts[key]()
        return key in acts

    def refresh(self) -> None:
        for button in (self.renumber, self.take_out):
            button.setEnabled(self.editor.item is not None)
        for by, button in self.turners.items():
            button.setEnabled(self._beyond(by) is not None)

    def paint(self, ink: OverlayPainter) -> None:
        item, is_on_number = self._under(self.pointer)
        if item and self.pointer and self._held is None:
            ink.line(self._box(item), CORRECTION, closed=True)
            text = f"{'Renumber' if is_on_number else 'Open'} {item.id}"
            ink.chip(QPointF(*self.pointer.screen.tolist()) + QPointF(0, 34), text)

    @property
    def _objects(self) -> list[Item]:
        project, item = self.editor.document.project, self.editor.item
        if not item:
            return []
        if self._page[0] is not project.collection or all(each is not item for each in self._page[1]):
            self._page = project.collection, [item, *others_in_photo(project, item)]
        return self._page[1]

    def _under(self, pointer: Pointer | None) -> tuple[Item | None, bool]:
        """The object that the mouse is on, and whether on its number. Shift looks past a drawing's box."""
        if not pointer:
            return None, False
        objects, metrics = self._objects, self.renumber.fontMetrics()
        for each in objects:
            if number_box(each, self.view, metrics).contains(*pointer.screen.tolist()):
                return each, True
        near = [each for each in objects if encloses(self._box(each), pointer.at)]
        drawings = (each for each in near if each.section and not pointer.shift)
        smallest = min(drawings, key=lambda each: np.ptp(self._box(each), axis=0).prod(), default=None)
        return object_under(near, pointer.at) or smallest, False

    def _box(self, item: Item) -> np.ndarray:
        return box_of(item, self.view, self.editor.frames)

    def _beyond(self, by: int) -> Photo | None:
        project, photo = self.editor.document.project, self.editor.photo
        if self._pages[0] is not project.collection:
            self._pages = project.collection, pages_in_order(project)
        return page_beyond(self._pages[1], photo, by) if photo else None

    def _turn(self, by: int) -> None:
        if page := self._beyond(by):
            id = first_on(self.editor.document.project, page)
            self.editor.turned.emit(id) if id else self.editor.show_bare(page)

    def _add(self, position: np.ndarray) -> None:
        editor, item, image = self.editor, self.editor.item, self.editor.image
        if not (image and (editor.bare_page or (item and item.traced_from and editor.can_trace))):
            editor.remarked.emit("Objects can be added only to a picture that was traced, and is as it was.")
            return
        editor.remarked.emit("Tracing…")
        editor.document.run(
            f"add {position}",
            lambda project, _: (
                add_object(project, item, image, position)
                if item
                else add_first_section(project, image, position)
            ),
            partial(self._show, "Added {}. Click its number to change it."),
            on_error=editor.remarked.emit,
        )

    def _show(self, remark: str, id: str) -> None:
        self.editor.added.emit(id)
        self.editor.turned.emit(id)
        self.editor.remarked.emit(remark.format(id))

    def _remove(self) -> None:
        editor = self.editor
        if id := editor.id:
            editor.document.edit(Edit(f"Remove {id}", removed=(id,)))
            editor.remarked.emit(f"Removed {id}. " + local_keys("Ctrl+Z takes it back."))

    def _ask_number(self) -> None:
        if item := self.editor.item:
            page, number = split_id(item)
            question = f"The number of {item.id}, as it is printed on {page}:"
            ask_text(self.renumber.window(), "Renumber", question, partial(self._take_number, item), number)

    def _take_number(self, item: Item, number: str) -> None:
        try:
            new = id_with_number(item, number)
        except ShapedeskError as error:
            self.editor.remarked.emit(str(error))
            return
        if new == item.id:
            return
        if any(each.id == new for each in self._objects):
            swap = partial(self._renumber, item, new, swaps=True)
            offer(
                self.renumber.window(), f"Another object on this page is {new}.", {"Swap their numbers": swap}
            )
        else:
            self._renumber(item, new)

    def _renumber(self, item: Item, new: str, swaps: bool = False) -> None:
        editor, traced = self.editor, self.editor.extraction

        def work(project: Project, progress: Progress) -> Edit:
            editor.pending.wait(progress)
            return renumber(project, item.id, new, swaps, traced)

        def apply(edit: Edit) -> None:
            editor.added.emit(new)
            editor.document.edit(edit)
            editor.turned.emit(new)
            advice = " Import the catalogue again, to join it by this number." * bool(item.columns)
            editor.remarked.emit(f"It is {new} now.{advice}")

        editor.document.run("renumber", work, apply, on_error=editor.remarked.emit)
