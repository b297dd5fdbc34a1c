"""One object's likeliest classes and the reasons for them: its parallels, and how it lies on each."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QPlainTextEdit

from shapedesk.analyses import answers
from shapedesk.analyses.framework.selection import Selection, select
from shapedesk.analyses.learning.prediction import PARALLELS, Prediction
from shapedesk.analyses.overlays import parallels_chart
from shapedesk.analyses.parallels import find_parallels, placed_parallels
from shapedesk.core.progress import Progress
from shapedesk.core.wording import sentences
from shapedesk.figures.chart import Chart
from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import column, frame, label, row
from shapedesk.gui.document import Document
from shapedesk.gui.long_names import breakable
from shapedesk.gui.pages.classify.choices import Choices
from shapedesk.gui.pages.classify.portrait import Portrait
from shapedesk.gui.plotting.plot import Plot
from shapedesk.gui.widgets.gallery import Caption, Gallery
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.study import current_study

_OVERLAY = "overlay"
_SIDE_WIDTH = 246


class Reasons(QFrame):
    chosen = Signal()  # another of the likeliest classes

    def __init__(self, document: Document, buttons: QLayout) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._document = document
        self._prediction: Prediction | None = None
        self._distances: Mapping[str, float] = {}
        self.selection: Selection | None = None  # that the predictions were made from
        self.labels: Mapping[str, str | None] = {}  # each object's class in the study
        self.portrait, self.overlay, self.choices = Portrait(document), Plot(fills=True), Choices()
        self.overlay.setFrameShape(QFrame.Shape.NoFrame)
        self.overlay.setToolTip("This object is in colour, and the parallel is grey or dashed.")
        self.name, self.compared = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.verdict, self.given = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.warning, self.sizes = label(role="warning", wrap=True), label(wrap=True)
        self.sizes.setToolTip("Of the whole vessel. The true value should be in the range nine times in ten.")
        self.grounds = label(role="muted", wrap=True)
        self.entry = QPlainTextEdit(readOnly=True)
        self.entry.setProperty("role", "flat")
        self.entry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.entry.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 12)
        self.parallels = Gallery(document, side=97, shared=False, strip=True, of_study=True)
        self.parallels.setProperty("role", "flat")
        self.parallels.setSelectionMode(Gallery.SelectionMode.SingleSelection)
        self.parallels.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.parallels.caption = self._caption

        words = (self.verdict, self.given, self.warning, self.choices, self.sizes, self.grounds)
        side = frame(column(self.name, self.portrait, *words, buttons, spacing=5))
        side.setFixedWidth(_SIDE_WIDTH)
        nearest = label("Nearest parallels", "heading")
        picture = column(self.compared, self.overlay, self.entry, nearest, self.parallels, spacing=2)
        picture.setStretch(1, 1)
        self.setLayout(whole := row(side, picture, spacing=14))
        whole.setContentsMargins(12, 10, 12, 8)

        self.choices.picked.connect(self._show_class)
        self.parallels.picked.connect(self._show_parallel)

    def explain(
        self, item: Item, name: str, prediction: Prediction | None, parallels: Mapping[str, float]
    ) -> None:
        is_same = self.portrait.item is item and self._prediction is prediction
        self.portrait.item, self._prediction, self._distances = item, prediction, parallels
        self.portrait.update()
        self.name.setText(breakable(name))
        caution = answers.caution(prediction) if prediction else ""
        for part, text in (
            (self.verdict, caution or (prediction.label if prediction else "No class is proposed")),
            (self.given, _standing(self.labels.get(item.id), prediction)),
            (self.warning, answers.EXPLANATIONS.get(caution, "")),
            (self.sizes, "\n".join(answers.estimates(item, prediction)) if prediction else ""),
            (self.grounds, answers.grounds(prediction) if prediction else ""),
        ):
            part.setText(breakable(text))
            part.setVisible(bool(text))
        styles, likeliest = self._document.classes.study_styles, prediction.likeliest if prediction else ()
        self.choices.show_classes([(*each, styles.get(each[0], styles[None])) for each in likeliest])
        if not is_same:
            self.parallels.show_ids([id for id in parallels if self._known(id)])
            self.choices.choose(0)
            self._show_class()

    @property
    def _classes(self) -> list[str]:
        return [name for name, _ in self._prediction.likeliest] if self._prediction else []

    @property
    def _wanted(self) -> str | None:
        """The chosen class."""
        return next(iter(self._classes[self.choices.rank :]), None)

    @property
    def _fits(self) -> dict[str, float]:
        """The distance of each parallel that is known already."""
        fit = self._prediction and self._prediction.fit
        return {each.parallel: each.distance for each in fit.matches} if fit else dict(self._distances)

    def _known(self, id: str) -> Item | None:
        """A parallel with its class in the study, unless it has been removed."""
        if item := self._document.items.get(id):
            return item.revised({"label": self.labels.get(id)})
        return self._document.references.get(id) or (
            self.selection.borrowed.items.get(id) if self.selection else None
        )

    def _caption(self, item: Item) -> Caption:
        given = self.labels.get(item.id, item.label)
        # A reference's name would crowd out the id. Its badge and the heading tell where it is from.
        own_id = item.id if item.id in self._document.items else item.id.partition(":")[2]
        return given, given or UNCLASSED, own_id

    def _show_class(self) -> None:
        """Lay the object on the chosen class's best parallel, or without classes on the nearest."""
        known = filter(None, map(self._known, self._fits))
        best = next((each for each in known if self._wanted in (None, each.label)), None)
        self.parallels.choose([best.id] if best else [], best.id if best else None)
        self._lay_on(best)
        self.chosen.emit()

    def _show_parallel(self) -> None:
        """Its class becomes the chosen one, so that what is accepted is what was seen."""
        if parallel := self._known(next(iter(self.parallels.selected), "")):
            if parallel.label in self._classes:
                self.choices.choose(self._classes.index(parallel.label))
                self.chosen.emit()
            self._lay_on(parallel)

    def _lay_on(self, parallel: Item | None) -> None:
        """With no parallel given, a whole object's is sought in the chosen class."""
        item, made_from, fit = self.portrait.item, self.selection, self._prediction and self._prediction.fit
        wanted = self._wanted

        def work(project: Project, progress: Progress) -> tuple[Item | None, Chart | None]:
            assert item
            selection, under = made_from or select(project, study=current_study(project)), parallel
            if wanted and not (under or fit):
                under = _nearest_in(selection, wanted, item, progress)
            matches = fit.matches if fit else placed_parallels(selection, item, PARALLELS, progress)
            return under, parallels_chart(selection, item, {"": under}, matches) if under else None

        self._show_overlay(parallel, None)
        self._document.run(_OVERLAY, work, lambda found: self._show_overlay(*found))

    def _show_overlay(self, parallel: Item | None, chart: Chart | None) -> None:
        self.overlay.show_chart(chart)
        entry = answers.catalogue_entry(parallel) if parallel else ""
        self.entry.setPlainText(entry and f"The parallel's {entry}")
        if not parallel:
            return self.compared.setText(" ")
        self.entry.setVisible(bool(entry))
        distance = self._fits.get(parallel.id)
        return self.compared.setText(
            f"Laid over {breakable(parallel.id)} ({parallel.label or UNCLASSED})"
            + ("" if distance is None else f", at a distance of {distance:.2f}")
        )


def _nearest_in(selection: Selection, label: str, item: Item, progress: Progress) -> Item | None:
    """The member of one class that is most like a whole object."""

    def members(items: Mapping[str, Item]) -> dict[str, Item]:
        return {id: each for id, each in items.items() if each.label == label}

    one_class = replace(selection, items=members(selection.items), references=members(selection.references))
    found = find_parallels(selection.project, item, most=1, progress=progress, study=one_class)
    return next(map(selection.as_stored, found), None)


def _standing(given: str | None, prediction: Prediction | None) -> str:
    if prediction is None:
        return "That takes examples of at least two classes, and a finished run."
    sure = f"{answers.percent(prediction.confidence)} confident." * (not answers.caution(prediction))
    if given and (given != prediction.label or not sure):
        return sentences(sure, f"Its class is {given}.")
    return sentences(sure, "That is its class." * bool(given))
