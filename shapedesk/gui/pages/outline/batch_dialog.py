"""Choose settings, and the objects that are to have them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSpinBox, QWidget

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, sentences
from shapedesk.extraction.recipe import Mode
from shapedesk.geometry.axes import Side
from shapedesk.geometry.landmarks import Rule
from shapedesk.gui.basics import STRETCH, button, choice, column, label, row, switch
from shapedesk.gui.dialogs import Dialog
from shapedesk.gui.pages.outline.edge_panel import MODES
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.tools.axis import SIDES
from shapedesk.gui.pages.outline.tools.landmarks import RULES
from shapedesk.gui.pages.outline.tools.options import choose
from shapedesk.gui.widgets.notices import Banner
from shapedesk.project.item import Item
from shapedesk.workflows.correcting.batch import BatchResult, plan_settings, run_batch
from shapedesk.workflows.correcting.mending import mend, poor_outlines
from shapedesk.workflows.correcting.plates import others_in_photo

_TITLE = "Apply settings"


class BatchDialog(Dialog):
    """Asks which settings to give to which objects, starting from those of the open object."""

    def __init__(
        self,
        parent: QWidget,
        editor: Editor,
        listed: Sequence[str],
        run: Callable[[Callable[[Progress], BatchResult]], object],
        for_scale: bool = False,
    ) -> None:
        """With `for_scale` it offers the scale alone, and first to the pictures that seem taken alike."""
        super().__init__(
            parent, f"Apply {'the scale' if for_scale else 'settings'} to several objects", "Apply"
        )
        assert editor.item
        self._project, self._item, self._run = editor.document.project, editor.item, run
        self._scopes = self._scopes_of(editor.document.selection, listed)
        self._alike = alike = self._taken_alike()
        if for_scale and len(alike) > 1:
            self._scopes = {
                f"the {count(len(alike), 'object')} in this folder's pictures of this size": alike
            } | self._scopes
        self._for_scale = for_scale
        self.scope = choice({text: text for text in self._scopes}, self._count)
        self.ticks: dict[str, QCheckBox] = {}
        self._grid = QGridLayout()
        self._add_settings(editor)
        self.accepted_too, self.by_hand_too = switch(""), switch("")
        for each in (self.accepted_too, self.by_hand_too):
            each.toggled.connect(self._count)
        self.summary, self.caution = label(role="muted", wrap=True), Banner()
        self.accepted.connect(self._start)
        self.setMinimumWidth(500)
        hint = "In place of any setting, give the model's outline to those for which it is better"
        self.mend = button("", self._mend, "auto-fix", hint=hint)
        self.mend.setAutoDefault(False)
        self._has_model = editor.has_model and not for_scale
        to = row(label("Give to"), self.scope, STRETCH)
        self.show_with(
            column(
                to,
                4,
                self._grid,
                4,
                self.accepted_too,
                self.by_hand_too,
                self.summary,
                self.caution,
                row(self.mend, STRETCH),
            )
        )
        self._count()

    def _scopes_of(self, selection: Sequence[str], listed: Sequence[str]) -> dict[str, Sequence[str]]:
        items, item = self._project.items, self._item
        parts = {
            "the {} selected": selection,
            "the {} in this picture": [
                item.id,
                *(each.id for each in others_in_photo(self._project, item)),
            ],
            "the {} in this list": listed,
        }
        scopes = {text.format(count(len(ids), "object")): ids for text, ids in parts.items() if len(ids) > 1}
        everything = {f"all {count(len(items), 'object')}": list(items)}
        scopes = {text: ids for text, ids in scopes.items() if len(ids) < len(items)} | everything
        same_class = [each.id for each in items.values() if each.label == item.label]
        if item.label and 1 < len(same_class) < len(items):
            scopes[f"the {count(len(same_class), 'object')} of {item.label}"] = same_class
        return scopes

    def _taken_alike(self) -> list[str]:
        def setting(item: Item) -> object:
            photo = item.photo
            return photo and (PurePosixPath(photo.path).parent, sorted((photo.width, photo.height)))

        own = setting(self._item)
        return [item.id for item in self._project.items.values() if own and setting(item) == own]

    def _add_settings(self, editor: Editor) -> None:
        recipe, item = editor.recipe, self._item
        self.mode, self.side = choice(MODES), choice(SIDES)
        self.start, self.end = choice(RULES), choice(RULES)
        self.vessel = choice({"Remove them, and mirror": True, "Keep them": False})
        self.section = choice({"Plain outlines": False, "Pottery sections": True})
        self.section.setCurrentIndex(recipe.section)
        self.threshold = QSpinBox(minimum=-1, maximum=255)
        self.threshold.setSpecialValueText("automatic")
        self.threshold.setValue(-1 if recipe.threshold is None else round(recipe.threshold))
        self.smoothing = QSpinBox(minimum=0, maximum=100, suffix="%", value=round(100 * recipe.smoothing))
        self.vessel.setCurrentIndex(not recipe.vessel)
        for box, value in (
            (self.mode, recipe.mode),
            (self.side, recipe.side),
            (self.start, recipe.start_rule),
            (self.end, recipe.end_rule),
        ):
            choose(box, value and str(value))
        own = {"threshold" if name == "mode" else name for name in recipe.by_hand} - {"side", "vessel"}
        own -= {"threshold"} if recipe.has_prompts else set()  # clicks chose the mode, for this object alone
        self._add("section", "Read as", own, self.section)
        if editor.has_threshold or not recipe.section:
            self._add("threshold", "Edge and threshold", own, self.mode, self.threshold)
        self._add("smoothing", "Smoothing", own, self.smoothing)
        if not recipe.section:
            self._add("vessel", "Handles", own, self.vessel)
            self._add("side", "Mirror", own, self.side)
            self._add("start_rule", "Start landmark", own, self.start)
            self._add("end_rule", "End landmark", own, self.end)
        if item.scale:
            self._add(
                "scale", "Scale", own, label("As this object's: only for pictures taken alike", "muted")
            )

    def _add(self, name: str, text: str, ticked: set[str], *controls: QWidget) -> None:
        if self._for_scale:
            return
        tick = self.ticks[name] = switch(text)
        tick.setChecked(name in ticked)
        tick.toggled.connect(self._count)

        def touched() -> None:
            tick.setChecked(True)
            self._count()

        for control in controls:
            if isinstance(control, QComboBox):
                control.activated.connect(touched)
            elif isinstance(control, QSpinBox):
                control.valueChanged.connect(touched)
        number = self._grid.rowCount()
        self._grid.addWidget(tick, number, 0)
        self._grid.addLayout(row(*controls), number, 1)

    @property
    def _ids(self) -> list[str]:
        return [id for id in self._scopes[self.scope.currentText()] if id in self._project.items]

    @property
    def _settings(self) -> dict[str, Any]:
        start, end, threshold = self.start.currentData(), self.end.currentData(), self.threshold.value()
        values = {
            "threshold": None if threshold < 0 else float(threshold),
            "section": self.section.currentData(),
            "smoothing": self.smoothing.value() / 100,
            "vessel": self.vessel.currentData(),
            "side": Side(self.side.currentData()),
            "start_rule": start and Rule(start),
            "end_rule": end and Rule(end),
        }
        ticked = {
            name: values[name] for name, tick in self.ticks.items() if name in values and tick.isChecked()
        }
        return ticked | ({"mode": Mode(self.mode.currentData())} if "threshold" in ticked else {})

    @property
    def _scale(self) -> tuple[float, str] | None:
        is_ticked = self._for_scale or ("scale" in self.ticks and self.ticks["scale"].isChecked())
        return (self._item.scale, self._item.unit) if is_ticked and self._item.scale else None

    def _count(self) -> None:
        careful = plan_settings(self._project, self._ids, self._settings, scale=self._scale)
        accepted, by_hand = self.accepted_too.isChecked(), self.by_hand_too.isChecked()
        plan = careful
        if accepted or by_hand:
            plan = plan_settings(self._project, self._ids, self._settings, accepted, by_hand, self._scale)
        held = careful.accepted or plan.accepted
        self.accepted_too.setText(f"Change {count(len(held), 'accepted outline')} too, to be reviewed again")
        self.accepted_too.setVisible(bool(held) or accepted)
        self.by_hand_too.setText(f"Replace what was set by hand on {count(len(careful.by_hand), 'object')}")
        self.by_hand_too.setVisible(bool(careful.by_hand) or by_hand)
        changing = len({*plan.recipes, *plan.scales})
        outcome = (
            "will get this scale. It holds only for pictures taken from the same distance, at the same zoom."
            if self._for_scale
            else "will change. Work done with the tools stays."
        )
        self.summary.setText(
            sentences(f"{count(changing, 'object')} {outcome}", *plan.problems[:1])
            if self._settings or self._scale
            else "Tick the settings to apply."
        )
        unlike = len(set(plan.scales).difference(self._alike)) if self._item.photo else 0
        self.caution.say(
            f"The scale may be wrong for {count(unlike, 'object')}, in pictures of another size or folder."
            * bool(unlike)
        )
        self.confirm.setEnabled(bool(changing))
        poor = poor_outlines(map(self._project.item, self._ids)) if self._has_model else []
        self.mend.setText(f"Ask the model for {count(len(poor), 'poor outline')}")
        self.mend.setVisible(bool(poor))

    def _mend(self) -> None:
        self._run(partial(mend, self._project, self._ids))
        self.reject()

    def _start(self) -> None:
        project = self._project
        asked = (
            self._ids,
            self._settings,
            self.accepted_too.isChecked(),
            self.by_hand_too.isChecked(),
            self._scale,
        )
        self._run(lambda progress: run_batch(project, plan_settings(project, *asked), _TITLE, progress))
