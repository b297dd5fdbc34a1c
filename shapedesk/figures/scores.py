"""Scores with their intervals: methods ranked, and the learning curve."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.figures.paper import new_figure

_SCORE = "Weighted F1, with its 95% interval"
_GUESSING = "always guessing the commonest class"

Intervals = Sequence[tuple[float, float]]


def ranking_figure(
    names: Sequence[str],
    scores: Sequence[float],
    intervals: Intervals,
    verdicts: Sequence[str],
    baseline: float,
) -> Figure:
    """The best method comes first. Each verdict compares a method with it."""
    figure = new_figure(7.5, 1.1 + 0.32 * len(names))
    axes, places = figure.subplots(), range(len(names))
    axes.hlines(places, *np.transpose(intervals), color=COLOURS[0])
    axes.plot(scores, places, "o", color=COLOURS[0], clip_on=False)
    axes.axvline(baseline, color=NO_CLASS.colour, linestyle="--", label=_GUESSING)
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel=_SCORE)
    axes.set_yticks(places, names)
    axes.grid(axis="x", color="0.92")
    axes.set_axisbelow(True)
    for place, score, verdict in zip(places, scores, verdicts, strict=True):
        axes.text(1.03, place, f"{score:.3f}  {verdict}", va="center", fontsize=8)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1))
    return figure


def learning_figure(
    title: str, sizes: Sequence[int], scores: Sequence[float], intervals: Intervals, baseline: float
) -> Figure:
    figure = new_figure(5.5, 3.8)
    axes = figure.subplots()
    axes.fill_between(sizes, *np.transpose(intervals), color=COLOURS[0], alpha=0.18, linewidth=0)
    axes.plot(sizes, scores, "o-", color=COLOURS[0], label=title, clip_on=False)
    axes.axhline(baseline, color=NO_CLASS.colour, linestyle="--", label=_GUESSING)
    axes.set(xscale="log", ylim=(0, 1), xlabel="Training examples of each class, at most", ylabel=_SCORE)
    axes.set_xticks(sizes, list(map(str, sizes)))
    axes.minorticks_off()
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)
    figure.legend(loc="outside upper center", ncols=2)
    return figure
