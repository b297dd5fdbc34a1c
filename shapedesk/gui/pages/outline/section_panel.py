"""What a section is: its part, whether its diameter is known, and which face is outside."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from shapedesk.gui.basics import STRETCH, action, column, frame, row, switch, tool_button
from shapedesk.gui.keys import local_keys
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.tools.options import unfocused
from shapedesk.project.item import Part
from shapedesk.workflows.correcting.batch import as_kind
from shapedesk.workflows.correcting.gestures import with_own_settings
from shapedesk.workflows.correcting.sections import with_faces_swapped, with_part, without_axis

_PARTS = {
    Part.WHOLE: "it runs from the lip to the axis",
    Part.RIM: "it has the lip, and is broken below",
    Part.BASE: "it reaches the axis, and is broken above",
    Part.WALL: "it is broken at both ends",
}


class SectionPanel(QWidget):
    wants_axis = Signal()  # the user is to show where it is

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.is_section = unfocused(
            switch(
                "This is a pottery section",
                local_keys("Read this object as a cut through a vessel's wall (Ctrl+K)"),
            )
        )
        self.is_section.clicked.connect(self._switch)
        action(self, "Read as a section, or as an outline", self.is_section.click, "Ctrl+K")
        self._details = frame(layout := column(spacing=4))
        self.parts = {
            part: action(
                self._details,
                part.capitalize(),
                partial(self._choose, part),
                f"Alt+{number}",
                hint=f"{part.capitalize()}: {hint}",
            )
            for number, (part, hint) in enumerate(_PARTS.items(), 1)
        }
        buttons = [unfocused(tool_button(does)) for does in self.parts.values()]
        for does, button in zip(self.parts.values(), buttons, strict=True):
            does.setCheckable(True)
            button.setProperty("role", "segment")
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.unknown = unfocused(switch("Diameter unknown", "There is no axis, or it is no measurement (M)"))
        self.unknown.clicked.connect(self._set_unknown)
        action(self._details, "Say that the diameter is unknown", self.unknown.click, "M")
        self.swap = action(
            self._details,
            "Swap faces",
            self._swap,
            "I",
            "swap-horizontal",
            "Swap inside and outside. Where there is an axis, the inside is the face towards it",
        )
        layout.addLayout(row(*buttons, spacing=3))
        layout.addLayout(row(self.unknown, STRETCH, unfocused(tool_button(self.swap, True)), spacing=0))
        self.setLayout(column(self.is_section, self._details, spacing=5))
        editor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        editor, section = self.editor, self.editor.section
        self.is_section.setChecked(editor.recipe.section)
        self.is_section.setVisible(not editor.item or editor.item.outline.closed)
        self.setEnabled(editor.can_trace)
        self._details.setVisible(editor.recipe.section)
        for part, does in self.parts.items():
            does.setChecked(section is not None and section.part == part)
        self.unknown.setChecked(section is not None and section.axis is None)
        self.swap.setEnabled(self.unknown.isChecked())

    def _switch(self, is_section: bool) -> None:
        recipe = as_kind(self.editor.document.project, self.editor.recipe, is_section)
        self.editor.interrupt()
        title = "Read as a section" if is_section else "Read as an outline"
        self.editor.commit(title, with_own_settings(recipe, section=is_section))

    def _choose(self, part: Part) -> None:
        if (section := self.editor.section) and section.part != part:
            self.editor.commit(f"Change the part to {part}", with_part(self.editor.recipe, part))
        self._refresh()

    def _set_unknown(self, is_unknown: bool) -> None:
        recipe, section = self.editor.recipe, self.editor.section
        if is_unknown and section:
            self.editor.commit("Say that the diameter is unknown", without_axis(recipe, section))
        else:
            self.editor.commit("Take the axis again", replace(recipe, no_axis=False))
            self.wants_axis.emit()

    def _swap(self) -> None:
        if section := self.editor.section:
            self.editor.commit("Swap inside and outside", with_faces_swapped(self.editor.recipe, section))
