"""Labels, buttons, actions and layouts in one line each. A user's text stays text in all of them."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QAbstractItemModel, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from shapedesk.gui.keys import bindings, local_keys
from shapedesk.gui.theme import icon

View = TypeVar("View", bound=QAbstractItemView)
STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap, and STRETCH takes up the slack


def tip(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def menu_text(text: str) -> str:
    """Plain text for a menu, a button or a tab, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: display, title, heading, muted, warning."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


def button(
    text: str, on_click: Callable[[], object], icon_name: str = "", primary: bool = False, hint: str = ""
) -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setProperty("role", "primary" if primary else "")
    made.setToolTip(hint and tip(hint))
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: on_click())
    return made


def action(
    owner: QWidget,
    text: str,
    on_trigger: Callable[[], object],
    keys: str = "",
    icon_name: str = "",
    hint: str = "",
) -> QAction:
    """Its keys work while `owner` is on show, and are listed on the sheet of shortcuts."""
    made = QAction(menu_text(text), owner)
    made.setShortcuts(QKeySequence.listFromString(bindings(keys)) if keys else [])
    shown = local_keys(made.shortcut().toString())
    made.setToolTip(tip(f"{hint or text.rstrip('…')}" + (f" ({shown})" if shown else "")))
    if icon_name:
        made.setIcon(icon(icon_name))
    made.triggered.connect(lambda: on_trigger())
    owner.addAction(made)
    return made


def tool_button(does: QAction, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(20, 20))
    made.setDefaultAction(does)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def choice(
    options: dict[str, object], on_change: Callable[[], object] | None = None, hint: str = ""
) -> QComboBox:
    """Shows the keys. `currentData` gives the chosen value."""
    made = QComboBox()
    for text, value in options.items():
        made.addItem(text, value)
    made.setToolTip(hint and tip(hint))
    if on_change:
        made.activated.connect(lambda: on_change())
    return made


def switch(text: str, hint: str = "") -> QCheckBox:
    made = QCheckBox(menu_text(text))
    made.setToolTip(hint and tip(hint))
    return made


def viewing(view: View, model: QAbstractItemModel) -> View:
    """The view, showing a model that the user cannot type into."""
    view.setModel(model)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # ids and classes often differ only at the end
    if isinstance(view, QTableView):
        view.verticalHeader().hide()
    return view


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Roles: panel, card, chosen, drop, banner."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def unfold(anchor: QWidget, *parts: Part) -> QFrame:
    """Show a panel beneath a button, or above one that is too low, until the user clicks elsewhere."""
    popup = QFrame(anchor, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    popup.setLayout(column(*parts, margin=12, spacing=10))
    place, size = anchor.mapToGlobal(anchor.rect().bottomLeft()), popup.sizeHint()
    room = anchor.screen().availableGeometry()
    top = (
        place.y()
        if place.y() + size.height() <= room.bottom()
        else place.y() - anchor.height() - size.height()
    )
    popup.move(min(place.x(), room.right() - size.width()), max(top, room.top()))
    popup.show()
    return popup


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
