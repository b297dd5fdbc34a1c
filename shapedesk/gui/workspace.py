"""An open project's side bar and pages."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QToolButton, QWidget

from shapedesk.analyses.registry import ANALYSES
from shapedesk.gui.basics import STRETCH, action, column, frame, row, tool_button
from shapedesk.gui.document import Document
from shapedesk.gui.exporting import export_object_table
from shapedesk.gui.jobs import Request
from shapedesk.gui.keys import local_keys
from shapedesk.gui.page import Page
from shapedesk.gui.page_registry import PAGES, import_pages, page_class
from shapedesk.gui.widgets.notices import Banner

_LOADING, _IDLE_MILLISECONDS = "pages", 60
_IGNORED = QSizePolicy.Policy.Ignored
_WITH_STUDY = ("Classify", "Evaluate", "Explore")


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.pages: dict[str, Page] = {}
        self.current = self._awaited = ""
        self.study_bar: Any = None
        self._came_from = "Collection"
        self._stack = QStackedWidget()
        self.saving_banner, self.photographs_banner = Banner(), Banner()
        self.notice_banner, self.report_banner = Banner(can_be_dismissed=True), Banner(can_be_dismissed=True)

        group = QActionGroup(self)
        self.buttons: dict[str, QToolButton] = {}
        for number, (name, (icon_name, purpose)) in enumerate(PAGES.items(), 1):
            go = action(self, name, partial(self._go_to, name), f"Ctrl+{number}", icon_name, purpose)
            go.setCheckable(True)
            self.buttons[name] = _side_button(group.addAction(go))
        export = action(
            self,
            "Export CSV",
            lambda: export_object_table(self, document),
            "",
            "tray-arrow-down",
            local_keys("Save a table of all objects (Ctrl+E)"),
        )
        self.export_button = _side_button(export)
        side_bar = frame(
            column(*self.buttons.values(), STRETCH, self.export_button, margin=6, spacing=4), "panel"
        )
        banners = (self.saving_banner, self.notice_banner, self.photographs_banner, self.report_banner)
        self._middle = column(*banners, self._stack, spacing=0)
        self.setLayout(
            row(
                side_bar,
                self._middle,
                spacing=0,
            )
        )

        document.editor_requested.connect(partial(self._go_to, "Outline"))
        document.tool_requested.connect(self._take_tool)
        document.page_requested.connect(self.show_page)
        document.analysis_requested.connect(self.show_analysis)
        self.show_page("Collection")
        self._steps_ahead = self._make_ahead()
        self._idle = QTimer(self, interval=_IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._make_next)
        document.jobs.start(Request(_LOADING, import_pages, self._take_pages))

    def show_page(self, name: str) -> Page:
        self._awaited = ""
        self._stacked(name).setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        if name != self.current:
            self._came_from, self.current = self.current or name, name
        self.buttons[name].defaultAction().setChecked(True)
        if name in _WITH_STUDY:
            self._make_study_bar()
        if self.study_bar:
            self.study_bar.setVisible(name in _WITH_STUDY)
            self.study_bar.references.setVisible(name == "Classify")
        self._stack.setCurrentWidget(self.pages[name])
        self.pages[name].setFocus()
        return self.pages[name]

    def show_analysis(self, name: str) -> None:
        page: Any = self.show_page(ANALYSES[name].page)
        page.show_analysis(name)

    def _take_tool(self, name: str) -> None:
        page: Any = self.show_page("Outline")
        page.start_with(name)

    def _go_to(self, name: str) -> None:
        """A page that is asked for while the pages' code is still being loaded comes once it is."""
        if name in self.pages or not self.document.jobs.is_busy(_LOADING):
            self.show_page(name)
        else:
            self._awaited = name
            self.buttons[name].defaultAction().setChecked(True)

    def _take_pages(self, _: None) -> None:
        if self._awaited:
            self.show_page(self._awaited)
        self._idle.start()

    def _make_next(self) -> None:
        """Take one step towards the pages' first visits, but not in the middle of a drag."""
        is_idle = QApplication.mouseButtons() == Qt.MouseButton.NoButton and self.isVisible()
        if is_idle and not next(self._steps_ahead, None):
            self._idle.stop()

    def _make_ahead(self) -> Iterator[QWidget]:
        """Each step is too short to be felt."""
        for name in PAGES:
            yield self._page(name)
            yield (page := self._stacked(name))
            page.ensurePolished()
            yield page
        self._make_study_bar()

    def _page(self, name: str) -> Page:
        if name not in self.pages:
            self.pages[name] = page_class(name)(self.document)
            self.destroyed.connect(self.pages[name].deleteLater)  # it has no parent yet
        return self.pages[name]

    def _stacked(self, name: str) -> Page:
        if self._stack.indexOf(page := self._page(name)) < 0:
            page.setSizePolicy(_IGNORED, _IGNORED)  # or the widest page would widen the window unseen
            self._stack.addWidget(page)
        return page

    def _make_study_bar(self) -> None:
        if not self.study_bar:
            from shapedesk.gui.analysis.study_bar import StudyBar

            self.study_bar = StudyBar(self.document)
            self.study_bar.hide()
            self._middle.insertWidget(self._middle.indexOf(self._stack), self.study_bar)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape leads back from the editor, unless a tool there had a use for it."""
        if event.key() == Qt.Key.Key_Escape and self.current == "Outline":
            self.show_page(self._came_from)
        else:
            super().keyPressEvent(event)


def _side_button(does: QAction) -> QToolButton:
    made = tool_button(does)
    made.setProperty("role", "page")
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.setIconSize(QSize(26, 26))
    made.setFixedWidth(88)
    return made
