"""Find pictures again after they, or the project, were moved or renamed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.images import content_hash, is_document, is_image
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project

# The setting that says where the project was when its photographs were last seen.
FOLDER = "folder"
_MAX_FILES_NEARBY = 100_000


def missing_photographs(project: Project) -> list[Item]:
    return [
        item for item in project.items.values() if item.photo and not project.locate(item.photo).is_file()
    ]


def reconnect(project: Project, folders: Iterable[Path] = (), progress: Progress = QUIET) -> list[Item]:
    """Look for photographs by content, in `folders` and near where they were. Returns those still lost."""
    lost: dict[Photo, list[str]] = defaultdict(list)
    for item in missing_photographs(project):
        assert item.photo
        lost[item.photo].append(item.id)
    found = _search(project, list(lost), list(folders), progress) if lost else {}
    changes = {
        id: {"photo": replace(photo, path=project.relative(file))}
        for photo, file in found.items()
        for id in lost[photo]
    }
    settings = (
        {FOLDER: str(project.path.parent)} if len(found) == len(lost) and FOLDER in project.settings else {}
    )
    edit = Edit("Find pictures", changes, settings=settings)
    if changes or settings.get(FOLDER) not in (None, project.settings.get(FOLDER)):
        project.apply(edit)
    return [project.items[id] for photo, ids in lost.items() if photo not in found for id in ids]


def _search(
    project: Project, photos: list[Photo], folders: list[Path], progress: Progress
) -> dict[Photo, Path]:
    progress.begin("Looking for pictures", len(photos))
    homes = dict.fromkeys([Path(project.settings.get(FOLDER, project.path.parent)), project.path.parent])
    old_places = [Path(os.path.normpath(home / photo.path)) for home in homes for photo in photos]
    # Up to the folder above the class folders, and one more in case that was renamed.
    nearby = dict.fromkeys(
        place.parents[up] for up in range(3) for place in old_places if up < len(place.parents) - 1
    )
    candidates = chain(
        old_places, _files(folders), islice(_files([*nearby, project.path.parent]), _MAX_FILES_NEARBY)
    )

    wanted: dict[int, list[Photo]] = defaultdict(list)
    for photo in photos:
        wanted[photo.size].append(photo)
    in_use = {project.locate(item.photo) for item in project.items.values() if item.photo}
    found: dict[Photo, Path] = {}
    for file in candidates:
        progress.check()
        with suppress(OSError, ShapedeskError):
            is_picture = is_image(file) or is_document(file)
            if is_picture and file not in in_use and (same_size := wanted.get(file.stat().st_size)):
                digest = content_hash(file)
                for photo in [each for each in same_size if each.digest == digest]:
                    found[photo] = file
                    same_size.remove(photo)
                    progress.advance()
        if len(found) == len(photos):
            break
    return found


def _files(folders: Iterable[Path]) -> Iterator[Path]:
    walked = set()
    for root in folders:
        for folder, below, names in os.walk(root):
            below[:] = [] if folder in walked else sorted(name for name in below if not name.startswith("."))
            if folder not in walked:
                walked.add(folder)
                yield from (Path(folder, name) for name in sorted(names))
