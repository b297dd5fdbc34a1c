import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from shapedesk.geometry.measurements import measure, unit_for
from shapedesk.geometry.outline import Outline
from tests.scenes import vessel


@given(st.floats(0.5, 9), st.floats(0.5, 9), st.floats(9, 30), st.floats(0.01, 100))
def test_a_bucket_measures_as_a_frustum(foot, rim, height, scale):
    bucket = Outline.of(np.array([(-foot, 0), (foot, 0), (rim, height), (-rim, height)]) + 50)
    foot, rim, height = foot * scale, rim * scale, height * scale
    assert measure(bucket, True, scale) == pytest.approx(
        {
            "height": height,
            "width": 2 * max(foot, rim),
            "area": (foot + rim) * height,
            "perimeter": 2 * (foot + rim + np.hypot(height, rim - foot)),
            "rim_diameter": 2 * rim,
            "foot_diameter": 2 * foot,
            "greatest_diameter": 2 * max(foot, rim),
            "volume": np.pi * height / 3 * (foot**2 + foot * rim + rim**2),
        },
        rel=0.01,
        abs=0.005 * height,
    )


def test_a_ball_has_its_volume_and_a_narrow_foot():
    found = measure(Outline.of(shapely.Point(3, 4).buffer(2, 200).exterior.coords), vessel=True)
    assert found["volume"] == pytest.approx(4 / 3 * np.pi * 8, rel=1e-3)
    assert found["foot_diameter"] < 0.25 * found["greatest_diameter"]


@pytest.mark.parametrize("elevation", [0, 0.12, 0.3])
@pytest.mark.parametrize(
    ("name", "rim", "foot"),
    [("krater", 410, 200), ("jar", 230, 160), ("goblet", 450, 240), ("stepped foot", 420, 250)],
)
def test_rim_and_foot_are_measured_when_they_show_as_arcs(name, rim, foot, elevation):
    found = measure(Outline.of(vessel(name, elevation=elevation)[1].exterior.coords), vessel=True)
    assert (found["rim_diameter"], found["foot_diameter"]) == pytest.approx((rim, foot), rel=0.03)


def test_only_what_applies_is_measured():
    corner = [(0, 0), (3, 0), (3, 4)]
    assert measure(Outline.of(corner, closed=False), vessel=True) == {"height": 4, "width": 3, "perimeter": 7}
    assert measure(Outline.of(corner)) == {"height": 4, "width": 3, "area": 6, "perimeter": 12}
    assert [unit_for(name, "cm") for name in ("height", "area", "volume")] == ["cm", "cm²", "cm³"]
