"""The outline as it will be compared, and its measurements."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from shapedesk.formats.drawings import fitted
from shapedesk.geometry.measurements import unit_for
from shapedesk.gui.basics import STRETCH, column, label, row, tip
from shapedesk.gui.measurement_names import HINTS, NAMES
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.theme import colours
from shapedesk.gui.thumbnails import polygon
from shapedesk.project.item import Item, Part
from shapedesk.workflows.measurements import CAPACITY, measurements, unit_of

_SIDE = 66
_OF_SILHOUETTES = ("width", "area", "perimeter")  # which nobody asks of a section
_MILLISECONDS = 250


class ResultPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.silhouette, self.unscaled = _Silhouette(), label(role="muted")
        self.names = {name: label(text, "muted") for name, text in NAMES.items()}
        self.values = {name: label() for name in NAMES}
        for name, hint in HINTS.items():
            self.names[name].setToolTip(tip(hint))
        grid = QGridLayout()
        grid.setSpacing(1)
        grid.setHorizontalSpacing(6)
        for number, name in enumerate(NAMES):
            grid.addWidget(self.names[name], number, 0)
            grid.addWidget(self.values[name], number, 1, Qt.AlignmentFlag.AlignRight)
        heading = row(label("Measurements", "heading"), STRETCH, self.unscaled)
        self.setLayout(
            column(heading, row(column(self.silhouette, STRETCH), column(grid, STRETCH)), spacing=5)
        )
        # During a drag the photograph comes first.
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        editor.changed.connect(self._refresh_soon)

    def _refresh_soon(self) -> None:
        if not self.editor.trial:
            self._refresh()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        item, editor = self.editor.item, self.editor
        if not item:
            return
        outline, unit = editor.shown[0], unit_of(item)
        shown = replace(item, outline=outline, section=editor.section, recipe=editor.recipe.to_json())
        if shown == self.silhouette.item:
            return
        measured = measurements(shown)
        for name in NAMES:
            is_shown = name in measured and not (shown.section and name in _OF_SILHOUETTES)
            self.names[name].setVisible(is_shown)
            self.values[name].setVisible(is_shown)
            if is_shown:
                symbol = " litres" if name == CAPACITY else f" {unit_for(name, unit)}" * (unit != "raw")
                figures = 2 if name == "wall_thickness" else 4  # a drawn wall is no truer than that
                self.values[name].setText(_figure(measured[name], figures) + symbol)
        self.names["perimeter"].setText("Perimeter" if outline.closed else "Length")
        self.unscaled.setText("" if item.scale else "no scale")
        self.silhouette.item = shown
        self.silhouette.update()


class _Silhouette(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.item: Item | None = None
        self.setFixedSize(_SIDE, _SIDE)
        self.setToolTip(tip("The shape that is compared"))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.item:
            section = self.item.section
            outline = section.clay if section and section.part == Part.WHOLE else self.item.outline
            shape = polygon(fitted(outline.points, _SIDE, 3)[:: 1 + len(outline.points) // 400])
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().muted), 1 if outline.closed else 2))
                painter.setBrush(QColor(colours().muted))
                painter.drawPolygon(shape) if outline.closed else painter.drawPolyline(shape)


def _figure(value: float, figures: int = 4) -> str:
    """To about so many figures, in words where there would be too many noughts."""
    for size, word in ((1e9, "billion"), (1e6, "million")):
        if value >= size:
            return f"{value / size:.3g} {word}"
    return (
        f"{value:,.0f}"
        if value >= 1000
        else np.format_float_positional(value, figures, False, False, trim="-")
    )
