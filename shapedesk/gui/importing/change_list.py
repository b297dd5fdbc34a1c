"""Lists what an import or a merge will change, and lets the user settle each conflict."""

from itertools import takewhile
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.drawings import fitted
from shapedesk.gui.basics import STRETCH, button, column, label, row, tip, viewing
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import polygon
from shapedesk.project.fields import OUTLINE
from shapedesk.project.item import Item
from shapedesk.project.merge import Change
from shapedesk.workflows.importing.report import (
    CONFLICT,
    FILLED,
    HEADER,
    NEW,
    REMOVED,
    ImportReport,
    ReportLine,
)

_SIDE = 72
_FIELD, _NOW, _NEW, _FROM, _OUTCOME = range(1, 6)
_CHOICES = (CONFLICT, REMOVED)
_ROLE = Qt.ItemDataRole


class ChangeModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lines: list[ReportLine] = []
        self.ticked: set[int] = set()
        self._titles = [each.capitalize() for each in HEADER]
        # Beside a box stands what ticking it does, whether or not it is ticked.
        self._offers = {CONFLICT: "Conflict: take the new", REMOVED: "Bring it back"}

    def speak_of_colleague(self) -> None:
        self._titles[_NOW], self._titles[_NEW] = "Yours", "Theirs"
        self._offers[CONFLICT] = "Conflict: take theirs"
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, _NOW, _NEW)

    def show(self, lines: list[ReportLine], ticked: set[int]) -> None:
        self.beginResetModel()
        self.lines, self.ticked = lines, ticked
        self.endResetModel()

    def rowCount(self, parent: Any = QModelIndex()) -> int:
        return len(self.lines)

    def columnCount(self, parent: Any = QModelIndex()) -> int:
        return len(HEADER)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        is_title = role == _ROLE.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._titles[section] if is_title else None

    def flags(self, index: Any) -> Qt.ItemFlag:
        is_choice = index.column() == _OUTCOME and self.lines[index.row()].outcome in _CHOICES
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsUserCheckable if is_choice else Qt.ItemFlag(0))

    def data(self, index: Any, role: int = _ROLE.DisplayRole) -> Any:
        line, at, is_ticked = self.lines[index.row()], index.column(), index.row() in self.ticked
        is_choice = line.outcome in _CHOICES
        if role == _ROLE.DisplayRole and at == _OUTCOME:
            return self._offers.get(line.outcome, line.outcome.capitalize())
        if role == _ROLE.DisplayRole and at in (_NOW, _NEW) and (change := _of_outline(line)):
            # The picture's size tells two outlines apart only if it differs.
            item = change.ours if at == _NOW else change.theirs
            return _origin(item) if change.old == change.new else line.cells[at]
        if role in (_ROLE.DisplayRole, _ROLE.ToolTipRole) and at != _OUTCOME:
            return line.cells[at] if role == _ROLE.DisplayRole else line.cells[at] and tip(line.cells[at])
        if role == _ROLE.CheckStateRole and at == _OUTCOME and is_choice:
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        if role == _ROLE.BackgroundRole and line.outcome == CONFLICT:
            return QColor(colours().warning_fill)
        if role == _ROLE.DecorationRole and at in (_NOW, _NEW) and (change := _of_outline(line)):
            return _drawn(change.ours if at == _NOW else change.theirs)
        return None

    def setData(self, index: Any, value: Any, role: int = _ROLE.EditRole) -> bool:
        self.ticked ^= {index.row()}
        self.dataChanged.emit(index, index)
        return True


class ChangeList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.model = ChangeModel(self)
        self.table = viewing(QTableView(showGrid=False), self.model)
        self.table.setMinimumSize(820, 260)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(135)
        header.resizeSection(_FIELD, 180)
        header.resizeSection(_OUTCOME, 195)
        for at in (_NOW, _NEW):
            header.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)
        self.advice = label(wrap=True)
        self._take_all = button("Tick every conflict", self._tick_conflicts)
        self._take_all.hide()
        below = row(self.advice, STRETCH, self._take_all)
        below.setStretch(0, 10)
        self.setLayout(column(self.table, below))

    def show_report(self, report: ImportReport, lists_additions: bool = False) -> None:
        self._report = report
        self._show([line for line in report.lines if lists_additions or line.outcome != NEW], set())
        self.table.setColumnHidden(_FROM, not report.has_several_files)
        conflicts = len(report.conflicts)
        self._take_all.setVisible(bool(conflicts))
        both = "In a conflict your own value stays, unless you tick its box."
        self.advice.setText(both * bool(conflicts))

    def speak_of_colleague(self) -> None:
        self.model.speak_of_colleague()
        self.table.hideColumn(_FROM)  # all of it comes from the one pack

    def settle(self) -> ImportReport:
        """The report, with every conflict settled as it is shown."""
        for at, line in enumerate(takewhile(lambda line: line.outcome in _CHOICES, self.model.lines)):
            if line.outcome == CONFLICT and isinstance(line.subject, Change):
                self._report.settle([line.subject], "theirs" if at in self.model.ticked else "mine")
            elif at in self.model.ticked and isinstance(line.subject, Item):
                self._report.restored.append(line.subject)
        return self._report

    def _tick_conflicts(self) -> None:
        lines = self.model.lines
        self._show(
            lines, self.model.ticked | {at for at, line in enumerate(lines) if line.outcome == CONFLICT}
        )

    def _show(self, lines: list[ReportLine], ticked: set[int]) -> None:
        self.model.show(lines, ticked)
        for at, line in enumerate(takewhile(lambda line: line.outcome != FILLED, lines)):
            if _of_outline(line):
                self.table.setRowHeight(at, _SIDE + 4)


class ChangesDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, report: ImportReport, lists_additions: bool = False
    ) -> None:
        super().__init__(parent, title, "Make these changes")
        self.resize(1060, 520)
        self.changes = ChangeList()
        self.changes.show_report(report, lists_additions)
        self.heading = label(report.forecast(lists_additions), "heading", wrap=True)
        self.show_with(column(label(title, "title"), self.heading, self.changes))


def _of_outline(line: ReportLine) -> Change | None:
    return line.subject if isinstance(line.subject, Change) and OUTLINE in line.subject.fields else None


def _origin(item: Item) -> str:
    is_corrected = Recipe.from_json(item.recipe).has_hand_work
    return "corrected by hand" if is_corrected else "as imported" if item.source else "as traced"


def _drawn(item: Item) -> QPixmap:
    picture = QPixmap(_SIDE, _SIDE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours().text), 1.2))
        (painter.drawPolygon if item.outline.closed else painter.drawPolyline)(
            polygon(fitted(item.outline.points, _SIDE, 4))
        )
    return picture
