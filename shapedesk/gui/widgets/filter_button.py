"""A button that says how objects are filtered, and opens the conditions."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import listed
from shapedesk.gui.basics import (
    STRETCH,
    action,
    button,
    column,
    label,
    menu_text,
    row,
    tip,
    tool_button,
)
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.document import Document
from shapedesk.gui.theme import icon
from shapedesk.gui.widgets.fields import ChoiceField, SeveralField
from shapedesk.project.project import Project
from shapedesk.project.study import OPERATORS, Condition
from shapedesk.workflows.filters import bounded, filter_columns, values_in

_LONGEST = 150  # pixels of text


class FilterButton(QPushButton):
    changed = Signal()  # by the user

    def __init__(self, document: Document, unfiltered: str) -> None:
        super().__init__(icon("filter-outline"), "")
        self.setCheckable(True)
        self._unfiltered = unfiltered
        self.clicked.connect(lambda: FilterDialog(self, document.project, document.selection))
        self.show_conditions(())

    def show_conditions(self, conditions: Sequence[Condition], passing: int | None = None) -> None:
        self.conditions, words = tuple(conditions), listed([str(each) for each in conditions])
        short = self.fontMetrics().elidedText(
            words or self._unfiltered, Qt.TextElideMode.ElideRight, _LONGEST
        )
        self.setText(menu_text(short) + ("" if passing is None else f" ({passing:,})"))
        self.setToolTip(tip(words or "Take only some objects, by their class, status or any column"))
        self.setChecked(bool(conditions))

    def nextCheckState(self) -> None:
        """It looks pressed while it filters, and not by turns."""


class FilterDialog(Dialog):
    def __init__(self, owner: FilterButton, project: Project, selected: Sequence[str] = ()) -> None:
        super().__init__(owner, "Filter the objects", "Apply")
        self._owner, self._project, self.lines = owner, project, list[ConditionLine]()
        self._rows, self.problem = column(), label(role="warning", wrap=True)
        self.setMinimumWidth(600)
        for condition in owner.conditions or [None]:
            self._add(condition)
        more = row(
            button("Add a condition", self._add, "plus"),
            button("No filter", lambda: self._apply([])),
            STRETCH,
        )
        if len(selected) > 1:
            only = [Condition("id", "=", tuple(selected))]
            more.insertWidget(1, button(f"Only the {len(selected):,} selected", lambda: self._apply(only)))
        self.show_with(
            column(label("Take only the objects whose", "heading"), self._rows, more, self.problem, STRETCH)
        )
        self.confirm.setDefault(True)

    def accept(self) -> None:
        try:
            self._apply([each for line in self.lines if not line.isHidden() and (each := line.condition())])
        except ShapedeskError as error:
            self.problem.setText(str(error))

    def _apply(self, conditions: Sequence[Condition]) -> None:
        self._owner.show_conditions(conditions)
        self._owner.changed.emit()
        super().accept()

    def _add(self, condition: Condition | None = None) -> None:
        self.lines.append(ConditionLine(self._project, condition))
        self._rows.addWidget(self.lines[-1])


class ConditionLine(QWidget):
    def __init__(self, project: Project, condition: Condition | None) -> None:
        super().__init__()
        self._project, self.column, self.operator = project, ChoiceField(is_narrow=True), ChoiceField()
        self.values, self.bound = (
            SeveralField("Choose values"),
            QLineEdit(placeholderText="A number or a date"),
        )
        self.column.offer({name: name for name in filter_columns(project)})
        self.operator.offer(OPERATORS)
        remove = tool_button(action(self, "Remove this condition", self.hide, icon_name="close"))
        self.setLayout(layout := row(self.column, self.operator, self.values, self.bound, remove))
        for each in (self.column, self.values, self.bound):
            layout.setStretchFactor(each, 1)
        if condition:
            self.column.write(condition.column)
            self.operator.write(condition.operator)
        self._follow()
        if condition and self.bound.isHidden():
            self.values.write(condition.values)
        elif condition:
            self.bound.setText(condition.values[0])
        self.column.edited.connect(lambda: self.values.write(None))
        for each in (self.column, self.operator):
            each.edited.connect(self._follow)

    def condition(self) -> Condition | None:
        name, sign, values, text = (
            self.column.read(),
            self.operator.read(),
            self.values.read(),
            self.bound.text().strip(),
        )
        if self.bound.isHidden():
            return Condition(name, sign, tuple(values)) if values else None
        return bounded(self._project, name, sign, text) if text else None

    def _follow(self) -> None:
        takes_list = self.operator.read() in ("=", "!=")
        self.values.setVisible(takes_list)
        self.bound.setVisible(not takes_list)
        self.values.offer(
            {value: value or "(none or unknown)" for value in values_in(self._project, self.column.read())}
        )
