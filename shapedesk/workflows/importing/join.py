"""Join a catalogue's rows to the objects: find its header, its id column and its class column."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from shapedesk.core.errors import Ambiguous, Choice, ShapedeskError
from shapedesk.core.wording import count, folded, some
from shapedesk.formats import headers
from shapedesk.formats.cells import clean, counts_rows, word
from shapedesk.formats.tables import Row, Sheet, column_names, find_column, named_column
from shapedesk.project.item import Item, Status
from shapedesk.workflows.importing.matching import Matcher, Matches, Objects
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.object_table import FINGERPRINT, exported_header

MAX_ROWS = 500_000
_TITLE_ROWS = 20
_COMPUTED = {"class_source", "outline_quality", "nothing_close", "parallel_1"}
_AS_MANY = 0.8  # a few slips in the right column must not hand the rows to a wrong one


@dataclass(frozen=True)
class Join:
    """One sheet of a catalogue, with its id and class columns and the objects that its rows name."""

    sheet: Sheet
    header: list[str]
    rows: list[Row]
    id_column: int
    label_column: int | None
    matches: Matches
    is_export: bool = False

    @cached_property
    def names(self) -> list[str]:
        return column_names(self.header)

    def ids(self, cells: list[str]) -> list[str]:
        return self.matches.get(cells[self.id_column], [])


@dataclass
class JoinReport:
    """How a catalogue's rows matched the objects. `join` and `objects` are those of its main sheet."""

    join: Join
    objects: Objects
    matched: int = 0
    unmatched_rows: list[str] = field(default_factory=list)
    unmatched_objects: list[str] = field(default_factory=list)
    disputed_classes: list[str] = field(default_factory=list)  # where an object's rows disagree
    disputed_cells: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def remarks(self) -> list[str]:
        join = self.join
        said = (
            f"{join.sheet.path.name}: matched {count(self.matched, 'object')} by {join.names[join.id_column]}"
        )
        if join.label_column is None:
            remarks = [f"{said}. No column is the class."]
        else:
            remarks = [f"{said}, with classes from {join.names[join.label_column]}."]
        if self.unmatched_rows:
            rows = count(len(self.unmatched_rows), "row")
            remarks.append(f"{rows} named no object: {some(self.unmatched_rows)}.")
        if self.unmatched_objects:
            objects = count(len(self.unmatched_objects), "object")
            remarks.append(f"{objects} had no row: {some(self.unmatched_objects)}.")
        if self.disputed_cells:
            others = len(self.disputed_cells) - 1
            remarks.append(self.disputed_cells[0] + (f" So it is with {others:,} more." if others else ""))
        return remarks


def join_sheets(sheets: Sequence[Sheet], items: Iterable[Item], options: ImportOptions) -> list[Join]:
    """The sheet that names the most objects, and any others that name them in a column with that header."""
    matcher = Matcher(items)
    joins, errors = [], []
    for sheet in sheets:
        try:
            joins.append(_join(sheet, matcher, options))
        except Ambiguous:
            raise
        except ShapedeskError as error:
            errors.append(error)
    if not joins:
        raise errors[0]
    best = max(joins, key=lambda join: len(join.matches))
    name = best.names[best.id_column]
    others = (
        join for join in joins if join is not best and join.matches and join.is_export == best.is_export
    )
    return [best, *(join for join in others if join.names[join.id_column] == name)]


def no_match(join: Join, items: Iterable[Item]) -> ShapedeskError:
    ids = [item.id for item in islice(items, 3)]
    if not ids:
        advice = (
            "Import the pictures or outlines first. A table of outlines needs columns headed id, x and y."
        )
        return ShapedeskError(
            f"{join.sheet.path} holds no outlines, and there are no objects for it to describe. {advice}"
        )
    cells = list(dict.fromkeys(row[join.id_column][:40] for _, row in join.rows if row[join.id_column]))
    return ShapedeskError(
        f"{join.sheet.path} holds no outlines (no columns x and y), and none of its rows names an object. "
        f"Its {join.names[join.id_column]} holds {some(cells[:3]) or 'nothing'}, "
        f"and the project's ids are like {some(ids)}. "
        "Choose the column that holds ids or file names."
    )


