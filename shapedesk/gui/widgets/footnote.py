"""One line about a result. Whatever does not fit on it, and every list of names, is a click away."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QListView, QPushButton, QSizePolicy, QWidget

from shapedesk.core.wording import NameList, count, natural_order
from shapedesk.gui.basics import button, label, row, unfold, viewing
from shapedesk.gui.long_names import breakable

_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[^a-z])")
_POPUP_WIDTH, _ROWS = 440, 12


class Footnote(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._text, self._notes, self._details = "", list[str](), list[str]()
        self.lists: list[QPushButton] = []
        self.line = label(role="muted")
        self.line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.more = _link("Details")
        self.more.clicked.connect(self._unfold_details)
        self._links = row(self.more, spacing=10)
        self.setLayout(whole := row(self.line, self._links, 8, spacing=10))
        whole.setStretch(0, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.more.hide()

    def text(self) -> str:
        return self._text

    def say(self, text: str, notes: Sequence[str] = (), details: Sequence[str] = ()) -> None:
        """`notes` qualify the result, so they are counted where they do not fit. `details` only add to it."""
        self._text, self._details = " ".join(text.split()), list(filter(None, details))
        self._notes = [note for note in notes if not isinstance(note, NameList)]
        for old in self.lists:
            old.hide()
            old.deleteLater()
        self.lists = []
        for note in notes:
            if isinstance(note, NameList):
                link = _link(note.counted)
                link.clicked.connect(partial(_unfold_names, link, note))
                self._links.insertWidget(len(self.lists), link)
                self.lists.append(link)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Show as many whole sentences as there is room for. After the first, notes go before the rest."""
        metrics, said = self.fontMetrics(), list(filter(None, _SENTENCE_END.split(self._text)))
        room = self.width() - 20 - sum(link.sizeHint().width() + 10 for link in self.lists)

        def fits(*parts: str) -> bool:
            return metrics.horizontalAdvance(" ".join(parts)) <= room

        has_more, notes = bool(self._details) or not fits(*said, *self._notes), list[str]()
        room -= has_more * (metrics.horizontalAdvance(count(99, "note")) + 10)
        for note in self._notes:
            notes += [note] * fits(*said[:1], *notes, note)
        while said[1:] and not fits(*said, *notes):
            said.pop()
        self.line.setText(metrics.elidedText(" ".join(said + notes), Qt.TextElideMode.ElideRight, room))
        unseen = len(self._notes) - len(notes)
        self.more.setText(count(unseen, "note") if unseen else "Details")
        self.more.setVisible(has_more)

    def _unfold_details(self) -> None:
        unfold(self.more, _passage("\n\n".join(filter(None, [self._text, *self._notes, *self._details]))))


def _link(text: str) -> QPushButton:
    made = button(text, lambda: None)
    made.setProperty("role", "link")
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def _passage(text: str) -> QLabel:
    made = label(breakable(text), wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFixedSize(_POPUP_WIDTH, made.heightForWidth(_POPUP_WIDTH))
    return made


def _unfold_names(anchor: QWidget, note: NameList) -> None:
    names = QListView(uniformItemSizes=True)
    viewing(names, QStringListModel(sorted(note.names, key=natural_order), names))
    names.setFixedHeight(min(len(note.names), _ROWS) * names.sizeHintForRow(0) + 6)
    unfold(anchor, _passage(f"{note.reason}:"), names)
