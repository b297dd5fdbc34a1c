"""Run batches in the background: the vessel switch, and settings for many objects."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count
from shapedesk.gui.dialogs import offer, tell_left_out
from shapedesk.gui.jobs import Request
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.workflows.correcting.batch import BatchResult, plan_settings
from shapedesk.workflows.correcting.vessels import switch_vessels

_KIND = "batch"


class Batches(QObject):
    """Runs one batch at a time. Its result is one step of undo."""

    changed = Signal()

    def __init__(self, editor: Editor, page: QWidget) -> None:
        super().__init__(page)
        self._editor, self._document, self._page = editor, editor.document, page
        self.switching_to: bool | None = None

    @property
    def is_busy(self) -> bool:
        return self._document.jobs.is_busy(_KIND)

    def run(self, work: Callable[[Progress], BatchResult]) -> None:
        def after_corrections(progress: Progress) -> BatchResult:
            self._editor.pending.wait(progress)
            return work(progress)

        self._document.jobs.start(
            Request(_KIND, after_corrections, self._apply, "Tracing outlines", on_end=self._end)
        )
        self.changed.emit()

    def switch_vessels(self, is_on: bool) -> None:
        project = self._document.project

        def start(accepted: bool) -> None:
            self.switching_to = is_on
            self.run(partial(switch_vessels, project, is_on, accepted))

        if accepted := plan_settings(project, project.items, {"vessel": is_on}).accepted:
            text = (
                f"You have accepted {count(len(accepted), 'outline')} {'with' if is_on else 'without'} "
                "handles. Any that changes goes back to be reviewed."
            )
            offer(
                self._page,
                text,
                {"Change them too": partial(start, True), "Keep them": partial(start, False)},
            )
            self.changed.emit()
        else:
            start(False)

    def _end(self) -> None:
        self.switching_to = None
        self.changed.emit()

    def _apply(self, outcome: BatchResult) -> None:
        outcome = outcome.without([id for id in outcome.edit.changes if id in self._editor.pending])
        self._document.edit(outcome.edit)
        self._document.said.emit(outcome.summary)
        tell_left_out(self._page, outcome.summary, outcome.problems)
