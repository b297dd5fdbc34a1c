"""Numbers and lists as people read them."""

import re
import unicodedata
from collections.abc import Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class NameList(str):
    """A note that names a few of many things. The window shows their count, which opens the whole list."""

    reason: str
    names: Sequence[str]
    counted: str

    @classmethod
    def of(cls, reason: str, names: Sequence[str], noun: str, plural: str = "") -> "NameList":
        """It is empty if there are no names."""
        note = cls(f"{reason}: {some(names, 10)}." if names else "")
        note.reason, note.names, note.counted = reason, names, count(len(names), noun, plural)
        return note


def listed(names: Sequence[str], last: str = "and") -> str:
    """The names as in a sentence: a, b and c."""
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.00095 else f"p = {p:.3f}"


def natural_order(text: str) -> tuple[str, str]:
    """A sorting key that puts pot 2 before pot 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text


def nfc(text: str) -> str:
    """One spelling of each accent, since macOS and Windows write them differently."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The same for names that differ only in letter case or spaces."""
    return "".join(nfc(text).casefold().split())


def duration(seconds: float) -> str:
    if seconds < 90:
        return count(max(round(seconds), 1), "second")
    return count(round(seconds / 60), "minute") if seconds < 5400 else count(round(seconds / 3600), "hour")
