"""Previews how a catalogue joins the objects, and lets the user change the columns and the encoding."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QListView, QTableView, QTabWidget, QWidget

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.tables import read_sheets
from shapedesk.formats.text import ENCODINGS
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.document import Document
from shapedesk.gui.widgets.basics import choice, column, label, row, viewing
from shapedesk.project.project import Project
from shapedesk.workflows.importing.catalogue import CataloguePlan, plan_catalogue
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.run import chosen_sheets

_KIND = "catalogue preview"
_ROWS_SHOWN = 100
_COLUMNS_SHOWN = 30
_LISTS = ("Rows without an object", "Objects without a row", "Rows that disagree", "Classes set by hand")


class CatalogueDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, path: Path) -> None:
        super().__init__(parent, "Join a catalogue", "Join")
        self.resize(860, 580)
        self._document, self._path = document, path
        self.options = ImportOptions()
        self.sheet = choice(
            {}, lambda: self._plan(sheet=self.sheet.currentData(), id_column=None, label_column=None)
        )
        self.id_column = choice({}, lambda: self._plan(id_column=self.id_column.currentData()))
        self.label_column = choice({}, lambda: self._plan(label_column=self.label_column.currentData()))
        self.encoding = choice(
            {"Automatic": None, **{words: name for name, words in ENCODINGS.items()}},
            lambda: self._plan(encoding=self.encoding.currentData()),
            "Change this if accents look wrong",
        )
        self.overwrite = QCheckBox("Replace classes that were set by hand")
        self.overwrite.clicked.connect(lambda is_on: self._plan(overwrite=is_on))
        self.summary = label("Reading…", "heading", wrap=True)

        self._matched = QStandardItemModel(self)
        table = viewing(QTableView(wordWrap=False, showGrid=False), self._matched)
        table.horizontalHeader().setDefaultSectionSize(140)
        self.tabs = QTabWidget()
        self.tabs.addTab(table, "Matched")
        self._lists = [QStringListModel(self) for _ in _LISTS]
        for title, model in zip(_LISTS, self._lists, strict=True):
            self.tabs.addTab(viewing(QListView(uniformItemSizes=True), model), title)

        left, self._right = QFormLayout(), QFormLayout()
        left.addRow("Column that names the object", self.id_column)
        left.addRow("Column that is the class", self.label_column)
        self._right.addRow("Sheet", self.sheet)
        self._right.addRow("Encoding", self.encoding)
        self.finished.connect(lambda: document.jobs.cancel(_KIND))
        self.show_with(
            column(
                label(path.name, "title"), row(left, 16, self._right), self.summary, self.tabs, self.overwrite
            )
        )
        self._plan()

    def _plan(self, **chosen: Any) -> None:
        self.options = options = replace(self.options, **chosen)
        self.confirm.setEnabled(False)
        path = self._path

        def work(project: Project, progress: Progress) -> tuple[list[str], CataloguePlan]:
            sheets = [sheet.name for sheet in read_sheets(path, options.encoding)]
            return sheets, plan_catalogue(project, chosen_sheets(path, options), options)

        self._document.run(_KIND, work, lambda result: self._show(*result), on_error=self.summary.setText)

    def _show(self, sheets: list[str], plan: CataloguePlan) -> None:
        join = plan.joins[0]
        numbered: dict[str, object] = {name: str(number) for number, name in enumerate(join.names, 1)}
        _refill(
            self.sheet, {"Every sheet that fits": None, **{name: name for name in sheets}}, self.options.sheet
        )
        _refill(self.id_column, numbered, str(join.id_column + 1))
        _refill(
            self.label_column,
            {"None": "", **numbered},
            "" if join.label_column is None else str(join.label_column + 1),
        )
        self._right.setRowVisible(self.sheet, len(sheets) > 1)
        self._right.setRowVisible(self.encoding, bool(join.sheet.encoding))

        self._matched.clear()
        self._matched.setHorizontalHeaderLabels(["Object", *join.names[:_COLUMNS_SHOWN]])
        rows = [cells for _, cells in join.rows if join.ids(cells)] or [cells for _, cells in join.rows]
        # Rows with accents come first, since they show whether the encoding is right.
        for cells in sorted(rows, key=lambda cells: "".join(cells).isascii())[:_ROWS_SHOWN]:
            self._matched.appendRow(
                [QStandardItem(text) for text in (some(join.ids(cells), 2), *cells[:_COLUMNS_SHOWN])]
            )
        found = (
            plan.unmatched_rows,
            plan.unmatched_objects,
            plan.disputed_classes + plan.disputed_cells,
            plan.protected,
        )
        for tab, (title, model, lines) in enumerate(zip(_LISTS, self._lists, found, strict=True), 1):
            model.setStringList(lines)
            self.tabs.setTabText(tab, f"{title} ({len(lines):,})")
            self.tabs.setTabVisible(tab, bool(lines))
        self.overwrite.setVisible(bool(plan.protected) or self.options.overwrite)
        total = count(len(self._document.items), "object")
        advice = "" if plan.matched else " Choose the column that holds their ids or file names."
        self.summary.setText(f"{plan.matched:,} of your {total} have a row.{advice}")
        self.confirm.setEnabled(bool(plan.matched))


def _refill(box: QComboBox, options: dict[str, object], current: object) -> None:
    box.clear()
    for text, value in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(current), 0))
