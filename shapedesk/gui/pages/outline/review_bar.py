"""Move through the objects, and mark each with one key."""

from functools import partial

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shapedesk.figures.palette import UNCLASSED
from shapedesk.gui.basics import action, column, label, menu_text, row, tip, tool_button
from shapedesk.gui.long_names import wrapped
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.queue import ReviewQueue
from shapedesk.gui.pages.outline.tools.options import unfocused
from shapedesk.gui.theme import icon
from shapedesk.gui.widgets.gallery import BADGES
from shapedesk.project.edit import Edit, differences
from shapedesk.project.item import Status
from shapedesk.project.status import MARKS
from shapedesk.workflows.correcting.review import awaits_review, marked_as
from shapedesk.workflows.correcting.vessels import recipe_for_part

_ROOMY = 105  # characters
_LEAST_WIDTH = 180  # pixels for an id, before the bar has been laid out
_MARKS = {
    Status.ACCEPTED: ("Accept", "A", "the outline is right, and no batch changes it unasked"),
    Status.FLAGGED: ("Flag", "F", "come back to it later"),
    Status.FRAGMENT: (
        "Fragment",
        "G",
        "not a whole object: traced as it is, and left out of training and means",
    ),
    Status.EXCLUDED: ("Exclude", "X", "leave it out of every comparison"),
}
_OPPOSITES = {Status.FRAGMENT: "whole", Status.EXCLUDED: "included"}  # their keys switch on and off


class ReviewBar(QWidget):
    def __init__(self, editor: Editor, queue: ReviewQueue) -> None:
        super().__init__()
        self.editor, self.queue = editor, queue
        self.previous = action(self, "Previous object", partial(self.step, -1), "Left; PgUp", "chevron-left")
        self.next = action(self, "Next object", partial(self.step, 1), "Right; PgDown", "chevron-right")
        self.title, self.subtitle = label(role="heading"), label(role="muted")
        for each in (self.title, self.subtitle):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.marks = {status: self._mark_action(status) for status in _MARKS}
        self.unmark = action(
            self,
            "Unmark",
            partial(self._mark, Status.UNREVIEWED),
            "U",
            "circle-outline",
            "Take every mark away",
        )
        names = column(self.title, self.subtitle, spacing=0)
        self.buttons = {status: unfocused(tool_button(does, True)) for status, does in self.marks.items()}
        arrows = (unfocused(tool_button(each)) for each in (self.previous, self.next))
        layout = row(
            *arrows,
            6,
            names,
            *self.buttons.values(),
            unfocused(tool_button(self.unmark)),
            margin=5,
            spacing=4,
        )
        layout.setStretchFactor(names, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def step(self, by: int) -> None:
        self.queue.go_to(self.queue.step(by))

    def refresh(self) -> None:
        item = self.editor.item
        self.previous.setEnabled(self.queue.step(-1) is not None)
        self.next.setEnabled(self.queue.step(1) is not None)
        for status, does in self.marks.items():
            does.setEnabled(item is not None)
            does.setChecked(item is not None and status in item.marks)
        # A section's part has its own buttons, and G is only a quick way between whole and rim.
        self.buttons[Status.FRAGMENT].setVisible(item is None or not item.section)
        self.unmark.setEnabled(item is not None and not awaits_review(item))
        self._show_name(item.id if item else "")
        self.title.setToolTip(
            tip(f"{item.id}\n{item.photo.path if item.photo else item.source}") if item else ""
        )
        self.subtitle.setText((item.label or UNCLASSED) if item else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Show only the keys on a small screen, which leaves room for the object's name."""
        is_roomy = self.width() > _ROOMY * self.fontMetrics().averageCharWidth()
        for status, (text, key, _) in _MARKS.items():
            self.marks[status].setIconText(f"{text} ({key})" if is_roomy else key)
        self.refresh()

    def _show_name(self, id: str) -> None:
        """Once an id has needed two lines the bar keeps them, so that the picture does not jump."""
        metrics = self.title.fontMetrics()
        lines = wrapped(id, metrics, max(self.title.width(), _LEAST_WIDTH), 2)
        self.title.setText("\n".join(lines))
        if lines[1:] and self.isVisible():
            self.title.setMinimumHeight(2 * metrics.lineSpacing())

    def _mark_action(self, status: Status) -> QAction:
        text, key, hint = _MARKS[status]
        made = action(self, text, partial(self._mark, status), key, hint=f"{text}: {hint}")
        made.setIcon(icon(*BADGES[status]))
        made.setCheckable(True)
        made.setAutoRepeat(False)
        return made

    def _mark(self, status: Status) -> None:
        editor, document, item = self.editor, self.editor.document, self.editor.item
        if not item:
            return
        editor.interrupt()
        editor.preview(None)
        name = _OPPOSITES.get(status, status) if status in item.marks else status
        title, (part, values) = MARKS[name].title.format(item.id), marked_as(item, name)
        recipe = recipe_for_part(document.project, item, editor.recipe, part)
        if item.section and name in (Status.FRAGMENT, "whole"):
            if editor.can_trace:
                editor.commit(title, recipe)
            self.refresh()
            return
        if differences(item, values)[0]:
            document.undo_stack.beginMacro(menu_text(title))
            document.edit(Edit.of(title, [item.id], **values))
            if editor.can_trace:
                editor.commit(title, recipe)
            document.undo_stack.endMacro()
        if name in _MARKS:
            self._move_on(was_new=awaits_review(item))
        self.refresh()

    def _move_on(self, was_new: bool) -> None:
        """Go to the next unreviewed object after a first mark, and simply to the next after a later one."""
        following = next(iter(self.queue.unreviewed()), None) if was_new else self.queue.step(1)
        if following:
            self.queue.go_to(following)
        else:
            self.editor.remarked.emit(
                "Every outline in this list is reviewed." if was_new else "That was the last."
            )
