"""How quickly input past each limit is refused, with memory capped at 2 GB.

python -m tests.benchmarks.limits
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from shapedesk.core.limits import MAX_OBJECTS, MAX_POINTS
from tests.files import lobed


def inputs(folder):
    Image.new("1", (20_000, 15_100)).save(folder / "huge.png")
    yield "302 megapixels", folder / "huge.png"

    points = np.round(lobed(count=MAX_POINTS + 10) * 1e4, 4).tolist()
    (folder / "points.csv").write_text("id,class,x,y\n" + "".join(f"a,b,{x},{y}\n" for x, y in points))
    yield "a million points, CSV", folder / "points.csv"
    (folder / "points.tps").write_text(f"LM={len(points)}\n" + "".join(f"{x} {y}\n" for x, y in points))
    yield "a million points, TPS", folder / "points.tps"

    many, ring = range(MAX_OBJECTS + 1), np.round(lobed(count=10) * 100, 1).tolist()
    (folder / "many.csv").write_text(
        "id,class,x,y\n" + "".join(f"{n},b,{x},{y}\n" for n in many for x, y in ring)
    )
    yield "50,001 objects, CSV", folder / "many.csv"
    lines = "".join(f"{x} {y}\n" for x, y in ring)
    (folder / "many.tps").write_text("".join(f"LM=10\n{lines}ID={n}\n" for n in many))
    yield "50,001 objects, TPS", folder / "many.tps"
    (folder / "many").mkdir()
    for number in many:
        (folder / "many" / f"{number}.jpg").touch()
    yield "50,001 images", folder / "many"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for name, path in inputs(Path(scratch)):
            began = time.perf_counter()
            command = [sys.executable, "-m", "shapedesk", "import", f"{scratch}/p", path]
            done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory, check=False)
            said = done.stderr.splitlines()[-1].replace(scratch, "")
            print(f"{name:24} {time.perf_counter() - began:5.2f} s  exit {done.returncode}  {said}")


if __name__ == "__main__":
    main()
