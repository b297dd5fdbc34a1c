"""Previews how a catalogue joins the objects and what it changes, and lets the user choose its columns."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QFormLayout, QListView, QProgressBar, QTableView, QTabWidget, QWidget

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.tables import WORKBOOK_SUFFIXES
from shapedesk.formats.text import ENCODINGS
from shapedesk.formats.workbooks import read_workbook
from shapedesk.gui.basics import choice, column, label, menu_text, row, switch, viewing
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.document import Document
from shapedesk.gui.importing.change_list import ChangeList
from shapedesk.gui.importing.doubts import classes_given, plain_names
from shapedesk.gui.importing.question_dialog import QuestionDialog
from shapedesk.gui.long_names import breakable
from shapedesk.project.project import Project
from shapedesk.workflows.importing.join import JoinReport, column_option
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.report import ImportReport
from shapedesk.workflows.importing.run import plan_import

_KIND = "catalogue preview"
_ROWS_SHOWN = 100
_COLUMNS_SHOWN = 30
_WIDEST_TEXT = 800  # pixels, so that a long class does not widen the dialog
_LISTS = ("Rows without an object", "Objects without a row", "Rows that disagree")


class CatalogueDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, path: Path, came_with: list[Path]) -> None:
        super().__init__(parent, "Join a catalogue", "Join")
        self.resize(1060, 620)
        self._document, self._path = document, path
        self.options = ImportOptions(came_with=came_with, dry_run=True)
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
        self.summary = label(role="heading", wrap=True)
        self.busy = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self.busy.setFixedWidth(160)
        self.no_class = label(
            "If a column holds the types, choose it. Leave None if shapedesk is to propose them.", "warning"
        )
        self.classes = label(role="muted", wrap=True)
        self.drop_doubts = switch(
            "", "Otherwise each is a class of its own, which competes with the plain one."
        )
        for each in (self.no_class, self.classes, self.drop_doubts):
            each.hide()

        self.changes = ChangeList()
        self._matched = QStandardItemModel(self)
        table = viewing(QTableView(wordWrap=False, showGrid=False), self._matched)
        table.horizontalHeader().setDefaultSectionSize(140)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.changes, "Changes")
        self.tabs.addTab(table, "Its rows")
        self._lists = [QStringListModel(self) for _ in _LISTS]
        for title, model in zip(_LISTS, self._lists, strict=True):
            self.tabs.setTabVisible(
                self.tabs.addTab(viewing(QListView(uniformItemSizes=True), model), title), False
            )

        left, self._right = QFormLayout(), QFormLayout()
        left.addRow("Column that names the object", self.id_column)
        left.addRow("Column that is the class", self.label_column)
        self._right.addRow("Sheet", self.sheet)
        self._right.addRow("Encoding", self.encoding)
        self._right.setRowVisible(self.sheet, False)
        self._right.setRowVisible(self.encoding, path.suffix.lower() not in WORKBOOK_SUFFIXES)
        self.finished.connect(lambda: document.jobs.cancel(_KIND))
        (state := row(self.summary, self.busy)).setStretch(0, 1)
        heading = label(f"Join the catalogue {path.name}", "title")
        on_classes = self.no_class, self.classes, self.drop_doubts
        self.show_with(column(heading, row(left, 16, self._right), *on_classes, state, self.tabs))
        self._plan()

    def _plan(self, **chosen: Any) -> None:
        self.options = options = replace(self.options, **chosen)
        self.confirm.setEnabled(False)
        self.summary.setText("Matching its rows to your objects…")
        self.busy.show()
        path = self._path

        def work(project: Project, progress: Progress) -> tuple[list[str], ImportReport]:
            report = plan_import(project, [path], options, progress)
            if not (report.catalogues or report.questions):
                raise ShapedeskError(" ".join(report.skipped[:1]))
            is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
            return [sheet.name for sheet in read_workbook(path)] if is_workbook else [], report.prepared()

        self._document.run(_KIND, work, lambda result: self._show(*result), on_error=self._say)

    def _say(self, text: str) -> None:
        self.summary.setText(text)
        self.busy.hide()

    def _show(self, sheets: list[str], report: ImportReport) -> None:
        if report.questions:
            asked = QuestionDialog(self, question := report.questions[0])
            asked.accepted.connect(lambda: self._plan(**{question.option: asked.answer}))
            asked.rejected.connect(self.reject)
            return
        joined = report.catalogues[0]
        self._show_choices(sheets, joined)
        self._show_rows(joined)
        self._show_classes(classes_given(report))
        self.changes.show_report(report)
        self.tabs.setTabText(0, f"Changes ({self.changes.model.rowCount():,})")
        if not joined.matched:
            self.tabs.setCurrentIndex(1)
        total = count(len(self._document.items), "object")
        advice = (
            report.forecast() if joined.matched else "Choose the column that holds their ids or file names."
        )
        is_unclassed = not any(item.label for item in self._document.items.values())
        self.no_class.setVisible(is_unclassed and joined.join.label_column is None)
        self._say(f"{joined.matched:,} of your {total} have a row. {advice}")
        self.confirm.setEnabled(bool(joined.matched))

    def _show_choices(self, sheets: list[str], joined: JoinReport) -> None:
        join = joined.join
        columns: dict[str, object] = {
            name: column_option(join.header, at) for at, name in enumerate(join.names)
        }
        _refill(
            self.sheet, {"Every sheet that fits": None, **{name: name for name in sheets}}, self.options.sheet
        )
        _refill(self.id_column, columns, column_option(join.header, join.id_column))
        label_column = "" if join.label_column is None else column_option(join.header, join.label_column)
        _refill(self.label_column, {"None": "", **columns}, label_column)
        self._right.setRowVisible(self.sheet, len(sheets) > 1)
        self.encoding.setCurrentIndex(max(self.encoding.findData(self.options.encoding), 0))

    def _show_classes(self, given: dict[str, str]) -> None:
        """So that a wrong column, or a mark that is no class, is seen before it is joined."""
        sizes, plain = Counter(given.values()), plain_names(given)
        largest = [f"“{name}” ({size:,})" for name, size in sizes.most_common()]
        self.classes.setText(breakable(f"It gives {count(len(sizes), 'class', 'classes')}: {some(largest)}."))
        self.classes.setVisible(bool(sizes))
        self.drop_doubts.setVisible(bool(plain))
        if plain:
            example, others = max(plain, key=sizes.__getitem__), len(plain) - 1
            text = f"Count “{example}” as “{plain[example]}”"
            text += f", and likewise {others:,} more with a question mark" * bool(others)
            self.drop_doubts.setText(
                menu_text(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST_TEXT))
            )

    def _show_rows(self, joined: JoinReport) -> None:
        self._matched.clear()
        self._matched.setHorizontalHeaderLabels(["Object", *joined.join.names[:_COLUMNS_SHOWN]])
        rows = [(ids, cells) for ids, (_, cells) in zip(joined.objects, joined.join.rows, strict=True)]
        rows = [each for each in rows if each[0]] or rows
        # Rows with accents come first, since they show whether the encoding is right.
        for ids, cells in sorted(rows, key=lambda each: "".join(each[1]).isascii())[:_ROWS_SHOWN]:
            self._matched.appendRow(
                [QStandardItem(str(text)) for text in (some(ids, 2), *cells[:_COLUMNS_SHOWN])]
            )
        found = (
            joined.unmatched_rows,
            joined.unmatched_objects,
            joined.disputed_classes + joined.disputed_cells,
        )
        for tab, (title, model, lines) in enumerate(zip(_LISTS, self._lists, found, strict=True), 2):
            model.setStringList([str(line) for line in lines])
            self.tabs.setTabText(tab, f"{title} ({len(lines):,})")
            self.tabs.setTabVisible(tab, bool(lines))


def _refill(box: QComboBox, options: dict[str, object], current: object) -> None:
    box.clear()
    for text, value in options.items():
        box.addItem(str(text), value)
    box.setCurrentIndex(max(box.findData(current), 0))
