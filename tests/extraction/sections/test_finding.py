"""Sections are found in drawings whose truth is known."""

import textwrap
from dataclasses import replace

import numpy as np
import pytest
import shapely
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from shapedesk.core.errors import ShapedeskError
from shapedesk.demo.drafting import Convention
from shapedesk.demo.plates import draw_plate
from shapedesk.demo.pottery import random_pot
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.sections.finding import looks_drawn
from shapedesk.extraction.sections.morphology import dilated, line, opened
from tests.drawings import findings

SECTION = Recipe(section=True)


def plate(*pots, scan=False, bar="chequered"):
    rng = np.random.default_rng(0)
    drawn = draw_plate([(random_pot(label, rng), style) for label, style in pots], rng, 3, bar)
    return drawn.picture(scan=rng if scan else None)


def faults(page):
    return [(each.truth and each.truth.number, each.faults) for each in findings(page) if each.faults]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("fill", ["filled", "grey", "hatched", "hollow"])
def test_every_convention_gives_the_true_sizes(fill, side):
    style = Convention(fill, side, decorated=True)
    pots = [("bowl", style), ("jar", replace(style, part="rim")), ("bowl", replace(style, part="base"))]
    assert faults(plate(*pots, ("jar", replace(style, part="wall")), scan=side == "right")) == []


@pytest.mark.parametrize("breaks", ["straight", "open", "ticks"])
@pytest.mark.parametrize("fill", ["filled", "hollow"])
def test_every_kind_of_break_is_one(fill, breaks):
    parts = [("jar", Convention(fill, part=part, breaks=breaks)) for part in ("rim", "wall")]
    assert faults(plate(*parts)) == []


def test_no_diameter_is_given_where_the_drawing_shows_none():
    rim = Convention(part="rim")
    page = plate(
        ("bowl", rim), ("bowl", replace(rim, axis="none")), ("jar", replace(rim, broken_rim_line=True))
    )
    assert faults(page) == []
    assert [each.extraction.section.axis is not None for each in findings(page)] == [True, False, False]


@pytest.mark.parametrize("fill", ["filled", "grey"])
def test_a_handle_comes_off_and_stays_in_the_silhouette(fill):
    page = plate(("amphora", Convention(fill)))
    (found,) = findings(page)
    assert found.faults == []
    body, whole = (
        shapely.Polygon(each.points) for each in (found.extraction.outline, found.extraction.silhouette)
    )
    handle = found.truth.pot.handle.length * 2 * found.truth.pot.thickness / page.scale**2
    assert 2 * 0.6 * handle < whole.area - body.area < 2 * 3 * handle


def test_pieces_are_joined_along_their_dashes_and_can_be_parted():
    page = plate(("jar", Convention(in_pieces=True, axis="dash-dot")))
    assert faults(page) == []
    (recipe,) = split(picture := Picture(page.pixels), SECTION)
    assert len(recipe.pieces) == 1 and not recipe.has_hand_work
    alone = [extract(picture, replace(SECTION, pick=at)).section.part for at in (recipe.pick, *recipe.pieces)]
    assert "whole" not in alone[:1] or "whole" not in alone[1:]


def test_vessels_come_in_reading_order_and_a_crop_keeps_positions():
    page = plate(*[(label, Convention()) for label in ("bowl", "cup", "plate", "bowl", "cup")])
    picture = Picture(page.pixels)
    recipes = split(picture, SECTION)
    assert [
        pot.clay.contains(shapely.Point(each.pick)) for pot, each in zip(page.pots, recipes, strict=True)
    ] == [True] * 5
    whole = extract(picture, recipes[3])
    cropped = extract(picture, replace(recipes[3], crop=tuple(np.add(whole.frame, (-20, -20, 20, 20)))))
    assert np.array(cropped.axis) == pytest.approx(np.array(whole.axis), abs=0.6)
    with pytest.raises(ShapedeskError, match="no section here"):
        extract(picture, replace(SECTION, pick=(3, 3)))


def test_a_bare_section_of_a_type_series_is_whole():
    ring = np.array(random_pot("bowl", np.random.default_rng(0)).clay.exterior.coords) * (-70, -70) + (
        800,
        700,
    )
    image = Image.new("L", (900, 900), 255)
    ImageDraw.Draw(image).line(ring.ravel().tolist(), 0, 3)
    found = extract(Picture(np.asarray(image)), SECTION)
    assert (found.section.part, found.section.axis) == ("whole", pytest.approx(800, abs=2))


