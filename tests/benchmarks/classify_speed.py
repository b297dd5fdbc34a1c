"""How long classifying takes.

    python tests/benchmarks/classify_speed.py cached PROJECT PHOTOGRAPH   100 splits, and a dropped photograph
    python tests/benchmarks/classify_speed.py classify [METHOD]           1,000 synthetic vases against 9,000
    python tests/benchmarks/classify_speed.py evaluate [METHOD]           10,000 synthetic vases
    python tests/benchmarks/classify_speed.py release SOURCE CHECKOUT     the command, beside an older one
    python tests/benchmarks/classify_speed.py edit PROJECT                one edit in the window, on a copy

All but the first start with an empty cache. With a named method, `classify` also checks the shortlists.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import inputs
import numpy as np
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

from shapedesk.analyses import classification as classifying
from shapedesk.analyses import evaluation as evaluating
from shapedesk.analyses.comparing.distances import distances
from shapedesk.analyses.parallels import look_up, prepare_look_up
from shapedesk.demo.shapes import SHAPES, random_vase
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.knn import KS


@contextmanager
def timed(what):
    clock, cpu = time.perf_counter(), time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    print(f"{what}: {clock:.2f} s ({cpu:.2f} s of CPU), {peak:.1f} GB")


def cached(path, photograph):
    project = Project.open(path)
    distances(project, "srvf-closed")
    trained = classifying.classify(project)
    prepare_look_up(trained)  # as the Classify page does
    with timed(f"100 splits of {len(project.items)} objects, srvf-closed with knn"):
        result = evaluating.evaluate(project, "srvf-closed")
    matrix = distances(project, "srvf-closed", rows=result.plan.examples.items).matrix
    codes = result.plan.examples.sample.labels
    with timed("the same splits and choice of k with scikit-learn"):
        for train, test in result.plan.splits:
            within = matrix[np.ix_(train, train)]
            models = [KNeighborsClassifier(k, metric="precomputed").fit(within, codes[train]) for k in KS]
            best = max(
                models, key=lambda model: f1_score(codes[train], model.predict(None), average="weighted")
            )
            f1_score(codes[test], best.predict(matrix[np.ix_(test, train)]), average="weighted")
    with timed("100 splits with auto"):
        evaluating.evaluate(project)
    for which in ("first", "second"):
        with timed(f"the parallels of a photograph, the {which} time"):
            look_up(project, photograph, trained)


@contextmanager
def vases(unknown):
    random, names = np.random.default_rng(0), list(SHAPES) * (10_000 // len(SHAPES))
    items = [
        Item(str(at), Outline.of(random_vase(SHAPES[name], random).outline), name if at >= unknown else None)
        for at, name in enumerate(names)
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHAPEDESK_CACHE"] = folder
        project = Project.open(Path(folder) / "vases.shapedesk", create=True)
        project.apply(Edit("Add", added=tuple(items)))
        yield project, items, names


def classify(method="auto"):
    with vases(unknown=1000) as (project, items, names):
        with timed(f"classify 1,000 against 9,000 with {method}"):
            said = classifying.classify(project, method).predictions
        print(f"{np.mean([said[str(at)].label == names[at] for at in range(1000)]):.1%} right")
        if method != "auto":
            nearest = (
                1000 + np.argsort(distances(project, method, None, items[:100], items[1000:]).matrix)[:, :5]
            )
            found = [str(each) in said[str(at)].parallels for at, row in enumerate(nearest) for each in row]
            print(f"{np.mean(found):.1%} of the true five nearest were found")


def evaluate(method="auto"):
    with vases(unknown=0) as (project, _, _), timed(f"evaluate 10,000 with {method}"):
        result = evaluating.evaluate(project, method)
        print(f"F1 {result.f1:.3f}", *result.notes)


def release(source, checkout):
    with tempfile.TemporaryDirectory() as folder:
        sides, times = {side: inputs.project_file(source, folder, side) for side in (None, checkout)}, []
        for side, path in sides.items():
            began = time.perf_counter(), sum(os.times()[2:4])
            call, cache = ["classify", path, "-o", f"{path}.csv"], {"SHAPEDESK_CACHE": f"{path} cache"}
            subprocess.run(
                [*inputs.SHAPEDESK, *call], cwd=side, env=os.environ | cache, check=True, capture_output=True
            )
            times.append((time.perf_counter() - began[0], sum(os.times()[2:4]) - began[1]))
    for name, ours, theirs in zip(("clock", "CPU"), *times, strict=True):
        print(f"{name}: {ours:.1f} s; the release {theirs:.1f} s; {theirs / ours:.1f} times as fast")


def edit(path):
    from PySide6.QtWidgets import QApplication

    from shapedesk.gui.application import prepare
    from shapedesk.gui.window import Window

    prepare(application := QApplication(["shapedesk", "-platform", "offscreen"]))

    def until(condition):
        while not condition():
            application.processEvents()
            time.sleep(0.002)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHAPEDESK_CACHE"] = folder
        (window := Window()).show()
        window.open_project(Path(shutil.copy(path, folder)))
        until(lambda: window.document)
        page, document = window.workspace.show_page("Classify"), window.document
        until(lambda: page.result and not document.jobs.is_busy())
        items, random = list(document.items.values()), np.random.default_rng(0)
        for what in ("outline", "label"):
            times = []
            for item in map(items.__getitem__, random.choice(len(items), 8, replace=False)):
                other = next(each.label for each in items if each.label not in (None, item.label))
                value = other if what == "label" else Outline.of(item.outline.points * (1.1, 1))
                before, began = page.result, time.perf_counter()
                document.edit(Edit.of("Edit", [item.id], **{what: value}))
                until(lambda before=before: page.result is not before)
                times.append(time.perf_counter() - began)
                until(lambda: not document.jobs.is_busy())
            print(f"One {what} of {len(items):,}: {np.median(times):.2f} s, and {max(times):.2f} s at most")
        window.close()


if __name__ == "__main__":
    {each.__name__: each for each in (cached, classify, evaluate, release, edit)}[sys.argv[1]](*sys.argv[2:])
