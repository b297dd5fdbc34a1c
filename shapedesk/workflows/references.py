"""Read the collections that a project is classified against, and borrow their objects. None is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.formats.writing import distinct_names
from shapedesk.geometry.copies import copies_among
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit, Values
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.project import Project
from shapedesk.project.references import keep_references, kept_references
from shapedesk.project.study import current_study
from shapedesk.statistics.grouping import linked
from shapedesk.workflows.columns import cell_of, column_names, is_proposed_in, labels_in
from shapedesk.workflows.export import SOURCES, source_files
from shapedesk.workflows.labels import spellings
from shapedesk.workflows.measurements import in_unit, usual_unit
from shapedesk.workflows.packing import is_pack, read_pack
from shapedesk.workflows.specimens import specimen_keys

_REMEMBERED = 16
_HEADER_BYTES = 100  # in which SQLite counts its commits


class ReferenceProblem(ShapedeskError):
    """A reference is missing or cannot be used."""

    def __init__(self, cause: str, path: Path) -> None:
        super().__init__(cause)
        self.path = path


@dataclass(frozen=True, eq=False)
class Reference:
    """Another collection, as it was when it was read."""

    path: Path
    project: Project
    items: Mapping[str, Item]  # those that are not excluded. Their photographs' paths are absolute

    @cached_property
    def specimens(self) -> dict[str, str]:
        return specimen_keys(self.project)

    @cached_property
    def files(self) -> list[str]:
        """Its own file, and those that it was made from."""
        return list(map(str, [self.path, *source_files(self.project)]))

    @cached_property
    def columns(self) -> dict[str, str]:
        """The catalogue's headers, by their lower case."""
        return {name.casefold(): name for name in column_names(self.project)}


@dataclass(frozen=True, eq=False)
class Borrowed:
    """The references' objects that have a class, under ids such as `samian:12`."""

    collections: Mapping[str, Reference] = field(default_factory=dict)  # by the name that begins their ids
    items: Mapping[str, Item] = field(default_factory=dict)

    @property
    def either_face(self) -> bool:
        return any(each.project.pose.either_face for each in self.collections.values())

    @property
    def upright(self) -> bool:
        """Whether they all stand the right way up, as a section always does."""
        return all(
            each.project.upright or all(item.section for item in each.items.values())
            for each in self.collections.values()
        )

    def joined(self, project: Project, keys: Mapping[str, str], column: str | None = None) -> dict[str, str]:
        """The `specimen_keys` of the project, with those of these objects. Copies share one.

        So do objects with the same cell in `column`, whichever collection they are in.
        """
        if not self.items:
            return dict(keys)
        items = [*project.items.values(), *self.items.values()]
        within: list[str] = [keys[id] for id in project.items]
        for name, _, id in (id.partition(":") for id in self.items):
            within.append(f"{name}:{self.collections[name].specimens[id]}")
        cells = [cell_of(item, column) for item in items] if column else []
        meanings = spellings(cells)
        copies = _copies(tuple(item.outline for item in items), len(project.items))
        firsts = linked(len(items), [within, [meanings[cell] for cell in cells]], copies)
        return {item.id: items[first].id for item, first in zip(items, firsts, strict=True)}


def read_references(project: Project, files: Sequence[str | Path] | None = None) -> list[Reference]:
    """Read these, or else the project's own. Each is remembered for as long as its file stays the same."""
    paths = kept_references(project).values() if files is None else map(Path, files)
    references = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        if path.is_dir():
            raise ReferenceProblem(f"{path} is a folder. A reference is a project or a pack.", path)
        if not (stamp := _stamp(path)):
            advice = "Check the name." if files else "Say where it is now, or stop classifying against it."
            raise ReferenceProblem(f"The reference {path} cannot be found or read. {advice}", path)
        if project.path.exists() and path.samefile(project.path):
            raise ReferenceProblem(
                f"{path.name} is this project itself, whose classes are learnt from anyway. Choose another.",
                path,
            )
        references.append(_read(path, stamp))
    return references


def add_references(project: Project, files: Sequence[Path], in_place_of: Sequence[str] = ()) -> Edit:
    """Keep these as the project's references. One that is of no use is refused."""
    references = read_references(project, files)
    for each in references:
        if not (each.columns or any(item.label for item in each.items.values())):
            raise _without_classes(each)
    edit = keep_references(project, [each.path for each in references], in_place_of)
    return replace(edit, settings={**edit.settings, **guarding(project, references)})


