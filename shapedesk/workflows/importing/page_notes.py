"""What was found on a page besides its objects. It is kept with the project, so a page is read only once."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from shapedesk.extraction.recipe import Points, as_path
from shapedesk.extraction.scale_bars.bar import ScaleBar
from shapedesk.formats.images import is_pdf
from shapedesk.project.edit import Values
from shapedesk.project.item import Item, Photo
from shapedesk.workflows.correcting.gestures import encloses

_PREFIX = "page "
_FILE = _PREFIX + "of file "
_NOTED = re.compile(_PREFIX + r"(\w+):(\d+):(\d+)x(\d+)")


class LabelledBar(NamedTuple):
    bar: ScaleBar
    centimetres: float | None  # as printed beside it
    is_recognised: bool = False  # from the pixels, and so less sure than a document's text


@dataclass(frozen=True)
class PageNote:
    bars: tuple[LabelledBar, ...] = ()
    pixels_per_cm: float | None = None  # on paper
    picks: Points | None = None  # one in each vessel, once the page has been searched for sections

    @classmethod
    def of(cls, photo: Photo, settings: Values) -> "PageNote | None":
        if not (kept := settings.get(_setting(photo))):
            return None
        bars, pixels_per_cm, picks = kept
        return cls(
            tuple(
                LabelledBar(ScaleBar(tuple(start), tuple(end), tuple(box), *kind), *length)
                for (start, end, box, *kind), *length in bars
            ),
            pixels_per_cm,
            None if picks is None else as_path(picks),
        )

    def bar_of(self, item: Item) -> LabelledBar | None:
        """The bar that lies nearest to an object. One within a silhouette is only a pattern on it."""

        def gap(each: LabelledBar) -> float:
            low, high = np.reshape(each.bar.box, (2, 2))
            return math.hypot(
                *np.maximum([points.min(axis=0) - high, low - points.max(axis=0)], 0).max(axis=0)
            )

        points = item.overlay
        beside = (
            each
            for each in self.bars
            if item.section or not (encloses(points, each.bar.start) and encloses(points, each.bar.end))
        )
        return min(beside, key=gap, default=None)

    def as_setting(self, photo: Photo) -> dict[str, Any]:
        """The setting that holds it. An ordinary photograph needs none."""
        plain = json.loads(json.dumps(astuple(self), default=lambda number: number.item()))
        return {} if self == PageNote() else {_setting(photo): plain}


def notes_in(settings: Values) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name.startswith(_PREFIX)}


def file_setting(photo: Photo) -> dict[str, Any]:
    """The setting that says where a file is, for one that may have no object to say so."""
    return {_FILE + photo.digest: [photo.path, photo.size]}


def searched_pages(settings: Values, known: Iterable[Photo]) -> Iterator[Photo]:
    """The pages that were searched for sections, but for those of nothing but text."""
    files = {name.removeprefix(_FILE): file for name, file in settings.items() if name.startswith(_FILE)}
    files |= {photo.digest: (photo.path, photo.size) for photo in known}
    for name, note in settings.items():
        if (found := _NOTED.fullmatch(name)) and found[1] in files:
            (path, size), (_, pixels_per_cm, picks) = files[found[1]], note
            if picks is not None and (pixels_per_cm or not is_pdf(PurePosixPath(path))):
                yield Photo(path, found[1], size, int(found[3]), int(found[4]), int(found[2]))


def _setting(photo: Photo) -> str:
    return _PREFIX + photo.content