@pytest.mark.parametrize("font", ["DejaVu Serif", "STIXGeneral:italic", "DejaVu Sans:bold"])
def test_a_scanned_page_of_text_and_tables_holds_none(font):
    image = Image.new("L", (1300, 1500), 255)
    pen, letters = ImageDraw.Draw(image), ImageFont.truetype(findfont(font), 32)
    pen.text((100, 40), "I", 0, ImageFont.truetype(findfont(font), 80))
    words = "Seven bowls (layer 3) have a rolled rim of 14 cm, and Jar 1 is illustrated opposite. " * 9
    pen.multiline_text((100, 180), textwrap.fill(words, 55), 0, letters, spacing=14)
    for y in range(1000, 1400, 80):
        pen.rectangle((100, y, 1200, y + 80), outline=0, width=2)
        pen.text((130, y + 20), "1          ( 7 )          /", 0, letters)
    pen.rectangle((1170, 1000, 1200, 1400), 170, 0, 2)  # a shaded column
    pen.rectangle((0, 0, 25, 1500), 30)
    assert split(Picture(np.asarray(image)), SECTION) == []
    assert split(Picture(np.full((300, 200), 255, np.uint8)), SECTION) == []


@pytest.mark.parametrize(("stances", "tone"), [(4, 0), (2, 0), (4, 150)], ids=["rims", "walls too", "grey"])
def test_small_sherds_above_a_long_caption_are_no_letters(stances, tone):
    image = Image.new("L", (1300, 900), 255)
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(findfont("DejaVu Serif"), 32)
    words = "Rims from the second layer of the northern trench, at a third of their size. " * 4
    pen.multiline_text((100, 500), textwrap.fill(words, 55), 0, font, spacing=14)
    sherds = [
        shapely.LineString([(x, 200), (x + 3, 225), (x + 14, 255)]).buffer(8) for x in range(200, 1000, 220)
    ]
    for at, sherd in enumerate(sherds):
        pen.polygon(list(sherd.exterior.coords), tone, 0, 2)
        if at < stances:
            pen.line([(sherd.bounds[0] + 8, 193), (sherd.bounds[0] + 90, 193)], 0, 2)
    picks = [
        shapely.Point(each.pick[0], 900 - each.pick[1]) for each in split(Picture(np.asarray(image)), SECTION)
    ]
    assert [sherd.contains(pick) for sherd, pick in zip(sherds, picks, strict=True)] == [True] * 4


@pytest.mark.parametrize("backdrop", [(250, 250, 250), (40, 110, 60)])
def test_photographs_of_cut_sherds_give_sections_without_an_axis(backdrop):
    image = Image.new("RGB", (900, 600), backdrop)
    for x in (200, 550):
        wall = shapely.LineString([(x, 120), (x + 40, 250), (x + 110, 380), (x + 200, 520)]).buffer(22)
        sherd = wall - shapely.Polygon([(x + 100, 480), (x + 260, 400), (x + 300, 600), (x + 100, 600)])
        ImageDraw.Draw(image).polygon(list(sherd.exterior.coords), (190, 110, 70))
    grain = np.random.default_rng(0).normal(0, 4, (600, 900, 1))
    picture = Picture((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))
    sections = [extract(picture, each).section for each in split(picture, SECTION)]
    assert [(each.part, each.axis) for each in sections] == [("rim", None)] * 2
    assert not looks_drawn(picture)
    assert looks_drawn(Picture(plate(("cup", Convention())).pixels))


@pytest.mark.parametrize("seed", range(5))
def test_morphology_is_scipys(seed):
    rng = np.random.default_rng(seed)
    mask, size = ndimage.gaussian_filter(rng.normal(size=(60, 80)), 2) > 0, int(rng.integers(2, 9))
    square = line(size, 0, 1) + line(size, 1, 0)
    assert (opened(mask, square) == ndimage.binary_opening(mask, np.ones((size, size)))).all()
    assert (dilated(mask, size) == ndimage.maximum_filter(mask, 2 * size + 1, mode="constant")).all()
