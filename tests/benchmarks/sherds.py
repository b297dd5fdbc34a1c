"""How often, and how fast, sherds are named.

    python -m tests.benchmarks.sherds scores FOLDER...   as given, without radii, with one reference a type
    python -m tests.benchmarks.sherds speed FOLDER       whole commands on one core, and at ten times the size
    python -m tests.benchmarks.sherds window FOLDER      a drawing dropped on Classify, with 2,000 references
    python -m tests.benchmarks.sherds sizes PROJECT...   estimates of height and capacity, on cut vessels

A folder has `trial.csv`, a table in cm of whole sections with classes and sherds without, and `truth.csv`
with each sherd's `id`, `type` and `piece`.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from shapedesk import Edit, ImportOptions, Project, classify, import_files, sherd_trial
from shapedesk.demo.drafting import Convention
from shapedesk.demo.plates import draw_plate
from shapedesk.demo.pottery import random_pot
from shapedesk.geometry.section import Section
from shapedesk.project.references import keep_references
from shapedesk.workflows.measurements import CAPACITY, measurements
from tests.benchmarks.inputs import SHAPEDESK


def read(folder, scratch):
    project = Project.open(Path(tempfile.mkdtemp(dir=scratch), "trial.shapedesk"), create=True)
    import_files(project, Path(folder, "trial.csv"), ImportOptions(sections=True, unit="cm"))
    items = project.items.values()
    return [item for item in items if item.label], [item for item in items if not item.label]


def saved(items, scratch):
    project = Project.open(Path(tempfile.mkdtemp(dir=scratch), "pots.shapedesk"), create=True)
    project.apply(Edit("Add", added=tuple(items), settings={"upright": True}))
    return project


def without_axis(item):
    own = item.section
    faces = own.outer.points, own.inner.points
    return (
        item
        if own.has_base
        else replace(item, section=Section.of(*faces, own.outwards, None, own.has_lip, False))
    )


def scores(folders, scratch):
    answers = defaultdict(list)
    for number, folder in enumerate(folders):
        wholes, sherds = read(folder, scratch)
        with Path(folder, "truth.csv").open() as file:
            truth = list(csv.DictReader(file))
        shuffled = [wholes[at] for at in np.random.default_rng(number).permutation(len(wholes))]
        for case, items in {
            "as given": [*wholes, *sherds],
            "radius withheld": [*wholes, *map(without_axis, sherds)],
            "one reference a type": [*{item.label: item for item in shuffled}.values(), *sherds],
        }.items():
            found = classify(saved(items, scratch)).predictions
            answers[case] += [(row["piece"], row["type"], found[row["id"]]) for row in truth]
    for case, rows in answers.items():
        pieces = np.array([piece for piece, _, _ in rows])
        is_right = np.array([each.label == label for _, label, each in rows])
        is_sure = np.array([each.confidence >= 0.9 for _, _, each in rows])
        among = np.mean([label in dict(each.likeliest) for _, label, each in rows])
        by_piece = ", ".join(
            f"{each} {is_right[pieces == each].mean():.3f}" for each in dict.fromkeys(pieces)
        )
        print(f"{case}: first {is_right.mean():.3f} ({by_piece}), among five {among:.3f}")
        print(f"    {is_sure.mean():.1%} at 0.9 or more, of which {is_right[is_sure].mean():.1%} right")


def command(*arguments, scratch):
    """Seconds and megabytes on one core, with an empty cache of distances."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [*SHAPEDESK, "classify", *arguments, "-o", Path(scratch, "objects.csv")],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "SHAPEDESK_CACHE": tempfile.mkdtemp(dir=scratch)},
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert not status
    return time.perf_counter() - began, usage.ru_maxrss / 1e3


def copies(items, times=10):
    """Copies that differ in width, so that none counts as another."""
    for copy, item in ((copy, item) for copy in range(times) for item in items):
        own, widths = item.section, (1 + 0.02 * copy, 1)
        faces = own.outer.points * widths, own.inner.points * widths
        section = Section.of(*faces, own.outwards, own.axis, own.has_lip, own.has_base)
        yield replace(item, id=f"{item.id}-{copy}", outline=section.outline, section=section, original=None)


def speed(folders, scratch):
    wholes, sherds = read(folders[0], scratch)
    together = saved([*wholes, *sherds], scratch).path
    command(together, scratch=scratch)  # compiles
    cases = {"one project": ([together], len(wholes) * len(sherds), 3)}
    for name, (known, new) in {
        "against a reference": (wholes, sherds),
        "ten times the references": (list(copies(wholes)), sherds),
        "ten times the sherds": (wholes, list(copies(sherds))),
    }.items():
        arguments = [saved(new, scratch).path, "--reference", saved(known, scratch).path]
        cases[name] = arguments, len(known) * len(new), 1 if "ten" in name else 3
    for name, (arguments, pairs, runs) in cases.items():
        seconds, memory = np.median([command(*arguments, scratch=scratch) for _ in range(runs)], axis=0)
        print(f"{name}: {seconds:.2f} s, {1e6 * seconds / pairs:.0f} microseconds a pair, {memory:.0f} MB")


def window(folders, scratch):
    sys.path.insert(0, str(Path(__file__).parent))
    from exploring import Bench, QApplication, prepare

    prepare(QApplication([]))
    wholes, sherds = read(folders[0], scratch)
    project = saved(sherds[:1], scratch)
    project.apply(keep_references(project, [saved(list(copies(wholes, 15))[:2000], scratch).path]))
    bench = Bench(project, "Classify")
    for seed, part in enumerate(("rim", "wall", "base")):
        random = np.random.default_rng(seed)
        plate = draw_plate([(random_pot("bowl", random), Convention(part=part))], random)
        plate.save(path := Path(scratch, f"{part}.pdf"))
        bench.timed(f"A {part} on a PDF page", partial(bench.page.look_up, path))
        assert bench.page.lookup.prediction.fit


def sizes(projects, scratch):
    for path in projects:
        score = sherd_trial(Project.read(path)).overall
        for name, column in (("height", "height"), ("capacity", CAPACITY)):
            pairs = zip(score.sources, score.predictions, strict=True)
            both = [(measurements(item).get(column), getattr(each.fit, name)) for item, each in pairs]
            truth, value, low, high = np.array([(true, *said) for true, said in both if true and said]).T
            error, held = np.median(np.abs(value / truth - 1)), np.mean((low <= truth) & (truth <= high))
            print(
                f"{path}, {name}: median error {error:.0%}, {held:.0%} in a range of "
                f"{np.median(high / low):.2f} to 1"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        {"scores": scores, "speed": speed, "window": window, "sizes": sizes}[sys.argv[1]](
            sys.argv[2:], folder
        )
