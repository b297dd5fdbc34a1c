"""Choose, find again and forget the collections that a project is classified against."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from shapedesk.core.wording import count
from shapedesk.gui.basics import menu_text, tip
from shapedesk.gui.dialogs import PROJECT_FILES, ask_files, offer
from shapedesk.gui.document import Document
from shapedesk.gui.preferences import recent_projects
from shapedesk.gui.theme import icon
from shapedesk.project.references import REFERENCES, forget_references, kept_references
from shapedesk.workflows.references import add_references

CHOOSE = "Classify against another collection…"
_RECENT_OFFERED = 3


def ask_for_references(parent: QWidget, document: Document, in_place_of: Sequence[str] = ()) -> None:
    """`in_place_of` is the stored path of one that has moved."""

    def keep(files: list[Path]) -> None:
        document.run(
            "add references",
            lambda project, _: add_references(project, files, in_place_of),
            document.edit_and_say,
            f"Reading {files[0].name}",
        )

    title = f"Where is {_name(in_place_of[0])} now?" if in_place_of else "Choose a project or a pack"
    browse = partial(ask_files, parent, title, PROJECT_FILES, keep)
    used = {path.resolve() for path in (document.project.path, *kept_references(document.project).values())}
    recent = [path for path in recent_projects() if path.resolve() not in used][:_RECENT_OFFERED]
    if in_place_of or not recent:
        browse()
        return
    are_distinct = len({path.stem for path in recent}) == len(recent)
    choices: dict[str, Callable[[], object]] = {
        path.stem if are_distinct else f"{path.parent.name}/{path.stem}": partial(keep, [path])
        for path in recent
    }
    question = "Which project has the classes to learn from, such as a type series? It is only read."
    offer(parent, question, {**choices, "Another file…": browse})


def forget(document: Document, stored: str) -> None:
    document.edit_and_say(forget_references(document.project, [stored]))


class ReferencesButton(QPushButton):
    def __init__(self, document: Document) -> None:
        super().__init__(icon("bookshelf"), "")
        self._document = document
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)

    @property
    def _kept(self) -> list[str]:
        return list(self._document.project.settings.get(REFERENCES, ()))

    def refresh(self) -> None:
        kept = self._kept
        text = PurePosixPath(kept[0]).stem if len(kept) == 1 else count(len(kept), "reference")
        text = self.fontMetrics().elidedText(text if kept else "Reference", Qt.TextElideMode.ElideRight, 100)
        self.setText(menu_text(text))
        hint = "Learn from the classes of other projects or packs too. They are only read."
        self.setToolTip(tip("\n".join([hint, *kept])))

    def _fill(self) -> None:
        menu, document = self.menu(), self._document
        menu.clear()
        menu.addAction(CHOOSE, partial(ask_for_references, self, document))
        for stored in self._kept:
            name = menu_text(_name(stored))
            menu.addSeparator()
            menu.addAction(f"Find {name} elsewhere…", partial(ask_for_references, self, document, [stored]))
            menu.addAction(f"Stop classifying against {name}", partial(forget, document, stored))


def _name(stored: str) -> str:
    return PurePosixPath(stored).name
