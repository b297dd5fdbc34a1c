"""The picture on the Outline page, which is read in the background."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from shapedesk.gui.document import Document
from shapedesk.gui.jobs import Request
from shapedesk.project.item import Photo
from shapedesk.workflows.correcting.image_cache import (
    ImageCache,
    LoadedImage,
    Pyramid,
    needs_quick_preview,
    quick_preview,
)


class OpenPicture(QObject):
    changed = Signal()

    def __init__(self, document: Document, images: ImageCache, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._images = document, images
        self.photo: Photo | None = None
        self.image: LoadedImage | None = None
        self.missing = ""  # why it cannot be shown
        self._reduced: Pyramid | None = None

    @property
    def pyramid(self) -> Pyramid | None:
        return self.image.pyramid if self.image else self._reduced

    def take(self, photo: Photo | None) -> None:
        self.photo, self.missing, self._reduced = photo, "", None
        self.image = self._images.ready(photo) if photo else None

    def read(self) -> None:
        if not (photo := self.photo) or self.image:
            return
        self.missing = ""
        if needs_quick_preview(photo):
            self._document.run(
                "quick preview",
                lambda project, _: quick_preview(project, photo),
                partial(self._keep, photo, "_reduced"),
                on_error=lambda _: None,  # reading the whole says why
            )
        self._document.jobs.start(
            Request(
                "read",
                lambda _: self._images.load(photo),
                partial(self._keep, photo, "image"),
                on_error=partial(self._keep, photo, "missing"),
            )
        )

    def _keep(self, photo: Photo, name: str, value: object) -> None:
        if photo == self.photo:
            setattr(self, name, value)
            self.changed.emit()
