"""Work on the objects that are likely to be opened next, so that a key need not wait for it."""

import time
from collections.abc import Callable
from contextlib import suppress

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.gui.document import Document
from shapedesk.gui.jobs import Request
from shapedesk.project.item import Item
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.image_cache import (
    ImageCache,
)
from shapedesk.workflows.correcting.prompts import get_ready

_HEAD_START = 0.05  # seconds in which the window paints, before this work competes


class LookAhead:
    def __init__(self, document: Document, images: ImageCache) -> None:
        self._jobs, self._images = document.jobs, images
        self.items: list[Item] = []  # the likeliest first

    def read(self) -> None:
        self._start("read ahead", [item for item in self.items if item.photo], self._images.picture)

    def trace(self) -> None:
        self._start(
            "trace ahead", self.items[:1], lambda item: self._images.extraction(item, recipe_of(item))
        )

    def encode(self, current: Item) -> None:
        """Show the model the open picture and the next."""

        def show(item: Item) -> None:
            if picture := self._images.picture(item):
                get_ready(picture, recipe_of(item), item.overlay)

        items = [each for each in (current, *self.items[:1]) if each.traced_from and not each.section]
        self._start("encode ahead", items, show)

    def _start(self, kind: str, items: list[Item], prepare: Callable[[Item], object]) -> None:
        def work(progress: Progress) -> None:
            time.sleep(_HEAD_START)
            for item in items:
                progress.check()
                with suppress(ShapedeskError):  # it is said when that object is opened
                    prepare(item)

        if items:
            self._jobs.start(Request(kind, work))
