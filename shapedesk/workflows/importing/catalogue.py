"""Merge what a catalogue, or an exported table, says of the objects."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Any

from shapedesk.core.wording import folded, some
from shapedesk.formats.column_types import standard_columns
from shapedesk.formats.tables import Sheet
from shapedesk.project.fields import CLASS, COLUMN, NOTE, STATUS, digest
from shapedesk.project.item import Item, LabelSource, Status
from shapedesk.project.sources import ExportSource, FileSource
from shapedesk.project.status import with_status
from shapedesk.workflows.importing import exported
from shapedesk.workflows.importing.join import Join, JoinReport, join_sheets
from shapedesk.workflows.importing.known_files import KnownFile
from shapedesk.workflows.importing.matching import Objects
from shapedesk.workflows.importing.namesakes import without_namesakes
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.parts import follow_part_column

FieldTexts = dict[str, dict[str, int]]  # for each field, each text given and the line that gave it


def import_catalogue(file: KnownFile, sheets: Sequence[Sheet], options: ImportOptions) -> JoinReport:
    """Merge a catalogue's sheets. Any question is raised before the first row is merged."""
    merge = file.session.merge
    joins = join_sheets(sheets, merge.items.values(), options)
    for join in joins:
        exported.refuse_specimen_table(join, file.session.project)
    objects = [_objects(file, join, options) for join in joins]
    joined = JoinReport(joins[0], objects[0])
    if not any(map(any, objects)):
        return joined
    said: dict[str, FieldTexts] = defaultdict(lambda: defaultdict(dict))
    written: dict[str, dict[str, str]] = defaultdict(dict)  # the file's own spelling of numbers and dates
    for join, ids_by_row in zip(joins, objects, strict=True):
        fields = _fields(join, merge.items.values())
        columns = _columns(file, join, fields, options)
        for row, ((line, cells), ids) in enumerate(zip(join.rows, ids_by_row, strict=True)):
            if not ids:
                joined.unmatched_rows.append(cells[join.id_column] or f"line {line}")
            for id, (name, at) in product(ids, fields.items()):
                said[id][name].setdefault(text := str(columns[name][row]), line)
                if text != cells[at] and name != CLASS:
                    written[id][name] = cells[at]
    matched = {id for ids_by_row in objects for ids in ids_by_row for id in ids}
    joined.matched, joined.unmatched_objects = len(matched), [id for id in merge.items if id not in matched]

    source = file.source
    if joined.join.is_export:
        source = ExportSource(source, exported.fingerprints(joins[0], objects[0]))
    for id, values in said.items():
        texts = _agreed(id, values, joined)
        if isinstance(source, ExportSource):
            texts = exported.without_respellings(source, merge.items[id], texts, written[id])
        elif id in written:
            _note_old_spellings(file, source, merge.items[id], written[id])
        if (status := texts.pop(STATUS, "").lower()) in set(Status):
            texts[STATUS] = status
        elif status:
            joined.problems.append(f"{id}: {status} is no status. Use one of: {', '.join(Status)}.")
        before = merge.items[id]
        merge.offer(source, before.revised(_values(texts)), list(texts))
        follow_part_column(file.session, source, before)
    return joined


def _objects(file: KnownFile, join: Join, options: ImportOptions) -> Objects:
    if join.is_export:
        return exported.objects_of(join, file.session.merge.items)
    rows = [cells for _, cells in join.rows]
    return without_namesakes(file, rows, join.id_column, join.matches, options, join.label_column)


def _fields(join: Join, items: Collection[Item]) -> dict[str, int]:
    """The column of each field that a sheet speaks of. `Site` is `site`, if the project has that."""
    if join.is_export:
        fields = exported.fields_of(join, items)
    else:
        own = {(join.id_column, "id"), (join.label_column, "class")}
        fields = {COLUMN + name: at for at, name in enumerate(join.names) if (at, name.casefold()) not in own}
    existing = {COLUMN + name for names in {tuple(item.columns) for item in items} for name in names}
    spelt = {_plain(name): name for name in sorted(existing - fields.keys())}
    fields = {name if name in existing else spelt.pop(_plain(name), name): at for name, at in fields.items()}
    return fields | ({} if join.label_column is None else {CLASS: join.label_column})


def _plain(name: str) -> str:
    return folded(name).replace("_", "")


def _columns(
    file: KnownFile, join: Join, fields: Mapping[str, int], options: ImportOptions
) -> dict[str, Sequence[str]]:
    """Each field's cells. Ids and classes are names, however like numbers they look."""
    cells: dict[str, Sequence[str]] = {name: [row[at] for _, row in join.rows] for name, at in fields.items()}
    typed = {
        name.removeprefix(COLUMN): texts
        for name, texts in cells.items()
        if name.startswith(COLUMN) and fields[name] not in (join.id_column, join.label_column)
    }
    sheet = join.sheet
    standard = standard_columns(typed, sheet.place, options.decimal, options.dates, sheet.trusts_points)
    if CLASS in cells:
        classes = file.session.classes(cells[CLASS])
        cells[CLASS] = [classes[text] or "" for text in cells[CLASS]]
    return cells | {COLUMN + name: texts for name, texts in standard.items()}


def _agreed(id: str, said: FieldTexts, joined: JoinReport) -> dict[str, str]:
    """What an object's rows agree on. An empty cell does not contradict a filled one."""
    filled = {name: {text: line for text, line in texts.items() if text} for name, texts in said.items()}
    if disputed := {name.removeprefix(COLUMN): texts for name, texts in filled.items() if len(texts) > 1}:
        name = CLASS if CLASS in disputed else next(iter(disputed))
        (one, line), (other, other_line), *_ = disputed[name].items()
        (joined.disputed_classes if name == CLASS else joined.disputed_cells).append(
            f'{id}: lines {line} and {other_line} disagree ({name} is "{one}" and "{other}"), '
            f"so its {some(list(disputed))} did not change. Mend or delete one of the rows."
        )
    return {name: next(iter(texts), "") for name, texts in filled.items() if len(texts) <= 1}


def _note_old_spellings(file: KnownFile, source: FileSource, item: Item, written: Mapping[str, str]) -> None:
    """Record the file as the source of cells that are stored as it writes them, as format 1 did."""
    same = {
        name: digest(text) for name, text in written.items() if item.columns.get(name[len(COLUMN) :]) == text
    }
    if same and not source.knows(item):
        file.session.merge.note(item.id, source.with_base(item, same))


def _values(texts: Mapping[str, str]) -> dict[str, Any]:
    cells = {name[len(COLUMN) :]: text for name, text in texts.items() if name.startswith(COLUMN)}
    values: dict[str, Any] = {"columns": cells}
    if CLASS in texts:
        values |= {"label": texts[CLASS] or None, "label_source": LabelSource.CATALOGUE}
    if NOTE in texts:
        values["note"] = texts[NOTE]
    return values | (with_status(Status(texts[STATUS])) if STATUS in texts else {})
