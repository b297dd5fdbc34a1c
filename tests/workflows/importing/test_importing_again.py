"""A project's later life: mended files and a second season."""

import shutil

import numpy as np
import pytest
from PIL import Image

from shapedesk.extraction.recipe import Recipe
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.columns import remove_column, set_cells
from shapedesk.workflows.correcting.scale import scale_by_bar, scale_by_size
from shapedesk.workflows.export import export_outlines
from shapedesk.workflows.labels import rename
from shapedesk.workflows.measurements import measurements
from shapedesk.workflows.reconnect import reconnect
from shapedesk.workflows.tracing import corrected
from tests.files import (
    bring,
    cells,
    conflicts,
    labels,
    lobed,
    long_rows,
    photograph,
    project_of,
    table,
    write,
)


def test_a_mended_catalogue_changes_only_what_was_mended(project, tmp_path):
    project.apply(set_cells(project, "b", "site", "Thebes"))
    project.apply(rename(project, ["jar"], "Storage jar"))
    report = bring(project, table(tmp_path / "finds.csv", "id,class,site / a,JAR,Athens / b,jar,Sparta"))
    assert [(each.id, each.what, each.old, each.new) for each in report.changes] == [
        ("a", "site", "Atens", "Athens")
    ]
    assert not report.conflicts
    assert cells(project, "site") == {"a": "Athens", "b": "Thebes"}
    assert set(labels(project).values()) == {"Storage jar"}


@pytest.mark.parametrize(("keep", "site"), [("mine", "Thebes"), ("theirs", "Argos")])
def test_a_conflict_is_listed_until_it_is_settled(project, tmp_path, keep, site):
    project.apply(set_cells(project, "b", "site", "Thebes"))
    file = table(tmp_path / "finds.csv", "id,class,site / a,jar,Atens / b,jar,Argos")
    for _ in range(2):
        assert conflicts(bring(project, file)) == [("b", "site", "Thebes", "Argos")]
        assert cells(project, "site")["b"] == "Thebes"
    bring(project, file, keep=keep)
    assert not bring(project, file).conflicts
    assert cells(project, "site")["b"] == site


def test_an_emptied_cell_takes_back_only_the_files_own_word(project, tmp_path):
    bring(project, table(tmp_path / "more.csv", "id,site / b,Argos"))
    assert not bring(project, table(tmp_path / "finds.csv", "id,class,site / a,jar, / b,jar,")).conflicts
    assert cells(project, "site") == {"a": None, "b": "Argos"}


def test_what_the_user_removed_stays_removed_until_it_is_asked_for(project, tmp_path):
    project.apply(remove_column(project, "site"))
    project.apply(Edit("Remove", removed=("a",)))
    report = bring(project, tmp_path / "shapes.csv", tmp_path / "finds.csv")
    assert ([item.id for item in report.merge.removed], cells(project, "site")) == (["a"], {"b": None})
    assert bring(project, tmp_path / "shapes.csv", restore=True).added == ["a"]


def test_an_import_that_was_undone_can_be_made_again(tmp_path, empty_project):
    other = project_of(tmp_path, "ab", "other")
    empty_project.apply(empty_project.apply(Edit("Import", added=tuple(other.items.values()))).undo)
    assert bring(empty_project, tmp_path / "shapes.csv").added == ["a", "b"]


def test_an_old_catalogue_does_not_take_back_a_newer_one(project, tmp_path):
    bring(project, table(tmp_path / "fix.csv", "id,site / a,Athens"))
    assert not bring(project, tmp_path / "finds.csv").changes
    assert not bring(project, shutil.copy(tmp_path / "finds.csv", tmp_path / "finds (1).csv")).changes
    edited = table(tmp_path / "old copy.csv", "id,class,site / a,jar,Atens / b,jar,Argos")
    assert conflicts(bring(project, edited)) == [("a", "site", "Athens", "Atens")]
    assert cells(project, "site") == {"a": "Athens", "b": "Argos"}


