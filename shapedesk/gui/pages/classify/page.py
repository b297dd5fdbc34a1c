"""Propose classes, show the reasons, and let a person decide."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from shapedesk.analyses.answers import caution
from shapedesk.analyses.classification import ANALYSIS, Classification
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.learning.prediction import LIKELIEST
from shapedesk.analyses.parallels import Lookup, look_up, prepare_look_up
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count
from shapedesk.formats.images import DOCUMENT_SUFFIXES, IMAGE_SUFFIXES
from shapedesk.gui.analysis.runner import ResultFrame, Runner
from shapedesk.gui.basics import action, button, column, row, switch, tool_button
from shapedesk.gui.changes import Changes
from shapedesk.gui.dialogs import ask_files
from shapedesk.gui.document import Document
from shapedesk.gui.exporting import export, export_object_table
from shapedesk.gui.page import Page
from shapedesk.gui.pages.classify.queues import DISPUTED, Queues
from shapedesk.gui.pages.classify.reasons import Reasons
from shapedesk.gui.widgets.class_menu import ClassMenu
from shapedesk.gui.widgets.footnote import Footnote
from shapedesk.gui.widgets.notices import EmptyState
from shapedesk.project.item import Part
from shapedesk.project.project import Project
from shapedesk.project.study import Condition, current_study, show_study

_LOOKUP = "look up"
_RIMS = Condition("status", "=", (str(Part.RIM),))
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th")


class ClassifyPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.lookup: Lookup | None = None
        self.labels: dict[str, str | None] = {}
        self.queues = Queues(document)
        self.reasons = Reasons(document, self._decisions())
        self._done = EmptyState("check-circle-outline")
        self._detail = QStackedWidget()
        self._detail.addWidget(self.reasons)
        self._detail.addWidget(self._done)
        self.summary = Footnote()
        content = QWidget()
        content.setLayout(row(self.queues, self._detail, spacing=12))
        self.outcome, self.runner = ResultFrame(content), Runner(document, ANALYSIS, "Classifying", self)
        hint = "See the parallels of a photograph or a drawing without importing it. Or drop one here"
        find = action(
            self, "Look up a picture…", self._ask_for_photograph, "Ctrl+L", "image-search-outline", hint
        )
        action(self, "Classify again", self.runner.insist, "F5")
        self.start = button(
            "Classify now", self.runner.insist, "play", hint="Learn from the classes as they are now (F5)"
        )
        hint = (
            "Save a PDF to print: of the sherd that was looked up, of several selected ones, or else of all"
        )
        self.sheet = tool_button(
            action(self, "Sheet…", self._save_sheet, "Ctrl+P", "printer-outline", hint), True
        )
        self.only_rims = switch("Only rims", "Leave walls, bases and whole vessels out of the study.")
        self.only_rims.clicked.connect(self._filter_rims)
        foot = row(self.summary, self.only_rims, tool_button(find, True), self.sheet, self.start)
        foot.setStretch(0, 1)
        self.setLayout(column(self.outcome, foot, margin=10))
        self.setAcceptDrops(True)
        self.setFocusProxy(self.queues.gallery)

        self.runner.changed.connect(self._take_result)
        self.queues.moved.connect(self._leave_lookup)
        self.queues.gallery.clicked.connect(self._leave_lookup)  # even on the object that is selected
        self.reasons.chosen.connect(self._offer_decisions)

    @property
    def result(self) -> Classification | None:
        return self.runner.answer.result if self.runner.answer else None

    @property
    def _suffixes(self) -> frozenset[str]:
        """Of what can be looked up. A PDF or an SVG file is a picture only among sections."""
        has_sections = any(item.section for item in self.document.known.values())
        return IMAGE_SUFFIXES | DOCUMENT_SUFFIXES if has_sections else IMAGE_SUFFIXES

    def refresh(self, changes: Changes) -> None:
        if not changes:
            self.queues.go_to(self.document.current)
        self._offer_rims()
        self.runner.ask({})
        self._show()

    def look_up(self, path: Path) -> None:
        """A whole plate is offered for import instead."""
        result = self.result

        def work(project: Project, progress: Progress) -> Lookup | None:
            from shapedesk.workflows.lone_picture import SeveralDrawings

            with suppress(SeveralDrawings):
                return look_up(project, path, result, progress=progress, study=current_study(project))
            return None

        def done(lookup: Lookup | None) -> None:
            self._show_lookup(lookup)
            if not lookup:
                self.window().bring([path])  # type: ignore[attr-defined]

        self.document.run(_LOOKUP, work, done, f"Looking up {path.name}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Anything but a single photograph or drawing goes on to the window, to be imported."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        event.setAccepted(
            len(paths) == 1 and paths[0].suffix.lower() in self._suffixes and paths[0].is_file()
        )

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.look_up(Path(event.mimeData().urls()[0].toLocalFile()))

    def _offer_rims(self) -> None:
        """Only where rims are among other things."""
        self.only_rims.setChecked(is_on := _RIMS in current_study(self.document.project).where)
        are_rims = {item.part == Part.RIM for item in self.document.items.values() if item.section}
        self.only_rims.setVisible(is_on or len(are_rims) > 1)

    def _filter_rims(self, is_on: bool) -> None:
        study = current_study(self.document.project)
        where = (*(each for each in study.where if each != _RIMS), *[_RIMS] * is_on)
        self.document.edit(show_study(replace(study, where=where, name="")))

    def _decisions(self) -> QBoxLayout:
        action(self, "Accept the prediction", self._accept, "A")
        for rank in range(LIKELIEST):
            text = f"Accept the {_ORDINALS[rank]} of the likeliest classes"
            action(self, text, partial(self._accept_shown, rank), str(rank + 1))
        action(self, "Keep the class that it has", self._keep, "K")
        self.accept = button("Accept", self._accept, "check", True, "Give it the chosen class (A, or 1 to 5)")
        self.keep = button("Keep its class", self._keep, hint="Its class is right: stop asking (K)")
        self.other = button("Another class", lambda: None, hint="Give it a class of your own choice")
        self.back = button("Close this picture", self._leave_lookup, "close")
        self.classes = ClassMenu(self, self.document, self._selected)
        self.other.setMenu(self.classes)
        for each in (self.accept, self.keep, self.other, self.back):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return column(self.back, self.keep, row(self.other, self.accept, spacing=5), spacing=5)

    def _take_result(self) -> None:
        earlier, result = self.document.classification, self.result
        self.document.classification = result
        if result is not earlier:
            self.document.classified.emit()
        if result:
            self.summary.say(result.scores_text, result.notes, [result.chosen])
        else:
            self.summary.say("")
        self._show()
        if result and result is not earlier:
            self.document.run("prepare to look up", lambda _, progress: prepare_look_up(result, progress))
        if not earlier and self.isVisible():
            self.queues.gallery.setFocus()

    def _show(self) -> None:
        result, chosen = self.result, None
        self.outcome.follow(self.runner)
        if self.lookup:
            self.outcome.stack.setCurrentWidget(self.outcome.content)
        self.labels = self.queues.labels = self.reasons.labels = (
            result.labels_now(self.document.project) if result else self.document.classes.of_study
        )
        self.reasons.selection = result.selection if result else None
        self.queues.setVisible(bool(result))
        answers = [self.lookup.prediction] if self.lookup else result.predictions.values() if result else ()
        self.sheet.setVisible(any(each and each.fit for each in answers))
        if result:
            self.queues.show_result(result)
            chosen = self.queues.gallery.current if self.queues.gallery.selected else None
        if self.lookup:
            self.reasons.explain(
                self.lookup.item,
                Path(self.lookup.item.id).name,
                self.lookup.prediction,
                self.lookup.parallels,
            )
        elif result and chosen:
            prediction = result.predictions[chosen]
            parallels = dict(zip(prediction.parallels, prediction.distances, strict=True))
            self.reasons.explain(self.document.project.items[chosen], chosen, prediction, parallels)
        elif self.queues.gallery.ids:
            self._done.say("Nothing is selected", "Click an object to see why it got its prediction.")
        else:
            text = "Export the table, tally the classes, or drop a picture here to see its parallels."
            self._done.say(
                "Nothing is waiting",
                text,
                "Export the table…",
                partial(export_object_table, self, self.document),
                "Tally the classes",
                partial(self.document.analysis_requested.emit, "tally"),
            )
        self._detail.setCurrentWidget(self.reasons if self.lookup or chosen else self._done)
        self._offer_decisions()

    def _offer_decisions(self) -> None:
        undecided, rank = len(self._undecided(self._selected(), self._rank)), self._rank
        which = f" {undecided:,}" if undecided > 1 else f" {_ORDINALS[rank]}" * bool(rank)
        self.accept.setText(f"Accept{which}")
        self.accept.setEnabled(bool(undecided))
        self.keep.setVisible(not self.lookup and self.queues.tabs.currentIndex() == DISPUTED)
        self.back.setVisible(bool(self.lookup))
        for each in (self.accept, self.other):
            each.setVisible(not self.lookup)

    def _selected(self) -> list[str]:
        return [] if self.lookup or not self.result else self.queues.gallery.selected

    @property
    def _rank(self) -> int:
        """Of the class to accept. Several objects each take their own likeliest."""
        return self.reasons.choices.rank if self._selected() == [self.queues.gallery.current] else 0

    def _undecided(self, ids: list[str], rank: int) -> list[str]:
        """Those that have a class of this rank to accept, and are not in it already."""
        offered = {id: self.result.predictions[id].likeliest[rank:] for id in ids if self.result}
        return [id for id, classes in offered.items() if classes and self.labels[id] != classes[0][0]]

    def _accept(self) -> None:
        self._give(self._selected(), self._rank)

    def _accept_shown(self, rank: int) -> None:
        if self._selected() and (shown := self.queues.gallery.current):
            self._give([shown], rank)

    def _give(self, ids: list[str], rank: int) -> None:
        if self.result and (ids := self._undecided(ids, rank)):
            label = self.result.predictions[ids[0]].likeliest[rank][0]
            what = count(len(ids), "prediction") if ids[1:] else f"{label} for {ids[0]}"
            if ids[1:] and (doubtful := sum(bool(caution(self.result.predictions[id])) for id in ids)):
                what += f", {doubtful:,} of them with nothing close or fitting many types"
            self.document.edit(self.result.accept(ids, rank))
            self.document.said.emit(f"Accepted {what}. Undo takes that back.")

    def _keep(self) -> None:
        if self.result and self.keep.isVisible() and self._selected():
            self.document.edit(self.result.confirm(self.document.project, self._selected()))

    def _save_sheet(self) -> None:
        result, lookup, selected = self.result, self.lookup, self._selected()

        def write(project: Project, path: Path, progress: Progress) -> None:
            from shapedesk.analyses.answer_sheet import save_answer_sheet, save_look_up_sheet

            if lookup:
                selection = result.selection if result else select(project, study=current_study(project))
                save_look_up_sheet(project, selection, lookup, path, progress)
            elif result:
                save_answer_sheet(project, result, path, selected if selected[1:] else None, progress)

        if self.sheet.isVisible():
            export(self, self.document, "sheet", {".pdf": "PDF"}, write)

    def _ask_for_photograph(self) -> None:
        kinds = f"Pictures (*{' *'.join(sorted(self._suffixes))})"
        ask_files(self, "Choose a picture to look up", kinds, lambda paths: self.look_up(paths[0]))

    def _show_lookup(self, lookup: Lookup | None) -> None:
        self.lookup = lookup
        self._show()

    def _leave_lookup(self) -> None:
        self._show_lookup(None)
