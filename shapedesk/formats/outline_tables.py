"""Outlines in tables: a row for each point (long), or a row for each object (wide)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.limits import MAX_POINTS
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.cells import AmbiguousNumber, clean, is_missing, numbers
from shapedesk.formats.outline_layout import Layout
from shapedesk.formats.record import Record, check_count
from shapedesk.formats.spreadsheets import csv_line
from shapedesk.formats.tables import Row, Sheet
from shapedesk.formats.writing import whole_file

_CELLS_AT_ONCE = 20_000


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


@dataclass
class _Gathered:
    """An object's rows so far. They need not stand together."""

    line: int
    pieces: list[np.ndarray] = field(default_factory=list)
    count: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    columns: dict[str, set[str]] = field(default_factory=dict)
    problem: str = ""


Chunk = tuple[list[Row], np.ndarray]  # rows, and the numbers in each


def _chunks(sheet: Sheet, layout: Layout, progress: Progress) -> Iterator[Chunk]:
    width = len(layout.header)
    wanted = [column for point in layout.points for column in point]
    rows = sheet.rows()
    while chunk := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        progress.check()
        chunk = [(line, row if len(row) >= width else row + [""] * width) for line, row in chunk]
        chunk = [row for row in chunk if row[0] >= layout.first_line]
        try:
            values = numbers([cells[column] for _, cells in chunk for column in wanted])
        except AmbiguousNumber as error:
            raise ShapedeskError(f"{sheet.place}, from line {chunk[0][0]}: {error}") from error
        values = values.reshape(len(chunk), len(wanted))
        unread = np.isnan(values).all(axis=1)
        for index in np.flatnonzero(unread):
            unread[index] = _is_aside(chunk[index][1], layout)
        if unread.any():
            chunk, values = (
                [row for row, skip in zip(chunk, unread, strict=True) if not skip],
                values[~unread],
            )
        yield chunk, values


def _is_aside(cells: list[str], layout: Layout) -> bool:
    """A repeated header, or a remark on a row of its own."""
    return (
        sum(map(bool, cells)) == 1 or [clean(cell) for cell in cells[: len(layout.header)]] == layout.header
    )


def _read_long(sheet: Sheet, layout: Layout, chunks: Iterator[Chunk]) -> list[Record]:
    objects: dict[str, _Gathered] = {}
    others, id_column = layout.other_columns, layout.id
    id = sheet.path.stem
    for chunk, values in chunks:
        if layout.order is not None:
            values = np.column_stack([values, numbers([cells[layout.order] for _, cells in chunk])])
        start = 0
        for name, run in groupby(chunk, lambda row: "" if id_column is None else row[1][id_column]):
            rows = list(run)
            id = clean(name) or id  # people write an id once and leave the cells below it empty
            gathered = objects.setdefault(id, _Gathered(rows[0][0]))
            _gather(gathered, rows, values[start : start + len(rows)], layout, others)
            start += len(rows)
        check_count(len(objects), sheet.place)
    return [_record(id, gathered, layout) for id, gathered in objects.items()]


def _gather(
    found: _Gathered, rows: list[Row], values: np.ndarray, layout: Layout, others: dict[str, int]
) -> None:
    found.count += len(rows)
    if found.count > MAX_POINTS + 1:
        found.problem = f"it has more than {MAX_POINTS:,} points, which is the limit. Save it with fewer."
    if found.problem:
        return
    found.pieces.append(values)
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        line, cells = rows[row]
        found.problem = _not_a_number(line, cells[[*layout.points[0], layout.order or 0][column]])
    width = len(layout.header)
    for line, cells in rows:
        if len(cells) > width and "".join(cells[width:]).strip():
            found.problem = (
                f"line {line} has more cells than the header. Are commas both separators and decimals?"
            )
            break
    if layout.label is not None:
        for label in map(clean, dict.fromkeys(cells[layout.label] for _, cells in rows)):
            if label:
                found.labels.setdefault(" ".join(label.casefold().split()), label)
    for name, column in others.items():
        seen = found.columns.setdefault(name, set())
        if len(seen) < 2:
            seen.update(filter(None, map(clean, {cells[column] for _, cells in rows})))


def _record(id: str, found: _Gathered, layout: Layout) -> Record:
    labels = list(found.labels.values())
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
    columns = {name: seen.pop() for name, seen in found.columns.items() if len(seen) == 1}
    return Record(id, found.line, points, labels[0] if labels else "", columns)


def _read_wide(sheet: Sheet, layout: Layout, chunks: Iterator[Chunk]) -> list[Record]:
    records: list[Record] = []
    others = layout.other_columns
    for chunk, values in chunks:
        for (line, cells), row in zip(chunk, values, strict=True):
            id = (
                layout.id is not None and clean(cells[layout.id])
            ) or f"{sheet.path.stem}-{len(records) + 1}"
            count = len(layout.points)
            while count and all(is_missing(cells[column]) for column in layout.points[count - 1]):
                count -= 1  # a shorter outline leaves the end of its row empty
            points = row.reshape(len(layout.points), -1)[:count]
            bad = np.argwhere(~np.isfinite(points))
            problem = _not_a_number(line, cells[layout.points[bad[0, 0]][bad[0, 1]]]) if len(bad) else ""
            label = "" if layout.label is None else clean(cells[layout.label])
            columns = {name: text for name, column in others.items() if (text := clean(cells[column]))}
            records.append(Record(id, line, points, label, columns, problem=problem))
        check_count(len(records), sheet.place)
    return records


def _not_a_number(line: int, cell: str) -> str:
    found = f'"{cell.strip()[:40]}"' if cell.strip() else "an empty cell"
    return f"line {line} has {found} where a number should be."
