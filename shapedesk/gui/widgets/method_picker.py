"""Choose a method in plain words. Its parameters fold away behind a button."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from shapedesk.geometry.pose import USUAL
from shapedesk.gui.basics import action, row, tip, tool_button
from shapedesk.gui.widgets.fields import ChoiceField
from shapedesk.gui.widgets.parameter_form import ParameterForm
from shapedesk.methods.registry import AUTO, AUTO_TITLE, METHODS, TANGENTS

_AUTO_SUMMARY = "Scores weigh the quick methods. Maps use eigenshapes, and other pictures elastic distances."
_TANGENT_SUMMARY = "The elastic method, with a map of the main ways in which outlines depart from their mean."
# For each choice, its title and its summary.
_CHOICES = {
    AUTO: (AUTO_TITLE, _AUTO_SUMMARY),
    **{name: (each.title, each.summary) for name, each in METHODS.items()},
    **{
        name: (f"{METHODS[of].title.partition('(')[0]}(tangent PCA)", _TANGENT_SUMMARY)
        for name, of in TANGENTS.items()
    },
}


class MethodPicker(QWidget):
    changed = Signal()  # by the user

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[str, dict[str, Any]] = {}
        self.pose = USUAL  # the project's, which the defaults follow
        self.box = ChoiceField(is_narrow=True)
        self.box.setMinimumContentsLength(20)
        self.box.setMinimumWidth(110)  # so that a full study bar still fits a small screen
        self.box.setToolTip("How the distance between two outlines is measured")
        self.box.offer({name: title for name, (title, _) in _CHOICES.items()})
        for index, (_, summary) in enumerate(_CHOICES.values()):
            self.box.setItemData(index, tip(summary), Qt.ItemDataRole.ToolTipRole)
        self.settings = tool_button(
            action(self, "Settings of this method", self._unfold, icon_name="tune-variant")
        )
        self.setLayout(row(self.box, self.settings, spacing=2))
        self.box.edited.connect(self.changed)

    @property
    def method(self) -> str:
        return self.box.read()

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return dict(self._values.get(self.method, {}))

    def choose(self, method: str, parameters: Mapping[str, Any]) -> None:
        self._values[method] = dict(parameters)
        self.box.write(method)
        self.settings.setEnabled(self.method != AUTO)

    def _unfold(self) -> None:
        name = self.method
        form = ParameterForm(METHODS[TANGENTS.get(name, name)].parameters_in(self.pose), self.parameters)
        form.changed.connect(lambda: self._values.update({name: form.values()}))
        form.changed.connect(self.changed)
        form.unfold_from(self, _CHOICES[name][1])
