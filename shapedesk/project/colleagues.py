"""Merge another copy of the project, such as a colleague's."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from shapedesk.project.edit import Collection
from shapedesk.project.fields import OUTLINE, fields_of, text_of
from shapedesk.project.history import stamps_of
from shapedesk.project.item import Item, Photo
from shapedesk.project.merge import Merge
from shapedesk.project.schema import roots_of_format_1
from shapedesk.project.sources import ProjectSource

_PREFIX = "colleague/"  # for their object, if another has its id here


def merge_collections(
    ours: Collection,
    theirs: Collection,
    name: str,
    relocated: Callable[[Photo], Photo] = lambda photo: photo,
    restore: bool = False,
) -> Merge:
    """Plan to take what only they changed. An object that they removed stays.

    `relocated` gives one of their photographs as this project would name it.
    """
    roots = roots_of_format_1(ours.settings, theirs.settings)
    source, merge = ProjectSource(name, roots), Merge(ours, f"Merge {name}")
    by_name = defaultdict(list)
    for item in ours.items.values():
        by_name[_without_prefix(item.id)].append(item)

    for item in theirs.items.values():
        namesakes = sorted(by_name[_without_prefix(item.id)], key=lambda each: each.id != item.id)
        mine = next((each for each in namesakes if _is_same_object(each, item, roots)), None)
        if mine and mine.photo and item.photo and mine.photo.content == item.photo.content:
            photo: Photo | None = mine.photo
        else:
            photo = item.photo and relocated(item.photo)
        if mine:
            file = item.source and (mine.source or item.source)
            same = replace(item, id=mine.id, photo=photo or mine.photo, source=file)
            if (replace(same, revision=mine.revision), same.history, same.bases) != (
                mine,
                mine.history,
                mine.bases,
            ):
                merge.offer(source, same, fields_of(mine, same))
            now = merge.items[mine.id]
            if same.silhouette and not now.silhouette and text_of(now, OUTLINE) == text_of(same, OUTLINE):
                merge.note(mine.id, {"silhouette": same.silhouette})
            continue
        id = item.id
        while id in merge.items:
            id = _PREFIX + id
        new = replace(item, id=id, photo=photo, copy_of="", revision=0)
        if item.id in roots and not restore:  # format 1 kept no tombstones
            merge.removed.append(new)
        else:
            merge.add(new, restore)
    return merge


def is_copy(ours: Collection, theirs: Collection) -> bool:
    """Whether two projects have an object in common."""
    shared = ours.items.keys() & theirs.items.keys()
    return any(_is_same_object(ours.items[id], theirs.items[id], {}) for id in shared)


def _without_prefix(id: str) -> str:
    """An id without the prefix that a merge gave it."""
    while id.startswith(_PREFIX):
        id = id.removeprefix(_PREFIX)
    return id


def _is_same_object(mine: Item, theirs: Item, roots: Mapping[str, object]) -> bool:
    shares_a_past = not set(stamps_of(mine, OUTLINE)).isdisjoint(stamps_of(theirs, OUTLINE))
    return shares_a_past or mine.origin == theirs.origin or (mine.id == theirs.id and mine.id in roots)
