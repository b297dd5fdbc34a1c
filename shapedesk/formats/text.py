"""Open a text file in the encoding that it was saved in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from shapedesk.core.errors import ShapedeskError

# What spreadsheets and editors save. Leaving out the museum pieces makes short files far easier to tell.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-8-sig": "Unicode (UTF-8, from Excel)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
}
MAX_TEXT_BYTES = 1_000_000_000


def encoding_of(path: Path) -> str:
    with reading(path):
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise ShapedeskError(f"{path} is larger than the limit of 1 GB. Split it into several files.")
        data = path.read_bytes()
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=["ascii", *ENCODINGS])["encoding"]
    if found is None:
        raise ShapedeskError(f"{path} is not a text file. Save it as CSV or as an Excel workbook.")
    return found


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise ShapedeskError(f"{encoding} is not an encoding. Try utf-8, cp1252 or mac_roman.") from error
    with reading(path), path.open(encoding=encoding, newline="") as file:
        try:
            yield file
        except UnicodeError as error:
            raise ShapedeskError(
                f"{path} is not written in {encoding}. Choose its encoding (--encoding), or save it as UTF-8."
            ) from error


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShapedeskError(f"{path} cannot be read: {error.strerror or error}.") from error
