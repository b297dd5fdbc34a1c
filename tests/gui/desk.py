"""Works the Outline page with the mouse. Positions are the photograph's."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from shapedesk.extraction.recipe import Recipe
from tests.gui.driver import LEFT, NO_MODIFIER

RIGHT, NO_BUTTON = Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
PRESS, MOVE, RELEASE = QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease


def send(widget, kind, at, button=LEFT, held=LEFT, modifier=NO_MODIFIER):
    at = QPointF(*at)
    button = NO_BUTTON if kind == MOVE else button
    QApplication.sendEvent(widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, modifier))


class Desk:
    def __init__(self, user, project, id=None):
        """With an `id`, the user comes from the collection, and otherwise by the side bar."""
        self.user, self.project, self.document = user, project, user.open(project)
        self.document.open_in_editor(id, list(project.items)) if id else user.visit("Outline")
        self.page = user.window.workspace.pages["Outline"]
        self.canvas, self.editor = self.page.canvas, self.page.editor
        user.until(lambda: self.page.queue.is_ranked)
        self.settle()

    @property
    def item(self):
        return self.editor.item

    @property
    def recipe(self):
        return Recipe.from_json(self.item.recipe)

    @property
    def tool(self):
        return self.canvas.tool

    def settle(self):
        self.user.settle()
        self.page.repaint()

    def take(self, name):
        self.user.press(name, self.page.toolbox.bar)
        return self.tool

    def press(self, text):
        self.user.press(text, self.page)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.user.key(key)
        self.settle()

    def mouse(self, kind, at, **how):
        send(self.canvas, kind, self.canvas.view.to_screen(at), **how)

    def click(self, at, button=LEFT, modifier=NO_MODIFIER, settle=True):
        self.mouse(MOVE, at, held=NO_BUTTON)
        self.mouse(PRESS, at, button=button, held=button, modifier=modifier)
        self.mouse(RELEASE, at, button=button, held=NO_BUTTON, modifier=modifier)
        if settle:
            self.settle()

    def hold(self, *points, modifier=NO_MODIFIER):
        """Press at the first point and move through the others. The way is fixed on the screen beforehand."""
        way = self.canvas.view.to_screen(points)
        send(self.canvas, MOVE, way[0], held=NO_BUTTON)
        send(self.canvas, PRESS, way[0], modifier=modifier)
        for start, end in pairwise(way):
            for at in np.linspace(start, end, 4)[1:]:
                send(self.canvas, MOVE, at, modifier=modifier)
        self.canvas.repaint()
        return way[-1]

    def let_go(self, at, modifier=NO_MODIFIER):
        send(self.canvas, RELEASE, at, held=NO_BUTTON, modifier=modifier)

    def drag(self, *points, modifier=NO_MODIFIER, settle=True):
        self.let_go(self.hold(*points, modifier=modifier), modifier)
        if settle:
            self.settle()

    def slide(self, slider, *values, release=True):
        for number, value in enumerate(values):
            send(slider, MOVE if number else PRESS, (slider.x_of(value), 10))
        if release:
            send(slider, RELEASE, (slider.x_of(values[-1]), 10), held=NO_BUTTON)
        self.settle()

    def choose(self, box, text):
        assert box.isVisible() and box.isEnabled() and box.findText(text) >= 0
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        self.settle()
