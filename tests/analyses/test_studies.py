import csv
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapedesk
from shapedesk.analyses.framework.selection import select
from shapedesk.cli.app import main
from shapedesk.core.errors import ShapedeskError
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Part, Review
from shapedesk.project.project import Project
from shapedesk.project.study import Condition, Study, save_study, show_study
from tests.flowers import flower, flowers, project_with
from tests.vases import holding, vases

CELLS = {
    "a": {"Site": "Ur", "height (cm)": "12", "found": "2019-03-04", "class": "x"},
    "b": {"Site": "UR ", "height (cm)": "9.5", "found": "2020-01-01"},
    "c": {"Site": "Kish, east", "height (cm)": "110 mm", "found": "2019-12-31"},
    "d": {"Site": "Nippur", "height (cm)": "broken"},
    "e": {"Site": "?"},
}


@pytest.fixture(scope="module")
def catalogued(tmp_path_factory):
    items = [
        flower(id, 3, at, "Jar" if at < 2 else None, columns=cells)
        for at, (id, cells) in enumerate(CELLS.items())
    ]
    items[3] = replace(items[3], part=Part.FRAGMENT, review=Review.ACCEPTED)
    return project_with(
        tmp_path_factory.mktemp("filters"), [*items, flower("out", 3, 9, "Jar", excluded=True)]
    )


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["site=ur"], "ab"),
        ([" SITE == Ur, nippur "], "abd"),
        (["site=Kish, east"], "c"),
        (['site="Kish, east",Ur'], "abc"),
        (["site!=Ur"], "cde"),
        (["site="], "e"),
        (["height (cm)>10"], "ac"),
        (["height (cm)<=9,5"], "b"),
        (["height (cm)<115 mm"], "bc"),
        (["found<2020"], "ac"),
        (["found<=2019"], "ac"),
        (["found>4 March 2019"], "bc"),
        (["found=31.12.2019"], "c"),
        (["Class=jar", "height (cm)>10"], "a"),
        (["class="], "cde"),
        (["class (catalogue)=x"], "a"),
        (["status=accepted"], "d"),
        (["status!=fragment,flagged"], "abce"),
        (["id=a,e"], "ae"),
    ],
)
def test_conditions_as_people_type_them(catalogued, where, ids):
    assert "".join(select(catalogued, where=where).items) == ids


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("site", "no condition"),
        ("place=Ur", "no catalogue column called place"),
        ("site!=Urr", "No object has Urr"),
        ("site=Ur,Kish", "No object has Kish"),
        ("site>3", "no numbers"),
        ("class>3", "needs a column of numbers"),
        ("height (cm)>tall", "needs a column of numbers"),
        ("height (cm)>3 kg", "no numbers"),
        ("found>03/04/2019", "2019-04-03 or 2019-03-04"),
        ("height (cm)>1,200", "1200 or 1.200"),
    ],
)
def test_a_doubtful_condition_is_refused_with_its_cause(catalogued, where, cause):
    with pytest.raises(ShapedeskError, match=cause):
        select(catalogued, where=[where])


@given(
    st.sampled_from(["site", "height (cm)", "found", "class", "id", ""]),
    st.text('=!<>," 019.Ur\n', max_size=8),
)
def test_any_condition_filters_or_is_refused_and_its_opposite_takes_the_rest(catalogued, column, rest):
    try:
        found = select(catalogued, where=[column + rest])
    except ShapedeskError:
        return
    (condition,) = found.study.where
    assert Study.from_json(found.study.as_json()) == found.study
    if condition.operator == "=":
        others = select(catalogued, study=Study(where=(condition._replace(operator="!="),))).items
        assert sorted([*found.items, *others]) == list("abcde")


ANALYSES = [
    "evaluate", "shape_space", "mean_shapes", "object_distances", "class_tree", "find_groups",
    "class_differences", "discriminant_analysis", "harmonic_power", "tally",
]  # fmt: skip


@pytest.mark.parametrize("name", ANALYSES)
def test_a_study_equals_a_project_of_only_its_objects_with_its_column_as_the_class(tmp_path, name):
    kept = list(vases(each=4))
    hidden = [replace(item, label="other", columns={"ware": item.label, "site": "Ur"}) for item in kept]
    strangers = [replace(item, columns={"ware": "jar", "site": "Kish"}) for item in flowers(2)]
    (tmp_path / "plain").mkdir()
    whole, plain = (
        holding(tmp_path, [*strangers, *hidden]),
        holding(tmp_path / "plain", [replace(item, columns={}) for item in kept]),
    )
    options = {"splits": 3} if name == "evaluate" else {}
    studied = getattr(shapedesk, name)(whole, where=["site=Ur"], label_column="ware", **options)
    (header, rows), (plain_header, plain_rows) = (
        each.chart().numbers() for each in (studied, getattr(shapedesk, name)(plain, **options))
    )
    rows = list(rows)
    assert [row[: len(plain_header)] for row in rows] == [list(row) for row in plain_rows]
    assert header[-1] == "study" and rows[0][-1].startswith(
        "Study: 16 objects where site is Ur; classes from ware"
    )


