"""The menus, as a table."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from shapedesk.gui import exporting, help, manual, sharing, theme
from shapedesk.gui.basics import action
from shapedesk.gui.dialogs import ask_folder
from shapedesk.gui.workspace import Workspace


class MenuEntry(NamedTuple):
    text: str
    act: Callable[[], object]
    keys: str = ""
    needs_project: bool = False


def build_menus(window: Any) -> list[QAction]:
    """Fill the main window's menu bar. Returns the actions that need an open project."""

    def in_project(text: str, act: Callable[[Workspace], object], keys: str = "") -> MenuEntry:
        return MenuEntry(text, lambda: window.workspace and act(window.workspace), keys, True)

    def new_project() -> None:
        """The open project stays until a folder is chosen."""
        ask_folder(
            window,
            "Choose a folder of pictures for the new project",
            lambda folder: window.leave_project(partial(window.bring, [folder])),
        )

    table: dict[str, list[MenuEntry | None]] = {
        "&File": [
            MenuEntry("New project from a folder…", new_project, "Ctrl+N"),
            MenuEntry("Import a folder…", window.ask_for_folder, "Ctrl+I"),
            MenuEntry("Import files or a catalogue…", window.ask_for_files, "Ctrl+Shift+I"),
            MenuEntry("Open a project…", window.ask_for_project, "Ctrl+O"),
            MenuEntry("Open the sample", window.open_sample),
            MenuEntry("Open the sample of drawings", partial(window.open_sample, sections=True)),
            None,
            in_project("Scale by the scale bars…", _ask_for_bar_lengths),
            in_project("Export objects…", lambda w: exporting.export_object_table(w, w.document), "Ctrl+E"),
            in_project("Export outlines…", lambda w: exporting.export_outline_file(w, w.document)),
            in_project("Export sections or plates…", lambda w: exporting.export_section_file(w, w.document)),
            in_project("Write a report…", _ask_for_report),
            None,
            in_project("Classify against another collection…", _ask_for_references),
            in_project("Save a copy…", sharing.ask_to_save_copy),
            in_project("Pack for a colleague…", sharing.ask_to_pack),
            in_project("Merge a colleague's work…", sharing.ask_to_merge),
            None,
            MenuEntry("Install the model…", window.ask_about_model),
            None,
            in_project("Close the project", lambda _: window.leave_project(), "Ctrl+W"),
            MenuEntry("Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [],
        "&View": [],
        "&Help": [
            *(MenuEntry(page, partial(manual.Manual, window, page)) for page in manual.PAGES),
            None,
            MenuEntry("Shortcuts", lambda: help.show_shortcuts(window, window.workspace), "F1"),
            MenuEntry("About shapedesk", lambda: help.show_about(window)),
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


def _ask_for_bar_lengths(workspace: Workspace) -> None:
    from shapedesk.gui.importing.bar_dialog import ask_for_bar_lengths

    ask_for_bar_lengths(workspace, workspace.document)


def _ask_for_references(workspace: Workspace) -> None:
    workspace.show_page("Classify")
    from shapedesk.gui.analysis.references import ask_for_references

    ask_for_references(workspace, workspace.document)


def _ask_for_report(workspace: Workspace) -> None:
    """The Explore page shows which study it will be of."""
    workspace.show_page("Explore")
    from shapedesk.gui.analysis.exports import ask_for_report

    ask_for_report(workspace, workspace.document)
