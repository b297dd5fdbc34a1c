"""What a catalogue said of a number, which does not follow an object to another number."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from shapedesk.core.errors import ShapedeskError
from shapedesk.formats.column_types import numbers_in
from shapedesk.project.edit import Collection
from shapedesk.project.fields import CLASS, COLUMN, OUTLINE, SCALE, digest, fields_of, text_of, values_of
from shapedesk.project.history import new_token, stamped
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.project import Project
from shapedesk.project.sources import FILES, FileSource
from shapedesk.workflows.correcting.scale import sizes_of
from shapedesk.workflows.part_column import with_part_of_cell

# A base that no cell has, so that whatever the catalogue says next is news, even a value that the object had.
_UNHEARD = digest("\0")


def under_new_number(project: Project, item: Item, holder: Item | None) -> Item:
    """The object without what the row of its number gave it, and with that of the `holder` of its next.

    That is its class and cells, and a part or a scale that followed from them. What a person typed stays.
    """
    after = follower = _with_cells(project.latest, item, holder)
    with suppress(ShapedeskError):  # it cannot be that part, or its picture is missing
        follower = with_part_of_cell(project, item, follower)
    follower = _with_scale_of_cell(item, follower)
    changed = [field for field in fields_of() if text_of(after, field) != text_of(follower, field)]
    return _with_fields(after, follower, changed)


def _with_scale_of_cell(before: Item, item: Item) -> Item:
    """A scale came from a cell if it makes some measurement exactly that number."""
    changed = [name for name, text in before.columns.items() if text != item.columns.get(name)]
    if not (changed and before.scale and before.scale == item.scale):
        return item
    for name, (what, extent) in product(changed, sizes_of(before).items()):
        if (old := _length(before, name)) and math.isclose(old, extent * before.scale, rel_tol=1e-9):
            new, now = _length(item, name), sizes_of(item).get(what)
            return item.revised({"scale": new / now} if new and now else {"scale": None, "unit": ""})
    return item


def _length(item: Item, column: str) -> float | None:
    """A cell, in the object's own unit."""
    with suppress(ShapedeskError):
        lengths, _ = numbers_in([item.columns.get(column, "")], column, item.unit)
        return next((each for each in lengths.values() if each > 0), None)
    return None


def _with_cells(collection: Collection, item: Item, holder: Item | None) -> Item:
    blank = Item(item.id, item.outline)
    for source in _catalogues_by_number(collection, item):
        fields = _given(source, item)
        item = _with_fields(item, blank, fields)
        item = item.revised(source.with_base(item, dict.fromkeys(fields, _UNHEARD)))
    if not holder:
        return item
    for source in _catalogues_by_number(collection, holder):
        fields = [field for field in _given(source, holder) if not source.is_by_hand(item, field)]
        item = _with_fields(item, holder, fields)
        item = item.revised(source.with_base(item, {field: source.digest(holder, field) for field in fields}))
    return item


def _catalogues_by_number(collection: Collection, item: Item) -> list[FileSource]:
    """Those that describe the object, but for any that says the same of all on its page, as by file name."""
    others = [each for each in collection.items.values() if each.photo == item.photo and each.id != item.id]
    files = collection.settings.get(FILES, {})
    sources = (FileSource(key, key) for key in item.bases if key in files and not files[key]["export"])
    return [
        source
        for source in sources
        if OUTLINE not in (said := source.last_given(item))
        and any(source.last_given(other) != said for other in others)
    ]


def _given(source: FileSource, item: Item) -> list[str]:
    """The fields that are still as the catalogue gave them."""
    return [
        field
        for field, base in source.last_given(item).items()
        if field.startswith(COLUMN)
        or field == SCALE
        or (field == CLASS and item.label_source == LabelSource.CATALOGUE)
        if base == source.digest(item, field) and not source.is_by_hand(item, field)
    ]


def _with_fields(item: Item, giver: Item, fields: Sequence[str]) -> Item:
    after = item.revised(values_of(giver, fields))
    return after.revised({"history": stamped(item, after, fields, new_token(by_hand=False))})
