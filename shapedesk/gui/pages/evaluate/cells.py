"""The objects behind a cell of a confusion matrix."""

from collections.abc import Mapping

from PySide6.QtWidgets import QSizePolicy, QWidget

from shapedesk.core.wording import count
from shapedesk.gui.document import Document
from shapedesk.gui.widgets.basics import column, label
from shapedesk.gui.widgets.gallery import Caption, Gallery
from shapedesk.project.item import Item


class CellObjects(QWidget):
    def __init__(self, document: Document, side: int) -> None:
        super().__init__()
        self._times: Mapping[str, tuple[int, int]] = {}
        self.title = label(role="heading", wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.gallery = Gallery(document, side)
        self.gallery.caption = self._caption
        self.setLayout(column(self.title, self.gallery, spacing=4))
        self.clear()

    def clear(self) -> None:
        self.title.setText("Click a cell to see its objects")
        self.gallery.show_ids([])

    def show_objects(self, title: str, times: Mapping[str, tuple[int, int]]) -> None:
        self._times = times
        self.title.setText(f"{title} ({count(len(times), 'object')})")
        self.gallery.show_ids(list(times))

    def _caption(self, item: Item) -> Caption:
        landed, tested = self._times[item.id]
        return None, item.id, f"{landed} of {tested} tests" if tested > 1 else ""
