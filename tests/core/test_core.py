from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import Polygon
from threadpoolctl import threadpool_info, threadpool_limits

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel, serial_blas
from shapedesk.core.parameters import Parameter, resolve
from shapedesk.core.progress import Cancelled, Progress
from shapedesk.geometry.outline import Outline, signed_area
from shapedesk.geometry.plane import flatten
from tests.files import lobed


def test_parallel_results_come_in_order_and_stop_when_cancelled():
    progress, begun = Progress(), []
    results = in_parallel(lambda n: begun.append(n) or n * n, range(10_000), progress, jobs=3)
    assert [next(results) for _ in range(5)] == [0, 1, 4, 9, 16]
    progress.cancel()
    with pytest.raises(Cancelled):
        next(results)
    assert len(begun) < 30


@pytest.mark.parametrize("given", [{"points": 2}, {"points": 20.5}, {"points": "many"}, {"pints": 20}])
def test_a_bad_parameter_is_named(given):
    with pytest.raises(ShapedeskError, match=next(iter(given))):
        resolve([Parameter("points", "Points", "", 100, (16, 1000))], given, "a method")


@given(st.integers(2, 7), st.integers(0, 99), st.booleans(), st.floats(1e-6, 1e6))
def test_an_outline_is_anticlockwise_without_repeats_and_keeps_its_first_point(lobes, seed, backwards, size):
    points = lobed(lobes, seed)[:: -1 if backwards else 1] * size
    outline = Outline.of(np.repeat(np.r_[points, points[:1]], 2, axis=0))
    assert len(outline.points) == len(points)
    assert np.array_equal(outline.points[0], points[0])
    assert signed_area(outline.points) == pytest.approx(Polygon(points).area)


@given(st.floats(1, 359), st.floats(1, 89))
def test_strike_and_dip_follow_the_right_hand_rule(strike, dip):
    bearing, slope = np.radians([strike, dip])
    along = np.array([np.sin(bearing), np.cos(bearing), 0])
    down = np.array([np.cos(bearing) * np.cos(slope), -np.sin(bearing) * np.cos(slope), -np.sin(slope)])
    flat = flatten(lobed() @ np.array([along, down]))
    assert (flat.strike, flat.dip) == pytest.approx((strike, dip), abs=1e-6)
    assert abs(signed_area(flat.points)) == pytest.approx(signed_area(lobed()))


def test_jobs_that_overlap_leave_blas_as_they_found_it():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    np.ones(2) @ np.ones(2)
    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        before = threads()
        first.enter_context(serial_blas())
        second.enter_context(serial_blas())
        first.close()
        assert threads() == {1}
        second.close()
        assert threads() == before
