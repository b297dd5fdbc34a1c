"""A merge that stops after any of its commits is finished by merging again."""

from contextlib import suppress

from PIL import Image

from shapedesk.project.project import Project
from tests.files import bring, merged, photograph


def test_a_copy_is_linked_although_the_merge_stopped_after_its_first_commit(tmp_path, empty_project):
    class Stopping(Project):
        def apply(self, edit):
            super().apply(edit)
            raise KeyboardInterrupt

    bring(empty_project, file := photograph(tmp_path / "a.png"))
    theirs = Project.open(tmp_path / "theirs", create=True)
    Image.open(file).save(tmp_path / "scan.jpg")
    bring(theirs, tmp_path / "scan.jpg")
    with suppress(KeyboardInterrupt):
        merged(Stopping(empty_project.write_queue), theirs)
    merged(again := Project.open(empty_project.path), theirs)
    assert {id: item.copy_of for id, item in again.items.items()} == {"a": "a", "scan": "a"}
