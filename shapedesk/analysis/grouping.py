"""Find the objects that are views or copies of one another."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

_VIEWS = frozenset(
    (
        *("front", "back", "rear", "side", "left", "right", "top", "bottom", "underside", "profile", "view"),
        *("frontal", "dorsal", "ventral", "lateral", "anterior", "posterior", "adaxial", "abaxial"),
        *("obverse", "reverse", "obv", "rev", "recto", "verso", "interior", "exterior", "inside", "outside"),
    )
)
_LETTERED = frozenset({"side", "view", "profile"})
_WORD = re.compile(r"\d+|[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCESSION = re.compile(r"(accession|acc|inventory|inv)(number|num|no|nr|id|code)?|museum(number|num|no|nr)")


def view_keys(names: Sequence[str]) -> list[tuple[str, ...] | None]:
    """The same key for names that differ only by a word for a view, and None for a name with no such mate.

    A number is no view: `pot-1` and `pot-2` are two pots, and so are `pot-side-1` and `pot-side-2`.
    """
    words = [tuple(_WORD.findall(_CAMEL_HUMP.sub(" ", _normal(name)).casefold())) for name in names]
    stems = [_without_views(each) for each in words]
    viewed = {stem for stem, whole in zip(stems, words, strict=True) if stem and stem != whole}
    return [stem if stem in viewed else None for stem in stems]


def is_accession_column(header: str) -> bool:
    return bool(_ACCESSION.fullmatch("".join(_WORD.findall(header.casefold()))))


def accession_key(cell: str) -> tuple[str, ...] | None:
    """`86.AE.205` and `86 AE 205` are one number. A cell such as `lost` or `0` is none."""
    return tuple(_WORD.findall(_normal(cell).casefold())) if re.search("[1-9]", cell) else None


def linked(count: int, links: Iterable[Sequence[Hashable | None]]) -> list[int]:
    """For each element, the first element that a chain of equal keys joins it to. None joins nothing."""
    parents = list(range(count))

    def root(element: int) -> int:
        while parents[element] != element:
            parents[element] = parents[parents[element]]
            element = parents[element]
        return element

    for keys in links:
        holders: dict[Hashable, int] = {}
        for element, key in enumerate(keys):
            if key is not None and (holder := holders.setdefault(key, element)) != element:
                first, second = sorted((root(holder), root(element)))
                parents[second] = first
    return [root(element) for element in range(count)]


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _without_views(words: tuple[str, ...]) -> tuple[str, ...]:
    kept: list[str] = []
    for before, word in zip(("", *words), words, strict=False):
        is_letter = before in _LETTERED and len(word) == 1 and word.isalpha()
        # In `pot12-view2` the pot has its own number, so the 2 counts the views.
        is_count = before == "view" and word.isdigit() and any(each.isdigit() for each in kept)
        if not (word in _VIEWS or ((is_letter or is_count) and kept)):
            kept.append(word)
    return tuple(kept)
