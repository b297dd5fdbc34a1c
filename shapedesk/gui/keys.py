"""Keys by the names that they have on this computer. Every text that spells one goes through `local_keys`."""

import re
import sys

IS_MAC = sys.platform == "darwin"

# Qt gives the Command key the work of Ctrl. The signs are in the order in which a Mac writes them.
_MODIFIERS = {"Alt": ("⌥", "Option"), "Shift": ("⇧", "Shift"), "Ctrl": ("⌘", "Command")}
_NAMES = {"Enter": "Return", "Del": "⌫", "Backspace": "⌫", "PgUp": "Fn-↑", "PgDown": "Fn-↓"}
_ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}
_SPELT = re.compile(rf"\b((?:(?:{'|'.join(_MODIFIERS)})\+)+)(\w+)|\b(?:{'|'.join([*_MODIFIERS, *_NAMES])})\b")


def local_keys(text: str) -> str:
    """Our own text, with keys written as Ctrl+Z or Alt+click. Never a user's, whose site may be Alt."""
    return _SPELT.sub(_on_mac, text) if IS_MAC else text


def bindings(keys: str) -> str:
    """The keys that an action answers to. A Mac's delete key is what Qt calls Backspace."""
    return re.sub(r"((?:\w+\+)*)Del\b", r"\g<0>; \1Backspace", keys) if IS_MAC else keys


def _on_mac(found: re.Match[str]) -> str:
    if not found[1]:
        return _NAMES.get(found[0]) or _MODIFIERS[found[0]][1]
    held, key = [names for name, names in _MODIFIERS.items() if name in found[1]], found[2]
    if key.islower():  # a click or a drag
        return "-".join([*(word for _, word in held), key])
    return "".join(sign for sign, _ in held) + (_NAMES | _ARROWS).get(key, key)
