"""How long the Collection page's Table keeps the window waiting, among 10,000 vessels.

    python -m tests.benchmarks.table

A stall is the longest time between two beats of a timer: by the clock, and as the window's own CPU time.
"""

import os
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from shapedesk.analyses.classification import Classification
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.learning.prediction import Prediction
from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.outline import Outline
from shapedesk.gui.application import prepare
from shapedesk.gui.window import Window
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from tests.files import lobed

MANY = 10_000


def filled(folder):
    project, recipe = Project.open(folder / "many.shapedesk", create=True), Recipe(vessel=True).to_json()
    items = (
        Item(f"v{n}", Outline.of(lobed(4, n, 300)), f"type {n % 9}", recipe=recipe, scale=9.0, unit="cm")
        for n in range(MANY)
    )
    project.apply(Edit("Fill", added=tuple(items)))
    return project


def made_up_classification(project):
    """The table only shows predictions, so none need be learnt."""
    said = {
        id: Prediction(item.label, number / MANY, ((item.label, 1),), (), (), False, None, "")
        for number, (id, item) in enumerate(project.items.items())
    }
    return Classification(select(project), None, said, None, None, None)


def main(folder):
    os.environ["SHAPEDESK_CACHE"] = os.environ["SHAPEDESK_HOME"] = str(folder / "home")
    prepare(QApplication(["benchmark"]))
    window = Window()
    window.resize(1366, 740)
    window.show()
    document = window.show_project(filled(folder), looks_for_photographs=False)
    document.classification = made_up_classification(document.project)
    beats, heart = [], QTimer(interval=5)
    heart.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
    heart.start()

    def timed(name, act):
        beats[:] = [(time.perf_counter(), time.thread_time())]
        act()
        while len(beats) < 10 or document.jobs.is_busy():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        clock, cpu = 1000 * np.diff(beats, axis=0).max(axis=0)
        print(f"{name:24} {clock:9.0f} {cpu:9.0f} {beats[-1][0] - beats[0][0]:9.1f}", flush=True)

    print(f"{'':24} {'stall, ms':>9} {'CPU, ms':>9} {'done, s':>9}")
    timed("show the pictures", lambda: None)
    page = window.workspace.pages["Collection"]
    table = page.table
    timed("show the table", page.as_table.trigger)
    timed("sort by a measurement", lambda: table.order_requested.emit(table.objects.columns[-1]))
    timed("scroll to the end", table.scrollToBottom)
    timed("change a class", lambda: document.edit(Edit.of("Class", ["v1"], label="type 2")))
    timed("undo", document.undo_stack.undo)
    timed("change a scale", lambda: document.edit(Edit.of("Scale", ["v1"], scale=2.0)))
    timed("select all", table.selectAll)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
