"""From files that were dropped or chosen, through the dialogs, to objects in the project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from shapedesk.core.progress import Progress
from shapedesk.core.wording import some
from shapedesk.gui.dialogs import tell
from shapedesk.gui.document import Document
from shapedesk.gui.importing.catalogue_dialog import CatalogueDialog
from shapedesk.gui.importing.change_list import ChangesDialog
from shapedesk.gui.importing.doubts import classes_given, without_doubts
from shapedesk.gui.importing.import_dialog import ImportDialog
from shapedesk.gui.importing.outcome import IMPORT, PROBLEMS_SHOWN, announce, store
from shapedesk.gui.importing.question_dialog import QuestionDialog
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.gui.page_registry import import_pages
from shapedesk.gui.workspace import Workspace
from shapedesk.project.project import Project
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.preview import Preview, preview, suggested_project
from shapedesk.workflows.importing.report import ImportReport, Question
from shapedesk.workflows.importing.run import plan_import
from shapedesk.workflows.importing.stray_catalogues import remark_on_catalogue

_RETRY_MILLISECONDS = 300
_SAMPLING = "sampling"


class ImportFlow:
    """Leads one import through its dialogs. Catalogues wait for the files that came with them."""

    def __init__(
        self,
        window: QWidget,
        jobs: Jobs,
        workspace: Callable[[], Workspace | None],
        show_project: Callable[[Project], object],
        paths: Sequence[Path],
    ) -> None:
        self._window, self._jobs, self._paths = window, jobs, list(paths)
        self._open_workspace, self._show_project = workspace, show_project
        self._catalogues: list[Path] = []
        self._options = ImportOptions()
        self._unscaled: list[str] = []  # objects whose bars are to be asked about
        self._unanswered: set[Path] = set()
        self._remarks: list[str] = []  # so far, which a catalogue's own must not displace

    def start(self) -> None:
        if (document := self._document) and document.jobs.is_busy(IMPORT):
            document.said.emit("These files are next, when this import has finished.")
            QTimer.singleShot(_RETRY_MILLISECONDS, document, lambda: self.start())
        else:
            self._jobs.start(
                Request("preview", partial(preview, self._paths), self._ask, "Looking at the files")
            )

    @property
    def _workspace(self) -> Workspace:
        workspace = self._open_workspace()
        assert workspace
        return workspace

    @property
    def _document(self) -> Document | None:
        return self._workspace.document if self._open_workspace() else None

    def _ask(self, found: Preview) -> None:
        window, document = self._window, self._document
        self._catalogues = found.catalogues
        self._paths = paths = [path for path in self._paths if path not in found.catalogues]
        if not paths and document:
            self._join_next()
        elif not paths:
            tell(
                window,
                "This looks like a catalogue. Import the pictures or outlines first, and then add it.",
            )
        elif not (found.survey.photographs or found.survey.data):
            nothing = f"There are no pictures, plates or outlines in {some([path.name for path in paths])}."
            tell(window, "\n\n".join([nothing, *found.survey.refused[:PROBLEMS_SHOWN]]))
        else:
            dialog = ImportDialog(
                window, self._jobs, found, document.project if document else None, suggested_project(paths)
            )
            dialog.accepted.connect(lambda: self._begin(dialog.options(), dialog.target))
            if found.pictures and not found.is_of_documents:
                self._jobs.start(Request(_SAMPLING, partial(_show_sections, found), dialog.propose_sections))
                dialog.finished.connect(lambda: self._jobs.cancel(_SAMPLING))

    def _begin(self, options: ImportOptions, target: Path) -> None:
        self._options = replace(options, processes=True)
        if self._document:
            self._run()
            return

        def begin(project: Project) -> None:
            self._show_project(project)
            self._run()

        self._jobs.start(Request("open", lambda _: Project.open(target, create=True), begin))

    def _run(self) -> None:
        paths, options = self._paths, self._options

        def work(project: Project, progress: Progress) -> ImportReport:
            report = plan_import(project, paths, options, progress)
            if report.merge.needs_review:
                return report.prepared()
            report.store(project)
            return report

        self._workspace.document.run(IMPORT, work, self._review, "Importing")

    def _review(self, report: ImportReport) -> None:
        workspace, go_on = self._workspace, partial(self._ask_next, report.questions, False)
        self._catalogues += report.unjoined
        self._remarks = report.remarks
        if not set(report.awaiting_bar_length).isdisjoint(report.added):
            self._unscaled = report.awaiting_bar_length
        if not report.merge.needs_review:
            announce(workspace, report, go_on)
            return
        dialog = ChangesDialog(self._window, "What this import would change", report)
        dialog.accepted.connect(lambda: store(workspace, dialog.changes.settle(), go_on))
        dialog.rejected.connect(
            lambda: workspace.document.run(IMPORT, lambda project, _: report.decline(project))
        )

    def _ask_next(self, questions: Sequence[Question], has_answers: bool) -> None:
        """Put each question, and then import again with the answers."""
        questions = [each for each in questions if each.path not in self._unanswered]
        if not questions:
            self._run() if has_answers else self._ask_for_bars()
            return
        first, *rest = questions
        values = [choice.value for choice in first.choices]
        alike = [
            each for each in rest if each.option == first.option and [c.value for c in each.choices] == values
        ]
        dialog = QuestionDialog(self._window, first, len(alike))

        def go_on(is_answered: int) -> None:
            covered = [first, *alike] if dialog.for_all.isChecked() else [first]
            if is_answered:
                answers = dict(self._options.answers)
                for each in covered:
                    answers[each.path] = {**answers.get(each.path, {}), each.option: dialog.answer}
                self._options = replace(self._options, answers=answers)
            else:
                self._unanswered.update(each.path for each in covered)
            self._ask_next([each for each in rest if each not in covered], has_answers or bool(is_answered))

        dialog.finished.connect(go_on)

    def _ask_for_bars(self) -> None:
        if self._unscaled:
            from shapedesk.gui.importing.bar_dialog import ask_for_bar_lengths

            ask_for_bar_lengths(self._window, self._workspace.document, self._unscaled, self._join_next)
        else:
            self._join_next()

    def _join_next(self) -> None:
        if self._catalogues:
            path = self._catalogues.pop(0)
            dialog = CatalogueDialog(self._window, self._workspace.document, path, self._paths)
            dialog.accepted.connect(
                lambda: self._join(path, dialog.changes.settle(), dialog.drop_doubts.isChecked())
            )
            dialog.rejected.connect(self._join_next)

    def _join(self, path: Path, report: ImportReport, drops_doubts: bool) -> None:
        def go_on() -> None:
            if drops_doubts:
                document = self._workspace.document
                document.edit_and_say(without_doubts(document.project, classes_given(report)))
            self._join_next()

        earlier = [each for each in self._remarks if each != remark_on_catalogue(path)]
        self._remarks = report.remarks = [*earlier, *report.remarks]
        store(self._workspace, report, go_on)


def _show_sections(found: Preview, progress: Progress) -> bool:
    import_pages(progress)
    from shapedesk.workflows.importing.plates import show_sections

    return show_sections([each.path for each in found.survey.without_documents().photographs], progress)
