"""What every page has in common."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from shapedesk.gui import theme
from shapedesk.gui.changes import EVERYTHING, Changes
from shapedesk.gui.document import Document


class Page(QWidget):
    """A page is made in an idle moment or at its first visit, and does no work while it is hidden."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._missed = EVERYTHING
        document.changed.connect(self._note)
        theme.events.changed.connect(self.restyle)

    def refresh(self, changes: Changes) -> None:
        """Called each time the page is shown, with what it missed, and on each change while it shows."""
        raise NotImplementedError

    def restyle(self) -> None:
        """Called when the theme has changed, for pages that paint with `theme.colours` themselves."""
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._note(Changes())

    def _note(self, changes: Changes) -> None:
        self._missed |= changes
        if self.isVisible():
            missed, self._missed = self._missed, Changes()
            self.refresh(missed)
