"""A few of the user's own pictures, traced in the background as the import would trace them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from shapedesk.core.progress import Progress
from shapedesk.gui.basics import STRETCH, action, column, label, row, tip, tool_button
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.gui.page_registry import import_pages
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import INNER_COLOUR, OUTLINE_COLOUR, polygon
from shapedesk.workflows.importing.options import ImportOptions

if TYPE_CHECKING:
    from shapedesk.workflows.importing.trial import TriedPage

_TRIAL = "trial"
_TILES = 4
_TILE_WIDTH, _PICTURE_HEIGHT = 205, 190


class TrialStrip(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._first_turn = jobs, 0
        self._asked: tuple[Sequence[Path], ImportOptions] | None = None
        self.tiles = [_TrialTile() for _ in range(_TILES)]
        self.others = tool_button(action(self, "Try others", self._try_others, icon_name="refresh"), True)
        words = label("You can correct any outline afterwards.", "muted")
        heading = row(label("What you will get", "heading"), words, STRETCH, self.others)
        self.setLayout(column(heading, row(*self.tiles, STRETCH), spacing=2))

    def show_trial(self, files: Sequence[Path], options: ImportOptions) -> None:
        if (files, options) != self._asked:
            if self._asked and (files, options.pages) != (self._asked[0], self._asked[1].pages):
                self._first_turn = 0
            self._asked = files, options
            self._begin()

    def stop(self) -> None:
        self._jobs.cancel(_TRIAL)

    def _try_others(self) -> None:
        self._first_turn += _TILES
        self._begin()

    def _begin(self) -> None:
        for tile in self.tiles:
            tile.show_page(None)
            tile.show()
        self._fill(0)

    def _fill(self, place: int) -> None:
        """One at a time, so that the first is seen soon."""
        if self._asked and place < _TILES:
            work = partial(_try, *self._asked, self._first_turn + place)
            self._jobs.start(Request(_TRIAL, work, partial(self._take, place)))

    def _take(self, place: int, tried: "TriedPage | None") -> None:
        if tried:
            self.tiles[place].show_page(tried)
            self._fill(place + 1)
        elif self._first_turn and not place:
            self._first_turn = 0
            self._fill(0)
        else:
            for tile in self.tiles[place:]:
                tile.hide()
        self.others.setEnabled(bool(tried or self._first_turn))


def _try(files: Sequence[Path], options: ImportOptions, turn: int, progress: Progress) -> "TriedPage | None":
    import_pages(progress)  # so that the import's job does not load the same libraries beside this one
    from shapedesk.workflows.importing.trial import try_page

    return try_page(files, turn, options, progress)


class _TrialTile(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tried: TriedPage | None = None
        self.setFixedSize(_TILE_WIDTH, _PICTURE_HEIGHT + 2 * self.fontMetrics().height() + 4)

    def show_page(self, tried: "TriedPage | None") -> None:
        self.tried = tried
        self.setToolTip(tip(f"{tried.name}\n{tried.finding}") if tried else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, tried = colours(), self.fontMetrics(), self.tried
        box = QRectF(0.5, 0.5, _TILE_WIDTH - 1, _PICTURE_HEIGHT - 1)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(theme.field))
            painter.drawRoundedRect(box, 6, 6)
            painter.setPen(QColor(theme.muted))
            if not tried:
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "Tracing…")
                return
            line = QRectF(0, _PICTURE_HEIGHT + 3, _TILE_WIDTH, metrics.height())
            painter.drawText(line, metrics.elidedText(tried.name, Qt.TextElideMode.ElideMiddle, _TILE_WIDTH))
            painter.setPen(QColor(theme.warning if tried.is_doubtful else theme.text))
            painter.drawText(line.translated(0, metrics.height()), tried.finding)
            _paint_picture(painter, box.adjusted(4, 4, -4, -4), tried)


def _paint_picture(painter: QPainter, box: QRectF, tried: "TriedPage") -> None:
    if tried.pixels is None:
        return
    height, width = tried.pixels.shape[:2]
    image = QImage(tried.pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    place = QRectF(
        box.topLeft(), QSizeF(width, height).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    place.moveCenter(box.center())
    size = (place.size() * painter.device().devicePixelRatioF()).toSize()
    painter.drawImage(place, image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
    painter.setClipRect(box)
    for curves, colour in ((tried.inner, INNER_COLOUR), (tried.outer, OUTLINE_COLOUR)):
        painter.setPen(QPen(QColor(colour), 1.8, j=Qt.PenJoinStyle.RoundJoin))
        for curve in curves:
            points = curve[:: 1 + len(curve) // 500] * place.width() / width
            painter.drawPolyline(polygon(points).translated(place.topLeft()))
