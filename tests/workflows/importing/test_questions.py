"""What is ambiguous is asked, and what is not is read right without a question."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapedesk.core.errors import ShapedeskError
from shapedesk.formats.column_types import numbers_in, standard_columns
from shapedesk.project.edit import Edit
from shapedesk.workflows.columns import column_numbers, set_cells
from shapedesk.workflows.correcting.scale import scale_by_column
from shapedesk.workflows.measurements import measurements
from shapedesk.workflows.search import column_order
from tests.files import bring, cells, labels, lobed, project_of, table, write


@pytest.fixture
def project(tmp_path):
    return project_of(tmp_path, "123")


@pytest.mark.parametrize(
    ("text", "option", "answer", "column", "right"),
    [
        ("id;h / 1;1,200 / 2;950", "decimal", "point", "h", "1200"),
        ('id,h / 1,"1,200" / 2,"1,350"', "decimal", "comma", "h", "1.200"),
        ("id;h / 1;1.200 / 2;950", "decimal", "comma", "h", "1200"),
        ("id,found / 1,03/04/2019 / 2,05/06/2019", "dates", "month-first", "found", "2019-03-04"),
        ("bag,find,site / 3,2,x / 1,3,y / 2,1,z", "id_column", "find", "site", "z"),
        ("id,photo,site / 1,2,x / 2,3,y / 3,1,z", "id_column", "photo", "site", "z"),
        (",site / 1,x / 2,y / 3,z", "id_column", "1", "site", "x"),
        ("id,species,type / 1,oak,x / 2,oak,y / 3,elm,y", "label_column", "species", "type", "x"),
    ],
)
def test_nothing_is_stored_until_the_question_is_answered(
    project, tmp_path, text, option, answer, column, right
):
    file, before = table(tmp_path / "finds.csv", text), project.path.read_bytes()
    report = bring(project, file)
    (question,) = report.questions
    assert (question.option, report.skipped) == (option, [question.cause])
    assert answer in [choice.value for choice in question.choices if choice.preview]
    assert project.path.read_bytes() == before
    assert not bring(project, file, **{option: answer}).skipped
    assert cells(project, column)["1"] == right


@pytest.mark.parametrize(
    ("word", "encoding"), [("Cratère à volutes", "cp1252"), ("5°", "cp1252"), ("Capulí", "mac_roman")]
)
def test_a_tie_between_encodings_is_asked_about(tmp_path, word, encoding):
    project = project_of(tmp_path, ["o0", "o1", "o2"])
    rows = [["Inventaire 2019", ""], [], ["ID", "Forme"], *([f"o{n}", f"{word} {n}"] for n in range(3))]
    file = write(tmp_path / "finds.csv", rows, ";", encoding)
    if questions := bring(project, file).questions:
        assert not project.items["o0"].columns
        (right,) = [choice for choice in questions[0].choices if f"{word} 0" in choice.preview]
        bring(project, file, encoding=right.value)
    assert cells(project, "Forme")["o0"] == f"{word} 0"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("id;h / 1;39,7 / 2;40", "39.7"),
        ('id,h / 1,"1,200" / 2,950.5', "1200"),
        ("id;h;w / 1;1,200;2,5 / 2;950;3", "1.200"),
        ("id;h;w / 1;1.200;2,5 / 2;950;3", "1200"),
        ("id,h / 1,1.200 / 2,950", "1.200"),
        ("id;h / 1;1 200,50 mm / 2;broken / 3;7", "1200.50 mm"),
        ("id;h / 1;−1'200.5", "-1200.5"),
        ("id;h / 1;1,2 / 2;1,2,5", "1,2"),
        ("id;h / 1;007 / 2;1970.10", "007"),
        ("id,h / 1,03/04/2019 / 2,25/04/2019", "2019-04-03"),
        ("id,h,other / 1,03/04/2019,12/25/2019", "2019-03-04"),
        ("id,h / 1,3.4.2019 / 2,5.6.2019", "2019-04-03"),
        ('id,h / 1,"April 3rd, 2019" / 2,3-Apr-2019', "2019-04-03"),
        ("id,h / 1,1985.3.12 / 2,1985.3.13", "1985.3.12"),
    ],
)
def test_numbers_and_dates_get_one_spelling_and_other_text_keeps_its_own(project, tmp_path, text, right):
    assert not bring(project, table(tmp_path / "finds.csv", text)).skipped
    assert cells(project, "h")["1"] == right


def test_an_inventory_number_is_a_name(project, tmp_path):
    bring(project, table(tmp_path / "finds.csv", "id;Inv. no;h / 1;86.205;2,5 / 2;86.206;3"))
    assert cells(project, "Inv. no")["1"] == "86.205"


@given(
    st.lists(st.integers(-(10**9), 10**9).map(lambda n: n / 100), min_size=1),
    st.sampled_from([".,", ",.", ", ", ".'", ",\xa0"]),
    st.sampled_from(["", " cm", "mm", " %"]),
)
def test_numbers_have_the_same_value_in_any_country_and_when_read_again(values, marks, unit):
    written = [f"{value:,.2f}".translate(str.maketrans(".,", marks)) + unit for value in values]
    stored = standard_columns({"h": written}, "", trusts_points=False)["h"]
    assert standard_columns({"h": stored}, "")["h"] == stored
    numbers, found_unit = numbers_in(stored, "h")
    assert ([numbers[cell] for cell in stored], found_unit) == (values, unit.strip())


@given(
    st.lists(st.dates(datetime.date(1500, 1, 1), datetime.date(2100, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]),
)
def test_dates_read_the_same_in_any_spelling(days, form):
    days = [*days, datetime.date(2019, 12, 25)]
    assert standard_columns({"d": [day.strftime(form) for day in days]}, "")["d"] == [
        str(day) for day in days
    ]


def test_every_use_of_a_column_gets_the_same_numbers(project, tmp_path):
    bring(project, table(tmp_path / "finds.csv", "id;height (mm) / 1;1.200,5 / 2;95 cm / 3;39,7"))
    assert column_numbers(project, "height (mm)") == ({"1": 1200.5, "2": 950, "3": 39.7}, "mm")
    items = project.items.values()
    assert [item.id for item in sorted(items, key=column_order(items, "height (mm)"))] == ["3", "2", "1"]
    project.apply(scale_by_column(project, "123", "height (mm)", "cm")[0])
    heights = [measurements(item)["height"] for item in project.items.values()]
    assert heights == pytest.approx([120.05, 95, 3.97])


def test_a_typed_cell_is_read_as_a_files_is(project):
    project.apply(set_cells(project, "1", "h", "39,7"))
    assert cells(project, "h")["1"] == "39.7"
    with pytest.raises(ShapedeskError, match=r"1200 or 1\.200"):
        set_cells(project, "2", "h", "1,200")


def test_a_stored_cell_that_is_ambiguous_gives_no_number(project):
    project.apply(Edit.of("As format 1 kept it", "1", columns={"h": "1,200"}))
    with pytest.raises(ShapedeskError, match="decimals or thousands"):
        column_numbers(project, "h")


@pytest.mark.parametrize(
    "text",
    [
        '"","Find no","class" / "1",3,"cup" / "2",1,"jar" / "3",2,"jar"',
        ",Find no,class / 0,3,cup / 1,1,jar / 2,2,jar",
        "id,joins,class / 3,1,cup / 1,2,jar / 2,3,jar",
        "nr,name,speciesName,speciesNumber / 3,3,cup,1 / 1,1,jar,2 / 2,2,jar,2",
    ],
)
def test_row_numbers_and_columns_that_agree_need_no_question(project, tmp_path, text):
    assert not bring(project, table(tmp_path / "finds.csv", text)).skipped
    assert labels(project) == {"1": "jar", "2": "jar", "3": "cup"}


@pytest.mark.parametrize("header", ["id,class", "id,type,weight", "Fund,Gewicht", "id,height,weight"])
def test_a_catalogue_of_nothing_but_numbers_is_no_outline(tmp_path, header):
    ids = [str(number) for number in range(101, 111)]
    project, names = project_of(tmp_path, ids), header.split(",")
    rows = [[id, str(int(id) % 3 + 1), str(int(id) * 7 % 13)][: len(names)] for id in ids]
    assert not bring(project, write(tmp_path / "finds.csv", [names, *rows])).skipped
    assert list(project.items) == ids
    item = project.items["101"]
    assert item.columns.get(names[1], item.label) == "3"


def test_bare_coordinates_are_still_an_outline(project, tmp_path):
    rows = [[str(round(x)), str(round(y))] for x, y in lobed() * 40 + 50]
    assert bring(project, write(tmp_path / "pot.txt", [["V1", "V2"], *rows], " ")).added == ["pot"]


def test_a_decimal_comma_that_one_part_of_a_large_table_shows_holds_for_the_rest(tmp_path, empty_project):
    rows = [
        [f"o{n}", f"{x:.3f}", f"{y:.3f}"] for n in range(6) for x, y in lobed(3, n, 2000) + (5 if n else 0)
    ]
    file = write(
        tmp_path / "pots.csv", [["id", "x", "y"], *([c.replace(".", ",") for c in row] for row in rows)], ";"
    )
    assert not bring(empty_project, file).skipped
    assert measurements(empty_project.items["o5"])["height"] < 3
