"""A project, as workflows see it."""

import os
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.pose import Pose
from shapedesk.project.edit import Collection, Edit, Step, Values, applied
from shapedesk.project.item import Item, Photo
from shapedesk.project.store import Store
from shapedesk.project.write_queue import WriteQueue

SUFFIX = ".shapedesk"


class Project:
    """A collection of objects in one file. Read `items`, and change them with `apply`."""

    def __init__(self, write_queue: WriteQueue) -> None:
        self.write_queue = write_queue
        self.path = write_queue.store.path

    @classmethod
    def open(cls, path: str | Path, create: bool = False) -> "Project":
        """Open a project file, and bring it to today's format if it is older.

        Parameters
        ----------
        path
            The project's file, usually ending in ``.shapedesk``.
        create
            Whether to make an empty project if the file does not exist.

        Returns
        -------
        Project
            It holds no lock on the file, and need not be closed.
        """
        store = _store(path, create)
        if store.is_outdated:
            with suppress(ShapedeskError):  # a read-only file can still be read
                store.upgrade()
        return cls(WriteQueue(store))

    @classmethod
    def read(cls, path: str | Path, read_only: bool = False) -> "Project":
        """Open a project only to look at it, which leaves a file of an older format as it is.

        With `read_only`, not even an edit that a crash left unfinished is rolled back.
        """
        return cls(WriteQueue(_store(path, create=False, read_only=read_only)))

    @property
    def collection(self) -> Collection:
        return self.write_queue.collection

    @property
    def latest(self) -> Collection:
        """The collection with every edit so far, even where this is a `Snapshot`."""
        return self.write_queue.collection

    @property
    def items(self) -> Mapping[str, Item]:
        """Every object by its id, in the order of import."""
        return self.collection.items

    @property
    def settings(self) -> Values:
        return self.collection.settings

    @property
    def upright(self) -> bool:
        return self.collection.upright

    @property
    def pose(self) -> Pose:
        """Whether the objects are `upright`, and whether `either_face` may be up."""
        return self.collection.pose

    @property
    def vessel(self) -> bool:
        """Whether new photographs have their handles removed and are made symmetric."""
        return bool(self.settings.get("vessel"))

    def item(self, id: str) -> Item:
        if id not in self.items:
            raise ShapedeskError(f"{self.path.name} has no object with the id {id}.")
        return self.items[id]

    def apply(self, edit: Edit) -> Step:
        """Make an edit, and return once it is on disk.

        Parameters
        ----------
        edit
            The changes, which are stored as one transaction.

        Returns
        -------
        Step
            Its `done` is the part of the edit that took effect, and applying its `undo` takes that back.
        """
        step = self.write_queue.stage(edit)
        self.write_queue.sync().result()
        return step

    def locate(self, photo: Photo) -> Path:
        """The photograph's file, under either Unicode spelling of its accents, since macOS has its own."""
        spellings = [photo.path, *(unicodedata.normalize(form, photo.path) for form in ("NFC", "NFD"))]
        files = [self.absolute(path) for path in dict.fromkeys(spellings)]
        return files[0] if len(files) == 1 else next((file for file in files if file.exists()), files[0])

    def absolute(self, relative: str) -> Path:
        """The file that a stored path names."""
        return Path(os.path.normpath(self.path.parent / relative))

    def relative(self, file: Path) -> str:
        """A file's path as it is stored: relative to the project's folder, with forward slashes."""
        file = file.parent.resolve() / file.name
        same_drive = file.anchor == self.path.anchor
        return (Path(os.path.relpath(file, self.path.parent)) if same_drive else file).as_posix()


def _store(path: str | Path, create: bool, read_only: bool = False) -> Store:
    store = Store(Path(path).resolve(), read_only)
    if store.path.is_dir():
        raise ShapedeskError(f"{path} is a folder. A project is one file, such as pots{SUFFIX}.")
    if create and (not store.path.exists() or store.path.stat().st_size == 0):
        store.create()
    if not store.path.exists():
        raise ShapedeskError(f"{path} does not exist. Check the name, or import into it to make it.")
    return store


class Snapshot(Project):
    """A project as it stood when a background job began, plus that job's own edits."""

    def __init__(self, project: Project, on_step: Callable[[Step], None] = lambda step: None) -> None:
        super().__init__(project.write_queue)
        self._collection = project.collection
        self._on_step = on_step

    def assuming(self, settings: Values) -> "Snapshot":
        """A snapshot with some other settings, which are never stored."""
        other = Snapshot(self, self._on_step)
        other._collection = replace(self._collection, settings={**self.settings, **settings})
        return other

    @property
    def collection(self) -> Collection:
        return self._collection

    def apply(self, edit: Edit) -> Step:
        step = self.write_queue.stage(edit)
        self._collection, _ = applied(self._collection, step.done)
        self._on_step(step)
        self.write_queue.sync().result()
        return step
