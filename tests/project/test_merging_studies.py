"""Saved studies and silhouettes go between copies of a project, and nobody's is lost."""

import pytest

from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.project.study import Study, delete_study, save_study, saved_studies
from shapedesk.workflows.merging import own_copy
from shapedesk.workflows.packing import pack, save_copy
from tests.files import merged, project_of


@pytest.fixture
def pair(tmp_path):
    mine = project_of(tmp_path, "abc")
    save(mine, "Rims", "procrustes")
    save_copy(mine, tmp_path / "theirs.shapedesk")
    return mine, Project.open(tmp_path / "theirs.shapedesk")


def save(project, name, method):
    project.apply(save_study(project, Study(method=method), name))


def methods(project):
    return {name: study.method for name, study in saved_studies(project).items()}


def test_their_new_and_changed_studies_come_and_an_old_pack_takes_nothing_back(pair, tmp_path):
    mine, theirs = pair
    pack(theirs, old := tmp_path / "old.zip")
    save(theirs, "Rims", "currents")
    save(theirs, "Bases", "procrustes")
    assert "“Bases”" in merged(mine, theirs.path).remarks[0]
    assert not merged(mine, old).remarks
    assert methods(mine) == {"Bases": "procrustes", "Rims": "currents"}


def test_a_deleted_study_stays_deleted(pair):
    mine, theirs = pair
    mine.apply(delete_study(mine, "Rims"))
    merged(mine, theirs.path)
    assert not methods(mine)


def test_a_study_that_both_changed_is_kept_twice_however_often_they_merge(pair):
    mine, theirs = pair
    save(mine, "Rims", "eigenshapes")
    save(theirs, "Rims", "currents")
    for _ in range(3):
        merged(mine, theirs.path)
        merged(theirs, mine.path)
    assert methods(mine) == methods(theirs) == {"Rims": "eigenshapes", "Rims (colleague)": "currents"}


def test_a_silhouette_comes_only_to_the_outline_that_it_belongs_to(pair):
    mine, theirs = pair
    other = mine.item("c").outline
    theirs.apply(Edit.of("Find", "ab", silhouette=other))
    mine.apply(Edit.of("Correct", "b", outline=other))
    assert not merged(mine, theirs.path).skipped
    assert Project.open(mine.path).item("a").silhouette.digest == other.digest
    assert mine.item("b").silhouette is None


def test_a_pack_is_no_copy_of_a_namesake_with_other_objects(pair, tmp_path):
    pack(pair[0], packed := tmp_path / "pack.zip")
    (tmp_path / "other").mkdir()
    namesake = project_of(tmp_path / "other", "bca")
    assert own_copy(packed, namesake, [namesake.path]) is None
    assert own_copy(packed, namesake, [namesake.path, pair[0].path]) == pair[0].path
