"""The light and the dark look."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from shapedesk.gui.preferences import preferences

THEMES = {"system": "Light or dark, as the system is", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    field: str  # behind lists, plots and text boxes
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    chosen: str  # behind what is selected
    warning: str
    warning_fill: str
    good: str
    handle: str  # of a scroll bar


LIGHT = Colours(
    window="#f6f5f2", panel="#ebe9e4", field="#ffffff", line="#d5d2ca", text="#24221f", muted="#6b675f",
    accent="#b04e24", on_accent="#ffffff", chosen="#f4dfd3", warning="#8a5a00", warning_fill="#fdf1d3",
    good="#1b7a55", handle="#b5b1a8",
)  # fmt: skip
DARK = Colours(
    window="#242426", panel="#1c1c1e", field="#2d2d30", line="#45454a", text="#ebe9e5", muted="#a5a29c",
    accent="#e8895c", on_accent="#22150f", chosen="#553628", warning="#f2c566", warning_fill="#453a1d",
    good="#5fcf9f", handle="#6a6a70",
)  # fmt: skip

_STYLE = Template(Path(__file__).with_suffix(".qss").read_text(encoding="utf-8"))


class _Events(QObject):
    changed = Signal()


events = _Events()
_colours = LIGHT
# Icons read these each time they are painted, so they follow the theme without being made again.
_INKS = {name: QColor(value) for name, value in asdict(LIGHT).items()}


def colours() -> Colours:
    return _colours


@cache
def icon(name: str, ink: str = "text") -> QIcon:
    """A Material Design icon, in the colour that `ink` names."""
    return _icon_font().icon(f"mdi6.{name}", color=_INKS[ink], color_disabled=_INKS["line"])


@cache
def _icon_font() -> Any:
    """The one font, from where it lies. On Windows, `qtawesome.icon` installs twelve among the user's own."""
    import qtawesome

    folder = Path(qtawesome.get_fonts_info()[0])
    font, names = (next(folder.glob(f"materialdesignicons6-*.{kind}")).name for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, names, str(folder)))


def files_folder() -> Path:
    """Where `resources` and `docs` are. A wheel holds them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package if (package / "resources").is_dir() else package.parent


def application_icon() -> QIcon:
    return QIcon(str(files_folder() / "resources" / "icons" / "shapedesk.svg"))


def chosen_theme() -> str:
    return str(preferences().value("theme", "system"))


def choose_theme(name: str) -> None:
    preferences().setValue("theme", name)
    apply_theme()


def apply_theme() -> None:
    global _colours
    name, system = chosen_theme(), QGuiApplication.styleHints().colorScheme()
    _colours = DARK if name == "dark" or (name == "system" and system == Qt.ColorScheme.Dark) else LIGHT
    for ink, value in asdict(_colours).items():
        _INKS[ink].setRgba(QColor(value).rgba())
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(_palette(_colours))
    application.setStyleSheet(
        _STYLE.substitute(asdict(_colours), icons=(files_folder() / "resources" / "icons").as_posix())
    )
    events.changed.emit()


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.field), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, chosen.text),
        ((role.Base, role.ToolTipBase), chosen.field),
        ((role.AlternateBase,), chosen.window),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent, role.Link), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    return palette
