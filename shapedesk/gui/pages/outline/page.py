"""The Outline page: check each outline against its photograph, correct it, and mark it."""

from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QStackedLayout

from shapedesk.gui.basics import STRETCH, action, column, frame, row
from shapedesk.gui.changes import Changes
from shapedesk.gui.document import Document
from shapedesk.gui.keys import local_keys
from shapedesk.gui.page import Page
from shapedesk.gui.pages.outline.batch_dialog import BatchDialog
from shapedesk.gui.pages.outline.batches import Batches
from shapedesk.gui.pages.outline.canvas import Canvas, Extent
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.inspector import Inspector
from shapedesk.gui.pages.outline.model_notice import ModelNotice
from shapedesk.gui.pages.outline.queue import ReviewQueue
from shapedesk.gui.pages.outline.review_bar import ReviewBar
from shapedesk.gui.pages.outline.toolbox import Toolbox
from shapedesk.gui.pages.outline.tools.look import LookTool
from shapedesk.gui.pages.outline.tools.options import unfocused
from shapedesk.gui.pages.outline.viewport import Viewport
from shapedesk.gui.widgets.notices import Banner, EmptyState
from shapedesk.workflows.correcting.gestures import without_hand_work
from shapedesk.workflows.correcting.plates import as_found, others_in_photo, trace_changed
from shapedesk.workflows.correcting.vessels import HandleCounts, count_handles
from shapedesk.workflows.plate_pages import pages_in_order


