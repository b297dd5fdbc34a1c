"""A collection as it stands at one moment, and the edits that lead from one moment to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shapedesk.project.item import Item

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Collection:
    """Never changed in place, so any thread may read it."""

    items: Mapping[str, Item] = field(default_factory=dict)  # by id, in the order of import
    settings: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Edit:
    """One transaction and one step of undo.

    `changes` gives new values of `Item` fields by id. A change that took time to compute names the
    revision that it started from in `expected`, and is dropped if the object was edited meanwhile.
    A setting is any JSON value, and None removes it.
    """

    title: str
    changes: Mapping[str, Values] = field(default_factory=dict)
    added: tuple[Item, ...] = ()
    removed: tuple[str, ...] = ()
    settings: Values = field(default_factory=dict)
    expected: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, title: str, ids: Iterable[str], **values: Any) -> "Edit":
        """Give several objects the same values."""
        return cls(title, dict.fromkeys(ids, values))

    @property
    def ids(self) -> set[str]:
        return {*self.changes, *self.removed, *(item.id for item in self.added)}

    def __bool__(self) -> bool:
        return bool(self.changes or self.added or self.removed or self.settings)


@dataclass(frozen=True)
class Step:
    """The part of an edit that took effect, and the edit that takes it back."""

    done: Edit
    undo: Edit


def applied(collection: Collection, edit: Edit) -> tuple[Collection, Step]:
    items = dict(collection.items)
    removed = tuple(items.pop(id) for id in edit.removed if id in items)
    added = tuple(item for item in edit.added if items.setdefault(item.id, item) is item)
    changes, before = {}, {}
    for id, values in edit.changes.items():
        item = items.get(id)
        if item is None or edit.expected.get(id, item.revision) != item.revision:
            continue
        if new := {name: value for name, value in values.items() if getattr(item, name) != value}:
            changes[id] = new
            before[id] = {name: getattr(item, name) for name in new}
            items[id] = item.revised(new)

    old = collection.settings
    settings = {name: value for name, value in edit.settings.items() if old.get(name) != value}
    kept = {name: value for name, value in {**old, **settings}.items() if value is not None}

    expected = {id: revision for id, revision in edit.expected.items() if id in changes}
    done = Edit(edit.title, changes, added, tuple(item.id for item in removed), settings, expected)
    undo = Edit(
        edit.title, before, removed, tuple(item.id for item in added), {n: old.get(n) for n in settings}
    )
    return Collection(items, kept), Step(done, undo)
