"""A chart. The window and the paper draw the same description, so an export is what was seen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from shapedesk.core.parameters import resolve
from shapedesk.figures.layers import Drawing
from shapedesk.figures.options import FIGURE_PARAMETERS, FigureOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIRST_VIEW = (0.5, 0.35)  # of a 3-D chart: radians across and up
Table = tuple[Sequence[str], Iterable[Sequence[Any]]]  # a header and rows


class Spot(NamedTuple):
    """What lies at a place on a chart: some words, the objects that it stands for, and shapes to show."""

    text: str
    ids: Sequence[str] = ()
    shapes: Sequence[np.ndarray] = ()
    details: Mapping[str, str] = {}  # a few words on each object, by id
    sets: Mapping[str, Any] = {}  # the values that a click gives to the chart's parameters
    heading: str = ""  # over its objects, once they are selected


@dataclass(frozen=True, eq=False)
class Chart(Drawing):
    """A drawing, with its caption, its numbers, and what lies at each place on it."""

    caption: str = ""
    numbers: Callable[[], Table] = field(default=lambda: ((), ()), repr=False)
    probe: Callable[[float, float], Spot | None] = field(default=lambda x, y: None, repr=False)
    seen_from: Callable[[tuple[float, float]], "Chart"] | None = None  # only for a 3-D chart

    def turned_to(self, view: tuple[float, float]) -> "Chart":
        return replace(self, layers=self.seen_from(view).layers) if self.seen_from else self

    def figure(self, **options: Unpack[FigureOptions]) -> "Figure":
        """The chart as a matplotlib figure."""
        from shapedesk.figures.drawing import paper_figure

        return paper_figure(self, **resolve(FIGURE_PARAMETERS, options, "A figure"))
