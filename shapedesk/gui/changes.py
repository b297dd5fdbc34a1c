"""What differs between two moments of a collection."""

from dataclasses import dataclass, fields
from operator import attrgetter

from shapedesk.project.edit import Collection
from shapedesk.project.item import Item

MEMBERS = "members"
_UNSEEN = ("revision", "history", "bases")
_FIELDS = [*(each.name for each in fields(Item) if each.name not in _UNSEEN), "included", "whole"]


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
    after = [now for id, now in new.items.items() if old.items.get(id, now).revision != now.revision]
    before = [old.items[now.id] for now in after]
    ids.update(now.id for now in after)
    for name in _FIELDS:
        if list(map(attrgetter(name), before)) != list(map(attrgetter(name), after)):
            names.add(name)
    names.update(
        name for name in {*old.settings, *new.settings} if old.settings.get(name) != new.settings.get(name)
    )
    return Changes(frozenset(ids), frozenset(names))
