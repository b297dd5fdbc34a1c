"""Identify picture files, and tell which objects of the project they are already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Progress
from shapedesk.core.wording import nfc
from shapedesk.formats.images import content_hash, pages
from shapedesk.formats.text import reading
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.survey import Found


@dataclass
class Shot:
    """One page of one file."""

    found: Found
    photo: Photo
    number: int  # among the file's pages, from 1
    earlier: Sequence[Item] = ()
    is_copy: bool = False  # of a file that the project knows, and that is still in its place

    @property
    def name(self) -> str:
        return self.found.path.stem + (f"-page{self.number}" if self.number > 1 else "")


def photos_in(project: Project, path: Path) -> list[Photo]:
    sizes, digest = pages(path), content_hash(path)
    with reading(path):
        size = path.stat().st_size
    return [Photo(project.relative(path), digest, size, *sides, page) for page, sides in sizes.items()]


def identify(intake: Intake, files: Sequence[Found], progress: Progress) -> list[Shot]:
    def shots_of(found: Found) -> list[Shot] | ShapedeskError:
        try:
            photos = photos_in(intake.project, found.path)
        except ShapedeskError as error:
            return error
        return [Shot(found, photo, number) for number, photo in enumerate(photos, 1)]

    shots = []
    progress.begin("Reading files", len(files))
    for result in in_parallel(shots_of, files, progress):
        if isinstance(result, ShapedeskError):
            intake.report.skipped.append(str(result))
        else:
            shots += result
        progress.advance()
    _match(intake, shots)
    return shots


def _match(intake: Intake, shots: list[Shot]) -> None:
    """The same content in the same place, else moved or copied, else new content in the same place."""
    project = intake.project
    by_place: dict[tuple[str, int], list[Item]] = defaultdict(list)
    places_of: dict[tuple[str, int], list[tuple[str, int]]] = defaultdict(list)
    for item in intake.merge.items.values():
        if photo := item.photo:
            place = nfc(photo.path), photo.page
            if place not in by_place:
                places_of[photo.digest, photo.page].append(place)
            by_place[place].append(item)

    here = {(nfc(shot.photo.path), shot.photo.page): shot for shot in shots}
    for place, shot in here.items():
        if place in places_of[shot.photo.digest, shot.photo.page]:
            shot.earlier = by_place.pop(place)
    for shot in shots:
        name = PurePosixPath(nfc(shot.photo.path)).name
        unclaimed = [place for place in places_of[shot.photo.digest, shot.photo.page] if place in by_place]
        for place in sorted(unclaimed, key=lambda place: PurePosixPath(place[0]).name != name):
            photo = by_place[place][0].photo
            is_still_there = place not in here and photo is not None and project.locate(photo).exists()
            if not shot.earlier and (not is_still_there or PurePosixPath(place[0]).name == name):
                shot.earlier, shot.is_copy = by_place.pop(place), is_still_there
    for place, shot in here.items():
        shot.earlier = shot.earlier or by_place.pop(place, [])
