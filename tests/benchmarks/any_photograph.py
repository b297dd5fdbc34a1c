"""What the model does for an import: how right the outlines are, and what it costs. It must be installed.

python -m tests.benchmarks.any_photograph PICTURES --masks FOLDER     # a PNG for each, black off the object
python -m tests.benchmarks.any_photograph PICTURES --boxes TABLE.csv  # id, left, top, right, bottom; y down
python -m tests.benchmarks.any_photograph PICTURES --cost             # CPU time for each photograph
python -m tests.benchmarks.any_photograph PICTURES --cores [--copies N]   # one core against two, on Linux
"""

import argparse
import csv
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from shapedesk.extraction.learned.choice import chosen
from shapedesk.extraction.learned.network import Network, installed_network
from shapedesk.extraction.pipeline import Picture, extract
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.result import POOR_QUALITY
from shapedesk.extraction.scale_bars.finding import find_scale_bars
from shapedesk.formats.images import is_image, read_image
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from tests.benchmarks.plates import run


def files_in(folder):
    return [file for file in sorted(folder.rglob("*")) if is_image(file)]


def mask_overlap(item, folder):
    truth = np.asarray(Image.open(folder / f"{item.id}.png").convert("RGB")).any(axis=2)[::-2, ::2]
    rows, columns = 2 * np.indices(truth.shape) + 0.5
    found = shapely.contains_xy(shapely.Polygon(item.overlay), columns, rows)
    return (found & truth).sum() / (found | truth).sum()


def box_overlap(item, table):
    (row,) = (row for row in csv.reader(table.read_text().splitlines()) if row[0] == item.id)
    left, top, right, bottom = map(float, row[1:])
    truth = shapely.box(left, item.photo.height - bottom, right, item.photo.height - top)
    found = shapely.Polygon(item.overlay).envelope
    return (found & truth).area / (found | truth).area


def accuracy(pictures, overlap, bar, scratch):
    _, seconds, memory = run(scratch / "p.shapedesk", pictures, flags=())
    items, names = Project.read(scratch / "p.shapedesk").items, [file.stem for file in files_in(pictures)]
    scores = np.array([overlap(items[name]) if name in items else 0 for name in names])
    learned = sum(bool(recipe_of(item).region) for item in items.values())
    print(
        f"{(scores >= bar).sum()} of {len(scores)} reach IoU {bar}; mean {scores.mean():.3f}, least "
        f"{scores.min():.3f}. {learned} are the model's. {seconds:.0f} s of CPU time, {memory:.0f} MB"
    )
    is_poor = np.array([name not in items or items[name].quality < POOR_QUALITY for name in names])
    print(
        f"Rated poor: {is_poor[scores >= bar].sum()} of those, and {is_poor[scores < bar].sum()} of the rest"
    )
    print({name: round(float(score), 3) for name, score in zip(names, scores, strict=True) if score < bar})


def cost(pictures):
    """The time of the choice and the tracing together, less that of tracing without the model."""
    encodings, encode = [], Network.encode
    Network.encode = lambda *given: encodings.append(1) or encode(*given)
    installed_network().encode(np.zeros((8, 8, 3), np.uint8))  # reads the model, which an import does once
    added = {}
    for file in files_in(pictures):
        picture, before = Picture(read_image(file)), len(encodings)
        find_scale_bars(picture)
        if picture.blobs(Recipe()):
            extract(picture, Recipe())
        began = time.process_time()
        chosen(picture, Recipe())
        added.setdefault(len(encodings) - before, []).append(time.process_time() - began)
    for count, times in sorted(added.items()):
        print(f"{len(times)} encoded {count} times: median {np.median(times):.4f} s, most {max(times):.4f} s")


def two_cores(pictures, copies, scratch):
    (folder := scratch / "pictures").mkdir()
    for number, file in enumerate(files_in(pictures) * copies):
        (folder / f"{number}{file.suffix}").write_bytes(file.read_bytes() + str(number).encode())
    allowed, clocks = sorted(os.sched_getaffinity(0)), []
    for count in (1, 2):
        os.sched_setaffinity(0, allowed[:count])
        clock, seconds, memory = run(scratch / f"{count}.shapedesk", folder, flags=())
        clocks.append(clock)
        print(f"On {count}: {clock:.1f} s, {seconds:.1f} s of CPU time, {memory:.0f} MB")
    print(f"Two cores are {clocks[0] / clocks[1]:.2f} times as quick as one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--masks", type=Path)
    parser.add_argument("--boxes", type=Path)
    parser.add_argument("--cost", action="store_true")
    parser.add_argument("--cores", action="store_true")
    parser.add_argument("--copies", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if given.masks:
            accuracy(given.pictures, lambda item: mask_overlap(item, given.masks), 0.97, Path(temporary))
        elif given.boxes:
            accuracy(given.pictures, lambda item: box_overlap(item, given.boxes), 0.8, Path(temporary))
        if given.cost:
            cost(given.pictures)
        if given.cores:
            two_cores(given.pictures, given.copies, Path(temporary))
