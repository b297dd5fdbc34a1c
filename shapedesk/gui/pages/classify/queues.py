"""The objects that wait for a decision, as pictures."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QTabBar, QWidget

from shapedesk.analyses.answers import caution, percent
from shapedesk.analyses.classification import GUESSING, Classification
from shapedesk.analyses.learning.prediction import CONFIDENT
from shapedesk.gui.basics import STRETCH, button, column, frame, label, row
from shapedesk.gui.document import Document
from shapedesk.gui.widgets.gallery import Caption, Gallery
from shapedesk.project.item import Item

WAITING, DISPUTED, ALL = range(3)
_WIDTH = 386  # for three pictures in a row
# For each queue: its name, what it holds, and what it says when it is empty.
_QUEUES = (
    (
        "No class yet",
        "Least certain first. Nothing is learnt from one until you accept it.",
        "Every object of this study has a class.",
    ),
    (
        "Class looks wrong",
        "Their shape points clearly to another class. Most doubtful first.",
        "No class looks wrong.",
    ),
    ("All", "One that has a class is predicted without itself and its other views.", ""),
)


class Queues(QWidget):
    moved = Signal()  # to another object or another queue

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._result: Classification | None = None
        self._has_chosen = False
        self.labels: dict[str, str | None] = {}  # each object's class in the study
        self.tabs = QTabBar(expanding=False, drawBase=False)
        for name, _, _ in _QUEUES:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._change_queue)
        self._about = label(role="muted", wrap=True)
        self.gallery = Gallery(document, side=106, shared=False, of_study=True)
        self.gallery.caption = self._caption
        self.gallery.picked.connect(self._pick)
        self.least = QSpinBox(minimum=0, maximum=100, singleStep=5, suffix="%")
        self.least.setValue(round(100 * CONFIDENT))
        self.least.setToolTip("The least confidence that is accepted without a look")
        self.least.valueChanged.connect(self._count_confident)
        hint = "Those that have nothing close, or fit many types, are left for you to look at"
        self.accept_all = button("", self._accept_confident, "check-all", hint=hint)
        self.doubtful = label(role="muted", wrap=True)
        hint = "Accept then gives each of them its likeliest class, however doubtful"
        self.select_all = button("Select all", self._select_all, hint=hint)
        (rest := row(self.doubtful, self.select_all)).setStretch(0, 1)
        sure = row(self.accept_all, label("with a confidence of at least"), self.least, STRETCH)
        self._bulk = frame(column(sure, rest, spacing=4))
        self.setLayout(column(self.tabs, self._about, self.gallery, self._bulk, spacing=6))
        self.setFixedWidth(_WIDTH)

    def show_result(self, result: Classification) -> None:
        """If the current object has left the queue, the one that took its place becomes current."""
        self._result, project = result, self._document.project
        items = project.items
        everyone = [id for id in result.predictions if id in items]
        queues = [result.waiting(project), result.disputed(project), everyone]
        for at, ids in enumerate(queues):
            self.tabs.setTabText(at, f"{_QUEUES[at][0]} ({len(ids):,})")
        if not self._has_chosen:
            self.tabs.setCurrentIndex(next((at for at, ids in enumerate(queues) if ids), ALL))
            self._has_chosen = True
        queue, gallery = self.tabs.currentIndex(), self.gallery
        ids, place = queues[queue], max(gallery.currentIndex().row(), 0)
        members = set(ids)
        place = sum(id in members for id in gallery.ids[:place])
        gallery.show_ids(ids)
        if ids and not gallery.selected:
            self.go_to(ids[min(place, len(ids) - 1)])
        is_blind = queue == DISPUTED and result.reliability and not result.beats_guessing
        self._about.setText(GUESSING if is_blind else _QUEUES[queue][1 if ids else 2])
        self._bulk.setVisible(queue == WAITING and bool(ids))
        self._count_confident()

    def go_to(self, id: str | None) -> None:
        if id and id in self.gallery.ids and id not in self.gallery.selected:
            self.gallery.choose([id], id)

    def _change_queue(self) -> None:
        if self._has_chosen:
            self.gallery.show_ids([])
            self.moved.emit()

    def _pick(self) -> None:
        self._document.select(self.gallery.selected, self.gallery.current)
        self.moved.emit()

    def _confident(self) -> list[str]:
        return (
            self._result.confident(self._document.project, self.least.value() / 100) if self._result else []
        )

    def _count_confident(self) -> None:
        number = len(self._confident())
        self.accept_all.setText(f"Accept {number:,}")
        self.accept_all.setEnabled(bool(number))
        left = len(self.gallery.ids) - number
        self.doubtful.setText(f"That leaves {left:,} in doubt, for you to look at." * (left > 0))

    def _select_all(self) -> None:
        self.gallery.setFocus()
        self.gallery.choose(self.gallery.ids, self.gallery.current)
        self._pick()

    def _accept_confident(self) -> None:
        if self._result:
            self.gallery.setFocus()  # or else the number box would get it, and with it the next Undo
            self._document.edit(self._result.accept(self._confident()))

    def _caption(self, item: Item) -> Caption:
        assert self._result
        prediction = self._result.predictions[item.id]
        if (given := self.labels.get(item.id)) and given != prediction.label:
            return prediction.label, prediction.label, f"not {given}?"
        return (
            prediction.label,
            prediction.label,
            caution(prediction) or f"{percent(prediction.confidence)} confident",
        )