def _join(sheet: Sheet, matcher: Matcher, options: ImportOptions) -> Join:
    rows = _rectangle(sheet)
    width = len(rows[0][1])
    at = _titled_header(rows, options)
    header = [""] * width if at is None else rows[at][1]
    body = rows if at is None else rows[at + 1 :]

    if at is not None and _is_export(exported_header(header), body):
        body, header = [row for row in body if row[1] != header], exported_header(header)
        id_column = named_column(header, options.id_column or ("id" if "id" in header else "1"), sheet.place)
        label = "class" * ("class" in header) if options.label_column is None else options.label_column
        label_column = named_column(header, label, sheet.place) if label else None
        matches = matcher.match((cells[id_column] for _, cells in body), loosely=False)
        return Join(sheet, header, body, id_column, label_column, matches, is_export=True)
    if options.id_column:
        id_column = named_column(header, options.id_column, sheet.place)
        matches = matcher.match(cells[id_column] for _, cells in body)
        found = {id_column: matches}
    else:
        found = _id_columns(header, body, matcher)
        id_column, matches = next(iter(found.items()))
    if at is None:
        header, body = _untitled_header(rows, id_column, matches)
    body = [row for row in body if row[1] != header]
    if not options.id_column and matches:
        id_column = _choose_id_column(sheet, header, body, found)
        matches = found[id_column]

    if options.label_column is not None:
        label_column = (
            named_column(header, options.label_column, sheet.place) if options.label_column else None
        )
    elif any(header):
        label_column = _choose_class_column(sheet, header, body, id_column) if matches else None
    else:
        label_column = 1 - id_column if width == 2 else None
    return Join(sheet, header, body, id_column, label_column, matches)


def _is_export(header: list[str], rows: list[Row]) -> bool:
    """Whether a table has a column that only shapedesk writes. The user may have deleted any of them."""
    cells = {
        name: {row[header.index(name)] for _, row in rows} - {""}
        for name in (FINGERPRINT, "status")
        if name in header
    }
    if (prints := cells.get(FINGERPRINT)) and any(re.fullmatch("[a-zA-Z]{23,}", cell) for cell in prints):
        return True
    statuses = {cell.lower() for cell in cells.get("status", ())}
    return "id" in header and (
        (bool(statuses) and statuses <= set(Status)) or not _COMPUTED.isdisjoint(header)
    )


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
    """The index of the top row that has one of the usual headers, such as id and class."""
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


def _id_columns(header: list[str], rows: list[Row], matcher: Matcher) -> dict[int, Matches]:
    """The columns that name about as many objects as any does, the likeliest first."""
    columns = [[cells[column] for _, cells in rows] for column in range(len(header))]
    found = [matcher.match(cells, loosely=2 * len(set(cells)) > _filled(cells)) for cells in columns]
    if not any(found):  # one accession number may stand on a row for each of its views
        found = [matcher.match(cell for cell in cells if not cell.isalpha()) for cells in columns]
    titled = find_column(header, headers.ID)
    scores = [len(matches) * (2.01 if column == titled else 1) for column, matches in enumerate(found)]
    if not max(scores):
        return {titled or 0: {}}
    best = max(range(len(header)), key=scores.__getitem__)
    rivals = [column for column in range(len(header)) if len(found[column]) >= _AS_MANY * len(found[best])]
    return {column: found[column] for column in [best, *rivals]}


