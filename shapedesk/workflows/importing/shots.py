"""Identify picture files, and tell which objects of the project they are already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Progress
from shapedesk.formats.images import content_hash, pages
from shapedesk.project.item import Item
from shapedesk.workflows.importing.intake import Intake, nfc
from shapedesk.workflows.importing.survey import Found


@dataclass
class Shot:
    """One page of one file."""

    found: Found
    path: str
    digest: str
    size: int
    page: int
    pixels: int
    earlier: Sequence[Item] = ()
    is_copy: bool = False  # of a file that the project knows, and that is still in its place

    @property
    def name(self) -> str:
        return self.found.path.stem + (f"-page{self.page + 1}" if self.page else "")


def identify(intake: Intake, files: Sequence[Found], progress: Progress) -> list[Shot]:
    def shots_of(found: Found) -> list[Shot] | ShapedeskError:
        try:
            sizes, digest, path = (
                pages(found.path),
                content_hash(found.path),
                intake.project.relative(found.path),
            )
        except ShapedeskError as error:
            return error
        return [
            Shot(found, path, digest, found.path.stat().st_size, page, pixels)
            for page, pixels in sizes.items()
        ]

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
    for item in project.items.values():
        if photo := item.photo:
            place = nfc(photo.path), photo.page
            if place not in by_place:
                places_of[photo.digest, photo.page].append(place)
            by_place[place].append(item)

    here = {(nfc(shot.path), shot.page): shot for shot in shots}
    for place, shot in here.items():
        if place in places_of[shot.digest, shot.page]:
            shot.earlier = by_place.pop(place)
    for shot in shots:
        name = PurePosixPath(nfc(shot.path)).name
        unclaimed = [place for place in places_of[shot.digest, shot.page] if place in by_place]
        for place in sorted(unclaimed, key=lambda place: PurePosixPath(place[0]).name != name):
            photo = by_place[place][0].photo
            is_still_there = place not in here and photo is not None and project.locate(photo).exists()
            if not shot.earlier and (not is_still_there or PurePosixPath(place[0]).name == name):
                shot.earlier, shot.is_copy = by_place.pop(place), is_still_there
    for place, shot in here.items():
        shot.earlier = shot.earlier or by_place.pop(place, [])
