"""Each method against a value that is known without it."""

import numpy as np
import pyefd
import pytest
import scipy.optimize
import scipy.special
import shapely
from sklearn.decomposition import PCA

from shapedesk.geometry.pose import Pose
from shapedesk.geometry.start import as_complex, as_points
from shapedesk.methods import contour_fragments, currents, curvature, eigenshapes, fourier
from shapedesk.methods.lddmm.flow import Flow
from shapedesk.methods.registry import METHODS
from shapedesk.methods.space import Components
from tests.methods.shapes import arc, blob, circle, closed, distance, ellipse, gap, matrix, opened

SQUARE = closed([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
# On a circle and a square, each walked at even speed, the points have this correlation.
CIRCLE_AND_SQUARE = 4 * np.sqrt(6) / np.pi**2


@pytest.mark.parametrize("turning", [1.0, 2.0, 3.0])
def test_srvf_open_between_a_line_and_an_arc(empty_project, turning):
    # The best warp gives the root of the mean squared cosine between the tangents.
    expected = np.arccos(np.sqrt((1 + np.sin(turning) / turning) / 2))
    assert distance(empty_project, "srvf-open", opened([0, 1]), arc(turning)) == pytest.approx(
        expected, rel=0.02
    )


def test_srvf_open_finds_a_corner_far_from_where_it_was(empty_project):
    expected = np.arccos(2 * np.sqrt(0.36 * 0.64))
    found = distance(empty_project, "srvf-open", opened([0, 36, 36 + 64j]), opened([0, 64, 64 + 36j]))
    assert found == pytest.approx(expected, rel=0.04)


def test_srvf_closed_between_rectangles(empty_project):
    # Sides go to sides, and the cosine is the sum of the roots of the products of their shares.
    expected = np.arccos(2 * np.sqrt(1 / 4 * 3 / 8) + 2 * np.sqrt(1 / 4 * 1 / 8))
    found = distance(empty_project, "srvf-closed", SQUARE, closed([0, 3, 3 + 1j, 1j]), points=400)
    assert found == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("method", ["procrustes", "eigenshapes", "fourier"])
def test_rigid_distances_between_a_circle_and_a_square(empty_project, method):
    found = distance(empty_project, method, closed(circle(720)), SQUARE, points=400)
    assert found == pytest.approx(np.sqrt(2 - 2 * CIRCLE_AND_SQUARE), rel=0.005)


def test_silhouette_measures_the_area_that_is_not_shared(empty_project):
    # A rectangle 2 by 1 has a root mean square radius of 1.5 / sqrt(3).
    rectangle = np.array([1 + 0.5j, -1 + 0.5j, -1 - 0.5j, 1 - 0.5j]) * np.sqrt(3) / 1.5
    area = (
        shapely.Polygon(as_points(rectangle))
        .symmetric_difference(shapely.Polygon(as_points(1j * rectangle)))
        .area
    )
    shapes = closed(rectangle), closed(1j * rectangle)
    # Pixels that an edge crosses count for a little less than their share.
    assert 0.9 * area < distance(empty_project, "silhouette", *shapes, rotation="off", pixels=64) ** 2 < area


def test_currents_give_the_dual_norm_of_a_circle():
    # The Green's function of order 1 is K0(r / scale) / (2 pi scale²), integrated twice round the circle.
    scale = 0.3
    expected = 2 * np.pi * scipy.special.i1(1 / scale) * scipy.special.k1(1 / scale) / scale**2
    vector = currents.currents(circle(2000)[None], True, {"mesh": 400, "order": 1, "scale": scale})
    assert (vector**2).sum() == pytest.approx(expected, rel=0.02)


def test_curvature_of_a_circle():
    angles = curvature.turning_angles(circle(1024), True, 7) * np.sqrt(7 * curvature.SLICES)
    np.testing.assert_allclose(
        angles, np.repeat(2 * np.pi / 2 ** np.arange(8.0, 1, -1), curvature.SLICES), rtol=1e-3
    )


def test_lddmm_between_landmarks_that_do_not_feel_each_other():
    # Each moves in a straight line, and stops where energy and miss balance.
    start, shifts = 10 * np.arange(9) + 0j, 0.2 * circle(9)
    flow = Flow.between(start, start + shifts, {"steps": 20, "width": 0.5, "tolerance": 0.1})
    assert flow.cost == pytest.approx(9 * 0.2**2 / (1 + 9 * 0.1**2), rel=3e-3)


def test_lddmm_finds_the_minimum_that_scipy_finds():
    start, target, width, tolerance = (
        circle(10),
        circle(10) * (1 + 0.3 * (circle(10) ** 2).real) + 0.1,
        0.6,
        0.1,
    )

    def cost(parts):
        x, p, energy = start, parts[:10] + 1j * parts[10:], None
        for _ in range(20):
            apart = x[:, None] - x
            near = np.exp(-(np.abs(apart) ** 2) / (2 * width**2))
            energy = (p.conj() @ near @ p).real if energy is None else energy
            x, p = (
                x + near @ p / 20,
                p + (near * (p[:, None] * p.conj()).real * apart).sum(axis=1) / width**2 / 20,
            )
        return energy + np.mean(np.abs(x - target) ** 2) / tolerance**2

    flow = Flow.between(start, target, {"steps": 20, "width": width, "tolerance": tolerance})
    assert flow.cost == pytest.approx(cost(np.r_[flow.momenta[0].real, flow.momenta[0].imag]), rel=1e-3)
    assert flow.cost == pytest.approx(scipy.optimize.minimize(cost, np.zeros(20)).fun, rel=0.01)
    np.testing.assert_allclose(flow.carry(start, np.array([1.0]))[0], flow.control_points[-1], atol=1e-4)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_components_are_those_of_scikit_learn(shape):
    features = np.random.default_rng(0).normal(size=shape)
    ours, theirs = Components.of(features), PCA(7).fit(features)
    np.testing.assert_allclose(ours.shares[:7], theirs.explained_variance_ratio_)
    np.testing.assert_allclose(
        np.abs(ours.scores(features, 7)), np.abs(theirs.transform(features)), atol=1e-9
    )
    assert ours.holding(0.75) == PCA(0.75).fit(features).n_components_


def test_less_variance_gives_shorter_eigenshape_distances(empty_project):
    shapes = [blob(seed) for seed in range(12)]
    whole = matrix(empty_project, "eigenshapes", shapes, variance=1.0)
    aligned = eigenshapes.aligned_coordinates(shapes, METHODS["eigenshapes"].settings())
    np.testing.assert_allclose(whole, np.linalg.norm(aligned[:, None] - aligned, axis=(2, 3)), atol=1e-6)
    assert (
        0.75
        <= (matrix(empty_project, "eigenshapes", shapes, variance=0.75) ** 2).sum() / (whole**2).sum()
        < 0.9
    )


def test_fourier_coefficients_are_those_of_pyefd():
    shapes, settings = [blob(0), blob(1)], METHODS["fourier"].settings()
    ours = fourier.coefficients(shapes, settings)
    for mine, points in zip(
        ours, eigenshapes.aligned_coordinates(shapes, settings) * np.sqrt(200), strict=True
    ):
        np.testing.assert_allclose(
            mine, pyefd.elliptic_fourier_descriptors(np.r_[points, points[:1]], 20), atol=2e-3
        )
        assert np.abs(as_complex(fourier.outline_from(mine) - points)).max() < 0.05
    assert fourier.harmonic_power(fourier.coefficients([closed(circle())], settings))[0, 0] == pytest.approx(
        1
    )


@pytest.mark.parametrize("method", ["eigenshapes", "fourier", "silhouette"])
def test_scores_lead_back_to_their_shape(method):
    shapes = [ellipse(ratio) for ratio in (0.4, 0.5, 0.6, 0.7)]
    space = METHODS[method].code.fit(shapes, METHODS[method].settings(pose=Pose(upright=True)))
    assert gap(space.shape_at(space.scores[0]), shapes[0]) < 0.04 < gap(space.shape_at([]), shapes[0])


@pytest.mark.parametrize("length", range(7))
def test_the_pieces_of_a_circle_turn_evenly_and_lie_square_to_the_centre(length):
    pieces = contour_fragments.pieces_of(circle(1024), True, length).view(np.complex64)
    turning = 2 * np.pi * 2.0 ** (length - 7)
    np.testing.assert_allclose(np.angle(pieces[:, :8]) - (np.arange(8) - 3.5) * turning / 8, 0, atol=1e-4)
    np.testing.assert_allclose(pieces[:, 8], -1j * (1 + np.cos(turning / 2)) / 2, atol=1e-4)


def test_the_nearest_piece_is_that_which_scipy_finds():
    from scipy.spatial.distance import cdist

    settings = METHODS["contour-fragments"].settings({"prototypes": 40})
    prototypes = contour_fragments._prototypes([blob(0), blob(1)], settings)
    (curve,) = contour_fragments._faces(blob(2), settings)
    rows = contour_fragments._rows([blob(2)], prototypes, settings).reshape(7, 40)
    for length, (row, weights, theirs) in enumerate(zip(rows, *prototypes, strict=True)):
        mine = contour_fragments.pieces_of(curve, True, length) * weights
        nearest = cdist(mine, theirs.T[:40], "sqeuclidean").min(axis=0)
        np.testing.assert_allclose(np.exp(row) - contour_fragments._NEAR, nearest, rtol=1e-4, atol=1e-6)
