"""Filter objects by their class, status, id or any column of the catalogue."""

import csv
import operator
import re
from collections.abc import Iterable

from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.wording import folded, natural_order, some
from shapedesk.formats import dates, numbers
from shapedesk.project.item import Item, Part, Status
from shapedesk.project.project import Project
from shapedesk.project.study import OPERATORS, Condition
from shapedesk.workflows.columns import as_stored, column_named, column_names, column_numbers, column_values
from shapedesk.workflows.labels import spellings

STATUSES = (*Status, Part.RIM, Part.BASE, Part.WALL)
_OWN = ("class", "status", "id")
_OF_CATALOGUE = " (catalogue)"  # after a column that has one of those names
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TYPED = re.compile(rf"(.+?)({'|'.join(sorted(OPERATORS, key=len, reverse=True))})=?(.*)", re.DOTALL)


def filter_columns(project: Project) -> list[str]:
    return [*_OWN, *(name + _OF_CATALOGUE * (name in _OWN) for name in column_names(project))]


def statuses_of(item: Item) -> tuple[str, ...]:
    """An object's marks, and for a sherd which piece it is."""
    return (*item.marks, item.part) if item.section and item.fragment else item.marks


def values_in(project: Project, column: str) -> list[str]:
    """What a condition on this column can name, with "" last if some cell is unknown."""
    if column == "status":
        return [str(each) for each in STATUSES]
    values = {value for cell in _cells(project, column).values() for value in cell}
    return sorted(values, key=lambda value: (not value, natural_order(value)))


def parse_condition(project: Project, text: str) -> Condition:
    """Read `site=Ur`, `site!=Ur,Kish` or `height>10 cm`. A value that no object has is refused."""
    if not (parts := _TYPED.fullmatch(text)):
        raise WrongCall(f"{text} is no condition. Write one as site=Ur, site!=Ur,Kish or height>10.")
    name, sign, rest = (part.strip() for part in parts.groups())
    if name not in filter_columns(project):
        name = name.casefold() if name.casefold() in _OWN else column_named(project, name)
    if sign in _ORDERINGS:
        return bounded(project, name, sign, rest)
    present = values_in(project, name)
    known = {_key(name, value): value for value in present} | {value: value for value in ("", *present)}

    def found(typed: str) -> str | None:
        if typed in known or name in _OWN:
            return known.get(typed, known.get(_key(name, typed)))
        return known.get(_key(name, as_stored(project, _header(name), typed)))

    is_list = "," in rest and _key(name, rest) not in known
    typed = next(csv.reader([rest], skipinitialspace=True)) if is_list else [rest]
    if missing := [each for each in typed if found(each) is None]:
        others = some([each for each in present if each], 20)
        raise ShapedeskError(f"No object has {missing[0]} as its {name}. Choose from: {others}.")
    return Condition(name, sign, tuple(str(found(each)) for each in typed))


def conditions_of(project: Project, where: str | Iterable[str | Condition]) -> tuple[Condition, ...]:
    """One condition or several, each typed or already read."""
    given = [where] if isinstance(where, str) else where
    return tuple(parse_condition(project, each) if isinstance(each, str) else each for each in given)


def bounded(project: Project, column: str, sign: str, text: str) -> Condition:
    """A comparison with a number or a date, as a person typed it."""
    condition = Condition(column, sign, (as_stored(project, _header(column), text),))
    _within(project, condition)
    return condition


def passing(project: Project, conditions: Iterable[Condition]) -> set[str]:
    """The ids of the objects that pass every condition."""
    ids = set(project.items)
    for condition in conditions:
        column, sign, values = condition
        if sign in _ORDERINGS:
            ids &= _within(project, condition)
            continue
        cells, wanted = _cells(project, column), {_key(column, value) for value in values}
        matches = {value for value in set().union(*cells.values()) if _key(column, value) in wanted}
        ids = {id for id in ids if matches.isdisjoint(cells[id]) == (sign == "!=")}
    return ids


def _cells(project: Project, column: str) -> dict[str, tuple[str, ...]]:
    """Each object's values. Only a status can have several."""
    if column == "status":
        return {id: statuses_of(item) for id, item in project.items.items()}
    if column in _OWN:
        return {id: (id if column == "id" else item.label or "",) for id, item in project.items.items()}
    return {id: (value or "",) for id, value in column_values(project, _header(column)).items()}


def _within(project: Project, condition: Condition) -> set[str]:
    """Those whose number or date passes. An object without one does not."""
    column, compare, (bound,) = condition.column, _ORDERINGS[condition.operator], condition.values
    days = {} if column in _OWN else {id: _day(cell) for id, (cell,) in _cells(project, column).items()}
    if any(days.values()) and (_day(bound) or re.fullmatch(r"\d{4}", bound)):  # a year is all its days
        return {id for id, day in days.items() if day and compare(day[: len(bound)], bound)}
    limit = numbers.quantity(bound)
    if not days or not limit:
        raise ShapedeskError(
            f"“{condition}” needs a column of numbers or dates, and one of those to compare."
        )
    values, _ = column_numbers(project, column_named(project, _header(column)), limit.unit)
    if not values:
        raise ShapedeskError(f"The column {column} has no numbers that can be compared with {bound}.")
    return {id for id, value in values.items() if compare(value, limit.value)}


def _key(column: str, value: str) -> str:
    """The same for values that differ only in case or spaces, and "" for one that means unknown."""
    return value if column == "id" else folded(spellings([value])[value] or "")


def _day(cell: str) -> str:
    return dates.readings(cell).get(dates.DAY_FIRST, "")


def _header(column: str) -> str:
    name = column.removesuffix(_OF_CATALOGUE)
    return name if name in _OWN else column
