"""How far an outline can be trusted, and why not."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_WORTH_SAYING = 0.1


class Doubt(NamedTuple):
    reason: str
    weight: float  # the share of the quality that it costs


def doubt(reason: str, value: float, harmless: float, worst: float, cost: float) -> Doubt:
    """A doubt that grows from nothing to `cost` as a value goes from `harmless` to `worst`."""
    return Doubt(reason, cost * float(np.clip((value - harmless) / (worst - harmless), 0, 1)))


def verdict(doubts: Iterable[Doubt]) -> tuple[float, tuple[str, ...]]:
    """The quality from 0 to 1, and the reasons that matter, gravest first."""
    ordered = sorted(doubts, key=lambda each: -each.weight)
    quality = float(np.prod([1 - each.weight for each in ordered]))
    return quality, tuple(each.reason for each in ordered if each.weight >= _WORTH_SAYING)
