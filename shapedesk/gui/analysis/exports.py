"""What a page of analyses can save: its figure and numbers, tables of the study, and the report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QWidget

from shapedesk.analyses.comparing.distances import write_matrix
from shapedesk.analyses.framework.sampling import slowness
from shapedesk.analyses.framework.saving import save_table
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.registry import ANALYSES
from shapedesk.analyses.variables import VARIABLES, shape_variables
from shapedesk.core.progress import Progress
from shapedesk.core.wording import listed
from shapedesk.formats.writing import safe_name
from shapedesk.gui.analysis.runner import Runner
from shapedesk.gui.dialogs import ask_folder, offer
from shapedesk.gui.document import Document
from shapedesk.gui.exporting import TABLE_KINDS, export, export_figure, export_section_file
from shapedesk.project.project import Project
from shapedesk.project.study import current_study


def fill_export_menu(menu: QMenu, page: QWidget, document: Document, runner: Runner) -> None:
    """Only what is on show and up to date can be saved as a figure."""
    menu.clear()
    answer, file = runner.answer if runner.is_current else None, runner.analysis.text_file
    title = answer.chart.title if answer and answer.chart else ""

    def save(project: Project, path: Path, progress: Progress, **figure: Any) -> None:
        assert answer and answer.chart
        runner.analysis.save(answer.result, answer.chart, path, progress, **figure)

    own = [
        menu.addAction("This figure…", partial(export_figure, page, document, title, save)),
        menu.addAction("Its numbers…", partial(export, page, document, title, TABLE_KINDS, save)),
    ]
    if file:
        own.append(
            menu.addAction(
                f"As {file.title}…",
                partial(export, page, document, title, {file.suffixes[0]: file.title}, save),
            )
        )
    for each in own:
        each.setEnabled(bool(answer))
    if any(item.section for item in document.items.values()):
        menu.addAction("A plate of the sections…", partial(export_section_file, page, document))
    menu.addSeparator()
    study = current_study(document.project)

    def write(what: str, project: Project, path: Path, progress: Progress) -> None:
        if what in VARIABLES:
            return save_table(
                project, shape_variables(project, what, progress=progress, study=study), path, progress
            )
        selection = select(project, purpose=Purpose.EXPLORE, study=study)
        return write_matrix(
            project, selection.distances(list(selection.items.values()), progress), path, progress
        )

    for what, words in {"matrix": "The whole distance matrix", **VARIABLES}.items():
        kinds = TABLE_KINDS if what in VARIABLES else {".csv": "Table"}
        ask = partial(
            export, page, document, words.lower().removeprefix("the whole "), kinds, partial(write, what)
        )
        menu.addAction(
            f"{words}…", partial(_unless_slow, page, document, ask) if what in ("matrix", "scores") else ask
        )


def ask_for_report(parent: QWidget, document: Document) -> None:
    """It is of the study on show, with the settings that the tabs have."""
    study = current_study(document.project)
    options = {name: dict(document.options.of(entry.page)) for name, entry in ANALYSES.items()}

    whose = f"the objects whose {listed(list(map(str, study.where)))}" if study.where else "all objects"
    title = f"Choose a folder for the report on {whose}"

    def write(folder: Path) -> None:
        def work(project: Project, progress: Progress) -> Path:
            from shapedesk.analyses.report import write_report

            name = safe_name(f"{project.path.stem} {study.name or ''} report".replace("  ", " "))
            return write_report(project, folder / name, options=options, progress=progress, study=study)

        document.run("report", work, written, "Writing the report")

    def written(page: Path) -> None:
        offer(
            parent,
            f"The report is in {page}.",
            {"Open it": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(page))},
            "Close",
        )

    _unless_slow(parent, document, lambda: ask_folder(parent, title, write, to_save=True))


def _unless_slow(parent: QWidget, document: Document, go_on: Callable[[], object]) -> None:
    document.run(
        "estimate",
        lambda project, _: slowness(select(project, purpose=Purpose.EXPLORE, study=current_study(project))),
        lambda warning: offer(parent, warning, {"Go on": go_on}) if warning else go_on(),
    )
