"""What differs between two moments of a collection."""

from dataclasses import dataclass, fields
from operator import attrgetter

from shapedesk.project.edit import Collection
from shapedesk.project.item import Item

MEMBERS = "members"
_UNSEEN = ("revision", "history", "bases")
_FIELDS = [each.name for each in fields(Item) if each.name not in _UNSEEN]
_DERIVED = {"included": ("excluded",), "whole": ("excluded", "part")}


@dataclass(frozen=True)
class Changes:
    """`names` holds fields of `Item`, names of settings, and `members` if objects came or went."""

    ids: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()

    def touch(self, *names: str) -> bool:
        return MEMBERS in self.names or not self.names.isdisjoint(names)

    def __or__(self, other: "Changes") -> "Changes":
        return Changes(self.ids | other.ids, self.names | other.names)

    def __bool__(self) -> bool:
        return bool(self.names)


EVERYTHING = Changes(names=frozenset({MEMBERS}))


def changes_between(old: Collection, new: Collection) -> Changes:
    ids = set(old.items.keys() ^ new.items.keys())
    names = {MEMBERS} if ids else set()
    alike, read = _FIELDS, attrgetter(*_FIELDS)  # one pass over the objects, since they may be thousands
    for id, now in new.items.items():
        then = old.items.get(id, now)
        if then is not now and then.revision != now.revision:
            ids.add(id)
            if read(then) != read(now):
                alike = [name for name in alike if getattr(then, name) == getattr(now, name)]
                read = attrgetter("id", *alike)
    names.update(set(_FIELDS).difference(alike))
    for name, parts in _DERIVED.items():
        kept = (id for id in ids if id in old.items and id in new.items)
        if not names.isdisjoint(parts) and any(
            getattr(old.items[id], name) != getattr(new.items[id], name) for id in kept
        ):
            names.add(name)
    names.update(
        name for name in {*old.settings, *new.settings} if old.settings.get(name) != new.settings.get(name)
    )
    return Changes(frozenset(ids), frozenset(names))
