"""Objects and edits as SQL rows."""

import json
from collections.abc import Callable
from dataclasses import asdict, fields
from sqlite3 import Connection
from typing import Any

import numpy as np

from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.project.edit import Collection, Edit
from shapedesk.project.item import Item, LabelSource, Photo, Status

_COLUMNS = [each.name for each in fields(Item) if each.name != "outline"]
_NAMES = ", ".join(f'"{name}"' for name in _COLUMNS)

_STORE: dict[str, Callable[[Any], Any]] = {
    "photo": lambda photo: photo and json.dumps(asdict(photo)),
    "reasons": json.dumps,
    "columns": lambda columns: json.dumps(dict(columns)),
}
_LOAD: dict[str, Callable[[Any], Any]] = {
    "photo": lambda text: text and Photo(**json.loads(text)),
    "reasons": lambda text: tuple(json.loads(text)),
    "columns": json.loads,
    "status": Status,
    "label_source": LabelSource,
}


def read_collection(db: Connection) -> Collection:
    items = {}
    query = f"SELECT closed, landmarks, points, {_NAMES} FROM objects JOIN outlines USING (id) ORDER BY objects.rowid"
    for closed, landmarks, points, *row in db.execute(query):
        values = dict(zip(_COLUMNS, row, strict=True))
        for name, load in _LOAD.items():
            values[name] = load(values[name])
        marks = tuple(Landmark(*each) for each in json.loads(landmarks))
        outline = Outline(np.frombuffer(points, "<f8").reshape(-1, 2), bool(closed), marks)
        items[values["id"]] = Item(outline=outline, **values)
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
            _write_outline(db, item.id, item.outline)
    for id, values in edit.changes.items():
        names = [name for name in values if name in _COLUMNS]
        assignments = "".join(f'"{name}" = ?, ' for name in names)
        updated = db.execute(
            f"UPDATE objects SET {assignments}revision = revision + 1 WHERE id = ? AND revision = coalesce(?, revision)",
            [*(_stored(name, values[name]) for name in names), id, edit.expected.get(id)],
        )
        if updated.rowcount and "outline" in values:
            _write_outline(db, id, values["outline"])
    for name, value in edit.settings.items():
        db.execute("DELETE FROM settings WHERE name = ?", (name,))
        if value is not None:
            db.execute("INSERT INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _stored(name: str, value: Any) -> Any:
    return _STORE[name](value) if name in _STORE else value


def _write_outline(db: Connection, id: str, outline: Outline) -> None:
    row = (id, outline.closed, json.dumps(outline.landmarks), outline.points.astype("<f8").tobytes())
    db.execute("INSERT OR REPLACE INTO outlines VALUES (?, ?, ?, ?)", row)
