"""Every feature through the command line, Python and the window, on seeded synthetic pictures of vases.

    python -m tests.benchmarks.features FOLDER [SIZE...] [--ways cli api window] [--only FEATURE...]

The pictures and projects are made in FOLDER, and kept for the next run. Each feature has a fresh copy of its
project. Each way begins with no cached distances, and its features then share the cache, as a user's would.
The slowest are left out at the larger sizes, unless they are named.

Processor time counts every thread and child. A stall is the longest gap between two ticks of a timer in the
window: by the clock, and in the processor time of the window's own thread, which holds on a busy machine.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import shapedesk as sd
from shapedesk.analyses.registry import ANALYSES

PROJECT, PICTURE = Path("p.shapedesk"), Path("pictures/vase1.jpg")
PAIR = ["vase1", "vase2"]
VALUES = {
    "tally": {"column": "site"},
    "expert-score": {"folder": "sorted"},
    "allometry": {"size_column": "height"},
}
# A process inherits its parent's peak memory, so each command is started by a small one.
LAUNCH = """
import os, subprocess, sys
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Feature(NamedTuple):
    """Its steps in the window are the method of `Desk` that has its name, or else an analysis's tab."""

    command: str = ""
    call: Callable | None = None
    project: str = "vases"
    most: int = 10_000


def importing(path, project, most=10_000, **options):
    flags = " ".join(f"--{name}" for name in options)
    call = partial(sd.import_files, paths=path, options=sd.ImportOptions(**options, processes=True))
    return Feature(f"import {path} {flags}", call, project, most)


def analysing(name):
    analysis, values = ANALYSES[name].analysis, VALUES.get(name, {})

    def call(project):
        result = analysis.run(project, **values)
        sd.save_chart(project, analysis.views[0].chart(result, values), "out/o.svg")

    flags = {each.name: each.flag or f"--{each.name}".replace("_", "-") for each in analysis.parameters}
    given = " ".join(f"{flags[each] * flags[each].startswith('-')} {value}" for each, value in values.items())
    project = {"sherds": "pots", "expert-score": "sorted"}.get(name, "vases")
    most = 1000 if name in ("rank", "agreement", "curve") else 10_000
    return Feature(f"{name} {given} --{analysis.views[0].option} out/o.svg", call, project, most)


def name_sherds(project, sheet=False):
    result = sd.classify(project, references=["pots.shapedesk"])
    if sheet:
        sd.save_answer_sheet(project, result, "out/o.pdf")


def features():
    def exporting(what, file, project="vases", **options):
        call = partial(getattr(sd, f"export_{what}"), path=f"out/{file}", **options)
        return Feature(f"export {what} -o out/{file}" + " --per-specimen" * bool(options), call, project)

    return {
        "open": Feature("study", lambda project: sd.Project.open(project.path)),
        "import-pictures": importing("pictures", "empty", 1000, vessel=True),
        "import-plates": importing("drawings", "plates", 100, sections=True),
        "import-outlines": importing("outlines.csv", "empty"),
        "import-again": importing("pictures", "vases", vessel=True),
        "import-catalogue": importing("mended.csv", "vases"),
        "import-export": importing("exported.csv", "vases"),
        "export-objects": exporting("objects", "o.csv"),
        "export-workbook": exporting("objects", "o.xlsx"),
        "export-specimens": exporting("objects", "o.csv", per_specimen=True),
        "export-outlines": exporting("outlines", "o.csv"),
        "export-sections": exporting("sections", "o.csv", "pots"),
        "export-plates": exporting("sections", "o.pdf", "pots"),
        "measure-sections": exporting("objects", "o.csv", "pots"),
        "pack": Feature("pack -o out/o.zip"),
        "merge": Feature("merge colleague.zip"),
        "find": Feature("find"),
        "collection": Feature(call=lambda project: project.apply(sd.assign(project, project.items, "jar"))),
        "table": Feature(),
        "review": Feature("review"),
        "mark": Feature("mark accepted --class hydria"),
        "scale": Feature("scale --column height"),
        "correct": Feature("correct --no-vessel", most=1000),
        "groups": Feature("groups", sd.view_groups),
        "references": Feature("references --keep pots.shapedesk", project="sherds"),
        "distances": Feature("distances -o out/o.csv", lambda p: sd.distances(p, "srvf-closed"), most=1000),
        "classify": Feature("classify", sd.classify),
        "accept": Feature("accept --above 0.8", most=1000),
        "doubts": Feature("doubts", most=1000),
        "with-size": Feature(
            "classify --use-size --size-column height",
            partial(sd.classify, use_size=True, size_column="height"),
            most=1000,
        ),
        "either-face": Feature(
            "classify --mirror", partial(sd.classify, parameters={"mirror": True}), most=1000
        ),
        "parallels": Feature(f"parallels {PICTURE}", lambda project: sd.find_parallels(project, PICTURE)),
        "name-sherds": Feature("classify --reference pots.shapedesk", name_sherds, "sherds"),
        "sheet": Feature(
            "classify --reference pots.shapedesk --sheet out/o.pdf",
            partial(name_sherds, sheet=True),
            "sherds",
            1000,
        ),
        "expert-export": Feature("expert-export out/test", partial(sd.export_expert_test, folder="out/test")),
        **{name: analysing(name) for name in ANALYSES},
        "variables": Feature(
            "variables fourier -o out/o.csv",
            lambda project: sd.save_table(project, sd.shape_variables(project, "fourier"), "out/o.csv"),
        ),
        "morph": Feature(
            f"morph {' '.join(PAIR)} -o out/o.gif",
            lambda project: sd.morph_series(project, PAIR).save(project, "out/o.gif"),
        ),
        "report": Feature("report -o out/report", partial(sd.write_report, folder="out/report")),
    }


