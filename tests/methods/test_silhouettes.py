"""A snapped silhouette is laid back where it came from."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from shapedesk.geometry.breaks import END_NAMES, Proposal, points_of, proposals
from shapedesk.geometry.curves import rotation_about, transformed
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.geometry.resample import path_of
from shapedesk.geometry.snapping import snap_off
from shapedesk.methods.partial import pieces
from shapedesk.methods.partial.silhouettes import Silhouettes
from tests.files import lobed
from tests.snaps import leaf, medial, overlap, true_breaks

WHOLE = [Outline.of(lobed(3, 1, 300) + 5), leaf(0, 0), leaf(1, 0, 0.8), leaf(2, 30, 0.3)]


def posed(snapped, degrees=0, flip=False):
    """A fragment moved and enlarged, with its true breaks placed, and the matrix that moved it."""
    pose = rotation_about(np.array([2.0, -1]), degrees, flip) * [[40], [40], [1]]
    ends = transformed(snapped.ends, pose)[:: -1 if flip else 1]
    marks = tuple(Landmark(name, *at) for name, at in zip(END_NAMES, ends, strict=False))
    return replace(Outline.of(transformed(snapped.outline.points, pose)), landmarks=marks), pose


def matched(fragment, references=WHOLE, scale=None, **settings):
    return Silhouettes(references, **settings).pieces(fragment, proposals(fragment)[0], scale)


def gaps(fragment, references=WHOLE, **settings):
    """How far the intact edge lies from each reference once it is placed, at most."""
    edge = fragment.points
    if fragment.closed:
        edge = np.concatenate([points_of(fragment, arc) for arc in proposals(fragment)[0].intact])
    placed = (transformed(edge, each) for each in matched(fragment, references, **settings).placements)
    lines = (shapely.LineString(path_of(each.points, each.closed)) for each in references)
    return [line.distance(shapely.points(each)).max() for line, each in zip(lines, placed, strict=True)]


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_placement_undoes_the_pose_and_the_piece_is_described_as_the_fragment_is(seed, flip):
    random = np.random.default_rng(seed)
    snapped = medial(WHOLE[1], random) if seed % 2 else snap_off(WHOLE[1], 0.35, random, jagged=True)
    fragment, pose = posed(snapped, 50 * seed, flip)
    pieces = matched(fragment, mirror=flip)
    assert pieces.distances.argmin() == 1 and gaps(fragment, mirror=flip)[1] < 0.02
    assert pieces.placements[1] @ pose == pytest.approx(np.eye(3), abs=0.1)
    for rows in pieces.descriptions:
        assert np.linalg.norm(rows[:-1] - rows[-1], axis=1).argmin() == 1


def test_a_fragment_is_neither_turned_nor_flipped_unless_that_is_allowed():
    snapped = snap_off(WHOLE[1], 0.2, np.random.default_rng(0))
    assert gaps(posed(snapped)[0], rotate=False)[1] < 0.01
    upright = matched(posed(snapped, 90)[0], rotate=False).placements
    assert np.allclose(upright[:, 0, 1], 0) and (upright[:, 0, 0] > 0).all()
    assert (np.linalg.det(matched(posed(snapped, flip=True)[0]).placements) > 0).all()


def test_the_shape_of_the_break_is_never_compared():
    smooth, jagged = (
        matched(posed(snap_off(WHOLE[1], 0.3, np.random.default_rng(2), jagged=each))[0])
        for each in (False, True)
    )
    assert jagged.distances == pytest.approx(smooth.distances, abs=0.05)


@pytest.mark.parametrize("direction", [1, -1])
def test_an_open_curve_fits_closed_and_open_references_whichever_way_it_runs(direction):
    fragment = Outline.of(points_of(WHOLE[1], (0.2, 0.7))[::direction], closed=False)
    profile = Outline.of(points_of(WHOLE[1], (0.1, 0.9)), closed=False)
    # This has the same points, but the fragment would have to run off its end and on to its start.
    parted = Outline.of(points_of(WHOLE[1], (0.451, 0.449)), closed=False)
    pieces = matched(fragment, [WHOLE[1], profile, parted], rotate=False)
    assert pieces.distances[2] > 5 * pieces.distances[:2].max()
    assert pieces.placements[:2] == pytest.approx(np.array([np.eye(3)] * 2), abs=0.03)


def test_true_size_tells_like_shapes_apart_only_if_both_sides_have_a_scale():
    fragment = posed(snap_off(WHOLE[1], 0.3, np.random.default_rng(0)))[0]
    references, scales = [WHOLE[1], WHOLE[1], WHOLE[2]], [1.0, 2.0, 2.0]
    rows = matched(fragment, references, 2 / 40, scales=scales).descriptions[-1]
    assert rows[1, -1] == pytest.approx(rows[-1, -1], abs=0.03) != rows[0, -1]
    rows = matched(fragment, references, scales=scales).descriptions[-1]
    assert rows[0] == pytest.approx(rows[1], abs=1e-4)


def test_the_references_settle_which_straight_side_is_the_break():
    corners = np.array([(0, 0), (3, 0), (3, 1), (2, 1.6), (0, 1.6)])
    fragment = Outline.of(corners)
    for number, side in enumerate((corners[[2, 3]], corners[[4, 0]])):
        tip = [(3, 1.6), (-1.5, 0.8)][number]
        whole = Outline.of(np.insert(corners, (3, 5)[number], tip, axis=0))
        true = true_breaks(fragment, side)
        rivals = [Proposal(tuple(true_breaks(fragment, each))) for each in (corners[[2, 3]], corners[[4, 0]])]
        assert overlap(Silhouettes([whole]).likeliest(fragment, rivals, np.arange(1)).breaks, true) == 1


@pytest.mark.parametrize("flip", [False, True])
def test_among_many_references_the_true_one_is_shortlisted_and_placed_as_before(monkeypatch, flip):
    references = [*(Outline.of(lobed(3 + at % 5, at, 120)) for at in range(59)), WHOLE[2]]
    fragment, _ = posed(snap_off(WHOLE[2], 0.3, np.random.default_rng(0)), 70, flip)
    every = matched(fragment, references, mirror=True)
    monkeypatch.setattr(pieces, "_PROMISING", 5)
    monkeypatch.setattr(pieces, "_SAMPLED", 5)
    some = matched(fragment, references, mirror=True)
    kept = np.isfinite(some.distances)
    assert kept.sum() <= 10 and some.distances.argmin() == every.distances.argmin() == 59
    assert some.placements[kept] == pytest.approx(every.placements[kept])
    assert np.isnan(some.descriptions[0][:-1, 0]).tolist() == (~kept).tolist()
