"""Shows what a colleague changed, and asks whose work stands where both changed the same thing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from shapedesk.core.wording import count, some
from shapedesk.formats.drawings import fitted
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import polygon
from shapedesk.gui.widgets.basics import STRETCH, button, column, label, row, viewing
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.workflows.merging import MergePlan

_SIDE = 84


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, plan: MergePlan) -> None:
        super().__init__(parent, "Merge a colleague's work", "Merge")
        self._plan = plan
        self.model = QStandardItemModel(self)
        self.model.setHorizontalHeaderLabels(["Object", "What", "Yours", "Theirs (tick to take it)"])
        table = viewing(QTableView(), self.model)
        table.setMinimumSize(680, 300)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for line, conflict in enumerate(plan.conflicts):
            cells = [QStandardItem(text) for text in (conflict.mine.id, conflict.aspect, *conflict.words())]
            cells[3].setCheckable(True)
            self.model.appendRow(cells)
            if conflict.aspect == "outline":
                cells[2].setData(_drawn(conflict.mine), Qt.ItemDataRole.DecorationRole)
                cells[3].setData(_drawn(conflict.theirs), Qt.ItemDataRole.DecorationRole)
                table.setRowHeight(line, _SIDE + 4)

        taken = (
            f"{count(len(plan.taken), 'change')} and {count(len(plan.added), 'new object')} will be taken."
        )
        body = column(label(taken, "heading"))
        if plan.strangers:
            body.addWidget(
                label(
                    f"Left out, as they are other objects under your ids: {some(plan.strangers)}.", wrap=True
                )
            )
        if plan.conflicts:
            both = f"You both changed {count(len(plan.conflicts), 'thing')}."
            body.addWidget(label(f"{both} Yours stand unless you tick theirs."))
            body.addWidget(table)
            body.addLayout(row(STRETCH, button("Tick all", self._tick_all)))
        self.show_with(body)

    def edit(self) -> Edit:
        ticked = Qt.CheckState.Checked
        return self._plan.edit(
            each
            for line, each in enumerate(self._plan.conflicts)
            if self.model.item(line, 3).checkState() == ticked
        )

    def _tick_all(self) -> None:
        for line in range(self.model.rowCount()):
            self.model.item(line, 3).setCheckState(Qt.CheckState.Checked)


def _drawn(item: Item) -> QPixmap:
    picture = QPixmap(_SIDE, _SIDE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours().text), 1.2))
        (painter.drawPolygon if item.outline.closed else painter.drawPolyline)(
            polygon(fitted(item.outline.points, _SIDE, 4))
        )
    return picture
