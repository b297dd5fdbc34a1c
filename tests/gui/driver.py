"""Works the window as a user does, with the mouse and the keyboard."""

from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit

LEFT = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def document(self):
        return self.window.document

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        """Wait until no job runs, and none has started another."""
        for _ in range(2):
            self.qtbot.wait(15)
            self.until(
                lambda: (
                    not self.window.jobs.is_busy() and not (self.document and self.document.jobs.is_busy())
                )
            )

    def open(self, project):
        self.window.show_project(project)
        self.settle()
        return self.document

    def visit(self, name):
        self.click(self.window.workspace.buttons[name])
        self.settle()
        return self.window.workspace.pages[name]

    def click(self, widget, at=None, modifier=NO_MODIFIER):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifier, at or widget.rect().center())

    def press(self, text, within=None):
        """Click the one visible button that says this."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        (button,) = [
            each
            for each in buttons
            if each.isVisible() and each.text().replace("&", "").rstrip("…") == text.rstrip("…")
        ]
        self.click(button, QPoint(8, button.height() // 2))

    def click_row(self, view, row, modifier=NO_MODIFIER, double=False, column=0):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), modifier)
        if double:
            QTest.mouseDClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())

    def key(self, keys):
        if not QApplication.activeModalWidget() and not self.window.isActiveWindow():
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def drop(self, *paths, on=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        place = QPoint(50, 50) if __version_info__ < (6, 12) else QPointF(50, 50)  # Macs have 6.11
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(place, Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
            QApplication.sendEvent(on or self.window, event)

    def dialog(self, kind=QDialog):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.until(shown)
        return shown()[-1]

    def choose(self, box, value):
        assert box.isVisible() and box.findData(value) >= 0
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        self.settle()

    def pick_from_menu(self, button, text):
        menu = button.menu()
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
        (entry,) = [each for each in menu.actions() if each.text().startswith(text)]
        self.click(menu, menu.actionGeometry(entry).center())
        self.settle()

    def open_tab(self, page, tab, view=""):
        self.click(
            page.tabs,
            page.tabs.tabRect([page.tabs.tabText(at) for at in range(page.tabs.count())].index(tab)).center(),
        )
        if view:
            self.press(view, page)
        self.settle()

    def answer(self, text):
        dialog = self.dialog()
        dialog.findChild(QLineEdit).setText(text)
        self.click(dialog.confirm)

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()
