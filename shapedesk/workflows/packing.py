"""Copy a project elsewhere, or pack it with its photographs for a colleague."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.images import content_hash
from shapedesk.formats.writing import distinct_names, safe_name, whole_file
from shapedesk.project.edit import Collection
from shapedesk.project.item import Photo
from shapedesk.project.project import SUFFIX, Project
from shapedesk.project.references import REFERENCES, without_folders
from shapedesk.project.sources import FILES
from shapedesk.project.store import Commit, Store
from shapedesk.workflows.export import SOURCES, guard
from shapedesk.workflows.reconnect import FOLDER


def save_copy(project: Project, path: Path) -> None:
    """Write the project as it stands in memory, which also rescues edits that its own disk would not take."""
    guard(project, path, may_be_project=True)
    with whole_file(path) as draft:
        _write(
            draft,
            replace(project.collection, settings={**project.settings, FOLDER: str(project.path.parent)}),
        )


def pack(project: Project, path: Path, progress: Progress = QUIET) -> list[str]:
    """Write one zip file. Returns the ids of objects whose photographs are missing and so were left out."""
    guard(project, path)
    files = {item.photo.path: project.locate(item.photo) for item in project.items.values() if item.photo}
    parents = list(dict.fromkeys(file.parent for file in files.values()))
    folders = dict(zip(parents, distinct_names(parent.name for parent in parents), strict=True))
    places = {old: f"photographs/{folders[file.parent]}/{file.name}" for old, file in files.items()}
    # Only the names of source files travel: their folders may say who the user is.
    items = {
        item.id: replace(
            item,
            source=PurePosixPath(item.source).name,
            photo=item.photo and replace(item.photo, path=places[item.photo.path]),
        )
        for item in project.items.values()
    }
    settings = {**project.settings, FOLDER: None, SOURCES: None, FILES: None}
    settings[REFERENCES] = without_folders(project)

    progress.begin("Packing", len(files))
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        with tempfile.TemporaryDirectory() as scratch:
            _write(Path(scratch, "copy"), Collection(items, settings, project.collection.tombstones))
            archive.write(Path(scratch, "copy"), safe_name(project.path.stem) + SUFFIX, zipfile.ZIP_DEFLATED)
        for old, file in files.items():
            if file.is_file():
                archive.write(file, places[old])
            progress.advance()
    return [item.id for item in project.items.values() if item.photo and not files[item.photo.path].is_file()]


def is_pack(path: Path) -> bool:
    """Whether this is a zip file other than a set of ImageJ regions."""
    if path.suffix.lower() != ".zip":
        return False
    from shapedesk.formats.readers.imagej import is_roi_set

    return not is_roi_set(path)


def unpack(path: Path, progress: Progress = QUIET) -> Path:
    """Unpack into a new folder beside the zip file, and return the project in it."""
    folder, copy = path.with_suffix(""), 1
    while folder.exists():
        copy += 1
        folder = path.with_name(f"{path.stem} ({copy})")
    with (
        _opened(path) as (archive, name),
        tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch,
    ):
        progress.begin("Unpacking", len(archive.namelist()))
        for member in archive.namelist():
            archive.extract(member, Path(scratch, "whole"))
            progress.advance()
        Path(scratch, "whole").rename(folder)
    return folder / name


def open_or_unpack(path: Path, progress: Progress = QUIET) -> Project:
    return Project.open(unpack(path, progress) if is_pack(path) else path)


def read_pack(path: Path) -> Project:
    """The project in a pack, which is not unpacked. Its files' paths lead into the zip file."""
    with _opened(path) as (archive, name), tempfile.TemporaryDirectory() as scratch:
        project = Project.read(archive.extract(name, scratch), read_only=True)
    project.path = path / name
    return project


@contextmanager
def readable(file: Path) -> Iterator[Path]:
    """A file itself, or a passing copy of it if its path leads into a pack."""
    if not (packs := [each for each in file.parents if each.suffix.lower() == ".zip" and each.is_file()]):
        yield file
        return
    with _opened(packs[0]) as (archive, _), tempfile.TemporaryDirectory() as scratch:
        member = file.relative_to(packs[0]).as_posix()
        if member not in archive.namelist():
            raise ShapedeskError(f"{packs[0]} does not hold {member}.")
        yield Path(archive.extract(member, scratch))


class Pack:
    """A pack that is merged into a project. Only the photographs that it lacks are unpacked, beside it."""

    def __init__(self, path: Path, project: Project) -> None:
        self._path, self._project = path, project
        self._members: dict[str, str] = {}
        self.collection = read_pack(path).collection
        self._here = {item.photo.digest: item.photo.path for item in project.items.values() if item.photo}

    def relocated(self, photo: Photo) -> Photo:
        """The photograph, at the place where `fetch` puts it."""
        if photo.digest in self._here:
            return replace(photo, path=self._here[photo.digest])
        inside = [safe_name(part) for part in PurePosixPath(photo.path).parts]
        folder, copy = safe_name(self._path.stem), 1
        while (file := self._project.path.parent.joinpath(folder, *inside)).exists():
            if file.is_file() and content_hash(file) == photo.digest:
                break
            copy += 1
            folder = f"{safe_name(self._path.stem)} ({copy})"
        self._members[place := "/".join([folder, *inside])] = photo.path
        return replace(photo, path=place)

    def fetch(self, photos: Iterable[Photo]) -> None:
        with _opened(self._path) as (archive, _):
            packed = set(archive.namelist())
            for photo in photos:
                target, member = self._project.absolute(photo.path), self._members.get(photo.path)
                if member in packed and not target.exists():
                    with (
                        whole_file(target) as draft,
                        draft.open("wb") as file,
                        archive.open(member) as content,
                    ):
                        shutil.copyfileobj(content, file)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, str]]:
    """Open a pack, and yield the archive and the name of the project in it."""
    try:
        with zipfile.ZipFile(path) as archive:
            projects = [
                name for name in archive.namelist() if name.endswith(SUFFIX) and name == safe_name(name)
            ]
            if not projects:
                raise ShapedeskError(f"{path} is not a packed project. Unzip it, and import the folder.")
            yield archive, projects[0]
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise ShapedeskError(
            f"{path} cannot be unpacked: {getattr(error, 'strerror', None) or error}."
        ) from error


def _write(path: Path, collection: Collection) -> None:
    store = Store(path)
    store.create()
    store.write(collection, Commit())
