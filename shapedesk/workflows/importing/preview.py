"""What an import would bring, for the window to show before it starts."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_documents_path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.outline_layout import layout_of
from shapedesk.formats.tables import read_sheets
from shapedesk.formats.tps import is_tps, read_tps
from shapedesk.project.project import SUFFIX
from shapedesk.workflows.importing.survey import Survey, survey

_FILES_LOOKED_INTO = 20


@dataclass
class Preview:
    survey: Survey
    catalogues: list[Path] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)  # of the outline tables' other columns
    has_outlines: bool = False
    has_scales: bool = False
    most_curves: int = 0  # in one TPS record


def preview(paths: Sequence[Path], progress: Progress = QUIET) -> Preview:
    found = Preview(survey(paths, progress))
    unnamed = [each for each in found.survey.data if not each.named][:_FILES_LOOKED_INTO]
    for each in [each for each in found.survey.data if each.named] + unnamed:
        is_wanted = each.named or not found.survey.photographs
        if is_tps(each.path):
            with suppress(ShapedeskError):  # the import itself says what is wrong
                records = read_tps(each.path, progress=progress)
                found.has_scales |= any("SCALE" in record.values for record in records)
                if is_wanted:
                    found.has_outlines |= any(record.has_points for record in records)
                    found.most_curves = max(found.most_curves, *(len(record.curves) for record in records))
        elif is_wanted:
            _look_into_table(each.path, each.named, found)
    return found


def _look_into_table(path: Path, is_named: bool, found: Preview) -> None:
    with suppress(ShapedeskError):
        if layouts := [layout for sheet in read_sheets(path) if (layout := layout_of(sheet))]:
            found.has_outlines = True
            for layout in layouts:
                coordinates = {column for point in layout.points for column in point}
                names = [
                    name for column, name in enumerate(layout.header) if name and column not in coordinates
                ]
                found.headers = list(dict.fromkeys(found.headers + names))
        elif is_named:
            found.catalogues.append(path)


def suggested_project(paths: Sequence[Path]) -> Path:
    """Beside what is imported and named after it, or with the user's documents if that is read-only."""
    first = paths[0].absolute()
    named_after = first if len(paths) == 1 else first.parent
    name = (named_after.name if named_after.is_dir() else named_after.stem) or "collection"
    folders = [named_after.parent, user_documents_path(), Path.home()]
    return next((folder for folder in folders if os.access(folder, os.W_OK)), Path.home()) / (name + SUFFIX)
