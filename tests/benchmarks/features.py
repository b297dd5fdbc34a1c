"""Every feature through the command line, the Python API and the window, on seeded synthetic shapes.

python -m tests.benchmarks.features [SIZE...] [--only cli|api|window]

Each way runs in processes of its own, and begins with no cached distances. A tenth of the objects have no
class. Commands run in the order shown and share their cache, as a user's would.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import shapedesk

CLASSES, POINTS = 20, 200


def write_shapes(path, size):
    random, angles = np.random.default_rng(size), np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
    waves = np.arange(2, 10)[:, None]
    typical = random.normal(size=(CLASSES, len(waves), 2)) @ [1, 1j]
    with path.open("w") as file:
        file.write("id,class,x,y\n")
        for number in range(size):
            kind = number % CLASSES
            own = (typical[kind] + random.normal(0, 0.6, (len(waves), 2)) @ [1, 1j])[:, None] * 0.25 / waves
            radii = 300 * np.exp((own * np.exp(1j * waves * angles)).real.sum(axis=0))
            label = "" if number // CLASSES % 10 == 4 else f"type {kind}"
            points = radii * np.exp(1j * (angles + random.uniform(0, 7)))
            file.writelines(f"find{number},{label},{z.real:.2f},{z.imag:.2f}\n" for z in points)


def show(name, seconds, rest=""):
    print(f"  {name:34}{seconds:9.2f} s  {rest}", flush=True)


def command_line(size):
    whole = ["distances p --method srvf-closed -o matrix.csv"] * (size <= 1000)
    for command in (
        *(
            "--help",
            "import p shapes.csv",
            "export p objects -o o.csv",
            "export p outlines -o o.csv",
            "review p",
        ),
        *(*whole, "classify p -o o.csv", "evaluate p", "morph p find0 find1 -o m.gif", "report p -o report"),
    ):
        began = time.perf_counter()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(
            [sys.executable, "-m", "shapedesk", *command.split()], stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(child.pid, 0)
        name = command.split(" -o")[0].replace(" p", "")
        show(name, time.perf_counter() - began, f"{usage.ru_maxrss / 1024:6.0f} MB{' FAILED' * bool(status)}")


def python_api(size):
    project = shapedesk.Project.open("api", create=True)
    for name, call in {
        "import_files": lambda: shapedesk.import_files(project, "shapes.csv"),
        "Project.open": lambda: shapedesk.Project.open("api"),
        "export_objects": lambda: shapedesk.export_objects(project, "o.csv"),
        "classify": lambda: shapedesk.classify(project),
        "evaluate": lambda: shapedesk.evaluate(project),
        "shape_space": lambda: shapedesk.shape_space(project),
        "mean_shapes": lambda: shapedesk.mean_shapes(project),
        "morph_series": lambda: shapedesk.morph_series(project, ["find0", "find1"]),
    }.items():
        began = time.perf_counter()
        call()
        show(name, time.perf_counter() - began)
    print(f"  peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def window(size):
    began = time.perf_counter()
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from shapedesk.gui.application import prepare
    from shapedesk.gui.page_registry import PAGES
    from shapedesk.gui.window import Window

    application = QApplication(["shapedesk", "-platform", "offscreen"])
    prepare(application)
    main = Window()
    main.resize(1366, 740)
    main.show()
    application.processEvents()
    show("on screen", time.perf_counter() - began)

    def is_idle():
        return not main.jobs.is_busy() and not (main.document and main.document.jobs.is_busy())

    def watch(name, act, is_done=is_idle):
        """A stall is the longest gap between the ticks of a timer. On a busy machine, go by its CPU time."""
        cpu = [time.thread_time()]
        ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)

        def tick():
            ticks.append(time.perf_counter())
            cpu.append(time.thread_time())
            if len(ticks) > 2 and is_done():
                loop.quit()

        act()
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        if name:
            show(
                name,
                ticks[-1] - ticks[0],
                "stall {:5.0f} ms, CPU {:4.0f}".format(*1000 * np.diff([ticks, cpu]).max(axis=1)),
            )

    if not Path("p").exists():
        subprocess.run(
            [sys.executable, "-m", "shapedesk", "import", "p", "shapes.csv"], capture_output=True, check=True
        )
    watch("open", lambda: main.open_project(Path("p")), lambda: main.document)
    watch("then in the background", lambda: None, lambda: is_idle() and main.workspace.study_bar)
    page, jobs = main.workspace.pages["Collection"], main.document.jobs
    for name, act in {
        "search": lambda: page.search.setText("find1"),
        "clear the search": page.search.clear,
        "filter": lambda: page.classes.setCurrentIndex(page.classes.model().index(2, 0)),
        "select a class": page.gallery.selectAll,
        "relabel it": page.commands.no_class.trigger,
        "undo": main.document.undo_stack.undo,
        "sort": lambda: (page.order.setCurrentIndex(1), page.order.activated.emit(1)),
        "select all": page.gallery.selectAll,
        "relabel all": page.commands.no_class.trigger,
        "undo that": main.document.undo_stack.undo,
    }.items():
        watch(name, act, lambda: not jobs.is_busy("large edit"))
        watch("", lambda: None, lambda: is_idle() and not main.document.project.write_queue.has_unsaved)
    main.document.select([])

    def start(name):
        shown = main.workspace.show_page(name)
        if name in ("Classify", "Evaluate") and not jobs.shown:  # a large collection waits to be asked
            shown.runner.insist()

    deadline = time.perf_counter() + 2
    watch("", lambda: start("Classify"), lambda: time.perf_counter() > deadline or is_idle())
    if jobs.shown:
        watch("cancel", main.job_bar.stop.click, lambda: not jobs.shown)
    for name in list(PAGES)[1:]:
        watch(name, lambda name=name: start(name))
    print(f"  peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    main.close()


WAYS = {"cli": command_line, "api": python_api, "window": window}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--only", choices=WAYS)
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_shapes(Path(folder, "shapes.csv"), size)
            for way in [arguments.only] if arguments.only else WAYS:
                print(f"{size:,} objects, {way}", flush=True)
                places = {
                    "SHAPEDESK_CACHE": f"{folder}/{way}-cache",
                    "SHAPEDESK_HOME": folder,
                    "PYTHONPATH": str(Path.cwd()),
                }
                script = f"from tests.benchmarks.features import WAYS; WAYS['{way}']({size})"
                subprocess.run(
                    [sys.executable, "-c", script], cwd=folder, env=os.environ | places, check=True
                )


if __name__ == "__main__":
    main()
