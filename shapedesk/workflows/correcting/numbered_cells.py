"""What a catalogue said of a number, which does not follow an object to another number."""

from collections.abc import Sequence

from shapedesk.project.edit import Collection
from shapedesk.project.fields import CLASS, COLUMN, OUTLINE, digest, values_of
from shapedesk.project.history import new_token, stamped
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.sources import FILES, FileSource

# A base that no cell has, so that whatever the catalogue says next is news, even a value that the object had.
_UNHEARD = digest("\0")


def under_new_number(collection: Collection, item: Item, holder: Item | None) -> Item:
    """The object without the class and cells of its number, and with those of the `holder` of its next.

    What a person typed stays.
    """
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
        if field.startswith(COLUMN) or (field == CLASS and item.label_source == LabelSource.CATALOGUE)
        if base == source.digest(item, field) and not source.is_by_hand(item, field)
    ]


def _with_fields(item: Item, giver: Item, fields: Sequence[str]) -> Item:
    after = item.revised(values_of(giver, fields))
    return after.revised({"history": stamped(item, after, fields, new_token(by_hand=False))})
