"""Distances among objects in order of class, on a sample if they are many, and how long they will take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapedesk.analyses.framework.selection import MOST_ELASTIC, Selection, by_class
from shapedesk.core.parallel import cores
from shapedesk.core.progress import Progress
from shapedesk.figures.chart import Spot
from shapedesk.figures.palette import UNCLASSED
from shapedesk.geometry.outline import Outline
from shapedesk.methods.registry import METHODS, SLOW_METHODS, Settings, uses_fdasrsf
from shapedesk.project.item import Item

# Whatever needs every distance is worked out on a sample, if there are more objects than this.
MOST_MEASURED = 2000
_MOST_UNASKED_IF_SLOW = 100


@dataclass(frozen=True, eq=False)
class Measured:
    """Objects in order of class, with the distance between every two. Those without a class come last."""

    method: str
    settings: Settings
    items: Sequence[Item]
    matrix: np.ndarray
    note: str
    draw: Callable[[Outline], np.ndarray]

    @cached_property
    def members(self) -> dict[str | None, list[Item]]:
        return by_class(self.items)

    @property
    def names(self) -> list[str]:
        return [label or UNCLASSED for label in self.members]

    @cached_property
    def labels(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.members)), [len(each) for each in self.members.values()])

    @cached_property
    def central(self) -> list[list[Item]]:
        """The members of each class, with the one nearest to the others first."""
        rows = [np.flatnonzero(self.labels == label) for label in range(len(self.members))]
        return [[self.items[at] for at in central_first(self.matrix, each)] for each in rows]

    def pair_spot(self, text: str, first: int, second: int) -> Spot:
        """Two classes, each seen as its most central member."""
        classes = [self.central[label] for label in dict.fromkeys((first, second))]
        names = " and ".join(self.names[label] for label in dict.fromkeys((first, second)))
        ids = [item.id for members in classes for item in members]
        return Spot(f"{names}\n{text}", ids, [self.draw(members[0].outline) for members in classes])


def measured(
    selection: Selection,
    items: Sequence[Item],
    progress: Progress,
    method: str = "",
    most: int = MOST_MEASURED,
) -> Measured:
    chosen = [item for members in by_class(sample_by_class(items, most)).values() for item in members]
    found = selection.distances(chosen, progress, method=method)
    note = f"This is a sample of {len(chosen):,} of the {len(items):,} objects." * (len(chosen) < len(items))
    return Measured(found.method, found.settings, chosen, found.matrix, note, selection.drawn)


def sample_by_class(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, taken from the classes in turn. A hash picks them, so an edit changes few."""
    if len(items) <= most:
        return list(items)
    turns = {
        item.id: (turn, item.outline.digest)
        for members in by_class(items).values()
        for turn, item in enumerate(sorted(members, key=lambda item: item.outline.digest))
    }
    chosen = set(sorted(turns, key=turns.__getitem__)[:most])
    return [item for item in items if item.id in chosen]


def central_first(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return rows[np.argsort((matrix[np.ix_(rows, rows)] ** 2).sum(axis=1), kind="stable")]


def slowness(selection: Selection) -> str:
    """What to tell the user before a long comparison begins, or nothing if it will be short."""
    if (method := METHODS[selection.method()]).embedding:
        return ""
    settings = method.settings(selection.study.parameters, selection.project.pose)
    objects = min(len(selection.items), MOST_MEASURED)
    pairs = objects * (objects - 1) // 2
    if uses_fdasrsf(settings):
        from shapedesk.methods.elastic.reference import time_estimate

        return time_estimate(method, settings, pairs, cores())
    is_slow = method.name in SLOW_METHODS or settings.get("search") == "every" or settings["points"] > 300
    if objects <= (_MOST_UNASKED_IF_SLOW if is_slow else MOST_ELASTIC):
        return ""
    return f"Comparing {pairs:,} pairs in this way can take minutes. If you stop it, its work is kept."
