"""From files that were dropped or chosen, through the dialogs, to objects in the project."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from shapedesk.core.wording import some
from shapedesk.gui.dialogs import tell
from shapedesk.gui.document import Document
from shapedesk.gui.importing.catalogue_dialog import CatalogueDialog
from shapedesk.gui.importing.import_dialog import ImportDialog
from shapedesk.gui.jobs import Request
from shapedesk.project.project import Project
from shapedesk.workflows.importing.options import ImportOptions, ImportReport
from shapedesk.workflows.importing.preview import Preview, preview, suggested_project
from shapedesk.workflows.importing.run import import_files

if TYPE_CHECKING:
    from shapedesk.gui.window import Window

IMPORT = "import"
_PROBLEMS_SHOWN = 4
_PATIENCE_MILLISECONDS = 300


class ImportFlow:
    """Catalogues wait until the photographs and outlines that came with them are in."""

    def __init__(self, window: "Window", paths: Sequence[Path]) -> None:
        self._window, self._paths = window, list(paths)
        self._catalogues: list[Path] = []

    def start(self) -> None:
        window = self._window
        if window.document and window.document.jobs.is_busy(IMPORT):
            window.document.said.emit("These files are next, when this import has finished.")
            QTimer.singleShot(_PATIENCE_MILLISECONDS, window.document, lambda: self.start())
        else:
            window.jobs.start(
                Request("preview", partial(preview, self._paths), self._ask, "Looking at the files")
            )

    def _ask(self, found: Preview) -> None:
        window, document = self._window, self._window.document
        self._catalogues = found.catalogues
        paths = [path for path in self._paths if path not in found.catalogues]
        if not paths and document:
            self._join_next(document)
        elif not paths:
            tell(
                window,
                "This looks like a catalogue. Import the photographs or outlines first, and then add it.",
            )
        elif not (found.survey.photographs or found.survey.data):
            nothing = f"There are no photographs or outlines in {some([path.name for path in paths])}."
            tell(window, "\n\n".join([nothing, *found.survey.refused[:_PROBLEMS_SHOWN]]))
        else:
            dialog = ImportDialog(
                window, found, document.project if document else None, suggested_project(paths)
            )
            dialog.accepted.connect(lambda: self._begin(paths, dialog.options(), dialog.target))

    def _begin(self, paths: list[Path], options: ImportOptions, target: Path) -> None:
        if self._window.document:
            self._run(self._window.document, paths, options)
            return

        def begin(project: Project) -> None:
            self._run(self._window.show_project(project, looks_for_photographs=False), paths, options)

        self._window.jobs.start(Request("open", lambda _: Project.open(target, create=True), begin))

    def _run(self, document: Document, paths: list[Path], options: ImportOptions) -> None:
        document.run(
            IMPORT,
            lambda project, progress: import_files(project, paths, options, progress),
            partial(self._report, document),
            "Importing",
        )

    def _report(self, document: Document, report: ImportReport) -> None:
        document.said.emit(report.summary)
        if report.skipped:
            text = "\n\n".join([report.summary, *report.skipped[:_PROBLEMS_SHOWN]])
            tell(self._window, text, report.skipped + report.remarks).finished.connect(
                lambda: self._join_next(document)
            )
        else:
            self._join_next(document)

    def _join_next(self, document: Document) -> None:
        if self._catalogues:
            path = self._catalogues.pop(0)
            dialog = CatalogueDialog(self._window, document, path)
            dialog.accepted.connect(lambda: self._run(document, [path], dialog.options))
