"""Time a project's life on the command line, beside another checkout of shapedesk if one is given.

python -m tests.benchmarks.importing COUNT [CHECKOUT]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.files import lobed, long_rows, write

COLUMNS = 10
STEPS = {
    "outlines": "import p outlines.csv",
    "the same again": "import p outlines.csv",
    "a catalogue": "import p catalogue.csv",
    "a mended catalogue": "import p mended.csv",
    "export": "export p objects -o out.csv",
    "the export back": "import p out.csv",
    "pack": "pack p -o pack.zip",
    "merge": "merge p pack.zip",
}


def seconds(checkout, count):
    with tempfile.TemporaryDirectory() as scratch:
        folder, random = Path(scratch), np.random.default_rng(0)
        objects = {f"o{n}": (f"type {n % 20}", lobed(2 + n % 20, n, 200).round(5)) for n in range(count)}
        write(folder / "outlines.csv", [["id", "class", "x", "y"], *long_rows(objects)])
        header = ["id", *(f"measure {n}" for n in range(COLUMNS))]
        rows = [
            [id, *(f"{x:.1f}".replace(".", ",") for x in random.uniform(0, 99, COLUMNS))] for id in objects
        ]
        write(folder / "catalogue.csv", [header, *rows], ";")
        write(folder / "mended.csv", [header, *([*row[:-1], "1"] for row in rows)], ";")
        for step in STEPS.values():
            began = time.perf_counter()
            command = [sys.executable, "-m", "shapedesk", *step.split()]
            environment = os.environ | {"PYTHONPATH": str(checkout)}
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            yield time.perf_counter() - began


if __name__ == "__main__":
    checkouts = [Path(__file__).parents[2], *(Path(each).resolve() for each in sys.argv[2:])]
    times = [list(seconds(checkout, int(sys.argv[1]))) for checkout in checkouts]
    for name, ours, *others in zip(STEPS, *times, strict=True):
        print(f"{name}: {ours:.2f} s", *(f"({ours / other:.2f} times {other:.2f} s)" for other in others))
