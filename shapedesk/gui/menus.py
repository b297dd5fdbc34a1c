"""The menus, as a table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from shapedesk.gui import exporting, help, sharing, theme
from shapedesk.gui.widgets.basics import action
from shapedesk.gui.workspace import Workspace

if TYPE_CHECKING:
    from shapedesk.gui.window import Window


class Entry(NamedTuple):
    text: str
    act: Callable[[], object]
    keys: str = ""
    needs_project: bool = False


def build_menus(window: "Window") -> list[QAction]:
    """Returns the actions that need an open project."""

    def in_project(text: str, act: Callable[[Workspace], object], keys: str = "") -> Entry:
        return Entry(text, lambda: window.workspace and act(window.workspace), keys, True)

    table: dict[str, list[Entry | None]] = {
        "&File": [
            Entry("Import a folder…", window.ask_for_folder, "Ctrl+I"),
            Entry("Import files or a catalogue…", window.ask_for_files, "Ctrl+Shift+I"),
            Entry("Open a project…", window.ask_for_project, "Ctrl+O"),
            Entry("Open the sample", window.open_sample),
            None,
            in_project("Export objects…", lambda w: exporting.export_object_table(w, w.document), "Ctrl+E"),
            in_project("Export outlines…", lambda w: exporting.export_outline_file(w, w.document)),
            in_project("Write a report…", _ask_for_report),
            None,
            in_project("Save a copy…", sharing.ask_to_save_copy),
            in_project("Pack for a colleague…", sharing.ask_to_pack),
            in_project("Merge a colleague's work…", sharing.ask_to_merge),
            None,
            in_project("Close the project", lambda _: window.leave_project(), "Ctrl+W"),
            Entry("Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [],
        "&View": [],
        "&Help": [
            Entry("Shortcuts", lambda: help.show_shortcuts(window, window.workspace), "F1"),
            Entry("About shapedesk", lambda: help.show_about(window)),
        ],
    }
    menus = {title: window.menuBar().addMenu(title) for title in table}
    needing_project = []
    for title, entries in table.items():
        for entry in entries:
            if entry is None:
                menus[title].addSeparator()
                continue
            menus[title].addAction(made := action(window, entry.text, entry.act, entry.keys))
            if entry.needs_project:
                needing_project.append(made)

    undo, redo = window.undo_group.createUndoAction(window), window.undo_group.createRedoAction(window)
    undo.setShortcut("Ctrl+Z")
    redo.setShortcuts(QKeySequence.listFromString("Ctrl+Shift+Z; Ctrl+Y"))
    menus["&Edit"].addActions([undo, redo])
    window.addActions([undo, redo])

    themes = QActionGroup(window)
    for name, text in theme.THEMES.items():
        chooser = themes.addAction(action(window, text, partial(theme.choose_theme, name)))
        chooser.setCheckable(True)
        chooser.setChecked(name == theme.chosen_theme())
    menus["&View"].addActions(themes.actions())
    return needing_project


def _ask_for_report(workspace: Workspace) -> None:
    """It follows the method that is chosen on the Explore page."""
    page: Any = workspace.show_page("Explore")
    page.exports.report.trigger()
