"""The kinds of source: what each said last time, and whether the user has changed that since."""

import json
import string
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import folded, nfc
from shapedesk.project.fields import (
    CLASS,
    COLUMN,
    EMPTY,
    EXCLUSION,
    NOTE,
    OUTLINE,
    PART,
    REVIEW,
    STATUS,
    digest,
    digest_of,
    fields_in,
    text_of,
    values_of,
)
from shapedesk.project.history import has_held, last_imported, new_token, stamped, stamps_of, value_of
from shapedesk.project.item import Item, LabelSource
from shapedesk.project.recipes import recipe_of

FOLDERS = "folders"  # the key of the one source that all folders of photographs make
FILES = "files"  # the setting that has, by its key, each other source's path, content and answered questions
_RANKS = (LabelSource.FOLDER, LabelSource.FILE, LabelSource.CATALOGUE)
_ID_LETTERS, _CELL_LETTERS = 7, 5


class Source(ABC):
    """Something that is merged into a project.

    `ours` is an object of the project, and `theirs` the same object as the source has it.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def digest(self, item: Item, field: str) -> str:
        return digest_of(item, field)

    @abstractmethod
    def base(self, ours: Item, theirs: Item, field: str) -> str | None:
        """The digest of what the source last said of a field, or None if that is not known."""

    def is_edited(self, ours: Item, theirs: Item, field: str) -> bool:
        """Whether taking the source's new value would replace the user's work."""
        return self.digest(ours, field) != self.base(ours, theirs, field)

    @abstractmethod
    def advance_base(self, before: Item, after: Item, theirs: Item, fields: Sequence[str]) -> dict[str, Any]:
        """The `history` and `bases` that make the source's present values the base of these fields."""


class FileSource(Source):
    """A folder, a catalogue or a file of outlines. Each object notes in its `bases` what that last said.

    A copy of a file begins with the base of the one that it was `copied_from`.
    One file's word replaces another's. If it `overwrite`, all that it says counts as new, but for outlines.
    """

    def __init__(self, name: str, key: str, copied_from: str = "", overwrite: bool = False) -> None:
        super().__init__(name)
        self.key, self.copied_from = key, copied_from
        self._overwrite = overwrite
        self._token = new_token(by_hand=False)

    def knows(self, item: Item) -> bool:
        """Whether the source has given values for this object before."""
        return self.key in item.bases or self.copied_from in item.bases

    def last_given(self, item: Item) -> Mapping[str, str]:
        """The digest of each value that the source last gave for an object."""
        return _parsed(item.bases.get(self.key) or item.bases.get(self.copied_from, "{}"))

    def digest(self, item: Item, field: str) -> str:
        """A field's digest, ignoring corrections to the outline and the spelling of the class."""
        if field == OUTLINE:
            return digest(item.origin)
        return digest(folded(item.label or "")) if field == CLASS else digest_of(item, field)

    def base(self, ours: Item, theirs: Item, field: str) -> str | None:
        if field == OUTLINE:
            return self.last_given(ours).get(field) or self.digest(ours, field)
        if self._overwrite and text_of(theirs, field):
            return None
        if not self.knows(ours) and _is_outranked(ours, theirs, field):
            return self.digest(theirs, field)
        # Emptying a cell takes back only the source's own word.
        base = self.last_given(ours).get(field, EMPTY)
        if base != EMPTY and not text_of(theirs, field) and base != self.digest(ours, field):
            return base if self.is_by_hand(ours, field) else EMPTY
        return base

    def is_edited(self, ours: Item, theirs: Item, field: str) -> bool:
        if field == OUTLINE:
            return ours.accepted or _has_hand_work(ours) or self._is_outdated(ours, theirs, field)
        if field not in ours.history and field.startswith(COLUMN) and not text_of(ours, field):
            return False  # by far the commonest case: a cell that has always been empty
        is_outranked = _is_outranked(ours, theirs, field)
        return is_outranked or self.is_by_hand(ours, field) or self._is_outdated(ours, theirs, field)

    def advance_base(self, before: Item, after: Item, theirs: Item, fields: Sequence[str]) -> dict[str, Any]:
        history = stamped(before, after, fields_in(values_of(after, fields)), self._token)
        return self.with_base(before, {field: self.digest(theirs, field) for field in fields}) | {
            "history": history
        }

    def with_base(self, item: Item, digests: Mapping[str, str]) -> dict[str, Any]:
        """The values that record these digests as the object's base for this source."""
        said = {
            field: value for field, value in {**self.last_given(item), **digests}.items() if value != EMPTY
        }
        return {"bases": {self.key: _written(said)}}

    def is_by_hand(self, item: Item, field: str) -> bool:
        """Whether a field's value may be a person's own."""
        if field == STATUS:
            return any(self.is_by_hand(item, each) for each in (REVIEW, EXCLUSION, PART))
        now = digest_of(item, field)
        if now != last_imported(item, field):
            return True
        if field == CLASS:
            return item.label_source in (LabelSource.HAND, LabelSource.ACCEPTED)
        # A value that no file is known to have given, as in a project of format 1, may be a person's.
        return now != EMPTY and field not in item.history and now not in _bases_in(item, item.bases, field)

    def _is_outdated(self, ours: Item, theirs: Item, field: str) -> bool:
        """Whether the first thing that a file says of a field is a value that has since been replaced."""
        # A catalogue that agrees with the folder is more likely mended than old.
        folder = _bases_in(ours, ours.bases.keys() & {FOLDERS}, field)
        is_folders = theirs.label_source == LabelSource.CATALOGUE and self.digest(theirs, field) in folder
        return field not in self.last_given(ours) and not is_folders and _has_held(ours, theirs, field)


