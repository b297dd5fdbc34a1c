"""Small pictures of objects with their outlines drawn on, made in the background as they come into view."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPixmapCache, QPolygonF

from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Progress
from shapedesk.geometry.section import Section
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.project.distance_cache import trim_cache
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.thumbnails import SIDE, on_thumbnail, thumbnail

OUTLINE_COLOUR = "#00b8d9"  # no clay, stone or leaf is this colour
INNER_COLOUR = "#ff9124"  # a section's inner face. Blue and orange are safe for colour blindness
SILHOUETTE_COLOUR = "#8a857c"
_VEIL = QColor(255, 255, 255, 215)  # over a section's neighbours on its page
_KIND = "thumbnails"
_AT_ONCE = 8
_MOST_WANTED = 200


class Thumbnails(QObject):
    ready = Signal()

    def __init__(self, project: Project, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._project, self._jobs = project, jobs
        self._wanted: dict[str, Item] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._make_some)
        QPixmapCache.setCacheLimit(200_000)
        jobs.start(Request("trim", lambda _: trim_cache()))

    def of(self, item: Item) -> QPixmap | None:
        """A square picture, or None for now: `ready` is emitted when there are new ones."""
        inner = item.section and item.section.inner.digest
        key = f"{item.outline.digest} {item.photo} {item.placement} {inner}"
        picture = QPixmap()
        if QPixmapCache.find(key, picture):
            return picture
        self._wanted.pop(key, None)
        self._wanted[key] = item
        if len(self._wanted) > _MOST_WANTED:  # scrolled out of view long ago
            del self._wanted[next(iter(self._wanted))]
        self._timer.start()
        return None

    def _make_some(self) -> None:
        if self._wanted and not self._jobs.is_busy(_KIND):
            newest = dict(list(self._wanted.items())[-_AT_ONCE:])
            self._jobs.start(Request(_KIND, partial(self._draw_all, newest), self._keep))

    def _draw_all(self, items: dict[str, Item], progress: Progress) -> dict[str, QImage]:
        return dict(
            zip(items, in_parallel(partial(_draw, self._project), items.values(), progress), strict=True)
        )

    def _keep(self, images: dict[str, QImage]) -> None:
        for key, image in images.items():
            QPixmapCache.insert(key, QPixmap.fromImage(image))
            self._wanted.pop(key, None)
        self.ready.emit()
        self._make_some()


def polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _draw(project: Project, item: Item) -> QImage:
    made = thumbnail(project, item)
    image = QImage(SIDE, SIDE, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if made.pixels is None:
            painter.setPen(QPen(QColor(SILHOUETTE_COLOUR), 1 if item.outline.closed else 4))
            painter.setBrush(QColor(SILHOUETTE_COLOUR))
        else:
            painter.drawImage(
                0, 0, QImage(made.pixels.data, SIDE, SIDE, 3 * SIDE, QImage.Format.Format_RGB888)
            )
            painter.setPen(QPen(QColor(OUTLINE_COLOUR), 2.6, j=Qt.PenJoinStyle.RoundJoin))
        if item.section:
            _draw_section(painter, item, item.section, made.pixels is not None)
        else:
            (painter.drawPolygon if item.outline.closed else painter.drawPolyline)(polygon(made.points))
    return image


def _draw_section(painter: QPainter, item: Item, section: Section, has_picture: bool) -> None:
    """Draw the two faces over a drawing. Without one, draw the wall on a paler silhouette."""
    if has_picture:
        own = polygon(on_thumbnail(item, (item.silhouette or item.outline).points)).boundingRect()
        rest = QPainterPath()
        for box in (QRectF(0, 0, SIDE, SIDE), own.adjusted(-6, -6, 6, 6)):
            rest.addRect(box)
        painter.fillPath(rest, _VEIL)
        for face, colour in ((section.inner, INNER_COLOUR), (section.outer, OUTLINE_COLOUR)):
            painter.setPen(QPen(QColor(colour), 3, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(polygon(on_thumbnail(item, face.points)))
        return
    painter.drawPolygon(polygon(on_thumbnail(item, section.ring)))
    painter.setOpacity(0.35)
    painter.drawPolygon(polygon(on_thumbnail(item, item.outline.points)))
