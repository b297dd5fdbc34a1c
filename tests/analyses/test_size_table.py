from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.report import methods_paragraphs, write_report
from shapedesk.analyses.size_table import size_table
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.project.edit import Edit
from shapedesk.workflows.correcting.scale import scale_by_size
from shapedesk.workflows.labels import assign
from tests.files import project_of


def test_the_report_has_true_sizes_in_one_unit_and_none_in_pixels(tmp_path):
    project = project_of(tmp_path, "abcd")
    project.apply(assign(project, "abcd", "jug"))
    assert size_table(select(project)) is None
    project.apply(scale_by_size(project, {"a": 10, "b": 30}, "cm"))
    project.apply(scale_by_size(project, {"c": 125}, "mm"))
    table = size_table(select(project))
    assert table.header[:3] == ["Class", "Objects", "Height (cm)"]
    assert [row[:3] for row in table.rows] == [["jug", "3", "12.5 (10–30)"]]
    assert "want of a scale: 1 object" in table.caption
    assert "12.5 (10–30)" in write_report(project, tmp_path / "report", "procrustes").read_text("utf-8")


def test_the_methods_name_the_model_only_where_it_was_used(tmp_path):
    project = project_of(tmp_path, "abc")
    assert "SAM" not in methods_paragraphs(select(project), [])[0]
    project.apply(Edit.of("Mend", "ab", recipe=Recipe(mode=Mode.LEARNED).to_json()))
    assert "In 2 of them, the object was found by the SAM" in methods_paragraphs(select(project), [])[0]
