"""Pack a project, merge a colleague's, and find photographs that have gone missing."""

from datetime import datetime
from pathlib import Path

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.gui.dialogs import PROJECT_FILES, ask_files, ask_folder, ask_save, tell
from shapedesk.gui.importing.change_list import ChangesDialog
from shapedesk.gui.importing.outcome import store
from shapedesk.gui.workspace import Workspace
from shapedesk.project.item import Item
from shapedesk.project.project import SUFFIX, Project
from shapedesk.workflows.importing.report import ImportReport
from shapedesk.workflows.packing import pack, save_copy
from shapedesk.workflows.reconnect import reconnect


def ask_to_pack(workspace: Workspace) -> None:
    document = workspace.document

    def start(path: Path) -> None:
        def done(lacking: list[str]) -> None:
            document.said.emit(f"Saved {path}")
            workspace.report_banner.say(
                f"Send {path.name} to your colleague, who opens it with “Open a project”. You can go on "
                "working. Open the pack that comes back in the same way, to merge it."
            )
            if lacking:
                tell(
                    workspace,
                    f"The pack has no picture for {some(lacking)}, as it was not found.",
                    lacking,
                )

        document.run("pack", lambda project, progress: pack(project, path, progress), done, "Packing")

    # Dated, so that it is not taken for the one that came, or for the last round's.
    name = f"{document.project.path.stem} {datetime.now():%Y-%m-%d %H%M}"
    ask_save(workspace, "Pack for a colleague", name, {".zip": "Packed project"}, start)


def say_unpacked(workspace: Workspace) -> None:
    workspace.report_banner.say(
        f"Your work is kept in {workspace.document.project.path}, and not in the zip file. "
        "To send it back, choose “Pack for a colleague” in the File menu."
    )


def ask_to_save_copy(workspace: Workspace) -> None:
    document = workspace.document

    def start(path: Path) -> None:
        document.run(
            "copy",
            lambda project, _: save_copy(project, path),
            lambda _: document.said.emit(f"Saved {path}"),
            "Saving a copy",
        )

    ask_save(workspace, "Save a copy", f"{document.project.path.stem} copy", {SUFFIX: "Project"}, start)


def ask_to_merge(workspace: Workspace) -> None:
    ask_files(
        workspace, "Merge a colleague's project", PROJECT_FILES, lambda paths: merge(workspace, paths[0])
    )


def merge(workspace: Workspace, path: Path) -> None:
    def work(project: Project, progress: Progress) -> ImportReport:
        from shapedesk.workflows.merging import plan_merge

        return plan_merge(project, path).prepared()

    def show(report: ImportReport) -> None:
        if not report.lines:
            store(workspace, report)
            return
        dialog = ChangesDialog(workspace, f"Merge {path.name}", report, lists_additions=True)
        dialog.changes.speak_of_colleague()
        dialog.accepted.connect(lambda: store(workspace, dialog.changes.settle()))

    workspace.document.run("merge", work, show, "Comparing the projects")


def find_photographs(workspace: Workspace, *folders: Path) -> None:
    def done(lost: list[Item]) -> None:
        text = f"The pictures of {count(len(lost), 'object')} cannot be found. Their outlines are safe."
        workspace.photographs_banner.say(
            text if lost else "",
            "Look in a folder…",
            lambda: ask_folder(
                workspace,
                "Where are the pictures now?",
                lambda folder: find_photographs(workspace, folder),
            ),
        )

    # A read-only project cannot note where they are, and the banner about saving says so.
    workspace.document.run(
        "reconnect",
        lambda project, progress: reconnect(project, folders, progress),
        done,
        "Looking for pictures" if folders else "",
        on_error=lambda _: None,
        undoable=False,
    )
