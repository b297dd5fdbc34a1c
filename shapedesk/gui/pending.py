"""The one result that a page is waiting for."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from shapedesk.core.progress import Progress
from shapedesk.gui.document import Document
from shapedesk.project.project import Project

_PATIENCE = 250  # milliseconds for which what is on show can stay without a word


class Pending(QObject):
    done = Signal(object)
    refused = Signal(str)
    slow = Signal()
    stopped = Signal()  # by the user, from the status bar

    def __init__(self, document: Document, kind: str, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._kind, self._is_waiting = document, kind, False
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self.slow)
        document.jobs.changed.connect(self._look_soon)

    def start(self, work: Callable[[Project, Progress], Any], title: str) -> None:
        self._is_waiting = True
        self._patience.start()
        self._document.run(
            self._kind,
            work,
            lambda result: self._end(self.done.emit, result),
            title,
            lambda message: self._end(self.refused.emit, message),
        )

    def cancel(self) -> None:
        self._end(self._document.jobs.cancel, self._kind)

    def _end(self, tell: Callable[..., object], *news: object) -> None:
        self._is_waiting = False
        self._patience.stop()
        tell(*news)

    def _look_soon(self) -> None:
        """A job is gone a moment before its result arrives."""
        QTimer.singleShot(0, self, self._look)

    def _look(self) -> None:
        if self._is_waiting and not self._document.jobs.is_busy(self._kind):
            self._end(self.stopped.emit)
