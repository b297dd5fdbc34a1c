"""The cache, cancelling, limits and the command."""

import csv
import errno
import shutil
import subprocess
import sys
import time
from concurrent.futures import Executor, Future
from pickle import dumps, loads

import numpy as np
import pytest
from typer.testing import CliRunner

from shapedesk.analyses.comparing import pairs
from shapedesk.analyses.comparing.distances import distances, embed, pair_distances
from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.folders import cache_folder
from shapedesk.core.progress import Cancelled, Progress
from shapedesk.methods.waiting import patiently
from shapedesk.project import distance_cache
from shapedesk.project.distance_cache import trim_cache
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from tests.methods.shapes import blob, items_of

ITEMS = items_of([blob(seed, 60) for seed in range(20)])


@pytest.fixture(autouse=True)
def one_block_for_each_run(monkeypatch):
    monkeypatch.setattr(distance_cache, "_SECONDS_BETWEEN_WRITES", 1000)


class Counting(Executor):
    """Runs each task on a pickled copy, as another machine would, and counts the pairs."""

    pairs = 0

    def submit(self, work, batch):
        self.pairs += len(batch.first)
        outcome = Future()
        outcome.set_result(loads(dumps(work))(loads(dumps(batch))))
        return outcome


def counted(project, rows=ITEMS, columns=None, **options):
    executor = Counting()
    return distances(
        project, "srvf-closed", None, rows, columns, executor=executor, **options
    ).matrix, executor.pairs


def blocks():
    return sorted(cache_folder().glob("distances/*/*"))


def test_only_what_is_new_is_computed(empty_project):
    whole, cost = counted(empty_project)
    assert cost == 190
    renamed = [Item(f"new {item.id}", item.outline, "a class") for item in ITEMS[::-1]]
    again, cost = counted(empty_project, renamed)
    assert cost == 0
    assert (again == whole[::-1, ::-1]).all()
    assert counted(empty_project, [*ITEMS[1:], Item("corrected", blob(99))])[1] == 19
    assert counted(empty_project, items_of([blob(100), blob(101)]), ITEMS)[1] == 40
    assert counted(empty_project, [Item("unknown", blob(102)), *ITEMS[:5]], ITEMS)[1] == 20


def test_other_parameters_are_not_served_from_the_cache(empty_project):
    usual = distances(empty_project, "srvf-open", rows=ITEMS).matrix
    assert (distances(empty_project, "srvf-open", {"points": 40}, ITEMS).matrix != usual).any()
    assert (distances(empty_project, "srvf-open", {"rotation": "off"}, ITEMS).matrix == usual).all()
    assert len(blocks()) == 2


@pytest.mark.parametrize("method", ["srvf-closed", "srvf-open", "procrustes", "lddmm"])
def test_tiles_jobs_and_the_cache_leave_no_trace_in_the_numbers(empty_project, monkeypatch, method):
    expected = distances(empty_project, method, rows=ITEMS[:12], jobs=1).matrix
    shutil.rmtree(cache_folder())
    monkeypatch.setattr(pairs, "_TILE", 5)
    listed = pair_distances(empty_project, method, [(7, 2), (3, 11), (2, 7)], rows=ITEMS)
    assert (listed == expected[[7, 3, 2], [2, 11, 7]]).all()
    assert (distances(empty_project, method, None, ITEMS[4:9], ITEMS[:7]).matrix == expected[4:9, :7]).all()
    assert (distances(empty_project, method, rows=ITEMS[11::-1], jobs=3).matrix == expected[::-1, ::-1]).all()


def test_a_cancelled_run_resumes(empty_project):
    done = []

    def cancel_soon(status):
        done.append(status.done)
        if status.done >= 3:
            progress.cancel()

    progress = Progress(cancel_soon)
    with pytest.raises(Cancelled):
        counted(empty_project, progress=progress)
    assert counted(empty_project)[1] <= 190 - done[-1] < 190


