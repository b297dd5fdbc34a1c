"""Asking the model for the outlines of a project that was imported without it."""

from dataclasses import replace

import numpy as np
import pytest
from shapely import Point, box
from typer.testing import CliRunner

from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.extraction.pipeline import Picture
from shapedesk.extraction.recipe import Bridge, Mode, Recipe
from shapedesk.formats.images import read_image
from shapedesk.project.edit import Edit
from shapedesk.project.item import Review
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.batch import plan_settings
from shapedesk.workflows.correcting.gestures import without_hand_work
from shapedesk.workflows.correcting.mending import mend, mendable
from shapedesk.workflows.correcting.prompts import answered, with_box, with_click
from tests.files import bring
from tests.pots import LEAF, POT, draw, on_clutter, overlap


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def project(empty_project, tmp_path):
    on_clutter(tmp_path / "finds" / "leaf.png")
    draw(tmp_path / "finds" / "silhouette.png", POT)
    bring(empty_project, tmp_path / "finds")
    empty_project.apply(Edit.of("Doubt", ["silhouette"], quality=0.1))
    assert overlap(empty_project.items["leaf"], LEAF) < 0.9
    return empty_project


def test_only_poor_unreviewed_photographs_are_counted_and_that_needs_no_model(project):
    assert mendable(project) == ["leaf"]
    assert "would probably mend 1 poor outline" in run("review", project.path).output
    with pytest.raises(ShapedeskError, match="not installed"):
        mend(project, ["leaf"])
    assert "needs the model" in plan_settings(project, ["leaf"], {"mode": Mode.LEARNED}).problems[0]
    project.apply(Edit.of("Accept", ["leaf"], review=Review.ACCEPTED))
    assert mendable(project) == []


@pytest.mark.parametrize("options", [["--mend"], ["leaf", "--mode", "learned"]])
def test_the_command_mends_what_was_imported_before_the_model_came(project, request, options):
    request.getfixturevalue("network")
    before = project.items["silhouette"]
    assert run("correct", project.path, *options).exit_code == 0
    after = Project.open(project.path)
    assert overlap(after.items["leaf"], LEAF) > 0.95 and mendable(after) == []
    assert after.items["silhouette"].revision == before.revision
    recipe = recipe_of(after.items["leaf"])
    assert without_hand_work(replace(recipe, flip=True), False, False) == recipe


def test_work_stays_only_where_its_stretch_of_edge_does(network, tmp_path):
    picture, ring = (
        Picture(read_image(draw(tmp_path / "leaf.png", LEAF))),
        np.array(box(88, 20, 312, 260).exterior.coords),
    )
    kept, lost = (
        ((200.0, 260.0), (250.0, 270.0), (312.0, 180.0)),
        ((100.0, 20.0), (200.0, 30.0), (300.0, 20.0)),
    )
    before = Recipe(redrawn=(kept, lost), bridges=(Bridge(lost),), drawn=lost, rotation=20, pick=(200, 40))
    after = answered(picture, with_click(before, (200, 180), False, ring), ring)
    assert (after.redrawn, after.bridges, after.drawn, after.rotation) == ((kept,), (), (), 20)
    assert after.mode == Mode.LEARNED and LEAF.contains(Point(after.pick))


def test_a_box_grows_to_hold_a_click_and_a_new_one_drops_the_clicks_outside_it():
    ring = np.array(LEAF.exterior.coords)
    recipe = with_click(with_box(Recipe(), np.array([(50, 90), (10, 20)])), (70, 30), False, ring)
    assert recipe.box == (10, 20, 70, 90)
    assert with_box(recipe, np.array([(0, 0), (60, 60)])).clicks == ()
