"""What is drawn of an object, whichever tool is in hand."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from shapedesk.geometry.curves import transformed
from shapedesk.geometry.landmarks import tangent_at
from shapedesk.geometry.outline import START
from shapedesk.gui.pages.outline.break_scene import paint_broken, shown_proposals
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, GUIDE, OUTLINE, REMOVED, OverlayPainter
from shapedesk.gui.pages.outline.section_scene import paint_section
from shapedesk.gui.pages.outline.viewport import Viewport, as_transform
from shapedesk.gui.thumbnails import SILHOUETTE_COLOUR
from shapedesk.project.item import Item
from shapedesk.workflows.correcting.image_cache import Pyramid

_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}
_CRISP = 4  # from this zoom on, pixels show as squares


class Layer:
    """A picture the size of a widget, kept until what it shows changes. Often only the tool moves."""

    def __init__(self, widget: QWidget) -> None:
        self._widget, self._picture = widget, QPixmap()
        self._shows: object = None

    def of(self, shows: object, paint: Callable[[QPainter], None]) -> QPixmap:
        size, density = self._widget.size(), self._widget.devicePixelRatioF()
        if (shows, size, density) != self._shows:
            self._picture, self._shows = QPixmap(size * density), (shows, size, density)
            self._picture.setDevicePixelRatio(density)
            with QPainter(self._picture) as painter:
                painter.setFont(self._widget.font())
                paint(painter)
        return self._picture

    def forget(self) -> None:
        self._shows = None


def paint_photograph(painter: QPainter, view: Viewport, pyramid: Pyramid, density: float) -> None:
    """Paint the smallest copy that still has a pixel for each of the screen's."""
    fine_enough = [step for step in pyramid.by_step if step * view.zoom * density <= 1]
    step = max(fine_enough, default=min(pyramid.by_step))
    pixels = np.ascontiguousarray(pyramid.by_step[step])
    height, width = pixels.shape[:2]
    image = QImage(pixels.data, width, height, pixels.strides[0], _FORMATS[pixels[0, 0].size])
    to_photo = np.array([[step, 0, 0], [0, -step, pyramid.height], [0, 0, 1]])
    painter.save()
    painter.setTransform(as_transform(view.matrix @ to_photo), combine=True)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, step > 1 or view.zoom < _CRISP)
    if image.hasAlphaChannel():  # black lines on nothing would vanish in the dark theme
        painter.fillRect(QRectF(0, 0, width, height), QColor("white"))
    painter.drawImage(0, 0, image)
    painter.restore()


def corners(left: float, bottom: float, right: float, top: float) -> np.ndarray:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], dtype=float)


def paint_object(ink: OverlayPainter, editor: Editor, others: Sequence[Item]) -> None:
    """Paint the open object, and the outlines of the `others` in its photograph."""
    outline, found, overlay = editor.shown[0], editor.extraction, editor.overlay
    if editor.recipe.crop:
        ink.veil(corners(*editor.recipe.crop), 0.4)
    for other in others:
        ink.fill(other.overlay[:: 1 + len(other.outline.points) // 80], OUTLINE, 0.16)
    if (coarse := editor.coarse) is not None:
        ink.line(coarse, OUTLINE, 2, closed=True)
        return
    if found and editor.has_drifted:
        ink.line(found.overlay, CORRECTION, 1.2, outline.closed, dashed=True)
        found = None
    if editor.section:
        paint_section(ink, editor, editor.section)
        return
    if outline.closed and not editor.pyramid:
        ink.fill(overlay, SILHOUETTE_COLOUR, 0.35)
    if found:
        for ring in found.removed:
            ink.fill(ring, REMOVED, 0.2)
        if found.axis:
            ink.line(found.contour, GUIDE, 1, closed=True)
    if proposals := shown_proposals(editor):
        paint_broken(ink, editor, *proposals)
    else:
        ink.line(overlay, OUTLINE, 2, outline.closed)
    if found:
        if found.mirrored is not None:
            ink.line(found.mirrored, GUIDE, 1.2, dashed=True)
        for curve in found.bridge_curves:
            ink.line(curve, CORRECTION, 2)
    for name, *at in outline.landmarks:
        paint_landmark(ink, editor, name, np.array(at))
    if not outline.closed and all(name != START for name, *_ in outline.landmarks):
        paint_direction(ink, editor, outline.points[0])


def paint_landmark(
    ink: OverlayPainter, editor: Editor, name: str, at: np.ndarray, hollow: bool = False
) -> None:
    """Paint a landmark, where `at` is in the outline's own coordinates."""
    outline, to_photo = editor.shown
    if name == START:
        paint_direction(ink, editor, at)
    ink.handle(transformed(at, to_photo), hollow=hollow)
    together = [other for other, *place in outline.landmarks if np.allclose(place, at, rtol=1e-9, atol=0)]
    if name in together[:1] or not together:
        ink.caption(transformed(at, to_photo), ", ".join(together) or name)


def paint_direction(ink: OverlayPainter, editor: Editor, at: np.ndarray) -> None:
    outline, to_photo = editor.shown
    ink.arrow(*transformed([at, at + tangent_at(outline, at)], to_photo))
