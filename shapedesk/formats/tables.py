"""CSV files and workbooks as rows of text."""

import csv
import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from shapedesk.core.errors import ShapedeskError
from shapedesk.formats.cells import clean, word
from shapedesk.formats.text import encoding_of, open_text, reading

TEXT_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".txt", ".xy", ".xyz", ".dat"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
_TOP_ROWS = 40

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class Sheet:
    """`rows` reads afresh each time, so a large file is never held whole. It leaves out empty rows."""

    path: Path
    name: str
    rows: Callable[[], Iterator[Row]]
    encoding: str = ""

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.name}" if self.name else str(self.path)

    @cached_property
    def top(self) -> list[Row]:
        """The first rows, among which the header is."""
        return [(line, [clean(cell) for cell in cells]) for line, cells in islice(self.rows(), _TOP_ROWS)]


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES | WORKBOOK_SUFFIXES


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """Every sheet that holds anything."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _workbook_sheets(path)
    else:
        encoding = encoding or encoding_of(path)
        sheets = [Sheet(path, "", partial(_text_rows, path, encoding, _separator(path, encoding)), encoding)]
    if filled := [sheet for sheet in sheets if sheet.top]:
        return filled
    raise ShapedeskError(f"{path} is empty.")


def find_column(header: Sequence[str], words: Sequence[str]) -> int | None:
    """The column headed by the first of `words` that heads one."""
    found = [word(name) for name in header]
    return next((found.index(each) for each in words if each in found), None)


def named_column(header: Sequence[str], name: str, place: str) -> int:
    """The column that a user names by its header, or by its number from 1."""
    if name in header:
        return header.index(name)
    if name.isdecimal() and 1 <= int(name) <= len(header):
        return int(name) - 1
    if word(name) and (column := find_column(header, [word(name)])) is not None:
        return column
    listed = ", ".join(f"{number} {title}".strip() for number, title in enumerate(header[:60], 1))
    raise ShapedeskError(f"{place} has no column {name}. Its columns are: {listed}.")


def column_names(header: Sequence[str]) -> list[str]:
    """A different name for each column, also where the header repeats itself or has gaps."""
    names: dict[str, None] = {}
    for number, title in enumerate(header, 1):
        name = " ".join(title.split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _separator(path: Path, encoding: str) -> str:
    import clevercsv

    with open_text(path, encoding) as file:
        sample = "".join(islice(filter(str.strip, file), 2 * _TOP_ROWS))[:100_000]
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


def _text_rows(path: Path, encoding: str, separator: str) -> Iterator[Row]:
    with open_text(path, encoding) as file:
        lines = chain([file.readline().removeprefix("\ufeff")], file)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise ShapedeskError(
                f"{path} cannot be read at line {reader.line_num}: {error}. Is a quotation mark open?"
            ) from error


def _workbook_sheets(path: Path) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(path), path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            names = book.sheet_names
            return [
                Sheet(
                    path,
                    name if len(names) > 1 else "",
                    partial(_workbook_rows, book.get_sheet_by_name(name, load_merged_cells=False)),
                )
                for name in names
            ]
    except CalamineError as error:
        raise ShapedeskError(
            f"{path} is not a readable workbook ({error}). Save it again as .xlsx."
        ) from error


def _workbook_rows(sheet: Any) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [value if isinstance(value, str) else _typed(value) for value in values]
        if "".join(cells).strip():
            yield line, margin + cells


def _typed(value: object) -> str:
    """A cell as it was typed: the id 12 comes back as 12.0, and a date as its midnight."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
