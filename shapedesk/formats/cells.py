"""What the text in a table's cell means."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_NEGATIVE = re.compile(r"-(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_SPACERS = str.maketrans({"−": "-", "\xa0": "", "\u202f": "", " ": "", "'": "", "’": ""})
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null"})


def escaped(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def clean(cell: str) -> str:
    """A cell's own text: without padding, and with `escaped` undone."""
    text = unicodedata.normalize("NFC", cell.replace("\0", "").strip())
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def word(cell: str) -> str:
    """A header as it is compared: `Point order` and `point_order` are one word."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


class AmbiguousNumber(ValueError):
    """A cell such as 1,234, among cells that do not show what the comma is for."""


def numbers(cells: Sequence[str]) -> np.ndarray:
    """The cells as floats, with a decimal point or a decimal comma. What is no number becomes NaN."""
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        texts = [cell.strip().translate(_SPACERS) for cell in cells]
    decimal, grouping = ",." if _has_decimal_comma(texts) else ".,"
    return np.array([_number(text, decimal, grouping) for text in texts])


def _has_decimal_comma(texts: list[str]) -> bool:
    unsure = [text for text in texts if _GROUPED[","].fullmatch(text)]
    for text in texts:
        mark = max(".,", key=text.rfind)
        if mark in text and is_number(text) and not _GROUPED[mark].fullmatch(text):
            return mark == ","
    if not unsure or any("." in text for text in texts):
        return False
    # Thousands marks would leave smaller numbers bare, and three fixed decimals would not.
    if any(text.lstrip("+-").isdigit() for text in texts):
        raise AmbiguousNumber(
            f"{unsure[0]} could have a decimal comma or a thousands separator. "
            "Save the numbers without thousands separators, or with a decimal point."
        )
    return True


def _number(text: str, decimal: str, grouping: str) -> float:
    whole, mark, fraction = text.partition(decimal)
    if _GROUPED[grouping].fullmatch(whole):
        text = whole.replace(grouping, "") + mark + fraction
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return np.nan
