from dataclasses import replace

import numpy as np
import pytest
import shapely

from shapedesk.demo.pottery import POT_TYPES
from shapedesk.geometry.curves import rotation_about, transformed
from shapedesk.geometry.section import Section
from shapedesk.geometry.sherds import cut
from shapedesk.methods.partial import pieces
from shapedesk.methods.partial.describing import POINTS, _angles
from shapedesk.methods.partial.profiles import WallProfile
from shapedesk.methods.partial.sherds import SherdMatcher
from tests.sherds_answered import vessel

WHOLES = [vessel(label, number).section for label in POT_TYPES for number in range(2)]
ALL = np.ones(len(WHOLES), bool)
PIECES = [(0, 0.3), (0.1, 0.55), (0.55, 1)]


def matcher(centimetres=1.0, both_faces=True):
    return SherdMatcher([WallProfile.of_section(each, centimetres, both_faces) for each in WHOLES])


def moved(section, matrix, has_axis=True):
    faces = (transformed(face.points, matrix) for face in (section.outer, section.inner))
    axis = transformed([section.axis, 0], matrix)[0] if has_axis else None
    outwards = section.outwards * int(np.sign(np.linalg.det(matrix)))
    return Section.of(*faces, outwards, axis, section.has_lip, section.has_base)


def stray(sherd, placement, whole):
    """How far the sherd's outer face lies from the vessel's, in centimetres."""
    points = shapely.points(transformed(sherd.outer.points, placement))
    return shapely.distance(points, shapely.LineString(whole.outer.points)).max()


@pytest.mark.parametrize("piece", PIECES)
@pytest.mark.parametrize("row", range(0, len(WHOLES), 2))
def test_a_sherd_on_the_other_side_and_in_another_unit_lies_where_it_was_cut(row, piece):
    sherd = moved(cut(WHOLES[row], *piece), np.array([[-10, 0, 700], [0, 10, -33], [0, 0, 1]]))
    found = matcher().pieces(WallProfile.of_section(sherd, 0.1, True), ALL)
    assert found.used == ("both faces", "stance", "radius", "true size")
    assert found.distances[row] < 0.05
    assert stray(sherd, found.placements[row], WHOLES[row]) < 0.25


@pytest.mark.parametrize("seed", range(6))
def test_the_frame_of_a_drawing_changes_nothing(seed):
    random = np.random.default_rng(seed)
    sherd, size = cut(WHOLES[2 * seed], *PIECES[seed % 3], 2, 1.03), random.uniform(0.1, 50)
    matrix = np.array([[-size, 0, random.normal(0, 900)], [0, size, random.normal(0, 900)], [0, 0, 1]])
    first = matcher().pieces(WallProfile.of_section(sherd, 1.0, True), ALL)
    second = matcher().pieces(WallProfile.of_section(moved(sherd, matrix), 1 / size, True), ALL)
    assert np.median(np.abs(second.distances / first.distances - 1)) < 0.01
    assert second.distances.argmin() == first.distances.argmin()


@pytest.mark.parametrize("size", [0.01, 300])
def test_without_true_sizes_any_size_fits(size):
    sherd = moved(cut(WHOLES[6], 0, 0.4), np.diag([size, size, 1]))
    found = matcher(None).pieces(WallProfile.of_section(sherd, None, True), ALL)
    assert found.used == ("both faces", "stance", "radius")
    assert found.distances.argmin() == 6
    assert stray(sherd, found.placements[6], WHOLES[6]) < 0.25


@pytest.mark.parametrize("degrees", [80, 200])
@pytest.mark.parametrize("inside_out", [False, True])
def test_a_photographed_rim_may_lie_anyhow(degrees, inside_out):
    lying = moved(cut(WHOLES[6], 0, 0.4), rotation_about(np.zeros(2), degrees), has_axis=False)
    faces = lying.outer.points, lying.inner.points
    sherd = Section.of(*faces[::-1], -1, None, True, False) if inside_out else lying
    found = matcher().pieces(WallProfile.of_section(sherd, 1.0, True), ALL)
    assert found.used == ("both faces", "true size")
    assert stray(lying, found.placements[6], WHOLES[6]) < 0.25


def test_a_drawn_rim_without_an_axis_keeps_its_stance():
    sherd = replace(WallProfile.of_section(cut(WHOLES[8], 0, 0.3, 3), 1.0, True), has_radius=False)
    assert matcher().pieces(sherd, ALL).used == ("both faces", "stance", "true size")


@pytest.mark.parametrize("row", [2, 8, 10])
def test_a_rim_lies_on_the_outline_of_its_vessel(row):
    seen = SherdMatcher([WallProfile.of_outline(each.outline, 1.0) for each in WHOLES])
    sherd = cut(WHOLES[row], 0, 0.35)
    found = seen.pieces(WallProfile.of_section(sherd, 1.0, False), ALL)
    assert found.used[0] == "the outer face"
    assert found.distances.argmin() // 2 == row // 2
    assert stray(sherd, found.placements[row], WHOLES[row]) < 0.3


def test_sherds_are_compared_over_the_part_that_both_keep():
    pieces = [cut(each, 0, (0.15, 0.5)[row % 2]) for row, each in enumerate(WHOLES)]
    pieces[0] = cut(WHOLES[0], 0.6, 1)
    typed = SherdMatcher([WallProfile.of_section(each, 1.0, True) for each in pieces])
    sherd = cut(WHOLES[6], 0, 0.4)
    found = typed.pieces(WallProfile.of_section(sherd, 1.0, True), ALL)
    assert np.isinf(found.distances[0])
    assert found.distances.argmin() == 6
    assert stray(sherd, found.placements[6], WHOLES[6]) < 0.4
    assert np.isnan(found.descriptions[-1][6]).all() and np.isfinite(found.descriptions[0][6]).all()
    assert typed.pieces(WallProfile.of_section(cut(WHOLES[2], 0.6, 1), 1.0, True), ALL) is None


def test_turning_and_direction_on_a_circle():
    step = 0.04
    arc = np.exp(1j * (step * np.arange(POINTS) - 3)).astype(np.complex64)
    turning, directions = _angles(arc[None, None], False)
    assert turning[0, :, 0, POINTS // 2] == pytest.approx(step * np.array([1, 2, 4]), abs=0.01)
    assert 2 * np.pi * (directions[0, 0] - 0.5) == pytest.approx(np.angle(np.diff(arc)), abs=0.01)


def test_among_many_references_only_the_best_fits_and_a_sample_are_described(monkeypatch):
    sherd = WallProfile.of_section(cut(WHOLES[2], 0, 0.3), 1.0, True)
    every = matcher().pieces(sherd, ALL)
    monkeypatch.setattr(pieces, "_PROMISING", 2)
    monkeypatch.setattr(pieces, "_SAMPLED", 1)
    some = matcher().pieces(sherd, ALL)
    kept = np.flatnonzero(np.isfinite(some.distances))
    assert (
        set(kept) == {0, *every.distances.argsort()[:2]} and (some.distances == every.distances)[kept].all()
    )
    assert np.flatnonzero(~np.isnan(some.descriptions[0][:-1, 0])).tolist() == kept.tolist()
