"""See every object, search and filter them, and give them classes."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLineEdit, QSlider, QStackedWidget

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count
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
from shapedesk.gui.document import Document
from shapedesk.gui.page import Page
from shapedesk.gui.pages.collection.class_list import ClassList
from shapedesk.gui.pages.collection.commands import SelectionCommands
from shapedesk.gui.pages.collection.computed import Computed
from shapedesk.gui.pages.collection.table import ObjectTableView
from shapedesk.gui.pages.collection.table_model import Column
from shapedesk.gui.theme import icon
from shapedesk.gui.widgets.filter_button import FilterButton
from shapedesk.gui.widgets.gallery import Gallery
from shapedesk.gui.widgets.notices import Banner, EmptyState
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.study import Condition, current_study, show_study
from shapedesk.workflows.correcting.review import is_doubtful
from shapedesk.workflows.faces import switch_faces
from shapedesk.workflows.filters import STATUSES, passing, statuses_of
from shapedesk.workflows.search import ORDERS, search

_ORDERS = {"By class": "class", "By id": "id", "Worst outline first": "quality", "As imported": "import"}
_MEASURED_AT_ONCE = 200  # so few take too short a time to speak of


class CollectionPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.ids: list[str] = []
        self._sorting: tuple[Column, bool] | None = None  # the last column asked for, and whether it falls
        self._computed = Computed(document, self)
        self.gallery, self.table, self.empty = (
            Gallery(document),
            ObjectTableView(document, self._computed),
            EmptyState("image-multiple-outline"),
        )
        self._views = QStackedWidget()
        for view in (self.gallery, self.table, self.empty):
            self._views.addWidget(view)
        self.setFocusProxy(self.gallery)
        self.classes = ClassList(document)
        self.commands = SelectionCommands(self, document, self.classes, self._selected, lambda: self.ids)
        self._sample_note = Banner()
        self._sample_note.say(
            "These vases are synthetic: the program drew them."
            if document.project.settings.get("synthetic")
            else ""
        )
        self.remark = Banner()
        self.poor_note, self._poor, self._dismissed = Banner(can_be_dismissed=True), list[str](), set[str]()
        self.poor_note.dismissed.connect(lambda: self._dismissed.update(self._poor))
        notes = self._sample_note, self.remark, self.poor_note
        body = column(self._top_bar(), *notes, self._views, self._bottom_bar(), margin=10)
        self.setLayout(row(self._side_panel(), body, spacing=0))

        for view in (self.gallery, self.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self._show_menu)
        self.classes.filter_changed.connect(self._show)
        self.table.order_requested.connect(self._order_by_column)
        self._computed.changed.connect(self._take_computed)
        document.selection_changed.connect(self._count)
        document.jobs.changed.connect(self._explain_emptiness)

    def _side_panel(self) -> QFrame:
        self.upright = switch(
            "All stand the right way up", "Outlines are then never turned to fit each other"
        )
        self.upright.clicked.connect(
            lambda is_on: self.document.edit(Edit("Switch upright", settings={"upright": is_on or None}))
        )
        self.either_face = switch("Either face may be up", "A mirror image then counts as the same shape")
        self.either_face.clicked.connect(lambda is_on: self.document.edit(switch_faces(is_on)))
        hint = "Compare only the objects on show, in every analysis and in the report"
        self.study_button = button("", self._study_shown, "chart-scatter-plot", hint=hint)
        names = row(tool_button(self.classes.rename), tool_button(self.classes.merge), STRETCH, spacing=2)
        below = names, self.study_button, self.upright, self.either_face
        panel = frame(column(label("Classes", "heading"), self.classes, *below, margin=10))
        panel.setContentsMargins(2, 6, 0, 4)
        panel.setFixedWidth(236)
        return panel

    def _top_bar(self) -> QBoxLayout:
        self.search = QLineEdit(
            placeholderText="Search ids, classes, notes and columns", clearButtonEnabled=True
        )
        self.search.addAction(icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._show)
        action(self, "Search", self.search.setFocus, "Ctrl+F")
        self.status = choice(
            {"Any status": None, **{each.capitalize(): str(each) for each in STATUSES}},
            self._show,
            "Show only",
        )
        self.filter = FilterButton(self.document, "Filter")
        self.filter.changed.connect(self._show)
        self.order = choice(dict(_ORDERS), self._show, "The order of the objects")
        self.order.setMaximumWidth(170)
        self.as_table = action(
            self, "Table", self._show, "T", "table", "Show predictions, measurements and the catalogue"
        )
        self.as_table.setCheckable(True)
        add_folder = action(
            self,
            "Add a folder",
            self.document.folder_requested.emit,
            "",
            "folder-plus-outline",
            "Import a folder of photographs or drawings",
        )
        add_files = action(
            self,
            "Add files",
            self.document.files_requested.emit,
            "",
            "file-plus-outline",
            "Import a catalogue, outline files or single pictures",
        )
        self._measurements = tool_button(self.table.show_measurements)
        self._measurements.hide()
        return row(
            self.search,
            self.filter,
            self.status,
            self.order,
            self._measurements,
            *(tool_button(each, True) for each in (self.as_table, add_folder, add_files)),
        )

    def _bottom_bar(self) -> QBoxLayout:
        self.counted = label(role="muted")
        self.class_button = button(
            "Give a class", lambda: None, "tag-outline", hint="Keys 1 to 9 give the first nine classes"
        )
        self.class_button.setMenu(self.commands.class_menu)
        self.scale_button = button("Scale", lambda: None, "ruler", hint="Give the objects their true size")
        self.scale_button.setMenu(self.commands.scale)
        self._size = QSlider(Qt.Orientation.Horizontal)
        self._size.setRange(72, 256)
        self._size.setValue(132)
        self._size.setToolTip("Size of the pictures")
        self._size.setFixedWidth(110)
        self._size.valueChanged.connect(self.gallery.set_side)
        self._table_tools = frame(
            row(tool_button(self.table.add_column, True), tool_button(self.table.split_names, True))
        )
        commands = [tool_button(each, True) for each in (self.commands.exclude, self.commands.edit)]
        menus = self.class_button, self.scale_button
        return row(*menus, *commands, STRETCH, self.counted, 8, self._table_tools, self._size)

    def refresh(self, changes: Changes) -> None:
        if changes:
            self._computed.doubt()
        if changes.touch("label"):
            self.classes.fill()
        self.upright.setChecked(self.document.project.upright)
        self.either_face.setChecked(self.document.project.pose.either_face)
        self._point_to_poor()
        self._show()

    def _point_to_poor(self) -> None:
        poor = self._poor = [item.id for item in self.document.items.values() if is_doubtful(item)]
        self.poor_note.say(
            f"{count(len(poor), 'outline')} may be wrong." * (not self._dismissed.issuperset(poor)),
            "Check them" if poor[1:] else "Check it",
            lambda: self.document.open_in_editor(
                min(poor, key=lambda id: self.document.items[id].quality or 0)
            ),
        )

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._computed.follow(False)

    def _show(self) -> None:
        is_table, sorting = self.as_table.isChecked(), self._chosen_sorting
        self._computed.follow(is_table or bool(sorting and sorting[0].is_computed))
        status, passes = self.status.currentData(), self.classes.passes()
        try:
            filtered = passing(self.document.project, self.filter.conditions)
        except ShapedeskError:  # its column is gone
            filtered = set()
        items = [
            item
            for item in self.document.items.values()
            if passes(item) and item.id in filtered and (not status or status in statuses_of(item))
        ]
        self.ids = [item.id for item in self._ordered(search(items, self.search.text()))]
        view = self.table if is_table else self.gallery
        view.show_ids(self.ids)
        self.table.mark_order(sorting)
        self._views.setCurrentWidget(view if self.ids else self.empty)
        self._size.setVisible(not is_table)
        self._table_tools.setVisible(is_table)
        self._measurements.setVisible(is_table)
        self._explain_emptiness()
        self._explain_computed()
        self._count()

    @property
    def _chosen_sorting(self) -> tuple[Column, bool] | None:
        return self._sorting if self.order.currentIndex() == len(_ORDERS) else None

    def _ordered(self, items: list[Item]) -> list[Item]:
        if sorting := self._chosen_sorting:
            return self.table.objects.ordered(items, *sorting)
        return sorted(items, key=ORDERS[self.order.currentData()])

    def _order_by_column(self, chosen: Column) -> None:
        """Asking for the same column again turns the order round."""
        self._sorting = chosen, self._chosen_sorting == (chosen, False)
        self.order.removeItem(len(_ORDERS))
        self.order.addItem(f"By {chosen.title}")
        self.order.setCurrentIndex(len(_ORDERS))
        self._show()
        self.table.scrollToTop()

    def _take_computed(self) -> None:
        """Rows are sorted only once all are measured, so that they do not move under the mouse."""
        if (sorting := self._chosen_sorting) and sorting[0].is_computed and not self._computed.unmeasured:
            self._show()
        self._explain_computed()

    def _explain_computed(self) -> None:
        sorting, left = self._chosen_sorting, self._computed.unmeasured
        if sorting and sorting[0].measure and left > _MEASURED_AT_ONCE:
            self.remark.say(f"The objects will be sorted once the last {left:,} are measured.")
        elif self.as_table.isChecked() and self._computed.is_outdated:
            text = "The predictions are out of date, so they are not shown."
            self.remark.say(text, "Go to Classify", lambda: self.document.page_requested.emit("Classify"))
        else:
            self.remark.say("")

    def _study_shown(self) -> None:
        """What narrows this page becomes the study's filter. Only a search has to name each object."""
        where = [*self.classes.conditions, *self.filter.conditions]
        if status := self.status.currentData():
            where.append(Condition("status", "=", (status,)))
        if self.search.text().strip():
            where = [Condition("id", "=", tuple(self.ids))]
        study = replace(current_study(self.document.project), name="", where=tuple(where))
        self.document.edit(show_study(study))
        self.document.page_requested.emit("Explore")

    def _selected(self) -> list[str]:
        shown = self.document.items.keys() & self.ids if self.document.selection else ()
        return [id for id in self.document.selection if id in shown]

    def _count(self) -> None:
        if not self.isVisible():
            return
        total, selected = len(self.document.items), len(self._selected())
        shown = "" if len(self.ids) == total else f"{len(self.ids):,} of "
        self.counted.setText(
            shown + count(total, "object") + (f", {selected:,} selected" if selected else "")
        )
        self.class_button.setEnabled(bool(selected))
        self.study_button.setText(f"Study or report these {len(self.ids):,}")
        self.study_button.setVisible(1 < len(self.ids) < total)
        self.scale_button.setEnabled(bool(self.ids))
        self.commands.update()

    def _explain_emptiness(self) -> None:
        if self.ids:
            return
        if self.document.items:
            self.empty.say(
                "Nothing matches",
                "No object passes the search and the filters.",
                "Show everything",
                self._clear,
            )
        elif self.document.jobs.shown:
            self.empty.say("Tracing outlines", "The objects appear here as they are found.")
        else:
            text = "Drop a folder of pictures on this window. Each of its sub-folders becomes a class."
            self.empty.say("No objects yet", text, "Choose a folder…", self.document.folder_requested.emit)

    def _clear(self) -> None:
        self.status.setCurrentIndex(0)
        self.filter.show_conditions(())
        self.search.clear()
        self.classes.setCurrentIndex(self.classes.model().index(0, 0))
        self._show()

    def _show_menu(self, place: QPoint) -> None:
        if self._selected():
            self.commands.menu.popup(self._views.mapToGlobal(place))
