import pytest

from shapedesk.core.errors import ShapedeskError
from shapedesk.demo.collection import draw_collection
from shapedesk.demo.shapes import SHAPES
from shapedesk.extraction.pipeline import Picture, extract
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from tests.scenes import overlap


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vases")
    return folder, draw_collection(folder, seed=5, per_shape=1, loose=8)


def test_folders_are_classes_and_no_name_gives_a_shape_away(drawn):
    folder, truths = drawn
    assert sorted(folder.rglob("*.jpg")) == sorted(truth.path for truth in truths.values())
    assert sorted(truth.label for truth in truths.values()) == sorted([*SHAPES] * 2)
    for name, truth in truths.items():
        assert truth.path == (folder if truth.loose else folder / truth.label) / f"{name}.jpg"
        assert truth.label not in name


def test_the_seed_alone_decides_the_pictures(tmp_path):
    def picture(name, seed):
        return draw_collection(tmp_path / name, seed, per_shape=0, loose=1)["find-01"].path.read_bytes()

    assert picture("a", 1) == picture("b", 1) != picture("c", 2)


def test_extraction_recovers_the_true_outlines(drawn):
    for truth in drawn[1].values():
        result = extract(Picture(read_image(truth.path)), Recipe(vessel=True))
        assert overlap(result.overlay, truth.outline.points) > 0.97, truth.path


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(ShapedeskError, match="taken"):
        draw_collection(tmp_path / "taken", per_shape=0, loose=1)
