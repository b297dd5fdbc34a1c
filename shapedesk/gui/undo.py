"""The one undo command. Every edit knows its own inverse."""

from collections.abc import Callable, Hashable

from PySide6.QtGui import QUndoCommand

from shapedesk.project.edit import Edit, Step


class EditCommand(QUndoCommand):
    """Made for edits that have been carried out already. Neighbours with the same `gesture` are one step."""

    def __init__(
        self, title: str, inverses: list[Edit], stage: Callable[[Edit], Step], gesture: Hashable = None
    ) -> None:
        super().__init__(title.replace("&", "&&"))
        self._inverses = inverses
        self._stage = stage
        self._gesture = gesture
        self._is_done = True

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, EditCommand) or other._gesture != self._gesture:
            return False
        self._inverses += other._inverses
        return True

    def undo(self) -> None:
        self._turn()

    def redo(self) -> None:
        if not self._is_done:
            self._turn()

    def _turn(self) -> None:
        self._inverses = [self._stage(edit).undo for edit in reversed(self._inverses)]
        self._is_done = not self._is_done
