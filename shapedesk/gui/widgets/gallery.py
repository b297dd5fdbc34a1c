"""A grid of objects as pictures. A double click opens one in the editor."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QPen, QRegion, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QToolTip

from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import tip
from shapedesk.gui.document import Document
from shapedesk.gui.long_names import wrapped
from shapedesk.gui.theme import colours, icon
from shapedesk.gui.widgets.markers import marker
from shapedesk.project.item import Item, Status

BADGES = {
    Status.ACCEPTED: ("check-circle", "good"),
    Status.FLAGGED: ("flag", "accent"),
    Status.FRAGMENT: ("puzzle", "warning"),
    Status.EXCLUDED: ("eye-off", "muted"),
}
_OF_A_REFERENCE = ("bookshelf", "muted")
_PAD, _MARKER = 7, 17
_MOST_LINES, _SAMPLED, _WORDIEST = 5, 150, 12

Caption = tuple[str | None, str, str]  # the class whose marker is shown, and two texts


def plain_caption(item: Item) -> Caption:
    return item.label, item.label or UNCLASSED, item.id


def selection_of(view: Any, ids: Sequence[str], chosen: Iterable[str]) -> QItemSelection:
    """Runs of rows, since Qt is slow with ten thousand ranges of one."""
    wanted, selection, row = set(chosen), QItemSelection(), 0
    for is_chosen, run in groupby(ids, wanted.__contains__):
        length = len(list(run))
        if is_chosen:
            selection.select(view.model().index(row, 0), view.model().index(row + length - 1, 0))
        row += length
    return selection


def selected_in(view: Any, ids: Sequence[str]) -> list[str]:
    runs = sorted((run.top(), run.bottom()) for run in view.selectionModel().selection())
    return list(dict.fromkeys(id for top, bottom in runs for id in ids[top : bottom + 1]))


class Gallery(QListView):
    """With `shared`, its selection is the document's. With `strip`, it is one row that holds all.

    With `of_study`, its captions name the study's classes, which may be a column's.
    """

    picked = Signal()  # the user changed the selection

    def __init__(
        self,
        document: Document,
        side: int = 132,
        shared: bool = True,
        strip: bool = False,
        of_study: bool = False,
    ) -> None:
        super().__init__()
        self.document = document
        self.ids: list[str] = []
        self.caption: Callable[[Item], Caption] = plain_caption
        self._is_shared, self._is_strip, self._is_following = shared, strip, False
        self.of_study = of_study
        self._wordiest: list[Caption] = []  # of all that it has shown, so that its tiles keep their height
        self._lines: dict[int, int] = {}  # that those take, by the width of a tile
        self._model = QStringListModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_Tiles(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(not strip)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.set_side(side)
        self.doubleClicked.connect(self._open)
        self.selectionModel().selectionChanged.connect(self._lead)
        document.thumbnails.ready.connect(self._repaint)
        document.changed.connect(self._repaint)
        if shared:
            document.selection_changed.connect(self._follow)

    @property
    def selected(self) -> list[str]:
        return selected_in(self, self.ids)

    @property
    def current(self) -> str | None:
        return self.currentIndex().data()

    def set_side(self, side: int) -> None:
        self._side = side
        if self._is_strip:
            self.setFixedHeight(self.tile.height() + 2)
        self.scheduleDelayedItemsLayout()

    @property
    def tile(self) -> QSize:
        """Near the chosen size, and such that the rows come out full."""
        width = self._side + 2 * _PAD
        if self._is_strip:
            width = max(min(width, (self.width() - 4) // max(len(self.ids), 1)), 4 * _PAD + _MARKER)
        else:
            room = self.width() - self.verticalScrollBar().sizeHint().width() - 8
            width = max(room // max(round(room / width), 1), 4 * _PAD)
        if width not in self._lines:
            needed = (sum(map(len, self.lines_of(each, width, _MOST_LINES))) for each in self._wordiest)
            self._lines[width] = max(needed, default=2)
        return QSize(width, width + self._lines[width] * self.fontMetrics().height() + 4)

    def lines_of(self, caption: Caption, width: int, most: int) -> tuple[list[str], list[str]]:
        """A caption's two texts, wrapped to a tile."""
        (marked, first, second), room = caption, width - 2 * _PAD
        upper = wrapped(
            first, self.fontMetrics(), room - _MARKER * bool(marked), min(most - 1, _MOST_LINES - 2)
        )
        return upper, wrapped(second, self.fontMetrics(), room, most - len(upper))

    def show_ids(self, ids: Sequence[str]) -> None:
        self._make_room(ids)
        if list(ids) == self.ids:
            return self._repaint()
        selected, current, bar = (
            [] if self._is_shared else self.selected,
            self.current,
            self.verticalScrollBar(),
        )
        self.ids, place = list(ids), bar.value()
        self._model.setStringList(self.ids)
        self.set_side(self._side)
        self.doItemsLayout()
        bar.setValue(place)
        return self._follow() if self._is_shared else self.choose(selected, current)

    def choose(self, ids: Iterable[str], current: str | None = None) -> None:
        """Select without telling anyone."""
        self._is_following = True
        self.selectionModel().select(
            selection_of(self, self.ids, ids), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        if current in self.ids and current != self.current:
            index = self._model.index(self.ids.index(str(current)))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._is_following = False

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        """All that is on show, since Qt would place each of ten thousand selected tiles."""
        return QRegion(self.viewport().rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_strip and event.size().width() != event.oldSize().width():
            self.set_side(self._side)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(32)

    def _make_room(self, ids: Sequence[str]) -> None:
        """Heighten the tiles for the longest captions. Only a sample is looked at, with the longest id."""
        known, sample = (
            self.document.known,
            [*ids[:: 1 + len(ids) // _SAMPLED], max(ids, key=len, default="")],
        )
        captions = {*self._wordiest, *(self.caption(known[id]) for id in sample if id in known)}
        wordiest = sorted(captions, key=lambda each: (len(each[1] + each[2]), each[1:]))[-_WORDIEST:]
        if wordiest != self._wordiest:
            self._wordiest, self._lines = wordiest, {}
            self.set_side(self._side)

    def _repaint(self) -> None:
        self.viewport().update()

    def _open(self) -> None:
        if self.current:
            self.document.open_in_editor(self.current, self.ids)

    def _lead(self) -> None:
        if self._is_following:
            return
        if self._is_shared:
            selected = self.selected
            self._is_following = True
            self.document.select(selected, self.current if self.current in selected else None)
            self._is_following = False
        self.picked.emit()

    def _follow(self) -> None:
        if not self._is_following:
            self.choose(self.document.selection, self.document.current)


def _paint_word(painter: QPainter, square: QRect, word: str) -> None:
    """Paint a badge with a word in the top left corner."""
    metrics = painter.fontMetrics()
    badge = QRect(
        square.left() + 3, square.top() + 3, metrics.horizontalAdvance(word) + 12, metrics.height() + 1
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours().warning_fill))
    painter.drawRoundedRect(badge, 7, 7)
    painter.setPen(QColor(colours().warning))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, word)


class _Tiles(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return self._gallery.tile

    def helpEvent(self, event: QHelpEvent, view: Any, option: Any, index: Any) -> bool:
        if item := self._gallery.document.known.get(index.data()):
            lines = dict.fromkeys([item.id, *self._gallery.caption(item)[1:], *item.reasons, item.note])
            QToolTip.showText(event.globalPos(), tip("\n".join(filter(None, lines))), view)
        return True

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        document, theme = self._gallery.document, colours()
        if not (item := document.known.get(index.data())):
            return
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(QColor(theme.chosen))
            painter.drawRoundedRect(option.rect.adjusted(2, 2, -2, -2), 7, 7)
        side = option.rect.width() - 2 * _PAD
        square = QRect(option.rect.x() + _PAD, option.rect.y() + _PAD, side, side)
        painter.fillRect(square, QColor(theme.window))
        painter.setOpacity(1 if item.included else 0.3)
        if picture := document.thumbnails.of(item):
            painter.drawPixmap(square, picture)
        painter.setOpacity(1)
        marks = [each for each in item.marks if each in BADGES]
        if item.section and item.fragment:
            marks.remove(Status.FRAGMENT)
            _paint_word(painter, square, item.part)
        badges = [BADGES[each] for each in marks] if item.id in document.items else [_OF_A_REFERENCE]
        for number, look in enumerate(badges, 1):
            badge = QRect(square.right() - 23 * number, square.top() + 3, 21, 21)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.field))
            painter.drawEllipse(badge)
            icon(*look).paint(painter, badge.adjusted(2, 2, -2, -2))

        self._paint_caption(painter, option.rect, self._gallery.caption(item))
        painter.restore()

    def _paint_caption(self, painter: QPainter, tile: QRect, caption: Caption) -> None:
        gallery, theme, marked = self._gallery, colours(), caption[0]
        height, classes = gallery.fontMetrics().height(), gallery.document.classes
        line = QRect(
            tile.left() + _PAD, tile.top() + tile.width() - _PAD + 3, tile.width() - 2 * _PAD, height
        )
        if marked and (style := (classes.study_styles if gallery.of_study else classes.styles).get(marked)):
            marker(style).paint(painter, QRect(line.left(), line.center().y() - 6, 14, 14))
        upper, lower = gallery.lines_of(
            caption, tile.width(), max((tile.height() - tile.width()) // height, 2)
        )
        for texts, indent, colour in (
            (upper, _MARKER * bool(marked), theme.text if marked else theme.muted),
            (lower, 0, theme.muted),
        ):
            painter.setPen(QColor(colour))
            for text in texts:
                painter.drawText(line.adjusted(indent, 0, 0, 0), Qt.TextFlag.TextSingleLine, text)
                line.translate(0, height)
