import contextlib
import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from shapedesk.analyses import clusters
from shapedesk.analyses import shape_space as space
from shapedesk.analyses.agreement import method_agreement
from shapedesk.analyses.allometry import allometry
from shapedesk.analyses.comparing.distances import distances
from shapedesk.analyses.differences import class_differences
from shapedesk.analyses.discriminants import discriminant_analysis
from shapedesk.analyses.framework import sampling as members
from shapedesk.analyses.framework.colouring import cloud_of
from shapedesk.analyses.framework.saving import save_chart, save_table
from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.harmonics import harmonic_power
from shapedesk.analyses.heat_map import class_distances, object_distances
from shapedesk.analyses.means import mean_shapes
from shapedesk.analyses.morphing import Stop, morph_series
from shapedesk.analyses.shape_space import shape_space
from shapedesk.analyses.tally import tally
from shapedesk.analyses.tree import class_tree
from shapedesk.analyses.variables import shape_variables
from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Part, Status
from tests.benchmarks.peer import curve
from tests.methods.shapes import arc, blob, circle, closed, gap, vase
from tests.vases import KINDS, holding, turned, vases


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_matrix_is_in_order_of_class_and_a_cell_names_its_two_objects(project):
    project.apply(Edit("", {"jar0x": {"label": None}, "jar1x": {"status": Status.EXCLUDED}}))
    found = object_distances(project, "procrustes")
    labels = [item.label for item in found.measured.items]
    assert labels == ["bowl"] * 5 + ["flask"] * 5 + ["jar"] * 3 + ["krater"] * 5 + [None]
    first, second = map(project.item, found.chart().probe(18.5, 6.2).ids)
    assert (first.label, second.id) == ("flask", "jar0x")
    assert (
        found.measured.matrix[6, 18] == distances(project, "procrustes", None, [first], [second]).matrix[0, 0]
    )


def test_views_copies_fragments_and_excluded_objects_sway_nothing(project):
    def results():
        found = shape_space(project)
        return [
            mean_shapes(project, "linear").means[0].outline.points,
            class_distances(project, "procrustes").averages,
            class_differences(project, "procrustes", permutations=9).overall.f,
            found.scores[:20],
        ], found.ids

    before, _ = results()
    extras = [
        replace(project.item("bowl0x"), id="copy"),
        Item("view", blob(1), "bowl", specimen="one"),
        Item("sherd", blob(2), "bowl", part=Part.FRAGMENT),
        Item("out", blob(3), "bowl", excluded=True),
    ]
    project.apply(Edit("", {"bowl1x": {"specimen": "one"}}, added=tuple(extras)))
    after, shown = results()
    assert all(new == pytest.approx(old) for old, new in zip(before, after, strict=True))
    assert shown[20:] == ["copy", "view", "sherd"]


def test_the_tree_pairs_like_classes_and_takes_a_root(project):
    found = class_tree(project, "procrustes")
    assert {frozenset(found.tree.tips[:2]), frozenset(found.tree.tips[2:])} == {
        frozenset({"flask", "jar"}),
        frozenset({"bowl", "krater"}),
    }
    assert class_tree(project, "procrustes", root="jar").newick.startswith("(jar:")
    with pytest.raises(ShapedeskError, match="no class called cup"):
        class_tree(project, root="cup")


def test_methods_are_correlated_by_their_class_averages(project):
    pair = ["procrustes", "curvature"]
    averages = [class_distances(project, method).averages[np.triu_indices(4, 1)] for method in pair]
    assert method_agreement(project, pair).of_classes == pytest.approx(np.corrcoef(averages))


def test_an_odd_member_is_the_least_typical(project):
    project.apply(Edit.of("", ["krater2x"], label="jar"))
    (mean,) = mean_shapes(project, classes=["jar"]).means
    assert mean.members[-1].id == "krater2x" and mean.distances[-1] > 2 * mean.distances[-2]
    (alone,) = mean_shapes(project, "linear", ids=["jar0x"]).means
    assert gap(alone.outline.points, project.item("jar0x").outline) < 0.01


