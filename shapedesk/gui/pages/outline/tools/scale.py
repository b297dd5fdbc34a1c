"""Set the scale from a scale bar, or from a known size."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QLineEdit

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.curves import length_of
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, OverlayPainter
from shapedesk.gui.pages.outline.tools.options import option_button, option_choice
from shapedesk.gui.pages.outline.tools.tool import LineTool, Pointer
from shapedesk.gui.widgets.scale_dialog import ScaleDialog
from shapedesk.workflows.correcting.scale import (
    UNITS,
    length_in,
    remove_scale,
    scale_by_bar,
    scale_by_size,
    size_name,
)

_LINE = "line"


class ScaleTool(LineTool):
    name, icon, key_name = "Scale", "ruler", "S"
    purpose = "Set the scale from a scale bar or a known size"
    instruction = local_keys("Drag along a ruler, or type a true size. Then press Enter.")
    wants_whole = True

    def set_up(self) -> None:
        self.what = option_choice({}, lambda: self.length.setFocus(), "What you know the length of")
        self.length = QLineEdit(placeholderText="length")
        self.length.setFixedWidth(72)
        self.length.returnPressed.connect(self._set)
        self.unit = option_choice({unit: unit for unit in UNITS}, lambda: None, "The unit")
        self.unit.setCurrentText("cm")
        self.forget = option_button("No scale", self._forget, "backspace-outline", "Go back to pixels")
        confirm = option_button("Set", self._set, "check", local_keys("Set the scale (Enter)"))
        self.by_column = option_button(
            "From a column", self._ask_column, "table-column", "Scale objects by a column of the catalogue"
        )
        self.share = option_button(
            "To others",
            self.editor.wants_scale_shared.emit,
            "content-copy",
            "Give this scale to pictures that were taken alike",
        )
        self.options = [self.what, self.length, self.unit, confirm, self.share, self.by_column, self.forget]
        self._offered: list[str] = []
        self.what.setSizeAdjustPolicy(self.what.SizeAdjustPolicy.AdjustToContents)
        self._bar: np.ndarray | None = None
        self.editor.opened.connect(self._start_again)

    @property
    def hint(self) -> str:
        is_asking = self._bar is not None and self.length.hasFocus()
        return (
            local_keys("Type the true length of the line, and press Enter.")
            if is_asking
            else self.instruction
        )

    @property
    def obstacle(self) -> str:
        return "" if self.editor.item else super().obstacle

    def typed(self, digit: str) -> None:
        self.length.setText(digit)
        self.length.setFocus()

    def press(self, pointer: Pointer) -> None:
        if (
            self.line is None
            and self._bar is not None
            and (end := self.nearest(self._bar, pointer)) is not None
        ):
            self.line = self._bar[[1 - end, end]]
        super().press(pointer)

    def drawn(self, line: np.ndarray) -> None:
        self._bar = line
        self.what.setCurrentIndex(self.what.findData(_LINE))
        self.length.setFocus()
        self.length.selectAll()

    def refresh(self) -> None:
        item, section = self.editor.item, self.editor.section
        for each in (self.share, self.forget):
            each.setEnabled(bool(item and item.scale))
        has_rim = section is not None and section.has_lip and section.axis is not None
        sizes = ["rim_diameter"] * has_rim + ["height", "width", _LINE]
        if sizes != self._offered:
            self._offered = sizes
            self.what.clear()
            for size in sizes:
                self.what.addItem(f"The {size_name(size)} is", size)

    def paint(self, ink: OverlayPainter) -> None:
        line, item = self._bar if self.line is None else self.line, self.editor.item
        if line is not None and item:
            ink.line(line, CORRECTION, 2)
            for end in line:
                ink.handle(end, hollow=True)
            length = length_of(line, False)
            text = (
                f"{length * item.scale:.4g} {item.unit}"
                if item.scale
                else f"{length:.4g}" + " px" * bool(item.photo)
            )
            ink.caption(line.mean(axis=0), text)

    def _start_again(self) -> None:
        self._bar = None
        self.length.clear()
        if self.what.currentData() == _LINE:
            self.what.setCurrentIndex(0)

    def _set(self) -> None:
        editor, what, unit = self.editor, self.what.currentData(), self.unit.currentText()
        project, id = editor.document.project, editor.id or ""
        try:
            length = length_in(self.length.text(), unit)
            if what != _LINE:
                shown = replace(project.item(id), outline=editor.shown[0], section=editor.section)
                edit = scale_by_size(project, {id: length}, unit, what, shown)
            elif self._bar is None:
                raise ShapedeskError("Drag a line along the scale bar first.")
            else:
                edit = scale_by_bar(project, [id], length_of(self._bar, False), length, unit)
        except ShapedeskError as error:
            editor.remarked.emit(str(error))
            return
        editor.wants_keyboard.emit()
        editor.document.edit(edit)
        editor.remarked.emit(edit.when_done)

    def _ask_column(self) -> None:
        ScaleDialog(self.what.window(), self.editor.document, self.editor.document.selection)

    def _forget(self) -> None:
        self.editor.document.edit(remove_scale([self.editor.id or ""]))
