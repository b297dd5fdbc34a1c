"""Beside the chart: what the mouse is on, the legend, and the selected objects."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QListView, QWidget

from shapedesk.analyses.framework.result import Listing
from shapedesk.analyses.morphing import SELECTED_STOPS
from shapedesk.core.wording import count
from shapedesk.figures.chart import Spot
from shapedesk.figures.layers import Key
from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.analysis.listings import Listings
from shapedesk.gui.basics import (
    STRETCH,
    action,
    column,
    label,
    row,
    tip,
    tool_button,
    viewing,
)
from shapedesk.gui.document import Document
from shapedesk.gui.long_names import breakable, wrapped
from shapedesk.gui.plotting.items import ink, paint_shape
from shapedesk.gui.widgets.class_menu import ClassMenu
from shapedesk.gui.widgets.gallery import Caption, Gallery
from shapedesk.gui.widgets.markers import marker
from shapedesk.project.item import Item

_WIDTH, _WIDEST, _PICTURE = 256, 430, 108
_LEGEND_ROWS, _ROWS_ABOVE_LISTING, _CARD_LINES = 9, 4, 3


class SidePanel(QFrame):
    def __init__(self, document: Document, average: Callable[[], object]) -> None:
        super().__init__()
        self._document, self._keys = document, list[Key]()
        self._picked: Spot | None = None
        self.card, self.counted = Card(document), label(role="heading", wrap=True)
        self.legend = viewing(QListView(), QStandardItemModel(self))
        self.legend.setIconSize(QSize(14, 14))
        self.legend.setSpacing(1)
        self.legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.legend.clicked.connect(lambda index: document.select(self._keys[index.row()].ids))
        self.listings, self.gallery = Listings(), Gallery(document, 96, shared=False, of_study=True)
        self.gallery.caption = self._caption
        self.give = action(
            self, "Class", lambda: None, "", "tag-outline", "Give the selected objects a class"
        )
        self.average = action(self, "Mean", average, "A", "set-center", "Average the selected objects")
        self.morph = action(
            self,
            "Morph",
            lambda: document.page_requested.emit("Morph"),
            "M",
            "transition",
            "Morph from one selected object to the next",
        )
        self.class_menu = ClassMenu(self, document, lambda: document.selection)
        buttons = [tool_button(each, True) for each in (self.give, self.average, self.morph)]
        buttons[0].setMenu(self.class_menu)
        buttons[0].setPopupMode(buttons[0].ToolButtonPopupMode.InstantPopup)
        self.setLayout(
            column(
                self.card,
                self.legend,
                self.listings,
                self.counted,
                self.gallery,
                row(*buttons, STRETCH, spacing=0),
                spacing=6,
            )
        )
        self.setFixedWidth(_WIDTH)
        self.gallery.setMinimumHeight(20)  # so that a notice still fits on a small screen

    def show_legend(self, keys: Sequence[Key], has_listing: bool) -> None:
        most = _ROWS_ABOVE_LISTING if has_listing else _LEGEND_ROWS
        model, place, self._keys = self.legend.model(), self.legend.verticalScrollBar().value(), list(keys)
        assert isinstance(model, QStandardItemModel)
        model.clear()
        for key in keys:
            model.appendRow(entry := QStandardItem(marker(key.style), key.name))
            entry.setToolTip(
                tip(
                    f"{key.name}\nClick to select its {count(len(key.ids), 'object')}"
                    if key.ids
                    else key.name
                )
            )
        self.legend.setVisible(bool(keys))
        self.legend.setFixedHeight(
            min(len(keys), most) * (self.legend.sizeHintForRow(0) + 2) + 4 if keys else 0
        )
        self.legend.verticalScrollBar().setValue(place)

    def show_listings(self, listings: Sequence[Listing]) -> None:
        """They take the room of the card's pictures."""
        self.listings.fill(listings)
        self.card.show_pictures(not listings)
        self.setFixedWidth(min(max(self.listings.wanted_width, _WIDTH), _WIDEST))

    def show_selection(self, picked: Spot | None) -> None:
        """`picked` is what was last clicked, which may say more about the objects."""
        ids = self._document.selection
        self._picked = picked if picked and picked.details and list(picked.ids) == ids else None
        self.gallery.show_ids(ids)
        heading = self._picked.heading if self._picked else ""
        self.counted.setText(breakable(heading) or (f"{len(ids):,} selected" if ids else "Nothing selected"))
        for each in (self.give, self.average):
            each.setEnabled(bool(ids))
        self.morph.setEnabled(2 <= len(ids) <= SELECTED_STOPS)

    def _caption(self, item: Item) -> Caption:
        detail = self._picked.details.get(item.id) if self._picked else None
        given = self._document.classes.of_study.get(item.id)
        return (None, item.id, detail) if detail else (given, given or UNCLASSED, item.id)


class Card(QWidget):
    """One or two pictures, and a few lines beneath them."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.hint = document, ""
        self.spot: Spot | None = None
        self.show_pictures(True)
        document.thumbnails.ready.connect(self.update)

    def show_pictures(self, is_on: bool) -> None:
        self._has_pictures = is_on
        self.setFixedHeight((_PICTURE + 8) * is_on + _CARD_LINES * self.fontMetrics().height() + 12)

    def show_spot(self, spot: Spot | None) -> None:
        self.spot = spot
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(ink("line"))
            painter.setBrush(ink("field"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(ink("muted"))
            if self.spot:
                self._paint_spot(painter, self.spot)
            else:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(14, 4, -14, -4), flags, self.hint)

    def _paint_spot(self, painter: QPainter, spot: Spot) -> None:
        items = [self._document.items[id] for id in spot.ids[:2] if id in self._document.items]
        number = (len(spot.shapes) or len(items)) * self._has_pictures
        for at in range(number):
            square = QRect(
                (self.width() - number * (_PICTURE + 8) + 8) // 2 + at * (_PICTURE + 8), 8, _PICTURE, _PICTURE
            )
            if spot.shapes:
                paint_shape(painter, spot.shapes[at], square.toRectF(), "accent", 0.35)
            elif picture := self._document.thumbnails.of(items[at]):
                painter.drawPixmap(square, picture)
        labels = self._document.classes.of_study
        text = spot.text or "".join(f"{item.id}\n{labels.get(item.id) or UNCLASSED}" for item in items)
        parts, lines = text.split("\n")[:_CARD_LINES], list[str]()
        for left, part in zip(range(len(parts) - 1, -1, -1), parts, strict=True):
            lines += wrapped(part, self.fontMetrics(), self.width() - 14, _CARD_LINES - len(lines) - left)
        painter.setPen(ink("text"))
        below = self.rect().adjusted(0, (_PICTURE + 8) * bool(number), 0, 0)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, "\n".join(lines))
