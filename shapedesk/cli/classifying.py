"""The commands that classify, and act on the predictions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapedesk.cli.analyses import with_figure_flags
from shapedesk.cli.console import PerSpecimen, ProjectPath, open_project, output_option, progress_bar, say
from shapedesk.cli.study import with_study
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count

if TYPE_CHECKING:
    from shapedesk.analyses.classification import Classification
    from shapedesk.analyses.framework.selection import Selection
    from shapedesk.analyses.learning.prediction import Prediction
    from shapedesk.project.item import Item

commands = typer.Typer()

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", show_default=False)]


@commands.command()
@with_study()
def classify(
    selection: "Selection",
    output: Annotated[
        Path | None, output_option("OBJECTS.csv", "Write every object, instead of listing the new.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="SHEET.pdf", help="Draw each fragment on its parallels, on A4.")
    ] = None,
    per_specimen: PerSpecimen = False,
) -> None:
    """Propose a class for every object. No class changes."""
    from shapedesk.workflows.export import check_target, export_objects, guard

    if per_specimen and not output:
        raise typer.BadParameter("--per-specimen is for the table. Name its file with -o.")
    if output:
        guard(selection.project, output)
    if sheet:
        from shapedesk.analyses.answer_sheet import SHEET_SUFFIXES, save_answer_sheet

        check_target(selection.project, sheet, SHEET_SUFFIXES)
    result = _classified(selection)
    waiting = result.waiting(selection.project)
    print(f"{result.summary}\nProposed a class for {count(len(waiting), 'object')} without one.")
    if output:
        with progress_bar() as progress:
            export_objects(selection.project, output, result.predictions, progress, per_specimen=per_specimen)
        print(f"Wrote {output}.")
    if sheet:
        with progress_bar() as progress:
            save_answer_sheet(selection.project, result, sheet, progress=progress)
        print(f"Wrote {sheet}.")
    for id in () if output else waiting:
        print(_answer_line(selection.items[id], result.predictions[id]))


@commands.command()
@with_study()
def accept(
    selection: "Selection",
    ids: Ids = None,
    above: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="P", help="Take every object with no class and at least this confidence."
        ),
    ] = None,
) -> None:
    """Give objects that have no class their predicted one."""
    if not ids and above is None:
        raise typer.BadParameter("Name some objects, or give --above.")
    project = selection.project
    for item in map(project.item, ids or ()):
        if (label := selection.labels[item.id]) or item.id not in selection.items:
            state = f"is in {label} already" if label else "is excluded, or outside the study"
            raise ShapedeskError(f"{item.id} {state}, so nothing was accepted. Leave it out of the list.")
    result = _classified(selection)
    edit = result.accept([*(ids or ()), *([] if above is None else result.confident(project, above))])
    project.apply(edit)
    print(f"Accepted {count(len(edit.changes), 'prediction')}.")


@commands.command()
@with_study()
def doubts(
    selection: "Selection",
    output: Annotated[Path | None, output_option("FILE.csv", "Write the whole queue.")] = None,
) -> None:
    """List the objects whose class looks wrong, the most doubtful first."""
    from shapedesk.analyses.classification import GUESSING
    from shapedesk.workflows.export import write_table

    result, project = _classified(selection), selection.project
    if not result.beats_guessing:
        say(GUESSING)
    header, rows = result.doubts_table(result.disputed(project))
    for row in (header, *rows):
        print(*row[:5], sep="\t")  # without the study, which is said already
    if output:
        write_table(project, output, *result.doubts_table(result.doubted(project)))


@commands.command()
@with_study()
@with_figure_flags
def parallels(
    selection: "Selection",
    query: Annotated[str, typer.Argument(metavar="ID|PHOTOGRAPH", show_default=False)],
    figure: dict[str, Any],
    most: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="How many to list.")] = 5,
    output: Annotated[Path | None, output_option("FIGURE", "Draw the outline over each of them.")] = None,
) -> None:
    """List the nearest objects to one of the project's, or to a photograph, which is not imported."""
    from shapedesk.analyses.overlays import save_overlays
    from shapedesk.analyses.parallels import find_parallels, object_for, placed_parallels

    project = selection.project
    if query not in project.items and not Path(query).is_file():
        raise ShapedeskError(f"{query} is neither a file nor the id of an object in {project.path.name}.")
    with progress_bar() as progress:
        sought = object_for(selection, query if query in project.items else Path(query))
        if placed := placed_parallels(selection, sought, most, progress):
            found = {each.parallel: each.distance for each in placed}
        else:
            found = find_parallels(project, sought, most=most, progress=progress, study=selection)
    if output:
        save_overlays(selection, sought, found, output, placed, **figure)
    say(selection.description)
    print("id\tclass\tdistance")
    for id, distance in found.items():
        print(f"{id}\t{selection.labels[id] or ''}\t{distance:.3f}")


@commands.command()
@with_study(takes_method=False)
def expert_export(
    selection: "Selection",
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    size: Annotated[int | None, typer.Option(min=2, metavar="N", help="At most this many shapes.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same shapes.")] = 0,
) -> None:
    """Write nameless silhouettes for a person to sort into folders."""
    from shapedesk.analyses.expert_test import export_expert_test

    with progress_bar() as progress:
        ids = export_expert_test(
            selection.project, folder, size, seed=seed, progress=progress, study=selection
        )
    print(f"Wrote {count(len(ids), 'shape')} to {folder}. Once they are sorted, run expert-score on it.")


@commands.command()
def groups(
    project: ProjectPath,
    ids: Ids = None,
    join: Annotated[bool, typer.Option("--join", help="Count the named objects as one.")] = False,
    separate: Annotated[bool, typer.Option("--separate", help="Count each named object by itself.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget all joining and separating.")] = False,
) -> None:
    """List or change the views and copies that count as one object."""
    from shapedesk.workflows import specimens

    if join + separate + reset > 1 or bool(ids) != (join or separate):
        raise typer.BadParameter("Give ids with either --join or --separate, or --reset alone.")
    opened = open_project(project)
    if ids:
        opened.apply((specimens.join if join else specimens.separate)(opened, ids))
    elif reset:
        opened.apply(specimens.regroup(opened))
    found = specimens.view_groups(opened)
    say(f"{count(len(found), 'group')} of more than one.")
    for members in found:
        print("\t".join(members))


def _answer_line(item: "Item", prediction: "Prediction") -> str:
    """The id, class, confidence and any caution. A fragment's goes on to all that is known of it."""
    from shapedesk.analyses.answers import caution, estimates, grounds

    cells = [item.id, prediction.label, f"{prediction.confidence:.2f}", caution(prediction).lower()]
    if fit := prediction.fit:
        cells += [
            ", ".join(f"{label} {chance:.2f}" for label, chance in prediction.likeliest[1:]),
            fit.matches[0].parallel if fit.matches else "",
            grounds(prediction),
            *estimates(item, prediction),
        ]
    return "\t".join(cells).rstrip("\t")


def _classified(selection: "Selection") -> "Classification":
    from shapedesk.analyses.classification import classify

    with progress_bar() as progress:
        result = classify(selection.project, progress=progress, study=selection)
    for note in (selection.description, *result.notes):
        say(note)
    return result
