"""Scale objects by a column of the catalogue that holds one of their true sizes."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count
from shapedesk.gui.basics import choice, column, label, menu_text, switch
from shapedesk.gui.dialogs import Dialog, tell_left_out
from shapedesk.gui.document import Document
from shapedesk.gui.widgets.fields import ChoiceField
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_cells
from shapedesk.workflows.correcting.scale import (
    SIZES,
    UNITS,
    length_columns,
    scale_by_column,
    size_in_name,
    size_name,
)


class ScaleDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, selected: Sequence[str], name: str = "") -> None:
        """`name` is the column to begin with."""
        super().__init__(parent, "Scale by a column of the catalogue", "Set the scale")
        self._page, self._document, items = parent, document, document.items
        self._units = length_columns(document.project)
        self._scopes = {f"all {count(len(items), 'object')}": list(items)}
        if 0 < len(selected) < len(items):
            chosen = {f"the {count(len(selected), 'object')} selected": list(selected)}
            self._scopes = chosen | self._scopes if len(selected) > 1 else self._scopes | chosen
        self.scope = choice({text: text for text in self._scopes}, self._count)
        self.column = ChoiceField(is_narrow=True)
        self.column.offer({each: each for each in self._units})
        self.column.write(name or next(filter(size_in_name, self._units), None))
        self.column.edited.connect(self._follow_column)
        self.what = choice({f"The {size_name(each)}": each for each in SIZES})
        self.unit = choice(
            {unit: unit for unit in UNITS}, hint="A cell or a header that names a unit is converted"
        )
        self.unit.setCurrentText("cm")
        self.replaces = switch("")
        self.replaces.toggled.connect(self._count)
        self.summary = label(role="muted", wrap=True)
        form = QFormLayout()
        for text, field in (
            ("Column", self.column),
            ("It holds", self.what),
            ("Unit", self.unit),
            ("Scale", self.scope),
        ):
            form.addRow(text, field)
        self.accepted.connect(self._start)
        self.setMinimumWidth(440)
        self.show_with(column(form, self.replaces, self.summary))
        self._follow_column()

    @property
    def _filled(self) -> list[str]:
        cells = column_cells(self._document.project, self.column.read() or "")
        return [id for id in self._scopes[self.scope.currentText()] if id in cells]

    @property
    def _ids(self) -> list[str]:
        return [id for id in self._filled if self.replaces.isChecked() or not self._document.items[id].scale]

    def _follow_column(self) -> None:
        if name := self.column.read():
            self.what.setCurrentIndex(SIZES.index(size_in_name(name) or self.what.currentData()))
            self.unit.setCurrentText(self._units[name])
        self._count()

    def _count(self) -> None:
        filled = self._filled
        scaled = sum(bool(self._document.items[id].scale) for id in filled)
        self.replaces.setText(menu_text(f"Replace the scale of the {scaled:,} that have one"))
        self.replaces.setVisible(bool(scaled))
        self.summary.setText(
            f"The column has a value for {count(len(filled), 'object')}. {len(self._ids):,} will be scaled."
            if self._units
            else "The project has no column of lengths. Import a catalogue, or add a column to the table."
        )
        self.confirm.setEnabled(bool(self._ids))

    def _start(self) -> None:
        asked = (self._ids, self.column.read(), self.unit.currentText(), self.what.currentData())
        page, document = self._page, self._document

        def work(project: Project, _: Progress) -> tuple[str, list[str]]:
            edit, problems = scale_by_column(project, *asked)
            project.apply(edit)
            return edit.when_done, problems

        def report(outcome: tuple[str, list[str]]) -> None:
            summary, problems = outcome
            document.said.emit(summary)
            tell_left_out(page, summary, problems)

        document.run("scale by a column", work, report, "Setting the scale")
