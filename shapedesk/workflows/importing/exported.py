"""Read back a table of objects that shapedesk exported, after a spreadsheet has had it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import folded
from shapedesk.formats import dates, numbers
from shapedesk.project.fields import CLASS, COLUMN, NOTE, STATUS, text_of
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.sources import ExportSource, id_letters
from shapedesk.workflows.importing.join import Join
from shapedesk.workflows.importing.matching import Objects
from shapedesk.workflows.measurements import unit_of
from shapedesk.workflows.object_table import FINGERPRINT, IMAGE, OWN, catalogue_name
from shapedesk.workflows.specimen_table import (
    SEPARATOR,
    VIEW_IDS,
    class_of,
    is_specimen_column,
    joined,
)
from shapedesk.workflows.specimens import view_groups

_DAY_AND_MONTH = re.compile(r"\d{1,4}[-/.]\d\d?|\d\d?[-/.]\d{4}")  # which a spreadsheet takes for a date
_AS_DATE = re.compile(
    r"\d\d?[-. ]+[^\W\d]{3,4}\.?|[^\W\d]{3,4}[-. ]+\d\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d-\d\d"
)


def refuse_specimen_table(join: Join, project: Project) -> None:
    """Refuse a table with a row for each specimen, whose cells would all go to one of its views."""
    if FINGERPRINT not in join.names and (_has_specimen_columns(join) or _has_joined_cells(join, project)):
        raise ShapedeskError(
            f"{join.sheet.place} has one row for each specimen, with the cells of its views combined, so it "
            "cannot be imported. To edit objects in a spreadsheet, export them with a row for each view."
        )


def fields_of(join: Join, items: Collection[Item]) -> dict[str, int]:
    fields, units = {}, set(map(unit_of, items))
    for at, name in enumerate(join.names):
        if name in (STATUS, NOTE):
            fields[name] = at
        elif own := catalogue_name(name, join.names, units):
            fields[COLUMN + own] = at
        elif (
            IMAGE in join.names[:at]
            and any(name in item.columns for item in items)
            and f"{name}{OWN}" not in join.names
        ):
            fields[COLUMN + name] = at  # it was exported before shapedesk had a column of that name
    return fields


def objects_of(join: Join, items: Mapping[str, Item]) -> Objects:
    """Each row's object, by its fingerprint or image if a spreadsheet has turned an id like 007 into 7."""
    by_letters, by_image = defaultdict(list), defaultdict(list)
    for id, item in items.items():
        by_letters[id_letters(id)].append(id)
        by_image[item.photo.path if item.photo else ""].append(id)
    width, objects = len(id_letters("")), []
    for (_, cells), fingerprint, image in zip(
        join.rows, _cells(join, FINGERPRINT), _cells(join, IMAGE), strict=True
    ):
        cell = cells[join.id_column]
        known = by_letters.get(fingerprint[:width]) or (by_image.get(image, []) if image else [])
        if len(known) == 1 and (cell not in items or _is_respelt(known[0], cell)):
            objects.append(known)
        else:
            objects.append([cell] if cell in items else join.ids(cells)[:1] * (len(join.ids(cells)) == 1))
    return objects


def fingerprints(join: Join, objects: Objects) -> dict[str, str]:
    """Each object's fingerprint, by id. One that was sorted or copied to another's row is left out."""
    rows = zip(objects, _cells(join, FINGERPRINT), strict=True)
    return {id: text for ids, text in rows for id in ids if text.startswith(id_letters(id))}


def without_respellings(
    source: ExportSource, item: Item, texts: Mapping[str, str], written: Mapping[str, str]
) -> dict[str, str]:
    """The cells, with any that a spreadsheet has only reformatted put back as they were exported.

    `written` has the file's own spelling of numbers and dates.
    """
    restored = {}
    for field, text in texts.items():
        present = text_of(item, field)
        if field in written and source.was_exported(item.id, field, written[field]):
            text = written[field]
        elif source.was_exported(item.id, field, present) and not source.was_exported(item.id, field, text):
            is_same = folded(text) == folded(present) if field == CLASS else False
            text = present if is_same or _is_respelt(present, text) else text
        restored[field] = text
    return restored


def _has_specimen_columns(join: Join) -> bool:
    computed = join.names[: join.names.index(IMAGE)] if IMAGE in join.names else join.names
    return any(map(is_specimen_column, computed)) if join.is_export else {"id", VIEW_IDS} <= set(computed)


def _has_joined_cells(join: Join, project: Project) -> bool:
    """Whether a cell lists those of several views, which tells even once the computed columns are deleted."""
    rows = [(join.ids(cells), {cell for cell in cells if SEPARATOR in cell}) for _, cells in join.rows]
    if not any(listing for _, listing in rows):
        return False
    joined_cells: dict[str, set[str]] = {}
    for ids in view_groups(project):
        views = list(map(project.item, ids))
        own = [(view.label or "", view.note, *view.columns.values()) for view in views]
        names = {name for view in views for name in view.columns}
        texts = {class_of(views), joined(view.note for view in views)}
        texts |= {joined(view.columns.get(name, "") for view in views) for name in names}
        joined_cells |= dict.fromkeys(ids, texts.difference(*own))
    return any(listing & joined_cells.get(id, set()) for ids, listing in rows for id in ids)


def _is_respelt(exported: str, text: str) -> bool:
    """Whether a spreadsheet writes this when it has opened and saved that: 7 for 007, or 01-Feb for 1-2."""
    if exported == text:
        return True
    if (number := numbers.quantity(exported)) and (spelt := numbers.readings(text)):
        for each in map(numbers.quantity, spelt.values()):
            is_rounded = each and "E+" in text and abs(each.value - number.value) <= 0.01 * abs(number.value)
            if is_rounded or (each == number and not re.search(r"^0\d|[.,]\d*0$", text)):
                return True
    if days := set(dates.readings(exported).values()):
        return not days.isdisjoint(dates.readings(text).values())
    return bool(_DAY_AND_MONTH.fullmatch(exported) and _AS_DATE.fullmatch(text))


def _cells(join: Join, name: str) -> list[str]:
    at = join.names.index(name) if name in join.names else None
    return ["" if at is None else cells[at] for _, cells in join.rows]
