"""A result's short tables, which can be sorted, and whose rows can be picked."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTabWidget, QTreeView

from shapedesk.analyses.framework.result import Listing
from shapedesk.gui.basics import tip, viewing

_VALUE, _PLACE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_WIDEST_COLUMN = 170
_HINTS = {
    "Precision": "Of the objects that were put in this class, the share that belong there",
    "Recall": "Of this class's objects, the share that were recognised",
    "F1": "Precision and recall in one figure: 1 is perfect",
    "First": "The share of the pieces whose own class came first",
    "In 3": "The share whose class was among the first three",
    "In 5": "The share whose class was among the first five",
    "Sure": "The share that would be accepted in bulk: 90% confident or more, with no caution",
    "Right if sure": "Of those that would be accepted in bulk, the share that are right",
    "Guess": "The share that always guessing the commonest class gets right",
    "Low": "The lower end of the 95% interval",
    "High": "The upper end of the 95% interval",
}


class Listings(QTabWidget):
    picked = Signal(object)  # a Spot

    def __init__(self) -> None:
        super().__init__(tabBarAutoHide=True)
        self._shown: list[object] = []
        self.wanted_width = 0

    def fill(self, listings: Sequence[Listing]) -> None:
        self._listings = listings
        self.setVisible(bool(listings))
        if self._shown == (contents := [each[:3] for each in listings]):
            return
        self._shown, self.wanted_width, chosen = list(contents), 0, self.currentIndex()
        while old := self.widget(0):
            self.removeTab(0)
            old.deleteLater()
        for listing in listings:
            self.addTab(self._table(listing), listing.title)
        self.setCurrentIndex(chosen)

    def _table(self, listing: Listing) -> QTreeView:
        table = QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        model = QStandardItemModel(table)
        model.setSortRole(_VALUE)
        for at, name in enumerate(listing.header):
            model.setHorizontalHeaderItem(at, heading := QStandardItem(name))
            heading.setToolTip(tip(_HINTS.get(name, name)))
        for place, (values, texts) in enumerate(zip(listing.rows, listing.texts, strict=True)):
            model.appendRow(cells := [QStandardItem(text) for text in texts])
            for cell, value in zip(cells, values, strict=True):
                cell.setData(value if isinstance(value, str) else float(value), _VALUE)
                cell.setData(place, _PLACE)
                cell.setToolTip(tip(value) if isinstance(value, str) else "")
        viewing(table, model)
        for at, entries in enumerate(zip(listing.header, *listing.texts, strict=True)):
            table.setColumnWidth(
                at, min(max(map(self.fontMetrics().horizontalAdvance, entries)) + 18, _WIDEST_COLUMN)
            )
        self.wanted_width = max(
            self.wanted_width, sum(map(table.columnWidth, range(len(listing.header)))) + 20
        )
        table.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.selectionModel().selectionChanged.connect(lambda: self._pick(table))
        return table

    def _pick(self, table: QTreeView) -> None:
        for index in table.selectedIndexes()[:1]:
            self.picked.emit(self._listings[self.indexOf(table)].spot(index.data(_PLACE)))
