"""Write objects, outlines and other tables, never over the project or anything that it was made from."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, listed, some
from shapedesk.formats.drawings import write_mask, write_svg
from shapedesk.formats.outline_files import write_outline_table, write_tps
from shapedesk.formats.record import Record
from shapedesk.formats.spreadsheets import write_csv, write_workbook
from shapedesk.formats.writing import distinct_names
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.resample import resample
from shapedesk.project.item import Item
from shapedesk.project.project import SUFFIX, Project
from shapedesk.project.references import kept_references
from shapedesk.project.sources import FILES

if TYPE_CHECKING:
    from shapedesk.workflows.object_table import Predicted

# The setting in which format 1 listed imported files that no object points to, such as catalogues.
SOURCES = "sources"
TABLE_SUFFIXES = (".csv", ".xlsx")
FIGURE_SUFFIXES = (".svg", ".pdf", ".png")
CHART_SUFFIXES = (*FIGURE_SUFFIXES, *TABLE_SUFFIXES)
OUTLINE_SUFFIXES = (".csv", ".tps", ".svg", ".png")
_TPS_POINTS = 300


def guard(project: Project, *paths: Path, may_be_project: bool = False, shown: Item | None = None) -> None:
    """Refuse to write over a project, a reference or a source file, under any of its names.

    `shown` is an object whose picture is safe too, although it need not be in the project.
    """
    existing = {_identity(path): path for path in paths if os.path.exists(path)}  # noqa: PTH110 (never raises)
    for path in paths:
        if path.suffix.lower() == SUFFIX and not may_be_project:
            raise ShapedeskError(f"{path} is the name of a project. Choose another name.")
    if not existing:
        return
    kinds = {
        "the project itself": [project.path],
        "the picture itself": [project.locate(shown.photo)] if shown and shown.photo else [],
        "a reference of this project": kept_references(project).values(),
        "a file that this project was made from": source_files(project),
    }
    for what, files in kinds.items():
        for file in files:
            if os.path.exists(file) and (named := existing.get(_identity(file))):  # noqa: PTH110
                raise ShapedeskError(f"{named} is {what}, so it is not written over. Choose another name.")


def source_files(project: Project) -> list[Path]:
    """The pictures, outline files and catalogues that a project was made from."""
    items = project.items.values()
    files = (each["path"] for each in project.settings.get(FILES, {}).values() if not each["export"])
    sources = {*files, *project.settings.get(SOURCES, ()), *(item.source for item in items)} - {""}
    photos = {item.photo.path: item.photo for item in items if item.photo}.values()
    return [*map(project.absolute, sorted(sources)), *map(project.locate, photos)]


def check_target(project: Project, path: Path, suffixes: Sequence[str] = CHART_SUFFIXES) -> str:
    """Refuse a bad name, best before the work. Returns the extension."""
    guard(project, path)
    if path.suffix.lower() not in suffixes:
        raise ShapedeskError(f"{path}: the name must end in {listed(suffixes, 'or')}.")
    return path.suffix.lower()


def write_table(
    project: Project,
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    progress: Progress = QUIET,
) -> None:
    """A workbook if the name ends in .xlsx, and otherwise CSV."""
    guard(project, path)
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, header, rows)
    else:
        say_escaped(write_csv(path, header, rows), progress)


def say_escaped(texts: Sequence[str], progress: Progress) -> None:
    if texts:
        progress.remark(f"Written with a leading ', so that no spreadsheet runs it: {some(texts)}.")


def export_objects(
    project: Project,
    path: str | Path,
    predictions: "Mapping[str, Predicted] | None" = None,
    progress: Progress = QUIET,
    *,
    per_specimen: bool = False,
) -> None:
    """Write a row for each object, with its class, measurements and the catalogue's columns.

    Parameters
    ----------
    project
        An open project.
    path
        It ends in .csv or .xlsx.
    predictions
        Those of a result of `classify`. An object that they lack has no prediction.
    progress
        Reports on the work, and cancels it.
    per_specimen
        Write one row for all the views and copies of a specimen, with their measurements combined and the
        spread of each. Such a table cannot be imported again.
    """
    from shapedesk.workflows.object_table import object_table
    from shapedesk.workflows.specimen_table import specimen_table

    path = Path(path)
    suffix = check_target(project, path, TABLE_SUFFIXES)
    table = (specimen_table if per_specimen else object_table)(project, predictions, progress)
    if suffix == ".xlsx":
        write_workbook(path, table.header, table.rows, numeric=table.catalogue)
    else:
        say_escaped(write_csv(path, table.header, table.rows, for_excel=True), progress)


def export_outlines(
    project: Project, path: str | Path, points: int | None = None, progress: Progress = QUIET
) -> None:
    """Write the outlines of all objects that are not excluded.

    Parameters
    ----------
    project
        An open project.
    path
        It ends in .csv, .tps or .svg. `masks.png` makes a folder `masks`, with a picture for each object.
    points
        Resample each outline to this many equally spaced points.
    progress
        Reports on the work, and cancels it.
    """
    path = Path(path)
    suffix = check_target(project, path, OUTLINE_SUFFIXES)
    items = [item for item in project.items.values() if item.included]
    if not items:
        raise ShapedeskError(f"{project.path.name} has no outlines to export. Import some first.")
    if left_out := len(project.items) - len(items):
        progress.remark(f"Left out {count(left_out, 'excluded object')}.")
    if suffix == ".tps" and len({len(item.outline.points) for item in items}) > 1:
        points = points or _TPS_POINTS
    if (
        suffix == ".tps"
        and any(item.scale for item in items)
        and len({item.scale and item.unit for item in items}) > 1
    ):
        progress.remark("The file has no scales, since not every object has one in the same unit.")
        items = [replace(item, scale=None) for item in items]
    if points:
        items = _resampled(items, points, progress)

    records = [Record(item.id, 0, item.outline.points, item.label or "", scale=item.scale) for item in items]
    if suffix == ".csv":
        say_escaped(write_outline_table(path, records, progress), progress)
    elif suffix == ".tps":
        if changed := [f"{old} as {new}" for old, new in write_tps(path, records).items()]:
            progress.remark(f"So that Momocs and geomorph can read the file, it has {some(changed)}.")
    elif suffix == ".svg":
        write_svg(path, {item.id: item.outline for item in items})
    else:
        _write_masks(project, path.with_suffix(""), items, progress)


def _resampled(items: list[Item], points: int, progress: Progress) -> list[Item]:
    progress.begin("Resampling", len(items))
    even = []
    for item in items:
        closed = item.outline.closed
        even.append(replace(item, outline=Outline(resample(item.outline.points, points, closed), closed)))
        progress.advance()
    return even


def _write_masks(project: Project, folder: Path, items: list[Item], progress: Progress) -> None:
    files = [folder / f"{name}.png" for name in distinct_names(item.id for item in items)]
    guard(project, *files)
    progress.begin("Drawing masks", len(items))
    for item, file in zip(items, files, strict=True):
        if item.photo:
            in_place = Outline(item.overlay, item.outline.closed)
            write_mask(file, in_place, (item.photo.width, item.photo.height))
        else:
            write_mask(file, item.outline)
        progress.advance()
    progress.remark(f"The masks are in {folder}.")


def _identity(path: Path) -> object:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
