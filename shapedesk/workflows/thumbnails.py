"""An object's photograph cut to its outline, small, and cached."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.folders import cache_folder
from shapedesk.core.transparency import on_white
from shapedesk.formats.images import read_image
from shapedesk.geometry.curves import transformed
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.packing import readable

SIDE = 256
_MARGIN = 20
_MAX_POINTS = 1000


class Thumbnail(NamedTuple):
    pixels: np.ndarray | None  # SIDE x SIDE RGB, or None without a photograph
    points: np.ndarray  # the outline over those pixels: x right, y down


def thumbnail(project: Project, item: Item) -> Thumbnail:
    """An object's thumbnail, from the cache or from its photograph."""
    pixels = _pixels(project, item.photo, item.to_photo @ _to_outline(item)) if item.photo else None
    return Thumbnail(pixels, on_thumbnail(item, item.outline.points))


def on_thumbnail(item: Item, points: np.ndarray) -> np.ndarray:
    """A curve in the coordinates of an object's outline, laid over its thumbnail."""
    return transformed(points[:: 1 + len(points) // _MAX_POINTS], np.linalg.inv(_to_outline(item)))


def _to_outline(item: Item) -> np.ndarray:
    """The matrix from the thumbnail's columns and rows to the outline's coordinates."""
    points = item.outline.points
    if item.photo and item.section and item.silhouette:
        points = item.silhouette.points
    low, high = points.min(axis=0), points.max(axis=0)
    step, (x, y) = (high - low).max() / (SIDE - 2 * _MARGIN), (low + high) / 2
    return np.array([[step, 0, x - step * SIDE / 2], [0, -step, y + step * SIDE / 2], [0, 0, 1]])


def _pixels(project: Project, photo: Photo, to_photo: np.ndarray) -> np.ndarray | None:
    view = np.array([[1, 0, 0], [0, -1, photo.height]]) @ to_photo  # to the photograph's columns and rows
    name = hashlib.sha256(f"{photo.digest} {photo.page} {view.round(2).tolist()}".encode()).hexdigest()
    cached = cache_folder() / "thumbnails" / f"{name[:32]}.jpg"
    try:
        with Image.open(cached) as kept:
            return np.asarray(kept.convert("RGB"))
    except OSError:
        pass
    try:
        image = _cut(project, photo, view)
    except ShapedeskError:  # a missing photograph still has its outline
        return None
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        image.save(cached, quality=88)
    return np.asarray(image)


def _cut(project: Project, photo: Photo, view: np.ndarray) -> Image.Image:
    step = np.hypot(*view[:, 0])
    shrinking = 2 ** int(np.log2(max(step, 1)))  # in steps, so that the pieces of one plate share a reading
    longest = max(1, max(photo.width, photo.height) // shrinking)
    image = _read(project.locate(photo), photo, longest)
    shrunk = view * [[image.width / photo.width], [image.height / photo.height]]
    # Where the square overhangs the photograph, it is filled with the colour of the photograph's corners.
    corners = [image.getpixel((x, y)) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    fill = tuple(int(each) for each in np.median(np.array(corners), axis=0))
    return image.transform(
        (SIDE, SIDE),
        Image.Transform.AFFINE,
        shrunk.ravel().tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=fill,
    )


@lru_cache(2)
def _read(file: Path, photo: Photo, longest: int) -> Image.Image:
    with readable(file) as found:
        pixels = read_image(found, photo.page, longest)
    # Black lines on nothing would vanish in the dark theme.
    return Image.fromarray(on_white(pixels)).convert("RGB")
