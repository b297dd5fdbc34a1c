import numpy as np
import pytest

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.outline import Outline, mirrored
from shapedesk.geometry.pose import Pose
from shapedesk.geometry.start import as_complex
from shapedesk.methods.means import karcher_mean, linear_mean, tangent_space
from shapedesk.methods.morphs import morph
from tests.methods.shapes import (
    arc,
    blob,
    closed,
    curve_of,
    distance,
    ellipse,
    gap,
    matrix,
    moved,
    opened,
    vase,
)

ELASTIC = [("elastic-closed", "srvf-closed"), ("elastic-open", "srvf-open")]


def lopsidedness(points):
    """How far a closed shape is from its own mirror image about the vertical, in radii."""
    return gap(points, mirrored(Outline.of(points)))


@pytest.mark.parametrize(("path", "method"), ELASTIC)
@pytest.mark.parametrize("seed", range(4))
def test_an_elastic_morph_is_a_geodesic(empty_project, path, method, seed):
    first, second = blob(seed), blob(seed + 10)
    found = morph(first, second, path, 5)
    assert gap(found.frames[0], first) < 0.01
    assert gap(found.frames[-1], second, found.turn) < 0.01
    assert found.distance == pytest.approx(distance(empty_project, method, first, second), rel=1e-6)
    assert found.step_lengths.sum() == pytest.approx(found.distance, rel=0.05)
    # Measured again from the frames alone.
    curves = as_complex(found.frames)
    sides = np.diff(curves, append=curves[:, :1]) if found.closed else np.diff(curves)
    srvfs = sides / np.sqrt(np.abs(sides) * np.abs(sides).sum(axis=1, keepdims=True))
    steps = np.arccos((srvfs[1:] * srvfs[:-1].conj()).real.sum(axis=1))
    assert steps.max() < 1.07 * steps.min()
    assert steps.sum() == pytest.approx(found.distance, rel=0.06)


def test_every_step_of_a_closed_morph_closes():
    curves = as_complex(morph(blob(0), vase(0.5, 0.4), steps=7).frames)
    assert (np.abs(curves[:, 0] - curves[:, -1]) <= np.abs(np.diff(curves)).max(axis=1) * 1.01).all()


@pytest.mark.parametrize("path", ["elastic-closed", "elastic-open", "lddmm", "linear"])
@pytest.mark.parametrize("upright", [True, False])
def test_symmetric_vessels_stay_symmetric(path, upright):
    found = morph(vase(0.6, 0.2), moved(vase(0.3, 0.9), first=31), path, 5, pose=Pose(upright))
    assert max(lopsidedness(frame) for frame in found.frames) < 0.01


def test_the_turn_is_reported_and_landmarks_can_forbid_it():
    shape = curve_of(blob(0))
    assert morph(blob(0), moved(blob(0), np.exp(2j))).turn == pytest.approx(-np.degrees(2))
    held = morph(closed(shape, apex=shape[0]), closed(-shape, apex=-shape[120]))
    assert abs(held.turn) < 45
    np.testing.assert_allclose(
        np.angle(as_complex(held.frames[[0, -1], 0]), deg=True), [0, held.turn], atol=15
    )


def test_a_morph_may_end_at_the_mirror_image():
    found = morph(blob(0), mirrored(blob(0)), parameters={"mirror": True})
    assert found.mirrored
    assert found.distance < 1e-6


def test_an_lddmm_morph_reports_its_miss_and_carries_a_grid():
    loose, tight = (morph(blob(0), blob(1), "lddmm", 4, {"tolerance": each}) for each in (0.3, 0.03))
    assert tight.miss < loose.miss / 3
    assert loose.miss == pytest.approx(np.sqrt(((loose.frames[-1] - loose.target) ** 2).sum(axis=1).mean()))
    assert gap(loose.target, blob(1), loose.turn) < 0.01
    np.testing.assert_allclose(loose.carry(loose.frames[0]), loose.frames)
    np.testing.assert_allclose(loose.carry([[20, 20]]), 20)


def test_linear_and_straightened_paths_join_their_outlines():
    for path, parameters, within in ("linear", {}, 0.01), ("straightening", {"points": 48}, 0.12):
        found = morph(blob(4), blob(5), path, 3, parameters)
        assert gap(found.frames[0], blob(4)) < within
        assert gap(found.frames[-1], blob(5), found.turn) < within


