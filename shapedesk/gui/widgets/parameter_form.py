"""A form made from declared parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.wording import natural_order
from shapedesk.gui.basics import STRETCH, button, label, row, tip, unfold
from shapedesk.gui.document import Document
from shapedesk.gui.widgets import fields
from shapedesk.workflows.columns import column_names

Choices = Mapping[str, Mapping[str, str]]  # by parameter: its values, with their words


class ParameterForm(QWidget):
    """Parameters whose values come from the project need the `document`."""

    changed = Signal()  # by the user

    def __init__(
        self,
        parameters: Sequence[Parameter],
        values: Mapping[str, Any] | None = None,
        document: Document | None = None,
        in_row: bool = False,
    ) -> None:
        super().__init__()
        self.parameters, self._document = parameters, document
        self.fields = {each.name: self._field(each) for each in parameters}
        layout: Any = row(spacing=6) if in_row else QFormLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for parameter in parameters:
            field, name = self.fields[parameter.name], label(parameter.label, "muted" * in_row)
            for each in (name, field):
                each.setToolTip(tip(parameter.help))
            field.edited.connect(self.changed)
            if not in_row:
                layout.addRow(name, field)
            else:
                if isinstance(field, QCheckBox):
                    field.setText(parameter.label)
                    name.clear()
                layout.addLayout(row(4, *[name] * bool(name.text()), field, spacing=6))
        self.set_values(values or {})

    def values(self) -> dict[str, Any]:
        """Only those that differ from their defaults."""
        read = {name: field.read() for name, field in self.fields.items()}
        return {each.name: read[each.name] for each in self.parameters if read[each.name] != each.default}

    def set_values(self, values: Mapping[str, Any], of_result: Choices | None = None) -> None:
        """Show these values, among the columns and classes that there are now. It emits nothing."""
        self.blockSignals(True)
        for parameter in self.parameters:
            field = self.fields[parameter.name]
            if hasattr(field, "offer"):
                field.offer((of_result or {}).get(parameter.name) or self._choices(parameter))
            field.write(values.get(parameter.name, parameter.default))
        self.blockSignals(False)

    def unfold_from(self, anchor: QWidget, about: str = "") -> None:
        def reset() -> None:
            self.set_values({})
            self.changed.emit()

        buttons = row(button("Defaults", reset), STRETCH, button("Done", lambda: self.window().close()))
        self.setMinimumWidth(320)
        unfold(anchor, *[label(about, "muted", wrap=True)] * bool(about), self, buttons)

    def _choices(self, parameter: Parameter) -> Mapping[str, str]:
        names = parameter.choices
        if self._document and parameter.domain == Domain.COLUMN:
            names = column_names(self._document.project)
        elif self._document and parameter.domain == Domain.CLASS:
            names = sorted(filter(None, set(self._document.classes.of_study.values())), key=natural_order)
        return names if isinstance(names, Mapping) else {name: name for name in names}

    def _field(self, parameter: Parameter) -> Any:
        if parameter.kind is not str:
            return fields.SwitchField() if parameter.kind is bool else fields.number_field(parameter)
        if parameter.domain == Domain.OBJECT and self._document:
            return (fields.ObjectsField if parameter.many else fields.CurrentObjectField)(self._document)
        if parameter.domain == Domain.FOLDER:
            return fields.FolderField(parameter)
        if parameter.slots:
            return fields.SlotsField(parameter)
        if parameter.many:
            return fields.SeveralField(parameter.unset)
        return fields.ChoiceField(parameter.unset, is_narrow=bool(parameter.domain))
