import threading
import time

import pytest

from shapedesk.core.errors import ShapedeskError
from shapedesk.gui.jobs import Jobs, Request


@pytest.fixture
def jobs(application):
    made = Jobs()
    yield made
    made.stop()


def until_cancelled(progress):
    while True:
        progress.check()
        time.sleep(0.001)


def test_a_newer_request_replaces_only_its_own_kind(jobs, qtbot):
    results, release = [], threading.Event()
    jobs.start(Request("import", lambda progress: release.wait(20) and "imported", results.append))
    jobs.start(Request("slider", until_cancelled, results.append))
    for value in range(3):
        jobs.start(Request("slider", lambda progress, value=value: value, results.append))
    qtbot.waitUntil(lambda: results == [2])
    release.set()
    qtbot.waitUntil(lambda: results == [2, "imported"])


def test_work_is_off_the_windows_thread_and_its_error_comes_back_on_it(jobs, qtbot):
    heard = []

    def work(progress):
        raise ShapedeskError(str(threading.current_thread() is threading.main_thread()))

    jobs.start(Request("job", work, on_error=lambda text: heard.append((text, threading.current_thread()))))
    qtbot.waitUntil(lambda: heard == [("False", threading.main_thread())])


def test_stopping_waits_for_the_threads(jobs):
    jobs.start(Request("job", until_cancelled, title="Working"))
    (job,) = jobs.shown
    jobs.stop()
    assert job.isFinished()
