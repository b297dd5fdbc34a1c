"""Paint the layers of a chart."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import shiboken6
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap, QPolygonF

from shapedesk.figures.chart import Cells, Chart, Dots, Glyphs, Lines, Words, in_box, is_loop, uncrowded
from shapedesk.figures.palette import ClassStyle
from shapedesk.gui.plotting.frame import PIXELS_PER_INCH, Frame
from shapedesk.gui.theme import colours
from shapedesk.gui.widgets.markers import marker

Photographs = Callable[[str], QPixmap | None]

_MOST_CELLS = 1000  # across a table, beyond which a window could not tell them apart


class Layers:
    """Remembers what is slow to make, for as long as the chart and the theme stay the same."""

    def __init__(self, chart: Chart, photographs: Photographs) -> None:
        self.chart, self._photographs = chart, photographs
        self.pictures: list[tuple[str, QRectF]] = []  # the objects that were last painted as glyphs
        self._chosen: dict[int, tuple[bytes, np.ndarray]] = {}
        self._sprites: dict[tuple[int, int], QPixmap] = {}

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.pictures, font = [], painter.font()
        seen = frame.rect & QRectF(painter.window())
        for number, layer in enumerate(self.chart.layers):
            match layer:
                case Lines():
                    _lines(painter, layer, frame, seen)
                case Dots():
                    sprite = _dot(layer.style, layer.size, painter.device().devicePixelRatioF())
                    stamp(painter, sprite, frame.pixels(layer.xy), seen)
                case Glyphs():
                    self._glyphs(painter, number, layer, frame, seen)
                case Cells():
                    _cells(painter, layer, frame, seen)
                case Words():
                    self._words(painter, layer, frame, font, seen)
        painter.setFont(font)

    def _glyphs(self, painter: QPainter, number: int, glyphs: Glyphs, frame: Frame, seen: QRectF) -> None:
        # Which are drawn depends only on the zoom, so none comes or goes while the map is dragged.
        if self._chosen.get(number, (b"",))[0] != (zoom := frame.scale.tobytes()):
            self._chosen[number] = zoom, np.array(uncrowded(glyphs.xy * frame.scale, glyphs.size), int)
        chosen = self._chosen[number][1]
        pixels, side = frame.pixels(glyphs.xy[chosen]).round(), glyphs.size - 2
        is_seen = _within(pixels, seen, side)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, (x, y) in zip(chosen[is_seen].tolist(), pixels[is_seen].tolist(), strict=True):
            square = QRectF(x - side / 2, y - side / 2, side, side)
            if (number, index) not in self._sprites:
                photograph = self._photographs(glyphs.ids[index]) if glyphs.photo else None
                if glyphs.photo and not photograph:
                    continue
                self._sprites[number, index] = _glyph(
                    glyphs, index, photograph, painter.device().devicePixelRatioF()
                )
            painter.drawPixmap(square.topLeft(), self._sprites[number, index])
            if glyphs.ids:
                self.pictures.append((glyphs.ids[index], square))

    def _words(self, painter: QPainter, words: Words, frame: Frame, usual: QFont, seen: QRectF) -> None:
        x, y = frame.pixels(np.array(words[:2]))
        if not seen.top() - 40 < y < seen.bottom() + 40:
            return
        scale, font = abs(frame.scale[0]), QFont(usual)
        size = 13.0 if self.chart.axes else np.clip(12 * scale / self.chart.inches / PIXELS_PER_INCH, 10, 13)
        font.setPixelSize(int(size))
        if (excess := QFontMetricsF(font).size(0, words.text).width() / (words.room * scale)) > 1:
            font.setPixelSize(max(int(size / excess), 9))
        metrics = QFontMetricsF(font)
        lines = (
            metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, words.room * scale + 3)
            for line in words.text.split("\n")
        )
        painter.setFont(font)
        painter.setPen(ink(words.colour))
        side = Qt.AlignmentFlag.AlignHCenter if words.centred else Qt.AlignmentFlag.AlignLeft
        flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(x, y, 0, 0), flags, "\n".join(lines))


def ink(colour: str, opacity: float = 1.0) -> QColor:
    made = QColor(getattr(colours(), colour, colour))
    made.setAlphaF(opacity)
    return made


def polygon(pixels: np.ndarray) -> QPolygonF:
    """Filled through its memory, since a Python object for each corner is a hundred times slower."""
    made = QPolygonF()
    made.resize(len(pixels))
    memory = shiboken6.VoidPtr(made.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
    np.frombuffer(memory)[:] = pixels.ravel()  # type: ignore[call-overload]
    return made


def stamp(painter: QPainter, sprite: QPixmap, pixels: np.ndarray, seen: QRectF) -> None:
    """Many copies of one picture, centred on the pixels, in a single call."""
    ratio, side = sprite.devicePixelRatio(), sprite.width()
    pixels = pixels[_within(pixels, seen, side)]
    if len(pixels):
        # A row is Qt's PixmapFragment: the centre, the source rectangle, two scales, a turn and the opacity.
        rows = np.tile([0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1.0], (len(pixels), 1))
        rows[:, :2] = (pixels * ratio).round() / ratio
        first = shiboken6.wrapInstance(rows.ctypes.data, QPainter.PixmapFragment)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawPixmapFragments(first, len(rows), sprite)  # type: ignore[arg-type]


def blank(side: float, ratio: float) -> QPixmap:
    """A clear square with an even number of pixels to a side, so that its centre falls between them."""
    made = QPixmap(*[2 * round(side * ratio / 2)] * 2)
    made.setDevicePixelRatio(ratio)
    made.fill(Qt.GlobalColor.transparent)
    return made


def _within(pixels: np.ndarray, seen: QRectF, margin: float) -> np.ndarray:
    reach = seen.width() / 2 + margin, seen.height() / 2 + margin
    return (np.abs(pixels - (seen.center().x(), seen.center().y())) < reach).all(axis=1)


def _lines(painter: QPainter, lines: Lines, frame: Frame, seen: QRectF) -> None:
    shapes = [polygon(frame.pixels(path)) for path in lines.paths]
    _draw(
        painter,
        [each for each in shapes if each.boundingRect().adjusted(-1, -1, 1, 1).intersects(seen)],
        lines,
    )


def _draw(painter: QPainter, shapes: list[QPolygonF], lines: Lines) -> None:
    if lines.fill:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink(lines.colour, lines.fill))
        for shape in shapes:
            painter.drawPolygon(shape, Qt.FillRule.WindingFill)
    if lines.width:
        # Qt has a much quicker way with lines of one pixel, which is hardly to be told from a little more.
        pen = QPen(ink(lines.colour, min(lines.width, 1)), lines.width if lines.width > 1.25 else 1.0)
        pen.setCosmetic(True)
        pen.setStyle(Qt.PenStyle.DashLine if lines.dashed else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        for shape in shapes:
            painter.drawPolyline(shape)


@lru_cache(maxsize=512)
def _dot(style: ClassStyle, size: float, ratio: float) -> QPixmap:
    sprite = blank(1.5 * size, ratio)
    with QPainter(sprite) as painter:
        painter.setOpacity(0.85)
        side = sprite.width()
        picture = marker(style).pixmap(32).scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        painter.drawPixmap(QPointF(), picture)
    return sprite


def _glyph(glyphs: Glyphs, index: int, photograph: QPixmap | None, ratio: float) -> QPixmap:
    side, colour = glyphs.size - 2, glyphs.colours[index]
    sprite = blank(side, ratio)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if photograph:
            small = photograph.scaledToWidth(sprite.width(), Qt.TransformationMode.SmoothTransformation)
            small.setDevicePixelRatio(ratio)
            painter.fillRect(sprite.rect(), ink("field"))
            painter.drawPixmap(QPointF(), small)
            painter.setPen(QPen(ink(colour), 4))
            painter.drawRect(QRectF(0, 0, side, side))
        else:
            path = in_box(glyphs.path(index) * (1, -1), side / 2, side / 2, side - 2)
            _draw(painter, [polygon(path)], Lines((), colour, 1, 0.7 * is_loop(path)))
    return sprite


def _cells(painter: QPainter, cells: Cells, frame: Frame, seen: QRectF) -> None:
    """Only the cells in view are coloured, so the size of the table hardly matters."""
    count, (low, high) = len(cells.values), cells.limits
    first = np.floor(frame.place(seen.topLeft())).clip(0, count - 1).astype(int)
    last = np.ceil(frame.place(seen.bottomRight())).clip(first + 1, count).astype(int)
    step = int((last - first).max()) // _MOST_CELLS + 1
    values = cells.values[first[1] : last[1] : step, first[0] : last[0] : step]
    levels = np.nan_to_num(((values - low) * (254 / (high - low))).clip(0, 254), nan=255).astype(np.uint8)
    image = QImage(levels.data, levels.shape[1], len(levels), levels.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable([*_shades(tuple(cells.ramp)), ink("window").rgba()])
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(frame.scale.min() * step < 1))
    painter.drawImage(QRectF(QPointF(*frame.pixels(first)), QPointF(*frame.pixels(last))), image)


@lru_cache
def _shades(ramp: tuple[str, ...]) -> list[int]:
    stops = np.array([QColor(colour).getRgb() for colour in ramp])
    channels = [np.interp(np.linspace(0, len(ramp) - 1, 255), range(len(ramp)), each) for each in stops.T]
    return [QColor(*rgba).rgba() for rgba in np.transpose(channels).round().astype(int).tolist()]
