"""What every analysis returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

from shapedesk.analyses.framework.selection import Selection
from shapedesk.core.progress import Progress
from shapedesk.core.wording import sentences
from shapedesk.figures.chart import Chart, Spot, Table
from shapedesk.methods.registry import Settings
from shapedesk.project.project import Project

SIGNIFICANT = 0.05


class Listing(NamedTuple):
    """A table that is short enough to read."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]
    spot: Callable[[int], Spot | None] = lambda row: None

    @property
    def texts(self) -> list[list[str]]:
        return [
            [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows
        ]


@dataclass(frozen=True, eq=False)
class Result:
    """The window, the commands and the report show any result through these members."""

    # The attributes of the objects that it rests on, beside their outlines, specimens and blocks.
    depends: ClassVar[tuple[str, ...]] = ("label", "is_proposed")

    selection: Selection = field(repr=False)
    notes: Sequence[str] = field(default=(), kw_only=True)
    methods_used: Mapping[str, Settings] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "notes", tuple(dict.fromkeys(filter(None, (self.selection.note, *self.notes))))
        )

    @property
    def summary(self) -> str:
        """The finding, if it can be put in a sentence or two."""
        return ""

    @property
    def headline(self) -> str:
        """One figure to show large."""
        return ""

    @property
    def listings(self) -> Sequence[Listing]:
        return ()

    @property
    def methods_text(self) -> str:
        """Its sentences of the methods paragraph, which cite by the keys of `REFERENCES`."""
        return ""

    @property
    def choices(self) -> Mapping[str, Mapping[str, str]]:
        """For each parameter whose domain is the result: its values, with their words."""
        return {}

    def chart(self) -> Chart:
        raise NotImplementedError

    def refreshed(self, selection: Selection) -> Self | None:
        """The result for the objects as they are now, or None if it has to be computed again."""
        holds = selection.facts(self.depends) == self.selection.facts(self.depends)
        return replace(self, selection=selection) if holds else None

    def updater(self, selection: Selection) -> "Callable[[Progress], Result] | None":
        """A quick way to the result for the objects as they are now, if it has one."""
        return None

    def is_out_of_date(self, project: Project) -> bool:
        return self.refreshed(self.selection.renewed(project)) is None

    def captioned(self, chart: Chart, numbers: Callable[[], Table], *caption: str) -> Chart:
        """A finished chart of this result, which names the study."""
        return replace(
            chart,
            caption=sentences(*caption),
            footnote=sentences(self.summary.partition("\n")[0], self.selection.description),
            numbers=lambda: with_study(self.selection, numbers()),
        )


def with_study(selection: Selection, table: Table) -> Table:
    """The table with the study in a last column, unless that is simply of every object by its class."""
    header, rows = table
    extra: list[Any] = [] if selection.study.is_plain else [selection.description]
    return [*header, *["study"] * len(extra)], ([*row, *extra] for row in rows)
