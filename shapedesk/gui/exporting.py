"""Ask where to save something, and write it in the background."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Parameter
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, listed
from shapedesk.figures.options import FIGURE_PARAMETERS, ROUND_RATIOS
from shapedesk.formats.writing import safe_name
from shapedesk.gui.basics import column, label
from shapedesk.gui.dialogs import Dialog, ask_save, tell
from shapedesk.gui.document import Document
from shapedesk.project.project import Project
from shapedesk.project.study import current_study
from shapedesk.project.write_queue import Notice

Write = Callable[[Project, Path, Progress], object]


TABLE_KINDS = {".csv": "Table", ".xlsx": "Excel workbook"}
_OUTLINE_KINDS = {
    ".csv": "Table of points",
    ".tps": "TPS file",
    ".svg": "Drawing",
    ".png": "A folder of masks",
}
_ROW_PARAMETERS = (
    Parameter(
        "rows",
        "One row for",
        "A specimen's row has one prediction, and the measurements of its views combined, with their spread.",
        "views",
        choices={"views": "Each view", "specimens": "Each specimen, with its views combined"},
    ),
)
_SECTION_KINDS = {"plates": {".pdf": "PDF", ".svg": "Drawing"}, "table": {".csv": "Table of points"}}
_SECTION_PARAMETERS = (
    Parameter(
        "kind",
        "Save as",
        "Plates are numbered and have a scale bar. A table can be imported again.",
        "plates",
        choices={"plates": "Plates on A4 (PDF or SVG)", "table": "A table of points (CSV)"},
    ),
    Parameter(
        "print_scale",
        "Scale of the plates",
        "How much smaller than life the sections are printed.",
        choices={f"1:{ratio}": f"1:{ratio}" for ratio in ROUND_RATIOS},
        unset="As large as fits",
    ),
)
_FIGURE_KINDS = {".svg": "Drawing", ".pdf": "PDF", ".png": "Picture at 300 dpi"}


def export(parent: QWidget, document: Document, name: str, kinds: Mapping[str, str], write: Write) -> None:
    """`write` runs on a worker, and is never given the project's own file or a source file."""

    def start(path: Path) -> None:
        def work(project: Project, progress: Progress) -> list[str]:
            from shapedesk.workflows.export import guard

            guard(project, path)
            write(project, path, progress)
            return progress.remarks

        def done(remarks: list[str]) -> None:
            document.said.emit(f"Saved {path}")
            if remarks:
                document.noticed.emit(Notice(" ".join([f"Saved {path.name}.", *remarks])))

        document.run(f"export {path}", work, done, f"Saving {path.name}")

    ask_save(parent, f"Export {name}", safe_name(f"{document.project.path.stem} {name}"), kinds, start)


def export_figure(parent: QWidget, document: Document, name: str, write: Callable[..., object]) -> None:
    """Ask how the figure is to be set, and then where. `write` also takes `FigureOptions`."""
    from shapedesk.gui.widgets.parameter_form import ParameterForm

    dialog, form = (
        Dialog(parent, "Export the figure", "Choose where…"),
        ParameterForm(FIGURE_PARAMETERS, document.options.of("figure")),
    )

    def go_on() -> None:
        document.options.keep("figure", FIGURE_PARAMETERS, form.values())
        export(parent, document, name, _FIGURE_KINDS, partial(write, **form.values()))

    dialog.accepted.connect(go_on)
    dialog.show_with(column(form))


def export_object_table(parent: QWidget, document: Document) -> None:
    """Ask what a row is to be, if some specimen has several views, and then where."""

    def look(project: Project, progress: Progress) -> list[list[str]]:
        from shapedesk.workflows.specimens import view_groups

        return view_groups(project)

    def ask(groups: list[list[str]]) -> None:
        from shapedesk.gui.widgets.parameter_form import ParameterForm

        if not groups:
            _export_rows(parent, document, per_specimen=False)
            return
        dialog = Dialog(parent, "Export objects", "Choose where…")
        form = ParameterForm(_ROW_PARAMETERS, document.options.of("objects"))

        def go_on() -> None:
            document.options.keep("objects", _ROW_PARAMETERS, form.values())
            _export_rows(parent, document, form.values().get("rows") == "specimens")

        text = (
            f"{sum(map(len, groups)):,} of the objects are views or copies of "
            f"{count(len(groups), 'specimen')}. Only a table with a row for each view can be imported again."
        )
        dialog.accepted.connect(go_on)
        dialog.show_with(column(label(text, wrap=True), form))

    document.run("look for views", look, ask)


def _export_rows(parent: QWidget, document: Document, per_specimen: bool) -> None:
    """Predictions are those of the study on show. They are made if some object of it has no class."""

    def write(project: Project, path: Path, progress: Progress) -> None:
        from shapedesk.analyses.classification import classify
        from shapedesk.analyses.framework.selection import select
        from shapedesk.workflows.export import export_objects

        result = None
        try:
            selection, latest = select(project, study=current_study(project)), document.classification
            result = latest and latest.refreshed(selection)
            if not result and (latest or any(not item.label for item in selection.items.values())):
                result = classify(project, progress=progress, study=selection)
        except ShapedeskError as error:
            progress.remark(f"It has no predictions. {error}")
        export_objects(project, path, result and result.predictions, progress, per_specimen=per_specimen)

    export(parent, document, "specimens" if per_specimen else "objects", TABLE_KINDS, write)


def export_outline_file(parent: QWidget, document: Document) -> None:
    def write(project: Project, path: Path, progress: Progress) -> None:
        from shapedesk.workflows.export import export_outlines

        export_outlines(project, path, progress=progress)

    export(parent, document, "outlines", _OUTLINE_KINDS, write)


def export_section_file(parent: QWidget, document: Document) -> None:
    """Ask whether as plates, and at what scale, or as a table, and then where."""
    from shapedesk.gui.widgets.parameter_form import ParameterForm

    if not any(item.section for item in document.project.items.values()):
        tell(parent, "This project has no sections. Import drawings as pottery sections first.")
        return
    dialog = Dialog(parent, "Export sections", "Choose where…")
    where = current_study(document.project).where
    choices = {"study": f"Those whose {listed(list(map(str, where)))}", "all": "All"}
    which = Parameter("objects", "Objects", "The study's filter can choose them.", "study", choices=choices)
    form = ParameterForm([*[which] * bool(where), *_SECTION_PARAMETERS], document.options.of("sections"))

    def kind() -> str:
        return form.values().get("kind", "plates")

    def offer_scale() -> None:
        form.fields["print_scale"].setEnabled(kind() == "plates")

    def go_on() -> None:
        document.options.keep("sections", _SECTION_PARAMETERS, form.values())
        scale = form.values().get("print_scale") if kind() == "plates" else None
        conditions = () if form.values().get("objects") == "all" else where

        def write(project: Project, path: Path, progress: Progress) -> None:
            from shapedesk.workflows.export_sections import export_sections

            export_sections(project, path, scale, progress, where=conditions)

        export(parent, document, "sections", _SECTION_KINDS[kind()], write)

    offer_scale()
    form.changed.connect(offer_scale)
    dialog.accepted.connect(go_on)
    dialog.show_with(column(form))