def _choose_id_column(sheet: Sheet, header: list[str], rows: list[Row], found: dict[int, Matches]) -> int:
    """The column of ids. Raises `Ambiguous` if another fits as well and names other objects."""

    def is_count(column: int) -> bool:
        return counts_rows([cells[column] for _, cells in rows])

    def objects(column: int) -> list[set[str]]:
        return [set(found[column].get(cells[column], ())) for _, cells in rows]

    # R and pandas write their row numbers under no header.
    row_numbers = [column for column in found if any(header) and not header[column] and is_count(column)]
    best, *others = [column for column in found if column not in row_numbers] or row_numbers
    rivals = [
        column
        for column in others
        if any(a and b and a.isdisjoint(b) for a, b in zip(objects(best), objects(column), strict=True))
    ]
    is_titled = word(header[best]) in headers.ID and header.count(header[best]) == 1 and not is_count(best)
    if best not in row_numbers and (is_titled or not rivals):
        return best
    names, choices = column_names(header), []
    for column in [best, *rivals]:
        examples = [
            f"line {line}  →  {some(found[column].get(cells[column], []))}" for line, cells in rows[:8]
        ]
        words = f"{names[column]}, which names {count(len(found[column]), 'object')}"
        choices.append(Choice(column_option(header, column), words, examples))
    if rivals:
        cause = f"{' and '.join(names[column] for column in [best, *rivals])} could each name the objects"
    else:
        cause = "only its row numbers are like the project's ids, which may be chance"
    raise Ambiguous(f"{sheet.place}: {cause}.", "id_column", choices)


def _choose_class_column(sheet: Sheet, header: list[str], rows: list[Row], id_column: int) -> int | None:
    """The column of classes. Raises `Ambiguous` if another fits as well and sorts differently."""
    words = [word(name) for name in header]
    columns = [
        at for name in headers.CLASS for at in range(len(words)) if words[at] == name and at != id_column
    ]
    columns = [at for at in columns if words[at] == "class"] or columns
    cells = {at: [folded(row[at]) for _, row in rows] for at in columns}
    filled = [at for at in columns if any(cells[at])] or columns[:1]

    def differs(other: int) -> bool:
        pairs = set(zip(cells[filled[0]], cells[other], strict=True))
        return not len(pairs) == len(set(cells[filled[0]])) == len(set(cells[other]))

    if not (rivals := list(filter(differs, filled[1:]))):
        return next(iter(filled), None)
    names = column_names(header)
    choices = [
        Choice(
            column_option(header, at),
            names[at],
            list(dict.fromkeys(row[at] for _, row in rows if row[at]))[:8],
        )
        for at in [filled[0], *rivals]
    ]
    cause = f"{sheet.place}: {' and '.join(choice.words for choice in choices)} could each be the class."
    raise Ambiguous(cause, "label_column", choices)


def column_option(header: list[str], column: int) -> str:
    """The value of an option that names a column: its header if that is unique, and else its number."""
    return str(header[column] if header[column] and header.count(header[column]) == 1 else column + 1)


def _untitled_header(rows: list[Row], id_column: int, matches: Matches) -> tuple[list[str], list[Row]]:
    """The header and the body. The first full row is a header, unless it looks like those below it."""
    first = next((at for at, (_, cells) in enumerate(rows) if cells[id_column] in matches), len(rows))
    fullest = max(_filled(cells) for _, cells in rows[:_TITLE_ROWS])
    at = next((at for at in range(first) if _filled(rows[at][1]) >= max(2, fullest / 2)), first)
    blank = [""] * len(rows[0][1])
    if first and not id_column and rows[first - 1][1].count("") == 1 and not rows[first - 1][1][0]:
        return rows[first - 1][1], rows[first:]  # as R and pandas write it
    if at == first:
        return blank, rows[at:]
    cells, below = rows[at][1], rows[at + 1 :]
    like_an_id = "9" in _pattern(cells[id_column]) and _pattern(cells[id_column]) in map(_pattern, matches)
    recurs = any(cell and row[i] == cell for _, row in below if row != cells for i, cell in enumerate(cells))
    return (blank, rows[at:]) if like_an_id or recurs else (cells, below)


def _pattern(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))
