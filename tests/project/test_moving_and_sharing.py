import shutil
import zipfile

import pytest

from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.columns import set_cells
from shapedesk.workflows.labels import assign
from shapedesk.workflows.merging import plan_merge
from shapedesk.workflows.packing import open_or_unpack, pack, save_copy
from shapedesk.workflows.reconnect import missing_photographs, reconnect
from shapedesk.workflows.thumbnails import thumbnail
from tests.files import bring, labels, photograph, project_of, sorted_folder


@pytest.fixture
def project(tmp_path):
    home = tmp_path / "museum" / "store" / "dig"
    sorted_folder(home / "finds", each=2, loose=0)
    project = Project.open(home / "pots.shapedesk", create=True)
    bring(project, home / "finds")
    return project


def test_a_project_that_moves_with_its_photographs_has_them(project, tmp_path):
    project.path.parent.rename(tmp_path / "elsewhere")
    assert not missing_photographs(Project.open(tmp_path / "elsewhere" / "pots.shapedesk"))


@pytest.mark.parametrize("move", [lambda project, to: shutil.move(project.path, to), save_copy])
def test_a_project_that_moves_alone_finds_them(project, tmp_path, move):
    move(project, tmp_path / "moved.shapedesk")
    assert not reconnect(Project.open(tmp_path / "moved.shapedesk"))
    assert not missing_photographs(Project.open(tmp_path / "moved.shapedesk"))


def test_renamed_photographs_are_found_by_content_and_a_lost_one_keeps_its_outline(project):
    home, before = project.path.parent, dict(project.items)
    (home / "finds" / "star" / "s0.png").rename(home / "finds" / "trefoil" / "new name.png")
    (home / "finds" / "star" / "s1.png").unlink()
    (home / "finds").rename(home / "renamed")
    assert [item.id for item in reconnect(project)] == ["s1"]
    assert project.items["s0"].photo.path == "renamed/trefoil/new name.png"
    assert project.items["s1"] == before["s1"]
    assert thumbnail(project, project.items["s1"]).pixels is None


def test_a_colleagues_work_comes_back_and_only_clashes_are_conflicts(project, tmp_path):
    pack(project, tmp_path / "for you.zip")
    assert str(tmp_path).encode() not in zipfile.ZipFile(tmp_path / "for you.zip").read("pots.shapedesk")
    theirs = open_or_unpack(tmp_path / "for you.zip")
    assert not missing_photographs(theirs)
    theirs.apply(assign(theirs, ["s0", "t0"], "theirs"))
    theirs.apply(set_cells(theirs, ["s1"], "site", "north"))
    bring(theirs, photograph(theirs.path.parent / "extra.png", seed=50))
    pack(theirs, tmp_path / "back.zip")
    project.apply(assign(project, ["s1", "t0"], "mine"))
    project.apply(Edit("Remove", removed=("t1",)))

    plan = plan_merge(project, open_or_unpack(tmp_path / "back.zip"))
    assert [(each.mine.id, each.words()) for each in plan.conflicts] == [("t0", ("mine", "theirs"))]
    project.apply(plan.edit())
    assert labels(project) == {"s0": "theirs", "s1": "mine", "t0": "mine", "extra": None}
    assert project.items["s1"].columns == {"site": "north"}
    assert not missing_photographs(project)
    plan = plan_merge(project, theirs)
    project.apply(plan.edit(plan.conflicts))
    assert project.items["t0"].label == "theirs"


def test_another_object_under_the_same_id_is_not_merged(project, tmp_path):
    plan = plan_merge(project, project_of(tmp_path, ["s0"]))
    assert (plan.strangers, bool(plan.edit())) == (["s0"], False)