def test_the_karcher_mean_is_as_central_as_that_of_fdasrsf(tmp_path):
    from fdasrsf.curve_functions import elastic_distance_curve
    from fdasrsf.curve_stats import fdacurve

    project = holding(tmp_path, vases(each=1, labelled=False))
    curves = [curve(item.outline, False, 60) for item in project.items.values()]
    theirs = fdacurve(np.stack(curves, axis=2), mode="O", N=60)
    with contextlib.redirect_stdout(io.StringIO()):
        theirs.karcher_mean(rotation=False, cores=1)
    means = (
        mean_shapes(project, "srvf-open", {"points": 60}).means[0].outline,
        Outline.of(theirs.beta_mean.T, False),
    )
    ours, reference = (
        sum(elastic_distance_curve(curve(mean, False, 60), each.copy(), 0, False)[0] ** 2 for each in curves)
        for mean in means
    )
    assert ours <= 1.02 * reference


@pytest.mark.parametrize("method", ["eigenshapes", "currents", "silhouette", "tangent-closed", "procrustes"])
def test_shape_space_finds_the_one_way_in_which_vases_vary(tmp_path, method):
    bellies = np.linspace(0.3, 0.5, 8)
    project = holding(tmp_path, [Item(f"v{at}x", vase(belly, 0.3)) for at, belly in enumerate(bellies)])
    found = shape_space(project, method)
    assert abs(np.corrcoef(found.scores[:, 0], bellies)[0, 1]) > 0.99 and found.shares[0] > 0.75
    under_cursor = found.chart(project).probe(*found.scores[0, :2]).shapes[0]
    assert gap(under_cursor[:-1], project.item("v0x").outline) < gap(
        under_cursor[:-1], project.item("v4x").outline
    )


def test_a_large_collection_is_sampled_and_still_wholly_mapped_and_grouped(tmp_path, monkeypatch):
    project = holding(tmp_path, vases({name: KINDS[name] for name in ("jar", "krater")}, 10, labelled=False))
    for module in (space, clusters):
        monkeypatch.setattr(module, "MOST_MEASURED", 8)
    monkeypatch.setattr(space, "_PIVOTS", 8)
    found = shape_space(project, "procrustes")
    assert (
        "sample of 8" in found.notes[0]
        and len(set(np.sign(found.scores[:10, 0]))) == 1
        and len(found.ids) == 20
    )
    groups = clusters.find_groups(project, "procrustes").cut(2)
    assert sorted([id[:3] for id in ids] for ids in groups) == [["jar"] * 10, ["kra"] * 10]


def test_a_sample_keeps_small_classes():
    items = [*vases({"jar": KINDS["jar"]}, 30), *vases({"bowl": KINDS["bowl"]}, 2)]
    assert [item.label for item in members.sample_by_class(items, 10)] == ["jar"] * 8 + ["bowl"] * 2


def test_groups_become_classes_without_touching_those_that_people_gave(tmp_path):
    project = holding(tmp_path, vases(labelled=False))
    project.apply(Edit.of("", ["jar0x"], label="Group 1"))
    found = clusters.find_groups(project, "procrustes")
    project.apply(found.as_classes(4))
    kinds = {(id[:3], item.label) for id, item in project.items.items() if id != "jar0x"}
    assert {label for _, label in kinds} == {f"Group {number}" for number in (2, 3, 4, 5)} and len(kinds) == 4
    assert project.item("jar0x").label == "Group 1"
    with pytest.raises(ShapedeskError, match="would only confirm"):
        class_differences(project, "procrustes", permutations=9)
    assert "flatters" in class_differences(project, "procrustes", permutations=9, accepted=True).notes[-1]


def test_classes_that_differ_are_told_from_halves_of_one(tmp_path):
    project = holding(tmp_path, vases({"a": (0.3, 0), "b": (0.3, 0), "c": (0.8, 0.5)}, 8))
    found = class_differences(project, "procrustes")
    assert found.overall.p == 0.001 and found.adjusted[0, 1] > 0.05 > found.adjusted[0, 2]
    assert np.isnan(found.chart().layers[0].values[0, 1])


