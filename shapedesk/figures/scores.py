"""Scores with their intervals: methods ranked, and the learning curve."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shapedesk.figures.chart import MUTED, Axis, Chart, Dots, Layer, Lines, Span, Words
from shapedesk.figures.palette import COLOURS, NO_CLASS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOUR = COLOURS[4]  # shows on white and on dark
_SCORE = "Weighted F1, with its 95% interval"
_GUESSING = "always guessing the commonest class"

Intervals = Sequence[tuple[float, float]]


def ranking_figure(
    names: Sequence[str],
    scores: Sequence[float],
    intervals: Intervals,
    verdicts: Sequence[str],
    baseline: float,
) -> "Figure":
    """The best method comes first. Each verdict compares a method with it."""
    from shapedesk.figures.paper import new_figure, paper_style

    with paper_style():
        figure = new_figure(7.5, 1.1 + 0.32 * len(names))
        axes, places = figure.subplots(), range(len(names))
        axes.hlines(places, *np.transpose(intervals), color=_COLOUR)
        axes.plot(scores, places, "o", color=_COLOUR, clip_on=False)
        axes.axvline(baseline, color=NO_CLASS.colour, linestyle="--", label=_GUESSING)
        axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel=_SCORE)
        axes.set_yticks(places, names)
        axes.grid(axis="x", color="0.92")
        axes.set_axisbelow(True)
        for place, score, verdict in zip(places, scores, verdicts, strict=True):
            axes.text(1.03, place, f"{score:.3f}  {verdict}", va="center", fontsize=8)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1))
    return figure


def learning_chart(
    title: str, sizes: Sequence[int], scores: Sequence[float], intervals: Intervals, baseline: float
) -> Chart:
    """The sizes are spaced by their logarithms."""
    x, (low, high) = np.log(sizes), np.transpose(intervals)
    left, right = x[0] - 0.1, x[-1] + 0.1
    means, band = np.column_stack([x, scores]), np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
    layers: list[Layer] = [
        Lines([band], _COLOUR, width=0, fill=0.2),
        Lines([np.array([(left, baseline), (right, baseline)])], MUTED, dashed=True),
        Words((left + right) / 2, baseline + 0.03, _GUESSING, right - left, MUTED),
        Lines([means], _COLOUR, width=2),
        Dots(means, NO_CLASS._replace(colour=_COLOUR)),
    ]
    ticks = [Span(at, at, str(size)) for at, size in zip(x, sizes, strict=True)]
    axes = Axis("Training examples of each class, at most", ticks), Axis(f"{title}: {_SCORE}")
    return Chart("Learning curve", layers, (left, right, 0, 1.03), axes)
