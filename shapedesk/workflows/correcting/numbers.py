"""The numbers of the objects on one page, which end their ids."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import nfc
from shapedesk.extraction.pipeline import Extraction
from shapedesk.project.edit import Collection, Edit
from shapedesk.project.fields import OUTLINE, digest
from shapedesk.project.history import new_token, stamps_of
from shapedesk.project.item import UNSURE, Item, Review
from shapedesk.project.project import Project
from shapedesk.workflows.columns import moved_proposals
from shapedesk.workflows.correcting.numbered_cells import under_new_number

_ID = "id"  # in an object's history: the ids that it has had
_LONGEST = 40


def split_id(item: Item) -> tuple[str, str]:
    """The name of an object's page, and its number there. The one object of a picture may have none."""
    stem = nfc(PurePosixPath(item.photo.path).stem) if item.photo else item.id
    if named := re.fullmatch(rf"((?:.*/)?{re.escape(stem)}(?:-p(?:age)?\d+)?)(?:-(.+))?", item.id, re.DOTALL):
        return named[1], named[2] or ""
    page, _, number = item.id.rpartition("-")  # the file has been renamed since
    return (page, number) if page else (number, "")


def id_with_number(item: Item, number: str) -> str:
    """The id that an object would have under a typed number."""
    number = " ".join(nfc(number).split())
    if not (0 < len(number) <= _LONGEST and number.isprintable()):
        raise ShapedeskError(f"A number has from 1 to {_LONGEST} letters or figures, such as 7 or 12a.")
    return f"{split_id(item)[0]}-{number}"


def free_id(collection: Collection, beside: Item) -> str:
    """An id for one more object on a page, with the lowest number that none has, or was removed with."""
    living = {stamps_of(each, OUTLINE)[0] for each in collection.items.values() if each.photo == beside.photo}
    removed = {id for id, (_, *stamps) in collection.tombstones.items() if living.isdisjoint(stamps)}
    page, own = split_id(beside)
    ids = (f"{page}-{number}" for number in count(1 if own else 2))
    return next(id for id in ids if id not in collection.items and id not in removed)


def renumber(
    project: Project, id: str, new: str, swaps: bool = False, traced: Extraction | None = None
) -> Edit:
    """The edit that gives an object a new id. One that is taken is refused, unless it `swaps`.

    The import's doubts about the old number go, if `traced` gives the quality of the outline alone.
    """
    item = (collection := project.latest).items[id]
    if traced and traced.outline == item.outline:
        is_flagged_for_it = item.review == Review.FLAGGED and UNSURE in split_id(item)[1]
        review = Review.UNREVIEWED if is_flagged_for_it else item.review
        item = replace(item, quality=float(traced.quality), reasons=tuple(traced.reasons), review=review)
        collection = replace(collection, items={**collection.items, id: item})
    holder = collection.items.get(new)
    if holder and (not swaps or holder.photo != item.photo):
        raise ShapedeskError(f"{new} is taken. Choose another number.")
    moved = {id: under_new_number(project, item, holder)}
    if holder:
        moved[new] = under_new_number(project, holder, item)
    collection = replace(collection, items={**collection.items, **moved})
    if holder:
        return with_ids(collection, {id: new, new: id}, f"Swap the numbers of {id} and {new}")
    return with_ids(collection, {id: new}, f"Renumber {id} as {new}")


def with_ids(
    collection: Collection, ids: Mapping[str, str], title: str, histories: Mapping[str, str] | None = None
) -> Edit:
    """The edit that moves objects to new ids, with all that they have. `histories` are a colleague's."""
    items, token = collection.items, new_token(by_hand=True)
    revision = 1 + max(items[id].revision for id in ids)  # so that two which swap are seen to change
    moved = []
    for id, new in ids.items():
        item = items[id]
        history = histories[id] if histories else " ".join([*_ids_of(item), digest(new) + token])
        copy_of = ids.get(item.copy_of, item.copy_of)
        moved.append(
            replace(item, id=new, copy_of=copy_of, history={**item.history, _ID: history}, revision=revision)
        )
    copies = {
        id: {"copy_of": ids[each.copy_of]}
        for id, each in items.items()
        if each.copy_of in ids and id not in ids
    }
    # What was removed from under a new id is remembered under the old one.
    displaced = {
        id: [items[id].origin, *collection.tombstones[new][1:]]
        for id, new in ids.items()
        if new in collection.tombstones and id not in ids.values()
    }
    proposals = moved_proposals(collection.settings, ids)
    return Edit(title, copies, tuple(moved), tuple(ids), proposals, tombstones=displaced)


def align(ours: Collection, theirs: Collection) -> tuple[Collection, dict[str, Item]]:
    """Their copy of a project under our ids, and by our id each object that only they have renumbered."""
    both = (*ours.items.values(), *theirs.items.values())
    pages = {item.origin for item in both if _ID in item.history}
    on_page = defaultdict(list)
    for item in ours.items.values():
        on_page[item.origin].append(item)
    removed = {stamp: id for id, (_, *stamps) in ours.tombstones.items() for stamp in stamps}

    ids, renumbered = {}, {}
    for item in (each for each in theirs.items.values() if each.origin in pages):
        past = set(stamps_of(item, OUTLINE))
        if mine := next(
            (each for each in on_page[item.origin] if past.intersection(stamps_of(each, OUTLINE))), None
        ):
            ids[item.id] = mine.id
            if item.id != mine.id and set(_ids_of(mine)) < set(_ids_of(item)):
                renumbered[mine.id] = item
        elif gone := removed.get(stamps_of(item, OUTLINE)[0]):
            ids[item.id] = gone
    items: dict[str, Item] = {}
    for item in theirs.items.values():
        id = ids.get(item.id, item.id)
        while item.origin in pages and item.id not in ids and (id in ids.values() or id in items):
            id += "b"  # another object has that number here
        items[id] = replace(item, id=id) if id != item.id else item
    tombstones = {id: each for id, each in theirs.tombstones.items() if id not in items}
    return replace(theirs, items=items, tombstones=tombstones), renumbered


def take_numbers(collection: Collection, renumbered: Mapping[str, Item], title: str) -> Edit:
    """The edit that gives objects a colleague's numbers, but for those that are taken here."""
    ids = {id: item.id for id, item in renumbered.items() if id in collection.items}
    while blocked := [id for id, new in ids.items() if new in collection.items and new not in ids]:
        ids = {id: new for id, new in ids.items() if id not in blocked}
    histories = {id: renumbered[id].history[_ID] for id in ids}
    return with_ids(collection, ids, title, histories) if ids else Edit(title)


def _ids_of(item: Item) -> list[str]:
    return item.history.get(_ID, "").split() or [digest(item.id)]
