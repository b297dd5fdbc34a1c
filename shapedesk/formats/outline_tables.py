"""Outlines in tables: a row for each point (long), or a row for each object (wide)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile, groupby, islice, zip_longest
from pathlib import Path

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.limits import MAX_POINTS
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.cells import AmbiguousNumber, clean, is_missing, numbers, word
from shapedesk.formats.outline_layout import Layout
from shapedesk.formats.record import Record, check_count
from shapedesk.formats.spreadsheets import csv_line
from shapedesk.formats.tables import Row, Sheet
from shapedesk.formats.writing import whole_file

_CELLS_AT_ONCE = 20_000
_MOST_TEXTS = 20  # enough to tell that a column changes from point to point


def read_records(sheet: Sheet, layout: Layout, progress: Progress = QUIET) -> list[Record]:
    if layout.possible_ids:
        raise ShapedeskError(
            f"{sheet.place} has no column headed id. Say which of these names the object (--id-column): "
            f"{', '.join(layout.possible_ids)}."
        )
    read = _read_wide if layout.is_wide else _read_long
    return read(sheet, layout, _chunks(sheet, layout, progress))


def write_outline_table(path: Path, records: Sequence[Record], progress: Progress = QUIET) -> None:
    """`id,class,x,y`, with numbers that read back exactly."""
    progress.begin("Writing outlines", len(records))
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write("id,class,x,y\r\n")
        for record in records:
            name = csv_line([record.id, record.label])
            file.write("".join([f"{name},{x!r},{y!r}\r\n" for x, y in record.points.tolist()]))
            progress.advance()


@dataclass(slots=True)
class _Gathered:
    """An object's rows so far. They need not stand together."""

    line: int
    pieces: list[np.ndarray] = field(default_factory=list)
    count: int = 0
    cells: dict[int, dict[str, None]] = field(
        default_factory=dict
    )  # the different texts in its other columns
    problem: str = ""


class _Chunk:
    """Some rows, turned into columns so that they can be read a column at a time."""

    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self.lines = [line for line, _ in rows]
        self.columns = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
        self.columns += [("",) * len(rows)] * (len(layout.header) - len(self.columns))
        self.numeric = [column for point in layout.points for column in point]
        cells = list(chain.from_iterable(self.columns[column] for column in self.numeric))
        self.values = numbers(cells).reshape(len(self.numeric), len(rows)).T

    def not_a_number(self, row: int, column: int) -> str:
        cell = self.columns[column][row].strip()
        found = f'"{cell[:40]}"' if cell else "an empty cell"
        return f"line {self.lines[row]} has {found} where a number should be."


