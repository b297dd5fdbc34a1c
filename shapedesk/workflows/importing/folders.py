"""What the folder that a photograph lies in says of its object."""

from pathlib import PurePosixPath
from typing import Any

from shapedesk.core.wording import folded, nfc
from shapedesk.project.fields import CLASS, COLUMN, EMPTY, digest
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.sources import FileSource
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.shots import Shot
from shapedesk.workflows.importing.survey import Found

_PLACE = "folder"  # noted beside the fields, since finding a moved photograph changes its path but no class


def folder_fields(intake: Intake, found: Found, label: str | None) -> dict[str, Any]:
    source = LabelSource.FOLDER if label else LabelSource.NONE
    return {"label": label, "label_source": source, "columns": intake.folder_columns(found)}


def noted_folder(source: FileSource, shot: Shot, item: Item) -> dict[str, Any]:
    return source.noting(item, {_PLACE: _folder_of(shot.photo.path)})


def sort_again(intake: Intake, source: FileSource, shot: Shot, id: str, label: str | None) -> None:
    """Moving a file to another folder sorts it again. Naming only it, or its folder, does not unsort it."""
    merge, found = intake.merge, shot.found
    item = merge.items[id]
    assert item.photo
    if not source.said(item):  # in a project of format 1, or after an outline file
        was = item.label if item.label_source == LabelSource.FOLDER else label if item.label_source else None
        said = {CLASS: digest(folded(was or "")), _PLACE: _folder_of(item.photo.path)}
        cells = {COLUMN + name: digest(item.columns.get(name, "")) for name in intake.folder_columns(found)}
        merge.note(id, source.noting(item, said | cells))
        item = merge.items[id]
    if not found.folders:
        return
    base = source.said(item).get(CLASS, EMPTY)
    around = found.path.absolute().parts[-2 - len(found.folders) : -1]
    has_moved = source.said(item).get(_PLACE) != _folder_of(shot.photo.path)
    is_still_within = base in {digest(folded(name)) for name in around}
    is_unsorted = base == EMPTY and not item.label
    if (has_moved and not is_still_within) or is_unsorted or intake.options.class_level is not None:
        fields = [CLASS]
    else:
        fields = []
    given, conflicts = folder_fields(intake, found, label), len(merge.conflicts)
    if fields or has_moved:
        merge.offer(source, item.revised(given), [*fields, *(COLUMN + name for name in given["columns"])])
    if len(merge.conflicts) == conflicts:  # or else it must come up again
        merge.note(id, noted_folder(source, shot, merge.items[id]))


def _folder_of(path: str) -> str:
    return digest(nfc(str(PurePosixPath(path).parent)))
