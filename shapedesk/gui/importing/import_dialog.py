"""Asks what the pictures show, with a preview of the outlines and the classes that an import will make."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStringListModel, QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListView, QWidget

from shapedesk.core.errors import WrongCall
from shapedesk.core.wording import count, listed, natural_order, some
from shapedesk.formats.images import is_document, is_pdf
from shapedesk.gui.basics import STRETCH, button, choice, column, label, row, switch, viewing
from shapedesk.gui.dialogs import Dialog, ask_save
from shapedesk.gui.importing.subjects import Subjects
from shapedesk.gui.importing.trial_strip import TrialStrip
from shapedesk.gui.jobs import Jobs
from shapedesk.project.project import SUFFIX, Project
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.preview import Preview
from shapedesk.workflows.importing.survey import Survey

_WIDTH = 880
_UNITS = {"Not stated": None, "Millimetres": "mm", "Centimetres": "cm", "Metres": "m", "Inches": "in"}


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, found: Preview, project: Project | None, target: Path
    ) -> None:
        super().__init__(parent, "Import", "Import")
        self.setMinimumWidth(560)
        self.target = target
        self._found, self._project = found, project
        self._plain = found.survey.without_documents()
        survey = found.survey if found.is_of_documents else self._plain
        photographs = bool(found.pictures)

        levels: dict[str, object] = {
            f"Level {level}: {some([name for name in survey.classes(level) if name], 3)}": level
            for level in range(1, survey.depth + 1)
        }
        self.level = choice({**levels, "No folder is a class": 0}, self._list_classes)
        self.level.setCurrentIndex(max(self.level.findData(survey.likely_level), 0))
        self.classes = QStringListModel(self)
        self._classes_heading = label(wrap=True)
        self._class_list = viewing(QListView(), self.classes)
        self._class_list.setFixedHeight(4 * self.fontMetrics().height() + 8)

        self.subjects, self.trial = Subjects(photographs), TrialStrip(jobs)
        self.sections, self.vessel = self.subjects.sections, self.subjects.vessels
        are_vessels = bool(project and project.vessel)
        plain_guess = self.vessel if are_vessels else self.subjects.objects
        (self.sections if found.is_of_documents else plain_guess).setChecked(True)
        if are_vessels:
            self.subjects.objects.setEnabled(False)
            self.subjects.objects.setToolTip(
                "This is a project of vessels. Its Outline page can change that."
            )
        self.pages = QLineEdit(placeholderText="All, or such as 3-7, 12")
        self.bar_length = QLineEdit(placeholderText="Optional, such as 5 cm")
        self.print_scale = QLineEdit(placeholderText="Optional, such as 1:3")
        self.bar_length.setToolTip("Left empty, it is read from the bar's label, or else you are asked.")
        self.print_scale.setToolTip("For pages of true size that have no scale bar.")
        self._plate_form = QFormLayout()
        self._plate_form.addRow("Pages", self.pages)
        self._plate_form.addRow("Length of the scale bar", self.bar_length)
        self._plate_form.addRow("Scale of the print", self.print_scale)
        self.problem = label(role="warning", wrap=True)

        self.upright = switch(
            "They all stand the right way up", "Outlines are then never turned to fit each other."
        )
        self.either_face = switch("Either face may be up", "A mirror image then counts as the same shape.")
        if project and project.pose.either_face:
            self.either_face.setChecked(True)
            self.either_face.setEnabled(False)
        self.split = switch("A picture holds several objects", "Take every object on a plate or a tray.")
        self.is_open = switch("The coordinates are open curves", "Such as profiles, whose ends do not meet.")

        self.unit = choice(dict(_UNITS))
        headers: dict[str, object] = {"Find it by its header": None, **{name: name for name in found.headers}}
        self.id_column, self.label_column = choice(headers), choice(headers)

        form = QFormLayout()
        for is_shown, text, field in (
            (survey.depth > 1, "Folders that are classes", self.level),
            (len(found.headers) > 2, "Column of ids", self.id_column),
            (len(found.headers) > 2, "Column of classes", self.label_column),
            (found.has_scales or found.has_outlines, "Unit of length", self.unit),
        ):
            if is_shown:
                form.addRow(text, field)
        self.heading = label(role="title")
        body = column(self.heading)
        self.trial.hide()
        classes = column(form, self._classes_heading, self._class_list, STRETCH)
        if photographs or found.has_outlines:
            self.setFixedWidth(_WIDTH)
            boxes = (self.split, self.upright, self.either_face, self.is_open)
            halves = row(column(self._plate_form, *boxes, self.problem, STRETCH), classes, spacing=24)
            halves.setStretch(0, 1)
            halves.setStretch(1, 1)
            body.addLayout(column(self.subjects, self.trial, halves, spacing=12))
        else:
            body.addLayout(classes)
        self._place = label(role="muted", wrap=True)
        if project is None:
            self._keep_in(target)
            place = row(self._place, button("Change…", self._ask_place))
            place.setStretch(0, 1)
            body.addSpacing(6)
            body.addLayout(place)
        self.show_with(body)
        self._follow_choices()
        self._is_proposing = True
        self.subjects.clicked.connect(lambda: setattr(self, "_is_proposing", False))
        self.subjects.changed.connect(self._follow_choices)
        self.split.toggled.connect(self._check)
        self.finished.connect(self.trial.stop)
        for typed in (self.pages, self.bar_length, self.print_scale):
            typed.textChanged.connect(self._check)

    def propose_sections(self, are_drawn: bool) -> None:
        """Choose drawings, unless the user has chosen meanwhile."""
        if are_drawn and self._is_proposing and not (self.split.isChecked() or self._is_vessel_chosen):
            self.sections.setChecked(True)

    def options(self) -> ImportOptions:
        are_drawn = self.sections.isChecked()
        pages, bar_length, print_scale = (
            None if each.isHidden() else each.text().strip() or None
            for each in (self.pages, self.bar_length, self.print_scale)
        )
        return ImportOptions(
            sections=are_drawn,
            pages=pages,
            bar_length=bar_length,
            print_scale=print_scale,
            vessel=self._is_vessel_chosen,
            upright=self.upright.isChecked(),
            either_face=self.either_face.isChecked() and not are_drawn,
            split=self.split.isChecked() and not are_drawn,
            open=self.is_open.isChecked() and not are_drawn,
            class_level=self.level.currentData() if self._is_level_chosen else None,
            id_column=self.id_column.currentData(),
            label_column=self.label_column.currentData(),
            unit=self.unit.currentData(),
        )

    @property
    def _survey(self) -> Survey:
        return self._found.survey if self.sections.isChecked() else self._plain

    @property
    def _is_vessel_chosen(self) -> bool:
        """Whether the user makes this a project of vessels, which it was not."""
        return self.vessel.isChecked() and not (self._project and self._project.vessel)

    @property
    def _is_level_chosen(self) -> bool:
        """Whether the user chose another level. Only that sorts the existing objects again."""
        return bool(self._survey.depth) and self.level.currentData() != self._survey.likely_level

    def _follow_choices(self) -> None:
        """Show only what applies."""
        are_drawn, found = self.sections.isChecked(), self._found
        pictures = [each.path for each in self._survey.photographs]
        if found.pictures or found.has_outlines:
            self._plate_form.setRowVisible(self.pages, any(map(is_pdf, pictures)))
            self._plate_form.setRowVisible(self.bar_length, are_drawn and bool(pictures))
            self._plate_form.setRowVisible(self.print_scale, are_drawn and any(map(is_document, pictures)))
            for box, applies in (
                (self.upright, True),
                (self.either_face, True),
                (self.split, bool(pictures)),
                (self.is_open, found.has_outlines),
            ):
                box.setVisible(applies and not are_drawn)
        is_upright = self.vessel.isChecked() or bool(self._project and self._project.upright)
        if is_upright or not self.upright.isEnabled():
            self.upright.setChecked(is_upright)
        self.upright.setEnabled(not is_upright)
        self.heading.setText(_counted(pictures) or count(len(self._survey.data), "file"))
        self._list_classes()
        self._check()
        QTimer.singleShot(0, self, self._fit)  # once the layouts have taken that in

    def _fit(self) -> None:
        """`adjustSize` would stop at two thirds of the screen, and squeeze the preview."""
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _check(self) -> None:
        is_empty = not (self._survey.photographs or self._survey.data)
        problem = "The PDF and SVG files of a folder are read only as drawings of sections." * is_empty
        try:
            self._show_trial(self.options())
        except WrongCall as error:
            problem = str(error)
        self.problem.setText(problem)
        self.problem.setHidden(not problem)
        self.confirm.setEnabled(not problem)

    def _show_trial(self, options: ImportOptions) -> None:
        """Pictures that come with outlines are not traced, so there is nothing to try."""
        files = [each.path for each in self._survey.photographs if not self._found.has_outlines]
        self.trial.setVisible(bool(files))
        if files:
            tracing = ImportOptions(
                sections=options.sections,
                vessel=self.vessel.isChecked(),
                split=options.split,
                pages=options.pages,
            )
            self.trial.show_trial(files, tracing)

    def _list_classes(self) -> None:
        sizes = self._survey.classes(self.level.currentData())
        loose = sizes.pop(None, 0)
        self.classes.setStringList(
            [f"{name}   ({sizes[name]:,})" for name in sorted(map(str, sizes), key=natural_order)]
        )
        self._class_list.setVisible(bool(sizes))
        if sizes:
            rest = (
                f" {count(loose, 'file')} will have no class, and shapedesk can propose one." if loose else ""
            )
            self._classes_heading.setText(f"The folders make {count(len(sizes), 'class', 'classes')}.{rest}")
        else:
            self._classes_heading.setText(
                "No sub-folder gives a class. If a catalogue lies among the pictures, you are asked about it "
                "next. You can also give classes afterwards."
            )
        self._classes_heading.setVisible(bool(sizes or self._survey.photographs))

    def _ask_place(self) -> None:
        ask_save(
            self, "Keep the project as", str(self.target.with_suffix("")), {SUFFIX: "Project"}, self._keep_in
        )

    def _keep_in(self, target: Path) -> None:
        self.target = target
        verb = "They are added to" if target.exists() else "Your work is kept in"
        self._place.setText(f"{verb} {target}. Your own files are never changed.")


def _counted(pictures: Sequence[Path]) -> str:
    kinds = Counter(
        f"{each.suffix[1:].upper()} file" if is_document(each) else "picture" for each in pictures
    )
    return listed([count(number, kind) for kind, number in kinds.most_common()])
