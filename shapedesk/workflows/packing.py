"""Copy a project elsewhere, or pack it with its photographs for a colleague."""

import tempfile
import uuid
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.writing import distinct_names, safe_name, whole_file
from shapedesk.project.edit import Edit, Values
from shapedesk.project.item import Item
from shapedesk.project.project import SUFFIX, Project
from shapedesk.project.store import Store
from shapedesk.workflows.export import SOURCES, guard
from shapedesk.workflows.merging import BASES, IDENTITY, fingerprints
from shapedesk.workflows.reconnect import FOLDER


def save_copy(project: Project, path: Path) -> None:
    """Write the project as it stands in memory, which also rescues edits that its own disk would not take."""
    guard(project, path, may_be_project=True)
    with whole_file(path) as draft:
        _write(draft, list(project.items.values()), {**project.settings, FOLDER: str(project.path.parent)})


def pack(project: Project, path: Path, progress: Progress = QUIET) -> list[str]:
    """Write one zip file. Returns the ids of objects whose photographs are missing and so were left out."""
    guard(project, path)
    if IDENTITY not in project.settings:
        project.apply(Edit("Pack", settings={IDENTITY: uuid.uuid4().hex}))
    files = {item.photo.path: project.locate(item.photo) for item in project.items.values() if item.photo}
    parents = list(dict.fromkeys(file.parent for file in files.values()))
    folders = dict(zip(parents, distinct_names(parent.name for parent in parents), strict=True))
    places = {old: f"photographs/{folders[file.parent]}/{file.name}" for old, file in files.items()}
    # Only the names of source files travel: their folders may say who the user is.
    items = [
        replace(
            item,
            source=PurePosixPath(item.source).name,
            photo=item.photo and replace(item.photo, path=places[item.photo.path]),
        )
        for item in project.items.values()
    ]
    bases = {**project.settings.get(BASES, {}), project.settings[IDENTITY]: fingerprints(project)}
    settings = {**project.settings, FOLDER: None, SOURCES: None, IDENTITY: None, BASES: bases}

    progress.begin("Packing", len(files))
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        with tempfile.TemporaryDirectory() as scratch:
            _write(Path(scratch, "copy"), items, settings)
            archive.write(Path(scratch, "copy"), safe_name(project.path.stem) + SUFFIX, zipfile.ZIP_DEFLATED)
        for old, file in files.items():
            if file.is_file():
                archive.write(file, places[old])
            progress.advance()
    return [item.id for item in project.items.values() if item.photo and not files[item.photo.path].is_file()]


def unpack(path: Path, progress: Progress = QUIET) -> Path:
    """Unpack into a new folder beside the zip file, and return the project in it."""
    folder, copy = path.with_suffix(""), 1
    while folder.exists():
        copy += 1
        folder = path.with_name(f"{path.stem} ({copy})")
    try:
        with (
            zipfile.ZipFile(path) as archive,
            tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch,
        ):
            projects = [
                name for name in archive.namelist() if name.endswith(SUFFIX) and name == safe_name(name)
            ]
            if not projects:
                raise ShapedeskError(f"{path} is not a packed project. Unzip it, and import the folder.")
            progress.begin("Unpacking", len(archive.namelist()))
            for member in archive.namelist():
                archive.extract(member, Path(scratch, "whole"))
                progress.advance()
            Path(scratch, "whole").rename(folder)
    except (OSError, zipfile.BadZipFile) as error:
        raise ShapedeskError(
            f"{path} cannot be unpacked: {getattr(error, 'strerror', None) or error}."
        ) from error
    return folder / projects[0]


def open_or_unpack(path: Path, progress: Progress = QUIET) -> Project:
    return Project.open(unpack(path, progress) if path.suffix.lower() == ".zip" else path)


def _write(path: Path, items: list[Item], settings: Values) -> None:
    store = Store(path)
    store.create()
    store.commit(Edit("Copy", added=tuple(items), settings=settings))
