"""Line art at a true size: marks in millimetres with y up, and pages of them as PDF, SVG or pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path as Course
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from shapedesk.figures.paper import paper_style, write_pages

A4 = (210.0, 297.0)
_INCH = 25.4
_POINTS = 72 / _INCH  # to a millimetre


@dataclass(frozen=True)
class Stroked:
    """Lines, or the rings of one filled shape."""

    paths: tuple[np.ndarray, ...]
    width: float
    fill: str | None = None
    dashes: tuple[float, ...] = ()


class _Shapes(Artist):
    """All the shapes of a page. To make and draw a patch for each takes four times as long."""

    def __init__(self, shapes: Sequence[Stroked]) -> None:
        super().__init__()
        self._shapes = shapes

    def draw(self, renderer: RendererBase) -> None:
        placing = Affine2D(self.get_transform().get_matrix())
        for each in self._shapes:
            closed = each.fill is not None
            course = Course.make_compound_path(
                *(
                    Course(np.vstack([path, path[:1]]) if closed else path, closed=closed)
                    for path in each.paths
                )
            )
            course.should_simplify = False
            pen = renderer.new_gc()
            pen.set_foreground((0, 0, 0, float(bool(each.width))), isRGBA=True)
            pen.set_linewidth(each.width * _POINTS)
            pen.set_dashes(0, [dash * _POINTS for dash in each.dashes] or None)
            pen.set_joinstyle("round" if len(course) > 8 else "miter")
            pen.set_snap(False)
            renderer.draw_path(pen, course, placing, to_rgba(each.fill) if each.fill else None)
            pen.restore()


class Caption(NamedTuple):
    text: str
    at: np.ndarray  # on its baseline
    size: float  # points
    align: str = "center"

    @property
    def corners(self) -> np.ndarray:
        """About where it reaches. No letter but the widest is as broad as is allowed here."""
        height = self.size / _POINTS
        width = height * sum(0.65 if letter < "\u2e80" else 1 for letter in self.text)
        left = -width * {"left": 0, "center": 0.5, "right": 1}[self.align]
        return self.at + np.array([[left, -0.2 * height], [left + width, 0.8 * height]])


@dataclass
class Artwork:
    shapes: list[Stroked] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)

    def line(self, points: ArrayLike, width: float = 0.2, dashes: tuple[float, ...] = ()) -> None:
        self.shapes.append(Stroked((np.asarray(points, float),), width, dashes=dashes))

    def area(self, *rings: ArrayLike, fill: str = "black", width: float = 0.0) -> None:
        """A shape and its holes, which run the other way round."""
        self.shapes.append(Stroked(tuple(np.asarray(ring, float) for ring in rings), width, fill))

    def text(self, text: str, at: ArrayLike, size: float = 8, align: str = "center") -> None:
        self.captions.append(Caption(text, np.asarray(at, float), size, align))

    def add(self, other: "Artwork", offset: ArrayLike = (0, 0)) -> None:
        shift = np.asarray(offset, float)
        self.shapes += [
            replace(each, paths=tuple(path + shift for path in each.paths)) for each in other.shapes
        ]
        self.captions += [each._replace(at=each.at + shift) for each in other.captions]

    @property
    def bounds(self) -> np.ndarray:
        """The lower left and upper right corners."""
        paths = [path for each in self.shapes for path in each.paths]
        points = np.concatenate([*paths, *(each.corners for each in self.captions)])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @paper_style()
    def figure(self, size: tuple[float, float] = A4) -> Figure:
        """The page from the origin to `size`."""
        figure = Figure(figsize=(size[0] / _INCH, size[1] / _INCH))
        placing = Affine2D().scale(1 / _INCH) + figure.dpi_scale_trans
        figure.add_artist(_Shapes(self.shapes)).set_transform(placing)
        for text, (x, y), points, align in self.captions:
            figure.text(x, y, text, transform=placing, fontsize=points, ha=align, va="baseline")
        return figure

    @paper_style()
    def pixels(self, size: tuple[float, float], dpi: float) -> np.ndarray:
        """The page in grey, top row first."""
        figure = self.figure(size)
        figure.set_dpi(dpi)
        figure.set_size_inches((np.rint(np.array(size) / _INCH * dpi) + 1e-6) / dpi)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())[..., 1].copy()


def write_pdf(path: Path, pages: Iterable[Artwork], size: tuple[float, float] = A4, title: str = "") -> None:
    write_pages(path, (page.figure(size) for page in pages), title)


def in_rows(bounds: Sequence[np.ndarray], width: float, gap: float) -> list[np.ndarray]:
    """The offset that sets each box in its row. Rows hang from y = 0, and each is spread over the width."""
    sizes = [np.ptp(box, axis=0) for box in bounds]
    rows: list[list[int]] = []
    for index, size in enumerate(sizes):
        if not rows or sum(sizes[at][0] + gap for at in rows[-1]) + size[0] > width:
            rows.append([])
        rows[-1].append(index)
    offsets, top = [], 0.0
    for row in rows:
        spare = max(width - sum(sizes[at][0] + gap for at in row) + gap, 0) / len(row)
        left = spare / 2
        for at in row:
            offsets.append(np.array([left - bounds[at][0, 0], top - bounds[at][1, 1]]))
            left += sizes[at][0] + gap + spare
        top -= max(sizes[at][1] for at in row) + gap
    return offsets
