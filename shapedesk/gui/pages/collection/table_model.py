"""The cells of the collection's table."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from shapedesk.analyses.answers import EXPLANATIONS, caution, percent
from shapedesk.core.wording import natural_order
from shapedesk.geometry.measurements import unit_for
from shapedesk.gui.basics import tip
from shapedesk.gui.document import Document
from shapedesk.gui.measurement_names import NAMES
from shapedesk.gui.pages.collection.computed import Computed
from shapedesk.gui.theme import colours
from shapedesk.gui.widgets.markers import marker
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.workflows import columns
from shapedesk.workflows.filters import statuses_of
from shapedesk.workflows.labels import assign
from shapedesk.workflows.measurements import Measure
from shapedesk.workflows.search import ORDERS, column_order


class ColumnKind(IntEnum):
    """In the order in which they are shown."""

    ID = auto()
    CLASS = auto()
    PREDICTED = auto()
    CONFIDENCE = auto()
    STATUS = auto()
    MEASURE = auto()
    NOTE = auto()
    CATALOGUE = auto()


class Column(NamedTuple):
    kind: ColumnKind
    title: str
    measure: Measure | None = None

    @property
    def place(self) -> tuple[bool, ColumnKind]:
        """Sizes in pixels say little, so they do not push the catalogue out of sight."""
        return bool(self.measure and self.measure.unit == "px"), self.kind

    @property
    def is_editable(self) -> bool:
        return self.kind in (ColumnKind.CLASS, ColumnKind.NOTE, ColumnKind.CATALOGUE)

    @property
    def is_computed(self) -> bool:
        return self.kind in (ColumnKind.PREDICTED, ColumnKind.CONFIDENCE, ColumnKind.MEASURE)


_FIXED = [
    Column(kind, kind.name.capitalize())
    for kind in (ColumnKind.ID, ColumnKind.CLASS, ColumnKind.STATUS, ColumnKind.NOTE)
]
_PREDICTIONS = [
    Column(kind, kind.name.capitalize()) for kind in (ColumnKind.PREDICTED, ColumnKind.CONFIDENCE)
]
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_Role = Qt.ItemDataRole


class ObjectModel(QAbstractTableModel):
    """The computed columns are the last, so that they come and go while a cell is being edited."""

    def __init__(self, document: Document, computed: Computed) -> None:
        super().__init__(document)
        self._document, self._computed = document, computed
        self.ids: list[str] = []
        self.columns: list[Column] = []
        self.sorting: tuple[Column, bool] | None = None
        self._roles: dict[int, Callable[[str, Column], Any]] = {
            _Role.DisplayRole: self.text,
            _Role.EditRole: self.value,
            _Role.DecorationRole: self._marker,
            _Role.TextAlignmentRole: lambda id, column: _alignment(column),
            _Role.ForegroundRole: self._colour,
            _Role.ToolTipRole: self._hint,
        }

    def show(self, ids: Sequence[str]) -> None:
        names = columns.column_names(self._document.project)
        own = [*_FIXED, *(Column(ColumnKind.CATALOGUE, name) for name in names)]
        if list(ids) != self.ids or own != [each for each in self.columns if not each.is_computed]:
            self.beginResetModel()
            self.ids, self.columns = list(ids), [*own, *self._computed_columns()]
            self.endResetModel()
        self.show_computed()

    def show_computed(self) -> None:
        own, wanted = [each for each in self.columns if not each.is_computed], self._computed_columns()
        if not own or self.columns == [*own, *wanted]:
            return
        if len(self.columns) > len(own):
            self.beginRemoveColumns(QModelIndex(), len(own), len(self.columns) - 1)
            self.columns = own
            self.endRemoveColumns()
        if wanted:
            self.beginInsertColumns(QModelIndex(), len(own), len(own) + len(wanted) - 1)
            self.columns = [*own, *wanted]
            self.endInsertColumns()

    def ordered(self, items: Sequence[Item], column: Column, falling: bool) -> list[Item]:
        """Numbers by value and text in natural order. Empty cells are last either way."""

        def value(item: Item) -> Any:
            if column.measure:  # an edited row keeps its place until it is measured again
                return self._computed.last_measurement(item.id, column.measure)
            return self.value(item.id, column)

        values = {item.id: value(item) for item in items}

        def by_value(item: Item) -> Any:
            return natural_order(each) if isinstance(each := values[item.id], str) else each

        key = ORDERS["id"] if column.kind == ColumnKind.ID else by_value
        if column.kind == ColumnKind.CATALOGUE:
            key = column_order(items, column.title)
        filled = sorted(
            (item for item in items if values[item.id] not in ("", None)), key=key, reverse=falling
        )
        return filled + [item for item in items if values[item.id] in ("", None)]

    def value(self, id: str, column: Column) -> str | float | None:
        if column.measure:
            return self._computed.measurement(id, column.measure)
        if column.is_computed:
            if not (found := self._computed.predictions.get(id)):
                return None
            return found.label if column.kind == ColumnKind.PREDICTED else float(found.confidence)
        if not (item := self._document.items.get(id)):
            return None
        if column.kind == ColumnKind.CATALOGUE:
            return item.columns.get(column.title, "")
        if column.kind == ColumnKind.STATUS:
            return ", ".join(statuses_of(item))
        return (
            id
            if column.kind == ColumnKind.ID
            else item.note
            if column.kind == ColumnKind.NOTE
            else item.label or ""
        )

    def text(self, id: str, column: Column) -> str:
        if not isinstance(value := self.value(id, column), float):
            return value or ""
        if column.kind == ColumnKind.CONFIDENCE:
            return ", ".join(filter(None, (caution(self._computed.predictions[id]), percent(value))))
        return f"{value:,.{max(0, 3 - math.floor(math.log10(abs(value) or 1)))}f}"  # four figures at least

    def rowCount(self, parent: Any = QModelIndex()) -> int:
        return len(self.ids)

    def columnCount(self, parent: Any = QModelIndex()) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.DisplayRole:
            sorted_by, falling = self.sorting or (None, False)
            return column.title + (" ▼" if falling else " ▲") * (column == sorted_by)
        return _alignment(column) if role == _Role.TextAlignmentRole else None

    def flags(self, index: Any) -> Qt.ItemFlag:
        return _EDITABLE if self.columns[index.column()].is_editable else _READ_ONLY

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        answer = self._roles.get(role)
        return answer and answer(self.ids[index.row()], self.columns[index.column()])

    def setData(self, index: Any, value: Any, role: int = _Role.EditRole) -> bool:
        if value == self.data(index):
            return False
        project, ids, column = self._document.project, [self.ids[index.row()]], self.columns[index.column()]
        if column.kind == ColumnKind.CLASS:
            edit = assign(project, ids, value)
        elif column.kind == ColumnKind.NOTE:
            edit = Edit.of("Edit a note", ids, note=value)
        else:
            edit = columns.set_cells(project, ids, column.title, value)
        self._document.edit(edit)
        return True

    def _computed_columns(self) -> list[Column]:
        has_predictions = bool(self._computed.predictions) or self._computed.is_outdated
        measures = (Column(ColumnKind.MEASURE, _title(each), each) for each in self._computed.measures)
        return [*_PREDICTIONS * has_predictions, *measures]

    def _marker(self, id: str, column: Column) -> Any:
        label = column.kind in (ColumnKind.CLASS, ColumnKind.PREDICTED) and self.text(id, column)
        if not label:
            return None
        classes = self._document.classes
        style = (classes.styles if column.kind == ColumnKind.CLASS else classes.study_styles).get(label)
        return marker(style) if style else None

    def _colour(self, id: str, column: Column) -> QColor | None:
        """Predictions are faint for the moment in which it is not known whether they still hold."""
        return QColor(colours().muted) if self._computed.is_checking and column in _PREDICTIONS else None

    def _hint(self, id: str, column: Column) -> str | None:
        if column.kind == ColumnKind.CONFIDENCE and (found := self._computed.predictions.get(id)):
            return tip(EXPLANATIONS.get(caution(found), "How often a prediction like this one is right"))
        value = self.value(id, column)
        if isinstance(value, float):
            return tip(f"{id}: {value:,.10g}")
        return tip(value) if value else None


def _title(measure: Measure) -> str:
    unit = unit_for(measure.name, measure.unit) if measure.unit else "litres"
    return NAMES[measure.name] + f" ({unit})" * (measure.unit != "raw")


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return _RIGHT if column.kind in (ColumnKind.MEASURE, ColumnKind.CONFIDENCE) else _LEFT
