"""Classes against any column, as counts or as the sum of another column."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.colouring import UNKNOWN, categories
from shapedesk.analyses.framework.declaration import Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.selection import MOST_CLASSES, StudyOptions, by_class, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, natural_order
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.figures.layers import BLUES, Axis, Cells, Dots, Key, Layer, Lines, Words
from shapedesk.figures.palette import NO_CLASS, UNCLASSED
from shapedesk.figures.plots import heat_map, named_axis
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_named, column_numbers, column_values

_MOST_VALUES = 200  # beyond which numbers are cut into bands, and rare values are pooled
_MOST_LISTED = 12  # columns of a table that is read beside the chart
_MOST_NAMED = 30  # bars that are thick enough for writing
_LETTER = 1.2  # the per cent of a bar that a letter needs
_FULL = 101.5  # per cent, which leaves room for the axis's last number
_COUNT = "number of objects"
_BRACKETS = "Totals are in brackets."


@dataclass(frozen=True, eq=False)
class Tally(Result):
    depends = ("label", "columns")

    column: str
    measure: str  # what is added up
    classes: Sequence[str]
    values: Sequence[str]  # of the column
    totals: np.ndarray  # [class, value]
    ids: Mapping[tuple[int, int], Sequence[str]]  # the objects in each cell

    @property
    def listings(self) -> Sequence[Listing]:
        header, rows = self.table()
        # The total comes first, since the last columns may have to be scrolled to.
        kept = (0, -1, *range(1, len(header) - 1)) if len(header) <= _MOST_LISTED else (0, -1)
        cells = [[row[at] for at in kept] for row in rows]
        return [Listing("Totals", [header[at] for at in kept], cells, self._class_spot)]

    def table(self) -> Table:
        values = self.values if self.column else ()  # a lone column would repeat the total
        totals = np.column_stack([self.totals[:, : len(values)], self.totals.sum(axis=1)])
        rows = zip(
            [*self.classes, "all classes"], np.vstack([totals, totals.sum(axis=0)]).tolist(), strict=True
        )
        return ["class", *values, "total"], [[name, *row] for name, row in rows]

    def chart(self) -> Chart:
        """A bar for each value of the column, divided among the classes, or else one for each class."""
        if not self.column:
            return self._class_chart()
        shares, styles = (
            100 * self.totals / np.maximum(self.totals.sum(axis=0), 1e-300),
            self.selection.styles,
        )
        ends, keys, layers = shares.cumsum(axis=0), [], list[Layer]()
        for row, name in enumerate(self.classes):
            style, spans = (
                styles.get(name, NO_CLASS),
                enumerate(zip(ends[row] - shares[row], ends[row], strict=True)),
            )
            bars = [_bar(a, b, y) for y, (a, b) in spans if b > a]
            # Colours repeat among many classes, and are lost in grey, so a part carries its name or marker.
            middles = np.column_stack([ends[row] - shares[row] / 2, np.arange(len(self.values)) + 0.5])
            is_named = (shares[row] >= _LETTER * (len(name) + 1)) & (len(self.values) <= _MOST_NAMED)
            layers += [
                Lines(bars, style.colour, 0.8, 0.45),
                Dots(middles[(shares[row] >= 2) & ~is_named], style),
                *(Words(middles[at, 0], at + 0.5, name, shares[row, at]) for at in np.flatnonzero(is_named)),
            ]
            keys.append(Key(name, style, self._members(row)))
        names = _with_totals(self.values, self.totals.sum(axis=0))
        axes = self._share_axis, named_axis(names, title=self.column)

        def probe(x: float, y: float) -> Spot | None:
            at = min(int(y), len(self.values) - 1)
            return (
                self._spot(row, at)
                if (row := int(np.searchsorted(ends[:, at], x))) < len(self.classes)
                else None
            )

        chart = Chart("tally", layers, (0, _FULL, len(self.values), 0), axes, legend=keys, probe=probe)
        return self.captioned(chart, self.table, f"The classes within each {self.column}. {_BRACKETS}")

    def _class_chart(self) -> Chart:
        shares, styles = 100 * self.totals[:, 0] / max(self.totals.sum(), 1e-300), self.selection.styles
        layers = [
            Lines([_bar(0, share, row)], styles.get(name, NO_CLASS).colour, 0.8, 0.45)
            for row, (name, share) in enumerate(zip(self.classes, shares, strict=True))
        ]
        chart = Chart(
            "tally",
            layers,
            (0, max(1.05 * shares.max(), 1), len(self.classes), 0),
            (self._share_axis, self._class_axis),
            probe=lambda _, y: self._class_spot(int(y)) if 0 <= y < len(self.classes) else None,
        )
        return self.captioned(chart, self.table, f"Each class's share. {_BRACKETS}")

    def table_chart(self) -> Chart:
        cells = Cells(
            np.where(self.totals, self.totals, np.nan),
            self.measure.capitalize(),
            (0, self.totals.max()),
            BLUES[::-1],
        )
        axes = named_axis(self.values, title=self.column), self._class_axis
        chart = heat_map("tally", cells, axes, self._spot, lambda *at: f"{self.totals[at]:,.7g}")
        return self.captioned(chart, self.table, f"The {self.measure} in each class. {_BRACKETS}")

    @property
    def _share_axis(self) -> Axis:
        return Axis(f"Share of the {'objects' if self.measure == _COUNT else self.measure} (%)")

    @property
    def _class_axis(self) -> Axis:
        names, styles = _with_totals(self.classes, self.totals.sum(axis=1)), self.selection.styles
        return named_axis(
            names,
            {name: styles[label] for name, label in zip(names, self.classes, strict=True) if label in styles},
        )

    def _members(self, row: int) -> list[str]:
        return [id for at in range(len(self.values)) for id in self.ids.get((row, at), ())]

    def _class_spot(self, row: int) -> Spot | None:
        if row == len(self.classes):  # the line of totals
            return None
        total = f"{self.measure.capitalize()}: {self.totals[row].sum():,.7g}"
        return Spot(f"{self.classes[row]}\n{total}", self._members(row))

    def _spot(self, row: int, at: int) -> Spot:
        total = f"{self.measure.capitalize()}: {self.totals[row, at]:,.7g}"
        return Spot("\n".join([self.classes[row], self.values[at], total]), self.ids.get((row, at), ()))


def _bar(left: float, right: float, row: int) -> np.ndarray:
    top, foot = row + 0.12, row + 0.88
    return np.array([(left, top), (right, top), (right, foot), (left, foot), (left, top)])


def _with_totals(names: Sequence[str], totals: np.ndarray) -> list[str]:
    return [f"{name} ({total:,.7g})" for name, total in zip(names, totals, strict=True)]


def tally(
    project: Project,
    column: str | None = None,
    sum_column: str | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Tally:
    """Count the objects of each class by the values of a column. Fragments count, and a specimen counts once.

    Parameters
    ----------
    project
        An open project.
    column
        The column to count by, such as site. Without one, each class has one total.
    sum_column
        A column of numbers to add up in place of counting, such as weight or rim percentage.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Tally
        With `totals` [class, value], in the order of `classes` and `values`.
    """
    selection, measure = select(project, purpose=Purpose.COUNT, **study), _COUNT
    amounts: Mapping[str, float] = dict.fromkeys(selection.items, 1)
    if sum_column:
        amounts, unit = column_numbers(project, sum_column := column_named(project, sum_column))
        measure = f"sum of {sum_column}" + f" in {unit}" * bool(unit)
    items = selection.one_per_specimen(
        sorted(
            selection.enough(selection.items.values(), 1, "A tally"),
            key=lambda item: (item.id not in amounts, not item.label),
        )
    )
    blank, items = (
        sum(item.id not in amounts for item in items),
        [item for item in items if item.id in amounts],
    )
    if not items or min(amounts[item.id] for item in items) < 0:
        raise ShapedeskError(f"The column {sum_column} must hold numbers to be added up, and none below 0.")
    known = (
        column_values(project, column := column_named(project, column))
        if column
        else dict.fromkeys(selection.items, "All")
    )
    cells, order = [known[item.id] for item in items], None
    if len(set(cells)) > _MOST_VALUES:
        cells, order = categories(cells)
    present = set(filter(None, cells))
    values = [each for each in order if each in present] if order else sorted(present, key=natural_order)
    places = {value: at for at, value in enumerate([*values, *[None] * (None in cells)])}
    classes = {label: row for row, label in enumerate(by_class(items))}
    if len(classes) > MOST_CLASSES + 1:
        raise ShapedeskError(
            f"{selection.place} has {len(classes):,} classes, and a tally takes {MOST_CLASSES}. Filter some "
            "out."
        )
    totals, ids = np.zeros((len(classes), len(places)), float if sum_column else int), defaultdict(list)
    for item, cell in zip(items, cells, strict=True):
        totals[at := (classes[item.label or None], places[cell])] += amounts[item.id]
        ids[at].append(item.id)
    names = [label or UNCLASSED for label in classes], [value or UNKNOWN for value in places]
    note = f"Left out: {count(blank, 'object')} without a number for {sum_column}." * bool(blank)
    unknown = f"{UNKNOWN}: {count(cells.count(None), 'object')} with no {column}." * (None in cells)
    notes = [note, *_on_classes(items), unknown]
    return Tally(selection, column or "", measure, *names, totals, ids, notes=notes)


def _on_classes(items: Sequence[Item]) -> Iterator[str]:
    """What a reader of the counts must know of the classes behind them."""
    if unclassed := sum(not item.label for item in items):
        yield f"No class: {count(unclassed, 'object')}. A prediction counts once it is accepted on Classify."
    if proposed := sum(bool(item.label) and item.is_proposed for item in items):
        yield f"The classes include {count(proposed, 'accepted prediction')}."


ANALYSIS = Analysis(
    tally,
    [ChartView("Shares", Tally.chart), ChartView("Table", Tally.table_chart, "table")],
    [
        Parameter(
            "column", "By", "The column to count by, such as site.", unset="Nothing", domain=Domain.COLUMN
        ),
        Parameter(
            "sum_column",
            "Add up",
            "A column of numbers to add up.",
            unset="Objects",
            domain=Domain.COLUMN,
            flag="--sum",
        ),
    ],
    compares=False,
)
