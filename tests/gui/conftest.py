import gc

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from shapedesk.gui.application import prepare
from shapedesk.gui.window import Window
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def application(qapp):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare(qapp)
    return qapp


@pytest.fixture
def new_user(application, qtbot):
    """Makes a window, with a user in front of it."""
    windows = []

    def make():
        windows.append(window := Window())
        window.resize(1366, 740)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(window, qtbot)

    gc.disable()
    yield make
    for window in windows:
        window.jobs.stop()
        if window.document:
            window.document.close()
        window.hide()
        window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def user(new_user):
    return new_user()