def fresh(feature):
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    return Path(shutil.copy(f"{feature.project}.shapedesk", PROJECT))


def show(name, clock, processor, kilobytes, rest=""):
    print(f"  {name:32}{clock:8.2f} {processor:9.2f} {kilobytes / 1024:8.0f}  {rest}", flush=True)


@contextmanager
def timed(name):
    """The peak is the process's so far."""
    clock, processor, remarks = time.perf_counter(), sum(os.times()[:4]), []
    try:
        yield remarks
    except sd.ShapedeskError as error:
        remarks.append(f"FAILED: {error}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if name:
        show(name, time.perf_counter() - clock, sum(os.times()[:4]) - processor, peak, " ".join(remarks))


def command_line(chosen):
    for name, feature in chosen.items():
        if feature.command:
            verb, *rest = feature.command.split()
            command = [sys.executable, "-m", "shapedesk", verb, fresh(feature), *rest]
            began = time.perf_counter()
            done = subprocess.run([sys.executable, "-c", LAUNCH, *command], capture_output=True, text=True)
            status, processor, peak = map(float, done.stdout.split())
            failure = f"FAILED: {done.stderr[-200:].strip()}" * bool(status)
            show(name, time.perf_counter() - began, processor, peak, failure)


def python_api(chosen):
    for name, feature in chosen.items():
        if feature.call:
            project = sd.Project.open(fresh(feature))
            with timed(name):
                feature.call(project)


def window(chosen):
    with timed("on screen"):
        from tests.benchmarks.window_steps import Desk

        desk = Desk(timed)
    for name, feature in chosen.items():
        if name in ANALYSES:
            steps = partial(desk.analysis, name, VALUES.get(name, {}))
        elif name.startswith("import"):
            steps = partial(desk.importing, name, Path(feature.command.split()[1]).absolute())
        else:
            steps = getattr(desk, name.replace("-", "_"), None)
        if steps:
            desk.work_on(fresh(feature), steps, is_timed=name == "open")
    desk.window.close()


WAYS = {"cli": command_line, "api": python_api, "window": window}


def run(way, names):
    every = features()
    WAYS[way]({name: every[name] for name in names})


def main():
    from tests.benchmarks.seasons import kept

    every, parser = features(), argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--only", nargs="+", choices=every, metavar="FEATURE", help=", ".join(every))
    arguments = parser.parse_args()
    for size in arguments.sizes:
        folder = arguments.folder.absolute() / str(size)
        names = arguments.only or [name for name, feature in every.items() if size <= feature.most]
        for project in dict.fromkeys(["vases", "pots", *(every[name].project for name in names)]):
            kept(folder, project, size)
        for way in arguments.ways:
            print(f"{f'{size:,} objects, {way}':34}clock, s    CPU, s  peak MB", flush=True)
            with tempfile.TemporaryDirectory() as home:
                places = {"SHAPEDESK_CACHE": home, "SHAPEDESK_HOME": home, "PYTHONPATH": str(Path.cwd())}
                script = f"from tests.benchmarks.features import run; run({way!r}, {names})"
                subprocess.run(
                    [sys.executable, "-c", script], cwd=folder, env=os.environ | places, check=True
                )


if __name__ == "__main__":
    main()
