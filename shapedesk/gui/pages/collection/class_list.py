"""The list of classes: it filters the collection, and is where classes are renamed and merged."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeView

from shapedesk.core.wording import some
from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import action, tip
from shapedesk.gui.dialogs import ask_text
from shapedesk.gui.document import Document
from shapedesk.gui.keys import local_keys
from shapedesk.gui.theme import colours, icon
from shapedesk.gui.widgets.markers import marker
from shapedesk.project.item import Item
from shapedesk.project.study import Condition
from shapedesk.workflows.labels import class_sizes, rename

_ALL, _NONE, _FIRST_CLASS = 0, 1, 2
NUMBERED = 9  # so many classes have a number key


class ClassList(QTreeView):
    filter_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self._document = document
        self.labels: list[str] = []
        self._sizes: tuple[object, ...] = ()
        self._model = QStandardItemModel(0, 2, self)
        self.setModel(self._model)
        self.setProperty("role", "flat")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.rename = action(self, "Rename", self._ask_name, "F2", hint="Rename the chosen class")
        self.merge = action(
            self, "Merge", self._ask_name, hint=local_keys("Make one class of those chosen with Ctrl+click")
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self.doubleClicked.connect(self.rename.trigger)
        self._is_filling = False

    @property
    def chosen(self) -> list[str]:
        return [self.labels[row - _FIRST_CLASS] for row in self._rows() if row >= _FIRST_CLASS]

    @property
    def conditions(self) -> list[Condition]:
        """The same choice as `passes`, as a study says it."""
        rows = self._rows()
        return [] if _ALL in rows else [Condition("class", "=", (*self.chosen, *[""] * (_NONE in rows)))]

    def passes(self) -> Callable[[Item], bool]:
        rows = self._rows()
        wanted = {*self.chosen, *([None] if _NONE in rows else [])}
        return lambda item: _ALL in rows or item.label in wanted

    def fill(self) -> None:
        sizes, total = class_sizes(self._document.project), len(self._document.items)
        if self._sizes == (sizes, total):
            return
        fixed, chosen = [row for row in self._rows() if row < _FIRST_CLASS], self.chosen
        self._sizes, self.labels, self._is_filling = (sizes, total), list(sizes), True
        lines = [
            (icon("view-grid-outline", "muted"), "All objects", total),
            (icon("help-circle-outline", "muted"), UNCLASSED, total - sum(sizes.values())),
            *(
                (marker(self._document.styles.get(name, self._document.styles[None])), name, size)
                for name, size in sizes.items()
            ),
        ]
        self._model.setRowCount(len(lines))
        for row, (picture, name, size) in enumerate(lines):
            title, number = QStandardItem(picture, name), QStandardItem(f"{size:,}")
            key = row - _FIRST_CLASS + 1
            title.setToolTip(
                tip(name + (f"\nThe key {key} puts the selection here" if 1 <= key <= NUMBERED else ""))
            )
            number.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            number.setForeground(QColor(colours().muted))
            self._model.setItem(row, 0, title)
            self._model.setItem(row, 1, number)
        self.clearSelection()
        flags = QItemSelectionModel.SelectionFlag
        for row in [
            *fixed,
            *(self.labels.index(name) + _FIRST_CLASS for name in chosen if name in sizes),
        ] or [_ALL]:
            self.selectionModel().select(self._model.index(row, 0), flags.Select | flags.Rows)
        self._is_filling = False
        self._enable()

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def _rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows()) or [_ALL]

    def _chosen(self) -> None:
        if not self._is_filling:
            self._enable()
            self.filter_changed.emit()

    def _enable(self) -> None:
        self.rename.setEnabled(len(self.chosen) == 1)
        self.merge.setEnabled(len(self.chosen) > 1)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.rename, self.merge])
        menu.popup(self.viewport().mapToGlobal(place))

    def _ask_name(self) -> None:
        chosen, document = self.chosen, self._document
        title, question = "Merge classes", f"One name for {some(chosen)}:"
        if len(chosen) == 1:
            title, question = "Rename a class", "New name. Another class's name merges the two."
        ask_text(
            self,
            title,
            question,
            lambda name: document.edit(rename(document.project, chosen, name)),
            chosen[0],
        )
