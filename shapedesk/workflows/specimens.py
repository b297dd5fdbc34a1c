"""Which objects count as one, and which must stay on one side of a split."""

import secrets
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from shapedesk.core.wording import count
from shapedesk.formats.headers import VIEW_NAMES
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.grouping import accession_key, is_accession_column, linked, view_keys
from shapedesk.workflows.columns import column_names, column_values


def specimen_keys(
    project: Project, group_by: str | None = None, labels: Mapping[str, str | None] | None = None
) -> dict[str, str]:
    """For each object, the id of the first view or copy of the same specimen.

    With `group_by`, it is the first of its block: whatever also has the same cell in that column. `labels`
    are the classes in force, where those are not the objects' own.
    """
    items = list(project.items.values())
    automatic: list[Sequence[Hashable | None]] = [
        [_shape(item.outline) for item in items],
        [item.copy_of or item.id for item in items],
        view_keys(
            list(project.items), [labels[item.id] if labels else item.label for item in items], VIEW_NAMES
        ),
        *(
            [accession_key(item.columns.get(column, "")) for item in items]
            for column in filter(is_accession_column, column_names(project))
        ),
    ]
    links: list[list[Hashable | None]] = [
        [None if is_grouped_by_hand(item) else key for item, key in zip(items, keys, strict=True)]
        for keys in automatic
    ]
    links.append([item.specimen or None for item in items])
    if group_by:
        links.append(list(column_values(project, group_by).values()))
    return {item.id: items[first].id for item, first in zip(items, linked(len(items), links), strict=True)}


def view_groups(project: Project) -> list[list[str]]:
    """List the specimens that have several views or copies.

    Parameters
    ----------
    project
        An open project.

    Returns
    -------
    list of list of str
        The ids of each specimen's objects.
    """
    members = defaultdict(list)
    for id, key in specimen_keys(project).items():
        members[key].append(id)
    return [ids for ids in members.values() if len(ids) > 1]


def without_copies(items: Sequence[Item]) -> list[Item]:
    """The first of each set of objects that are the same photograph or outline."""
    if len(items) < 2:
        return list(items)
    links = [[_shape(item.outline) for item in items], [item.copy_of or item.id for item in items]]
    return [items[first] for first in dict.fromkeys(linked(len(items), links))]


def join(project: Project, ids: Iterable[str]) -> Edit:
    """Make these objects, and those that they are already grouped with, count as one."""
    keys = specimen_keys(project)
    joined = {keys[project.item(id).id] for id in ids}
    members = [id for id, key in keys.items() if key in joined]
    return Edit.of(f"Count {count(len(members), 'object')} as one", members, specimen=_new_names(1)[0])


def separate(project: Project, ids: Iterable[str]) -> Edit:
    """Make each of these objects count by itself."""
    items = [project.item(id) for id in ids]
    names = _new_names(len(items))
    changes = {item.id: {"specimen": name} for item, name in zip(items, names, strict=True)}
    return Edit(f"Count {count(len(items), 'object')} separately", changes)


def regroup(project: Project) -> Edit:
    """Forget all grouping by hand."""
    return Edit.of(
        "Group views automatically",
        [id for id, item in project.items.items() if is_grouped_by_hand(item)],
        specimen=None,
    )


def is_grouped_by_hand(item: Item) -> bool:
    """Where a file names the specimen, it does so as `key of the file/id`."""
    return bool(item.specimen) and "/" not in str(item.specimen)


def _shape(outline: Outline) -> str:
    return (Outline(outline.points, outline.closed) if outline.landmarks else outline).digest


def _new_names(wanted: int) -> list[str]:
    """Random, so that a colleague's first group is not merged into ours."""
    return [f"group {secrets.token_hex(6)}" for _ in range(wanted)]
