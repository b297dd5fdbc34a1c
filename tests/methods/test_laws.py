"""The laws of a distance, run on every method."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedesk.analyses.comparing.distances import can_compare, distances, pair_distances
from shapedesk.core.errors import ShapedeskError
from shapedesk.methods.registry import METHODS
from shapedesk.project.edit import Collection
from tests.methods.shapes import (
    arc,
    blob,
    circle,
    closed,
    curve_of,
    ellipse,
    items_of,
    matrix,
    moved,
    opened,
    turned_over,
    vase,
)

every_method = pytest.mark.parametrize("method", METHODS)
PROJECT = Collection()
EITHER_FACE = Collection(settings={"either_face": True})
UPRIGHT = Collection(settings={"upright": True})

ORDINARY = [blob(0), blob(1), blob(2)]
# Shapes whose start point, axis or best overlay is a tie, or very nearly one.
AWKWARD = [
    closed(circle(360)),
    ellipse(0.5),
    closed([0, 1, 1 + 1j, 1j]),
    closed([0, 3, 3 + 1j, 1j]),
    closed(circle(3)),
    closed(circle(250) * (1 + 0.3 * (circle(250) ** 5).real)),
    closed(curve_of(ellipse(0.3)) * (1 + 1e-6 * circle().real)),
    vase(0.5, 0.4),
    vase(0.2, 1.0),
]
SHAPES = ORDINARY + AWKWARD
CURVES = [arc(1), arc(3), opened([0, 1]), opened([0, 1, 1 + 2j]), opened(curve_of(blob(3))[:150])]
MARKED = [
    closed(curve, start=curve[10], notch=curve[70], end=curve[200])
    for curve in map(curve_of, [*ORDINARY, blob(3)])
]


def rotation(method, value):
    return {"rotation": value} if "rotation" in METHODS[method].settings() else {}


def assert_same(method, before, after, within=1e-4, **parameters):
    expected = matrix(PROJECT, method, before, **parameters)
    np.testing.assert_allclose(
        matrix(PROJECT, method, after, **parameters), expected, atol=within * expected.max()
    )


@every_method
def test_a_matrix_is_symmetric_and_zero_only_between_twins(method):
    found = matrix(PROJECT, method, [*ORDINARY, blob(0), vase(0.5, 0.4)])
    assert (found == found.T).all()
    twins = np.eye(5, dtype=bool)
    twins[0, 3] = twins[3, 0] = True
    assert (found[twins] == 0).all()
    assert (found[~twins] > 0.01).all()


@every_method
@pytest.mark.parametrize("turning", ["on", "off"])
def test_position_size_first_point_and_direction_do_not_matter(method, turning):
    changed = [
        moved(shape, 10.0 ** (number - 5), 10.0 ** (number - 4) * (3 - 7j), 37 * number + 1, number % 2 == 0)
        for number, shape in enumerate(SHAPES)
    ]
    assert_same(method, SHAPES, changed, **rotation(method, turning))


@every_method
def test_rotation_does_not_matter_where_it_is_on(method):
    turned = [moved(shape, np.exp(0.9j * (number + 1)), first=11) for number, shape in enumerate(SHAPES)]
    assert_same(method, SHAPES, turned, **rotation(method, "on"))


@every_method
@pytest.mark.parametrize("turning", ["on", "off"])
def test_rounding_does_not_decide_a_tie(method, turning):
    turn = np.exp(1j) if turning == "on" else 1
    saved = [closed(curve_of(moved(shape, 77.7 * turn, 0.123, 5)).round(5)) for shape in SHAPES]
    assert_same(method, SHAPES, saved, within=0.01, **rotation(method, turning))


@every_method
def test_the_order_of_the_objects_does_not_matter(method):
    expected = matrix(PROJECT, method, SHAPES)
    np.testing.assert_allclose(matrix(PROJECT, method, SHAPES[::-1])[::-1, ::-1], expected, atol=1e-6)


@every_method
def test_points_added_along_the_sides_do_not_matter(method):
    def halved(shape):
        curve = curve_of(shape)
        return closed(np.column_stack([curve, (curve + np.roll(curve, -1)) / 2]).ravel())

    polygons = [closed([0, 3, 2 + 1j, 1.5j]), closed([0, 2, 2 + 2j, 1 + 1j, 3j]), closed([0, 4, 1 + 1j])]
    assert_same(method, polygons, [halved(each) for each in polygons])


@every_method
@settings(max_examples=6)
@given(st.integers(0, 999), st.floats(0, 6.3), st.integers(0, 239))
def test_a_rounded_copy_is_as_good_as_the_original(method, seed, angle, first):
    shape = blob(seed)
    copy = closed(curve_of(moved(shape, 500 * np.exp(1j * angle), 900, first)).round(4))
    found = matrix(PROJECT, method, [shape, copy, blob(1000), blob(1001)], **rotation(method, "on"))
    assert found[0, 1] < 1e-3 * found[0, 2]
    np.testing.assert_allclose(found[1, 2:], found[0, 2:], rtol=0.01)


@pytest.mark.parametrize("method", [name for name in METHODS if rotation(name, "on")])
def test_an_upright_project_is_not_rotated(method):
    shapes = items_of([vase(0.5, 0.4), moved(vase(0.5, 0.4), -1), vase(0.48, 0.4)])
    upright = distances(UPRIGHT, method, rows=shapes).matrix
    assert upright[0, 1] > 3 * upright[0, 2]
    assert distances(UPRIGHT, method, {"rotation": "on"}, shapes).matrix[0, 1] < 1e-4


@every_method
@pytest.mark.parametrize("turning", ["on", "off"])
@pytest.mark.parametrize("kind", ["closed", "marked", "open"])
def test_the_face_does_not_matter_where_either_may_be_up(method, turning, kind):
    shapes = {"closed": [*ORDINARY, *AWKWARD[1::3]], "marked": MARKED, "open": CURVES}[kind]
    if not can_compare(method, items_of(shapes)):
        return
    mixed = [turned_over(shape) if number % 2 else shape for number, shape in enumerate(shapes)]
    expected, found = (
        distances(EITHER_FACE, method, rotation(method, turning), items_of(each)).matrix
        for each in (shapes, mixed)
    )
    np.testing.assert_allclose(found, expected, atol=1e-4 * expected.max())


@every_method
def test_mirror_images_match_if_the_parameter_or_else_the_project_says_so(method):
    curves = [opened(curve_of(blob(3))[:150])] if method == "curvature" else [blob(0)]
    pair = items_of([*curves, turned_over(*curves)])
    assert distances(PROJECT, method, rows=pair).matrix[0, 1] > 0.05
    assert distances(PROJECT, method, {"mirror": True}, pair).matrix[0, 1] < 1e-3
    assert distances(EITHER_FACE, method, rows=pair).matrix[0, 1] < 1e-3
    assert distances(EITHER_FACE, method, {"mirror": False}, pair).matrix[0, 1] > 0.05


@every_method
def test_open_curves_keep_their_direction_or_are_refused(method):
    assert can_compare(method, items_of(CURVES)) == METHODS[method].takes_open
    if not METHODS[method].takes_open:
        with pytest.raises(ShapedeskError, match="cannot take open curves, and shape 0 is open"):
            matrix(PROJECT, method, CURVES)
        return
    turned = [moved(curve, 3 * np.exp(1j * number), 5) for number, curve in enumerate(CURVES)]
    assert_same(method, CURVES, turned, **rotation(method, "on"))
    assert (
        matrix(PROJECT, method, [arc(3), moved(arc(3), backwards=True)], **rotation(method, "on"))[0, 1] > 0.1
    )


@pytest.mark.parametrize("method", [name for name, each in METHODS.items() if each.takes_open])
def test_open_and_closed_are_compared_or_refused(method):
    if METHODS[method].mixes_open_and_closed:
        assert matrix(PROJECT, method, [blob(0), arc(1)])[0, 1] > 0.1
    else:
        with pytest.raises(ShapedeskError, match="shape 1 is open while shape 0 is closed"):
            matrix(PROJECT, method, [blob(0), arc(1)])


@every_method
def test_rows_columns_and_listed_pairs_agree_with_the_whole(method):
    items = items_of([*ORDINARY, vase(0.5, 0.4)])
    whole = distances(PROJECT, method, rows=items).matrix
    copies = items_of([moved(item.outline, 2) for item in items[2:0:-1]])
    np.testing.assert_allclose(
        distances(PROJECT, method, rows=copies, columns=items).matrix, whole[2:0:-1], atol=1e-5
    )
    listed = pair_distances(PROJECT, method, [(3, 0), (1, 1), (0, 3), (1, 2)], rows=items)
    np.testing.assert_allclose(listed, whole[[3, 1, 0, 1], [0, 1, 3, 2]], rtol=1e-6)


@every_method
def test_no_objects_and_one_object(method):
    assert matrix(PROJECT, method, []).shape == (0, 0)
    assert matrix(PROJECT, method, [blob(0)]).tolist() == [[0]]
    assert matrix(PROJECT, method, [blob(0), blob(0)]).tolist() == [[0, 0], [0, 0]]


@every_method
def test_every_parameter_works_at_its_bounds(method):
    sliver = closed([0, 1, 0.5 + 1e-7j])
    for parameter in METHODS[method].parameters:
        for value in parameter.bounds or ():
            assert np.isfinite(matrix(PROJECT, method, [blob(0), sliver], **{parameter.name: value})).all()


@every_method
@settings(max_examples=10)
@given(st.integers(0, 9999))
def test_scribbles_have_a_finite_distance(method, seed):
    random = np.random.default_rng(seed)
    scribbles = [closed(random.normal(size=(random.integers(3, 60), 2)) @ [1, 1j]) for _ in range(3)]
    assert np.isfinite(matrix(PROJECT, method, scribbles)).all()