class ExportSource(FileSource):
    """A table that shapedesk exported. Each row's `fingerprint` tells which of its cells are as they were.

    What was typed into it is a person's work. A row without a fingerprint is merged as a catalogue's is.
    """

    def __init__(self, file: FileSource, fingerprints: Mapping[str, str]) -> None:
        super().__init__(file.name, file.key, file.copied_from)
        self._fingerprints = fingerprints
        self._token = new_token(by_hand=True)

    def last_given(self, item: Item) -> Mapping[str, str]:
        """The base of the cells that were edited. It holds only until the next export to that file."""
        said = super().last_given(item)
        return said if said.get("") == digest(self._fingerprints.get(item.id, "")) else {}

    def digest(self, item: Item, field: str) -> str:
        return digest_of(item, field)

    def was_exported(self, id: str, field: str, text: str) -> bool:
        return _cell_letters(field, text) in _cells(self._fingerprints.get(id, ""))

    def base(self, ours: Item, theirs: Item, field: str) -> str | None:
        if field in self.last_given(ours):
            return self.last_given(ours)[field]
        if self._is_untouched(ours, theirs, field):
            return self.digest(theirs, field)
        if self.was_exported(ours.id, field, text_of(ours, field)):
            return self.digest(ours, field)
        return None if self._fingerprints.get(ours.id) else EMPTY

    def is_edited(self, ours: Item, theirs: Item, field: str) -> bool:
        if ours.id in self._fingerprints and (base := self.base(ours, theirs, field)):
            return base != self.digest(ours, field)
        is_as_exported = self.was_exported(ours.id, field, text_of(theirs, field))
        if ours.id in self._fingerprints and not is_as_exported:  # both changed it, or the column is new
            return bool(text_of(ours, field)) or self.is_by_hand(ours, field)
        is_outdated = (
            text_of(theirs, field) and _has_held(ours, theirs, field) and field not in self.last_given(ours)
        )
        return bool(is_outdated) or self.is_by_hand(ours, field)

    def advance_base(self, before: Item, after: Item, theirs: Item, fields: Sequence[str]) -> dict[str, Any]:
        edited = {
            field: self.digest(theirs, field)
            for field in fields
            if field in self.last_given(before) or not self._is_untouched(before, theirs, field)
        }
        history = stamped(before, after, fields_in(values_of(after, fields)), self._token)
        said = {**self.last_given(before), **edited, "": digest(self._fingerprints.get(before.id, ""))}
        return {"history": history} | ({"bases": {self.key: _written(said)}} if edited else {})

    def _is_untouched(self, ours: Item, theirs: Item, field: str) -> bool:
        """Whether a cell is as this project exported it. One from another project is new here."""
        return self.was_exported(ours.id, field, text_of(theirs, field)) and _has_held(ours, theirs, field)


