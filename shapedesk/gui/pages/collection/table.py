"""The collection as a table, in which the catalogue's columns are added and edited."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QTableView

from shapedesk.gui.basics import action
from shapedesk.gui.dialogs import ask_text
from shapedesk.gui.document import Document
from shapedesk.gui.pages.collection.computed import Computed
from shapedesk.gui.pages.collection.pinned_column import PinnedColumn
from shapedesk.gui.pages.collection.split_dialog import SplitDialog
from shapedesk.gui.pages.collection.table_model import Column, ColumnKind, ObjectModel
from shapedesk.gui.widgets.gallery import selected_in, selection_of
from shapedesk.gui.widgets.scale_dialog import ScaleDialog
from shapedesk.workflows import columns

_SAMPLE = 40  # rows that a new column is fitted to
_PADDING, _MARKER = 20, 24
_NARROWEST_EDITABLE, _WIDEST = 90, 240


class ObjectTableView(QTableView):
    order_requested = Signal(object)  # a Column

    def __init__(self, document: Document, computed: Computed) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAlternatingRowColors(True)
        self.setProperty("role", "objects")
        self._document = document
        self._computed = computed
        self._fitted_to: set[str] = set()  # the objects that had predictions when the columns were fitted
        self.objects = ObjectModel(document, computed)
        self._widths: dict[Column, int] = {}  # as the user set them
        self._is_arranging = False
        self._is_following = False
        self.setModel(self.objects)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        # With the table's own selection, Qt would ask every cell whether its whole column is selected.
        header.setSelectionModel(QItemSelectionModel(self.objects, self))
        header.sectionClicked.connect(lambda at: self.order_requested.emit(self.objects.columns[at]))
        header.sectionResized.connect(self._keep_width)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_column_menu)
        header.setToolTip(
            "Click a column to sort by it. Right-click to fill it, remove it or make it the class"
        )
        hint = "Show the measurements. Without them there is more room for the catalogue"
        self.show_measurements = action(self, "Measurements", self._arrange, "", "tape-measure", hint)
        self.show_measurements.setCheckable(True)
        self.show_measurements.setChecked(True)
        self.add_column = action(self, "Add a column…", self._ask_column, icon_name="table-column-plus-after")
        self.split_names = action(
            self, "Split file names…", lambda: SplitDialog(self, document), icon_name="call-split"
        )
        self.pinned = PinnedColumn(self)
        computed.changed.connect(self._take_computed)
        computed.first = self._on_show
        self.doubleClicked.connect(self._open)
        self.selectionModel().selectionChanged.connect(self._lead)

    @property
    def selected(self) -> list[str]:
        return selected_in(self, self.objects.ids)

    def show_ids(self, ids: Sequence[str]) -> None:
        before = self.objects.columns
        self.objects.show(ids)
        self._follow(before)

    def mark_order(self, sorting: tuple[Column, bool] | None) -> None:
        self.objects.sorting = sorting
        self.horizontalHeader().viewport().update()

    def _take_computed(self) -> None:
        before, self._is_following = self.objects.columns, True
        self.objects.show_computed()
        self._is_following = False
        self._follow(before)

    def _on_show(self) -> list[str]:
        top = max(0, self.rowAt(0))
        return self.objects.ids[top : top + _SAMPLE]

    def _arrange(self) -> None:
        """Put the columns in their order, each as wide as what it holds."""
        header, shown = self.horizontalHeader(), self.objects.columns
        self._is_arranging = True
        for place, at in enumerate(sorted(range(len(shown)), key=lambda at: shown[at].place)):
            header.moveSection(header.visualIndex(at), place)
            header.setSectionHidden(
                at, shown[at].kind == ColumnKind.MEASURE and not self.show_measurements.isChecked()
            )
            header.resizeSection(at, self._widths.get(shown[at]) or self._fitting(shown[at]))
        self._is_arranging = False

    def _fitting(self, column: Column) -> int:
        ids = self.objects.ids
        sample = [*self._on_show(), *ids[:: 1 + len(ids) // _SAMPLE]]
        texts = {f"{column.title} ▲", *(self.objects.text(id, column)[:_WIDEST] for id in sample)}
        width = max(map(self.fontMetrics().horizontalAdvance, texts)) + _PADDING
        width += _MARKER * (column.kind in (ColumnKind.CLASS, ColumnKind.PREDICTED))
        widest = 2 * _WIDEST if column.kind == ColumnKind.ID else _WIDEST
        return min(widest, max(width, _NARROWEST_EDITABLE * column.is_editable))

    def _keep_width(self, at: int, old: int, width: int) -> None:
        if not self._is_arranging and QApplication.mouseButtons() and self.horizontalHeader().underMouse():
            self._widths[self.objects.columns[at]] = width

    def _follow(self, before: Sequence[Column]) -> None:
        """Show what the model has now, and the document's selection."""
        if self.objects.columns != before or self._fitted_to != self._computed.predictions.keys():
            self._fitted_to = set(self._computed.predictions)
            self._arrange()
        self.viewport().update()
        self.pinned.viewport().update()
        ids = self.objects.ids
        if self.objects.columns != before or set(self.selected) != set(self._document.selection):
            flags = QItemSelectionModel.SelectionFlag
            self._is_following = True
            self.selectionModel().select(
                selection_of(self, ids, self._document.selection), flags.ClearAndSelect | flags.Rows
            )
            self._is_following = False

    def scrollTo(self, index: Any, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        """An id is always in sight, so a click on one leaves the other columns where they are."""
        across = self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if index.column() == 0:
            self.horizontalScrollBar().setValue(across)

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def _lead(self) -> None:
        if not self._is_following:
            self._document.select(self.selected)

    def _open(self, index: QModelIndex) -> None:
        if not self.objects.columns[index.column()].is_editable:
            self._document.open_in_editor(self.objects.ids[index.row()], self.objects.ids)

    def _ask_column(self) -> None:
        def add(name: str) -> None:
            self._document.edit(columns.add_column(self._document.project, name))
            self.executeDelayedItemsLayout()
            self.updateGeometries()
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

        ask_text(self, "Add a column", "Its name:", add)

    def _show_column_menu(self, place: QPoint) -> None:
        document, at = self._document, self.horizontalHeader().logicalIndexAt(place)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chosen = self.objects.columns[at] if at >= 0 else None
        if chosen:
            action(menu, "Sort by this column", lambda: self.order_requested.emit(chosen))
        if chosen and chosen.kind == ColumnKind.CATALOGUE:
            name, ids = chosen.title, self.selected

            def fill(text: str) -> None:
                document.edit(columns.set_cells(document.project, ids, name, text))

            action(
                menu, "Fill in the selected rows…", lambda: ask_text(self, "Fill in", f"{name}:", fill)
            ).setEnabled(bool(ids))
            action(
                menu,
                "Take the classes from this column",
                lambda: document.edit(columns.classes_from_column(document.project, name)),
            )
            action(menu, "Scale by this column…", lambda: ScaleDialog(self, document, ids, name))
            action(
                menu,
                "Remove this column",
                lambda: document.edit(columns.remove_column(document.project, name)),
            )
        menu.addSeparator()
        menu.addActions([self.show_measurements, self.add_column, self.split_names])
        menu.popup(self.horizontalHeader().mapToGlobal(place))
