"""The flags that give a command its study, and the command that saves one."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapedesk.analyses.framework import study_parameters as parts
from shapedesk.cli.console import ProjectPath, offer_either_face, open_project, say
from shapedesk.cli.flags import METHOD_FLAGS, Command, flag_for, with_flags
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count

if TYPE_CHECKING:
    from shapedesk.analyses.framework.selection import Selection

commands = typer.Typer()

_OBJECTS = (
    parts.STUDY,
    parts.WHERE,
    parts.LABEL_COLUMN,
    parts.GROUP_BY,
    parts.SHAPE,
    parts.RIM_LENGTH,
    parts.USE_SIZE,
    parts.SIZE_COLUMN,
    parts.ACCEPTED,
    parts.CLASSIFIER,
)


def with_study(takes_method: bool = True, classifies: bool = True) -> Callable[[Command], Command]:
    """Swap a command's first argument, a `Selection`, for the project's path and the study's flags.

    Only a command that `classifies` has references.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(project: Path, options: dict[str, Any], parameters: dict[str, Any], **arguments: Any) -> None:
            from shapedesk.analyses.framework.selection import select
            from shapedesk.analyses.framework.shapes import Purpose

            purpose = Purpose.CLASSIFY if classifies else Purpose.COUNT
            selection = select(open_project(project), parameters=parameters, purpose=purpose, **options)
            command(selection=selection, **arguments)
            if takes_method and selection.are_faces_in_doubt:
                offer_either_face(project)
            if options.get("group_by"):
                _keep_blocks(selection)

        _, *own = inspect.signature(command).parameters.values()
        path = inspect.Parameter("project", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=ProjectPath)
        run.__signature__ = inspect.Signature([path, *own])  # type: ignore[attr-defined]
        declared = (*[parts.REFERENCE] * classifies, *_OBJECTS, *[parts.METHOD] * takes_method)
        flags = [flag_for(each) for each in declared]
        return with_flags("parameters", METHOD_FLAGS * takes_method)(with_flags("options", flags)(run))

    return decorate


def _keep_blocks(selection: "Selection") -> None:
    """Make the column the project's, so that the next command is not flattered by leaving it out."""
    from shapedesk.project.edit import Edit
    from shapedesk.project.study import GROUP_BY

    if selection.project.settings.get(GROUP_BY) != (column := selection.study.group_by):
        with suppress(ShapedeskError):  # a project on a read-only disk can still be analysed
            selection.project.apply(Edit("Keep together", settings={GROUP_BY: column}))
            say(f'From now on the project keeps each {column} together. --group-by "" leaves that out.')


@commands.command()
@with_study(classifies=False)
def study(
    selection: "Selection",
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Save the study that the options describe.")
    ] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete a saved study.")] = None,
    ungroup: Annotated[bool, typer.Option("--ungroup", help="Keep no column together any more.")] = False,
) -> None:
    """Describe a study and list the saved ones, or save or delete one."""
    from shapedesk.analyses.framework.selection import select
    from shapedesk.analyses.framework.shapes import Purpose
    from shapedesk.project.edit import Edit
    from shapedesk.project.study import GROUP_BY, delete_study, save_study, saved_studies

    project = selection.project
    say(select(project, purpose=Purpose.DESCRIBE, study=selection).description)
    if save:
        project.apply(save_study(project, selection.study, save))
    if delete:
        project.apply(delete_study(project, delete))
    if ungroup:
        project.apply(Edit("Keep only views together", settings={GROUP_BY: None}))
        say("The project no longer keeps a column together.")
    for name in saved_studies(project):
        print(name)


@commands.command()
def references(
    project: ProjectPath,
    keep: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Always classify against this project or pack. Repeatable."),
    ] = None,
    forget: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Stop classifying against this one. Repeatable.")
    ] = None,
) -> None:
    """List, keep or forget the collections that a project is classified against."""
    from shapedesk.project.references import forget_references, kept_references, reference_named
    from shapedesk.workflows.references import add_references

    opened = open_project(project)
    old = [reference_named(opened, name) for name in forget or ()]
    if keep or old:
        opened.apply(add_references(opened, keep, old) if keep else forget_references(opened, old))
    kept = kept_references(opened).values()
    say(f"{opened.path.name} keeps {count(len(kept), 'reference')}.")
    for file in kept:
        print(file, *["cannot be found"] * (not file.is_file()), sep="\t")
