"""The report of an import or a merge: what it changes, skips and asks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from shapedesk.core.errors import Choice
from shapedesk.core.wording import count
from shapedesk.project.edit import Edit, differences
from shapedesk.project.fields import STATUS, fields_in
from shapedesk.project.history import new_token, stamped
from shapedesk.project.item import Item
from shapedesk.project.merge import Change, Merge, is_visible
from shapedesk.project.project import Project
from shapedesk.workflows.importing.join import JoinReport
from shapedesk.workflows.importing.options import Winner

HEADER = ("object", "field", "old", "new", "from", "outcome")
CONFLICT, REMOVED, CHANGED, FILLED, NEW = "conflict", "stays removed", "changed", "filled in", "added"


class ReportLine(NamedTuple):
    """A row of the list that the window shows and a dry run prints."""

    outcome: str
    subject: Change | Item

    @property
    def file(self) -> str:
        if isinstance(each := self.subject, Change):
            return each.source.name
        return PurePosixPath(each.source or (each.photo.path if each.photo else "")).name

    @property
    def cells(self) -> tuple[str, str, str, str, str]:
        if isinstance(each := self.subject, Change):
            return each.id, each.what, each.old, each.new, self.file
        return (
            each.id,
            "object",
            "removed by you" * (self.outcome == REMOVED),
            each.label or "no class",
            self.file,
        )


class Question(NamedTuple):
    """An ambiguous file, which is left out until this one of the `ImportOptions` has one of the choices."""

    path: Path
    cause: str
    option: str
    choices: Sequence[Choice]


@dataclass
class ImportReport:
    """What an import or a merge did, or would do. Nothing that was there before changes until `store`."""

    merge: Merge
    known: int = 0
    skipped: list[str] = field(default_factory=list)  # what should have come in, and why it did not
    remarks: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # each is among the `skipped` too
    catalogues: list[JoinReport] = field(default_factory=list)
    unjoined: list[Path] = field(default_factory=list)  # catalogues that only lay among the pictures
    settled: dict[Change, Winner] = field(default_factory=dict)
    restored: list[Item] = field(default_factory=list)
    empty_pages: list[str] = field(default_factory=list)  # that were searched for sections in vain
    awaiting_bar_length: list[str] = field(default_factory=list)  # ids with a scale bar, and no scale

    @property
    def added(self) -> list[str]:
        return [*self.merge.added, *(item.id for item in self.restored)]

    @property
    def changes(self) -> list[Change]:
        """The changes to objects that were there before, with the conflicts that go the source's way."""
        return [*self.merge.changes, *self._settled("theirs")]

    @property
    def conflicts(self) -> list[Change]:
        """The conflicts that nobody has settled. The user's value stands."""
        return [each for each in self.merge.conflicts if each not in self.settled]

    @property
    def updated(self) -> set[str]:
        return {change.id for change in self.changes} - self.merge.added.keys()

    @property
    def summary(self) -> str:
        parts = [f"added {count(len(self.added), 'object')}"] * bool(self.added)
        if updated := len(self.updated):
            parts.append(f"updated {count(updated, 'object')}")
        parts = parts or ["nothing new"]
        if self.known:
            parts.append(f"{self.known:,} already there")
        if self.conflicts:
            parts.append(count(len(self.conflicts), "conflict"))
        if self.skipped:
            parts.append(f"{len(self.skipped):,} skipped")
        return ", ".join(parts).capitalize() + "."

    @cached_property
    def lines(self) -> list[ReportLine]:
        """The list of changes: first what needs a decision, and then what replaces a value."""
        changes = [ReportLine(CHANGED if change.replaces else FILLED, change) for change in self.changes]
        return [
            *(ReportLine(CONFLICT, conflict) for conflict in self.conflicts),
            *(ReportLine(REMOVED, item) for item in self.merge.removed),
            *sorted(changes, key=lambda line: line.outcome == FILLED),
            *(ReportLine(NEW, self.merge.items[id]) for id in self.merge.added),
        ]

    @cached_property
    def has_several_files(self) -> bool:
        return len({line.file for line in self.lines}) > 1

    def prepared(self) -> Self:
        """The report with its list made, which takes too long for a window's own thread."""
        _ = self.has_several_files
        return self

    def forecast(self, lists_additions: bool = False) -> str:
        """A sentence on what storing the report would do."""
        tally = Counter(line.outcome for line in self.lines)
        parts = {
            f"adds {count(tally[NEW], 'object')}": lists_additions and tally[NEW],
            f"replaces {count(tally[CHANGED], 'value')}": tally[CHANGED],
            f"fills in {count(tally[FILLED], 'value')}": tally[FILLED],
            f"has {count(tally[CONFLICT], 'conflict')} with your own work": tally[CONFLICT],
            f"holds {count(tally[REMOVED], 'object')} that you removed": tally[REMOVED],
        }
        *first, last = [words for words, applies in parts.items() if applies] or ["changes nothing"]
        return f"It {', '.join(first)}{' and ' * bool(first)}{last}."

    def settle(self, conflicts: Sequence[Change], side: Winner) -> None:
        self.settled |= dict.fromkeys(conflicts, side)
        vars(self).pop("lines", None)

    def edit(self) -> Edit:
        return self.merge.edit(self._settled("theirs"), self._settled("mine"), self.restored)

    def decline(self, project: Project) -> None:
        """Leave what was there before as it is, and finish only the objects that have been added."""
        edit = self.merge.edit()
        project.apply(
            replace(edit, changes={id: edit.changes[id] for id in edit.changes.keys() & self.merge.added})
        )

    def store(self, project: Project) -> None:
        """Make the changes, as one edit. An object that was edited since they were planned is left alone."""
        self._apply(project, self._with_fragments_traced(project, self.edit()))

    def _apply(self, project: Project, edit: Edit) -> None:
        project.apply(edit)
        latest = project.latest.items
        for id, values in edit.changes.items():
            if id in latest and is_visible(differences(latest[id], values)[0]):
                self.skipped.append(f"{id} was edited meanwhile, and was left as it is. Import again.")

    def _with_fragments_traced(self, project: Project, edit: Edit) -> Edit:
        """The edit, with new outlines for the objects whose part a table's status changes."""
        marked = (change.id for change in self.changes if STATUS in change.fields)
        parts = {id: part for id in marked if id in project.items and (part := edit.changes[id].get("part"))}
        if not parts:
            return edit
        from shapedesk.workflows.correcting.review import trace_as_parts

        outcome, changes = trace_as_parts(project, parts, edit.title), dict(edit.changes)
        self.skipped += outcome.problems
        for id, traced in outcome.edit.changes.items():
            item = project.items[id]
            history = stamped(item, item.revised(traced), fields_in(traced), new_token(by_hand=True))
            changes[id] = {**traced, **changes[id], "history": history | changes[id]["history"]}
        return replace(edit, changes=changes)

    def _settled(self, side: Winner) -> list[Change]:
        return [change for change, chosen in self.settled.items() if chosen == side]
