"""Objects and edits as SQL rows."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, fields
from sqlite3 import Connection
from typing import Any

import numpy as np

from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.project.edit import Collection, Edit
from shapedesk.project.item import Item, LabelSource, Photo, Status

_OUTLINES = ("outline", "original")
_COLUMNS = [each.name for each in fields(Item) if each.name not in _OUTLINES]
_NAMES = ", ".join(f'"{name}"' for name in _COLUMNS)

_STORE: dict[str, Callable[[Any], Any]] = {
    "photo": lambda photo: photo and json.dumps(asdict(photo)),
    "placement": json.dumps,
    "reasons": json.dumps,
    "columns": lambda columns: json.dumps(dict(columns)),
}
_LOAD: dict[str, Callable[[Any], Any]] = {
    "photo": lambda text: text and Photo(**json.loads(text)),
    "placement": lambda text: tuple(json.loads(text)),
    "reasons": lambda text: tuple(json.loads(text)),
    "columns": json.loads,
    "status": Status,
    "label_source": LabelSource,
}


def read_collection(db: Connection) -> Collection:
    outlines: dict[str, dict[str, Any]] = defaultdict(dict)
    for id, role, closed, landmarks, points in db.execute("SELECT * FROM outlines"):
        marks = tuple(Landmark(*each) for each in json.loads(landmarks))
        outlines[id][role] = Outline(np.frombuffer(points, "<f8").reshape(-1, 2), bool(closed), marks)
    items = {}
    for row in db.execute(f"SELECT {_NAMES} FROM objects ORDER BY rowid"):
        values = dict(zip(_COLUMNS, row, strict=True))
        for name, load in _LOAD.items():
            values[name] = load(values[name])
        items[values["id"]] = Item(**values, **outlines[values["id"]])
    settings = {name: json.loads(value) for name, value in db.execute("SELECT name, value FROM settings")}
    return Collection(items, settings)


def write_edit(db: Connection, edit: Edit) -> None:
    """Write only the fields that changed, so that two programs can edit one object."""
    for table in ("objects", "outlines"):
        db.executemany(f"DELETE FROM {table} WHERE id = ?", [(id,) for id in edit.removed])
    insert = (
        f"INSERT INTO objects ({_NAMES}) VALUES ({', '.join('?' * len(_COLUMNS))}) ON CONFLICT DO NOTHING"
    )
    for item in edit.added:
        if db.execute(insert, [_stored(name, getattr(item, name)) for name in _COLUMNS]).rowcount:
            _write_outlines(db, item.id, {role: getattr(item, role) for role in _OUTLINES})
    for id, values in edit.changes.items():
        names = [name for name in values if name in _COLUMNS]
        assignments = "".join(f'"{name}" = ?, ' for name in names)
        updated = db.execute(
            f"UPDATE objects SET {assignments}revision = revision + 1 "
            "WHERE id = ? AND revision = coalesce(?, revision)",
            [*(_stored(name, values[name]) for name in names), id, edit.expected.get(id)],
        )
        if updated.rowcount:
            _write_outlines(db, id, {role: values[role] for role in _OUTLINES if role in values})
    for name, value in edit.settings.items():
        db.execute("DELETE FROM settings WHERE name = ?", (name,))
        if value is not None:
            db.execute("INSERT INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _stored(name: str, value: Any) -> Any:
    return _STORE[name](value) if name in _STORE else value


def _write_outlines(db: Connection, id: str, outlines: dict[str, Outline | None]) -> None:
    for role, outline in outlines.items():
        db.execute("DELETE FROM outlines WHERE id = ? AND role = ?", (id, role))
        if outline:
            row = (
                id,
                role,
                outline.closed,
                json.dumps(outline.landmarks),
                outline.points.astype("<f8").tobytes(),
            )
            db.execute("INSERT INTO outlines VALUES (?, ?, ?, ?, ?)", row)
