"""The shapes that a morph goes through, and the objects and class means to choose them from."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QLineEdit, QListView, QTabWidget

from shapedesk.analyses.morphing import MOST_STOPS, Stop
from shapedesk.gui.basics import (
    STRETCH,
    action,
    button,
    column,
    frame,
    label,
    row,
    tip,
    tool_button,
    viewing,
)
from shapedesk.gui.document import Document
from shapedesk.gui.long_names import wrapped
from shapedesk.gui.widgets.gallery import Gallery
from shapedesk.gui.widgets.markers import marker
from shapedesk.workflows.labels import class_sizes
from shapedesk.workflows.search import ORDERS, search

_ICON, _ROWS_SHOWN = 36, 4
_TEXT_WIDTH, _MOST_LINES = 200, 4  # of a stop's name


class Route(QFrame):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._classes = document, list[str]()
        self.stops: list[Stop] = []
        self._stop_rows, self._mean_rows = QStandardItemModel(self), QStandardItemModel(self)
        self.list, self.means = viewing(QListView(), self._stop_rows), viewing(QListView(), self._mean_rows)
        self.list.setIconSize(QSize(_ICON, _ICON))
        self.means.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        for view in (self.list, self.means):
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.gallery, self.search = (
            Gallery(document, 100),
            QLineEdit(placeholderText="Search", clearButtonEnabled=True),
        )
        self.sources = QTabWidget()
        self.sources.addTab(frame(column(4, self.search, self.gallery, spacing=4)), "Objects")
        self.sources.addTab(self.means, "Class means")

        self.edits = [
            action(self, "Earlier", lambda: self._move(-1), "Ctrl+Up", "arrow-up", "Move this stop earlier"),
            action(self, "Later", lambda: self._move(1), "Ctrl+Down", "arrow-down", "Move this stop later"),
            action(self, "Take out", self._remove, "Del", "close", "Take this stop out of the morph"),
        ]
        reverse = action(
            self,
            "Reverse",
            lambda: self.set_stops(self.stops[::-1]),
            "R",
            "swap-vertical",
            "Go the other way",
        )
        self.buttons = [
            button(
                "From",
                lambda: self.set_stops([*self._chosen(), *self.stops[1:]]),
                hint="Begin at the chosen shape",
            ),
            button(
                "To",
                lambda: self.set_stops([*self.stops[: max(len(self.stops) - 1, 1)], *self._chosen()]),
                hint="End at the chosen shape",
            ),
            button(
                "Then to",
                lambda: self.set_stops([*self.stops, *self._chosen()]),
                hint="Go on to the chosen shapes, to make a series",
            ),
        ]
        tools = row(label("Stops", "heading"), STRETCH, *map(tool_button, [reverse, *self.edits]), spacing=0)
        self.setLayout(column(tools, self.list, self.sources, row(*self.buttons, spacing=4), spacing=6))
        self.setFixedWidth(272)

        self.search.textChanged.connect(self._show_objects)
        self.list.doubleClicked.connect(lambda index: self._open(self.stops[index.row()]))
        for view in (self.list, self.means, self.gallery):
            view.selectionModel().selectionChanged.connect(self._enable)
        self.sources.currentChanged.connect(self._enable)
        document.thumbnails.ready.connect(self._show_pictures)

    def follow_project(self) -> None:
        document = self._document
        if self._classes != (classes := list(class_sizes(document.project))):
            self._classes = classes
            self._mean_rows.clear()
            for name in classes:
                self._mean_rows.appendRow(QStandardItem(marker(document.styles[name]), name))
        self._show_objects()
        self.set_stops(
            [stop for stop in self.stops if stop.name in (classes if stop.is_mean else document.items)]
        )

    def set_stops(self, stops: Sequence[Stop], current: int = -1) -> None:
        if list(stops[:MOST_STOPS]) != self.stops:
            self.stops = list(stops[:MOST_STOPS])
            self._stop_rows.clear()
            for at, stop in enumerate(self.stops):
                role = "By way of" if 0 < at < len(self.stops) - 1 else "To" if at else "From"
                lines = wrapped(stop.title, self.fontMetrics(), _TEXT_WIDTH, _MOST_LINES)
                self._stop_rows.appendRow(entry := QStandardItem("\n".join([role, *lines])))
                entry.setToolTip(tip(stop.title))
                entry.setSizeHint(
                    QSize(0, max(_ICON, (1 + len(lines)) * self.fontMetrics().lineSpacing()) + 8)
                )
            self.list.setCurrentIndex(self._stop_rows.index(current, 0))
            self.changed.emit()
        heights = map(self.list.sizeHintForRow, range(min(len(self.stops), _ROWS_SHOWN)))
        self.list.setFixedHeight(max(sum(heights), 2 * (_ICON + 8)) + 4)
        self._show_pictures()
        self._enable()

    def _chosen(self) -> list[Stop]:
        if self.sources.currentWidget() is self.means:
            return [Stop(self._classes[index.row()], True) for index in self.means.selectedIndexes()]
        return [Stop(id) for id in self.gallery.selected]

    def _move(self, by: int) -> None:
        stops, at = list(self.stops), self.list.currentIndex().row()
        stops.insert(to := min(max(at + by, 0), len(stops) - 1), stops.pop(at))
        self.set_stops(stops, to)

    def _remove(self) -> None:
        at = self.list.currentIndex().row()
        self.set_stops(self.stops[:at] + self.stops[at + 1 :])

    def _open(self, stop: Stop) -> None:
        if not stop.is_mean:
            self._document.open_in_editor(stop.name, [each.name for each in self.stops if not each.is_mean])

    def _enable(self) -> None:
        for each in self.buttons:
            each.setEnabled(bool(self._chosen()))
        for edit in self.edits:
            edit.setEnabled(bool(self.list.selectedIndexes()))

    def _show_objects(self) -> None:
        items = search([item for item in self._document.items.values() if item.included], self.search.text())
        self.gallery.show_ids([item.id for item in sorted(items, key=ORDERS["class"])])

    def _show_pictures(self) -> None:
        document = self._document
        for at, stop in enumerate(self.stops):
            if stop.is_mean and stop.name in document.styles:
                self._stop_rows.item(at).setIcon(marker(document.styles[stop.name]))
            elif (item := document.items.get(stop.name)) and (picture := document.thumbnails.of(item)):
                self._stop_rows.item(at).setIcon(QIcon(picture))