def _chunks(sheet: Sheet, layout: Layout, progress: Progress) -> Iterator[_Chunk]:
    rows = dropwhile(lambda row: row[0] < layout.first_line, sheet.rows())
    while some := list(islice(rows, max(2, _CELLS_AT_ONCE // len(layout.header)))):
        progress.check()
        try:
            chunk = _Chunk(some, layout)
            unread = np.flatnonzero(np.isnan(chunk.values).all(axis=1))
            aside = {index for index in unread.tolist() if _is_aside(some[index], layout)}
            if _is_total(chunk.columns[layout.id or 0]):
                aside.add(len(some) - 1)
            if aside:
                chunk = _Chunk([row for index, row in enumerate(some) if index not in aside], layout)
        except AmbiguousNumber as error:
            raise ShapedeskError(f"{sheet.place}, from line {some[0][0]}: {error}") from error
        yield chunk


def _is_aside(row: Row, layout: Layout) -> bool:
    """Of the rows without numbers: the units under the header, a repeated header, or a lone remark."""
    cells = [clean(cell) for cell in row[1][: len(layout.header)]]
    has_id = layout.id is not None and any(map(word, cells[layout.id : layout.id + 1]))
    is_units = row[0] == layout.first_line and not has_id
    return is_units or sum(map(bool, cells)) == 1 or cells == layout.header


def _is_total(ids: Sequence[str]) -> bool:
    """Whether the last row is a spreadsheet's sum."""
    return word(ids[-1]) in ("total", "sum") and len(set(ids[-2:])) == 2


def _read_long(sheet: Sheet, layout: Layout, chunks: Iterator[_Chunk]) -> list[Record]:
    objects: dict[str, _Gathered] = {}
    others = layout.other_columns
    kept = [*others.values(), *([] if layout.label is None else [layout.label])]
    id = sheet.path.stem
    for chunk in chunks:
        if layout.order is not None:
            chunk.numeric.append(layout.order)
            chunk.values = np.column_stack([chunk.values, numbers(chunk.columns[layout.order])])
        problems, end = _problems(chunk, layout), 0
        for name, run in groupby([""] * len(chunk.lines) if layout.id is None else chunk.columns[layout.id]):
            start, end = end, end + len(list(run))
            id = clean(name) or id  # people write an id once and leave the cells below it empty
            found = objects.get(id) or objects.setdefault(id, _Gathered(chunk.lines[start]))
            found.pieces.append(chunk.values[start:end])
            found.count += end - start
            if found.count > MAX_POINTS + 1:  # the first may be written again at the end
                raise ShapedeskError(
                    f"{sheet.place}: {id} (line {found.line}) has more than {MAX_POINTS:,} points, "
                    "which is the limit. Save it with fewer."
                )
            if problems:
                found.problem = found.problem or next(filter(None, map(problems.get, range(start, end))), "")
            for column in kept:
                if len(seen := found.cells.setdefault(column, {})) < _MOST_TEXTS:
                    seen.update(dict.fromkeys(chunk.columns[column][start:end]))
        check_count(len(objects), sheet.place)
    return [_record(id, found, layout, others) for id, found in objects.items()]


def _problems(chunk: _Chunk, layout: Layout) -> dict[int, str]:
    bad = np.argwhere(~np.isfinite(chunk.values)).tolist()
    problems = {row: chunk.not_a_number(row, chunk.numeric[at]) for row, at in reversed(bad)}
    for row, cells in enumerate(zip(*chunk.columns[len(layout.header) :], strict=True)):
        if "".join(cells).strip():
            problems[row] = (
                f"line {chunk.lines[row]} has too many cells. Are commas both separators and decimals?"
            )
    return problems


def _record(id: str, found: _Gathered, layout: Layout, others: dict[str, int]) -> Record:
    texts = {
        column: list(filter(None, dict.fromkeys(map(clean, seen)))) for column, seen in found.cells.items()
    }
    spelt = [] if layout.label is None else texts[layout.label]
    labels = list({"".join(label.casefold().split()): label for label in reversed(spelt)}.values())[::-1]
    if len(labels) > 1:
        found.problem = f"it has two classes, {labels[0]} and {labels[1]}. Give each object its own id."
    if found.problem:
        return Record(id, found.line, problem=found.problem)
    points = np.concatenate(found.pieces)
    if layout.order is not None:
        points, order = points[:, :-1], points[:, -1]
        if order[0] == order[-1] and (points[0] == points[-1]).all():  # the first point, written again
            points, order = points[:-1], order[:-1]
        if len(np.unique(order)) < len(order):
            problem = f"its {layout.header[layout.order]} repeats. Give each object its own id."
            return Record(id, found.line, problem=problem)
        points = points[np.argsort(order)]
    columns = {name: texts[column][0] for name, column in others.items() if len(texts[column]) == 1}
    return Record(id, found.line, points, labels[0] if labels else "", columns)


def _read_wide(sheet: Sheet, layout: Layout, chunks: Iterator[_Chunk]) -> list[Record]:
    records: list[Record] = []
    others = layout.other_columns
    for chunk in chunks:
        for row, cells in enumerate(zip(*chunk.columns, strict=True)):
            id = (
                layout.id is not None and clean(cells[layout.id])
            ) or f"{sheet.path.stem}-{len(records) + 1}"
            count = len(layout.points)
            while count and all(is_missing(cells[column]) for column in layout.points[count - 1]):
                count -= 1  # a shorter outline leaves the end of its row empty
            points = chunk.values[row].reshape(len(layout.points), -1)[:count]
            bad = np.flatnonzero(~np.isfinite(points))
            problem = chunk.not_a_number(row, chunk.numeric[bad[0]]) if len(bad) else ""
            label = "" if layout.label is None else clean(cells[layout.label])
            columns = {name: text for name, column in others.items() if (text := clean(cells[column]))}
            records.append(Record(id, chunk.lines[row], points, label, columns, problem=problem))
        check_count(len(records), sheet.place)
    return records
