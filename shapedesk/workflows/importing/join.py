"""Join a catalogue's rows to the objects: find its header, its id column and its class column."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import some
from shapedesk.formats import headers
from shapedesk.formats.cells import clean, word
from shapedesk.formats.tables import Row, Sheet, column_names, find_column, named_column
from shapedesk.project.item import Item
from shapedesk.workflows.importing.matching import Matcher, Matches
from shapedesk.workflows.importing.options import ImportOptions

MAX_ROWS = 500_000
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Join:
    sheet: Sheet
    names: list[str]
    rows: list[Row]
    id_column: int
    label_column: int | None
    matches: Matches

    def ids(self, cells: list[str]) -> list[str]:
        return self.matches.get(cells[self.id_column], [])

    @property
    def is_own_export(self) -> bool:
        return {"id", "predicted", "confidence", "class_source"} <= set(self.names)


def join_sheets(sheets: Sequence[Sheet], items: Iterable[Item], options: ImportOptions) -> list[Join]:
    """The sheet that names the most objects, and any others that name them in a column with that header."""
    matcher = Matcher(items)
    joins, errors = [], []
    for sheet in sheets:
        try:
            joins.append(_join(sheet, matcher, options))
        except ShapedeskError as error:
            errors.append(error)
    if not joins:
        raise errors[0]
    best = max(joins, key=lambda join: len(join.matches))
    name = best.names[best.id_column]
    return [join for join in joins if join is best or (join.matches and join.names[join.id_column] == name)]


def no_match(join: Join, items: Iterable[Item]) -> ShapedeskError:
    ids = [item.id for item in islice(items, 3)]
    if not ids:
        advice = (
            "Import the photographs or outlines first. A table of outlines needs columns headed id, x and y."
        )
        return ShapedeskError(
            f"{join.sheet.path} holds no outlines, and there are no objects for it to describe. {advice}"
        )
    cells = list(dict.fromkeys(row[join.id_column][:40] for _, row in join.rows if row[join.id_column]))
    return ShapedeskError(
        f"{join.sheet.path} holds no outlines (no columns x and y), and none of its rows names an object. "
        f"Its {join.names[join.id_column]} holds {some(cells[:3]) or 'nothing'}, "
        f"and the project's ids are like {some(ids)}. "
        "Choose the column that holds ids or file names (--id-column)."
    )


def _join(sheet: Sheet, matcher: Matcher, options: ImportOptions) -> Join:
    rows = _rectangle(sheet)
    width = len(rows[0][1])
    at = _titled_header(rows, options)
    header = [""] * width if at is None else rows[at][1]
    body = rows if at is None else rows[at + 1 :]

    if options.id_column:
        id_column = named_column(header, options.id_column, sheet.place)
        matches = matcher.match(cells[id_column] for _, cells in body)
    else:
        id_column, matches = _likeliest_id(header, body, matcher)
    if at is None:
        header, body = _untitled_header(rows, id_column, matches)
    body = [row for row in body if row[1] != header]

    if options.label_column is not None:
        label_column = (
            named_column(header, options.label_column, sheet.place) if options.label_column else None
        )
    elif any(header):
        label_column = find_column(header, headers.CLASS)
    else:
        label_column = 1 - id_column if width == 2 else None
    return Join(sheet, column_names(header), body, id_column, label_column, matches)


def _rectangle(sheet: Sheet) -> list[Row]:
    """Cleaned rows of equal length, without the columns that are empty throughout."""
    rows = [(line, [clean(cell) for cell in cells]) for line, cells in islice(sheet.rows(), MAX_ROWS + 1)]
    if len(rows) > MAX_ROWS:
        raise ShapedeskError(
            f"{sheet.place} has more than {MAX_ROWS:,} rows, which is the limit for a catalogue."
        )
    width = max(max((i + 1 for i, cell in enumerate(cells) if cell), default=1) for _, cells in rows)
    return [(line, (cells + [""] * width)[:width]) for line, cells in rows]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _titled_header(rows: list[Row], options: ImportOptions) -> int | None:
    """The top row that has the most of the usual headers, such as id and class."""
    given = [name for name in (options.id_column, options.label_column) if name and not name.isdecimal()]
    usual = {*headers.ID, *headers.CLASS, *map(word, given)}
    fullest = max(_filled(cells) for _, cells in rows[:_TITLE_ROWS])
    for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if _filled(cells) < max(min(2, fullest), fullest / 2):
            continue
        titles = [(column, cell) for column, cell in enumerate(cells) if word(cell) in usual]
        # A class that is itself called Sample or Type turns up again further down.
        if any(sum(row[column] == cell and row != cells for _, row in rows) == 0 for column, cell in titles):
            return at
    return None


def _likeliest_id(header: list[str], rows: list[Row], matcher: Matcher) -> tuple[int, Matches]:
    columns = [[cells[column] for _, cells in rows] for column in range(len(header))]
    found = [matcher.match(cells, loosely=2 * len(set(cells)) > _filled(cells)) for cells in columns]
    if not any(found):  # one accession number may stand on a row for each of its views
        found = [matcher.match(cell for cell in cells if not cell.isalpha()) for cells in columns]
    titled = find_column(header, headers.ID)
    best = max(range(len(header)), key=lambda column: len(found[column]) * (2.01 if column == titled else 1))
    return (titled or 0, {}) if not found[best] else (best, found[best])


def _untitled_header(rows: list[Row], id_column: int, matches: Matches) -> tuple[list[str], list[Row]]:
    """The first full row is a header, unless it looks like the rows below it."""
    first = next((at for at, (_, cells) in enumerate(rows) if cells[id_column] in matches), len(rows))
    fullest = max(_filled(cells) for _, cells in rows[:_TITLE_ROWS])
    at = next((at for at in range(first) if _filled(rows[at][1]) >= max(2, fullest / 2)), first)
    blank = [""] * len(rows[0][1])
    if at == first:
        return blank, rows[at:]
    cells, below = rows[at][1], rows[at + 1 :]
    like_an_id = "9" in _pattern(cells[id_column]) and _pattern(cells[id_column]) in map(_pattern, matches)
    recurs = any(cell and row[i] == cell for _, row in below if row != cells for i, cell in enumerate(cells))
    return (blank, rows[at:]) if like_an_id or recurs else (cells, below)


def _pattern(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))
