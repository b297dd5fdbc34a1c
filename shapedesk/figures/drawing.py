"""A chart on paper."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from shapedesk.figures import chart as parts
from shapedesk.figures.chart import Cells, Chart, Dots, Glyphs, Key, Lines, Span, Words
from shapedesk.figures.paper import new_figure, paper_style

_INKS = {parts.INK: "#222222", parts.MUTED: "#666666", parts.FAINT: "#cccccc", parts.ACCENT: "#b04e24"}
_POINTS = 0.75  # in a pixel
_FONT = 8.0
_ROW = 1.3 * _FONT / 72  # the inches that a name on an axis needs
_WIDTH = 6.4


@paper_style()
def chart_figure(chart: Chart) -> Figure:
    """The plot gets a size of its own, and the figure grows round its labels, so none is ever cut."""
    figure = new_figure(*(size := _size(chart)))
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    left, right, bottom, top = chart.bounds
    spans = np.array([right - left, top - bottom], float)
    if chart.equal:
        spans = size * (spans / size).max()
    x, y = (left + right) / 2, (bottom + top) / 2
    axes.set(xlim=(x - spans[0] / 2, x + spans[0] / 2), ylim=(y - spans[1] / 2, y + spans[1] / 2))
    axes.set_autoscale_on(False)
    scale = size * 72 / np.abs(spans)  # points to a unit
    for order, layer in enumerate(chart.layers):
        match layer:
            case Lines():
                _lines(axes, layer, order)
            case Dots(xy, style):
                area = (layer.size * _POINTS * (1.1 if style.marker == "*" else 0.85)) ** 2
                axes.scatter(
                    xy[:, 0],
                    xy[:, 1],
                    area,
                    style.colour,
                    marker=style.marker,
                    lw=0,
                    alpha=0.85,
                    zorder=order,
                )
            case Glyphs():
                _glyphs(axes, layer, scale, order)
            case Cells():
                _cells(axes, layer, size)
            case Words(x, y, text, room, colour, centred):
                font = _FONT * min(1, room * scale[0] / max(_width(text), 1))
                align = "center" if centred else "left"
                axes.text(
                    x, y, _clean(text), ha=align, va="center", size=font, color=_ink(colour), zorder=order
                )
    axes.set_axis_on() if chart.axes else axes.set_axis_off()
    for along, axis in enumerate(chart.axes or ()):
        (axes.set_xlabel, axes.set_ylabel)[along](_clean(axis.title))
        if axis.spans:
            _names(axes, along, axis.spans, size[along])
    if chart.legend:
        _legend(axes, chart.legend, size)
    _enclose(figure, axes, size)
    return figure


def _size(chart: Chart) -> np.ndarray:
    spans = np.abs(np.diff(chart.bounds)[::2])
    if not chart.axes:
        return spans * chart.inches
    across, down = (len(axis.spans) for axis in chart.axes)
    if any(isinstance(layer, Cells) for layer in chart.layers):
        return np.full(2, max(min(0.55 * spans[0], 5.6), 3.0, _ROW * max(across, down)))
    if down:
        return np.array([_WIDTH - 1, max(min(0.5 * down, 5), 1.1 * _ROW * down)])
    return np.array([_WIDTH, np.clip(_WIDTH * spans[1] / spans[0], 3.4, 5.6) if chart.equal else 4.0])


def _lines(axes: Axes, lines: Lines, order: int) -> None:
    colour, paths = _ink(lines.colour), list(lines.paths)
    if lines.fill:
        axes.add_collection(PolyCollection(paths, fc=colour, alpha=lines.fill, lw=0, zorder=order))
    if lines.width:
        style = (0, (3, 3)) if lines.dashed else "-"
        width = lines.width * _POINTS
        axes.add_collection(LineCollection(paths, color=colour, lw=width, ls=style, zorder=order))


def _glyphs(axes: Axes, glyphs: Glyphs, scale: np.ndarray, order: int) -> None:
    side = glyphs.size * _POINTS * 0.8
    for index in parts.uncrowded(glyphs.xy * scale, side):
        (x, y), colour = glyphs.xy[index], glyphs.colours[index]
        if glyphs.photo and (pixels := glyphs.photo(index)) is not None:
            across, up = 0.47 * side / scale
            axes.imshow(pixels, extent=(x - across, x + across, y - up, y + up), aspect="auto", zorder=order)
            frame = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * (across, up) + (x, y)
            _lines(axes, Lines([frame], colour, 1.5), order)
        else:
            path = parts.in_box(glyphs.path(index), side=0.95 * side)
            _lines(axes, Lines([path / scale + (x, y)], colour, 0.8, 0.7 * parts.is_loop(path)), order)


def _cells(axes: Axes, cells: Cells, size: np.ndarray) -> None:
    rows, columns = cells.values.shape
    image = axes.imshow(
        cells.values,
        LinearSegmentedColormap.from_list("", cells.ramp),
        vmin=cells.limits[0],
        vmax=cells.limits[1],
        extent=(0, columns, rows, 0),
        aspect="auto",
        interpolation="none" if rows <= 600 else "auto",
    )
    axes.spines[:].set_visible(False)
    bar = axes.inset_axes((1 + 0.14 / size[0], 0, 0.12 / size[0], 1))
    axes.figure.colorbar(image, cax=bar, label=cells.title).outline.set_visible(False)


def _names(axes: Axes, along: int, spans: Sequence[Span], inches: float) -> None:
    """Names are nudged apart where they would touch, with a line to show where each belongs."""
    axis, (first, last) = (axes.xaxis, axes.yaxis)[along], (axes.get_xlim(), axes.get_ylim())[along]
    step = abs(last - first) / inches
    middles = np.array([(span.low + span.high) / 2 for span in spans])
    widest = (max(_width(span.name) for span in spans) + 6) / 72 * step
    is_level = bool(along) or min(np.diff(middles), default=np.inf) >= widest
    low = min(first, last)
    places = low + parts.spaced(middles - low, _ROW * step, abs(last - first))
    is_nudged = not np.allclose(places, middles, atol=0.2 * _ROW * step)
    axis.set_ticks(places, [_clean(span.name) for span in spans], size=_FONT, rotation=0 if is_level else 90)
    axis.set_tick_params(length=0, pad=20 if is_nudged else 8 if spans[0].colour else 4)
    other = axes.figure.bbox.size[1 - along] / axes.figure.dpi * 72
    frame = axes.get_yaxis_transform() if along else axes.get_xaxis_transform()

    def stroke(places: Sequence[float], outwards: Sequence[float], colour: str, width: float) -> None:
        xy = [places, -np.array(outwards) / other][:: -1 if along else 1]
        line = Line2D(*xy, color=colour, lw=width, transform=frame, clip_on=False, solid_capstyle="butt")
        axes.add_line(line)

    for span, middle, place in zip(spans, middles, places, strict=True):
        if span.colour:
            stroke([span.low, span.high], [3.5, 3.5], span.colour, 4)
        if is_nudged:
            stroke([middle, place], [6, 18], _INKS[parts.MUTED], 0.5)


def _legend(axes: Axes, keys: Sequence[Key], size: np.ndarray) -> None:
    """Beside the plot if one column will do, and otherwise beneath it."""
    marks = [
        Line2D([], [], ls="", marker=key.style.marker, color=key.style.colour, ms=5, mew=0) for key in keys
    ]
    names = [_clean(key.name) for key in keys]
    if is_beside := len(keys) * 1.55 * _FONT <= size[1] * 72:
        anchor, columns = (1.01, 1.0), 1
    else:
        anchor = 0.5, -(0.55 if axes.axison else 0.1) / size[1]
        columns = max(int((size[0] + 0.7) * 72 / (max(map(_width, names)) + 2.6 * _FONT)), 1)
    axes.legend(
        marks, names, loc="upper left" if is_beside else "upper center", bbox_to_anchor=anchor,
        ncols=columns, fontsize=_FONT, borderaxespad=0, handlelength=1, handletextpad=0.4, columnspacing=1.2,
    )  # fmt: skip


def _enclose(figure: Figure, axes: Axes, size: np.ndarray) -> None:
    box = figure.get_tightbbox()
    low, high = np.minimum(box.min, 0) - 0.05, np.maximum(box.max, size) + 0.05
    figure.set_size_inches(*(whole := high - low))
    axes.set_position((*(-low / whole), *(size / whole)))


def _width(text: str) -> float:
    """In points."""
    font = FontProperties(size=_FONT)
    lines = _clean(text).split("\n")
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)


def _clean(text: str) -> str:
    """Without the control characters that an SVG file may not hold."""
    return re.sub(r"[\x00-\x09\x0b-\x1f]", " ", text)


def _ink(colour: str) -> str:
    return _INKS.get(colour, colour)
