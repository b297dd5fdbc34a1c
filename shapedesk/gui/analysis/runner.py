"""Keeps one analysis's result up to date with the study, or says why it is not."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from shapedesk.analyses.framework.declaration import Analysis, ChartView, Values, values_for
from shapedesk.analyses.framework.result import Result
from shapedesk.analyses.framework.sampling import slowness
from shapedesk.analyses.framework.selection import NeedsClasses, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain
from shapedesk.core.progress import Progress
from shapedesk.core.wording import sentences
from shapedesk.figures.chart import Chart
from shapedesk.gui.analysis.references import CHOOSE, ask_for_references, forget
from shapedesk.gui.basics import column
from shapedesk.gui.document import GROUPING, SHAPES, Document
from shapedesk.gui.pending import Pending
from shapedesk.gui.widgets.notices import Banner, EmptyState
from shapedesk.project.project import Project
from shapedesk.project.references import REFERENCES, kept_references
from shapedesk.project.study import current_study
from shapedesk.workflows.references import ReferenceProblem

_MOST_UNASKED = 3000  # objects, for an analysis that does not follow edits
# All that a result or a chart can read.
_READ = (
    *SHAPES,
    *GROUPING,
    "study",
    "studies",
    "group_by",
    "label",
    "label_source",
    "scale",
    "unit",
    "review",
    "quality",
    "recipe",
    "silhouette",
    "section",
    REFERENCES,
)


class Remark(NamedTuple):
    """Why there is no result, or none that is up to date, and up to two buttons that help."""

    title: str
    text: str
    offer: str = ""
    on_click: Callable[[], object] | None = None
    other_offer: str = ""
    on_other: Callable[[], object] | None = None


class Answer(NamedTuple):
    result: Any
    chart: Chart | None
    inputs: Values


class Runner(QObject):
    """A quick job first checks whether the last result still holds. A second computes a new one."""

    changed = Signal()

    def __init__(
        self,
        document: Document,
        analysis: Analysis,
        title: str,
        parent: QWidget,
        purpose: Purpose = Purpose.CLASSIFY,
    ) -> None:
        super().__init__(parent)
        self._page, self._purpose = parent, purpose
        self.answer: Answer | None = None
        self.remark: Remark | None = Remark("Working on it", "")
        self.is_current = False
        self._document, self.analysis, self._title = document, analysis, title
        self._wanted: tuple[Values, ChartView | None] = {}, None
        self._asked: object = None  # all that was known at the latest check
        self._computing: object = None  # the question, while it is being answered
        self._pending = Pending(document, title, self)
        self._pending.done.connect(lambda then: then())
        self._pending.stopped.connect(
            lambda: self._end(
                Remark("Stopped", "The distances that were measured are kept.", "Go on", self.insist)
            )
        )
        self._pending.slow.connect(self._note_delay)

    def ask(self, values: Values, view: ChartView | None = None, insists: bool = False) -> None:
        self._wanted, document, analysis = (values, view), self._document, self.analysis
        study, inputs = current_study(document.project), values_for(analysis.parameters, values)
        asked, question = (
            (values, view, document.stamp(*_READ)),
            (
                inputs,
                study,
                document.project.settings.get("group_by"),
                document.project.settings.get(REFERENCES),
            ),
        )
        lets_it_finish = question == self._computing and not analysis.follows_edits
        if (asked == self._asked or lets_it_finish) and not insists:
            return
        kept = self.answer.result if self.answer and self.answer.inputs == inputs and not insists else None
        agreement = replace(study, name=""), document.stamp(*SHAPES)
        document.agreed += [agreement] * insists
        may_be_slow = analysis.compares and agreement not in document.agreed

        def drawn(result: Result) -> Answer:
            return Answer(result, view and view.chart(result, _offered(view, values, result)), inputs)

        def check(project: Project, progress: Progress) -> Callable[[], None]:
            purpose = kept.selection.purpose if kept else self._purpose
            selection = select(project, purpose=purpose, study=study)
            if kept and (fresh := kept.refreshed(selection)):
                return partial(self._end, None, drawn(fresh))
            warning = slowness(selection) if may_be_slow else ""
            is_asked_again = kept and kept.selection.question == selection.question
            if kept and is_asked_again and not warning and (update := kept.updater(selection)):
                return partial(compute, update)
            if not analysis.follows_edits and len(selection.items) > _MOST_UNASKED:
                warning = "A collection of this size can take a minute or more."
            if kept and is_asked_again and (warning or not analysis.follows_edits):
                is_own = kept.selection.borrowed.collections == selection.borrowed.collections
                what = "the collection" if is_own else "a reference"
                text = sentences(f"This is out of date: {what} has changed.", warning)
                return partial(self._end, Remark("Out of date", text, "Update", self.insist), drawn(kept))
            if warning and not insists:
                return partial(self._fail, Remark("This takes a while", warning, "Start", self.insist))
            return partial(compute, partial(analysis.result, selection, values))

        def compute(find: Callable[[Progress], Result]) -> None:
            self._computing = question
            self._start(lambda _, progress: partial(self._end, None, drawn(find(progress))), self._title)

        self._asked, self._computing, self.is_current = asked, None, False
        self._start(check, "")

    def insist(self) -> None:
        self.ask(*self._wanted, insists=True)

    def leave(self) -> None:
        """Stop work that would start again by itself anyway."""
        if self.analysis.follows_edits:
            self._asked = self._computing = None
            self._pending.cancel()

    def _start(self, work: Callable[[Project, Progress], Callable[[], None]], title: str) -> None:
        """`work` returns what is then to be done on the window's thread."""

        def guarded(project: Project, progress: Progress) -> Callable[[], None]:
            try:
                return work(project, progress)
            except ReferenceProblem as error:
                files = kept_references(project).items()
                stored = next((each for each, file in files if file.resolve() == error.path), "")
                return partial(self._ask_about_reference, str(error), stored)
            except ShapedeskError as error:
                return partial(self._refuse, error)

        self._pending.start(guarded, title)

    def _note_delay(self) -> None:
        if self._computing:
            text = (
                "Working on it. These are the earlier results."
                if self.answer
                else "You can use the other pages meanwhile."
            )
            self.remark = Remark(f"{self._title}…", text)
            self.changed.emit()

    def _refuse(self, error: ShapedeskError) -> None:
        document, remark = self._document, Remark("Nothing to show yet", str(error))
        if not document.items:
            text = "Import a folder of pictures first."
            remark = Remark("No objects yet", text, "Choose a folder…", document.folder_requested.emit)
        elif isinstance(error, NeedsClasses):
            groups = "Find groups", partial(document.analysis_requested.emit, "clusters")
            remark = Remark(remark.title, remark.text, *groups)
            if self._purpose == Purpose.CLASSIFY:
                choose = partial(ask_for_references, self._page, document)
                remark = Remark("No classes to learn from yet", remark.text, CHOOSE, choose, *groups)
        self._fail(remark)

    def _ask_about_reference(self, cause: str, stored: str) -> None:
        find = "Find it…", partial(ask_for_references, self._page, self._document, [stored])
        stop = "Stop classifying against it", partial(forget, self._document, stored)
        self._fail(Remark("A reference cannot be used", cause, *find, *stop))

    def _fail(self, remark: Remark) -> None:
        self.answer = None
        self._end(remark)

    def _end(self, remark: Remark | None, answer: Answer | None = None) -> None:
        was_computing, self._computing = self._computing, None
        self.remark, self.answer, self.is_current = remark, answer or self.answer, not remark
        self.changed.emit()
        if answer and was_computing:  # the collection may have changed meanwhile
            self.ask(*self._wanted)


def _offered(view: ChartView, values: Values, result: Result) -> Values:
    """The values without those that only an earlier result had. A list of slots gets the first two."""
    kept = dict(values)
    for parameter in view.parameters:
        if parameter.domain == Domain.RESULT:
            choices, value = list(result.choices[parameter.name]), values.get(parameter.name)
            if value is None or not set([value] if isinstance(value, str) else value) <= set(choices):
                kept[parameter.name] = choices[:2] if parameter.slots else None
    return kept


class ResultFrame(QWidget):
    """Shows `content` while a runner has a result, under a banner if it is out of date."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content, self.banner, self.empty = content, Banner(), EmptyState("chart-box-outline")
        self.stack = QStackedWidget()
        self.stack.addWidget(self.empty)
        self.stack.addWidget(content)
        self.setLayout(column(self.banner, self.stack, spacing=6))

    def follow(self, runner: Runner) -> None:
        remark = runner.remark or Remark("", "")
        self.banner.say(remark.text if runner.answer else "", remark.offer, remark.on_click)
        self.empty.say(*remark)
        self.stack.setCurrentWidget(self.content if runner.answer else self.empty)
