"""An open project, as every page sees it: its objects, the selection, undo and background jobs."""

from collections import ChainMap, Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QUndoStack

from shapedesk.core.progress import QUIET, Progress
from shapedesk.figures.palette import ClassStyle
from shapedesk.gui.changes import MEMBERS, Changes, changes_between
from shapedesk.gui.classes import CLASSES_DEPEND_ON, Classes
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.gui.keys import local_keys
from shapedesk.gui.page_registry import import_pages
from shapedesk.gui.preferences import Options
from shapedesk.gui.thumbnails import Thumbnails
from shapedesk.gui.undo import EditCommand, Staged
from shapedesk.project.edit import Edit, Step, differences
from shapedesk.project.item import Item
from shapedesk.project.project import Project, Snapshot
from shapedesk.project.references import REFERENCES

Returned = TypeVar("Returned")

# Every result depends on these.
SHAPES = ("outline", "included", "whole", "upright", "either_face")
GROUPING = ("specimen", "copy_of", "columns")  # and with the classes, these decide what counts as one
_SYNC_MILLISECONDS = 3000
_MOST_AT_ONCE = 2000  # objects that one edit changes on the window's thread
_STAGING = "large edit"


class Document(QObject):
    changed = Signal(object)  # Changes
    selection_changed = Signal()
    classified = Signal()  # `classification` is another
    editor_requested = Signal()
    tool_requested = Signal(str)  # of the editor, by its name
    page_requested = Signal(str)
    analysis_requested = Signal(str)  # by its command
    folder_requested = Signal()  # the user wants to import a folder
    files_requested = Signal()  # or files
    model_requested = Signal()  # the user wants to install the model
    model_changed = Signal()  # it may have come or gone
    said = Signal(str)  # a passing message for the status bar
    saving_changed = Signal(str)  # why edits cannot be stored, or nothing once they can
    noticed = Signal(object)  # a Notice, which stays on show until it is dismissed
    _queue_moved = Signal()

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.jobs = Jobs(self)
        self.undo_stack = QUndoStack(self)
        self.thumbnails = Thumbnails(project, self.jobs, self)
        self.selection: list[str] = []
        self.current: str | None = None
        self.among: list[str] = []  # the objects that were on show when the editor was asked for
        self.classification: Any = None  # the Classify page's latest, which an export uses if it still holds
        self.agreed: list[object] = []  # the slow comparisons that the user has started
        self.options = Options(project.path)
        self._collection = project.collection
        self._stager = ThreadPoolExecutor(1, "large edits")
        self._large_edit: Future[Step] | None = None
        self._edits: Counter[str] = Counter()
        self.references: dict[str, Item] = {}  # other collections' objects, which can only be looked at
        self._reference_stamps: list[object] = []
        self.classes = Classes(self.project, self.references)
        self._queue_moved.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        project.write_queue.on_change = self._queue_moved.emit
        project.write_queue.on_notice = self.noticed.emit
        self._syncing = project.write_queue.sync()
        # Retries edits that could not be stored, and takes in those of another program.
        self._timer = QTimer(self, interval=_SYNC_MILLISECONDS)
        self._timer.timeout.connect(lambda: self._sync() if self._syncing.done() else None)
        self._timer.timeout.connect(
            lambda: None if self.jobs.is_busy(REFERENCES) else self._look_at_references()
        )
        self._timer.start()
        self._look_at_references()

    @property
    def items(self) -> Mapping[str, Item]:
        """Changes only on the window's thread, and always together with the `changed` signal."""
        return self._collection.items

    @property
    def known(self) -> Mapping[str, Item]:
        """Every object that can be shown. Each has its own outline, and not that of the study's shape."""
        return ChainMap(self.items, self.references)  # type: ignore[arg-type]

    @property
    def styles(self) -> Mapping[str | None, ClassStyle]:
        """Of the objects' own classes."""
        return self.classes.styles

    def stamp(self, *names: str) -> int:
        """A number that moves when objects come or go or one of `names` changes: a result's date."""
        return sum(self._edits[name] for name in (MEMBERS, *names))

    def edit(self, edit: Edit, gesture: Hashable = None) -> bool:
        """Show an edit, store it, and make it a step of undo. Returns whether it changes anything."""
        self._wait_for_large_edit()
        is_large, step = self._is_large(edit), self._stage(edit)
        if is_change := is_large or bool(step().done):
            self.undo_stack.push(EditCommand(edit.title, [step], self._stage, gesture))
        return is_change

    def edit_and_say(self, edit: Edit) -> None:
        if self.edit(edit):
            self.said.emit(f"{edit.when_done} " + local_keys("Ctrl+Z takes it back."))

    def run(
        self,
        kind: str,
        work: Callable[[Project, Progress], Returned],
        on_done: Callable[[Returned], object] | None = None,
        title: str = "",
        on_error: Callable[[str], object] | None = None,
        undoable: bool = True,
    ) -> None:
        """Run a workflow on a snapshot, in the background. Whatever it edits becomes one step of undo."""
        self._wait_for_large_edit()
        steps: list[Step] = []
        snapshot = Snapshot(self.project, steps.append)

        def keep_edits() -> None:
            self._catch_up()
            if undoable and (made := [step for step in steps if step.done]):
                self.undo_stack.push(EditCommand(made[0].undo.title, list(map(_made, made)), self._stage))

        def prepared_work(progress: Progress) -> Returned:
            import_pages(QUIET)  # so that the job does not import the same libraries beside it
            return work(snapshot, progress)

        self.jobs.start(Request(kind, prepared_work, on_done, title, on_error, keep_edits))

    def select(self, ids: Iterable[str], current: str | None = None) -> None:
        selection = [id for id in ids if id in self.items]
        if current not in self.items:
            current = self.current if self.current in selection else next(iter(selection), None)
        if (selection, current) != (self.selection, self.current):
            self.selection, self.current = selection, current
            self.selection_changed.emit()

    def open_in_editor(self, id: str, among: Sequence[str] = ()) -> None:
        if id in self.references:
            self.said.emit(f"{id} belongs to a reference, which is only read. Open that project to edit it.")
            return
        self.among = [each for each in among if each not in self.references]
        self.select(self.selection if id in self.selection else [id], id)
        self.editor_requested.emit()

    def flush(self) -> BaseException | None:
        """Wait until every edit is stored, and return what prevents that, if anything does."""
        self._wait_for_large_edit()
        error = self.project.write_queue.sync().exception()
        return error if self.project.write_queue.has_unsaved else None

    def close(self) -> None:
        self._timer.stop()
        self.undo_stack.blockSignals(True)  # it signals as it is destroyed, to pages that may outlive it
        self.jobs.stop()
        self.project.write_queue.on_change = lambda: None
        self.project.write_queue.on_notice = lambda notice: None
        self.flush()
        self._stager.shutdown()

    def _is_large(self, edit: Edit) -> bool:
        """Whether an edit changes something, and has so many objects that the window would stall."""
        items, changes = self.project.items, edit.changes
        return len(changes) > _MOST_AT_ONCE and any(
            differences(items[id], values)[0] for id, values in changes.items() if id in items
        )

    def _stage(self, edit: Edit) -> Staged:
        """A large edit is made on a thread, and shows a moment later. Any other waits for it."""
        self._wait_for_large_edit()
        queue = self.project.write_queue
        if self._is_large(edit):
            self._large_edit = staging = self._stager.submit(queue.stage, edit)
            self.jobs.start(Request(_STAGING, lambda _: staging.result(), on_end=self._sync))
            return staging.result
        step = queue.stage(edit)
        self._sync()
        self._catch_up()
        return _made(step)

    def _wait_for_large_edit(self) -> None:
        staging, self._large_edit = self._large_edit, None
        if staging:
            wait([staging])

    def _sync(self) -> None:
        self._syncing = self.project.write_queue.sync()
        self._syncing.add_done_callback(self._synced)

    def _synced(self, future: Future[None]) -> None:
        self.saving_changed.emit(str(future.exception() or ""))

    def _catch_up(self) -> None:
        old, self._collection = self._collection, self.project.collection
        if old is self._collection or not (changes := changes_between(old, self._collection)):
            return
        if changes.touch(REFERENCES, "study", "label"):
            self._reference_stamps = ["unseen"] * bool(self._reference_stamps)  # borrow them anew
            self._look_at_references()
        self._announce(changes)

    def _announce(self, changes: Changes) -> None:
        self._edits.update(changes.names)
        if changes.touch(*CLASSES_DEPEND_ON):
            self.classes = Classes(self.project, self.references)
        if MEMBERS in changes.names:
            self.select(self.selection, self.current)
        self.changed.emit(changes)

    def _look_at_references(self) -> None:
        """Notice in the background that a reference has come, gone or changed."""
        seen = self._reference_stamps

        def look(project: Project, progress: Progress) -> tuple[list[object], dict[str, Item]] | None:
            from shapedesk.workflows.references import borrowed_if_changed

            return borrowed_if_changed(project, seen)

        def take(found: tuple[list[object], dict[str, Item]] | None) -> None:
            if found:
                self._reference_stamps, self.references = found
                self._announce(Changes(names=frozenset({REFERENCES})))

        if seen or self.project.settings.get(REFERENCES):
            self.run(REFERENCES, look, take)


def _made(step: Step) -> Staged:
    return lambda: step