@pytest.mark.parametrize("path", ["elastic-closed", "elastic-open", "lddmm", "linear"])
def test_a_morph_to_itself_stands_still(path):
    found = morph(blob(0), blob(0), path, 3)
    assert found.distance < 1e-6
    np.testing.assert_allclose(found.frames[1], found.frames[0], atol=1e-6)


def test_open_curves_morph_only_along_paths_that_take_them():
    assert not morph(arc(1), arc(3), "elastic-open").closed
    assert np.isfinite(morph(opened([0, 1]), opened([1, 0]), "elastic-open").frames).all()
    with pytest.raises(ShapedeskError, match="the first outline is open"):
        morph(arc(1), arc(3))
    with pytest.raises(ShapedeskError, match="from 2 to"):
        morph(blob(0), blob(1), steps=1)


@pytest.mark.parametrize(("path", "method"), ELASTIC)
def test_the_mean_of_two_is_their_midpoint(empty_project, path, method):
    first, second = vase(0.6, 0.2), vase(0.2, 0.9)
    mean, between = karcher_mean([first, second], method), morph(first, second, path, 3)
    np.testing.assert_allclose(mean.distances, between.distance / 2, rtol=0.08)
    assert gap(between.frames[1], mean.outline) < 0.03
    assert lopsidedness(mean.outline.points) < 0.01


def test_the_mean_of_arcs_is_an_arc_between_them(empty_project):
    mean = karcher_mean([arc(1), arc(1.5), arc(2)], "srvf-open")
    assert distance(empty_project, "srvf-open", mean.outline, arc(1.5)) < 0.03
    assert mean.distances.argmin() == 1


def test_the_karcher_mean_is_more_central_than_any_member_or_the_linear_mean(empty_project):
    shapes = [blob(seed) for seed in range(8)]
    mean = karcher_mean(shapes)
    found = matrix(empty_project, "srvf-closed", [mean.outline, linear_mean(shapes).outline, *shapes])[:, 2:]
    assert (found**2).sum(axis=1).argmin() == 0
    np.testing.assert_allclose(mean.distances, found[0], rtol=0.06)
    np.testing.assert_allclose(karcher_mean(shapes[::-1]).distances[::-1], mean.distances, rtol=1e-3)


@pytest.mark.parametrize("average", [karcher_mean, linear_mean])
def test_the_mean_of_copies_is_the_shape_as_most_of_them_lie(average):
    copies = [
        moved(blob(0), np.exp(1j * angle), first=9 * number) for number, angle in enumerate((0.3, 0, -0.3))
    ]
    assert gap(average(copies).outline.points, blob(0)) < 0.02
    assert gap(average([blob(0)]).outline.points, blob(0)) < 0.02
    with pytest.raises(ShapedeskError, match="at least one"):
        average([])


def test_a_mean_keeps_the_landmarks_that_all_its_members_have():
    shapes = [
        closed(curve_of(ellipse(ratio)), apex=1, **more) for ratio, more in ((0.4, {"odd": 1j}), (0.6, {}))
    ]
    [(name, x, y)] = karcher_mean(shapes).outline.landmarks
    assert (name, x > 1, abs(y) < 0.05) == ("apex", True, True)


@pytest.mark.parametrize("method", ["srvf-closed", "srvf-open"])
def test_tangent_pca_finds_the_one_way_in_which_shapes_vary(empty_project, method):
    shapes = [vase(belly, 0.4) for belly in np.linspace(0.2, 0.7, 6)]
    space = tangent_space(shapes, method)
    assert space.components.shares[0] > 0.85
    assert abs(np.corrcoef(space.scores[:, 0], range(6))[0, 1]) > 0.98
    apart = np.linalg.norm(space.scores[0] - space.scores[-1])
    assert apart == pytest.approx(distance(empty_project, method, shapes[0], shapes[-1]), rel=0.12)
    assert gap(space.shape_at(space.scores[-1]), shapes[-1]) < 0.07
    np.testing.assert_allclose(space.project(shapes[:2]), space.vectors[:2])
