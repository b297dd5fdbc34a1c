"""Names the objects that an import finds, and stores them in batches."""

import time
import unicodedata
from collections.abc import Iterable
from typing import Any

from shapedesk.formats.record import check_count
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.importing.options import ImportOptions, ImportReport
from shapedesk.workflows.importing.survey import Found
from shapedesk.workflows.labels import class_sizes, spellings

_SECONDS_BETWEEN_COMMITS = 1.0
_POINTS_PER_COMMIT = 1_000_000


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Intake:
    """Committing as it goes means that a stopped import keeps what it had done, and resumes."""

    def __init__(self, project: Project, options: ImportOptions, level: int) -> None:
        self.project = project
        self.options = options
        self.level = level
        self.report = ImportReport()
        self._added: dict[str, Item] = {}
        self._changes: dict[str, dict[str, Any]] = {}
        self._expected: dict[str, int] = {}
        self._points = 0
        self._committed = time.monotonic()

    def classes(self, texts: Iterable[str]) -> dict[str, str | None]:
        self.commit()
        return spellings(texts, class_sizes(self.project))

    def free_id(self, name: str, folder: str) -> str:
        """The name itself, or `folder/name` if an earlier object has it."""
        name, folder = nfc(name.strip()) or "unnamed", nfc(folder)
        id, copy = name, 1
        while id in self._added or id in self.project.items:
            id = f"{folder}/{name}" + (f" ({copy})" if copy > 1 else "")
            copy += 1
        return id

    @staticmethod
    def folder_columns(found: Found) -> dict[str, str]:
        """Where folders nest, each level is kept as a column, so the choice of level can be changed later."""
        if len(found.folders) < 2:
            return {}
        return {f"folder {level}": nfc(name) for level, name in enumerate(found.folders, 1)}

    def add(self, item: Item) -> None:
        check_count(len(self.project.items) + len(self._added) + 1, self.project.path.name)
        self._added[item.id] = item
        self._points += len(item.outline.points)
        self._commit_if_due()

    def change(self, item: Item, values: dict[str, Any]) -> None:
        """Update an object, unless someone has edited it since `item` was read."""
        if any(getattr(item, name) != value for name, value in values.items()):
            self._changes.setdefault(item.id, {}).update(values)
            self._expected[item.id] = item.revision
            self._commit_if_due()

    def commit(self) -> None:
        added, changes, expected = self._added, self._changes, self._expected
        self._added, self._changes, self._expected, self._points = {}, {}, {}, 0
        if added or changes:
            done = self.project.apply(Edit("Import", changes, tuple(added.values()), expected=expected)).done
            self.report.updated.update(done.changes)
            for id, item in added.items():
                stored = self.project.ledger.collection.items.get(id)
                if stored and (stored.photo, stored.source) == (item.photo, item.source):
                    self.report.added.append(id)
                else:
                    self.report.skipped.append(
                        f"{id}: another import took this id at the same time. Import again."
                    )
        self._committed = time.monotonic()

    def _commit_if_due(self) -> None:
        if self._points > _POINTS_PER_COMMIT or time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self.commit()
