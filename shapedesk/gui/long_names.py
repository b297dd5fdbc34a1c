"""Long ids and class names on several lines. Most have no spaces, at which alone Qt would break them."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_JOINT = re.compile(r"(?<=[ _\-/:.])(?=[^ _\-/:.])")
_LONG_WORD = re.compile(r"\S{20,}")
_UNSEEN_SPACE = "\N{ZERO WIDTH SPACE}"


def breakable(text: str) -> str:
    """Text for a label that wraps, whose long words may break after a dash or an underscore."""

    def loosened(word: re.Match[str]) -> str:
        parts = (part[at : at + 24] for part in _JOINT.split(word[0]) for at in range(0, len(part), 24))
        return _UNSEEN_SPACE.join(parts)

    return _LONG_WORD.sub(loosened, text)


def wrapped(text: str, metrics: QFontMetrics, width: int, most: int) -> list[str]:
    """At most so many lines. If they cannot hold all, its end stays, since that often tells ids apart."""
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    if most == 1:
        return [metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)]
    if len(lines := _filled(_JOINT.split(text), metrics, width)) <= most:
        return lines
    lines = _filled(list(text), metrics, width)
    rest = metrics.elidedText("".join(lines[most - 1 :]), Qt.TextElideMode.ElideLeft, width)
    return [*lines[: most - 1], rest] if rest else lines


def _filled(pieces: list[str], metrics: QFontMetrics, width: int) -> list[str]:
    lines = [""]
    for piece in pieces:
        for part in list(piece) if metrics.horizontalAdvance(piece) > width else [piece]:
            if lines[-1] and metrics.horizontalAdvance((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    return lines
