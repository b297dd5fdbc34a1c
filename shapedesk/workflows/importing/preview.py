"""What an import would bring, for the window to show before it starts."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_documents_path

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.images import is_document
from shapedesk.formats.options import ReadOptions
from shapedesk.formats.readers import read_file, readers_of
from shapedesk.formats.readers.table_layout import layout_of
from shapedesk.formats.tables import glance_at_sheets
from shapedesk.project.project import SUFFIX
from shapedesk.workflows.importing.survey import Survey, survey

_FILES_LOOKED_INTO = 20


@dataclass
class Preview:
    survey: Survey  # with every PDF and SVG file
    catalogues: list[Path] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)  # of the outline tables' other columns
    has_outlines: bool = False
    has_scales: bool = False

    @property
    def pictures(self) -> list[Path]:
        return [found.path for found in self.survey.photographs]

    @property
    def is_of_documents(self) -> bool:
        """Whether PDF or SVG files are what is meant, and not some report that lies among other things."""
        documents = [found for found in self.survey.photographs if is_document(found.path)]
        return any(found.named for found in documents) or (
            2 * len(documents) > len(self.pictures) and not self.has_outlines
        )


def preview(paths: Sequence[Path], progress: Progress = QUIET) -> Preview:
    found = Preview(survey(paths, progress, takes=is_document))
    has_photographs = bool(found.survey.without_documents().photographs)
    unnamed = [each for each in found.survey.data if not each.named][:_FILES_LOOKED_INTO]
    for each in [each for each in found.survey.data if each.named] + unnamed:
        is_wanted = each.named or not has_photographs
        readers = readers_of(each.path)
        with suppress(ShapedeskError):  # the import itself says what is wrong, or asks
            if readers[0].name == "table":
                if is_wanted:
                    _look_into_table(each.path, each.named, found)
                continue
            is_wanted |= readers[0].unasked_outlines
            try:
                contents = read_file(each.path, ReadOptions(), progress)
            except Ambiguous:
                found.has_outlines |= is_wanted
                continue
            found.has_scales |= any(record.scale for record in contents.outlines + contents.scales)
            found.has_outlines |= is_wanted and bool(contents.outlines)
    return found


def _look_into_table(path: Path, is_named: bool, found: Preview) -> None:
    """Add what a table's first rows show to the preview. The rest is not read, since it may be large."""
    sheets = glance_at_sheets(path)
    if layouts := [layout for sheet in sheets if (layout := layout_of(sheet))]:
        found.has_outlines = True
        for layout in layouts:
            coordinates = {column for point in layout.points for column in point}
            names = [name for column, name in enumerate(layout.header) if name and column not in coordinates]
            found.headers = list(dict.fromkeys(found.headers + names))
    elif is_named:
        found.catalogues.append(path)


def suggested_project(paths: Sequence[Path]) -> Path:
    """A path for a new project: beside what is imported, or in the user's documents if that is read-only."""
    first = paths[0].absolute()
    named_after = first if len(paths) == 1 else first.parent
    name = (named_after.name if named_after.is_dir() else named_after.stem) or "collection"
    folders = [named_after.parent, user_documents_path(), Path.home()]
    return next((folder for folder in folders if os.access(folder, os.W_OK)), Path.home()) / (name + SUFFIX)
