"""CSV files and workbooks as rows of text."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.formats.cells import clean, word
from shapedesk.formats.text import encoding_of, open_text
from shapedesk.formats.workbooks import Row, read_workbook

TEXT_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".txt", ".xy", ".xyz", ".dat"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
_TOP_ROWS = 40


class UnknownColumn(ShapedeskError):
    """A column that the user named is not there, or cannot serve."""


@dataclass(frozen=True)
class Sheet:
    """A CSV file or a worksheet. `rows` reads it afresh each time, and leaves out empty rows."""

    path: Path
    name: str
    rows: Callable[[], Iterator[Row]]
    separator: str = ""
    is_hidden: bool = False

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.name}" if self.name else str(self.path)

    @property
    def trusts_points(self) -> bool:
        """Whether 1.200 is surely a decimal, as it is where commas separate the cells."""
        return self.separator in (",", "")

    @cached_property
    def top(self) -> list[Row]:
        """The first rows, among which the header is."""
        return [(line, [clean(cell) for cell in cells]) for line, cells in islice(self.rows(), _TOP_ROWS)]


def glance_at_sheets(path: Path) -> list[Sheet]:
    """The sheets without any question, for their layout and their ids, which most encodings agree on."""
    try:
        return read_sheets(path)
    except Ambiguous as question:
        return read_sheets(path, question.choices[0].value)


def read_sheets(path: Path, encoding: str | None = None, name: str | None = None) -> list[Sheet]:
    """Every sheet that is on show and holds anything, or the one with this `name`."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        found = read_workbook(path)
        sheets = [
            Sheet(path, each.name * (len(found) > 1), each.rows, is_hidden=each.is_hidden) for each in found
        ]
    else:
        encoding = encoding or encoding_of(path)
        separator = _separator(path, encoding)
        sheets = [Sheet(path, "", partial(_text_rows, path, encoding, separator), separator)]
    if name and len(sheets) > 1:
        names = ", ".join(sheet.name for sheet in sheets)
        if not (sheets := [sheet for sheet in sheets if sheet.name.casefold() == name.casefold()]):
            raise ShapedeskError(f"{path} has no sheet {name}. It has: {names}.")
    if filled := [sheet for sheet in sheets if (name or not sheet.is_hidden) and sheet.top]:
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
    raise UnknownColumn(f"{place} has no column {name}. Its columns are: {listed}.")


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
