import functools
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapedesk.analyses.comparing.distances import distances
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.methods.elastic.dynamic_programming import MOVES
from shapedesk.methods.elastic.matching import between, prepare
from shapedesk.methods.elastic.srvf import polygon_of, project_to_closed, srvf_of
from shapedesk.methods.elastic.warping import CurvePairs, Round, improved, running_sums
from shapedesk.methods.registry import METHODS
from tests.methods.shapes import (
    arc,
    blob,
    closed,
    curve_of,
    distance,
    ellipse,
    items_of,
    matrix,
    moved,
    opened,
    vase,
)


@given(st.integers(0, 9999), st.integers(1, 6), st.sets(st.integers(1, 23), max_size=2))
def test_the_programme_finds_the_best_path(seed, reach, pins):
    srvfs = srvf_of(np.random.default_rng(seed).normal(size=(2, 24, 2)) @ [1, 1j])

    def gain(row, column, a, b):
        return (srvfs[0, row - a : row].sum() * srvfs[1, column - b : column].sum().conj()).real / np.sqrt(
            a * b
        )

    @functools.cache
    def best(row, column, only=None):
        if row == column == 0:
            return 0
        if abs(column - row) > reach or (row in pins and column != row):
            return -9
        if only and abs(only[row] - (column - row)) > 1e-4:
            return -9
        moves = [
            (a, b) for a, b in MOVES if a <= row and b <= column and not pins & {*range(row - a + 1, row)}
        ]
        return max((best(row - a, column - b, only) + gain(row, column, a, b) for a, b in moves), default=-9)

    pinned = np.isin(np.arange(25)[:, None], [0, *pins, 24]).astype(np.int16)
    pairs, first = (
        CurvePairs(running_sums(srvfs), np.array([[0], [1]], np.int32), pinned, False),
        np.array([0]),
    )
    leads, _ = improved(pairs, first, np.zeros((2, 1), np.float32), first, Round(24, reach, 0, smooth=False))
    assert best(24, 24, tuple(leads[:, 0])) == pytest.approx(best(24, 24), abs=2e-3)


def test_a_distance_does_not_depend_on_the_pairs_beside_it():
    settings = METHODS["srvf-closed"].settings()
    curves = [prepare(blob(seed), settings, True) for seed in range(10)]
    pairs = np.array(np.triu_indices(10, 1))
    alone = [between(curves, *pair[:, None], settings)[0] for pair in pairs.T]
    assert between(curves, *pairs, settings).tolist() == alone


def test_the_distances_are_the_same_at_the_other_vector_width(tmp_path):
    script = """
from shapedesk.methods import simd
simd.WIDTH = {8: 16, 16: 8}[simd.WIDTH]
from tests.methods.elastic.test_elastic import some_distances
print(some_distances())
"""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert printed.stdout.strip() == str(some_distances()), printed.stderr


def some_distances():
    settings = METHODS["srvf-closed"].settings()
    curves = [prepare(blob(seed), settings, True) for seed in range(12)]
    return between(curves, *np.triu_indices(12, 1), settings).tolist()


@given(st.integers(0, 9999))
def test_closing_up_closes_and_keeps_the_length(seed):
    corners = polygon_of(project_to_closed(srvf_of(np.diff(curve_of(blob(seed))[:200]))))
    assert abs(corners[-1] - corners[0]) < 1e-9
    assert np.abs(np.diff(corners)).sum() == pytest.approx(1)


def test_the_promising_start_points_do_nearly_as_well_as_all(empty_project):
    shapes, pairs = [blob(seed) for seed in range(12)], np.triu_indices(12, 1)
    quick, every = (
        matrix(empty_project, "srvf-closed", shapes, search=each)[pairs] for each in ("promising", "every")
    )
    assert (every <= quick).all()
    assert np.mean(quick < 1.03 * every) >= 0.95


@pytest.mark.parametrize(
    ("method", "engine"),
    [("srvf-open", "fdasrsf"), ("srvf-closed", "fdasrsf"), ("srvf-closed", "path-straightening")],
)
def test_the_engines_agree(method, engine):
    def measured(**parameters):
        settings = METHODS[method].settings({"points": 48, **parameters})
        curves = [prepare(each, settings, method == "srvf-closed") for each in (blob(4), blob(5))]
        return between(curves, np.array([0]), np.array([1]), settings)

    assert measured(engine=engine) == pytest.approx(measured(), rel=0.15)


def test_fdasrsf_runs_in_other_processes_after_an_estimate(empty_project):
    from fdasrsf.curve_functions import elastic_distance_curve

    remarks, curves = [], [arc(1, 100), arc(3, 100)]
    found = distances(
        empty_project,
        "srvf-open",
        {"engine": "fdasrsf"},
        items_of(curves),
        None,
        Progress(on_remark=remarks.append),
        1,
    )
    directions = (
        elastic_distance_curve(*(each.points.T.copy() for each in pair), rotation=False)[0]
        for pair in (curves, curves[::-1])
    )
    assert min(abs(found.matrix[0, 1] - each) for each in directions) < 1e-5
    assert remarks[0].startswith("fdasrsf will take about 2 seconds for 1 pair.")


def test_srvf_open_cuts_at_the_top_or_at_the_landmarks(empty_project):
    shape = curve_of(blob(0))
    piece = moved(closed(shape, start=shape[200], end=shape[90]), 3, 1)
    assert distance(empty_project, "srvf-open", piece, opened(np.r_[shape[200:], shape[:91]])) < 1e-6
    pot = curve_of(vase(0.5, 0.4))
    assert distance(empty_project, "srvf-open", closed(pot), closed(pot, start=2j, end=2j)) < 1e-6
    assert distance(empty_project, "srvf-open", closed(pot), closed(pot, start=0j)) > 1


@pytest.mark.parametrize("method", ["srvf-closed", "srvf-open"])
def test_landmarks_must_correspond(empty_project, method):
    shape = curve_of(blob(0))

    def marked(**indices):
        return closed(shape, start=shape[0], **{name: shape[index] for name, index in indices.items()})

    plain = marked(tip=60, foot=150)
    assert distance(empty_project, method, plain, marked(tip=60, handle=20)) < 1e-6
    assert distance(empty_project, method, plain, marked(tip=90, foot=150)) > 0.1
    # Landmarks that cross cannot all be honoured.
    assert 0.1 < distance(empty_project, method, plain, marked(tip=150, foot=61)) < np.pi / 2
    other = marked(tip=80, foot=140)
    copy = moved(other, 7, 2j, first=50, backwards=True)
    assert distance(empty_project, method, plain, copy) == pytest.approx(
        distance(empty_project, method, plain, other)
    )


def test_a_landmark_stops_a_closed_match_from_turning(empty_project):
    shape = curve_of(ellipse(0.4))
    assert distance(empty_project, "srvf-closed", closed(shape, apex=1), closed(shape, apex=-1)) < 1e-6
    assert distance(empty_project, "srvf-closed", closed(shape, apex=1), closed(shape, apex=0.4j)) > 0.2


def test_fdasrsf_refuses_landmarks_that_it_would_ignore():
    settings = METHODS["srvf-closed"].settings({"engine": "fdasrsf"})
    curves = [prepare(closed(curve_of(blob(seed)), apex=1), settings, True) for seed in (0, 1)]
    with pytest.raises(ShapedeskError, match="landmark apex"):
        between(curves, np.array([0]), np.array([1]), settings)
