import base64
import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text
from PIL import Image
from typer.testing import CliRunner

from shapedesk.analyses.evaluation import evaluate
from shapedesk.analyses.framework.saving import save_chart
from shapedesk.analyses.heat_map import object_distances
from shapedesk.analyses.means import mean_shapes
from shapedesk.analyses.report import write_report
from shapedesk.analyses.shape_space import shape_space
from shapedesk.analyses.tree import class_tree
from shapedesk.cli.app import app
from shapedesk.core.errors import ShapedeskError
from shapedesk.figures.layers import spaced, uncrowded
from shapedesk.figures.plots import Confusion, confusion_chart
from shapedesk.figures.sheets import wrapped
from shapedesk.project.item import Item
from tests.methods.shapes import blob
from tests.vases import holding, vases

ODD = "<script>$x^2$ & </svg>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.files, self.text = [], [], {}, ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name.endswith(("href", "src"))]
        if "download" in named:
            self.files[named["download"]] = base64.b64decode(named["href"].split(",")[1]).decode()

    def handle_data(self, data):
        self.text += data


@given(st.lists(st.floats(0, 100), min_size=1, max_size=20))
def test_names_are_nudged_apart_within_their_axis(places):
    moved = spaced(np.sort(places), 5, 100)
    assert np.all(np.diff([-2.5, *moved, 102.5]) > 5 - 1e-9)
    assert spaced(moved, 5, 100) == pytest.approx(moved)


@given(st.integers(0, 1000))
def test_pictures_on_a_map_never_cover_each_other(seed):
    pixels = np.random.default_rng(seed).normal(0, 100, (300, 2))
    kept = pixels[uncrowded(pixels, 30)]
    assert len(kept) > 30 and all(np.abs(a - b).max() >= 30 for a, b in combinations(kept, 2))


@given(st.text("ab _-", max_size=80))
def test_wrapping_loses_no_letter(text):
    lines = wrapped(text, 0.9)
    assert len(lines) <= 3 and "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_no_label_overlaps_or_is_cut_off_with_fifty_classes(tmp_path):
    names = [f"{'Rhododendron_x_Russellianum' if at % 3 else 'WWW'} {at}" for at in range(50)]
    labels = names + names[:1] * 60  # one large class crowds the names of the others together
    project = holding(tmp_path, [Item(f"b{at}x", blob(at, 60), label) for at, label in enumerate(labels)])
    tree = class_tree(project, "eigenshapes")
    for chart in (
        object_distances(project, "eigenshapes").chart(),
        tree.chart(),
        tree.means.chart(),
        shape_space(project).chart(project, (0, 1, 2)),
    ):
        (figure := chart.figure()).draw_without_rendering()
        hidden = {
            id(text)
            for axes in figure.findobj(lambda each: hasattr(each, "axison"))
            for text in _undrawn(axes)
        }
        texts = [
            each
            for each in figure.findobj(Text)
            if each.get_text() and each.get_visible() and id(each) not in hidden
        ]
        boxes = [each.get_window_extent().padded(-0.5) for each in texts]
        assert len(boxes) >= 50 and min(each.get_size() for each in texts) > 5
        assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes), (
            chart.title
        )
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2)), chart.title