def test_a_dry_run_lists_what_the_import_then_does_and_stores_nothing(project, tmp_path):
    files = [
        table(tmp_path / "finds.csv", "id,class,site / a,cup,Atens / c,jug,"),
        photograph(tmp_path / "c.png"),
    ]
    before = project.path.read_bytes()
    foreseen = [
        (*line.cells, line.outcome) for line in bring(project, *files, dry_run=True, vessel=True).lines
    ]
    assert project.path.read_bytes() == before and not project.vessel
    assert ("a", "class", "jar", "cup", "finds.csv", "changed") in foreseen
    assert ("c", "object", "", "jug", "c.png", "added") in foreseen
    assert [(*line.cells, line.outcome) for line in bring(project, *files, vessel=True).lines] == foreseen


def test_answers_and_chosen_columns_hold_for_the_next_import(project, tmp_path):
    file = table(tmp_path / "more.csv", "id;form;type;weight / a;cup;x;1,200 / b;jug;y;950")
    bring(project, file, label_column="form", decimal="point")
    assert not bring(project, table(file, "id;form;type;weight / a;cup;x;1,300 / b;bowl;y;950")).skipped
    assert (labels(project), cells(project, "weight")["a"]) == ({"a": "cup", "b": "bowl"}, "1300")


@pytest.fixture
def seasons(tmp_path, empty_project):
    for seed, name in enumerate(["2023/IMG_1", "2023/IMG_2", "2024/IMG_1"]):
        photograph(tmp_path / f"{name}.png", seed=seed)
    bring(empty_project, tmp_path / "2023", table(tmp_path / "2023.csv", "id,class / IMG_1,jar / IMG_2,jar"))
    return empty_project


SECOND_SEASON = {"IMG_1": "jar", "IMG_2": "jar", "2024/IMG_1": "cup"}


def test_rows_go_to_the_photographs_that_came_with_them(seasons, tmp_path):
    # The second season's IMG_2 was never photographed, so its row must not go to the first season's.
    bring(seasons, tmp_path / "2024", table(tmp_path / "2024.csv", "id,class / IMG_1,cup / IMG_2,cup"))
    assert labels(seasons) == SECOND_SEASON
    assert not bring(seasons, table(tmp_path / "2023.csv", "id,class / IMG_1,jug / IMG_2,jar")).skipped
    assert labels(seasons) == {**SECOND_SEASON, "IMG_1": "jug"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2024/list.csv", "id,class / IMG_1,cup"),
        ("list.csv", "id,season,class / IMG_1,2023,jar / IMG_1,2024,cup"),
        ("list.csv", "file,class / 2024/IMG_1.png,cup"),
        ("list.csv", "id,class / IMG_1,jar / 2024/IMG_1,cup"),
    ],
)
def test_a_catalogue_that_shows_which_folder_it_means_needs_no_question(seasons, tmp_path, name, text):
    bring(seasons, tmp_path / "2024")
    assert not bring(seasons, table(tmp_path / name, text)).skipped
    assert labels(seasons) == SECOND_SEASON


@pytest.mark.parametrize(
    ("name", "cell"), [("list.csv", "IMG_1"), ("list.csv", "img_1.PNG"), ("2023.csv", "IMG_1")]
)
def test_a_row_that_fits_two_folders_is_asked_about(seasons, tmp_path, name, cell):
    bring(seasons, tmp_path / "2024")
    before, file = dict(seasons.items), table(tmp_path / name, f"id,class / {cell},cup")
    (question,) = bring(seasons, file).questions
    assert (question.option, [each.value for each in question.choices]) == ("objects_from", ["2023", "2024"])
    assert seasons.items == before
    bring(seasons, file, objects_from="2024")
    assert labels(seasons) == SECOND_SEASON


def test_two_tables_of_outlines_with_the_same_ids_are_told_apart_too(project, tmp_path):
    second = write(tmp_path / "second.csv", [["id", "class", "x", "y"], *long_rows({"a": ("", lobed(5))})])
    bring(project, second, table(tmp_path / "second finds.csv", "id,class / a,cup"))
    assert labels(project) == {"a": "jar", "b": "jar", "second/a": "cup"}
    assert bring(project, table(tmp_path / "third.csv", "id,site / a,Argos")).questions


def test_scales_go_to_the_photographs_that_came_with_them(seasons, tmp_path):
    bring(seasons, table(tmp_path / "2024" / "scales.tps", "LM=0 / IMAGE=IMG_1.png / SCALE=0.5").parent)
    assert [item.scale for item in seasons.items.values()] == [None, None, 0.5]


