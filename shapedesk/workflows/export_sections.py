"""Write the sections of a project: their coordinates, or plates to scale."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, listed, natural_order, some
from shapedesk.formats.outline_files import Curve, write_point_table
from shapedesk.formats.writing import whole_file
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.study import Condition
from shapedesk.workflows.export import check_target, guard, say_escaped
from shapedesk.workflows.filters import conditions_of, passing
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.measurements import in_unit, scale_in, usual_unit

SECTION_SUFFIXES = (".csv", ".svg", ".pdf")
_HEADER = ("id", "class", "part", "axis", "unit", "face", "x", "y")


def export_sections(
    project: Project,
    path: str | Path,
    print_scale: str | float | None = None,
    progress: Progress = QUIET,
    *,
    where: Sequence[str | Condition] = (),
) -> None:
    """Write the sections of all objects that are not excluded, as coordinates or as plates on A4.

    Parameters
    ----------
    project
        An open project.
    path
        It ends in .csv, .pdf or .svg. Further pages of `plate.svg` are `plate-2.svg` and so on.
    print_scale
        3 or "1:3" draws a plate at a third. The default is the largest round scale at which all fit.
    progress
        Reports on the work, and cancels it.
    where
        Conditions that an object must all pass, such as ``["site=Ur"]``.
    """
    path = Path(path)
    suffix = check_target(project, path, SECTION_SUFFIXES)
    ratio = ImportOptions(print_scale=print_scale).print_ratio
    if ratio and suffix == ".csv":
        raise WrongCall("A table has the true sizes. Only a plate (.pdf or .svg) has a print scale.")
    chosen = passing(project, where := conditions_of(project, where))
    items = [item for item in project.items.values() if item.id in chosen and item.included and item.section]
    if where and not items:
        raise ShapedeskError(f"There is no section whose {listed(list(map(str, where)))}.")
    if not items:
        raise ShapedeskError(f"{project.path.name} has no sections to export. Import drawings as sections.")
    if left_out := len(chosen) - len(items):
        progress.remark(f"Left out {count(left_out, 'object')}, excluded or without a section.")
    if suffix == ".csv":
        say_escaped(write_point_table(path, _HEADER, _faces(items, progress)), progress)
    else:
        _write_plates(project, path, items, ratio, progress)


def _faces(items: Sequence[Item], progress: Progress) -> Iterator[Curve]:
    """Down each outer face and up the inner, with x from the axis and y from the lowest point."""
    usual, unscaled = usual_unit(items), [item.id for item in items if not item.scale]
    if 0 < len(unscaled) < len(items):
        progress.remark(f"These have no scale, so their unit is empty: {some(unscaled)}.")
    progress.begin("Writing sections", len(items))
    for item in (in_unit(each, usual) for each in items):
        section, unit = item.section, item.unit if item.scale else ""
        assert section
        points = section.radial(section.ring) * (item.scale or 1)
        points[:, 1] -= points[:, 1].min()
        points = points.round(6 - int(np.log10(points.max()))) + 0.0
        head = (item.id, item.label or "", section.part, "unknown" if section.axis is None else "known", unit)
        yield (*head, "outer"), points[: len(section.outer.points)]
        yield (*head, "inner"), points[len(section.outer.points) :]
        progress.advance()


def _write_plates(
    project: Project, path: Path, items: list[Item], ratio: float | None, progress: Progress
) -> None:
    from shapedesk.figures.artwork import write_pdf
    from shapedesk.figures.paper import render
    from shapedesk.figures.section_plates import PlateEntry, fitting_ratio, plate_pages, ratio_text

    by_class = sorted(
        items, key=lambda item: (not item.label, natural_order(item.label or ""), item.fragment)
    )
    entries = [
        PlateEntry(item.id, item.label or "", item.section, item.silhouette, scale_in(item, "mm"))
        for item in by_class
        if item.section
    ]
    unscaled = [entry.id for entry in entries if not entry.scale]
    if ratio and len(unscaled) == len(entries):
        raise ShapedeskError(
            f"No section has a scale, so none can be drawn at {ratio_text(ratio)}. Set one first."
        )
    ratio = fitting_ratio(entries, ratio)
    pages = plate_pages(entries, ratio, progress)
    progress.begin("Writing the plates", len(pages))

    def counted() -> Iterator[Any]:
        for page in pages:
            yield page
            progress.advance()

    if path.suffix.lower() == ".pdf":
        with whole_file(path) as draft:
            write_pdf(draft, counted(), title=project.path.stem)
    else:
        files = [path, *(path.with_stem(f"{path.stem}-{number}") for number in range(2, len(pages) + 1))]
        guard(project, *files)
        for file, page in zip(files, counted(), strict=True):
            with whole_file(file) as draft:
                render(page.figure(), draft, ".svg")
        if len(files) > 1:
            progress.remark(f"Each page is a file: {some([file.name for file in files])}.")
    if len(unscaled) < len(entries):
        progress.remark(f"The scale is {ratio_text(ratio)}, on {count(len(pages), 'page')} of A4.")
    if unscaled:
        progress.remark(f"These have no scale, and stand on pages without a bar: {some(unscaled)}.")
