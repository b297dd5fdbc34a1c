"""The question of what the pictures show, as three cards of which one is chosen."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QWidget

from shapedesk.gui.basics import STRETCH, column, label, row


class Subjects(QWidget):
    changed = Signal()
    clicked = Signal()  # by the user

    def __init__(self, are_pictures: bool) -> None:
        super().__init__()
        cards = (
            _SubjectCard("Objects", "Tools, leaves, bones, anything. The outline is taken as it is."),
            _SubjectCard(
                "Vessels", "Whole pots from the side. Handles come off, and the two sides are made alike."
            ),
            _SubjectCard(
                "Drawings of sections",
                "Pottery drawn as if cut through, whole or as sherds."
                + " One or many to a page." * are_pictures,
            ),
        )
        self.objects, self.vessels, self.sections = (card.radio for card in cards)
        group = QButtonGroup(self)
        for card in cards:
            group.addButton(card.radio)
        group.buttonToggled.connect(lambda _, is_on: self.changed.emit() if is_on else None)
        group.buttonClicked.connect(lambda: self.clicked.emit())
        question = "What do the pictures show?" if are_pictures else "What are the outlines of?"
        self.setLayout(column(label(question, "heading"), choices := row(*cards), spacing=6))
        for place in range(len(cards)):
            choices.setStretch(place, 1)


class _SubjectCard(QFrame):
    def __init__(self, name: str, about: str) -> None:
        super().__init__()
        self.radio = QRadioButton(name)
        self.radio.setProperty("role", "heading")
        self.radio.setAccessibleDescription(about)
        self.radio.toggled.connect(self._dress)
        self.setLayout(column(self.radio, label(about, "muted", wrap=True), STRETCH, margin=9, spacing=3))
        self._dress(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()

    def _dress(self, is_chosen: bool) -> None:
        self.setProperty("role", "chosen" if is_chosen else "card")
        self.style().polish(self)