@pytest.mark.parametrize("is_found_first", [False, True])
@pytest.mark.parametrize(("old", "new"), [("jar", "cup"), ("jar/north", "cup/north")])
def test_a_moved_photograph_takes_its_new_class(tmp_path, empty_project, is_found_first, old, new):
    file = photograph(tmp_path / "finds" / old / "a.png")
    stays = [
        photograph(tmp_path / "finds" / each / f"{seed}.png", seed=seed)
        for seed, each in enumerate((old, new), 1)
    ]
    bring(empty_project, tmp_path / "finds")
    file.rename(stays[1].with_name("a.png"))
    if is_found_first:
        reconnect(empty_project)
    bring(empty_project, tmp_path / "finds")
    assert labels(empty_project) == {"1": "jar", "2": "cup", "a": "cup"}


def test_a_move_does_not_replace_a_catalogues_class(tmp_path, empty_project):
    file = photograph(tmp_path / "finds" / "jar" / "a.png")
    bring(empty_project, tmp_path / "finds", table(tmp_path / "finds.csv", "id,class / a,hydria"))
    file.parent.rename(tmp_path / "finds" / "cup")
    for _ in range(2):
        assert conflicts(bring(empty_project, tmp_path / "finds")) == [("a", "class", "hydria", "cup")]


def height(project, id):
    return measurements(project.items[id])["height"]


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.resize((100, 80), Image.Resampling.LANCZOS),
        lambda image: image.resize((600, 480)),
        lambda image: image.crop((20, 0, 190, 160)),
    ],
)
def test_a_resized_or_cropped_photograph_keeps_its_true_size(tmp_path, empty_project, change):
    bring(empty_project, file := photograph(tmp_path / "a.png"))
    empty_project.apply(scale_by_bar(empty_project, "a", 100, 5, "cm"))
    before = height(empty_project, "a")
    change(Image.open(file)).save(file)
    assert not bring(empty_project, file).conflicts
    assert empty_project.items["a"].photo.width == Image.open(file).width
    assert height(empty_project, "a") == pytest.approx(before, rel=0.02)


def test_a_scale_that_cannot_be_carried_over_is_a_conflict_and_then_goes(tmp_path, empty_project):
    bring(empty_project, file := photograph(tmp_path / "a.png"))
    empty_project.apply(scale_by_bar(empty_project, "a", 100, 5, "cm"))
    before = empty_project.items["a"]
    Image.open(file).crop((20, 0, 190, 160)).resize((340, 320)).save(file)
    assert [each.what for each in bring(empty_project, file, overwrite=True).conflicts] == [
        "outline and scale"
    ]
    assert (empty_project.items["a"].outline, empty_project.items["a"].scale) == (before.outline, 0.05)
    bring(empty_project, file, keep="theirs")
    assert (empty_project.items["a"].photo.width, empty_project.items["a"].scale) == (340, None)


def test_a_scale_for_the_new_pixels_is_not_put_on_the_old_outline(tmp_path, empty_project):
    bring(empty_project, file := photograph(tmp_path / "a.png"))
    Image.open(file).resize((400, 320)).save(file)
    scales = table(tmp_path / "scales.tps", "LM=0 / IMAGE=a.png / SCALE=0.5")
    assert "another size" in bring(empty_project, scales).skipped[0]
    assert empty_project.items["a"].scale is None
    assert not bring(empty_project, file, scales).skipped
    assert (empty_project.items["a"].photo.width, empty_project.items["a"].scale) == (400, 0.5)


def tps(path, size, scale):
    points = (lobed() + 2) * size
    return write(
        path,
        [["LM=60"], *([repr(x), repr(y)] for x, y in points.tolist()), ["ID=a"], [f"SCALE={scale}"]],
        " ",
    )


