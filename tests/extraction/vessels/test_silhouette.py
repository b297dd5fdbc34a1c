from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import Polygon, affinity

from shapedesk.demo.drafting import Convention
from shapedesk.demo.plates import draw_plate
from shapedesk.demo.pottery import random_pot
from shapedesk.extraction.pipeline import Picture, correct, extract, split
from shapedesk.extraction.recipe import Bridge, Cut, Recipe, Stroke, as_path
from shapedesk.geometry.outline import Outline
from tests.extraction.vessels.test_handles import VESSEL, pictured
from tests.scenes import HANDLED, overlap, vessel


def miss(points, truth):
    """The furthest that a ring strays from a shape's outer edge, as a share of its size."""
    ring = Polygon(points).exterior
    return shapely.hausdorff_distance(ring, truth.exterior, densify=0.25) / np.sqrt(truth.area)


def corrected(shape, **work):
    """The extraction of bare coordinates, and its silhouette laid back over them."""
    found = correct(Outline.of(shape.exterior.coords), replace(VESSEL, **work))
    return found, found.to_photo(found.silhouette.points)


@pytest.mark.parametrize("name", [*HANDLED, "jar"])
def test_the_silhouette_is_the_whole_vessel_stood_upright(name):
    shape = vessel(name, -9)[0]
    picture, truth = pictured(shape, shape)
    found = extract(picture, VESSEL)
    assert miss(found.to_photo(found.silhouette.points), truth) < 0.012
    upright, traced = Polygon(vessel(name)[0].exterior), Polygon(found.silhouette.points)
    shift = np.subtract(traced.centroid.coords[0], upright.centroid.coords[0])
    assert overlap(traced, affinity.translate(upright, *shift)) > 0.98


def test_only_a_vessel_has_one():
    assert extract(pictured(*vessel("mug"))[0], Recipe()).silhouette is None


def test_it_is_flipped_and_turned_with_the_outline():
    shape = vessel("mug")[0]
    found, laid_back = corrected(shape, flip=True, rotation=90)
    assert miss(laid_back, shape) < 0.005
    # The handle was on the right, so a flip and a quarter turn put it below.
    assert found.silhouette.points[:, 1].min() < found.outline.points[:, 1].min() - 100


@pytest.mark.parametrize(
    ("extra", "work"),
    [
        (shapely.box(-150, -60, 150, 1), {"cuts": (Cut((-200, 2), (200, 2)),)}),
        (shapely.box(-60, 490, 60, 560), {"cuts": (Cut((-100, 501), (100, 501)),)}),
        (shapely.box(-20, -60, 20, 1), {"bridges": (Bridge(((-30, 0), (0, 0), (30, 0))),)}),
        (shapely.box(-10, -60, 10, 1), {"strokes": (Stroke(((0, -20), (0, -70)), 20, erase=True),)}),
        (shapely.box(-20, -60, 20, 1), {"redrawn": (((-40, 0), (0, 0), (40, 0)),)}),
    ],
    ids=["stand", "lid", "bridged prop", "erased prop", "redrawn foot"],
)
def test_what_is_no_handle_stays_off(extra, work):
    shape = vessel("stamnos")[0]
    assert miss(corrected(shape | extra, **work)[1], shape) < 0.025


def test_a_handle_that_is_cut_off_stays_on():
    shape, body = vessel("mug")
    found, laid_back = corrected(shape, cuts=(Cut((210, 0), (210, 500)),))
    assert overlap(found.overlay, body) > 0.97
    assert miss(laid_back, shape) < 0.005


@pytest.mark.parametrize("inwards", [-8, 8])
def test_a_handle_stays_on_a_wall_that_is_redrawn_under_it(inwards):
    shape, body = vessel("stamnos")
    wall = np.array(
        sorted(((x, y) for x, y in body.exterior.coords if x > 0 and 200 < y < 380), key=lambda p: p[1])
    )
    wall[:, 0] -= inwards * np.sin(np.linspace(0, 3.14, len(wall))) ** 0.3
    laid_back = corrected(shape, redrawn=(as_path(wall),))[1]
    assert miss(laid_back, shape) < 0.03
    assert Polygon(laid_back).area - shape.area == pytest.approx(-150 * inwards, rel=0.5)


def test_any_hand_work_leaves_a_silhouette_round_the_contour():
    rng = np.random.default_rng(0)
    for name in [*HANDLED] * 2:
        shape = vessel(name)[0]
        edge = np.array(shape.exterior.segmentize(5).coords)
        near = [edge[(rng.integers(len(edge)) + np.array([0, 15, 30])) % len(edge)] for _ in range(3)]
        cut, bridge, redrawn = (as_path(each + rng.normal(0, 8, (3, 2))) for each in near)
        found, laid_back = corrected(
            shape, cuts=(Cut(*cut[::2]),), bridges=(Bridge(bridge),), redrawn=(redrawn,)
        )
        body = Polygon(found.contour)
        assert (body - Polygon(laid_back).buffer(1)).area < 0.001 * body.area


def test_a_section_drawing_has_its_handles_on_both_sides():
    rng = np.random.default_rng(1)
    page = draw_plate([(random_pot("amphora", rng), Convention())], rng, 4).picture()
    picture = Picture(page.pixels)
    found = extract(picture, split(picture, VESSEL)[0])
    beyond = (Polygon(found.silhouette.points) - Polygon(found.outline.points)).buffer(-2)
    left, right = sorted(beyond.geoms, key=lambda each: each.centroid.x)
    middle = Polygon(found.outline.points).centroid.x
    assert overlap(affinity.scale(left, -1, 1, origin=(middle, 0)), right) > 0.9