def _undrawn(axes):
    for axis in (axes.xaxis, axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        yield from (tick.label2 for tick in axis.majorTicks if not low <= tick.get_loc() <= high)
        yield from axis.findobj(Text) if not axes.axison else ()


def test_the_report_stands_alone_keeps_text_as_text_and_leaks_no_catalogue(tmp_path):
    items = [replace(item, label=ODD) if item.label == "jar" else item for item in vases(each=4)]
    project = holding(tmp_path, items)
    page = Page(write_report(project, tmp_path / "out", "eigenshapes", {"points": 64}))
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["index.html"]
    assert all(address.startswith(("#", "data:")) for address in page.addresses) and "script" not in page.tags
    assert page.tags.count("figure") == 7 and page.text.count(ODD) > 4
    for words in (
        "16 objects in 4 classes",
        "Weighted F1 1.000",
        "of 64 equally spaced points",
        "not rotated",
        "Saitou",
        "Lohmann",
    ):
        assert words in page.text
    assert ODD.replace(" ", "_") in page.files["tree.nwk"]
    everything = page.text + "".join(page.files.values())
    assert "site 1" not in everything and str(tmp_path) not in everything


@pytest.mark.parametrize("each", [1, 5])
def test_a_report_says_what_a_collection_without_classes_cannot_show(tmp_path, each):
    project = holding(tmp_path, vases({"jar": (0.3, 0)}, each, labelled=False))
    page = Page(write_report(project, tmp_path / "out"))
    assert "Give some objects a class" in page.text and "Nadeau" not in page.text
    assert ("groups.csv" in page.files) == (each > 1) and "mean shapes.svg" in page.files


def run(project, line):
    command, *words = line.split()
    arguments = [str(project.path.parent / word) if re.search(r"^out", word) else word for word in words]
    return CliRunner().invoke(app, [command, str(project.path), *arguments])


@pytest.mark.parametrize(
    ("line", "said", "begins"),
    [
        ("morph jar0x bowl0x -o out.csv", "Distance 0.", "id,class,x,y\nstep-1,,"),
        ("morph jar bowl krater --means --path lddmm --width 0.6 -o out.svg", "misses its target", "<?xml"),
        ("means --kind linear --class jar --members out.csv", "Most typical", "id,mean,rank"),
        ("space --axes 1,2,3 --colour-by site --marks silhouettes -o out.svg", "Colours show site", "<?xml"),
        ("space --method procrustes --scree out.csv", "Principal coordinates", "axis,variance"),
        ("heatmap --method currents --averages -o out.csv", "average distance", "class,bowl,flask"),
        ("tree --method fourier --root jar -o out.nwk", "(jar:", "(jar:"),
        (
            "agreement --method fourier --method currents -o out.csv",
            "fourier  currents",
            "method,fourier,currents",
        ),
        ("clusters --method fourier --groups 3 -o out.csv", "cut into 3 groups", "id,group"),
        ("permanova --method fourier --permutations 99 -o out.csv", "p = 0.010", "class,other_class,f"),
        ("power --harmonics 12 -o out.csv", "power of 12", "harmonics,"),
        ("allometry --size-column height -o out.csv", "Shape changes with size", "id,class,status"),
        ("discriminants --mistakes out.csv", "100.0% of 20 objects", "class,as bowl"),
        (
            "variables scores --method silhouette -o out.csv",
            "Wrote",
            "id,class,status,centroid_size,unit,PC1",
        ),
    ],
)
def test_each_command_says_its_finding_and_writes_its_file(project, line, said, begins):
    done = run(project, line)
    assert done.exit_code == 0 and said in done.stdout, done.output
    assert (project.path.parent / line.split()[-1]).read_text().startswith(begins)


def test_wrong_calls_and_refusals_are_told_apart(project):
    for line in (
        "morph jar0x -o out.csv",
        "morph jar0x jar1x --path x -o out.csv",
        "space --marks blobs",
        "report",
    ):
        assert run(project, line).exit_code == 2
    for line in (
        "morph jar0x nobody -o out.csv",
        "morph jar0x jar1x -o out.mp4",
        "space --axes 1,99",
        "space --axes a",
        "report --mesh 9 -o out",
    ):
        assert isinstance(run(project, line).exception, ShapedeskError)
    assert not list(project.path.parent.glob("out*"))


def test_drawing_leaves_the_users_own_plots_alone(tmp_path):
    script = (
        "import sys, matplotlib; before = dict(matplotlib.rcParams)\n"
        "import numpy; from pathlib import Path; from shapedesk.figures import paper, plots\n"
        "matrix = plots.Confusion('', numpy.eye(2, dtype=int), None)\n"
        "figure = plots.confusion_chart([r'$\\\\nonsense$', 'b'], [1, 1], [matrix]).figure()\n"
        "paper.render(figure, Path(sys.argv[1]), '.png'); assert dict(matplotlib.rcParams) == before"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "figure.png"], check=True)


