"""Exported sections come back as they went, from a table and from a plate."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from shapely import LineString

from shapedesk import Edit, ImportOptions, Project, ShapedeskError, export_sections, import_files
from shapedesk.demo.drafting import Convention, draft
from shapedesk.demo.pottery import random_pot
from shapedesk.figures.elevation import outside_view
from shapedesk.figures.section_plates import PlateEntry, plate_pages
from shapedesk.geometry.measurements import measure_section
from shapedesk.geometry.section import Section
from shapedesk.project.item import Item, Part

POTS = [
    ("bowl", "whole"),
    ("cup", "rim"),
    ("jar", "whole"),
    ("jar", "rim"),
    ("jar", "wall"),
    ("plate", "base"),
]


def sections(count=6):
    """In millimetres, on the left of an axis at x = 500. The second has no axis."""
    rng = np.random.default_rng(0)
    for at in range(count):
        label, part = POTS[at % len(POTS)]
        drawn = draft(random_pot(label, rng), Convention(part=part, breaks="straight"), 1, rng)
        faces = (face + np.array([500, 40]) for face in (drawn.outer, drawn.inner))
        section = Section.of(
            *faces, -1, None if at == 1 else 500, part in ("whole", "rim"), part in ("whole", "base")
        )
        yield Item(
            f"pot {at}", section.outline, label, part=Part(part), section=section, scale=0.1, unit="cm"
        )


def project_of(path, items):
    project = Project.open(path / "pots.shapedesk", create=True)
    project.apply(Edit("Add", added=tuple(items)))
    return project


def assert_alike(before, path, tolerance, **options):
    again = Project.open(path.with_name("again.shapedesk"), create=True)
    import_files(again, path, ImportOptions(sections=True, **options))
    for old, new in zip(before, again.items.values(), strict=True):
        assert (new.part, new.section.axis is None, new.unit) == (old.part, old.section.axis is None, "cm")
        true, found = (measure_section(each.section, each.scale) for each in (old, new))
        for name in {"rim_diameter", "height", "wall_thickness", "capacity"} & {*true, *found}:
            assert found[name] == pytest.approx(true[name], rel=tolerance), (old.id, name)
    return again


def test_a_table_comes_back_with_its_ids_classes_parts_and_sizes_in_one_unit(tmp_path):
    items = list(sections())
    project = project_of(tmp_path, [replace(items[0], scale=1.0, unit="mm"), *items[1:]])
    export_sections(project, tmp_path / "sections.csv")
    again = assert_alike(items, tmp_path / "sections.csv", 0.005, unit="cm")
    assert [(each.id, each.label) for each in again.items.values()] == [
        (each.id, each.label) for each in items
    ]


def test_a_plate_comes_back_numbered_and_at_its_true_sizes(tmp_path):
    items = list(sections())
    export_sections(project_of(tmp_path, items), tmp_path / "plate.pdf", "1:3")
    again = assert_alike(items, tmp_path / "plate.pdf", 0.02)
    assert list(again.items) == [f"plate-{number}" for number in range(1, 7)]


def test_the_default_scale_is_the_largest_that_fits_and_a_larger_is_refused(tmp_path):
    project = project_of(tmp_path, sections())
    export_sections(project, tmp_path / "plate.pdf")
    page = pypdfium2.PdfDocument(tmp_path / "plate.pdf")[0]
    assert np.array(page.get_size()) * 25.4 / 72 == pytest.approx((210, 297), abs=0.1)
    assert "Scale 1:2." in page.get_textpage().get_text_range()  # the bowl is 17 to 34 cm across
    with pytest.raises(ShapedeskError, match="Choose 1:2"):
        export_sections(project, tmp_path / "large.pdf", 1)
    assert not (tmp_path / "large.pdf").exists()


def test_an_unscaled_section_has_a_page_without_a_bar_and_an_id_stays_text(tmp_path):
    first, second = sections(2)
    project = project_of(tmp_path, [replace(first, id="<b>$x$ &\x01", scale=None, unit=""), second])
    export_sections(project, tmp_path / "plate.svg")
    scaled, unscaled = (
        [each.text for each in ElementTree.parse(tmp_path / name).findall(".//{*}text")]
        for name in ("plate.svg", "plate-2.svg")
    )
    assert scaled == ["1 · cup", "0", "5 cm", "1: pot 1 (cup). Scale 1:1.", "Page 1 of 2"]
    assert unscaled == ["2 · bowl", "2: <b>$x$ &  (bowl). Not to scale.", "Page 2 of 2"]


def test_many_sections_fill_pages_within_their_margins():
    entries = [PlateEntry(f"{each.id} " * 3, each.label, each.section, None, 1.0) for each in sections(30)]
    pages = plate_pages(entries, 2)
    numbers = [each.text for page in pages for each in page.captions if each.size == 9]
    assert numbers == [f"{at + 1} · {POTS[at % len(POTS)][0]}" for at in range(30)]
    assert len(pages) > 2
    assert [page.captions.pop().text for page in pages][-1] == f"Page {len(pages)} of {len(pages)}"
    assert all((page.bounds[0] > 15).all() and (page.bounds[1] < (205, 282)).all() for page in pages)


def test_a_project_without_sections_is_refused(tmp_path):
    project = project_of(tmp_path, [replace(next(sections()), section=None)])
    with pytest.raises(ShapedeskError, match="no sections"):
        export_sections(project, tmp_path / "plate.pdf")


def test_an_overhang_hides_the_wall_behind_it():
    flanged = np.array([(5, 10), (5, 8), (7, 6), (6.5, 6), (5, 7), (5, 0.0)])
    view = LineString(outside_view(flanged))
    assert view.hausdorff_distance(LineString([(5, 10), (5, 8), (7, 6), (5, 6), (5, 0)])) < 1e-9


def test_a_filter_is_typed_as_a_studys_is(tmp_path):
    export_sections(
        project_of(tmp_path, sections()), tmp_path / "jars.csv", where=["class=JAR", "status!=wall"]
    )
    rows = (tmp_path / "jars.csv").read_text().splitlines()[1:]
    assert {row.split(",")[0] for row in rows} == {"pot 2", "pot 3"}


def test_a_dash_in_a_catalogue_is_no_class(tmp_path):
    project = project_of(tmp_path, (replace(each, label=None) for each in sections(3)))
    (tmp_path / "types.csv").write_text("id,class\npot 0,-\npot 1,–\npot 2,A-1\n", "utf-8")
    import_files(project, tmp_path / "types.csv")
    assert [each.label for each in project.items.values()] == [None, None, "A-1"]
