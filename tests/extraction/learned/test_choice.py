"""The model on synthetic photographs whose truth is known: what it finds, and when it is asked."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image
from shapely import affinity

from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.learned.choice import chosen, chosen_again
from shapedesk.extraction.learned.prompting import prompted
from shapedesk.extraction.pipeline import Picture, extract
from shapedesk.extraction.recipe import Click, Mode, Recipe, Stroke
from shapedesk.extraction.result import POOR_QUALITY
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.importing import page_tracing
from shapedesk.workflows.lone_picture import read_photograph
from tests.extraction.test_segmenters import error, on_soil, roughly, toothed, traced
from tests.files import bring
from tests.scenes import JAR, Scene, body, hard_photographs, overlap, pebble, silhouette

LEAF = toothed()
IMPORT = """
import sys, shapedesk
project = shapedesk.Project.open(sys.argv[1], create=True)
print(len(shapedesk.import_files(project, sys.argv[2:]).added), "onnxruntime" in sys.modules)
"""


def test_without_the_model_nothing_changes_and_a_click_says_why():
    picture = on_soil(LEAF)
    assert chosen(picture, Recipe()) == Recipe()
    with pytest.raises(ShapedeskError, match="not installed"):
        prompted(picture, Recipe(clicks=(Click((450.0, 350.0)),)))


def test_without_the_model_a_changed_picture_keeps_a_region_only_if_it_fits():
    recipe = roughly(LEAF)
    assert chosen_again(on_soil(LEAF, (60, 170, 70)), recipe) == recipe
    moved = Scene((235,) * 3, (900, 700)).add(pebble((300, 300), 120), (150, 90, 50))
    assert chosen_again(Picture(moved.pixels()), recipe) == Recipe()


def test_an_import_takes_the_model_among_clutter_and_needs_it_no_more(
    network, empty_project, tmp_path, monkeypatch
):
    picture, file = on_soil(LEAF), tmp_path / "leaf.png"
    Image.fromarray(picture.pixels).save(file)
    bring(empty_project, file)
    item = empty_project.item("leaf")
    recipe = recipe_of(item)
    assert (recipe.mode, recipe.has_hand_work) == (Mode.LEARNED, False)
    assert error(shapely.Polygon(item.overlay), LEAF) < 0.7  # the teeth are ten pixels deep
    assert item.quality > POOR_QUALITY
    assert read_photograph(empty_project, file, False).outline == item.outline
    monkeypatch.setenv("SHAPEDESK_MODEL", str(tmp_path))
    assert extract(picture, recipe).outline == item.outline


def test_silhouettes_and_clear_photographs_never_load_the_model(network, tmp_path):
    Image.fromarray(silhouette(pebble((40, 200), 150), (480, 400))).save(tmp_path / "cut off.png")
    Image.fromarray(hard_photographs()["shell on black cloth"][0]()).save(tmp_path / "shell.png")
    command = [sys.executable, "-c", IMPORT, tmp_path / "p.shapedesk", *tmp_path.glob("*.png")]
    assert subprocess.check_output(command, text=True) == "2 False\n"


def test_hand_work_and_settings_are_never_overruled(network):
    picture = on_soil(LEAF)
    stroke = Stroke(((1.0, 1.0),), 3.0)
    for recipe in (
        Recipe(mode=Mode.PLAIN),
        Recipe(threshold=90),
        Recipe(by_hand=("mode",)),
        Recipe(strokes=(stroke,)),
    ):
        assert chosen(picture, recipe) == recipe


def test_a_blank_photograph_gets_no_object(network):
    assert chosen(Picture(Scene((200, 190, 170), top=(150, 140, 130)).pixels()), Recipe()) == Recipe()


def test_a_pot_that_runs_out_of_the_frame_does_not_lose_to_its_figure(network):
    jar = affinity.translate(affinity.scale(body(JAR), 380, 380, origin=(0, 0)), 240, -40)
    scene = Scene((150, 150, 152)).add(jar, (25, 22, 20), 2).add(pebble((240, 170), 45), (200, 120, 60), 4)
    picture = Picture(scene.pixels())
    assert error(traced(picture, chosen(picture, Recipe())), jar & shapely.box(0, 0, 480, 400)) < 1


def test_a_hand_loses_to_what_it_holds(network):
    flake = pebble((240, 220), 55, 1, 1.3)
    hand = shapely.Point(240, 220).buffer(130) | shapely.box(170, -9, 310, 200)
    scene = Scene((235,) * 3).add(hand, (220, 165, 135), 2).shadow(flake, 0.3).add(flake, (70, 75, 80), 6)
    picture = Picture(scene.pixels())
    assert error(traced(picture, chosen(picture, Recipe())), flake) < 1


def test_a_click_or_a_box_says_which_object_even_within_a_crop(network):
    large, small = pebble((230, 350), 150), pebble((700, 480), 35, 1)
    picture = on_soil(large | small)
    click = Recipe(clicks=(Click((700.0, 480.0)),))
    for recipe in click, Recipe(box=small.bounds), replace(click, crop=(500, 300, 900, 700)):
        found = extract(picture, prompted(picture, recipe)).outline.points
        assert overlap(found, np.array(small.exterior.coords)) > 0.95
    assert error(traced(picture, prompted(picture, Recipe())), large) < 1


def test_processes_ask_the_model_as_threads_do(network, empty_project, tmp_path, monkeypatch):
    picture = on_soil(LEAF)
    Image.fromarray(picture.pixels).save(tmp_path / "leaf.png")
    monkeypatch.setattr(page_tracing, "_workers", lambda *_: (2, True))
    bring(empty_project, tmp_path / "leaf.png")
    assert recipe_of(empty_project.item("leaf")) == chosen(picture, Recipe()) != Recipe()
