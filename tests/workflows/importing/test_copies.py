"""Copies and views are one specimen, and objects that are merely alike are not."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from shapedesk.geometry.copies import copies_among, is_copy
from shapedesk.geometry.outline import Outline
from shapedesk.workflows.export import export_outlines
from shapedesk.workflows.specimens import separate, specimen_keys, view_groups
from tests.files import bring, cells, labels, lobed, long_rows, photograph, silhouette, table, write

HEADER = ["id", "class", "x", "y"]


def halved(image):
    return image.resize((image.width // 2, image.height // 2), Image.Resampling.LANCZOS)


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("a.jpg", lambda image: image),
        ("scan 7.webp", lambda image: image),
        ("small.jpg", halved),
        ("large.tif", lambda image: image.resize((700, 560)).convert("RGB")),
        ("deep.tif", lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 16)),
    ],
)
def test_a_photograph_in_another_format_or_size_is_one_specimen(tmp_path, empty_project, name, convert):
    files = [photograph(tmp_path / "first" / f"{id}.png", seed=seed) for seed, id in enumerate("abcd")]
    bring(empty_project, tmp_path / "first")
    convert(Image.open(files[0])).save(tmp_path / name)
    report = bring(empty_project, tmp_path / name)
    assert view_groups(empty_project) == [["a", *report.added]]
    assert "is a copy" in report.remarks[0]
    assert not bring(empty_project, tmp_path / name).remarks


def test_photographs_that_differ_by_under_a_pixel_or_only_in_their_paint_stay_apart(tmp_path, empty_project):
    shape = lobed(3, 0, 200) * 50
    silhouette(shape + np.array([100, 80])).save(tmp_path / "a.png")
    silhouette(shape * 1.008 + (100, 80)).save(tmp_path / "b.jpg", quality=95)
    painted = Image.open(tmp_path / "a.png")
    painted.paste(90, (96, 76, 104, 84))
    painted.save(tmp_path / "c.png")
    bring(empty_project, *tmp_path.glob("[abc].*"))
    assert not view_groups(empty_project)


def test_each_object_of_a_copied_plate_goes_with_its_own(tmp_path, empty_project):
    plate = silhouette(*(lobed(3 + n, n, 200) * 60 + (120 + 200 * n, 120) for n in range(3)), size=(640, 240))
    plate.save(tmp_path / "plate.png")
    halved(plate).save(tmp_path / "web.jpg")
    bring(empty_project, tmp_path / "plate.png", tmp_path / "web.jpg", split=True)
    assert view_groups(empty_project) == [[f"plate-{n}", f"web-{n}"] for n in (1, 2, 3)]


def test_the_same_photograph_in_two_classes_is_named(tmp_path, empty_project):
    file = photograph(tmp_path / "finds" / "jar" / "a.png")
    photograph(tmp_path / "finds" / "cup" / "b.png", 5)
    shutil.copy(file, tmp_path / "finds" / "cup" / "c.png")
    assert "cup (c) and jar (a)" in " ".join(bring(empty_project, tmp_path / "finds").remarks)
    (tmp_path / "later" / "jug").mkdir(parents=True)
    shutil.copy(file, tmp_path / "later" / "jug")
    assert "is the picture of a, which is in jar" in bring(empty_project, tmp_path / "later").remarks[0]


ROUNDINGS = {
    "six decimals": lambda points: points.round(6),
    "whole pixels": lambda points: points.round(),
    "halved and moved": lambda points: (points / 2 + 17).round(1),
    "four digits": lambda points: np.vectorize(lambda value: float(f"{value:.4g}"))(points),
    "single precision": lambda points: (points * 0.0254).astype(np.float32),
}


@given(st.integers(0, 10**6), st.sampled_from([40, 200, 1500]), st.sampled_from(list(ROUNDINGS)))
def test_rounded_coordinates_are_a_copy_and_a_slightly_different_shape_is_not(seed, count, rounding):
    points = lobed(2 + seed % 5, seed, count) * 120 + 300
    copy, alike = ROUNDINGS[rounding](points), ROUNDINGS[rounding](points * (1, 1.03))
    outlines = [Outline.of(each) for each in (points, alike, copy)]
    assert list(copies_among(outlines, [0, 1, 2])) == [(0, 2)]
    assert is_copy(outlines[2], outlines[0])


def test_small_outlines_on_a_grid_are_not_copies_for_being_alike():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    seeds = [np.c_[(20 + n / 3) * np.cos(angles), 18 * np.sin(angles)].round() for n in range(0, 30, 2)]
    assert not list(copies_among([Outline.of(each) for each in seeds], list(range(len(seeds)))))


def test_a_second_version_of_a_table_adds_nothing_under_the_same_ids(tmp_path, empty_project):
    objects = {id: ("jar", lobed(3, seed, 400) * 100) for seed, id in enumerate("abc")}
    bring(empty_project, write(tmp_path / "first.csv", [HEADER, *long_rows(objects)]))
    before = {id: item.outline for id, item in empty_project.items.items()}
    rounded = {id: (label, points.round(2)) for id, (label, points) in objects.items()}
    export_outlines(empty_project, tmp_path / "resampled.tps", 150)
    for file in (write(tmp_path / "v2.csv", [HEADER, *long_rows(rounded)]), tmp_path / "resampled.tps"):
        assert "3 outlines are copies" in bring(empty_project, file).remarks[0]
        assert not bring(empty_project, file).changes
    assert {id: item.outline for id, item in empty_project.items.items()} == before

    renamed = {f"no {id}": each for id, each in rounded.items()}
    bring(empty_project, write(tmp_path / "v3.csv", [HEADER, *long_rows(renamed)]))
    assert view_groups(empty_project) == [[id, f"no {id}"] for id in "abc"]
    empty_project.apply(separate(empty_project, ["no a"]))
    assert len(view_groups(empty_project)) == 2


def test_a_word_in_an_id_is_a_view_only_where_the_classes_allow(tmp_path, empty_project):
    classes = {
        "scraper-1": "scraper",
        "side-scraper-1": "side scraper",
        "scraper-2": "scraper",
        "side-scraper-2": "",
    }
    classes |= {
        "pot-3": "jar",
        "pot-3-top": "lid",
        "pot-4-front": "jar",
        "pot-4-back": "jar",
        "pot-4-side": "",
    }
    objects = {id: (label, lobed(3, seed)) for seed, (id, label) in enumerate(classes.items())}
    bring(empty_project, write(tmp_path / "pots.csv", [HEADER, *long_rows(objects)]))
    assert view_groups(empty_project) == [["pot-4-front", "pot-4-back", "pot-4-side"]]
    by_site = dict.fromkeys(classes, "north") | {"pot-4-back": "south"}
    assert specimen_keys(empty_project, labels=by_site)["pot-4-back"] == "pot-4-back"


def rows_with(cell, points, order=False):
    return [["a", cell, repr(x), repr(y), *[str(n)] * order] for n, (x, y) in enumerate(points.tolist())]


@pytest.mark.parametrize("order", [False, True])
@pytest.mark.parametrize(("header", "views"), [("view", ("A", "B")), ("seen from", ("front", "back"))])
def test_two_views_under_one_id_are_two_outlines_of_one_specimen(
    tmp_path, empty_project, header, views, order
):
    rows = [*rows_with(views[0], lobed(3), order), *rows_with(views[1], lobed(4), order)]
    file = write(tmp_path / "pots.csv", [["id", header, "x", "y", *["order"] * order], *rows])
    assert not bring(empty_project, file, table(tmp_path / "finds.csv", "id,class / a,jar")).skipped
    assert labels(empty_project) == {f"a-{view}": "jar" for view in views}
    assert np.array_equal(empty_project.items[f"a-{views[1]}"].outline.points, lobed(4))
    assert len(view_groups(empty_project)) == 1


def test_two_seasons_views_under_one_id_are_two_specimens(tmp_path, empty_project):
    for lobes, season in enumerate(("2023", "2024"), 3):
        rows = [*rows_with("front", lobed(lobes)), *rows_with("back", lobed(lobes, 1))]
        bring(empty_project, write(tmp_path / season / "pots.csv", [["id", "view", "x", "y"], *rows]))
    assert view_groups(empty_project) == [["a-front", "a-back"], ["pots/a-front", "pots/a-back"]]


def test_other_columns_divide_an_id_only_into_whole_outlines(tmp_path, empty_project):
    sites = [*rows_with("Argos", lobed(3)), *rows_with("Thebes", lobed(4) + 9)]
    bring(empty_project, write(tmp_path / "two.csv", [["id", "site", "x", "y"], *sites]))
    halves = [*rows_with("left", lobed(5)[:30]), *rows_with("right", lobed(5)[30:])]
    bring(empty_project, write(tmp_path / "one.csv", [["id", "side", "x", "y"], *halves]))
    assert cells(empty_project, "site") == {"a-Argos": "Argos", "a-Thebes": "Thebes", "a": None}
    assert len(empty_project.items["a"].outline.points) == 60 and not view_groups(empty_project)


def test_two_outlines_under_one_id_with_nothing_to_tell_them_apart_are_refused(tmp_path, empty_project):
    rows = [*rows_with("jar", lobed(3)), *rows_with("jar", lobed(4) * 1.1)]
    assert (
        "more than one outline" in bring(empty_project, write(tmp_path / "a.csv", [HEADER, *rows])).skipped[0]
    )
    assert not empty_project.items
