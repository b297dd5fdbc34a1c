"""What can be done to the selected objects, by key, button or menu."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from shapedesk.core.wording import count
from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import action, menu_text
from shapedesk.gui.dialogs import ask_text
from shapedesk.gui.document import Document
from shapedesk.gui.importing.bar_dialog import ask_for_bar_lengths
from shapedesk.gui.pages.collection.class_list import NUMBERED, ClassList
from shapedesk.gui.theme import icon
from shapedesk.gui.widgets.markers import marker
from shapedesk.gui.widgets.scale_dialog import ScaleDialog
from shapedesk.project.edit import Edit
from shapedesk.workflows.labels import assign


class SelectionCommands:
    """`selected` gives the ids that are both selected and `shown`: no key changes what a filter hides."""

    def __init__(
        self,
        page: QWidget,
        document: Document,
        classes: ClassList,
        selected: Callable[[], list[str]],
        shown: Callable[[], list[str]],
    ) -> None:
        self._page, self._document, self._classes = page, document, classes
        self._selected, self._shown = selected, shown
        self._numbered = [
            action(page, "", partial(self._assign_numbered, n), str(n + 1)) for n in range(NUMBERED)
        ]
        self.new_class = action(page, "New class…", self._ask_class, "N", "plus")
        self.no_class = action(page, UNCLASSED, partial(self._assign, ""), "0")
        self.exclude = action(
            page,
            "Exclude",
            self._exclude,
            "X",
            "eye-off-outline",
            "Leave out of every comparison, or take back in",
        )
        self.remove = action(page, "Remove from the project", self._remove, "Shift+Del", "delete-outline")
        self.edit = action(page, "Correct the outline", self._edit, "", "vector-polyline-edit")
        self.scale = QMenu("Scale", page, icon=icon("ruler"))
        self.scale.addActions(
            [
                action(page, "By a ruler or a known size in the picture", self._measure),
                action(page, "By the scale bars of drawings…", lambda: ask_for_bar_lengths(page, document)),
                action(
                    page,
                    "By a column of the catalogue…",
                    lambda: ScaleDialog(page, document, selected()),
                    "S",
                ),
            ]
        )
        self.class_menu = QMenu("Class", page)
        self.class_menu.aboutToShow.connect(self._fill_class_menu)
        self.menu = QMenu(page)
        self.menu.addAction(self.edit)
        self.menu.addMenu(self.class_menu)
        self.menu.addMenu(self.scale)
        self.menu.addActions([self.exclude, self.remove])

    def update(self) -> None:
        ids, labels, items = self._selected(), self._classes.labels, self._document.items
        for each in (self.new_class, self.no_class, self.exclude, self.remove, self.edit):
            each.setEnabled(bool(ids))
        for each in self.scale.actions():
            each.setEnabled(bool(self._shown()))
        for number, each in enumerate(self._numbered):
            each.setVisible(number < len(labels))
            if number < len(labels):
                self._name(each, labels[number])
        self.exclude.setText("Include" if ids and not any(items[id].included for id in ids) else "Exclude")

    def _name(self, entry: QAction, label: str) -> None:
        entry.setText(menu_text(label))
        entry.setIcon(marker(self._document.styles.get(label, self._document.styles[None])))

    def _fill_class_menu(self) -> None:
        self.class_menu.clear()
        self.class_menu.addActions([self.new_class, self.no_class])
        self.class_menu.addSeparator()
        self.class_menu.addActions(self._numbered)
        for label in self._classes.labels[NUMBERED:]:
            entry = self.class_menu.addAction("")
            self._name(entry, label)
            entry.triggered.connect(lambda _=False, label=label: self._assign(label))

    def _assign_numbered(self, number: int) -> None:
        self._assign(self._classes.labels[number])

    def _ask_class(self) -> None:
        ask_text(self._page, "New class", f"Class of {count(len(self._selected()), 'object')}:", self._assign)

    def _assign(self, text: str) -> None:
        self._document.edit_and_say(assign(self._document.project, self._selected(), text))

    def _exclude(self) -> None:
        ids, items = self._selected(), self._document.items
        excluded = any(items[id].included for id in ids)
        title = f"{'Exclude' if excluded else 'Include'} {count(len(ids), 'object')}"
        self._document.edit_and_say(Edit.of(title, ids, excluded=excluded))

    def _remove(self) -> None:
        ids = self._selected()
        self._document.edit_and_say(Edit(f"Remove {count(len(ids), 'object')}", removed=tuple(ids)))

    def _measure(self) -> None:
        """Open the selected object, or else the first on show that has no scale."""
        shown = self._shown()
        unscaled = (id for id in shown if not self._document.items[id].scale)
        self._document.open_in_editor(next(chain(self._selected(), unscaled, shown)), shown)
        self._document.tool_requested.emit("Scale")

    def _edit(self) -> None:
        ids, current = self._selected(), self._document.current
        self._document.open_in_editor(current if current in ids else ids[0], self._shown())
