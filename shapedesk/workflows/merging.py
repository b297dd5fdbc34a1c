"""Take a colleague's work back in, from their project or their pack."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET
from shapedesk.core.wording import count, listed, some
from shapedesk.formats.record import check_count
from shapedesk.project.colleagues import is_copy, merge_collections
from shapedesk.project.edit import Edit, applied
from shapedesk.project.item import Item, Photo
from shapedesk.project.merge import Merge
from shapedesk.project.project import Project
from shapedesk.project.study import merge_studies
from shapedesk.workflows.correcting.numbers import align, take_numbers
from shapedesk.workflows.importing.copies import link_copies, remarks_on_copies
from shapedesk.workflows.importing.page_notes import notes_in
from shapedesk.workflows.importing.report import ImportReport
from shapedesk.workflows.packing import Pack, is_pack, read_pack


@dataclass
class MergeReport(ImportReport):
    """The report of a merge. `fetch` unpacks the photographs that only the colleague has."""

    fetch: Callable[[list[Photo]], None] | None = None
    renumbered: Mapping[str, Item] = field(default_factory=dict)  # their objects, by our ids

    def _apply(self, project: Project, edit: Edit) -> None:
        photos = [
            *(item.photo for item in edit.added),
            *(each.get("photo") for each in edit.changes.values()),
        ]
        if self.fetch:
            self.fetch(list(filter(None, photos)))
        # Copies are linked in the same commit: after a crash between two, no object would be new any more.
        copies = Merge(applied(project.collection, edit)[0], self.merge.title)
        self.remarks += remarks_on_copies(link_copies(project, copies, set(self.added), QUIET), copies.items)
        linked = {
            id: {**edit.changes.get(id, link), "copy_of": link["copy_of"]}
            for id, link in copies.edit().changes.items()
        }
        super()._apply(project, replace(edit, changes={**edit.changes, **linked}))
        project.apply(take_numbers(project.collection, self.renumbered, self.merge.title))


def plan_merge(project: Project, path: Path, restore: bool = False) -> MergeReport:
    """Work out what their copy would change. Neither project is written to before the report's `store`."""
    if is_pack(path):
        pack = Pack(path, project)
        theirs, relocated, fetch = pack.collection, pack.relocated, pack.fetch
    else:
        other = Project.read(path)
        theirs, fetch = other.collection, None

        def relocated(photo: Photo) -> Photo:
            return replace(photo, path=project.relative(other.locate(photo)))

    theirs, renumbered = align(project.collection, theirs)
    merge = merge_collections(project.collection, theirs, path.name, relocated, restore)
    check_count(len(merge.items), path)
    merge.settings |= notes_in(theirs.settings) | notes_in(project.settings)
    report = MergeReport(merge, fetch=fetch, renumbered=renumbered)
    settings, studies = merge_studies(project.settings, theirs.settings)
    merge.settings |= settings
    if studies:
        names = listed([f"“{name}”" for name in studies])
        report.remarks.append(f"Their saved {'studies' if studies[1:] else 'study'} {names} came too.")
    if renumbered:
        moves = some([f"{id} as {item.id}" for id, item in renumbered.items()], 20)
        report.remarks.append(f"They renumbered {moves}. Each number that is free here is taken over.")
    if gone := [
        id for id in theirs.tombstones if id in project.items and theirs.has_removed(id, project.items[id])
    ]:
        report.remarks.append(f"They removed {count(len(gone), 'object')} that you keep: {some(gone, 20)}.")
    return report


def own_copy(pack: Path, opened: Project | None, others: Iterable[Path]) -> Path | None:
    """The project that a pack is another copy of: the open one, or else a namesake among the others."""
    theirs = read_pack(pack)
    if opened and is_copy(opened.collection, theirs.collection):
        return opened.path
    for path in others:
        with suppress(ShapedeskError):
            if path.name == theirs.path.name and is_copy(Project.read(path).collection, theirs.collection):
                return path
    return None