def test_numbers_in_a_column_are_coloured_in_bands_and_words_by_value(project):
    project.apply(Edit("", {"jar0x": {"columns": {"site": "", "height": ""}}}))
    ids = list(project.items)
    assert [key.name for key in cloud_of(select(project), ids, "site").keys] == [
        "site 0",
        "site 1",
        "Unknown",
    ]
    *bands, unknown = cloud_of(select(project), ids, "height").keys
    heights = [sorted(float(project.item(id).columns["height"]) for id in band.ids) for band in bands]
    assert len(bands) == 7 and unknown.ids == ["jar0x"]
    assert np.all(np.diff(np.concatenate(heights)) >= 0) and bands[0].name.startswith(f"{heights[0][0]:g} to")


def test_size_comes_from_one_real_unit_or_from_a_column(project):
    assert allometry(project, size_column="height").fit.r_squared > 0.85
    with pytest.raises(ShapedeskError, match="no scale"):
        allometry(project)
    assert "one scale" in allometry(project, one_scale=True).notes[0]
    project.apply(Edit("", {f"jar{at}x": {"scale": 1.0 + at, "unit": "cm"} for at in range(5)}))
    found = allometry(project)
    assert found.sizes / found.sizes[0] == pytest.approx([1, 2, 3, 4, 5], rel=0.03)
    assert found.notes == ("Left out: 15 objects without a size in cm.",)
    project.apply(Edit.of("", ["jar4x"], scale=50.0, unit="mm"))
    assert allometry(project).sizes == pytest.approx(found.sizes)
    with pytest.raises(ShapedeskError, match="positive number for site"):
        allometry(project, size_column="site")


def test_discriminants_catch_a_wrong_label(project):
    project.apply(Edit.of("", ["krater0x"], label="flask"))
    found = discriminant_analysis(project)
    assert found.mistakes_chart().probe(3.5, 1.5).ids == ["krater0x"]


def test_the_power_of_a_shape_with_one_ripple_lies_in_two_harmonics(tmp_path):
    project = holding(tmp_path, [Item("six", closed(circle() * (1 + 0.02 * (circle() ** 6).real)))])
    totals = harmonic_power(project).totals[0]
    assert totals[3] < 1 and totals[6] > 99


def test_tables_for_other_programs_hold_known_numbers_and_the_catalogue(tmp_path):
    item = Item("ring", closed(3 * circle()), "=a", scale=2.0, unit="cm", columns={"site": "Ur", "unit": "7"})
    project, rows = holding(tmp_path, [item]), {}
    for what in ("fourier", "coordinates", "size"):
        save_table(project, shape_variables(project, what), tmp_path / "table.csv")
        (rows[what],) = read(tmp_path / "table.csv")
        assert float(rows[what]["centroid_size"]) == pytest.approx(60, rel=1e-3)
        assert [rows[what][name] for name in ("unit", "site", "unit (catalogue)", "class")] == [
            "cm",
            "Ur",
            "7",
            "'=a",
        ]
    a, b, c, d = (float(rows["fourier"][f"{letter}1"]) for letter in "ABCD")
    assert a * d - b * c == pytest.approx(1, abs=0.01) and abs(float(rows["fourier"]["A2"])) < 1e-3
    assert np.hypot(float(rows["coordinates"]["x100"]), float(rows["coordinates"]["y100"])) == pytest.approx(
        0.1, 1e-3
    )


@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".png", ".csv", ".gif"])
def test_a_morph_is_saved_in_every_format(project, tmp_path, suffix):
    series = morph_series(project, ["flask0x", Stop("krater", is_mean=True)], steps=5)
    series.save(project, path := tmp_path / f"morph{suffix}", matched=True)
    if suffix == ".csv":
        rows = read(path)
        assert sorted({row["id"] for row in rows}) == [f"step-{at}" for at in range(1, 6)]
        first = np.array([(row["x"], row["y"]) for row in rows if row["id"] == "step-1"], float)
        assert gap(first, project.item("flask0x").outline) < 0.02
    elif suffix in (".gif", ".png"):
        with Image.open(path) as image:
            assert image.n_frames > 40 if suffix == ".gif" else round(image.info["dpi"][0]) == 300
    else:
        assert {".svg": b"krater", ".pdf": b"%PDF"}[suffix] in path.read_bytes()


