"""The main window: the welcome page, or one open project."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QUndoGroup
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from shapedesk.core.progress import Progress
from shapedesk.formats.images import DOCUMENT_SUFFIXES, IMAGE_SUFFIXES
from shapedesk.formats.readers import SUFFIXES
from shapedesk.gui import sharing
from shapedesk.gui.dialogs import PROJECT_FILES, ask_files, ask_folder, offer, tell
from shapedesk.gui.document import Document
from shapedesk.gui.importing.flow import ImportFlow
from shapedesk.gui.job_bar import JobBar
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.gui.menus import build_menus
from shapedesk.gui.page_registry import page_class
from shapedesk.gui.preferences import preferences, recent_projects, remember_project
from shapedesk.gui.theme import application_icon
from shapedesk.gui.welcome import Welcome
from shapedesk.gui.workspace import Workspace
from shapedesk.project.project import SUFFIX, Project
from shapedesk.project.write_queue import Notice
from shapedesk.workflows.packing import is_pack, open_or_unpack

_USUAL_SIZE = QSize(1360, 860)
_SUFFIXES = sorted({*IMAGE_SUFFIXES, *DOCUMENT_SUFFIXES, *SUFFIXES})
_IMPORTABLE = f"Pictures, plates, outlines and catalogues (*{' *'.join(_SUFFIXES)})"


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.jobs = Jobs(self)  # for what happens before there is a project
        self.jobs.failed.connect(partial(tell, self))
        self.undo_group = QUndoGroup(self)
        self.job_bar = JobBar()
        self.setStatusBar(self.job_bar)
        self._needing_project = build_menus(self)
        self.welcome = Welcome()
        self.welcome.folder_requested.connect(self.ask_for_folder)
        self.welcome.files_requested.connect(self.ask_for_files)
        self.welcome.project_requested.connect(self.ask_for_project)
        self.welcome.sample_requested.connect(self.open_sample)
        self.welcome.recent_chosen.connect(self.open_project)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self.setCentralWidget(self._stack)
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._drop_workspace()

    @property
    def document(self) -> Document | None:
        return self.workspace.document if self.workspace else None

    def show_as_it_was_left(self) -> None:
        geometry, room = preferences().value("geometry"), self.screen().availableSize()
        self.resize(_USUAL_SIZE.boundedTo(room * 0.9))
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def ask_for_folder(self) -> None:
        ask_folder(self, "Choose a folder of pictures", lambda folder: self.bring([folder]))

    def ask_for_files(self) -> None:
        ask_files(self, "Choose pictures, outline files or a catalogue", _IMPORTABLE, self.bring)

    def ask_for_project(self) -> None:
        ask_files(self, "Open a project", PROJECT_FILES, lambda paths: self.open_project(paths[0]))

    def ask_about_model(self) -> None:
        from shapedesk.gui.model_dialog import ask_about_model

        ask_about_model(
            self, self.jobs, lambda: self.document.model_changed.emit() if self.document else None
        )

    def bring(self, paths: Sequence[Path]) -> None:
        """Open a project, or import anything else."""
        if (paths[0].suffix.lower() == SUFFIX or is_pack(paths[0])) and not paths[0].is_dir():
            self.open_project(paths[0])
        else:
            show = partial(self.show_project, looks_for_photographs=False)
            ImportFlow(self, self.jobs, lambda: self.workspace, show, paths).start()

    def open_project(self, path: Path) -> None:
        """A pack of a project that the user has is offered for merging, lest their work be left behind."""
        title = f"Opening {path.name}"
        if not is_pack(path):
            self._open(partial(open_or_unpack, path), title)
            return
        opened, recent = self.document.project if self.document else None, recent_projects()

        def look(progress: Progress) -> Path | None:
            from shapedesk.workflows.merging import own_copy

            return own_copy(path, opened, recent)

        def unpack() -> None:
            self._open(partial(open_or_unpack, path), title, sharing.say_unpacked)

        def merge_into(own: Path) -> None:
            if self.workspace and self.workspace.document.project.path == own:
                sharing.merge(self.workspace, path)
            else:
                self._open(partial(open_or_unpack, own), title, partial(sharing.merge, path=path))

        def ask(own: Path) -> None:
            text = (
                f"{path.name} is another copy of your project {own}.\n\n"
                "Merging brings its changes into yours, and lists them first. "
                "Opened by itself, it has none of your work since it was last exchanged."
            )
            offer(self, text, {"Merge it into mine": partial(merge_into, own), "Open it by itself": unpack})

        self.jobs.start(Request("open", look, lambda own: ask(own) if own else unpack(), title))

    def open_sample(self, sections: bool = False) -> None:
        def build(progress: Progress) -> Project:
            from shapedesk.workflows.sample import build_sample

            return build_sample(progress=progress, sections=sections)

        self._open(build, "Making the sample")

    def show_project(self, project: Project, looks_for_photographs: bool = True) -> Document:
        self._drop_workspace()
        document = Document(project)
        self.workspace = workspace = Workspace(document)
        document.setParent(workspace)
        document.said.connect(self.job_bar.say)
        document.jobs.failed.connect(partial(tell, self))
        document.files_requested.connect(self.ask_for_files)
        document.folder_requested.connect(self.ask_for_folder)
        document.model_requested.connect(self.ask_about_model)
        document.saving_changed.connect(self._say_why_unsaved)
        document.noticed.connect(self._show_notice)
        self.undo_group.addStack(document.undo_stack)
        self.undo_group.setActiveStack(document.undo_stack)
        self._stack.setCurrentIndex(self._stack.addWidget(workspace))
        self._dress(f"{project.path.stem} – shapedesk", document.jobs, self.jobs)
        remember_project(project.path)
        if looks_for_photographs:
            sharing.find_photographs(workspace)
        return document

    def leave_project(self, then: Callable[[], object] = lambda: None) -> None:
        """Close the project and go on, unless edits would be lost: then ask first."""

        def leave() -> None:
            self._drop_workspace()
            then()

        if self.workspace and (error := self.workspace.document.flush()):
            choices: dict[str, Callable[[], object]] = {
                "Save a copy elsewhere…": partial(sharing.ask_to_save_copy, self.workspace),
                "Close anyway": leave,
            }
            offer(self, f"Your latest edits are not in the project's file.\n\n{error}", choices)
        else:
            leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document and self.document.flush():
            event.ignore()
            self.leave_project(then=self.close)
            return
        preferences().setValue("geometry", self.saveGeometry())
        self.hide()
        self._drop_workspace()
        self.jobs.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.bring([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _open(
        self,
        work: Callable[[Progress], Project],
        title: str,
        then: Callable[[Workspace], object] | None = None,
    ) -> None:
        def prepared_work(progress: Progress) -> Project:
            page_class("Collection")  # whose code would otherwise be loaded on the window's thread
            return work(progress)

        def show(project: Project) -> None:
            self.show_project(project)
            if then and self.workspace:
                then(self.workspace)

        self.jobs.start(
            Request("open", prepared_work, lambda project: self.leave_project(partial(show, project)), title)
        )

    def _show_notice(self, notice: Notice) -> None:
        if (workspace := self.workspace) and (copy := notice.to_merge):
            workspace.notice_banner.say(
                notice.text, "Show the conflicts…", lambda: sharing.merge(workspace, copy)
            )
        elif workspace:
            workspace.notice_banner.say(notice.text)

    def _say_why_unsaved(self, cause: str) -> None:
        if self.workspace:
            text = cause and f"Edits cannot be stored just now, and will be as soon as they can. {cause}"
            self.workspace.saving_banner.say(
                text, "Save a copy…", partial(sharing.ask_to_save_copy, self.workspace)
            )

    def _drop_workspace(self) -> None:
        if self.workspace:
            self.workspace.hide()
            self.workspace.document.close()
            self.undo_group.removeStack(self.workspace.document.undo_stack)
            self._stack.removeWidget(self.workspace)
            if not gc.isenabled():  # its cycles would hold its memory, and stall the next project
                self.workspace.destroyed.connect(lambda: QTimer.singleShot(0, gc.collect))
            self.workspace.deleteLater()
            self.workspace = None
        self._dress("shapedesk", self.jobs)

    def _dress(self, title: str, *jobs: Jobs) -> None:
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        self.job_bar.clearMessage()
        self.job_bar.watch(*jobs)
        for each in self._needing_project:
            each.setEnabled(self.workspace is not None)
