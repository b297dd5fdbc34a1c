"""The commands that correct and review outlines."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapedesk.cli.console import ProjectPath, open_project, progress_bar, say
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count, folded, some
from shapedesk.project.status import MARKS, Status

if TYPE_CHECKING:
    from shapedesk.project.project import Project

commands = typer.Typer()

Ids = Annotated[
    list[str] | None, typer.Argument(metavar="[ID]...", help="Without ids or --class, every object.")
]
Label = Annotated[str | None, typer.Option("--class", metavar="NAME", help="The objects of this class.")]
RuleName = Annotated[
    str | None,
    typer.Option(metavar="RULE", help="Such as axis-top, topmost, tip, base or rim-left; or none."),
]


MarkName = StrEnum("MarkName", list(MARKS))  # type: ignore[misc]


@commands.command()
def review(
    project: ProjectPath,
    everything: Annotated[bool, typer.Option("--all", help="List reviewed objects too.")] = False,
) -> None:
    """List the outlines that await review, worst first, with their reasons, as CSV."""
    from shapedesk.extraction.learned.network import installed_network
    from shapedesk.formats.spreadsheets import csv_line
    from shapedesk.workflows.correcting.mending import mendable
    from shapedesk.workflows.correcting.review import awaits_review, oddness_of, reasons_for, worst_first
    from shapedesk.workflows.correcting.vessels import count_handles

    opened = open_project(project)
    odd = oddness_of(opened)
    waiting = [item for item in opened.items.values() if awaits_review(item)]
    print("id,quality,reasons,status,note")
    for item in worst_first(opened.items.values() if everything else waiting, odd):
        quality = "" if item.quality is None else f"{item.quality:.2f}"
        print(csv_line([item.id, quality, "; ".join(reasons_for(item, odd)), item.status, item.note]))
    say(f"{len(waiting):,} of {count(len(opened.items), 'outline')} left to review.")
    if poor := mendable(opened):
        first = "" if installed_network() else "`shapedesk model install`, and then "
        say(
            f"The model would probably mend {count(len(poor), 'poor outline')}. "
            f"Run {first}`shapedesk correct` with --mend."
        )
    if mixed := count_handles(opened):
        say(mixed.words)


@commands.command()
def mark(
    project: ProjectPath,
    status: MarkName,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="The objects.")] = None,
    label: Label = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A note for each of them.")] = None,
) -> None:
    """Accept, flag, exclude or include objects, or mark fragments. Unreviewed takes every mark away."""
    from shapedesk.workflows.correcting import review

    if not ids and not label:
        raise typer.BadParameter("Name the objects, by their ids or with --class.")
    opened = open_project(project)
    with progress_bar() as progress:
        outcome = review.mark(opened, _chosen(opened, ids, label), status, progress)
    noted = {} if note is None else {"note": note}
    changes = {id: {**values, **noted} for id, values in outcome.edit.changes.items()}
    opened.apply(replace(outcome.edit, changes=changes))
    if status != Status.EXCLUDED and (excluded := [id for id in changes if opened.items[id].excluded]):
        say(f"Still excluded, until they are marked as included: {some(excluded)}.")
    _finish(f"Marked {count(len(changes), 'object')} as {status}.", outcome.problems)


@commands.command()
def correct(
    project: ProjectPath,
    ids: Ids = None,
    label: Label = None,
    vessel: Annotated[
        bool | None,
        typer.Option(
            help="Remove handles and make symmetric. For every object, it sets the project's switch."
        ),
    ] = None,
    sections: Annotated[
        bool | None, typer.Option(help="Read the objects as pottery sections, or as plain outlines.")
    ] = None,
    either_face: Annotated[
        bool | None,
        typer.Option(help="Either face may be up: a mirror image is the same shape. For the whole project."),
    ] = None,
    side: Annotated[str | None, typer.Option(metavar="S", help="shorter, left, right or mean.")] = None,
    mode: Annotated[
        str | None,
        typer.Option(metavar="M", help="automatic, plain for a grey level, or learned for the model."),
    ] = None,
    threshold: Annotated[str | None, typer.Option(metavar="T", help="0 to 255, or auto.")] = None,
    smoothing: Annotated[float | None, typer.Option(min=0, max=1, metavar="X", help="0 to 1.")] = None,
    start: RuleName = None,
    end: RuleName = None,
    mend: Annotated[
        bool, typer.Option("--mend", help="Ask the model for the poor outlines, and take the better.")
    ] = False,
    accepted: Annotated[bool, typer.Option("--accepted", help="Change accepted outlines too.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace settings made by hand.")] = False,
) -> None:
    """Give objects new settings and trace them again. Hand work stays."""
    from shapedesk.extraction.recipe import Mode
    from shapedesk.geometry.axes import Side
    from shapedesk.geometry.landmarks import Rule
    from shapedesk.workflows.correcting import mending
    from shapedesk.workflows.correcting.batch import plan_settings, run_batch
    from shapedesk.workflows.correcting.vessels import count_handles, switch_settings
    from shapedesk.workflows.faces import switch_faces

    rules = {**{str(rule): rule for rule in Rule}, "none": None}
    settings = {
        **({} if vessel is None else {"vessel": vessel}),
        **({} if sections is None else {"section": sections}),
        **({} if smoothing is None else {"smoothing": smoothing}),
        **({} if threshold is None else {"threshold": _threshold(threshold)}),
        **_named("side", side, {str(each): each for each in Side}),
        **_named("mode", mode, {str(each): each for each in Mode}),
        **_named("start_rule", start, rules),
        **_named("end_rule", end, rules),
    }
    if mend and (settings or accepted or overwrite):
        raise typer.BadParameter(
            "Give --mend by itself. It changes only unreviewed outlines without hand work."
        )
    if not (settings or mend) and either_face is None:
        raise typer.BadParameter("Give at least one setting, such as --vessel or --start tip.")
    if either_face is not None and (ids or label):
        raise typer.BadParameter("--either-face is for the whole project. Name no objects and no class.")
    opened = open_project(project)
    if either_face is not None:
        opened.apply(switch_faces(either_face))
        print(f"Mirror images now count as {'one shape' if either_face else 'different shapes'}.")
        if not (settings or mend):
            return
    chosen = _chosen(opened, ids, label)
    with progress_bar() as progress:
        if mend:
            outcome = mending.mend(opened, chosen, progress)
        else:
            plan = plan_settings(opened, chosen, settings, accepted, overwrite)
            outcome = run_batch(opened, plan, "Apply settings", progress)
    switch = {} if vessel is None or ids or label else switch_settings(vessel)
    opened.apply(replace(outcome.edit, settings=switch))
    if mixed := count_handles(opened):
        say(mixed.words)
    _finish(outcome.summary, outcome.problems)


@commands.command()
def scale(
    project: ProjectPath,
    ids: Ids = None,
    label: Label = None,
    bar: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="PIXELS LENGTH", help="A scale bar: its pixels, and its true length."),
    ] = None,
    height: Annotated[
        float | None, typer.Option(metavar="H", help="The true height of each outline.")
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            "--column", "--height-column", metavar="C", help="The catalogue's column of true sizes."
        ),
    ] = None,
    measures: Annotated[
        str | None,
        typer.Option(
            metavar="M",
            help="What that column holds: height (the default), width, rim-diameter or greatest-diameter.",
        ),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to pixels.")] = False,
    unit: Annotated[str, typer.Option(metavar="U", help="The unit of those lengths.")] = "cm",
) -> None:
    """Set the scale, from a scale bar, a known height or a column of the catalogue."""
    from shapedesk.workflows.columns import column_named
    from shapedesk.workflows.correcting.scale import (
        SIZES,
        remove_scale,
        scale_by_bar,
        scale_by_column,
        scale_by_size,
    )

    if sum([bar is not None, height is not None, column is not None, remove]) != 1:
        raise typer.BadParameter("Give one of --bar, --height, --column and --remove.")
    if measures is not None and column is None:
        raise typer.BadParameter("--measures says what a --column holds. Give that too.")
    what = _named("what", measures, {name.replace("_", "-"): name for name in SIZES})
    opened = open_project(project)
    chosen = _chosen(opened, ids, label)
    problems: list[str] = []
    if bar:
        edit = scale_by_bar(opened, chosen, *bar, unit)
    elif height is not None:
        edit = scale_by_size(opened, dict.fromkeys(chosen, height), unit)
    elif column is not None:
        edit, problems = scale_by_column(opened, chosen, column_named(opened, column), unit, **what)
    else:
        edit = remove_scale(chosen)
    opened.apply(edit)
    _finish(f"{'Removed' if remove else 'Set'} the scale of {count(len(edit.changes), 'object')}.", problems)


def _chosen(project: "Project", ids: list[str] | None, label: str | None) -> list[str]:
    if label is None:
        return [project.item(id).id for id in dict.fromkeys(ids or project.items)]
    members = [
        item.id for item in project.items.values() if item.label and folded(item.label) == folded(label)
    ]
    if not members:
        raise ShapedeskError(f"{project.path.name} has no class called {label}.")
    return list(dict.fromkeys([*(project.item(id).id for id in ids or ()), *members]))


def _named(setting: str, text: str | None, options: dict[str, Any]) -> dict[str, Any]:
    if text is not None and text not in options:
        raise typer.BadParameter(f"{text} is not one of {', '.join(options)}.")
    return {} if text is None else {setting: options[text]}


def _threshold(text: str) -> float | None:
    if text == "auto":
        return None
    if not (text.replace(".", "", 1).isdecimal() and float(text) <= 255):
        raise typer.BadParameter("A threshold is a number from 0 to 255, or auto.")
    return float(text)


def _finish(summary: str, problems: list[str]) -> None:
    for problem in problems:
        say(f"Skipped: {problem}")
    print(summary)
    raise typer.Exit(1 if problems else 0)
