"""Take a colleague's work back in. Whatever only they changed is taken, and what both changed is shown."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from shapedesk.formats.record import check_count
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Status
from shapedesk.project.project import Project

# A pack notes, under the identity of the project that it came from, what each object was like then.
IDENTITY = "identity"
BASES = "bases"

# The fields that are taken or left together. Each catalogue column is one more aspect.
_ASPECTS = {
    "class": ("label", "label_source"),
    "outline": ("outline", "original", "recipe", "placement", "quality", "reasons"),
    "status": ("status",),
    "note": ("note",),
    "scale": ("scale", "unit"),
    "group": ("group",),
}
_COLUMN = "column "


@dataclass(frozen=True)
class Difference:
    aspect: str
    mine: Item
    theirs: Item

    def words(self) -> tuple[str, str]:
        """What each side has."""
        if self.aspect == "outline":
            return "your outline", "their outline"
        return _said(self.mine).get(self.aspect, "nothing"), _said(self.theirs).get(self.aspect, "nothing")


@dataclass
class MergePlan:
    added: list[Item] = field(default_factory=list)
    taken: list[Difference] = field(default_factory=list)
    conflicts: list[Difference] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)  # ids that mean another object in their project

    def edit(self, theirs_wins: Iterable[Difference] = ()) -> Edit:
        """Other conflicts stay as they are here."""
        changes: dict[str, dict[str, Any]] = {}
        expected = {}
        for each in [*self.taken, *theirs_wins]:
            values = changes.setdefault(each.mine.id, {})
            expected[each.mine.id] = each.mine.revision
            if each.aspect in _ASPECTS:
                values |= {name: getattr(each.theirs, name) for name in _ASPECTS[each.aspect]}
            else:
                name = each.aspect.removeprefix(_COLUMN)
                columns = {**values.get("columns", each.mine.columns), name: each.theirs.columns.get(name)}
                values["columns"] = {name: text for name, text in columns.items() if text}
        return Edit("Merge a colleague's work", changes, tuple(self.added), expected=expected)


def plan_merge(project: Project, other: Project) -> MergePlan:
    base = other.settings.get(BASES, {}).get(project.settings.get(IDENTITY), {})
    plan = MergePlan()
    for id, theirs in other.items.items():
        mine = project.items.get(id)
        if mine is None:
            if id not in base:  # or else it was removed here, on purpose
                photo = theirs.photo and replace(
                    theirs.photo, path=project.relative(other.locate(theirs.photo))
                )
                plan.added.append(replace(theirs, photo=photo))
        elif id not in base and _origin(mine) != _origin(theirs):
            plan.strangers.append(id)
        else:
            _compare(mine, theirs, base.get(id), plan)
    check_count(len(project.items) + len(plan.added), other.path)
    return plan


def fingerprints(project: Project) -> dict[str, dict[str, str]]:
    return {id: _said(item) for id, item in project.items.items()}


def _compare(mine: Item, theirs: Item, base: Mapping[str, str] | None, plan: MergePlan) -> None:
    here, there = _said(mine), _said(theirs)
    # Two projects with no pack between them share only that both began empty.
    then = base or {}
    for aspect in dict.fromkeys([*here, *there]):
        if there.get(aspect) in (here.get(aspect), then.get(aspect)):
            continue
        is_approved = aspect == "outline" and mine.status == Status.ACCEPTED != then.get("status")
        is_untouched_here = here.get(aspect) == then.get(aspect) and not is_approved
        (plan.taken if is_untouched_here else plan.conflicts).append(Difference(aspect, mine, theirs))


def _origin(item: Item) -> tuple[object, ...]:
    return (item.photo.digest, item.photo.page) if item.photo else (item.as_read.digest,)


def _said(item: Item) -> dict[str, str]:
    said = {
        "class": item.label,
        "outline": hashlib.sha256(f"{item.outline.digest}{item.recipe}".encode()).hexdigest()[:16],
        "status": None if item.status == Status.UNREVIEWED else str(item.status),
        "note": item.note,
        "scale": item.scale and f"{item.scale} {item.unit}",
        "group": None if item.group is None else item.group or "on its own",
        **{_COLUMN + name: text for name, text in item.columns.items()},
    }
    return {aspect: text for aspect, text in said.items() if text}
