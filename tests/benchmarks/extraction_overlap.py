"""How well handle-free outlines overlap the truth: on synthetic vases, and on real ones seen from four sides.

python tests/benchmarks/extraction_overlap.py [--kraters FOLDER] [--seed N]

FOLDER holds NAME-front, -back, -side-a and -side-b photographs. In the side views the handles face the camera.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from shapely import Polygon

from shapedesk.demo.collection import draw_collection
from shapedesk.extraction.pipeline import Picture, extract
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from shapedesk.geometry.oddness import oddness, with_oddness


def overlap(a, b):
    a, b = Polygon(a).buffer(0), Polygon(b).buffer(0)
    return a.intersection(b).area / a.union(b).area


def unit_height(path, vessel):
    points = extract(Picture(read_image(path)), Recipe(vessel=vessel)).outline.points
    return (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points[:, 1])


def kraters(folder):
    for vessel in (True, False):
        scores, sides = [], []
        for name in sorted(path.name.removesuffix("-front.jpg") for path in folder.glob("*-front.jpg")):
            front, back, a, b = (
                unit_height(folder / f"{name}-{view}.jpg", vessel)
                for view in ("front", "back", "side-a", "side-b")
            )
            scores += [overlap(face, side) for face in (front, back) for side in (a, b)]
            sides.append(overlap(a, b))
            if vessel:
                print(name, np.round(scores[-4:], 3))
        print(
            f"{'Handles removed' if vessel else 'Handles left on'}: mean IoU {np.mean(scores):.3f}, "
            f"least {min(scores):.3f}; the side views with each other {np.mean(sides):.3f}"
        )


def demo(seed):
    with tempfile.TemporaryDirectory() as folder:
        truths = list(draw_collection(Path(folder), seed).values())
        results = [extract(Picture(read_image(truth.path)), Recipe(vessel=True)) for truth in truths]
    scores = np.array([overlap(r.overlay, t.outline.points) for r, t in zip(results, truths, strict=True)])
    odd = oddness([result.outline for result in results])
    qualities = [with_oddness(r.quality, r.reasons, each)[0] for r, each in zip(results, odd, strict=True)]
    places = np.argsort(np.argsort(qualities, kind="stable")) + 1
    print(
        f"Demo, seed {seed}: {np.mean(scores >= 0.97):.1%} of {len(scores)} reach IoU 0.97; "
        f"mean {scores.mean():.3f}, least {scores.min():.3f}"
    )
    for at in np.flatnonzero(scores < 0.97):
        print(
            f"  {truths[at].path.stem} ({truths[at].label}): {scores[at]:.3f}, number {places[at]} in the queue"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kraters", type=Path)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    if arguments.kraters:
        kraters(arguments.kraters)
    demo(arguments.seed)
