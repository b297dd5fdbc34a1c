"""Start Qt, show the window, and catch what nobody expected."""

import gc
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from shapedesk import __version__
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.folders import home_folder
from shapedesk.gui.dialogs import tell
from shapedesk.gui.theme import apply_theme
from shapedesk.gui.window import Window


def run(path: Path | None = None) -> int:
    application = QApplication(["shapedesk"])
    prepare(application)
    window = Window()
    sys.excepthook = partial(report_error, window)
    window.show_as_it_was_left()
    if path:
        window.bring([path]) if path.is_dir() else window.open_project(path)
    return application.exec()


def prepare(application: QApplication) -> None:
    """Set up the style, and take over garbage collection, for a process that is the window's own."""
    # On Linux, Qt's file dialog would keep the folders that were visited in the user's own ~/.config.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(home_folder()))
    application.setStyle("Fusion")
    apply_theme()
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme())
    # Painting calls into Python many times, and each call waits this long for a busy worker.
    sys.setswitchinterval(0.0002)
    # A collection that a worker set off would destroy widgets on that thread, which crashes Qt.
    gc.disable()
    gc.freeze()
    collector = QTimer(application, interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()


def _collect_garbage() -> None:
    _, middle, old = gc.get_count()
    gc.collect(2 if old > 20 else 1 if middle > 10 else 0)


def report_error(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Show an uncaught error, and log it unless it is one that a user can cause."""
    if isinstance(error, ShapedeskError):
        tell(window, str(error))
        return
    details = "".join(traceback.format_exception(kind, error, trace))
    log = home_folder() / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} shapedesk {__version__}\n{details}\n")
    # An error in painting comes again with every repaint.
    if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
        tell(
            window,
            f"Something went wrong in shapedesk. Your work is still there.\n\nThe details are in {log}.",
            [details],
        )
