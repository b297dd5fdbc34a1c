"""Undo commands. Every edit knows its own inverse."""

from collections.abc import Callable, Hashable

from PySide6.QtGui import QUndoCommand

from shapedesk.gui.basics import menu_text
from shapedesk.project.edit import Edit, Step

Staged = Callable[[], Step]  # it waits, if the step is still being made


class DoneCommand(QUndoCommand):
    """A command that has been carried out already. `toggle` both undoes and redoes it."""

    def __init__(self, title: str) -> None:
        super().__init__(menu_text(title))
        self._is_done = True

    def toggle(self) -> None:
        raise NotImplementedError

    def undo(self) -> None:
        self.toggle()
        self._is_done = False

    def redo(self) -> None:
        if not self._is_done:
            self.toggle()
            self._is_done = True


class EditCommand(DoneCommand):
    """Undoes some steps. Commands in a row with the same `gesture` are one."""

    def __init__(
        self, title: str, steps: list[Staged], stage: Callable[[Edit], Staged], gesture: Hashable = None
    ) -> None:
        super().__init__(title)
        self._steps = steps
        self._stage = stage
        self._gesture = gesture

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, EditCommand) or other._gesture != self._gesture:
            return False
        self._steps += other._steps
        return True

    def toggle(self) -> None:
        self._steps = [self._stage(step().undo) for step in reversed(self._steps)]