def guarding(project: Project, references: Sequence[Reference]) -> Values:
    """The setting by which no export from the project replaces one of the references' files."""
    files = [*project.settings.get(SOURCES, ()), *(file for each in references for file in each.files)]
    return {SOURCES: list(dict.fromkeys(files))}


def borrow(project: Project, references: Sequence[Reference], column: str | None = None) -> Borrowed:
    """Take the objects that have a class, or a cell in `column`, in the project's spelling and unit."""
    taken = {id.partition(":")[0] for id in project.items if ":" in id}
    names = distinct_names([*sorted(taken), *(each.path.stem for each in references)])[len(taken) :]
    collections = dict(zip(names, references, strict=True))
    own = labels_in(project, column) if not column or column in column_names(project) else {}
    classed = {name: _classed(each, column) for name, each in collections.items()}
    spelt = spellings(
        (str(item.label) for items in classed.values() for item in items), filter(None, own.values())
    )
    unit, items = usual_unit(project.items.values()), {}
    for name, members in classed.items():
        if not (members := [item for item in members if spelt[str(item.label)]]):
            raise _without_classes(collections[name], column)
        for item in members:
            id = f"{name}:{item.id}"
            items[id] = in_unit(item, unit).revised({"id": id, "label": spelt[str(item.label)]})
    return Borrowed(collections, items)


def borrowed_if_changed(project: Project, seen: list[object]) -> tuple[list[object], dict[str, Item]] | None:
    """The kept references' stamps, and their objects for the window's study. None if they were `seen`."""
    if (stamps := list(map(_stamp, kept_references(project).values()))) == seen:
        return None
    return stamps, kept_borrowed(project, current_study(project).label_column)


def kept_borrowed(project: Project, column: str | None) -> dict[str, Item]:
    """The objects of the project's own references, or none if one cannot be used."""
    try:
        references = read_references(project)
        return dict(borrow(project, references, column).items) if references else {}
    except ReferenceProblem:  # whatever classifies says so
        return {}


def _stamp(path: Path) -> object:
    """Something that changes whenever the file does, or None if it cannot be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            status = path.stat()
            return status.st_size, status.st_mtime_ns, status.st_ino, file.read(_HEADER_BYTES)
    except OSError:
        return None


@lru_cache(_REMEMBERED)
def _read(path: Path, stamp: object) -> Reference:
    try:
        project = read_pack(path) if is_pack(path) else Project.read(path, read_only=True)
    except ShapedeskError as error:
        raise ReferenceProblem(str(error), path) from error
    items = {id: item for id, item in project.items.items() if item.included}
    photos = {item.photo.path: item.photo for item in items.values() if item.photo}
    files = {stored: project.locate(photo).as_posix() for stored, photo in photos.items()}
    for id, item in items.items():
        if item.photo:
            items[id] = item.revised({"photo": replace(item.photo, path=files[item.photo.path])})
    return Reference(path, project, items)


def _classed(reference: Reference, column: str | None) -> list[Item]:
    if not column:
        return [item for item in reference.items.values() if item.label]
    header = reference.columns.get(column.casefold(), column)
    return [
        item.revised({"label": item.columns[header], "label_source": _source(reference, header, item)})
        for item in reference.items.values()
        if header in item.columns
    ]


def _source(reference: Reference, column: str, item: Item) -> LabelSource:
    return LabelSource.ACCEPTED if is_proposed_in(reference.project, column, item) else LabelSource.CATALOGUE


def _without_classes(reference: Reference, column: str | None = None) -> ReferenceProblem:
    lacking, advice = (
        (f"anything in a column called {column}", "Take the objects' own classes")
        if column
        else ("a class", "Open it and give its objects their classes")
    )
    return ReferenceProblem(
        f"No object of the reference {reference.path.name} has {lacking}. {advice}, or choose another.",
        reference.path,
    )


@lru_cache(2)
def _copies(outlines: tuple[Outline, ...], own: int) -> list[tuple[int, int]]:
    """The pairs of copies that no import can have linked, as one of the two is borrowed."""
    return list(copies_among(outlines, range(own, len(outlines))))
