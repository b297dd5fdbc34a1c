"""The score against the number of examples of each class."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from shapedesk.gui.pages.evaluate.tables import ScoreTable
from shapedesk.gui.theme import colours
from shapedesk.gui.widgets.basics import column, label, row
from shapedesk.workflows.classifying.evaluate import LearningCurve


class CurveView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chart, self.note = _Chart(), label(role="muted", wrap=True)
        self.table = ScoreTable(
            {"Examples": "Of each class, at most", "F1": "", "95% interval": ""}, (2,), False
        )
        self.table.setFixedWidth(280)
        layout = column(row(self._chart, self.table, spacing=12), self.note)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_result(self, curve: LearningCurve) -> None:
        self._chart.curve, last = curve, curve.evaluations[-1]
        self._chart.update()
        points = zip(curve.sizes, curve.evaluations, strict=True)
        self.table.fill(
            [(size, each.f1, "{:.3f} to {:.3f}".format(*each.ci95)) for size, each in points], ".3f"
        )
        advice = "If the curve is still rising at its right end, more examples would help."
        self.note.setText(" ".join([advice, f"{last.extent}.", *last.notes]))


class _Chart(QWidget):
    curve: LearningCurve | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (curve := self.curve):
            return
        theme, line = colours(), self.fontMetrics().height()
        room = QRectF(self.rect()).adjusted(3.5 * line, 3 * line, -2 * line, -3.5 * line)
        first, last = math.log(curve.sizes[0]) - 0.1, math.log(curve.sizes[-1]) + 0.1

        def at(size: int, score: float) -> QPointF:
            across = (math.log(size) - first) / (last - first)
            return QPointF(room.left() + across * room.width(), room.bottom() - score * room.height())

        def write(text: str, x: float, y: float) -> None:
            painter.drawText(QRectF(x - 300, y - line, 600, 2 * line), Qt.AlignmentFlag.AlignCenter, text)

        def rule(score: float, pen: QPen) -> float:
            y = at(1, score).y()
            painter.setPen(pen)
            painter.drawLine(QLineF(room.left(), y, room.right(), y))
            painter.setPen(QColor(theme.muted))
            return y

        with QPainter(self) as painter:
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(theme.field))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            for fifth in range(6):
                write(f"{fifth / 5:.1f}", room.left() - 1.3 * line, rule(fifth / 5, QPen(QColor(theme.line))))
            guessing = rule(curve.plan.baseline, QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine))
            write("always guessing the commonest class", room.center().x(), guessing - 0.7 * line)
            for size in curve.sizes:
                write(str(size), at(size, 0).x(), room.bottom() + 0.9 * line)
            painter.setPen(QColor(theme.text))
            write("Weighted F1, with its 95% interval", room.center().x(), 1.5 * line)
            write("Training examples of each class, at most", room.center().x(), room.bottom() + 2.3 * line)

            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            points = list(zip(curve.sizes, curve.evaluations, strict=True))
            lows, highs = ([at(size, each.ci95[end]) for size, each in points] for end in (0, 1))
            band = QColor(theme.accent)
            band.setAlpha(45)
            painter.setPen(band)
            painter.setBrush(band)
            painter.drawPolygon(QPolygonF([*lows, *highs[::-1]]))
            means = [at(size, each.f1) for size, each in points]
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(QColor(theme.accent))
            painter.drawPolyline(QPolygonF(means))
            for point in means:
                painter.drawEllipse(point, 3, 3)