def test_a_killed_run_resumes(empty_project):
    script = """
import os
from shapedesk.core.progress import Progress
from shapedesk.project import distance_cache
from shapedesk.project.edit import Collection
from shapedesk.analyses.comparing.distances import distances
from tests.methods.shapes import blob, items_of
distance_cache._SECONDS_BETWEEN_WRITES = 0
progress = Progress(lambda status: status.done >= 3 and os._exit(9))
items = items_of([blob(seed, 60) for seed in range(20)])
distances(Collection(), "srvf-closed", rows=items, progress=progress)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert counted(empty_project)[1] <= 187


def test_a_long_call_does_not_hold_up_cancelling():
    progress, finished = Progress(), []

    def long_call():
        progress.cancel()
        time.sleep(1)
        finished.append(True)

    with pytest.raises(Cancelled):
        patiently(long_call, progress)
    assert not finished


def test_a_damaged_cache_costs_only_time(empty_project):
    expected, _ = counted(empty_project)
    for damage in (b"", b"no zip at all", *range(0, 2600, 130)):
        [block] = blocks()
        content = bytearray(block.read_bytes())
        if isinstance(damage, int):
            content[damage % len(content)] ^= 0x55
        block.write_bytes(content if isinstance(damage, int) else damage)
        assert (counted(empty_project)[0] == expected).all()


def test_a_full_disk_costs_only_time(empty_project, monkeypatch):
    def fail(file, **arrays):
        file.write(b"half a block")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(np, "savez", fail)
        found, _ = counted(empty_project)
    assert blocks() == []
    assert (found == counted(empty_project)[0]).all()


def test_a_cache_folder_that_cannot_be_made_costs_only_time(empty_project, monkeypatch):
    monkeypatch.setenv("SHAPEDESK_CACHE", str(empty_project.path))
    assert counted(empty_project)[1] == counted(empty_project)[1] == 190


def test_trimming_drops_what_was_used_longest_ago_and_nothing_of_anyone_else(empty_project):
    for rows in ITEMS[:10], ITEMS[10:], ITEMS[:10]:
        counted(empty_project, rows)
        time.sleep(0.02)
    (cache_folder() / "notes.txt").write_text("mine" * 9999)
    trim_cache(blocks()[0].stat().st_size)
    assert (counted(empty_project, ITEMS[:10])[1], counted(empty_project, ITEMS[10:])[1]) == (0, 45)
    assert (cache_folder() / "notes.txt").exists()


def test_a_fitted_method_projects_new_rows_and_refits_for_new_columns(empty_project):
    fitted = embed(empty_project, "eigenshapes", rows=ITEMS)
    dropped = embed(empty_project, "eigenshapes", rows=[Item("photo", blob(99))], columns=ITEMS)
    assert dropped.space is fitted.space
    assert dropped.rows.shape == (1, fitted.columns.shape[1])
    assert embed(empty_project, "eigenshapes", rows=ITEMS[1:]).space is not fitted.space
    with pytest.raises(ShapedeskError, match="in pairs"):
        embed(empty_project, "lddmm", rows=ITEMS)


def test_a_large_embedding_matrix_is_exactly_symmetric(empty_project):
    items = items_of([blob(seed % 290, 30) for seed in range(300)])
    found, vectors = (
        distances(empty_project, "curvature", rows=items).matrix,
        embed(empty_project, "curvature", rows=items).rows,
    )
    assert (found == found.T).all()
    assert (found[0] == found[290]).all()
    np.testing.assert_allclose(found, np.linalg.norm(vectors[:, None] - vectors, axis=2), rtol=1e-6)


def test_too_large_a_matrix_is_refused(empty_project):
    with pytest.raises(ShapedeskError, match="10,001 by 10,001 objects is too large"):
        distances(empty_project, "srvf-closed", rows=ITEMS[:1] * 10_001)


def run(project, *arguments):
    return CliRunner().invoke(
        app, ["distances", str(project.path), *map(str, arguments)], catch_exceptions=False
    )


def test_the_command_writes_the_matrix_with_the_flags_given(empty_project, tmp_path):
    names = ['pot, "tall"', "=1+1", "κρατήρ %d"]
    added = [Item(name, item.outline) for name, item in zip(names, ITEMS, strict=False)]
    empty_project.apply(Edit("Import", added=(*added, Item("left out", blob(9), excluded=True))))
    result = run(
        empty_project, "--method", "procrustes", "--points", 50, "--mirror", "-o", tmp_path / "m.csv"
    )
    assert result.exit_code == 0
    header, *rows = csv.reader((tmp_path / "m.csv").read_text("utf-8").splitlines())
    assert header == ["id", names[0], "'=1+1", names[2]] == ["id", *(row[0] for row in rows)]
    expected = distances(empty_project, "procrustes", {"points": 50, "mirror": True}).matrix
    np.testing.assert_allclose(np.array([row[1:] for row in rows], float), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--points", "3"], "between 16 and 1000"),
        (["--harmonics", "5"], "srvf-closed has no parameter harmonics"),
        (["--rotation", "maybe"], "auto, on, off"),
        (["-o", "pots.shapedesk"], "name of a project"),
    ],
)
def test_the_command_refuses_what_will_not_do(empty_project, arguments, message):
    with pytest.raises(ShapedeskError, match=message):
        run(empty_project, *arguments)


def test_the_declarations_load_no_mathematics():
    script = "import sys, shapedesk.cli.writing; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