class OutlinePage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.editor, view = Editor(document, self), Viewport()
        self.batches, self.queue = Batches(self.editor, self), ReviewQueue(document)
        self.canvas = Canvas(self.editor, view, LookTool(self.editor, view))
        self.review = ReviewBar(self.editor, self.queue)
        self.inspector = Inspector(self.editor, self.queue, self.batches)
        self.toolbox = Toolbox(self.canvas, self._commands())
        self.mixed_notice, self.object_notice = Banner(), Banner()
        self.model_notice = ModelNotice(self.editor, self.batches)
        self.empty = EmptyState("vector-polyline-edit")
        # It floats, since a picture that moved as the notice came and went would spoil a gesture.
        self.canvas.setLayout(column(self.object_notice, STRETCH, margin=6))
        self.object_notice.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.object_notice.setCursor(Qt.CursorShape.ArrowCursor)
        for notice in (self.mixed_notice, self.object_notice):
            unfocused(notice.button)
        middle = column(self.mixed_notice, self.model_notice, self.canvas, self.review, spacing=2)
        middle.setStretchFactor(self.canvas, 1)
        self._editing = frame(
            column(self.toolbox, row(self.queue, middle, self.inspector, spacing=0), spacing=0)
        )
        self._views = QStackedLayout(self)
        for each in (self._editing, self.empty):
            self._views.addWidget(each)
        self.setFocusProxy(self.canvas)

        self._just_changed: frozenset[str] = frozenset()
        self._can_redo = document.undo_stack.canRedo()
        document.selection_changed.connect(self._show)
        document.editor_requested.connect(self._show)
        document.undo_stack.indexChanged.connect(self._show_what_undo_changed)
        self.editor.turned.connect(self._go_to)
        self.editor.bared.connect(self._show)
        self.editor.changed.connect(self._notify)
        self.editor.opened.connect(self.canvas.setFocus)
        self.editor.opened.connect(self._unhide)
        self.editor.added.connect(self.queue.join)
        self.inspector.section.wants_axis.connect(lambda: self.toolbox.take(self.toolbox.tools["Axis"]))
        self.queue.ranked.connect(self._show)
        self.queue.order.activated.connect(self._show)
        self.editor.wants_scale_shared.connect(partial(self._ask_batch, for_scale=True))
        self.batches.changed.connect(self._notify_of_mixture)

    def _commands(self) -> list[list[QAction]]:
        stack, canvas = self.document.undo_stack, self.canvas
        undo = action(self, "Undo", stack.undo, "", "undo", local_keys("Take back the last change (Ctrl+Z)"))
        redo = action(self, "Redo", stack.redo, "", "redo", local_keys("Make it again (Ctrl+Shift+Z)"))
        for does, can, signal in (
            (undo, stack.canUndo(), stack.canUndoChanged),
            (redo, stack.canRedo(), stack.canRedoChanged),
        ):
            does.setEnabled(can)
            signal.connect(does.setEnabled)
        action(self, "Zoom in", partial(canvas.zoom_by, 1.5), "+; =")
        action(self, "Zoom out", partial(canvas.zoom_by, 1 / 1.5), "-")
        named = {
            "Fit": (
                "Fit the object. Again, a section alone, and then the whole picture",
                canvas.fit_in_turn,
                "Z",
                "fit-to-screen-outline",
            ),
            "Hide": ("Hide the outline, to see the edge beneath it", self._hide, "W", "eye-off-outline"),
            "Reset": ("Give up every correction of this object", self._reset, "Ctrl+R", "restore"),
            "Batch": (
                "Apply settings to several objects",
                self._ask_batch,
                "Ctrl+B",
                "checkbox-multiple-marked-outline",
            ),
        }
        self.commands = {text: action(self, *entry) for text, entry in named.items()}
        for text, does in self.commands.items():
            does.setIconText(text)
        fit, hide, reset, batch = self.commands.values()
        hide.setCheckable(True)
        action(self, "Select the whole list", lambda: self.document.select(self.queue.ids), "Ctrl+A")
        return [[fit, hide], [undo, redo, reset], [batch]]

    def refresh(self, changes: Changes) -> None:
        if not self.document.items:
            self._explain_emptiness()
        self.queue.refresh(changes)
        self.model_notice.refresh(changes)
        if changes.touch("recipe", "whole", "vessel"):
            self._notify_of_mixture()
        if changes.touch("outline", "section", "excluded"):
            self.canvas.find_others()
        if self.editor.missing and not changes:  # the user may have been to put it back
            self.editor.read()
        self._just_changed = changes.ids
        QTimer.singleShot(0, self, self._forget_changes)
        self._show()

    def start_with(self, name: str) -> None:
        """Take a tool as if the object had opened with it in hand, so that a ruler beside it is in view."""
        self.toolbox.take(tool := self.toolbox.tools[name])
        if tool.opens_whole:
            self.canvas.fit(Extent.PICTURE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the arrows and Escape, which leaves a text box, then the tool, and only then the page."""
        key, is_typing = event.key(), self.focusWidget() is not self.canvas and self._editing.isVisible()
        if key == Qt.Key.Key_Escape and is_typing:
            self.canvas.setFocus()
        elif key == Qt.Key.Key_Escape and self.editor.trial:
            self.editor.interrupt()
            self.editor.preview(None)
        elif key == Qt.Key.Key_Escape and self.canvas.tool is not self.toolbox.resting:
            self.toolbox.rest()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not is_typing:
            self.review.step(1 if key == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.editor.interrupt()

    def _show(self) -> None:
        if not self.isVisible():
            return
        is_bare, items = self.editor.bare_page is not None, self.document.items
        self._views.setCurrentWidget(self._editing if items or is_bare else self.empty)
        if not (self.document.current or is_bare) and self.queue.is_ranked and items:
            self.queue.go_to(self.editor.id if self.editor.item else self._successor())
        if self.document.current != self.editor.id:
            self.queue.reveal()
        self.editor.show(self.document.current, self.queue.likely)
        self.review.refresh()
        self.inspector.refresh()

    def _explain_emptiness(self) -> None:
        searched = pages_in_order(self.document.project)

        def show_first() -> None:
            self.toolbox.take(self.toolbox.plate)
            self.editor.show_bare(searched[0])
            self.canvas.setFocus()

        self.empty.say(
            "No outlines yet",
            "Import a folder of photographs or drawings, and check their outlines here.",
            "Choose a folder…",
            self.document.folder_requested.emit,
            "See the pages on which nothing was found" * bool(searched),
            show_first,
        )

    def _successor(self) -> str:
        """The object to open when none is: the newest in the picture on show, or else the first listed."""
        items, photo = self.document.items, self.editor.photo
        beside = (id for id in reversed(list(items)) if photo and items[id].photo == photo)
        return next(id for id in chain(beside, self.queue.ids, items) if id in items)

    def _go_to(self, id: str) -> None:
        if self.isVisible():
            self.queue.go_to(id)

    def _forget_changes(self) -> None:
        self._just_changed = frozenset()

    def _show_what_undo_changed(self) -> None:
        """Open the object that undo or redo has changed. Only those leave or use up steps to redo."""
        could_redo, self._can_redo = self._can_redo, self.document.undo_stack.canRedo()
        ids = [id for id in self._just_changed if id in self.document.items]
        if (could_redo or self._can_redo) and ids and self.editor.id not in ids:
            self._go_to(min(ids))
        self._forget_changes()

    def _notify(self) -> None:
        editor, item = self.editor, self.editor.item
        if editor.missing:
            self.object_notice.say(
                editor.missing + " The outline is kept." * bool(item), "Try again", editor.read
            )
        elif editor.has_changed_photograph:
            text = "This picture has changed since its outline was traced. The outline is kept."
            self.object_notice.say(text, "Trace it again", self._trace_changed)
        elif editor.has_drifted and not self.canvas.tool.shows_page:
            text = "This outline was traced by another version of shapedesk. This one gives the dashed line."
            if item and item.section:  # a catalogue's part is given to it without reading the picture
                text = "Tracing this section again gives the dashed line."
            again = partial(editor.commit, "Trace again", editor.recipe, anew=True)
            self.object_notice.say(text, "Take the dashed line", again)
        else:
            self.object_notice.say(editor.damage, "Reset the outline", self._reset)
        self.commands["Reset"].setEnabled(editor.can_trace or bool(editor.damage))
        self.commands["Batch"].setEnabled(item is not None and not self.batches.is_busy)

    def _notify_of_mixture(self) -> None:
        self.document.run("handles", lambda project, _: count_handles(project), self._show_mixture)
        self._notify()

    def _show_mixture(self, mixed: HandleCounts) -> None:
        project = self.document.project
        self.inspector.show_mixture(mixed)
        self.mixed_notice.say(
            mixed.words if mixed and mixed.strays and not self.batches.is_busy else "",
            "Remove all handles" if project.vessel else "Keep all handles",
            partial(self.batches.switch_vessels, project.vessel),
        )

    def _hide(self) -> None:
        self.canvas.is_bare = self.commands["Hide"].isChecked()
        self.canvas.update()

    def _unhide(self) -> None:
        """Show the outline again, so that none is accepted unseen."""
        self.commands["Hide"].setChecked(False)
        self._hide()

    def _reset(self) -> None:
        if item := self.editor.item:
            project = self.document.project
            is_vessel = project.vessel and item.outline.closed and not item.fragment
            self.editor.interrupt()
            recipe = replace(self.editor.recipe, section=True) if item.section else self.editor.recipe
            keeps_pick = recipe.section or bool(others_in_photo(project, item))
            recipe = without_hand_work(recipe, is_vessel, keeps_pick)
            commit = partial(self.editor.commit, f"Reset {item.id}", anew=bool(self.editor.damage))
            if recipe.section and item.traced_from:
                is_alone = not others_in_photo(project, item)
                self.editor.find_recipe(lambda picture, _: as_found(picture, recipe, is_alone), commit)
            elif self.editor.recipe.has_prompts:
                self.editor.commit_unprompted(f"Reset {item.id}", recipe)
            else:
                commit(recipe)

    def _trace_changed(self) -> None:
        if (item := self.editor.item) and (image := self.editor.image):
            self.document.run(
                "trace again", lambda project, _: project.apply(trace_changed(item, image)), title="Tracing"
            )

    def _ask_batch(self, for_scale: bool = False) -> None:
        if not self.batches.is_busy:
            BatchDialog(self, self.editor, self.queue.ids, self.batches.run, for_scale)
