"""An outline laid over each of its parallels, and coloured where the two part."""

from collections.abc import Mapping

import numpy as np

from shapedesk.figures.chart import Chart
from shapedesk.figures.layers import MUTED, Layer, Lines, Words, in_box, is_loop
from shapedesk.geometry.overlay import Overlay

# From no gap to the widest. Blue against orange and red suits every kind of colour vision.
_GAP_COLOURS = ("#3d8fd1", "#78a0a0", "#c4b050", "#f0b429", "#e47224", "#d7301f")
_WIDEST_GAP = 0.05  # as a share of the longest span
_ACROSS = 5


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
    left, y = across / 2 - 0.27, -down * pitch - 0.05
    layers += [
        Lines([np.array([(left + 0.07 * at, y), (left + 0.07 * (at + 1), y)])], colour, 5)
        for at, colour in enumerate(_GAP_COLOURS)
    ]
    layers += [
        Words(left - 0.12, y, "same", 0.22, MUTED),
        Words(left + 0.6, y, f"{_WIDEST_GAP:.0%} apart", 0.32, MUTED),
    ]
    return Chart(title, layers, (0, across, y - 0.06, 0), inches=1.7)
