"""A page with a tab for each analysis that the registry gives it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QMenu, QTabBar, QWidget

from shapedesk.analyses.framework.declaration import ChartView, Values, values_for
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.registry import ANALYSES
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.figures.chart import Spot
from shapedesk.gui.analysis.exports import ask_for_report, fill_export_menu
from shapedesk.gui.analysis.runner import ResultFrame, Runner
from shapedesk.gui.analysis.side import SidePanel
from shapedesk.gui.basics import STRETCH, action, button, column, frame, label, row, tip, tool_button
from shapedesk.gui.changes import Changes
from shapedesk.gui.dialogs import offer
from shapedesk.gui.document import Document
from shapedesk.gui.keys import local_keys
from shapedesk.gui.page import Page
from shapedesk.gui.plotting.plot import Plot
from shapedesk.gui.widgets.footnote import Footnote
from shapedesk.gui.widgets.parameter_form import ParameterForm

_HINT = "Point at something to see it here. Click to select it, and double click to edit it."


class AnalysisPage(Page):
    def __init__(self, document: Document, title: str) -> None:
        super().__init__(document)
        self._title, self._runners = title, dict[str, Runner]()
        self._picked: Spot | None = None
        self.names = [name for name, entry in ANALYSES.items() if entry.page == title]
        self.name, self.forms = self.names[0], list[ParameterForm]()
        self.tabs = QTabBar(expanding=False, drawBase=False)
        for name in self.names:
            self.tabs.setTabToolTip(self.tabs.addTab(ANALYSES[name].tab), tip(ANALYSES[name].purpose))
        self.views = QButtonGroup(self)
        for number in range(max(len(ANALYSES[name].analysis.views) for name in self.names)):
            self.views.addButton(made := button("", self._show_view), number)
            made.setCheckable(True)
        self.plot, self.side = Plot(self._photograph), SidePanel(document, self._average)
        self.headline, self.finding = label(role="display"), label(role="heading", wrap=True)
        self.details, self.caption = Footnote(), Footnote()
        words = column(self.finding, self.details, spacing=2)
        self._summary = frame(top := row(4, self.headline, words, margin=6, spacing=10), "card")
        top.setStretchFactor(words, 1)
        picture = column(self.plot, foot := row(self.caption, *self._chart_tools(), spacing=2), spacing=4)
        foot.setStretch(0, 1)
        content = column(self._summary, row(picture, self.side, spacing=10), spacing=6)
        content.setStretch(1, 1)
        self.outcome = ResultFrame(frame(content))
        self.act = button("", self._act, "tag-multiple-outline", primary=True)
        self.extras, self._rows = row(), (row(), row())
        controls = row(row(*self.views.buttons(), spacing=2), self.extras, self._rows[0], self.act, STRETCH)
        self.body = frame(column(controls, self._rows[1], self.outcome, spacing=6))
        self.setLayout(whole := column(self._tab_bar(), self.body, spacing=6))
        whole.setContentsMargins(10, 2, 10, 6)

        action(self, "Work it out again", lambda: self.runner.insist(), "F5")
        self.tabs.currentChanged.connect(self.show_tab)
        self.plot.pointed.connect(self.side.card.show_spot)
        self.plot.picked.connect(self._pick)
        self.plot.opened.connect(lambda id: document.open_in_editor(id, document.selection))
        self.side.listings.picked.connect(self._pick)
        document.selection_changed.connect(self._follow_selection)
        document.thumbnails.ready.connect(self.plot.show_photographs)
        self.show_tab(0)

    def _tab_bar(self) -> QBoxLayout:
        hint = "Write one web page with this study's figures, scores and methods"
        report = action(
            self,
            "Report…",
            lambda: ask_for_report(self, self.document),
            "Ctrl+R",
            "file-document-outline",
            hint,
        )
        self.export = button(
            "Export", lambda: None, "tray-arrow-down", hint="Save this figure, its numbers, or tables for R"
        )
        self.export.setMenu(QMenu(self))
        self.export.menu().aboutToShow.connect(self._list_exports)
        action(self, "Export this figure…", lambda: self._list_exports().actions()[0].trigger(), "Ctrl+S")
        self.more = tool_button(
            action(self, "Settings of this analysis", self._unfold, icon_name="cog-outline")
        )
        bar = row(self.tabs, self.more, tool_button(report, True), self.export, spacing=4)
        bar.setStretch(0, 1)
        return bar

    def _chart_tools(self) -> Sequence[QWidget]:
        hint = local_keys("Drag round objects to select them. Shift and a drag does the same")
        lasso = action(self, "Lasso", lambda: None, "L", "lasso", hint)
        lasso.toggled.connect(partial(setattr, self.plot, "lassoing"))
        lasso.setCheckable(True)
        fit = action(
            self, "Show all", self.plot.fit, "F", "fit-to-screen-outline", "Undo zooming and turning"
        )
        self._tools = tool_button(lasso, True), tool_button(fit)
        return self._tools

    @property
    def runner(self) -> Runner:
        if self.name not in self._runners:
            entry = ANALYSES[self.name]
            self._runners[self.name] = Runner(self.document, entry.analysis, entry.tab, self, Purpose.COUNT)
            self._runners[self.name].changed.connect(self._show)
        return self._runners[self.name]

    @property
    def view(self) -> ChartView:
        return self.runner.analysis.views[self.views.checkedId()]

    @property
    def result(self) -> Any:
        """That of the tab on show, while it is up to date."""
        return self.runner.answer.result if self.runner.answer and self.runner.is_current else None

    def show_analysis(self, name: str) -> None:
        self.tabs.setCurrentIndex(self.names.index(name))
        self._show_view()

    def show_tab(self, index: int) -> None:
        self.runner.leave()
        self.name = self.names[index]
        titles, does = [view.title for view in self.runner.analysis.views], self.runner.analysis.action
        for number, each in enumerate(self.views.buttons()):
            each.setVisible(number < len(titles) and len(titles) > 1)
            each.setText(titles[number] if number < len(titles) else "")
        self.act.setVisible(bool(does))
        self.act.setText(f"{does.title}…" if does else "")
        self.views.button(0).setChecked(True)
        self._show_view()

    def refresh(self, changes: Changes) -> None:
        if changes.touch("label", "columns", "study"):
            self._fill_forms()
        self._follow_selection()
        self._ask()

    def _show_view(self) -> None:
        """The chart's own parameters share the first row with the analysis's, if they are few."""
        for form in self.forms:
            form.hide()
            form.deleteLater()
        inputs, looks = (
            [each for each in self.runner.analysis.parameters if not each.folded],
            self.view.parameters,
        )
        self.forms = [self._form(inputs, in_row=True), self._form(looks, in_row=True)]
        for form, place in zip(self.forms, (0, len(looks) > 3), strict=True):
            self._rows[place].addWidget(form, alignment=Qt.AlignmentFlag.AlignLeft)
            form.setVisible(bool(form.parameters))
        self.more.setVisible(len(inputs) < len(self.runner.analysis.parameters))
        self._show()
        self._ask()

    def _form(self, parameters: Sequence[Parameter], in_row: bool = False) -> ParameterForm:
        form = ParameterForm(parameters, self.document.options.of(self._title), self.document, in_row)
        form.changed.connect(lambda: self.document.options.keep(self._title, parameters, form.values()))
        # A folder that is chosen again may hold something else by now.
        form.changed.connect(partial(self._ask, any(each.domain == Domain.FOLDER for each in parameters)))
        return form

    def _fill_forms(self) -> None:
        answer = self.runner.answer
        for form in self.forms:
            form.set_values(self.document.options.of(self._title), answer.result.choices if answer else None)

    def _unfold(self) -> None:
        self._form([each for each in self.runner.analysis.parameters if each.folded]).unfold_from(self.more)

    def _values(self) -> Values:
        """What the forms show, since a column or a class that was chosen may be gone."""
        declared = [*self.runner.analysis.parameters, *self.view.parameters]
        shown = [each for form in self.forms for each in form.parameters if each.domain != Domain.RESULT]
        values = values_for(
            [each for each in declared if each not in shown], self.document.options.of(self._title)
        )
        return values | {
            name: value for form in self.forms for name, value in values_for(shown, form.values()).items()
        }

    def _ask(self, insists: bool = False) -> None:
        if self.body.isVisible():
            self.runner.ask(self._values(), self.view, insists)

    def _show(self) -> None:
        self.outcome.follow(runner := self.runner)
        self.act.setEnabled(runner.is_current)
        result, chart = runner.answer[:2] if runner.answer else (None, None)
        if chart is not self.plot.chart_given:
            self.plot.show_chart(chart)
        self._tools[0].setVisible(self.plot.can_lasso)
        self._tools[1].setVisible(self.plot.can_zoom)
        if not result or not chart:
            return
        finding, _, more = result.summary.partition("\n")
        self._summary.setVisible(bool(finding))
        for part, text in (
            (self.headline, result.headline),
            (self.finding, finding),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        self.details.say(more, result.notes)
        self.details.setVisible(bool(more or result.notes))
        self.caption.say(chart.caption, () if finding else result.notes)
        self.side.show_legend(chart.legend, bool(result.listings))
        self.side.show_listings(result.listings)
        moves = f"\n\nDrag to {'turn' if chart.seen_from else 'move'}, and scroll to zoom."
        self.side.card.hint = _HINT + moves * (self.plot.can_zoom and not result.listings)
        self.side.card.show_spot(None)
        if result.choices:
            self._fill_forms()

    def _list_exports(self) -> QMenu:
        fill_export_menu(self.export.menu(), self, self.document, self.runner)
        return self.export.menu()

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.side.show_selection(self._picked)
            self.plot.mark(self.document.selection)

    def _pick(self, spot: Spot | None, adds: bool = False) -> None:
        self._picked, ids = spot, list(spot.ids) if spot else []
        if spot and spot.sets:
            self.document.options.of(self._title).update(spot.sets)
            self._fill_forms()
            self._ask()
        elif ids or self.plot.can_lasso or (spot and self.plot.chart and self.plot.chart.cells):
            self.document.select(dict.fromkeys(self.document.selection * adds + ids), ids[0] if ids else None)
            self._follow_selection()

    def _average(self) -> None:
        self.document.options.of(ANALYSES["means"].page)["ids"] = list(self.document.selection)
        self.document.analysis_requested.emit("means")

    def _act(self) -> None:
        if not self.result:
            return
        edits = self.runner.analysis.edits(self.result, self._values())
        choices = {words: partial(self.document.edit_and_say, edit) for words, edit in edits.items() if edit}
        offer(self, self.act.text().rstrip("…") + " from what is on show?", choices)

    def _photograph(self, id: str) -> QPixmap | None:
        item = self.document.items.get(id)
        return self.document.thumbnails.of(item) if item else None
