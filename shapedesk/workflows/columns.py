"""Add, edit and remove the catalogue's columns."""

import json
import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import PurePosixPath

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.core.wording import folded, some
from shapedesk.formats.column_types import ColumnType, numbers_in, standard_columns, type_of
from shapedesk.formats.dates import DAY_FIRST, MONTH_FIRST
from shapedesk.formats.numbers import COMMA, POINT
from shapedesk.project.edit import Edit, Values
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.project import Project
from shapedesk.workflows.labels import class_sizes, spellings


def column_names(project: Project) -> list[str]:
    """Those that hold a value anywhere, and those that were added by hand."""
    layouts = dict.fromkeys(map(tuple, map(attrgetter("columns"), project.items.values())))
    fullest_first = sorted(layouts, key=len, reverse=True)
    return list(dict.fromkeys([*(name for names in fullest_first for name in names), *_added(project)]))


def column_named(project: Project, name: str) -> str:
    """A catalogue column's header, from that header in any case or from its number."""
    columns = column_names(project)
    by_number = {str(number): column for number, column in enumerate(columns, 1)}
    by_header = {column.casefold(): column for column in columns}
    if found := name if name in columns else (by_number | by_header).get(name.strip().casefold()):
        return found
    advice = f"Choose one of: {some(columns, 20)}." if columns else "Import a catalogue first."
    raise ShapedeskError(f"{project.path.name} has no catalogue column called {name}. {advice}")


def column_values(project: Project, name: str) -> dict[str, str | None]:
    """Each object's cell in a column, read as a class is: in one spelling, and None if it is unknown."""
    column = column_named(project, name)
    cells = {id: item.columns.get(column, "") for id, item in project.items.items()}
    meanings = spellings(cells.values())
    return {id: meanings[cell] for id, cell in cells.items()}


def labels_in(project: Project, column: str | None = None) -> dict[str, str | None]:
    """Each object's class, or else what stands for it in `column`."""
    return (
        column_values(project, column) if column else {id: each.label for id, each in project.items.items()}
    )


def is_proposed_in(project: Project, column: str, item: Item) -> bool:
    """Whether the object's cell is still as the program proposed it."""
    return project.settings.get(_proposal(column, item.id)) == item.columns.get(column, "")


def propose(column: str | None, labels: Mapping[str, str], title: str) -> Edit:
    """Give objects classes, or cells of `column`, that are known ever after as the program's proposal."""
    if not column:
        return Edit(title, {id: {"label": labels[id], "label_source": LabelSource.ACCEPTED} for id in labels})
    proposals = {_proposal(column, id): label or None for id, label in labels.items()}
    return Edit(title, {id: {"columns": {column: labels[id]}} for id in labels}, settings=proposals)


def moved_proposals(settings: Values, ids: Mapping[str, str]) -> dict[str, str | None]:
    """The settings that carry the marks of proposed cells to the objects' new ids."""
    keys = {key: json.loads(key) for key in settings if key.startswith('["proposed"')}
    moved = {key: _proposal(column, ids[id]) for key, (_, column, id) in keys.items() if id in ids}
    return dict.fromkeys(moved) | {new: settings[key] for key, new in moved.items()}


def add_column(project: Project, name: str) -> Edit:
    if name in column_names(project):
        raise ShapedeskError(f"There is a column called {name} already.")
    return Edit(f"Add the column {name}", settings={"columns": [*_added(project), name]})


def remove_column(project: Project, name: str) -> Edit:
    changes = {id: {"columns": {name: ""}} for id, item in project.items.items() if name in item.columns}
    kept = [each for each in _added(project) if each != name]
    return Edit(f"Remove the column {name}", changes, settings={"columns": kept or None})


def set_cells(project: Project, ids: Iterable[str], name: str, text: str) -> Edit:
    cells = {name: as_stored(project, name, text)}
    return Edit.of(f"Edit {name}", [project.item(id).id for id in ids], columns=cells)


def as_stored(project: Project, name: str, text: str) -> str:
    """Typed text as a column holds it. A number or a date is read as a catalogue's would be."""
    text = text.strip()
    if type_of(name, [text, *column_cells(project, name).values()]) == ColumnType.TEXT:
        return text
    try:
        return standard_columns({name: [text]}, "")[name][0]
    except Ambiguous:
        settled = zip((POINT, COMMA), (DAY_FIRST, MONTH_FIRST), strict=True)
        readings = " or ".join(standard_columns({name: [text]}, "", *each)[name][0] for each in settled)
        raise ShapedeskError(f"{text} can be read in two ways. Type {readings}.") from None


def cell_of(item: Item, name: str) -> str:
    """An object's cell, whatever the case or the spacing of its header."""
    alike = (text for column, text in item.columns.items() if folded(column) == folded(name))
    return item.columns.get(name) or next(alike, "")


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


def _proposal(column: str, id: str) -> str:
    """The setting that holds a proposed cell."""
    return json.dumps(["proposed", column, id])


def _added(project: Project) -> list[str]:
    return project.settings.get("columns", [])
