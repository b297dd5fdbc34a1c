"""Add, edit and remove the catalogue's columns."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from shapedesk.core.errors import ShapedeskError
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
    changes = {id: _with(item, {name: ""}) for id, item in project.items.items() if name in item.columns}
    kept = [each for each in _added(project) if each != name]
    return Edit(f"Remove the column {name}", changes, settings={"columns": kept or None})


def set_cells(project: Project, ids: Iterable[str], name: str, text: str) -> Edit:
    return Edit(f"Edit {name}", {id: _with(project.item(id), {name: text.strip()}) for id in ids})


def classes_from_column(project: Project, name: str) -> Edit:
    """Objects whose cell is empty keep the class that they have."""
    texts = {id: item.columns[name] for id, item in project.items.items() if name in item.columns}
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
        changes[id] = _with(item, {name: parts[at].strip() for at, name in names.items() if at < len(parts)})
    return Edit("Split file names into columns", changes)


def _added(project: Project) -> list[str]:
    return project.settings.get("columns", [])


def _with(item: Item, cells: Mapping[str, str]) -> dict[str, dict[str, str]]:
    return {"columns": {name: text for name, text in {**item.columns, **cells}.items() if text}}
