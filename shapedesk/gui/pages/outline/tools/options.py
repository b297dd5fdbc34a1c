"""The controls beside a tool's hint. None takes the keyboard, so that the keys keep working."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QToolButton, QWidget

from shapedesk.gui.basics import choice, menu_text, switch, tip, tool_button
from shapedesk.gui.keys import local_keys
from shapedesk.gui.theme import icon

Control = TypeVar("Control", bound=QWidget)


def unfocused(control: Control) -> Control:
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return control


def option_button(text: str, on_click: Callable[[], object], icon_name: str, hint: str) -> QToolButton:
    does = QAction(icon(icon_name), menu_text(text))
    does.setToolTip(tip(hint))
    does.triggered.connect(lambda: on_click())
    made = unfocused(tool_button(does, with_text=True))
    does.setParent(made)
    return made


def option_choice(options: dict[str, object], on_change: Callable[[], object], hint: str) -> QComboBox:
    return unfocused(choice(options, on_change, hint))


def choose(box: QComboBox, value: str | None) -> None:
    """Show the entry whose data is a text, or None."""
    box.setCurrentIndex([box.itemData(row) for row in range(box.count())].index(value))


def snap_switch() -> QCheckBox:
    made = unfocused(
        switch("Snap to the edge", local_keys("Follow an edge of the picture that is near. Ctrl suspends it"))
    )
    made.setChecked(True)
    return made


class SizeSlider(QSlider):
    """A radius in screen pixels, which [ and ] change."""

    def __init__(self, value: int, least: int, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(least, most)
        self.setValue(value)
        self.setFixedWidth(120)
        self.setToolTip(tip("Smaller with [ and larger with ]"))
        unfocused(self)

    def key(self, key: Qt.Key) -> bool:
        sign = {Qt.Key.Key_BracketLeft: -1, Qt.Key.Key_BracketRight: 1}.get(key, 0)
        self.setValue(self.value() + sign * max(1, self.value() // 5))
        return bool(sign)
