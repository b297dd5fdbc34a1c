"""The undo command of a correction."""

from collections.abc import Callable, Hashable

from PySide6.QtGui import QUndoCommand

from shapedesk.gui.undo import DoneCommand
from shapedesk.workflows.correcting.pending import CorrectionState, PendingCorrections


class CorrectionCommand(DoneCommand):
    """Swaps an object's whole states, whether they are traced yet or not. `swap` returns the one replaced."""

    def __init__(
        self,
        title: str,
        id: str,
        before: CorrectionState,
        swap: Callable[[str, CorrectionState], CorrectionState],
        gesture: Hashable,
    ) -> None:
        super().__init__(title)
        self._id, self._other, self._swap, self._gesture = id, before, swap, gesture

    def id(self) -> int:
        return -1 if self._gesture is None else 2

    def mergeWith(self, other: QUndoCommand) -> bool:
        return isinstance(other, CorrectionCommand) and (other._id, other._gesture) == (
            self._id,
            self._gesture,
        )

    def came_to_nothing(self, id: str, pending: PendingCorrections) -> bool:
        return id == self._id and pending.has_recipe_of(id, self._other)

    def toggle(self) -> None:
        self._other = self._swap(self._id, self._other)
