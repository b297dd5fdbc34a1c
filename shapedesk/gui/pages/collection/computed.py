"""The measurements and predictions that the table shows, kept up to date in the background."""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.gui.document import Document
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.study import current_study
from shapedesk.workflows.measurements import Measure, Measured, measured_cells, measures_in

if TYPE_CHECKING:
    from shapedesk.analyses.learning.prediction import Prediction

_MEASURING, _CHECKING = "measure the table", "check the table's predictions"
_SECONDS, _MOST = 0.25, 4000  # of one batch, after which the rows on show come first again
_measured_from = attrgetter("outline", "section", "recipe", "part", "scale", "unit", "photo")


class Computed(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.first: Callable[[], Sequence[str]] = list  # the ids that are wanted soonest
        self.measures: list[Measure] = []
        self.predictions: Mapping[str, Prediction] = {}
        self.is_checking = False  # whether the predictions still hold
        self.is_outdated = False
        self._document, self._is_following = document, False
        self._measured: dict[str, tuple[Item, Measured]] = {}
        self._waiting: dict[str, Item] = {}
        self._seen: Mapping[str, Item] | None = None
        self._is_checked = False
        document.classified.connect(self._take_classification)

    @property
    def unmeasured(self) -> int:
        return len(self._waiting)

    def measurement(self, id: str, measure: Measure) -> float | None:
        """None if the object has no such measurement, or has changed since it was measured."""
        return None if id in self._waiting else self.last_measurement(id, measure)

    def last_measurement(self, id: str, measure: Measure) -> float | None:
        return self._measured[id][1].get(measure) if id in self._measured else None

    def doubt(self) -> None:
        """Note that the document has changed, so that the predictions may no longer hold."""
        self._is_checked = False
        self._document.jobs.cancel(_CHECKING)

    def follow(self, is_wanted: bool) -> None:
        """Catch up with the document, or with False, do no more until asked again."""
        self._is_following = is_wanted
        if not is_wanted:
            return
        if (items := self._document.items) is not self._seen:
            self._seen = items
            self._measured = {id: each for id, each in self._measured.items() if id in items}
            self._waiting = {id: item for id, item in items.items() if not self._is_measured(item)}
            self._find_measures()
        if self._waiting and not self._document.jobs.is_busy(_MEASURING):
            self._measure()
        if not self._is_checked:
            self._check()

    def _is_measured(self, item: Item) -> bool:
        then = self._measured[item.id][0] if item.id in self._measured else None
        return then is item or (then is not None and _measured_from(then) == _measured_from(item))

    def _find_measures(self) -> None:
        """While objects are being measured, columns only come."""
        layouts = dict.fromkeys(tuple(cells) for _, cells in self._measured.values())
        self.measures = measures_in([self.measures * bool(self._waiting), *layouts])

    def _measure(self) -> None:
        ids = islice(chain((id for id in self.first() if id in self._waiting), self._waiting), _MOST)
        batch = {id: self._waiting[id] for id in ids}

        def work(project: Project, progress: Progress) -> list[tuple[Item, Measured]]:
            found: list[tuple[Item, Measured]] = []
            end = time.monotonic() + _SECONDS
            for item in batch.values():
                try:
                    found.append((item, measured_cells(item)))
                except ShapedeskError:  # its corrections cannot be read, which the Outline page explains
                    found.append((item, {}))
                if time.monotonic() > end or progress.cancelled:
                    break
            return found

        self._document.run(_MEASURING, work, self._take_measured)

    def _take_measured(self, found: list[tuple[Item, Measured]]) -> None:
        for item, cells in found:
            if self._waiting.get(item.id) is item:
                self._measured[item.id] = self._waiting.pop(item.id), cells
        self._find_measures()
        self.changed.emit()
        self.follow(self._is_following)

    def _take_classification(self) -> None:
        self.doubt()
        self.follow(self._is_following)

    def _check(self) -> None:
        latest = self._document.classification
        self._is_checked = True

        def work(project: Project, progress: Progress) -> Any:
            from shapedesk.analyses.framework.selection import select

            return latest.refreshed(select(project, study=current_study(project)))

        def take(current: Any) -> None:
            self.predictions = current.predictions if current else {}
            self.is_checking, self.is_outdated = False, bool(latest) and not current
            self.changed.emit()

        if latest:
            self.is_checking = True
            self._document.run(_CHECKING, work, take, on_error=lambda _: take(None))
        elif self.predictions or self.is_outdated or self.is_checking:
            take(None)
