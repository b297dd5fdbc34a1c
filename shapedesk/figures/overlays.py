"""An outline laid over each of its parallels, and coloured where the two part."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from shapedesk.geometry.overlay import Overlay

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# From no gap to WIDEST_GAP. Blue against orange and red suits every kind of colour vision.
GAP_COLOURS = ("#3d8fd1", "#f0b429", "#d7301f")
WIDEST_GAP = 0.05
_ACROSS = 5


def overlay_figure(title: str, overlays: Mapping[str, Overlay]) -> "Figure":
    """A panel for each parallel's name."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import LineCollection
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    from shapedesk.figures.paper import new_figure, paper_style

    across, down = min(len(overlays), _ACROSS) or 1, -(-len(overlays) // _ACROSS) or 1
    with paper_style():
        figure = new_figure(2 * across + 1, 2.4 * down + 0.3)
        figure.suptitle(title)
        shades = ScalarMappable(
            Normalize(0, 100 * WIDEST_GAP), LinearSegmentedColormap.from_list("", GAP_COLOURS)
        )
        panels = figure.subplots(down, across, squeeze=False).ravel()
        for axes in panels:
            axes.set_axis_off()
        for axes, (name, (first, second, gaps)) in zip(panels, overlays.items(), strict=False):
            axes.fill(
                *second.T,
                facecolor="0.88",
                edgecolor="0.6",
                fill=np.array_equal(second[0], second[-1]),
                closed=False,
            )
            steps = list(np.stack([first[:-1], first[1:]], axis=1))
            axes.add_collection(LineCollection(steps, colors=shades.to_rgba(100 * gaps), capstyle="round"))
            axes.autoscale()
            axes.set_aspect("equal", "datalim")
            axes.set_title(name, fontsize=8)
        figure.colorbar(
            shades, ax=panels, label="Gap, in % of the longest span", extend="max", shrink=0.8, pad=0.01
        )
    return figure