def test_predictions_of_a_column_go_into_that_column_and_are_not_scored(tmp_path):
    items = [replace(item, label="pot", columns={"ware": item.label, "site": "Ur"}) for item in flowers()]
    project = project_with(
        tmp_path, [*items, flower("new", 4, 1, "pot", columns={"site": "Ur"}), flower("far", 4, 2)]
    )
    result = shapedesk.classify(project, "fourier", label_column="ware", where=["site=Ur"])
    shapedesk.export_objects(project, tmp_path / "objects.csv", result.predictions)
    rows = {
        row["id"]: row
        for row in csv.DictReader((tmp_path / "objects.csv").read_text("utf-8-sig").splitlines())
    }
    assert (rows["new"]["predicted"], rows["far"]["predicted"]) == ("petals 4", "")
    assert "classes from ware" in rows["new"]["prediction_study"]
    assert not shapedesk.import_files(project, tmp_path / "objects.csv").changes

    project.apply(result.accept(result.waiting(project)))
    assert (project.items["new"].label, project.items["new"].columns["ware"]) == ("pot", "petals 4")
    assert not result.is_out_of_date(project)
    assert (
        "new" not in shapedesk.evaluate(project, "fourier", splits=1, label_column="ware").plan.examples.ids
    )
    project.apply(Edit.of("", ["new"], columns={"ware": "petals 3"}))
    assert "new" in shapedesk.evaluate(project, "fourier", splits=1, label_column="ware").plan.examples.ids


def test_clusters_that_are_kept_as_a_column_do_not_confirm_themselves(project):
    project.apply(shapedesk.find_groups(project, "fourier").edits(2)["Keep as a column"])
    with pytest.raises(ShapedeskError, match="would only confirm"):
        shapedesk.class_differences(project, "fourier", label_column="shape group")


def test_poor_outlines_are_counted_until_they_are_accepted(project):
    project.apply(
        Edit(
            "",
            {
                "jar0x": {"quality": 0.5},
                "jar1x": {"quality": 0.2},
                "bowl0x": {"quality": 0.1},
                "jar2x": {"quality": 0.7},
            },
        )
    )
    assert select(project, where=["class=jar"]).poor == ["jar1x", "jar0x"]
    project.apply(Edit.of("", ["jar1x"], review=Review.ACCEPTED))
    assert shapedesk.tally(project).chart().footnote.endswith("Poor outlines that nobody has accepted: 2.")


def test_commands_ignore_the_window_but_for_its_blocks_and_take_saved_studies(project, monkeypatch, capsys):
    def run(command, *arguments):
        monkeypatch.setattr(sys, "argv", ["shapedesk", command, str(project.path), *arguments])
        with pytest.raises(SystemExit):
            main()
        return "".join(capsys.readouterr())

    project.apply(show_study(Study(where=(Condition("class", "=", ("jar",)),), method="fourier")))
    assert "Study: all 20 objects; method auto." in run("tally")
    assert "From now on" in run("tally", "--group-by", "SITE")
    assert "site kept together" not in run("tally", "--group-by", "") and "site kept together" in run("tally")
    assert "Tall" in run(
        "study", "--save", "Tall", "--where", "height>1.5", "--method", "fourier", "--harmonics", "5"
    )
    run("study", "--ungroup")
    assert "kept together" not in run("tally")
    assert (
        "Study “Tall”: 10 objects where height is above 1.5; each site kept together; method fourier "
        "(harmonics 5)." in run("tally", "--study", "tall")
    )
    assert "Study: 5 objects" in run("tally", "--study", "Tall", "--where", "class=bowl")
    run("study", "--delete", "tall")
    assert "no study called Tall" in run("tally", "--study", "Tall")


def test_a_study_saved_without_blocks_takes_those_that_the_project_gets_later(project):
    project.apply(save_study(project, select(project, where=["class=jar"]).study, "Jars"))
    project.apply(Edit("", settings={"group_by": "site"}))
    assert select(Project.open(project.path), study="Jars").study.group_by == "site"


def test_a_tally_counts_specimens_and_fragments_and_sums_in_one_unit(tmp_path):
    def sherd(id, label, site, weight, **fields):
        return Item(
            id,
            flower(id, 3, sum(map(ord, id))).outline,
            label,
            columns={"site": site, "weight": weight},
            **fields,
        )

    project = project_with(
        tmp_path,
        [
            sherd("1-front", "jar", "Ur", ""),
            sherd("1-back", "jar", "Ur", "200 g"),
            sherd("2", "jar", "ur", "0.5 kg", part=Part.FRAGMENT),
            sherd("3", "bowl", "Kish", "30 g"),
            sherd("4", None, "", "?"),
            sherd("5", "bowl", "Ur", "999 g", excluded=True),
        ],
    )
    assert shapedesk.tally(project, "site").table() == (
        ["class", "Kish", "Ur", "Unknown", "total"],
        [["bowl", 1, 0, 0, 1], ["jar", 0, 2, 0, 2], ["No class", 0, 0, 1, 1], ["all classes", 1, 2, 1, 4]],
    )
    weighed = shapedesk.tally(project, "site", "Weight")
    assert weighed.totals.tolist() == [[30, 0], [0, 700]] and "1 object without" in weighed.notes[0]
    assert weighed.chart().probe(50, 1.5).ids == ["1-back", "2"]
    with pytest.raises(ShapedeskError, match="must hold numbers"):
        shapedesk.tally(project, sum_column="site")
