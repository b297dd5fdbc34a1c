"""Immutable snapshots of a collection, and the edits that lead from one to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shapedesk.geometry.pose import Pose
from shapedesk.project.fields import OUTLINE, fields_in
from shapedesk.project.history import new_token, stamped, stamps_of
from shapedesk.project.item import KEYED, Item
from shapedesk.project.status import with_status

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Collection:
    """A snapshot of a project's objects and settings. It never changes, so any thread may read it."""

    items: Mapping[str, Item] = field(default_factory=dict)  # by id, in the order of import
    settings: Values = field(default_factory=dict)
    tombstones: Values = field(default_factory=dict)  # by id, what each removed object is known by

    @property
    def upright(self) -> bool:
        """Whether the objects stand the right way up, so that no method may rotate them."""
        return bool(self.settings.get("upright"))

    @property
    def pose(self) -> Pose:
        return Pose(self.upright, bool(self.settings.get("either_face")))

    def has_removed(self, id: str, item: Item) -> bool:
        """Whether this object was in the collection under `id`, and was removed."""
        return id in self.tombstones and not set(self.tombstones[id]).isdisjoint(_tombstone(item))


@dataclass(frozen=True)
class Edit:
    """A change to a project: one transaction and one step of undo.

    Parameters
    ----------
    title
        What the edit does, as the Undo menu shows it.
    changes
        New values of `Item`'s attributes, by id. Those of `columns` name only the cells that change, and a
        `status` stands for the marks that make it. A change without a `history` is recorded as a person's.
    added
        New objects. One whose id is taken is left out.
    removed
        The ids of objects to remove.
    settings
        The project's settings by name. Each is any JSON value, and None removes it.
    expected
        By id, the revision that a change was computed from. It is dropped if the object was edited since.
    tombstones
        What removed objects are known by, where that does not follow from `removed` and `added`.
    """

    title: str
    changes: Mapping[str, Values] = field(default_factory=dict)
    added: tuple[Item, ...] = ()
    removed: tuple[str, ...] = ()
    settings: Values = field(default_factory=dict)
    expected: Mapping[str, int] = field(default_factory=dict)
    tombstones: Values = field(default_factory=dict)

    @property
    def when_done(self) -> str:
        """A sentence that says it was made. The title alone would read as an instruction."""
        return f"Done: {self.title[:1].lower()}{self.title[1:]}."

    @classmethod
    def of(cls, title: str, ids: Iterable[str], **values: Any) -> "Edit":
        """Make an edit that gives several objects the same values.

        Parameters
        ----------
        title
            What the edit does.
        ids
            The objects to change.
        **values
            New values of `Item`'s attributes, such as ``note="rim only"``.

        Returns
        -------
        Edit
            Nothing changes until it is given to `Project.apply`.
        """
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
    """The collection after an edit, and the step that was made."""
    items = dict(collection.items)
    removed = tuple(items.pop(id) for id in edit.removed if id in items)
    added = tuple(item for item in edit.added if items.setdefault(item.id, item) is item)
    changes, before, token = {}, {}, new_token(by_hand=True)
    for id, values in edit.changes.items():
        item = items.get(id)
        if item is None or edit.expected.get(id, item.revision) != item.revision:
            continue
        new, old = differences(item, values)
        if not new:
            continue
        items[id] = revised = item.revised(new)
        if "history" in values:
            new.setdefault("history", {})
            old.setdefault("history", {})
        else:  # and taking it back is one more change, since a colleague may have seen this one by then
            new["history"] = stamped(item, revised, fields_in(new), token)
            vars(revised)["history"] = {**item.history, **new["history"]}
        changes[id], before[id] = new, old

    settings, new_settings, old_settings = _updated(collection.settings, edit.settings)
    affected = {item.id: _tombstone(item) for item in removed} | dict.fromkeys(item.id for item in added)
    affected |= edit.tombstones
    tombstones, new_tombstones, old_tombstones = _updated(collection.tombstones, affected)
    # Undoing an import leaves no tombstones, so that it can be made again.
    old_tombstones |= {item.id: collection.tombstones.get(item.id) for item in added}
    new_tombstones |= {item.id: tombstones.get(item.id) for item in removed}

    expected = {id: revision for id, revision in edit.expected.items() if id in changes}
    gone, come = (tuple(item.id for item in each) for each in (removed, added))
    done = Edit(edit.title, changes, added, gone, new_settings, expected, new_tombstones)
    undo = Edit(edit.title, before, removed, come, old_settings, {}, old_tombstones)
    return Collection(items, settings, tombstones), Step(done, undo)


def differences(item: Item, values: Values) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the values that differ from the object's, and the object's own in their place."""
    new, old = {}, {}
    if "status" in values:
        values = {name: value for name, value in values.items() if name != "status"} | with_status(
            values["status"]
        )
    for name, value in values.items():
        present = getattr(item, name)
        if name in KEYED:
            if keys := [key for key, text in value.items() if present.get(key, "") != text]:
                new[name] = {key: value[key] for key in keys}
                old[name] = {key: present.get(key, "") for key in keys}
        elif present != value:
            new[name], old[name] = value, present
    return new, old


def _updated(present: Values, given: Values) -> tuple[Values, dict[str, Any], dict[str, Any]]:
    """The mapping with the given values, those of them that were new, and the ones that they replaced."""
    new = {name: value for name, value in given.items() if present.get(name) != value}
    if not new:
        return present, {}, {}
    kept = {name: value for name, value in {**present, **new}.items() if value is not None}
    return kept, new, {name: present.get(name) for name in new}


def _tombstone(item: Item) -> list[str]:
    """What identifies a removed object: to a file, and to another copy of the project."""
    return [item.origin, stamps_of(item, OUTLINE)[0]]
