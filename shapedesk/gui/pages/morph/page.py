"""Watch one shape turn into another."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QSpinBox, QStackedWidget

from shapedesk.analyses.morphing import (
    SELECTED_STOPS,
    STEPS,
    Series,
    Stop,
    first_stops,
    morph_series,
)
from shapedesk.core.progress import Progress
from shapedesk.gui.basics import (
    STRETCH,
    action,
    button,
    choice,
    column,
    frame,
    label,
    row,
    switch,
    tool_button,
)
from shapedesk.gui.changes import Changes
from shapedesk.gui.document import GROUPING, SHAPES, Document
from shapedesk.gui.exporting import export, export_figure
from shapedesk.gui.page import Page
from shapedesk.gui.pages.morph.player import Player
from shapedesk.gui.pages.morph.route import Route
from shapedesk.gui.pending import Pending
from shapedesk.gui.plotting.plot import Plot
from shapedesk.gui.widgets.footnote import Footnote
from shapedesk.gui.widgets.notices import Banner, EmptyState
from shapedesk.gui.widgets.parameter_form import ParameterForm
from shapedesk.methods.registry import METHODS, PATHS
from shapedesk.project.project import Project

_NOT_OF_A_PATH = ("engine", "search")
_MOST_STEPS, _STRIP_HEIGHT = 13, 150


class MorphPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.series: Series | None = None
        self._asked: Any = None
        self._selection_seen: list[str] | None = []  # when the page was left, and None while it shows
        self._parameters: dict[str, dict[str, Any]] = {}
        self._pending = Pending(document, "morph", self)

        self.route, self.player = Route(document), Player()
        self.stage, self.strip = Plot(fills=True), Plot(fills=True)
        self.strip.setFixedHeight(_STRIP_HEIGHT)
        self.banner, self.empty = Banner(), EmptyState("transition")
        self.summary = Footnote()
        theatre = column(self.banner, self.stage, self.player, self.strip, self.summary, spacing=6)
        theatre.setStretch(1, 1)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(frame(theatre))
        self.setLayout(row(self.route, column(self._top_bar(), self._stack), margin=10, spacing=12))

        self._pending.done.connect(self._show)
        self._pending.refused.connect(lambda message: self._say("No morph", message))
        self._pending.slow.connect(lambda: self._say("Finding the path", "It plays as soon as it is found."))
        self._pending.stopped.connect(self._note_stop)
        self.route.changed.connect(self._update)
        self.player.moved.connect(self._show_moment)
        self.strip.clicked.connect(self._go_to_step)
        self.stage.clicked.connect(lambda: self.player.toggle.trigger())

    def _top_bar(self) -> QBoxLayout:
        self.path = choice(
            {each.title: name for name, each in PATHS.items()},
            self._update,
            "The kind of path from one shape to the next",
        )
        self.settings = tool_button(
            action(self, "Settings of this path", self._unfold, icon_name="tune-variant")
        )
        self.steps = QSpinBox(minimum=2, maximum=_MOST_STEPS, value=STEPS)
        self.steps.setKeyboardTracking(False)
        self.steps.setToolTip("How many shapes the strip shows from one stop to the next")
        self.steps.valueChanged.connect(self._show_pictures)
        self.matched = switch("Matched points", "Show which point of one shape goes to which of the other")
        self.grid = switch("Grid", "Show how the plane is bent, in D'Arcy Thompson's manner")
        self.grid.setChecked(True)
        for each in (self.matched, self.grid):
            each.clicked.connect(self._show_pictures)
        self.export = button(
            "Export", lambda: None, "tray-arrow-down", hint="Save the animation, the steps or their outlines"
        )
        self.export.setMenu(menu := QMenu(self))
        menu.addAction(action(self, "The animation…", partial(self._export, {".gif": "Animation"}), "Ctrl+S"))
        menu.addAction("A figure of the steps…", self._export)
        menu.addAction("Outlines of the steps…", partial(self._export, {".csv": "Table of points"}))
        return row(
            self.path,
            self.settings,
            6,
            label("Steps", "muted"),
            self.steps,
            6,
            self.matched,
            self.grid,
            STRETCH,
            self.export,
            spacing=6,
        )

    def refresh(self, changes: Changes) -> None:
        """Objects that were selected on another page become the stops."""
        selection, project = self.document.selection, self.document.project
        self.route.blockSignals(True)
        if changes.touch("label", "included"):
            self.route.follow_project()
        if self._selection_seen not in (None, selection) and 2 <= len(selection) <= SELECTED_STOPS:
            self.route.set_stops([Stop(id) for id in selection])
        elif not self.route.stops:
            self.route.set_stops(first_stops(project, self.document.current))
        self._selection_seen = None
        self.route.blockSignals(False)
        if self._asked is None and not all(item.outline.closed for item in project.items.values()):
            self.path.setCurrentIndex(self.path.findData("elastic-open"))
        self._update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._selection_seen = list(self.document.selection)
        self.player.play(False)

    def _update(self) -> None:
        document, stops, path = self.document, self.route.stops, self.path.currentData()
        how = list(stops), path, STEPS, self._parameters.get(PATHS[path].method)
        sources = [
            document.stamp(*SHAPES, "label", *GROUPING) if stop.is_mean else document.items[stop.name].outline
            for stop in stops
        ]
        if (asked := (how, sources, document.project.pose)) == self._asked:
            return
        self._asked = asked
        self.grid.setVisible(path == "lddmm")
        self.export.setEnabled(False)
        self._pending.cancel()
        self.player.play(False)
        if not document.items:
            text = "Import a folder of pictures, and this page turns one shape into another."
            self._say("Nothing to morph yet", text, "Choose a folder…", document.folder_requested.emit)
        elif len(stops) < 2:
            self._say(
                "Choose two shapes", "Pick an object or a class mean on the left, and press From or To."
            )
        else:
            self._pending.start(lambda project, progress: morph_series(project, *how, progress), "Morphing")

    def _show(self, series: Series) -> None:
        is_new = not self.series or (self.series.stops, self.series.path) != (series.stops, series.path)
        self.series = series
        self._stack.setCurrentIndex(1)
        self.summary.say(series.summary)
        self.export.setEnabled(True)
        self._warn_of_turning(series)
        self.player.set_legs(len(series.morphs), rewind=is_new)
        self._show_pictures()
        self.player.play(self.isVisible())

    def _warn_of_turning(self, series: Series) -> None:
        if not (turned := series.far_turn):
            self.banner.say("")
        elif ids := [stop.name for stop in turned.stops if not stop.is_mean]:
            self.banner.say(
                turned.warning, "Place landmarks", lambda: self.document.open_in_editor(ids[-1], ids)
            )
        else:
            self.banner.say(
                turned.warning, "Switch rotation off", lambda: self._set_parameters({"rotation": "off"})
            )

    def _show_pictures(self) -> None:
        if self.series:
            self.series = replace(self.series, steps=self.steps.value())
            film, looks = self.series.film, self._looks()
            self.strip.show_chart(film.strip(self.series.steps, *looks, in_one_row=True))
            self._show_moment()

    def _show_moment(self) -> None:
        if self.series:
            self.stage.show_chart(self.series.film.stage(self.player.time, *self._looks()))

    def _looks(self) -> tuple[bool, bool]:
        return self.matched.isChecked(), self.grid.isChecked()

    def _go_to_step(self, x: float, y: float) -> None:
        if self.series and self.strip.chart:
            left, right = self.strip.chart.bounds[:2]
            times = self.series.film.times(self.series.steps, in_one_row=True)
            step = int((x - left) / (right - left) * len(times))
            self.player.go_to(times[min(max(step, 0), len(times) - 1)])

    def _say(self, title: str, text: str, offer: str = "", on_click: Any = None) -> None:
        self.series = None
        self.empty.say(title, text, offer, on_click)
        self._stack.setCurrentWidget(self.empty)

    def _note_stop(self) -> None:
        self._asked = ()
        self._say("Stopped", "The path was not found.", "Start again", self._update)

    def _unfold(self) -> None:
        path = self.path.currentData()
        method = METHODS[PATHS[path].method]
        unused = (*_NOT_OF_A_PATH, "points") if path == "linear" else _NOT_OF_A_PATH
        declared = method.parameters_in(self.document.project.pose)
        form = ParameterForm(
            [each for each in declared if each.name not in unused], self._parameters.get(method.name)
        )
        form.changed.connect(lambda: self._set_parameters(form.values()))
        form.unfold_from(self.settings)

    def _set_parameters(self, values: dict[str, Any]) -> None:
        self._parameters[PATHS[self.path.currentData()].method] = values
        self._update()

    def _export(self, kinds: dict[str, str] | None = None) -> None:
        if not (series := self.series) or not self.export.isEnabled():
            return
        looks = self._looks()

        def write(project: Project, path: Path, progress: Progress, **figure: Any) -> None:
            series.save(project, path, *looks, progress, **figure)

        export(self, self.document, "morph", kinds, write) if kinds else export_figure(
            self, self.document, "morph", write
        )
