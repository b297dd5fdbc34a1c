"""A menu that gives objects one of the classes of the study on show."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from shapedesk.core.wording import count
from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import action, menu_text
from shapedesk.gui.dialogs import ask_text
from shapedesk.gui.document import Document
from shapedesk.gui.widgets.markers import marker
from shapedesk.project.study import current_study
from shapedesk.workflows.columns import set_cells
from shapedesk.workflows.labels import assign


class ClassMenu(QMenu):
    """Where a column stands for the class, it is that column's cells that are given."""

    def __init__(self, owner: QWidget, document: Document, ids: Callable[[], Sequence[str]]) -> None:
        super().__init__(owner)
        self._owner, self._document, self._ids = owner, document, ids
        self.new_class = action(owner, "New class…", self._ask, "N", "plus")
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        self.addAction(self.new_class)
        for name, style in self._document.classes.study_styles.items():
            self.addAction(marker(style), menu_text(name or UNCLASSED), partial(self._give, name or ""))

    def _ask(self) -> None:
        if ids := self._ids():
            ask_text(self._owner, "New class", f"Class of {count(len(ids), 'object')}:", self._give)

    def _give(self, text: str) -> None:
        project, ids = self._document.project, self._ids()
        column = current_study(project).label_column
        self._document.edit_and_say(
            set_cells(project, ids, column, text) if column else assign(project, ids, text)
        )
