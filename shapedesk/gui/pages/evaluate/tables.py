"""A small table that can be read and sorted."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTreeView

from shapedesk.gui.widgets.basics import tip, viewing

VALUE = Qt.ItemDataRole.UserRole
_PLACE = Qt.ItemDataRole.UserRole + 1

Value = str | int | float


class ScoreTable(QTreeView):
    """`headings` maps each column's name to its tooltip. The columns `wide` share the spare room."""

    picked = Signal(int)  # the row's place in `fill`

    def __init__(
        self, headings: Mapping[str, str], wide: Sequence[int] = (0,), sortable: bool = True
    ) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True)
        self.rows = QStandardItemModel(0, len(headings), self)
        self.rows.setSortRole(VALUE)
        viewing(self, self.rows)
        self.setStyleSheet("QTreeView::item { padding: 2px 4px; }")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        modes = QHeaderView.ResizeMode
        for at, (name, hint) in enumerate(headings.items()):
            heading = QStandardItem(name)
            heading.setToolTip(hint and tip(hint))
            self.rows.setHorizontalHeaderItem(at, heading)
            self.header().setSectionResizeMode(at, modes.Stretch if at in wide else modes.Fixed)
            self.setColumnWidth(at, self.fontMetrics().horizontalAdvance(max(name, "100.0%", key=len)) + 18)
        self.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(sortable)
        self.selectionModel().selectionChanged.connect(self._pick)

    def fill(self, rows: Iterable[Sequence[Value]], layout: str = ".2f") -> None:
        self.selectionModel().clear()
        self.rows.setRowCount(0)
        for place, values in enumerate(rows):
            items = [
                QStandardItem(format(each, layout) if isinstance(each, float) else str(each))
                for each in values
            ]
            for item, value in zip(items, values, strict=True):
                item.setData(value, VALUE)
                item.setData(place, _PLACE)
                item.setToolTip(tip(value) if value and isinstance(value, str) else "")
            self.rows.appendRow(items)
        self.rows.sort(self.header().sortIndicatorSection(), self.header().sortIndicatorOrder())

    def _pick(self) -> None:
        for index in self.selectedIndexes()[:1]:
            self.picked.emit(index.data(_PLACE))
