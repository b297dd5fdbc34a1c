"""What the page view draws: every object of a picture, with its number."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics

from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, OUTLINE, OverlayPainter, chip_box
from shapedesk.gui.pages.outline.preview import Frames
from shapedesk.gui.pages.outline.scene import corners
from shapedesk.gui.pages.outline.viewport import Viewport
from shapedesk.project.item import Item
from shapedesk.workflows.correcting.numbers import split_id
from shapedesk.workflows.correcting.plates import traced_ring
from shapedesk.workflows.correcting.sections import drawing_of

_MARGIN = 4  # screen pixels


def paint_plate(ink: OverlayPainter, item: Item, others: Sequence[Item], frames: Frames) -> None:
    """The open object stands out from the `others`."""
    for each in (*others, item):
        colour, ring = CORRECTION if each is item else OUTLINE, traced_ring(each)
        if each.section:
            ink.fill(box_of(each, ink.view, frames), colour, 0.2)
        ink.line(ring, colour, 1.5, each.outline.closed)
    for each in (*others, item):
        ink.chip(number_box(each, ink.view, ink.painter.fontMetrics()).center(), number_of(each))


def number_of(item: Item) -> str:
    return split_id(item)[1] or "no number"


def box_of(item: Item, view: Viewport, frames: Frames) -> np.ndarray:
    """The corners of a box round an object, or round a section's whole drawing."""
    points = drawing_of(item.section, item.to_photo) if item.section else item.overlay
    points = np.concatenate([points, np.reshape(frames.get(item.outline, ()), (-1, 2))])
    margin = _MARGIN / view.zoom
    return corners(*(points.min(axis=0) - margin), *(points.max(axis=0) + margin))


def number_box(item: Item, view: Viewport, metrics: QFontMetrics) -> QRectF:
    """Where an object's number is on the screen: above it, or on its axis."""
    x, y = view.to_screen(box_of(item, view, {})[2:].mean(axis=0)).tolist()
    return chip_box(metrics, QPointF(x, y - metrics.height() / 2), number_of(item))
