"""Choose a method in plain words. Its parameters fold away behind a button."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from shapedesk.gui.widgets.basics import STRETCH, action, button, column, label, row, tip, tool_button
from shapedesk.gui.widgets.parameter_form import ParameterForm
from shapedesk.methods.registry import METHODS


class MethodPicker(QWidget):
    """`first` puts choices without parameters at the top, as {name: (title, summary)}."""

    changed = Signal()

    def __init__(self, first: Mapping[str, tuple[str, str]] | None = None) -> None:
        super().__init__()
        self._values: dict[str, dict[str, Any]] = {}
        self.box = QComboBox(maxVisibleItems=15)
        self.box.setToolTip("How the distance between two outlines is measured")
        words = {**(first or {}), **{name: (each.title, each.summary) for name, each in METHODS.items()}}
        for index, (name, (title, summary)) in enumerate(words.items()):
            self.box.addItem(title, name)
            self.box.setItemData(index, tip(summary), Qt.ItemDataRole.ToolTipRole)
        self.settings = tool_button(
            action(self, "Settings of this method", self._unfold, icon_name="tune-variant")
        )
        self.setLayout(row(self.box, self.settings, spacing=2))
        self.box.currentIndexChanged.connect(self._chosen)
        self._chosen()

    @property
    def method(self) -> str:
        return self.box.currentData()

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return dict(self._values.get(self.method, {}))

    def choose(self, method: str, parameters: Mapping[str, Any] | None = None) -> None:
        self._values[method] = dict(parameters or {})
        self.box.setCurrentIndex(max(self.box.findData(method), 0))

    def _chosen(self) -> None:
        self.settings.setEnabled(self.method in METHODS)
        self.changed.emit()

    def _unfold(self) -> None:
        method = METHODS[self.method]
        form = ParameterForm(method.parameters, self.parameters)

        def keep() -> None:
            self._values[method.name] = form.values()
            self.changed.emit()

        form.changed.connect(keep)
        popup = QFrame(self, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setFixedWidth(360)
        buttons = row(button("Defaults", lambda: form.set_values({})), STRETCH, button("Done", popup.close))
        popup.setLayout(
            column(label(method.summary, "muted", wrap=True), form, buttons, margin=14, spacing=12)
        )
        popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        popup.show()
