"""Write outlines as a table, or as TPS."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.cells import escaped
from shapedesk.formats.record import Record
from shapedesk.formats.spreadsheets import csv_line
from shapedesk.formats.writing import whole_file

_KEY_IN_NAME = re.compile("LM|SCALE|IMAGE")  # Momocs and geomorph look for these anywhere in a line

Curve = tuple[Sequence[str], np.ndarray]  # the texts that begin each of its rows, and its points


def write_outline_table(path: Path, records: Sequence[Record], progress: Progress = QUIET) -> list[str]:
    """Write `id,class,x,y`, with numbers that read back exactly. Returns the texts that were escaped."""
    progress.begin("Writing outlines", len(records))

    def curves() -> Iterator[Curve]:
        for record in records:
            yield (record.id, record.label), record.points
            progress.advance()

    return write_point_table(path, ("id", "class", "x", "y"), curves())


def write_point_table(path: Path, header: Sequence[str], curves: Iterable[Curve]) -> list[str]:
    """Write a row for each point. A curve's texts are escaped only once. Returns those that had to be."""
    seen: dict[str, None] = {}
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_line(header) + "\r\n")
        for texts, points in curves:
            start = csv_line(texts)
            file.write("".join([f"{start},{x!r},{y!r}\r\n" for x, y in points.tolist()]))
            seen |= dict.fromkeys(texts)
    return [text for text in seen if escaped(text) != text]


def write_tps(path: Path, records: Sequence[Record]) -> dict[str, str]:
    """Write every point as a landmark, which both Momocs and geomorph read. Returns changed ids.

    The records must have equally many points. They are scaled only if all of them can be.
    """
    scaled = all(record.scale for record in records)
    names = {
        each.id: _KEY_IN_NAME.sub(lambda key: key[0].lower(), " ".join(each.id.split())) for each in records
    }
    with whole_file(path) as draft, draft.open("w", encoding="utf-8") as file:
        for record in records:
            points = record.points - np.minimum(record.points.min(axis=0), 0)
            file.write(f"LM={len(points)}\n")
            file.writelines(f"{_decimal(x)} {_decimal(y)}\n" for x, y in points.tolist())
            file.write(f"ID={names[record.id]}\n")
            if scaled and record.scale:
                file.write(f"SCALE={_decimal(record.scale)}\n")
    return {id: name for id, name in names.items() if name != id}


def _decimal(number: float) -> str:
    text = repr(number + 0.0)
    return np.format_float_positional(number) if "e" in text else text
