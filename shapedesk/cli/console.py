"""What the commands share: the project argument, messages and the progress bar."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapedesk.core.progress import Progress, ProgressStatus

if TYPE_CHECKING:
    from shapedesk.project.project import Project

PerSpecimen = Annotated[
    bool, typer.Option("--per-specimen", help="Write one row for all the views of an object.")
]
ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project file.", show_default=False)]


def output_option(metavar: str, help: str) -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=help)


def open_project(path: Path, create: bool = False, read_only: bool = False) -> "Project":
    from shapedesk.project.project import Project

    project = Project.read(path) if read_only and path.exists() else Project.open(path, create)
    project.write_queue.on_notice = lambda notice: say(notice.text)
    return project


def say(message: str) -> None:
    """Print to standard error, which leaves standard output to the results."""
    print(message, file=sys.stderr)


def offer_either_face(project: Path) -> None:
    from shapedesk.workflows.faces import MIXED

    command = f"shapedesk correct {shlex.quote(str(project))} --either-face"
    say(f"{MIXED} If either face may be up, run `{command}`. With --no-either-face this is not said again.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal, and a line for each stage in a log."""
    if not sys.stderr.isatty():
        stages = set()

        def announce(status: ProgressStatus) -> None:
            if status.stage not in stages:
                stages.add(status.stage)
                say(f"{status.stage}...")

        yield Progress(announce, say)
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
    )
    with bars.Progress(
        *columns, bars.TimeRemainingColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None)

        def show(status: ProgressStatus) -> None:
            if status.done == 0:
                bar.reset(task)
            bar.update(task, description=status.stage, completed=status.done, total=status.total)

        yield Progress(show, say)
