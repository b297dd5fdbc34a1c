"""The data files that a project has imported: which is which, and what the user answered about each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from shapedesk.core.errors import Ambiguous
from shapedesk.core.wording import nfc
from shapedesk.formats.images import content_hash
from shapedesk.formats.tables import UnknownColumn
from shapedesk.formats.text import reading
from shapedesk.project.fields import digest
from shapedesk.project.sources import FILES, FileSource
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.session import ImportSession

_COLUMNS = ("id_column", "label_column")
_ANSWERS = (*_COLUMNS, "encoding", "decimal", "dates", "tps_parts")

Result = TypeVar("Result")


@dataclass
class KnownFile:
    """A data file that is being imported, with what the user answered about it before."""

    session: ImportSession
    path: Path
    source: FileSource
    is_unchanged: bool
    answers: dict[str, Any]

    def read(self, attempt: Callable[[ImportOptions], Result]) -> Result:
        """Call `attempt` with the columns chosen before, and give an earlier answer to any question."""
        options = self.session.options
        options = replace(options, **options.answers.get(self.path, {}))
        columns = {
            name: self.answers[name]
            for name in _COLUMNS
            if name in self.answers and getattr(options, name) is None
        }
        while True:
            try:
                result = attempt(tried := replace(options, **columns))
            except UnknownColumn:
                if not columns:
                    raise
                self.answers = {name: text for name, text in self.answers.items() if name not in columns}
                columns = {}
            except Ambiguous as question:
                if getattr(options, question.option) is not None or question.option not in self.answers:
                    raise
                options = replace(options, **{question.option: self.answers[question.option]})
            else:
                self.answers |= {
                    name: text for name in _ANSWERS if (text := getattr(tried, name)) is not None
                }
                return result

    def remember(self, is_export: bool = False) -> None:
        """Record the file in the project's settings. Only an exported table may be overwritten later."""
        settings = self.session.merge.settings
        if FILES not in settings:
            settings[FILES] = dict(self.session.project.settings.get(FILES, {}))
        settings[FILES][self.source.key] = {
            "path": self.session.relative(self.path),
            "size": _size(self.path),
            "content": content_hash(self.path),
            "answers": self.answers,
            "export": is_export,
        }


class KnownFiles:
    """Recognises files by their paths. A new one with the content of an old one is a copy of that."""

    def __init__(self, session: ImportSession) -> None:
        self._session = session
        self._entries: Mapping[str, Mapping[str, Any]] = session.project.settings.get(FILES, {})
        self._by_content = {entry["content"]: key for key, entry in self._entries.items()}
        self._sizes = {entry["size"] for entry in self._entries.values()}

    def identify(self, path: Path) -> KnownFile:
        key = digest(nfc(self._session.relative(path)))
        content = content_hash(path) if _size(path) in self._sizes else None
        copied_from = "" if key in self._entries else self._by_content.get(content, "")
        entry = self._entries.get(copied_from or key, {})
        is_unchanged = content is not None and entry.get("content") == content
        # A column's number means another column once one is put before it.
        answers = {
            name: text
            for name, text in entry.get("answers", {}).items()
            if is_unchanged or not (name in _COLUMNS and text.isdecimal())
        }
        source = FileSource(path.name, key, copied_from, overwrite=self._session.options.overwrite)
        return KnownFile(self._session, path, source, is_unchanged, answers)


def _size(path: Path) -> int:
    with reading(path):
        return path.stat().st_size
