"""An outline laid over each of its parallels, and coloured where the two part."""

from collections.abc import Mapping

import numpy as np

from shapedesk.figures.chart import Chart
from shapedesk.figures.layers import MUTED, Layer, Lines, Words, in_box, is_loop
from shapedesk.geometry.overlay import Overlay

# From no gap to the widest. Blue against orange and red suits every kind of colour vision.
_GAP_COLOURS = ("#3d8fd1", "#78a0a0", "#c4b050", "#f0b429", "#e47224", "#d7301f")
_WIDEST_GAP = 0.05  # as a share of the longest span
_APART = f"{_WIDEST_GAP:.0%} apart"
_ACROSS = 5
_LOW = 0.45  # height over width


def overlay_chart(title: str, overlays: Mapping[str, Overlay]) -> Chart:
    """A panel under each parallel's name. The parallel is grey."""
    across, down = min(len(overlays), _ACROSS) or 1, -(-len(overlays) // _ACROSS) or 1
    sizes = [np.ptp(np.r_[each.first, each.second], axis=0) for each in overlays.values()]
    tallest = max((size[1] / size.max() for size in sizes), default=1)
    layers, pitch = list[Layer](), tallest + 0.2 * any(overlays)
    for number, (name, (first, second, gaps, _)) in enumerate(overlays.items()):
        x, y = number % _ACROSS + 0.5, -(number // _ACROSS + 1) * pitch + tallest / 2
        first, second = np.split(in_box(np.r_[first, second], x, y, 0.94), [len(first)])
        shades = np.minimum(
            gaps[: len(first) - 1] / _WIDEST_GAP * (len(_GAP_COLOURS) - 1), len(_GAP_COLOURS) - 1
        ).round()
        steps = np.stack([first[:-1], first[1:]], axis=1)
        layers += [
            Lines([second], MUTED, 1, 0.25 * is_loop(second)),
            Words(x, y + tallest / 2 + 0.1, name, 0.95),
        ]
        layers += [Lines(steps[shades == at], colour, 2.6) for at, colour in enumerate(_GAP_COLOURS)]
    if len(overlays) == 1 and not any(overlays):
        return _alone(title, layers, *(sizes[0] / sizes[0].max()))
    y = -down * pitch - 0.05
    return Chart(title, layers + _key(across / 2 - 0.27, y), (0, across, y - 0.06, 0), inches=1.7)


def _alone(title: str, layers: list[Layer], width: float, height: float) -> Chart:
    """One panel with no margin. A tall shape has its key beside it, and a low one beneath it."""
    if height < _LOW * width:
        return Chart(title, layers + _key(0.23, -height - 0.02), (0.01, 0.99, -height - 0.05, 0), inches=1.7)
    left, right, bottom = 0.48 - 0.47 * width, 0.56 + 0.47 * width, 0.02 - height
    rise = 0.3 * height / len(_GAP_COLOURS)
    for at, colour in enumerate(_GAP_COLOURS):
        layers.append(
            Lines([np.array([(right, bottom + rise * (at + end + 1)) for end in (0, 1)])], colour, 5)
        )
    layers += [
        Words(right + 0.03, bottom + rise * at, text, 0.22, MUTED, centred=False)
        for at, text in ((1.3, "same"), (len(_GAP_COLOURS) + 0.7, _APART))
    ]
    return Chart(title, layers, (left, right + 0.25, bottom, -0.02), inches=1.7)


def _key(left: float, y: float) -> list[Layer]:
    bar = [
        Lines([np.array([(left + 0.07 * at, y), (left + 0.07 * (at + 1), y)])], colour, 5)
        for at, colour in enumerate(_GAP_COLOURS)
    ]
    return [*bar, Words(left - 0.12, y, "same", 0.22, MUTED), Words(left + 0.6, y, _APART, 0.32, MUTED)]
