"""The data files that a project has imported: which is which, and what the user answered about each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from shapedesk.core.errors import Ambiguous
from shapedesk.core.wording import nfc
from shapedesk.formats.images import content_hash
from shapedesk.formats.tables import UnknownColumn
from shapedesk.project.fields import digest
from shapedesk.project.sources import FILES, FileSource
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.options import ImportOptions

_COLUMNS = ("id_column", "label_column", "sheet")
_ANSWERS = (*_COLUMNS, "encoding", "decimal", "dates", "tps_parts")

Result = TypeVar("Result")


@dataclass
class KnownFile:
    """A source is known by its path. A new one with the content of an old one is a copy of that."""

    intake: Intake
    path: Path
    key: str
    copied_from: str
    content: str
    is_unchanged: bool
    answers: dict[str, str]

    @property
    def source(self) -> FileSource:
        return FileSource(self.path.name, self.key, self.copied_from, self.intake.options.overwrite)

    def read(self, reading: Callable[[ImportOptions], Result]) -> Result:
        """Try with the user's options. An earlier answer is used only if its question comes up again."""
        options = self.intake.options
        options = replace(options, **options.answers.get(self.path, {}))  # type: ignore[arg-type]
        columns: dict[str, Any] = {
            name: self.answers[name]
            for name in _COLUMNS
            if name in self.answers and getattr(options, name) is None
        }
        while True:
            try:
                result = reading(tried := replace(options, **columns))
            except UnknownColumn:
                if not columns:
                    raise
                self.answers = {name: text for name, text in self.answers.items() if name not in columns}
                columns = {}
            except Ambiguous as question:
                if getattr(options, question.option) is not None or question.option not in self.answers:
                    raise
                answer: dict[str, Any] = {question.option: self.answers[question.option]}
                options = replace(options, **answer)
            else:
                self.answers |= {
                    name: value for name in _ANSWERS if (value := getattr(tried, name)) is not None
                }
                return result

    def remember(self, is_export: bool = False) -> None:
        """An exported table may be written again under its name, and no other file that was imported may."""
        settings, path = self.intake.merge.settings, self.intake.relative(self.path)
        if FILES not in settings:
            settings[FILES] = dict(self.intake.project.settings.get(FILES, {}))
        entry = {"path": path, "content": self.content, "answers": self.answers, "export": is_export}
        settings[FILES][self.key] = entry


class KnownFiles:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._entries: Mapping[str, Mapping[str, Any]] = intake.project.settings.get(FILES, {})
        self._by_path = {nfc(entry["path"]): key for key, entry in self._entries.items()}
        self._by_content = {entry["content"]: key for key, entry in self._entries.items()}

    def identify(self, path: Path) -> KnownFile:
        project, content = self._intake.project, content_hash(path)
        relative = nfc(project.relative(path))
        key = self._by_path.get(relative) or digest(relative)
        copied_from = "" if key in self._entries else self._by_content.get(content, "")
        entry = self._entries.get(copied_from or key, {})
        is_unchanged = entry.get("content") == content
        # A column's number means another column once one is put before it.
        answers = {
            name: text
            for name, text in entry.get("answers", {}).items()
            if is_unchanged or not (name in _COLUMNS and text.isdecimal())
        }
        return KnownFile(self._intake, path, key, copied_from, content, is_unchanged, answers)
