"""A form made from declared parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from shapedesk.core.parameters import Parameter
from shapedesk.gui.widgets.basics import label, tip


class ParameterForm(QWidget):
    changed = Signal()

    def __init__(self, parameters: Sequence[Parameter], values: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self._parameters = parameters
        self.fields: dict[str, Any] = {}
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for parameter in parameters:
            field = self.fields[parameter.name] = _field(parameter)
            name = label(parameter.label)
            for each in (name, field):
                each.setToolTip(tip(parameter.help))
            layout.addRow(name, field)
        self.set_values(values or {})
        for field in self.fields.values():
            _signal(field).connect(lambda: self.changed.emit())

    def values(self) -> dict[str, Any]:
        """Only those that differ from their defaults."""
        read = {name: field.property(_value_name(field)) for name, field in self.fields.items()}
        return {each.name: read[each.name] for each in self._parameters if read[each.name] != each.default}

    def set_values(self, values: Mapping[str, Any]) -> None:
        for parameter in self._parameters:
            field = self.fields[parameter.name]
            field.setProperty(_value_name(field), values.get(parameter.name, parameter.default))


def _field(parameter: Parameter) -> QWidget:
    if isinstance(parameter.default, bool):
        return QCheckBox()
    if parameter.choices:
        box = QComboBox()
        box.addItems(parameter.choices)
        return box
    spin: Any = QSpinBox() if isinstance(parameter.default, int) else QDoubleSpinBox(decimals=4)
    spin.setRange(*map(type(parameter.default), parameter.bounds or (0, 1_000_000)))
    spin.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)
    spin.setSpecialValueText(parameter.least_means)
    spin.setKeyboardTracking(False)
    return spin


def _value_name(field: QWidget) -> str:
    return str(field.metaObject().userProperty().name())


def _signal(field: Any) -> Any:
    if isinstance(field, QCheckBox):
        return field.toggled
    return field.currentIndexChanged if isinstance(field, QComboBox) else field.valueChanged