class ProjectSource(Source):
    """Another copy of the project. The base is the last value in the history that the two share.

    `roots` holds, by id and field, the texts that a pack of format 1 noted in place of a history.
    """

    def __init__(self, name: str, roots: Mapping[str, Mapping[str, str]]) -> None:
        super().__init__(name)
        self._roots = roots
        self._token = new_token(by_hand=True)

    def base(self, ours: Item, theirs: Item, field: str) -> str | None:
        here, there = self._stamps(ours, field), self._stamps(theirs, field)
        if set(there) <= set(here):
            return self.digest(theirs, field)
        if set(here) <= set(there):
            return self.digest(ours, field)
        # After merges that crossed in the post, the two may not agree on which was last.
        last = {value_of([each for each in a if each in b][-1]) for a, b in ((here, there), (there, here))}
        return last.pop() if len(last) == 1 else None

    def is_edited(self, ours: Item, theirs: Item, field: str) -> bool:
        """Whether the user changed a field. Accepting an outline conflicts with the other's correction."""
        if field == OUTLINE and ours.accepted and self._is_changed(ours, theirs, REVIEW):
            return True
        if field == REVIEW and theirs.accepted and self._is_changed(ours, theirs, OUTLINE):
            return True
        return super().is_edited(ours, theirs, field)

    def advance_base(self, before: Item, after: Item, theirs: Item, fields: Sequence[str]) -> dict[str, Any]:
        history = {}
        for field in fields:
            now, here, there = digest_of(after, field), stamps_of(before, field), stamps_of(theirs, field)
            if news := [stamp for stamp in there if stamp not in here and stamp != EMPTY]:
                stamps = here + news
            elif now != digest_of(before, field):
                stamps = here
            else:
                continue
            history[field] = " ".join(stamps + [now + self._token] * (value_of(stamps[-1]) != now))
        # What their files said comes along, so that the same files do not say it again here.
        bases = {key: said for key, said in theirs.bases.items() if key not in before.bases}
        return {"history": history, "bases": bases}

    def _stamps(self, item: Item, field: str) -> list[str]:
        root = digest(self._roots.get(item.id, {}).get(field, ""))
        return list(dict.fromkeys([root, *stamps_of(item, field)]))

    def _is_changed(self, ours: Item, theirs: Item, field: str) -> bool:
        is_different = self.digest(ours, field) != self.digest(theirs, field)
        return is_different and self.digest(ours, field) != self.base(ours, theirs, field)


def fingerprint(item: Item, columns: Iterable[str]) -> str:
    """A hash of an object's id and of each editable cell, in letters, which no spreadsheet rewrites."""
    fields = [CLASS, STATUS, NOTE, *(COLUMN + name for name in columns)]
    cells = "".join(_cell_letters(field, text_of(item, field)) for field in fields)
    changes = sum(stamps.count(" ") for stamps in item.history.values())  # a value may come round again
    return id_letters(item.id) + string.ascii_letters[changes % 52] + cells


def id_letters(id: str) -> str:
    """The letters with which this object's fingerprints begin."""
    return _letters(id, _ID_LETTERS)


def _cell_letters(field: str, text: str) -> str:
    """The letters for one cell, ignoring the white space that a spreadsheet may change."""
    return _letters(f"{field}={' '.join(nfc(text).split())}", _CELL_LETTERS)


@lru_cache(1 << 16)
def _letters(text: str, count: int) -> str:
    number = int(digest(text), 16)
    return "".join(string.ascii_letters[number // 52**place % 52] for place in range(count))


@lru_cache(16)
def _cells(fingerprint: str) -> set[str]:
    starts = range(_ID_LETTERS + 1, len(fingerprint), _CELL_LETTERS)
    return {fingerprint[start : start + _CELL_LETTERS] for start in starts}


@lru_cache(16)
def _parsed(text: str) -> Mapping[str, str]:
    return json.loads(text)


def _written(said: Mapping[str, str]) -> str:
    return json.dumps(said, separators=(",", ":"), sort_keys=True)


def _bases_in(item: Item, keys: Iterable[str], field: str) -> set[str | None]:
    return {_parsed(item.bases[key]).get(field) for key in keys}


def _is_outranked(ours: Item, theirs: Item, field: str) -> bool:
    """Whether our class has the better source: a catalogue, then an outline file, then a folder."""
    if field != CLASS or not {ours.label_source, theirs.label_source} <= set(_RANKS):
        return False
    return bool(ours.label) and _RANKS.index(theirs.label_source) < _RANKS.index(ours.label_source)


def _has_held(ours: Item, theirs: Item, field: str) -> bool:
    if field != STATUS:
        return has_held(ours, field, digest_of(theirs, field))
    shown = EXCLUSION if theirs.excluded else PART if theirs.fragment else REVIEW
    return has_held(ours, shown, digest_of(theirs, shown))


def _has_hand_work(item: Item) -> bool:
    try:
        return recipe_of(item).has_hand_work
    except ShapedeskError:
        return True
