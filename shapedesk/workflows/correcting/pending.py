"""Pending corrections: those that have been made, and whose outlines are still being traced."""

import threading
from typing import Any, NamedTuple

from shapedesk.core.progress import Progress
from shapedesk.extraction.recipe import Recipe
from shapedesk.project.edit import Edit
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.image_cache import ImageCache
from shapedesk.workflows.correcting.sections import corrected_values

_TRACED = (
    "outline",
    "original",
    "section",
    "silhouette",
    "part",
    "recipe",
    "placement",
    "quality",
    "reasons",
)


class CorrectionState(NamedTuple):
    """The stored values and the pending recipes of one object, which undo puts back."""

    values: dict[str, Any]
    pending: tuple[Recipe, ...]

    @property
    def recipe(self) -> str:
        return self.pending[-1].to_json() if self.pending else self.values["recipe"]


class PendingCorrections:
    """Holds a new recipe at once, so that the next correction builds on it, until a worker traces it.

    The project only ever holds a recipe together with its own full-size outline.
    """

    def __init__(self, images: ImageCache) -> None:
        self._images, self._project = images, images.project
        self._pending: dict[str, tuple[Recipe, ...]] = {}  # the newest comes last
        self._lock = threading.Condition()
        self._tracing = threading.Lock()

    def __contains__(self, id: str) -> bool:
        return id in self._pending

    def recipe(self, id: str) -> Recipe:
        """An object's newest recipe, pending or stored."""
        with self._lock:
            return self._pending[id][-1] if id in self._pending else recipe_of(self._project.item(id))

    def add(self, id: str, recipe: Recipe) -> CorrectionState:
        """Queue a recipe, and return the state before it."""
        with self._lock:
            before = self._state(id)
            self._pending[id] = (*before.pending, recipe)
            return before

    def restore(self, id: str, state: CorrectionState) -> CorrectionState:
        """Put a state back, and return the one that it replaces."""
        with self._lock:
            before = self._state(id)
            self._store(id, state)
        return before

    def has_recipe_of(self, id: str, state: CorrectionState) -> bool:
        """Whether a state has the same recipe as the present one."""
        return id in self._project.items and self._state(id).recipe == state.recipe

    def trace(self, id: str) -> None:
        """Trace and store the newest recipe. One that fails gives way to the one before, and raises."""
        failure = None
        with self._tracing:
            while pending := self._pending.get(id):
                try:
                    item = self._project.item(id)
                    extraction = self._images.extraction(item, pending[-1])
                    state = CorrectionState(corrected_values(item, extraction, pending[-1]), ())
                except Exception as error:
                    state, failure = CorrectionState({}, pending[:-1]), error
                with self._lock:
                    if self._pending.get(id) is pending:  # or else it was overtaken, or undone
                        self._store(id, state)
        if failure:
            raise failure

    def wait(self, progress: Progress) -> None:
        """Return once every correction is in the project."""
        with self._lock:
            while not self._lock.wait_for(lambda: not self._pending, 0.05):
                progress.check()

    def _state(self, id: str) -> CorrectionState:
        item = self._project.item(id)
        return CorrectionState({name: getattr(item, name) for name in _TRACED}, self._pending.get(id, ()))

    def _store(self, id: str, state: CorrectionState) -> None:
        self._project.write_queue.stage(Edit("Correct an outline", {id: state.values}))
        self._project.write_queue.sync()
        if state.pending:
            self._pending[id] = state.pending
        else:
            self._pending.pop(id, None)
        self._lock.notify_all()
