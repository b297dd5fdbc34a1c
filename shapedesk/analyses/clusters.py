"""Clusters of like objects, found without their classes. The window calls them groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers_from
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.declaration import Action, Analysis, ChartView
from shapedesk.analyses.framework.result import Result
from shapedesk.analyses.framework.sampling import MOST_MEASURED, central_first
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.parameters import Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.figures.chart import Chart, Spot
from shapedesk.figures.palette import COLOURS
from shapedesk.figures.sheets import Panel, dendrogram_sheet, height_at
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.trees import Dendrogram
from shapedesk.workflows.columns import propose

_MOST_CLUSTERS = 200
_COLUMN = "shape group"
_LEADERS_IF_PAIRWISE = 200


@dataclass(frozen=True, eq=False)
class Clusters(Result):
    depends = ()

    method: str
    linkage: str
    leaves: Sequence[Item]
    matrix: np.ndarray
    dendrogram: Dendrogram
    suggested: int
    leaf_of: Mapping[str, int]  # for every whole object: its own leaf, or the one that it goes with

    @property
    def methods_text(self) -> str:
        return (
            f"The objects were clustered hierarchically by {self.linkage.replace('ward', 'Ward')} linkage of "
            f"the {METHODS[self.method].term}. The mean silhouette width (Rousseeuw 1987) was greatest with "
            f"{count(self.suggested, 'cluster')}."
        )

    def cut(self, groups: int | None = None) -> list[list[str]]:
        """The ids in each cluster, with the most central first. By default, the clearest number of them."""
        numbers = self._numbers(groups)
        rows = [
            central_first(self.matrix, np.flatnonzero(numbers == each)) for each in range(numbers.max() + 1)
        ]
        members = [[self.leaves[at].id for at in each] for each in rows]
        for id, leaf in self.leaf_of.items():
            if id != self.leaves[leaf].id:
                members[numbers[leaf]].append(id)
        return members

    def chart(self, groups: int | None = None) -> Chart:
        members, panels = self.cut(groups), []
        for number, ids in enumerate(members):
            name, size = f"Group {number + 1}", count(len(ids), "object")
            path = self.selection.drawn(self.leaves[self.leaf_of[ids[0]]].outline)
            panels.append(
                Panel(path, COLOURS[number % len(COLOURS)], name, size, Spot(f"{name}\n{size}", ids, [path]))
            )
        sheet = dendrogram_sheet("groups", self.dendrogram, self._numbers(groups), panels)

        def probe(x: float, y: float) -> Spot | None:
            if (height := height_at(self.dendrogram, x)) is None:
                return sheet.probe(x, y)
            made = min(self.dendrogram.clusters_at(height), _MOST_CLUSTERS)
            return Spot(f"Click to cut here, into {count(made, 'group')}", sets={"groups": made})

        return self.captioned(
            replace(sheet, probe=probe),
            lambda: (["id", "group"], self._names(groups).items()),
            f"{self.linkage.capitalize()} linkage of the {METHODS[self.method].term}, cut into "
            f"{count(len(members), 'group')}, each shown by its most central member. "
            f"The clearest cut makes {self.suggested}. A tree can be cut even if there are no real groups.",
        )

    def edits(self, groups: int | None = None) -> dict[str, Edit]:
        """The ways to keep the clusters, by what a button says. The first replaces no class."""
        items, cells = self.selection.project.items, self._names(groups)
        labelled = [bool(items[id].label) for id in self.leaf_of]
        edits = {"Only those without a class" if any(labelled) else "Make classes": self.as_classes(groups)}
        if any(labelled):
            edits["Replace their classes"] = self.as_classes(groups, overwrite=True)
        title = f"Keep the groups in the column “{_COLUMN}”"
        return edits | {"Keep as a column": propose(_COLUMN, {id: cells.get(id, "") for id in items}, title)}

    def as_classes(self, groups: int | None = None, overwrite: bool = False) -> Edit:
        """Objects keep the class that they have, unless `overwrite`. No name that is in use is taken."""
        items = self.selection.project.items
        members = [[id for id in ids if overwrite or not items[id].label] for ids in self.cut(groups)]
        moved = {id for ids in members for id in ids}
        taken = {item.label for id, item in items.items() if id not in moved}
        names = (name for number in numbers_from(1) if (name := f"Group {number}") not in taken)
        labels = {id: name for ids, name in zip(members, names, strict=False) for id in ids}
        return propose(None, labels, f"Make classes from groups for {count(len(labels), 'object')}")

    def _names(self, groups: int | None) -> dict[str, str]:
        return {id: f"Group {number}" for number, ids in enumerate(self.cut(groups), 1) for id in ids}

    def _numbers(self, groups: int | None) -> np.ndarray:
        return self.dendrogram.cut(min(groups or self.suggested, _MOST_CLUSTERS))


def find_groups(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    linkage: str = "ward",
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Clusters:
    """Cluster the whole objects hierarchically. The views of a specimen stay in one cluster.

    Parameters
    ----------
    project
        An open project.
    method, parameters
        A name that `shapedesk methods` lists, and its parameters by name. The default is the study's.
    linkage
        "ward", "average" or "complete".
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Clusters
        Whose `cut(groups)` lists the ids in each cluster.
    """
    selection, linkage = (
        select(project, method, parameters, purpose=Purpose.EXPLORE, **study),
        _LINKAGE.checked(linkage),
    )
    items = selection.enough(selection.counted(), 3, "A dendrogram")
    items.sort(key=lambda item: item.outline.digest)  # so that neither class nor order picks the sample
    leaves, rest = items[:MOST_MEASURED], items[MOST_MEASURED:]
    found, places = selection.distances(leaves, progress), list(range(len(leaves)))
    if rest:
        leaders = leaves if METHODS[found.method].embedding else leaves[:_LEADERS_IF_PAIRWISE]
        places += selection.distances(rest, progress, leaders).matrix.argmin(1).tolist()
    progress.begin("Finding groups")
    by_specimen = {selection.specimens[item.id]: place for item, place in zip(items, places, strict=True)}
    leaf_of = {id: by_specimen[selection.specimens[id]] for id, item in selection.items.items() if item.whole}
    tree, used = Dendrogram.of(found.matrix, linkage), {found.method: found.settings}
    note = f"The tree is of {len(leaves):,} objects, and each of the others joins its nearest." * bool(rest)
    parts = found.method, linkage, leaves, found.matrix, tree, tree.suggested(found.matrix), leaf_of
    return Clusters(selection, *parts, notes=[note], methods_used=used)


_LINKAGE = Parameter(
    "linkage",
    "",
    "How the distance between two groups is reckoned.",
    "ward",
    choices={"ward": "Compact groups (Ward)", "average": "Average linkage", "complete": "Complete linkage"},
)
_GROUPS = Parameter(
    "groups", "Groups", "How many groups to cut the tree into.", 0, (0, _MOST_CLUSTERS), unset="Clearest"
)

ANALYSIS = Analysis(
    find_groups,
    [ChartView("Groups", Clusters.chart, parameters=[_GROUPS], in_report=True)],
    [_LINKAGE],
    section="Groups of like objects",
    suits_report=lambda selection: selection.class_count < 3,
    action=Action("Make classes", "Give each object without a class its group.", Clusters.edits),
)
