"""The commands that bring files in, write them out, and share a project."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer

from shapedesk.cli.changes import finish
from shapedesk.cli.console import PerSpecimen, ProjectPath, offer_either_face, open_project, progress_bar, say
from shapedesk.core.wording import count
from shapedesk.workflows.importing.options import ImportOptions, Winner

commands = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]


Keep = Annotated[Winner | None, typer.Option(help="Whose work stands where both changed the same thing.")]
Restore = Annotated[bool, typer.Option("--restore", help="Bring back objects that you removed.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="List what would change, as CSV, and store nothing.")]


@commands.command("import")
def import_(
    context: typer.Context,
    project: ProjectPath,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Folders, images, PDFs, outline files, catalogues.", readable=False
        ),
    ],
    vessel: Annotated[bool, typer.Option("--vessel", help="Remove handles and make symmetric.")] = False,
    upright: Annotated[bool, typer.Option("--upright", help="Objects stand the right way up.")] = False,
    either_face: Annotated[
        bool, typer.Option("--either-face", help="Either face may be up: a mirror image is the same shape.")
    ] = False,
    split: Annotated[bool, typer.Option("--split", help="Take every object in a picture.")] = False,
    sections: Annotated[
        bool | None,
        typer.Option(help="Pictures, PDF pages and SVG files show pottery sections.", show_default=False),
    ] = None,
    pages: Annotated[
        str | None, typer.Option(metavar="RANGE", help="The pages of each PDF, such as 3-7,12.")
    ] = None,
    bar_length: Annotated[
        str | None, typer.Option(metavar="L", help='The whole scale bar in each picture, such as "5 cm".')
    ] = None,
    print_scale: Annotated[
        str | None, typer.Option(metavar="N", help="3 or 1:3, for drawings at a third on a PDF's paper.")
    ] = None,
    open: Annotated[bool, typer.Option("--open", help="Imported coordinates are open curves.")] = False,
    id_column: Annotated[
        str | None, typer.Option(metavar="C", help="By header, or by number from 1.")
    ] = None,
    label_column: Annotated[str | None, typer.Option(metavar="C", help="The column of classes.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="E", help="Such as utf-8, cp1252 or mac_roman.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read only this sheet of a workbook.")
    ] = None,
    class_level: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The level of sub-folders that is the class.")
    ] = None,
    tps_parts: Annotated[
        str | None, typer.Option(metavar="P", help="What forms a TPS outline: curves, landmarks, or 1,2.")
    ] = None,
    unit: Annotated[
        str | None, typer.Option(metavar="U", help="The unit of a TPS scale or of coordinates, such as cm.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark, where 1,200 leaves it open.")
    ] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None,
        typer.Option(help="The order, where 03/04/2019 leaves it open."),
    ] = None,
    objects_from: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The folder or file whose objects a catalogue describes."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace classes, scales and cells set by hand.")
    ] = False,
    keep: Keep = None,
    restore: Restore = False,
    dry_run: DryRun = False,
) -> None:
    """Add photographs, plates, outlines or a catalogue, or their changes. A missing project is made."""
    from shapedesk.workflows.faces import are_faces_in_doubt
    from shapedesk.workflows.importing.run import import_files

    # Every flag is the option of the same name.
    flags = {name: value for name, value in context.params.items() if name not in ("project", "paths")}
    options = ImportOptions(**flags, processes=True)
    with ExitStack() as scratch:
        if dry_run and not project.exists():
            project = Path(scratch.enter_context(tempfile.TemporaryDirectory()), project.name)
        opened = open_project(project, create=True, read_only=dry_run)
        with progress_bar() as progress:
            report = import_files(opened, paths, options, progress)
    if report.added and not dry_run and are_faces_in_doubt(opened, opened.items.values()):
        offer_either_face(project)
    finish(report, report.summary, dry_run)


@commands.command()
def export(
    project: ProjectPath,
    what: Annotated[
        Literal["objects", "outlines", "sections"],
        typer.Argument(help="A row for each object, their points, or their sections."),
    ],
    output: Output,
    points: Annotated[
        int | None, typer.Option(min=3, max=100_000, metavar="N", help="Resample the outlines.")
    ] = None,
    print_scale: Annotated[
        str | None, typer.Option(metavar="N", help="3 or 1:3, for a plate of sections at a third.")
    ] = None,
    per_specimen: PerSpecimen = False,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Only the sections that pass, as in site=Ur. Repeatable."),
    ] = None,
) -> None:
    """Write objects (.csv, .xlsx), outlines (.csv, .tps, .svg, .png masks) or sections (.csv, .pdf, .svg)."""
    from shapedesk.workflows.export import export_objects, export_outlines
    from shapedesk.workflows.export_sections import export_sections

    if ((print_scale or where) and what != "sections") or (points and what == "sections"):
        raise typer.BadParameter("--points is for outlines, and --print-scale and --where for sections.")
    if per_specimen and what != "objects":
        raise typer.BadParameter("--per-specimen is for objects.")
    opened = open_project(project)
    with progress_bar() as progress:
        if what == "objects":
            export_objects(opened, output, progress=progress, per_specimen=per_specimen)
        elif what == "sections":
            export_sections(opened, output, print_scale, progress, where=where or ())
        else:
            export_outlines(opened, output, points, progress)
    print(f"Exported the {what}.")


@commands.command()
def find(
    project: ProjectPath,
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[FOLDER]...", help="Where else to look.")
    ] = None,
) -> None:
    """Find photographs that were moved or renamed, by their content."""
    from shapedesk.workflows.reconnect import reconnect

    with progress_bar() as progress:
        lost = reconnect(open_project(project), folders or (), progress)
    for item in lost:
        say(f"Not found: {item.photo and item.photo.path}")
    print(f"{count(len(lost), 'object')} without a picture." if lost else "Every picture is in place.")
    raise typer.Exit(1 if lost else 0)


@commands.command()
def pack(project: ProjectPath, output: Output) -> None:
    """Write the project and its photographs as one .zip file, for a colleague."""
    from shapedesk.workflows import packing

    with progress_bar() as progress:
        lacking = packing.pack(open_project(project, read_only=True), output, progress)
    if lacking:
        say(f"Packed without their pictures, which were not found: {', '.join(lacking)}.")
    print(f"Wrote {output}.")
    raise typer.Exit(1 if lacking else 0)


@commands.command()
def merge(
    project: ProjectPath,
    other: Annotated[Path, typer.Argument(help="A colleague's project or pack.")],
    keep: Keep = None,
    restore: Restore = False,
    dry_run: DryRun = False,
) -> None:
    """Take in a colleague's work. Conflicts are listed and left as they are, unless --keep settles them."""
    from shapedesk.workflows.merging import plan_merge

    opened = open_project(project, read_only=dry_run)
    report = plan_merge(opened, other, restore)
    conflicts = count(len(report.conflicts), "conflict")
    if keep:
        report.settle(report.conflicts, keep)
    if not dry_run:
        report.store(opened)
    changed = count(len(report.updated), "object")
    finish(report, f"Changed {changed} and added {len(report.added):,}, with {conflicts}.", dry_run)
