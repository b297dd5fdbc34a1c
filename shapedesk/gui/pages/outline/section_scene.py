"""What is drawn of a section: its faces, breaks, lip and axis, and the legend that names them."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor

from shapedesk.geometry.axes import SymmetryAxis
from shapedesk.geometry.curves import evenly, length_of, transformed, unit
from shapedesk.geometry.section import Section
from shapedesk.gui.pages.outline.editor import Editor
from shapedesk.gui.pages.outline.overlay_painter import CORRECTION, GUIDE, OUTLINE, REMOVED, OverlayPainter
from shapedesk.gui.pages.outline.viewport import Viewport
from shapedesk.gui.thumbnails import INNER_COLOUR, SILHOUETTE_COLOUR
from shapedesk.workflows.correcting.sections import BREAKS, LIP, face_ends, reflection_of

_OVERHANG, _TOOTH = 15, 4.5  # screen pixels: of a break's zigzag beyond the wall, and of each of its teeth
_AXIS_OVERHANG = 18
_SAMPLE, _GAP = 22, 7
SAMPLE_LINE = np.array([(0, 0), (_SAMPLE, 0)])

# By each mark's name: whether the object has it, and what draws a sample of it.
Key = Mapping[str, tuple[bool, Callable[[OverlayPainter], object]]]


def paint_section(ink: OverlayPainter, editor: Editor, section: Section) -> None:
    to_photo, found = editor.shown[1], editor.extraction
    if not editor.pyramid:
        ink.fill(transformed(section.ring, to_photo), SILHOUETTE_COLOUR, 0.6)
    if section.axis is not None:
        ink.fill(reflection_of(section, to_photo), OUTLINE, 0.3)
    if found and not editor.has_drifted:
        for ring in found.removed:
            ink.fill(ring, REMOVED, 0.45)
    ink.line(transformed(section.inner.points, to_photo), INNER_COLOUR, 2)
    ink.line(transformed(section.outer.points, to_photo), OUTLINE, 2)
    _paint_ends(ink, face_ends(section, to_photo))


def _paint_ends(ink: OverlayPainter, ends: Mapping[str, np.ndarray]) -> None:
    for outer, inner in BREAKS:
        if outer in ends:
            paint_zigzag(ink, np.array([ends[outer], ends[inner]]), _OVERHANG)
    if LIP in ends:
        ink.handle(ends[LIP], GUIDE)


def axis_ends(axis: SymmetryAxis, view: Viewport) -> np.ndarray:
    """The ends of an axis as it is drawn. They stand clear of the vessel, so that a flat one has two."""
    ends = np.array(axis)
    return ends + np.outer([-1, 1], unit(ends[1] - ends[0])) * _AXIS_OVERHANG / view.zoom


def paint_axis(ink: OverlayPainter, ends: np.ndarray) -> None:
    ink.line(ends, CORRECTION, dashed=True)


def paint_legend(ink: OverlayPainter, section: Section, has_removed: bool) -> None:
    """Name, in a row at the foot of the picture, those marks that this section has."""
    box, line = np.array([(0, -4), (0, 4), (_SAMPLE, 4), (_SAMPLE, -4)]), SAMPLE_LINE
    entries: Key = {
        "Outer face": (True, lambda sample: sample.line(line, OUTLINE, 3)),
        "Inner face": (True, lambda sample: sample.line(line, INNER_COLOUR, 3)),
        "Lip": (section.has_lip, lambda sample: sample.handle((_SAMPLE - 6, 0), GUIDE)),
        "Break": (section.part != "whole", lambda sample: paint_zigzag(sample, line)),
        "Axis": (section.axis is not None, lambda sample: paint_axis(sample, line)),
        "Mirrored": (section.axis is not None, lambda sample: sample.fill(box, OUTLINE, 0.45)),
        "Taken off": (has_removed, lambda sample: sample.fill(box, REMOVED, 0.6)),
    }
    paint_key(ink, entries)


def paint_key(ink: OverlayPainter, entries: Key) -> None:
    # Its own view has a pixel for each step, so that the samples are drawn just as the marks are.
    screen, painter, view = Viewport(), ink.painter, ink.view
    screen.size = QSize(0, 0)
    sample = OverlayPainter(painter, screen)
    metrics = painter.fontMetrics()
    widths = {
        text: _SAMPLE + metrics.horizontalAdvance(text) + 2 * _GAP
        for text, (has, _) in entries.items()
        if has
    }
    height = metrics.height() + 8
    painter.save()
    painter.translate(_GAP, view.size.height() - _GAP - height / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(20, 20, 20, 240))
    painter.drawRoundedRect(QRectF(0, -height / 2, sum(widths.values()) + _GAP, height), 5, 5)
    painter.translate(_GAP, 0)
    for text, width in widths.items():
        entries[text][1](sample)
        painter.setPen(QColor(GUIDE))
        painter.drawText(QRectF(_SAMPLE + 4, -height / 2, width, height), Qt.AlignmentFlag.AlignVCenter, text)
        painter.translate(width, 0)
    painter.restore()


def paint_zigzag(ink: OverlayPainter, points: np.ndarray, overhang: float = 0) -> None:
    """Paint a break along a line. With an `overhang` on each side, it can be seen however thin a wall is."""
    line = ink.view.to_screen(points)
    along = unit(line[-1] - line[0]) if (line[-1] != line[0]).any() else np.array([1.0, 0.0])
    line = np.vstack([line[0] - overhang * along, line, line[-1] + overhang * along])
    middles = evenly(line, np.clip(1 + round(length_of(line, False) / _TOOTH), 2, 2000), False)
    sides = 2.6 * (-1) ** np.arange(len(middles))
    zigzag = middles + sides[:, None] * unit(np.gradient(middles, axis=0))[:, ::-1] * (-1, 1)
    ink.line(ink.view.to_photo(zigzag), REMOVED, 1.4)