def test_letters_that_the_usual_font_lacks_come_from_another_or_are_named(project, tmp_path):
    def saved(name, suffix):
        chart = confusion_chart([name, "b"], [1, 1], [Confusion("", np.eye(2, dtype=int), None)])
        save_chart(project, chart, file := tmp_path / f"figure{suffix}")
        return file.read_bytes()

    # STIX, which also comes with matplotlib, has these two. A box would look the same for both.
    assert saved("\u2a0b", ".png") != saved("\u23b0", ".png")
    with pytest.raises(ShapedeskError, match="No font"):
        saved("\U00030edd", ".png")
    assert "\U00030edd".encode() in saved("\U00030edd", ".svg")


@pytest.mark.parametrize(("width", "font"), [(84, 7), (174, 10)])
def test_a_figure_has_the_width_and_font_that_a_journal_asks_for_and_no_colour(
    project, tmp_path, width, font
):
    charts = [
        evaluate(project, "fourier", splits=2).chart(),
        shape_space(project).chart(marks="silhouettes"),
        mean_shapes(project, "linear").chart(),
    ]
    for chart in charts:
        save_chart(project, chart, tmp_path / "figure.png", width_mm=width, font_size=font, greyscale=True)
        pixels = np.asarray(Image.open(tmp_path / "figure.png").convert("RGB"))
        assert pixels.shape[1] == pytest.approx(width / 25.4 * 300, abs=1)
        assert not np.ptp(pixels, axis=2).any()
        assert (pixels[[0, -1]] == 255).all() and (pixels[:, [0, -1]] == 255).all()  # nothing is cut off
        sizes = [
            each.get_size()
            for each in chart.figure(width_mm=width, font_size=font).findobj(Text)
            if each.get_text()
        ]
        assert max(sizes) == font
    with pytest.raises(ShapedeskError, match="do not fit"):
        charts[0].figure(width_mm=20)


def test_a_matrix_shows_counts_and_n_and_names_its_study_even_without_a_title(project, tmp_path):
    result = evaluate(project, "fourier", splits=4, where=["class!=jar"])

    def texts(**options):
        return " ".join(each.get_text() for each in result.chart().figure(**options).findobj(Text)).replace(
            "\n", " "
        )

    assert "bowl (n = 5)" in texts() and "5.0 100%" in texts()
    assert "class is not jar" in texts() and "Confusion" in texts()
    assert "jar" not in texts(title=False) and "Confusion" not in texts(title=False)
    save_chart(project, result.chart(), tmp_path / "bare.svg", title=False)
    assert "class is not jar" in (tmp_path / "bare.svg").read_text()


def test_a_reversed_axis_mirrors_the_scores_and_keeps_each_objects_shape(project):
    space = shape_space(project)
    turned = space.reversed([0])
    assert turned.scores[:, :2] == pytest.approx(space.scores[:, :2] * (-1, 1))
    assert turned.shape_at(turned.scores[3, :2]).shapes[0] == pytest.approx(
        space.shape_at(space.scores[3, :2]).shapes[0]
    )


def test_the_methods_are_prose_whose_every_citation_has_a_reference(project, tmp_path):
    text = Page(write_report(project, tmp_path, group_by="site", options={"evaluate": {"splits": 3}})).text
    methods, references = text[text.rindex("Outlines were analysed") :].split("References")
    assert not re.search(r"srvf|\bauto\b|\bknn\b|eigenshapes|_|[{}]", methods)
    assert all(
        words in methods for words in ("kernel ridge", "each site stayed", "3 times", "were fitted once")
    )
    cited = set(re.findall(r"([A-Z][\w-]+)(?: and \w+| et al\.)? (\d{4})\b", methods))
    assert len(cited) > 8
    assert all(re.search(rf"{name}, [^()]*\({year}\)", references) for name, year in cited)
