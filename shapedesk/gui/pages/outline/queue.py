"""The objects to go through, in order, and how many are left."""

from collections.abc import Mapping, Sequence
from itertools import islice

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from shapedesk.core.progress import Progress
from shapedesk.gui.basics import column, label
from shapedesk.gui.changes import MEMBERS, Changes
from shapedesk.gui.document import Document
from shapedesk.gui.pages.outline.meter import Meter
from shapedesk.gui.pages.outline.tools.options import choose, option_choice, unfocused
from shapedesk.gui.widgets.gallery import Caption, Gallery
from shapedesk.project.item import Item, Status
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.review import awaits_review, oddness_of, reasons_for, worst_first

_WORST, _LISTED, _FLAGGED = "worst", "listed", "flagged"
_ORDERS: dict[str, object] = {"Worst first": _WORST, "As listed": _LISTED, "Flagged": _FLAGGED}


class ReviewQueue(QWidget):
    """The list to review. Its order holds still during the work, so that the arrow keys lead back."""

    ranked = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.ids: list[str] = []
        self.odd: dict[str, float] = {}
        self.is_ranked = False
        self._sorts_when_ranked = True
        self.order = option_choice(_ORDERS, self._start, "Which objects to go through, and in what order")
        self.gallery = unfocused(Gallery(document, side=96))
        self.gallery.caption = self._caption
        self.gallery.doubleClicked.disconnect()
        self.left, self._bar = label(role="heading"), Meter()
        self.setLayout(column(self.left, self._bar, self.order, self.gallery, margin=8, spacing=6))
        self.setFixedWidth(150)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._rank)
        document.editor_requested.connect(self.follow_user)
        choose(self.order, _LISTED if document.among else _WORST)

    def follow_user(self) -> None:
        """Go through the list that the user came from."""
        choose(self.order, _LISTED if self.document.among else _WORST)
        self._fill()

    def refresh(self, changes: Changes) -> None:
        is_wholesale = MEMBERS in changes.names or (len(changes.ids) > 1 and changes.touch("quality"))
        self._fill() if MEMBERS in changes.names else self._count()
        if changes.touch("outline", "whole"):
            self._sorts_when_ranked |= is_wholesale
            self._timer.start(0 if is_wholesale and not self.is_ranked else 300 + len(self.document.items))

    def join(self, id: str) -> None:
        """Put a new object in the list that the user came with, after the open one."""
        if (among := self.document.among) and id not in among:
            current = self.document.current
            among.insert(among.index(current) + 1 if current in among else len(among), id)
            self._fill()

    def step(self, by: int) -> str | None:
        at = self._place()
        to = 0 if at is None else at + by
        return self.ids[to] if 0 <= to < len(self.ids) else None

    def unreviewed(self, most: int = 1) -> list[str]:
        """The next that are still to be reviewed, going round to the top if need be."""
        at, items = self._place(), self.document.items
        ids = self.ids if at is None else self.ids[at + 1 :] + self.ids[:at]
        return list(islice((id for id in ids if id in items and awaits_review(items[id])), most))

    @property
    def likely(self) -> Sequence[str]:
        """The ids that the next key may lead to."""
        marked = self.unreviewed(2)
        return [
            id
            for id in dict.fromkeys([*marked[:1], self.step(1), self.step(-1), *marked[1:], self.step(2)])
            if id
        ]

    def go_to(self, id: str | None) -> None:
        if id:
            selection = self.document.selection
            self.document.select(selection if id in selection else [id], id)

    def reveal(self) -> None:
        if (at := self._place()) is not None:
            for row in (at + 1, at):
                self.gallery.scrollTo(self.gallery.model().index(row, 0))

    def _place(self) -> int | None:
        return self.ids.index(self.document.current) if self.document.current in self.ids else None

    def _start(self) -> None:
        self._fill()
        self.go_to(next(iter(self.ids), None))

    def _fill(self, ranked: list[str] | None = None) -> None:
        items, order = self.document.items, self.order.currentData()
        if order == _WORST:
            self.ids = ranked or (_worst_first(items, self.odd) if self.is_ranked else list(items))
        elif order == _FLAGGED:
            self.ids = [id for id, item in items.items() if Status.FLAGGED in item.marks]
        else:
            self.ids = [id for id in self.document.among or items if id in items]
        self.gallery.show_ids(self.ids)
        self._count()
        self.reveal()

    def _count(self) -> None:
        items = self.document.items
        ids = items if self.order.currentData() == _FLAGGED and not self.ids else self.ids
        is_flagged = self.order.currentData() == _FLAGGED
        listed = (items[id] for id in ids if id in items)
        left = sum(Status.FLAGGED in each.marks if is_flagged else awaits_review(each) for each in listed)
        done = "None flagged" if is_flagged else "All reviewed"
        self.left.setText(f"{left:,} of {len(ids):,} left" if left else done)
        self._bar.show_share(1 - left / max(len(ids), 1), "good")

    def _rank(self) -> None:
        def work(project: Project, _: Progress) -> tuple[dict[str, float], list[str]]:
            return (odd := oddness_of(project)), _worst_first(items, odd)

        items = self.document.items
        self.document.run(
            "oddness",
            work,
            lambda found: self._take_ranking(found[0], found[1] if items is self.document.items else None),
        )

    def _take_ranking(self, odd: dict[str, float], ranked: list[str] | None) -> None:
        self.odd, self.is_ranked = odd, True
        if self._sorts_when_ranked and self.order.currentData() == _WORST:
            self._fill(ranked)
        self._sorts_when_ranked = False
        self.gallery.viewport().update()
        self.ranked.emit()

    def _caption(self, item: Item) -> Caption:
        return None, item.id, next(iter(reasons_for(item, self.odd)), "")


def _worst_first(items: Mapping[str, Item], odd: Mapping[str, float]) -> list[str]:
    return [item.id for item in worst_first(items.values(), odd)]