def test_a_mended_scale_is_taken_and_stays_with_its_own_coordinates(tmp_path, empty_project):
    true_height = np.ptp(lobed()[:, 1]) * 5
    bring(empty_project, file := tps(tmp_path / "a.tps", 100, 0.5), unit="cm")
    for size, scale in ((100, 0.05), (200, 0.025)):
        bring(empty_project, tps(file, size, scale))
        assert (height(empty_project, "a"), empty_project.items["a"].unit) == (
            pytest.approx(true_height),
            "cm",
        )
    empty_project.apply(Edit("Flip", {"a": corrected(empty_project.items["a"].outline, Recipe(flip=True))}))
    assert [each.what for each in bring(empty_project, tps(file, 400, 0.0125)).conflicts] == [
        "outline and scale"
    ]
    assert height(empty_project, "a") == pytest.approx(true_height)


def test_a_scale_set_by_hand_follows_coordinates_that_are_saved_in_another_unit(tmp_path, empty_project):
    def saved(size):
        return write(tmp_path / "a.csv", [["id", "class", "x", "y"], *long_rows({"a": ("", lobed() * size)})])

    bring(empty_project, saved(1))
    empty_project.apply(scale_by_size(empty_project, {"a": 30}, "cm"))
    assert bring(empty_project, saved(25.4)).updated == {"a"}
    assert height(empty_project, "a") == pytest.approx(30)


def test_a_converted_scale_is_still_the_users(tmp_path, empty_project):
    bring(empty_project, file := tps(tmp_path / "a.tps", 100, "NA"))
    empty_project.apply(scale_by_size(empty_project, {"a": 30}, "cm"))
    for _ in range(2):
        assert not bring(empty_project, tps(file, 200, "NA")).conflicts
        assert height(empty_project, "a") == pytest.approx(30)
    assert [each.what for each in bring(empty_project, tps(file, 200, 0.5)).conflicts] == ["scale"]


def test_the_columns_of_a_mended_outline_table_are_taken(tmp_path, empty_project):
    def saved(*facts):
        rows = [[id, label, *facts[1:], x, y] for id, label, x, y in long_rows({"a": (facts[0], lobed())})]
        return write(tmp_path / "a.csv", [["id", "class", "site", "weight", "x", "y"], *rows])

    bring(empty_project, saved("jar", "Atens", "12"))
    bring(empty_project, saved("cup", "Athens", ""))
    assert (labels(empty_project), empty_project.items["a"].columns) == ({"a": "cup"}, {"site": "Athens"})


def test_exported_outlines_do_not_bring_back_an_old_class(project, tmp_path):
    export_outlines(project, tmp_path / "out.csv")
    bring(project, table(tmp_path / "fix.csv", "id,class / a,cup"))
    bring(project, tmp_path / "out.csv")
    assert labels(project) == {"a": "cup", "b": "jar"}


def test_an_object_that_is_edited_while_the_changes_are_on_show_is_left_alone(project, tmp_path):
    report = bring(
        project, file := table(tmp_path / "finds.csv", "id,site / a,Athens / b,Argos"), dry_run=True
    )
    other = Project.open(project.path)
    other.apply(set_cells(other, "a", "site", "Thebes"))
    report.store(project)
    assert cells(project, "site") == {"a": "Thebes", "b": "Argos"}
    assert [each.split()[0] for each in report.skipped] == ["a"]
    assert conflicts(bring(project, file)) == [("a", "site", "Thebes", "Athens")]


def test_a_renamed_version_of_a_table_mends_its_objects_and_a_namesake_from_another_season_does_not(
    tmp_path, empty_project
):
    def saved(name, *seeds):
        objects = {id: ("", lobed(3, seed)) for id, seed in zip("abc", seeds, strict=True)}
        return write(tmp_path / name, [["id", "class", "x", "y"], *long_rows(objects)])

    bring(empty_project, first := saved("2023/pots.csv", 1, 2, 3))
    assert bring(empty_project, saved("mended.csv", 1, 2, 4)).updated == {"c"}
    first.unlink()
    assert bring(empty_project, saved("2024/pots.csv", 5, 6, 7)).added == ["pots/a", "pots/b", "pots/c"]


def test_a_catalogue_that_is_named_beside_its_own_folder_is_taken(tmp_path, empty_project):
    photograph(tmp_path / "finds" / "a.png")
    bring(empty_project, tmp_path / "finds", table(tmp_path / "finds" / "list.csv", "id,class / a,jar"))
    assert labels(empty_project) == {"a": "jar"}