def test_a_series_along_a_geodesic_is_direct_and_one_that_turns_back_is_not(project):
    steps = morph_series(project, ["flask0x", "krater0x"], steps=3).outlines()
    project.apply(Edit("", added=(Item("half", Outline.of(steps["step-2"])),)))
    assert morph_series(project, ["flask0x", "half", "krater0x"]).directness == pytest.approx(1, abs=0.05)
    assert morph_series(project, ["flask0x", "krater0x", "half"]).directness == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("path", ["elastic-closed", "linear", "lddmm"])
def test_a_series_does_not_jump_at_a_stop_that_was_turned_or_mirrored(tmp_path, path):
    first = Item("first", blob(0))
    image = Item("", Outline.of(blob(0).points * (-1.05, 1)))
    middle = turned(first if path == "lddmm" else image, 130, "middle")
    project = holding(tmp_path, [first, middle, turned(Item("", blob(4)), 40, "last")], upright=False)
    series = morph_series(
        project, list(project.items), path, parameters={} if path == "lddmm" else {"mirror": True}
    )
    before, after = series.film.legs
    assert gap(before.frames[-1, :-1], Outline.of(after.frames[0])) < 0.03
    assert "was turned by" in series.far_turn.warning


def test_open_curves_get_methods_that_suit_them(tmp_path):
    project = holding(tmp_path, [Item(f"arc{at}x", arc(1 + at / 2), "ab"[at // 2]) for at in range(4)])
    assert morph_series(project, ["arc0x", "arc3x"]).path == "elastic-open"
    assert mean_shapes(project).kind == object_distances(project).measured.method == "srvf-open"
    assert shape_space(project).shares[0] > 0.9
    with pytest.raises(ShapedeskError, match="cannot take open curves"):
        harmonic_power(project)


def test_too_many_classes_are_refused_where_each_needs_room_and_pooled_on_the_map(tmp_path):
    project = holding(tmp_path, [Item(f"b{at}x", blob(at, 30), f"class {at}") for at in range(201)])
    with pytest.raises(ShapedeskError, match="201 classes"):
        mean_shapes(project)
    assert shape_space(project).chart(project).legend[-1].name == "Other values"


ANALYSES = [
    object_distances,
    class_distances,
    class_tree,
    mean_shapes,
    shape_space,
    clusters.find_groups,
    class_differences,
    harmonic_power,
    allometry,
    discriminant_analysis,
    method_agreement,
    tally,
]


@pytest.mark.parametrize("size", [0, 1, 2, 3, 6])
@pytest.mark.parametrize("is_one_shape", [False, True])
def test_a_tiny_or_uniform_collection_gets_a_chart_or_advice(tmp_path, size, is_one_shape):
    shapes = [Outline.of(blob(0 if is_one_shape else at).points * 2**at) for at in range(size)]
    project = holding(tmp_path, [Item(f"b{at}x", each, "abc"[at % 3]) for at, each in enumerate(shapes)])
    for analyse in ANALYSES:
        try:
            found = analyse(project, one_scale=True) if analyse is allometry else analyse(project)
        except ShapedeskError as error:
            assert size < 6 or is_one_shape, error
            continue
        chart = found.chart()
        assert np.isfinite(chart.bounds).all() and " nan" not in chart.caption + found.summary
        assert list(chart.numbers()[1])


def test_a_chart_is_never_saved_over_the_project_or_under_a_strange_name(project, tmp_path):
    chart = mean_shapes(project, "linear").chart()
    for path in (project.path, tmp_path / "means.doc"):
        with pytest.raises(ShapedeskError):
            save_chart(project, chart, path)
