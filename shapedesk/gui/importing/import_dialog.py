"""Shows the classes that an import will make, and asks what only the user knows."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStringListModel, QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListView, QWidget

from shapedesk.core.errors import WrongCall
from shapedesk.core.wording import count, listed, natural_order, some
from shapedesk.formats.images import is_document, is_pdf
from shapedesk.gui.basics import button, choice, column, label, row, switch, viewing
from shapedesk.gui.dialogs import Dialog, ask_save
from shapedesk.project.project import SUFFIX, Project
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.preview import Preview
from shapedesk.workflows.importing.survey import Survey

_UNITS = {"Not stated": None, "Millimetres": "mm", "Centimetres": "cm", "Metres": "m", "Inches": "in"}


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, found: Preview, project: Project | None, target: Path) -> None:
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
        self._class_list.setMaximumHeight(170)

        self.sections = switch(
            "These are section drawings of pottery",
            "Find each vessel's section, axis and printed number. A page may hold one or many.",
        )
        self.sections.setChecked(found.is_of_documents)
        self.pages = QLineEdit(placeholderText="All, or such as 3-7, 12")
        self.bar_length = QLineEdit(placeholderText="Such as 5 cm. Leave it empty to see the bars first")
        self.print_scale = QLineEdit(placeholderText="Such as 1:3, if the pages have their true size")
        self._plate_form = QFormLayout()
        self._plate_form.setContentsMargins(26, 0, 0, 0)
        self._plate_form.addRow("Pages", self.pages)
        self._plate_form.addRow("Length of the scale bar", self.bar_length)
        self._plate_form.addRow("Scale of the print", self.print_scale)
        self.problem = label(role="warning", wrap=True)

        self.vessel = switch(
            "These are vessels: remove their handles",
            "Remove handles, straighten, and make each outline symmetric.",
        )
        self.upright = switch(
            "They all stand the right way up", "Outlines are then never turned to fit each other."
        )
        self.either_face = switch("Either face may be up", "A mirror image then counts as the same shape.")
        if project and project.pose.either_face:
            self.either_face.setChecked(True)
            self.either_face.setEnabled(False)
        self.split = switch("A picture holds several objects", "Take every object on a plate or a tray.")
        self.is_open = switch("The coordinates are open curves", "Such as profiles, whose ends do not meet.")
        if project and project.vessel:  # it holds for the whole project, and is switched off on its pages
            self.vessel.setChecked(True)
            self.vessel.setEnabled(False)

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
        body = column(self.heading, form, self._classes_heading, self._class_list)
        if photographs or found.has_outlines:
            boxes = (self.vessel, self.upright, self.either_face, self.split, self.is_open)
            body.addLayout(column(self.sections, self._plate_form, *boxes, self.problem))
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
        self.sections.clicked.connect(lambda: setattr(self, "_is_proposing", False))
        for box in (self.sections, self.vessel):
            box.toggled.connect(self._follow_choices)
        for typed in (self.pages, self.bar_length, self.print_scale):
            typed.textChanged.connect(self._check)

    def propose_sections(self, are_drawn: bool) -> None:
        """Tick the box for drawings, unless the user has chosen meanwhile."""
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
            vessel=self._is_vessel_chosen and not are_drawn,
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
        return self.vessel.isChecked() and self.vessel.isEnabled()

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
                (self.vessel, True),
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
        self.heading.setText(_counted(pictures, are_drawn) or count(len(self._survey.data), "file"))
        self._list_classes()
        self._check()
        QTimer.singleShot(0, self, self.adjustSize)  # once the layouts have taken that in

    def _check(self) -> None:
        is_empty = not (self._survey.photographs or self._survey.data)
        problem = "The PDF and SVG files of a folder are read only as section drawings." * is_empty
        try:
            self.options()
        except WrongCall as error:
            problem = str(error)
        self.problem.setText(problem)
        self.problem.setHidden(not problem)
        self.confirm.setEnabled(not problem)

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
                "No sub-folder gives a class. You can give classes afterwards, or take them from a catalogue."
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


def _counted(pictures: Sequence[Path], are_drawn: bool) -> str:
    image = "picture" if are_drawn else "photograph"
    kinds = Counter(f"{each.suffix[1:].upper()} file" if is_document(each) else image for each in pictures)
    return listed([count(number, kind) for kind, number in kinds.most_common()])
