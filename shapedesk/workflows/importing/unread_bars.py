"""The scale bars whose length is not known yet, sorted into kinds so that the user is asked once for each."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePosixPath

import numpy as np
from PIL import Image, ImageDraw

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.transparency import on_white
from shapedesk.core.wording import count
from shapedesk.extraction.scale_bars.bar import ScaleBar
from shapedesk.formats.images import read_image
from shapedesk.formats.numbers import Quantity
from shapedesk.project.edit import Edit
from shapedesk.project.item import Photo
from shapedesk.project.project import Project
from shapedesk.workflows.importing.page_notes import PageNote

_MARK = "#e0182d"


@dataclass
class LikeBars:
    """Bars of one style with as many divisions, and the objects that wait for their length."""

    examples: dict[Photo, ScaleBar] = field(default_factory=dict)  # one from each picture
    pixels: dict[str, float] = field(default_factory=dict)  # the length of each object's bar


def unread_bars(project: Project, ids: Iterable[str]) -> list[LikeBars]:
    """The bars that would scale those of these objects that have no scale, the commonest kind first."""
    kinds: dict[tuple[str, int], LikeBars] = defaultdict(LikeBars)
    note_of = cache(partial(PageNote.of, settings=project.settings))
    for item in filter(None, map(project.items.get, ids)):
        note = item.photo and not item.scale and note_of(item.photo)
        if item.photo and note and (found := note.bar_of(item)):
            alike = kinds[found.bar.style, found.bar.divisions]
            alike.examples.setdefault(item.photo, found.bar)
            alike.pixels[item.id] = found.bar.pixels
    return sorted(kinds.values(), key=lambda alike: -len(alike.examples))


def scaling(lengths: Iterable[tuple[LikeBars, Quantity]]) -> Edit:
    changes = {
        id: {"scale": length.value / pixels, "unit": length.unit}
        for alike, length in lengths
        for id, pixels in alike.pixels.items()
    }
    return Edit(f"Set the scale of {count(len(changes), 'object')}", changes)


def close_ups(
    project: Project, alike: LikeBars, size: tuple[int, int], progress: Progress
) -> dict[str, Image.Image]:
    """The shortest, middle and longest bar, which would show if they differ, to fit `size` side by side."""
    ordered = sorted(alike.examples.items(), key=lambda each: each[1].pixels)
    chosen, images = dict(ordered[at] for at in (0, len(ordered) // 2, -1)), {}
    for photo, bar in chosen.items():
        progress.check()
        name = PurePosixPath(photo.path).name[-28:] + f" p. {photo.page + 1}" * bool(photo.page)
        with suppress(ShapedeskError):  # a missing picture's objects can still be scaled
            picture = Image.fromarray(on_white(read_image(project.locate(photo), photo.page)))
            images[name] = _close_up(picture, bar, (size[0] // len(chosen), size[1]))
    return images


def _close_up(picture: Image.Image, bar: ScaleBar, size: tuple[int, int]) -> Image.Image:
    """A bar with its lettering, lying level, and a mark at each of its ends."""
    ends = np.array([bar.start, bar.end]) * (1, -1) + (0, picture.height)
    corners = np.reshape(bar.box, (2, 2)) * (1, -1) + (0, picture.height)
    low = np.maximum(corners.min(axis=0) - 0.22 * bar.pixels, 0).astype(int)
    high = np.minimum(corners.max(axis=0) + 0.22 * bar.pixels, picture.size).astype(int)
    image, ends = picture.crop((*low, *high)).convert("RGB"), ends - low
    if np.ptp(ends[:, 1]) > np.ptp(ends[:, 0]):
        image, ends = image.transpose(Image.Transpose.ROTATE_270), ends[:, ::-1] * (-1, 1) + (image.height, 0)
    zoom = min(np.divide(size, image.size))
    image = image.resize((round(image.width * zoom), round(image.height * zoom)), Image.Resampling.LANCZOS)
    for end in ends * zoom:  # a ring, since a stroke would hide the figure that stands there
        ImageDraw.Draw(image).circle(tuple(end), size[1] / 24, outline=_MARK, width=max(size[1] // 80, 1))
    return image
