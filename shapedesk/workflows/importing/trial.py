"""Trace a few pictures as an import would, and store nothing, so that the user sees the result first."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.transparency import on_white
from shapedesk.core.wording import count
from shapedesk.extraction.result import POOR_QUALITY
from shapedesk.formats.images import pages, read_image
from shapedesk.geometry.curves import transformed
from shapedesk.project.item import Item, Photo
from shapedesk.workflows.importing.image_pages import ImagePage
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.page_tracing import traced_alone
from shapedesk.workflows.importing.survey import InputFile

_READ_SIDE, _SHOWN_SIDE = 2000, 480  # pixels
_MARGIN = 0.12  # of the longer side of what was found
_GOLDEN = (5**0.5 - 1) / 2


class TriedPage(NamedTuple):
    """Curves are in the columns and rows of `pixels`, which show the part where something was found."""

    name: str
    finding: str
    is_doubtful: bool = True
    pixels: np.ndarray | None = None  # RGB
    outer: Sequence[np.ndarray] = ()
    inner: Sequence[np.ndarray] = ()


def try_page(
    files: Sequence[Path], turn: int, options: ImportOptions, progress: Progress = QUIET
) -> TriedPage | None:
    """Trace the page whose `turn` it is, counted from 0, or return None if all have had theirs."""
    path, visit = files[scattered(len(files), turn % len(files))], turn // len(files)
    try:
        sizes = pages(path, options.wanted_pages)
        if visit >= len(sizes):
            return None
        number = list(sizes)[scattered(len(sizes), visit)]
        photo = Photo(path.name, "", 0, *sizes[number], number)
        page = ImagePage(InputFile(path), photo, number + 1, len(sizes) > 1 or number > 0)
        page.shows_sections = bool(options.sections)
        found = [Item(name, **values) for name, values in traced_alone(page, options, progress).new.items()]
        return _shown(page, found)
    except ShapedeskError:
        progress.check()
        return None if visit else TriedPage(path.name, "It cannot be read")


def scattered(size: int, turn: int) -> int:
    """Each index below `size` in its turn, in an order of which any beginning is spread over the range."""
    return int(np.argsort(np.argsort((0.3 + _GOLDEN * np.arange(size)) % 1))[turn])


def _shown(page: ImagePage, found: Sequence[Item]) -> TriedPage:
    photo = page.photo
    image = Image.fromarray(on_white(read_image(page.found.path, photo.page, _READ_SIDE))).convert("RGB")
    outer = [_drawn(each)[0] for each in found]
    inner = [curve for each in found for curve in _drawn(each)[1:]]
    shrinking = image.width / photo.width
    to_image = np.array([[shrinking, 0, 0], [0, -shrinking, shrinking * photo.height], [0, 0, 1]])
    if found:
        points = transformed(np.vstack([*outer, *(each.overlay for each in found)]), to_image)
        margin = _MARGIN * np.ptp(points, axis=0).max() + 2
        corners = np.clip([points.min(axis=0) - margin, points.max(axis=0) + margin], 0, image.size)
        left, top, right, bottom = corners.astype(int).ravel().tolist()
        image = image.crop((left, top, right, bottom))
        to_image[:2, 2] -= left, top
    width = image.width
    image.thumbnail((_SHOWN_SIDE, _SHOWN_SIDE))
    to_image[:2] *= image.width / width
    poor = sum(each.quality is not None and each.quality < POOR_QUALITY for each in found)
    return TriedPage(
        page.short_name,
        _finding(len(found), poor, "section" if page.shows_sections else "outline"),
        2 * poor >= len(found),
        np.asarray(image),
        *([transformed(curve, to_image) for curve in curves] for curves in (outer, inner)),
    )


def _drawn(item: Item) -> list[np.ndarray]:
    """A section's two faces, or else the outline as a ring, in the picture's coordinates."""
    if item.section:
        return [transformed(face.points, item.to_photo) for face in (item.section.outer, item.section.inner)]
    return [np.vstack([item.overlay, item.overlay[:1]])]


def _finding(number: int, poor: int, noun: str) -> str:
    if not number:
        return f"No {noun} found"
    return count(number, noun) + (
        "" if not poor else ", to be checked" if number == 1 else f", {poor} to check"
    )
