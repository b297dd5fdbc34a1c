"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from shapedesk.core.folders import home_folder

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(home_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    return [
        Path(line) for line in str(preferences().value("recent", "")).splitlines() if Path(line).is_file()
    ]


def remember_project(path: Path) -> None:
    recent = dict.fromkeys([path, *recent_projects()])
    preferences().setValue("recent", "\n".join(map(str, list(recent)[:_MOST_RECENT])))
