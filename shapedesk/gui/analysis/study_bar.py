"""The bar above Classify, Evaluate and Explore, which shows and changes the study."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.framework.study_parameters import (
    ACCEPTED,
    CLASSIFIER,
    GROUP_BY,
    LABEL_COLUMN,
    RIM_LENGTH,
    SHAPE,
    SIZE_COLUMN,
    USE_SIZE,
)
from shapedesk.core.progress import Progress
from shapedesk.gui.analysis.faces_notice import FacesNotice
from shapedesk.gui.analysis.references import ReferencesButton
from shapedesk.gui.basics import (
    STRETCH,
    action,
    button,
    column,
    frame,
    label,
    menu_text,
    row,
    tool_button,
)
from shapedesk.gui.changes import Changes
from shapedesk.gui.dialogs import ask_text
from shapedesk.gui.document import Document
from shapedesk.gui.page import Page
from shapedesk.gui.widgets.filter_button import FilterButton
from shapedesk.gui.widgets.method_picker import MethodPicker
from shapedesk.gui.widgets.parameter_form import ParameterForm
from shapedesk.project.project import Project
from shapedesk.project.study import Study, current_study, delete_study, save_study, saved_studies, show_study

_WATCHED = ("study", "studies", "group_by", "columns", "label", "quality", "review", "part", "included")


class StudyBar(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._poor: list[str] = []
        self.saved = button("", lambda: None, "bookmark-outline", hint="Save this study, or open a saved one")
        self.saved.setMenu(QMenu(self))
        self.saved.menu().aboutToShow.connect(self._list_studies)
        self.filter, self.picker = FilterButton(document, "All objects"), MethodPicker()
        self.form = ParameterForm([LABEL_COLUMN, GROUP_BY], document=document, in_row=True)
        self.more = tool_button(
            action(
                self,
                "More of the study: outline, section or rim, size, the classifier, and accepted predictions",
                self._unfold,
                icon_name="dots-horizontal",
            )
        )
        self.references = ReferencesButton(document)
        self.poor = button("", self._review, "alert-outline")
        self.poor.setToolTip(
            "Outlines in this study that are poor, and that nobody has accepted. Click to check them"
        )
        parts = (
            self.saved,
            self.filter,
            self.form,
            4,
            label("Method", "muted"),
            self.picker,
            self.more,
        )
        bar = frame(row(2, *parts, STRETCH, self.poor, self.references, margin=7, spacing=6), "panel")
        self.faces = FacesNotice(document)
        self.setLayout(column(bar, self.faces, spacing=0))
        self.filter.changed.connect(lambda: self._change(where=self.filter.conditions))
        self.picker.changed.connect(
            lambda: self._change(method=self.picker.method, parameters=self.picker.parameters)
        )
        self.form.changed.connect(
            lambda: self._change(**{"label_column": None, "group_by": "", **self.form.values()})
        )

    @property
    def study(self) -> Study:
        return current_study(self.document.project)

    def refresh(self, changes: Changes) -> None:
        self.references.refresh()
        self.faces.refresh(changes)
        self.picker.pose = self.document.project.pose
        if not changes.touch(*_WATCHED):
            return
        study, elide = self.study, self.fontMetrics().elidedText
        self.saved.setText(menu_text(elide(study.name or "Study", Qt.TextElideMode.ElideRight, 110)))
        self.filter.show_conditions(study.where)
        self.picker.choose(study.method, study.parameters)
        self.form.set_values(
            {"label_column": study.label_column, "group_by": self.document.project.settings.get("group_by")}
        )

        def work(project: Project, progress: Progress) -> tuple[int, list[str]]:
            return len(
                (selection := select(project, purpose=Purpose.COUNT, study=study)).items
            ), selection.poor

        self.document.run(
            "study",
            work,
            lambda found: self._show_counts(*found),
            on_error=lambda _: self._show_counts(0, []),
        )

    def _show_counts(self, size: int, poor: list[str]) -> None:
        self._poor = poor
        self.filter.show_conditions(self.study.where, size)
        self.poor.setText(f"{len(poor):,} poor")
        self.poor.setVisible(bool(poor))

    def _review(self) -> None:
        self.document.open_in_editor(self._poor[0], self._poor)

    def _change(self, **values: Any) -> None:
        """A study that is changed loses its name."""
        study = replace(self.study, group_by=self.document.project.settings.get("group_by") or "")
        if (changed := replace(study, **values)) != study:
            self.document.edit(show_study(replace(changed, name="")))

    def _unfold(self) -> None:
        has_sections = any(item.section for item in self.document.items.values())
        shapes = [*[SHAPE] * (has_sections or self.document.project.vessel), *[RIM_LENGTH] * has_sections]
        parameters = [*shapes, USE_SIZE, SIZE_COLUMN, CLASSIFIER, ACCEPTED]
        form, usual = ParameterForm(parameters, self.study.as_json(), self.document), Study().as_json()
        form.changed.connect(
            lambda: self._change(**{each.name: usual[each.name] for each in parameters} | form.values())
        )
        form.unfold_from(self.more)

    def _list_studies(self) -> None:
        menu, saved, edit = self.saved.menu(), saved_studies(self.document.project), self.document.edit
        menu.clear()
        menu.addAction("Start again from all objects", partial(edit, show_study(Study())))
        for name, study in saved.items():
            menu.addAction(menu_text(name), partial(edit, show_study(study)))
        menu.addSeparator()
        menu.addAction(
            "Save this study as…",
            lambda: ask_text(self, "Save the study", "Its name:", self._save, self.study.name),
        )
        if name := self.study.name:
            menu.addAction(menu_text(f"Delete “{name}”"), partial(self._delete, name))

    def _save(self, name: str) -> None:
        study = replace(self.study, name=name, group_by=self.document.project.settings.get("group_by"))
        edit = save_study(self.document.project, study, name)
        self.document.edit_and_say(replace(edit, settings={**edit.settings, **show_study(study).settings}))

    def _delete(self, name: str) -> None:
        self.document.edit_and_say(delete_study(self.document.project, name))
