"""The manual, in a window of its own."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from shapedesk.gui.basics import STRETCH, button, column, row
from shapedesk.gui.keys import local_keys
from shapedesk.gui.theme import files_folder

PAGES = {"Guide": "guide.md", "Reference": "reference.md", "Glossary": "glossary.md"}
_PICTURE_WIDTH = 780


class Manual(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("The shapedesk manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.browser = _Browser()
        self.browser.sourceChanged.connect(self._go_to_heading)
        pages = [button(name, lambda name=name: self.open_page(name)) for name in PAGES]  # type: ignore[misc]
        bar = row(button("Back", self.browser.backward, "arrow-left"), STRETCH, *pages)
        self.setLayout(column(bar, self.browser, margin=10))
        self.resize(_PICTURE_WIDTH + 100, parent.height() - 40)
        self.show()
        self.open_page(page)

    def open_page(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(files_folder() / "docs" / PAGES[name]))

    def _go_to_heading(self, url: QUrl) -> None:
        """Qt gives the headings of Markdown no anchors."""
        (text := self.browser.document()).setDocumentMargin(20)
        for block in map(text.findBlockByNumber, range(text.blockCount())):
            name = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and name == url.fragment():
                self.browser.moveCursor(QTextCursor.MoveOperation.End)
                self.browser.setTextCursor(QTextCursor(block))


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: Any) -> Any:
        if kind == QTextDocument.ResourceType.MarkdownResource and name.isLocalFile():
            return local_keys(Path(name.toLocalFile()).read_text(encoding="utf-8"))
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        picture = QImage(str(files_folder() / "docs" / name.path()))
        ratio = self.devicePixelRatioF()
        picture = picture.scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture
