"""The speed and accuracy of the distances, beside fdasrsf in the same run.

    python tests/benchmarks/distances.py SOURCE [--references FILE] [--release CHECKOUT] [--only PART...]

Speeds are those of the whole `distances` command with a cold cache, writing its matrix. The rank correlation
with fdasrsf is measured only with --references. Filling that file takes about six minutes, once.
With --release, the same command is also timed in another checkout of shapedesk.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import functools
import subprocess
import tempfile
import time

import inputs
import numpy as np
import peer
from scipy.stats import spearmanr

from shapedesk.analyses.comparing.distances import distances, pair_distances
from shapedesk.methods.lddmm import distance as lddmm
from shapedesk.methods.registry import METHODS

ELASTIC = {"srvf-closed": True, "srvf-open": False}


def command(path, method, jobs, checkout=None):
    """The seconds by the clock and of processor time, with the process held to `jobs` cores."""
    with tempfile.TemporaryDirectory() as folder:
        call = [
            "distances",
            path,
            "--method",
            method,
            "--jobs",
            str(jobs),
            "-o",
            f"{folder}/matrix.csv",
        ]
        environment = {**os.environ, "SHAPEDESK_CACHE": folder}
        began = time.perf_counter(), sum(os.times()[2:4])
        pin = functools.partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:jobs])
        subprocess.run(
            [*inputs.SHAPEDESK, *call],
            cwd=checkout,
            env=environment,
            preexec_fn=pin,
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - began[0], sum(os.times()[2:4]) - began[1]


def outlines_of(project):
    return [item.outline for item in project.items.values()]


@functools.cache
def fdasrsf_seconds(project, closed):
    return peer.seconds_per_pair(outlines_of(project), closed, 4 if closed else 40)


def speed(project, arguments):
    pairs = len(project.items) * (len(project.items) - 1) // 2
    for method, closed in ELASTIC.items():
        METHODS[method].code.warm_up()
        theirs, (clock, processor) = fdasrsf_seconds(project, closed), command(project.path, method, 1)
        print(
            f"{method}: {processor:.2f} s, {processor / pairs * 1e6:.1f} us a pair; "
            f"fdasrsf {theirs * 1e3:.0f} ms a pair; {theirs * pairs / processor:,.0f} times as fast; "
            f"two cores {clock / command(project.path, method, 2)[0]:.2f} times one"
        )


def release(project, arguments):
    if not arguments.release:
        return
    with tempfile.TemporaryDirectory() as folder:
        sides = {
            None: project.path.resolve(),
            arguments.release: inputs.project_file(arguments.source, folder, arguments.release),
        }
        for method in ELASTIC:
            # By turns, and the best of three, since a first run may have to compile.
            runs = [[command(path, method, 1, side)[1] for side, path in sides.items()] for _ in range(3)]
            ours, theirs = np.min(runs, axis=0)
            print(f"{method}: {ours:.2f} s; the release {theirs:.2f} s; {theirs / ours:.2f} times as fast")


def accuracy(project, arguments):
    outlines = outlines_of(project)
    pairs = peer.seeded_pairs(len(outlines), 400)
    quick, every = (
        pair_distances(project, "srvf-closed", pairs, {"search": each}) for each in ("promising", "every")
    )
    print(
        f"srvf-closed: {np.mean(quick <= 1.03 * every):.1%} of 400 pairs are within 3% of trying every start"
    )
    for method, closed in ELASTIC.items() if arguments.references else ():
        pairs = peer.seeded_pairs(len(outlines), arguments.pairs if closed else 300)
        ours = pair_distances(project, method, pairs)
        theirs = peer.mean_of_both_directions(outlines, pairs, closed, arguments.references)
        print(
            f"{method}: rank correlation with fdasrsf {spearmanr(ours, theirs)[0]:.3f} "
            f"on {len(pairs)} pairs, median ratio {np.median(ours / theirs):.2f}"
        )


def others(project, arguments):
    for name in [name for name, method in METHODS.items() if method.embedding] + ["procrustes"]:
        METHODS[name].code  # noqa: B018 - importing is not timed
        began = time.process_time()
        distances(project, name, jobs=1)
        print(f"{name}: {time.process_time() - began:.2f} s of computing")
    outlines, settings = outlines_of(project), METHODS["lddmm"].settings()
    pairs = peer.seeded_pairs(len(outlines), 500)
    lddmm.warm_up()
    began = time.process_time()
    pair_distances(project, "lddmm", pairs, jobs=1)
    each = (time.process_time() - began) / len(pairs)
    curves = ([lddmm.prepare(outlines[index], settings) for index in pair] for pair in pairs)
    miss = np.median([flow.miss for pair in curves for flow in lddmm.flows(*pair, settings)])
    print(
        f"lddmm: {each * 1e3:.2f} ms a pair, {fdasrsf_seconds(project, True) / each:,.0f} times as fast "
        f"as a closed fdasrsf pair; median miss {miss:.3f} radii"
    )


def compilation(project, arguments):
    with tempfile.TemporaryDirectory() as folder:
        script = "from shapedesk.methods.registry import METHODS; METHODS['{}'].code.warm_up()"
        for method in ("srvf-closed", "lddmm"):
            times = []
            for _ in range(2):
                began = time.perf_counter()
                environment = {**os.environ, "NUMBA_CACHE_DIR": f"{folder}/{method}"}
                subprocess.run(
                    [inputs.SHAPEDESK[0], "-c", script.format(method)], env=environment, check=True
                )
                times.append(time.perf_counter() - began)
            print(f"{method}: ready in {times[0]:.1f} s the first time, and {times[1]:.1f} s after that")


def main():
    parts = {part.__name__: part for part in (speed, release, accuracy, others, compilation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help=inputs.HELP)
    parser.add_argument("--references", help="A JSON file in which fdasrsf's distances are kept.")
    parser.add_argument("--pairs", type=int, default=100, help="How many closed pairs fdasrsf measures.")
    parser.add_argument("--release", help="The folder of a checkout to compare the speed with.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHAPEDESK_CACHE"] = f"{folder}/cache"
        project = inputs.imported(arguments.source, folder)
        print(f"{inputs.name_of(arguments.source)}: {len(project.items)} outlines")
        for name in arguments.only:
            parts[name](project, arguments)


if __name__ == "__main__":
    main()
