"""The image cache: the photographs being worked on and their latest extractions, within a memory bound."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from shapedesk.extraction.field import downscale
from shapedesk.extraction.pipeline import Extraction, Picture
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.tracing import changed_photograph_error, current_photo, extraction_of, picture_of

_MEMORY = 1_000_000_000
_BYTES_PER_PIXEL = 6  # with the reduced copies
_BYTES_FOR_STAGES = 60_000_000
_SMALLEST_SIDE = 1000
_LARGE = 8_000_000  # pixels
_EXTRACTIONS_KEPT = 32


@dataclass(frozen=True, eq=False)
class Pyramid:
    """A photograph at several sizes, for display."""

    by_step: dict[float, np.ndarray]  # by the number of its pixels to each of a copy's
    height: int


def quick_preview(project: Project, photo: Photo) -> Pyramid:
    """A small copy of a photograph. That of a large JPEG is decoded long before the whole."""
    pixels = read_image(project.locate(photo), photo.page, min(photo.width, photo.height) // 8)
    return Pyramid({photo.width / pixels.shape[1]: pixels}, photo.height)


def needs_quick_preview(photo: Photo) -> bool:
    return photo.width * photo.height > _LARGE and photo.path.lower().endswith((".jpg", ".jpeg"))


@dataclass(frozen=True, eq=False)
class LoadedImage:
    """A photograph, ready to be shown and traced."""

    picture: Picture
    photo: Photo  # as it is today
    pyramid: Pyramid


class ImageCache:
    """Keeps the photographs that were used last. Two threads that ask for one read it once."""

    def __init__(self, project: Project, memory: int = _MEMORY) -> None:
        self.project = project
        self._memory = memory
        self._images: dict[Photo, LoadedImage] = {}  # the last used comes last
        self._reading: dict[Photo, threading.Lock] = {}
        self._extractions: dict[Hashable, Extraction] = {}
        self._lock = threading.Lock()

    def ready(self, photo: Photo) -> LoadedImage | None:
        """The photograph, if it has been read. This never waits."""
        with self._lock:
            if photo in self._images:
                self._images[photo] = self._images.pop(photo)
            return self._images.get(photo)

    def load(self, photo: Photo) -> LoadedImage:
        """The photograph, which is read if it is not in the cache."""
        with self._reading.setdefault(photo, threading.Lock()):
            if found := self.ready(photo):
                return found
            picture = picture_of(self.project, photo)
            pyramid, step = {1.0: picture.pixels}, 1.0
            while max(pyramid[step].shape) > _SMALLEST_SIDE:
                pyramid[2 * step], step = downscale(pyramid[step], 2), 2 * step
            current = current_photo(self.project, photo, picture)
            image = LoadedImage(picture, current, Pyramid(pyramid, picture.height))
            with self._lock:
                self._images[photo] = image
                while len(self._images) > 1 and sum(map(_cost, self._images)) > self._memory:
                    del self._images[next(iter(self._images))]
            return image

    def fitting(self, items: list[Item]) -> list[Item]:
        """As many of the first objects as can be held at once."""
        photos = set()
        for number, item in enumerate(items):
            photos |= {item.photo} if item.photo else set()
            if sum(map(_cost, photos)) > self._memory:
                return items[:number]
        return items

    def picture(self, item: Item) -> Picture | None:
        """An object's photograph, if it has one."""
        if not item.photo:
            return None
        image = self.load(item.photo)
        if image.photo != item.photo:
            raise changed_photograph_error(self.project.locate(item.photo))
        return image.picture

    def extraction(
        self, item: Item, recipe: Recipe, draft: bool = False, like: Extraction | None = None
    ) -> Extraction:
        """An object's extraction by a recipe. One that is made in full is cached."""
        key = (item.traced_from or item.as_read, recipe)
        if found := self._extractions.get(key):
            return found
        found = extraction_of(item, self.picture(item) if item.traced_from else None, recipe, draft, like)
        if not (draft or like):
            with self._lock:
                self._extractions[key] = found
                if len(self._extractions) > _EXTRACTIONS_KEPT:
                    del self._extractions[next(iter(self._extractions))]
        return found


def _cost(photo: Photo) -> int:
    return _BYTES_FOR_STAGES + _BYTES_PER_PIXEL * photo.width * photo.height
