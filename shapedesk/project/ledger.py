"""Keeps the collection in memory and the file on disk in step."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from shapedesk.project.backups import Backups
from shapedesk.project.edit import Edit, Step, applied
from shapedesk.project.store import Store


class Ledger:
    """An edit shows in memory at once. One thread then commits the edits, in the order in which they came.

    An edit that cannot be written stays in the queue and is tried again, so a full disk loses nothing.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.collection, self._clock = store.load()
        self.on_change: Callable[[], None] = lambda: None
        self._unsaved: deque[Edit] = deque()
        self._backups = Backups(store, is_new=not self.collection.items)
        self._lock = threading.Lock()
        self._writer = ThreadPoolExecutor(1, "project writer")

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def stage(self, edit: Edit) -> Step:
        with self._lock:
            self.collection, step = applied(self.collection, edit)
            if step.done:
                self._unsaved.append(step.done)
        if step.done:
            self.on_change()
        return step

    def sync(self) -> Future[None]:
        """Write what is unsaved, then take in whatever another program has written."""
        return self._writer.submit(self._sync)

    def _sync(self) -> None:
        if self._unsaved:
            self._backups.make_if_due()
        while self._unsaved:
            self.store.commit(self._unsaved[0])
            self._unsaved.popleft()
            self._clock += 1
        if self.store.clock() != self._clock:
            collection, self._clock = self.store.load()
            with self._lock:
                for edit in self._unsaved:
                    collection, _ = applied(collection, edit)
                self.collection = collection
            self.on_change()
