"""The fields of an object: the units in which it is merged. Each is compared as a text."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from shapedesk.project.item import Item, Review, Status

CLASS, OUTLINE, SCALE, NOTE, SPECIMEN = "class", "outline", "scale", "note", "specimen"
REVIEW, EXCLUSION, PART = "review", "exclusion", "part"
STATUS = "status"  # those three together, as a table has them
COLUMN = "column "  # and then its name, for each cell


class _Field(NamedTuple):
    attributes: tuple[str, ...]
    text: Callable[[Item], str]  # empty for what a new object has
    if_empty: str = ""


def _outline_text(item: Item) -> str:
    return hashlib.sha256(f"{item.outline.digest}{item.recipe}".encode()).hexdigest()[:16]


_FIELDS = {
    CLASS: _Field(("label", "label_source"), lambda item: item.label or ""),
    OUTLINE: _Field(
        (
            "outline",
            "original",
            "section",
            "silhouette",
            "recipe",
            "placement",
            "quality",
            "reasons",
            "photo",
            "source",
        ),
        _outline_text,
    ),
    SCALE: _Field(("scale", "unit"), lambda item: f"{item.scale} {item.unit}" if item.scale else ""),
    NOTE: _Field(("note",), lambda item: item.note),
    SPECIMEN: _Field(("specimen",), lambda item: item.specimen or ""),
    REVIEW: _Field(("review",), lambda item: item.review * (item.review != Review.UNREVIEWED), "unreviewed"),
    EXCLUSION: _Field(("excluded",), lambda item: "excluded" * item.excluded, "included"),
    PART: _Field(("part",), lambda item: item.part * item.fragment, "whole"),
    STATUS: _Field(
        ("review", "excluded", "part"),
        lambda item: item.status * (item.status != Status.UNREVIEWED),
        "unreviewed",
    ),
}
_STORED = [name for name in _FIELDS if name != STATUS]
_FIELD_OF = {attribute: name for name in _STORED for attribute in _FIELDS[name].attributes}


def fields_of(*items: Item) -> list[str]:
    """Every field that any of these objects has."""
    return [*_STORED, *dict.fromkeys(COLUMN + name for item in items for name in item.columns)]


def fields_in(values: Mapping[str, Any]) -> list[str]:
    """The fields that new values of `Item`'s attributes touch."""
    named = dict.fromkeys(_FIELD_OF[attribute] for attribute in values if attribute in _FIELD_OF)
    return [*named, *(COLUMN + name for name in values.get("columns", ()))]


def values_of(item: Item, fields: Iterable[str]) -> dict[str, Any]:
    """The values that give another object these fields of this one."""
    values: dict[str, Any] = {}
    for field in fields:
        if field in _FIELDS:
            values |= {attribute: getattr(item, attribute) for attribute in _FIELDS[field].attributes}
        else:
            values.setdefault("columns", {})[field.removeprefix(COLUMN)] = text_of(item, field)
    return values


def text_of(item: Item, field: str) -> str:
    """A field's value as the text that is compared."""
    return _FIELDS[field].text(item) if field in _FIELDS else item.columns.get(field[len(COLUMN) :], "")


def describe(item: Item, field: str) -> str:
    """A field's value as a person reads it."""
    if field == OUTLINE:
        if photo := item.traced_from:
            return f"traced on {photo.width} × {photo.height} pixels"
        width, height = np.ptp(item.outline.points, axis=0)
        return f"{len(item.outline.points):,} points in {width:.4g} × {height:.4g}"
    if field == SCALE and item.scale:
        height, step = (
            np.ptp(item.outline.points[:, 1]) * item.scale,
            "pixel" if item.photo else "unit of x and y",
        )
        return f"{item.scale:.6g} {item.unit} a {step} ({height:.4g} {item.unit} high)"
    return text_of(item, field) or (_FIELDS[field].if_empty if field in _FIELDS else "")


@lru_cache(1 << 16)
def digest(text: str) -> str:
    """A short hash of a value. Only this is remembered, so a deleted note does not travel with a pack."""
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=DIGEST_LENGTH // 2).hexdigest()


def digest_of(item: Item, field: str) -> str:
    return digest(text_of(item, field))


DIGEST_LENGTH = 10
EMPTY = digest("")
