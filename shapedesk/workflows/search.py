"""Find and order objects."""

import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from shapedesk.core.errors import Ambiguous
from shapedesk.core.limits import MAX_OBJECTS
from shapedesk.core.wording import natural_order
from shapedesk.formats.column_types import numbers_in
from shapedesk.project.item import Item

_order = lru_cache(2 * MAX_OBJECTS)(natural_order)

ORDERS: dict[str, Callable[[Item], Any]] = {
    "class": lambda item: (item.label is None, _order(item.label or ""), _order(item.id)),
    "id": lambda item: _order(item.id),
    "quality": lambda item: 1.0 if item.quality is None else item.quality,
    "import": lambda item: 0,
}


def search(items: Iterable[Item], query: str) -> list[Item]:
    """The objects whose id, class, note or columns hold every word, whatever its case or accents."""
    words = _plain(query).split()
    if not words:
        return list(items)
    texts = (
        (item, _plain(" ".join([item.id, item.label or "", item.note, *item.columns.values()])))
        for item in items
    )
    return [item for item, text in texts if all(word in text for word in words)]


def column_order(items: Iterable[Item], name: str) -> Callable[[Item], Any]:
    """Numbers by value, then text and dates, then empty cells."""
    numbers: dict[str, float] = {}
    with suppress(Ambiguous):
        numbers, _ = numbers_in((item.columns.get(name, "") for item in items), name)

    def key(item: Item) -> tuple[int, Any]:
        text = item.columns.get(name, "")
        return (0, numbers[text]) if text in numbers else (1, _order(text)) if text else (2, "")

    return key


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else _without_accents(text)


@lru_cache(MAX_OBJECTS)
def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
