"""The sheet of shortcuts, and the About box."""

from PySide6.QtGui import QAction, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTreeView, QWidget

from shapedesk import __version__
from shapedesk.gui.basics import column, viewing
from shapedesk.gui.dialogs import Dialog, tell
from shapedesk.gui.keys import local_keys
from shapedesk.gui.workspace import Workspace

_GESTURES = {
    "Open an object in the editor": local_keys("Double click, or Enter"),
    "Back from the editor": "Esc",
}


def show_shortcuts(window: QWidget, workspace: Workspace | None) -> None:
    """Read from the actions themselves, so the sheet cannot go out of date."""
    sections = {}
    if workspace:
        sections[f"On the {workspace.current} page"] = _keys(
            workspace.pages[workspace.current].findChildren(QAction)
        )
        sections["Moving about"] = _keys(workspace.actions()) | _GESTURES
    sections["Everywhere"] = _keys(window.actions())
    dialog = Dialog(window, "Shortcuts")
    model = QStandardItemModel(0, 2, dialog)
    for title, keys in sections.items():
        if keys:
            section = QStandardItem(title)
            for line in keys.items():
                section.appendRow([QStandardItem(text) for text in line])
            model.appendRow(section)
    view = viewing(QTreeView(headerHidden=True), model)
    view.setMinimumSize(520, 520)
    view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    view.expandAll()
    dialog.show_with(column(view))


def show_about(window: QWidget) -> None:
    tell(
        window,
        f"shapedesk {__version__}\n\nClassify things by their outlines. Free under the MIT licence.\n\n"
        "It follows Salili-James et al., “Classifying organisms and artefacts by their outline shapes”.",
        is_problem=False,
    )


def _keys(actions: list[QAction]) -> dict[str, str]:
    return {
        each.text().replace("&&", "&").rstrip("…"): " or ".join(
            dict.fromkeys(local_keys(keys.toString()) for keys in each.shortcuts())
        )
        for each in actions
        if each.shortcuts()
    }
