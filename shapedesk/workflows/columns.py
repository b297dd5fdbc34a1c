"""Add, edit and remove the catalogue's columns."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.formats.column_types import ColumnType, numbers_in, standard_columns, type_of
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.project import Project
from shapedesk.workflows.labels import class_sizes, spellings


def column_names(project: Project) -> list[str]:
    """Those that hold a value anywhere, and those that were added by hand."""
    layouts = dict.fromkeys(tuple(item.columns) for item in project.items.values())
    fullest_first = sorted(layouts, key=len, reverse=True)
    return list(dict.fromkeys([*(name for names in fullest_first for name in names), *_added(project)]))


def add_column(project: Project, name: str) -> Edit:
    if name in column_names(project):
        raise ShapedeskError(f"There is a column called {name} already.")
    return Edit(f"Add the column {name}", settings={"columns": [*_added(project), name]})


def remove_column(project: Project, name: str) -> Edit:
    changes = {id: {"columns": {name: ""}} for id, item in project.items.items() if name in item.columns}
    kept = [each for each in _added(project) if each != name]
    return Edit(f"Remove the column {name}", changes, settings={"columns": kept or None})


def set_cells(project: Project, ids: Iterable[str], name: str, text: str) -> Edit:
    """In a column of numbers or dates, the text is read as a catalogue's would be."""
    text = text.strip()
    if type_of(name, [text, *column_cells(project, name).values()]) != ColumnType.TEXT:
        try:
            (text,) = standard_columns({name: [text]}, "")[name]
        except Ambiguous as question:
            readings = " or ".join(
                choice.preview[0].rpartition("→")[2].strip() for choice in question.choices
            )
            raise ShapedeskError(f"{text} can be read in two ways. Type {readings}.") from None
    return Edit.of(f"Edit {name}", [project.item(id).id for id in ids], columns={name: text})


def column_cells(project: Project, name: str) -> dict[str, str]:
    """The filled cells of a column, by id."""
    return {id: item.columns[name] for id, item in project.items.items() if name in item.columns}


def column_numbers(project: Project, name: str, unit: str = "") -> tuple[dict[str, float], str]:
    """The numbers in a column by id, and the one unit that they are in: `unit`, or else their commonest."""
    cells = column_cells(project, name)
    try:
        numbers, unit = numbers_in(cells.values(), name, unit)
    except Ambiguous as question:
        raise ShapedeskError(f"{question} Import its catalogue again, or mend the cell.") from None
    return {id: numbers[cell] for id, cell in cells.items() if cell in numbers}, unit


def classes_from_column(project: Project, name: str) -> Edit:
    """Objects whose cell is empty keep the class that they have."""
    texts = column_cells(project, name)
    classes = spellings(texts.values(), class_sizes(project))
    changes = {
        id: {"label": classes[text], "label_source": LabelSource.CATALOGUE} for id, text in texts.items()
    }
    return Edit(f"Take classes from {name}", changes)


def name_parts(item: Item, separators: str) -> list[str]:
    """The file's name, or else the id, cut at each of the characters in `separators`."""
    name = PurePosixPath(item.photo.path).stem if item.photo else item.id
    return re.split(f"[{re.escape(separators)}]", name) if separators else [name]


def split_names(project: Project, separators: str, names: Mapping[int, str]) -> Edit:
    """Make columns from parts of the file names. `names` gives the column of each wanted part, from 0."""
    changes = {}
    for id, item in project.items.items():
        parts = name_parts(item, separators)
        changes[id] = {"columns": {name: parts[at].strip() for at, name in names.items() if at < len(parts)}}
    return Edit("Split file names into columns", changes)


def _added(project: Project) -> list[str]:
    return project.settings.get("columns", [])
