import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.project import backups, schema
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, LabelSource, Photo, Review
from shapedesk.project.project import Project, Snapshot
from tests.files import labels, project_of

FORMAT_1 = Path(__file__).with_name("format-1.shapedesk")
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
# What the stored file holds.
ITEMS = (
    Item(
        "x'); DROP TABLE objects; --",
        Outline.of(SQUARE, landmarks=[Landmark("start", 4, 4)]),
        label="Capulí",
        label_source=LabelSource.HAND,
        review=Review.ACCEPTED,
        note="陶器",
        photo=Photo("pots/a.tif", "0f", 1234, 640, 480, 1),
        placement=(0.0, -1.0, 5.0, 1.0, 0.0, 0.0),
        recipe='{"vessel":true}',
        quality=0.5,
        reasons=("weak edge",),
        scale=0.25,
        unit="cm",
        specimen="grave 1",
        columns={"site": "007"},
    ),
    Item(
        "007", Outline.of(SQUARE[:3], closed=False), source="a.csv", original=Outline.of(SQUARE, closed=False)
    ),
)


def test_a_stored_project_of_format_1_opens_whole(tmp_path):
    project = Project.open(shutil.copy(FORMAT_1, tmp_path))
    assert tuple(project.items.values()) == ITEMS
    assert project.upright


def test_a_migration_runs_once_and_keeps_a_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(
        schema, "MIGRATIONS", (*schema.MIGRATIONS, ("ALTER TABLE objects ADD COLUMN later TEXT",))
    )
    path = shutil.copy(FORMAT_1, tmp_path / "old.shapedesk")
    for _ in range(2):
        assert tuple(Project.open(path).items.values()) == ITEMS
    assert (tmp_path / "old.format-1.shapedesk").exists()


def test_a_failing_migration_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DELETE FROM objects", "NO SUCH SQL")))
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with pytest.raises(ShapedeskError):
        Project.open(path)
    assert path.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 1", "not a shapedesk")],
)
def test_other_files_are_refused_untouched(empty_project, statement, cause):
    with closing(sqlite3.connect(empty_project.path)) as db:
        db.execute(statement)
    before = empty_project.path.read_bytes()
    with pytest.raises(ShapedeskError, match=cause):
        Project.open(empty_project.path, create=True)
    assert empty_project.path.read_bytes() == before


def test_every_edit_is_stored_and_can_be_taken_back(empty_project):
    empty_project.apply(Edit("Add", added=ITEMS))
    changes = {"007": {"outline": Outline.of(SQUARE), "original": None, "label": "jug"}}
    undo = empty_project.apply(
        Edit("Change", changes, removed=(ITEMS[0].id,), settings={"upright": True})
    ).undo
    assert Project.open(empty_project.path).collection == empty_project.collection
    empty_project.apply(undo)
    again = Project.open(empty_project.path)
    assert {id: replace(item, revision=0) for id, item in again.items.items()} == {
        item.id: item for item in ITEMS
    }
    assert not again.settings


def test_a_slow_batch_does_not_overwrite_an_edit_made_meanwhile(tmp_path):
    project = project_of(tmp_path, "abc")
    batch = Snapshot(project)
    project.apply(Edit.of("Here", ["a"], label="mine"))
    Project.open(project.path).apply(Edit.of("In another program", ["b"], label="theirs"))
    batch.apply(
        Edit(
            "Batch",
            {id: {"label": "batch"} for id in "abc"},
            expected={id: item.revision for id, item in batch.items.items()},
        )
    )
    assert labels(project) == labels(Project.open(project.path)) == {"a": "mine", "b": "theirs", "c": "batch"}


def test_two_programs_edit_one_object(tmp_path):
    one = project_of(tmp_path, "a")
    other = Project.open(one.path)
    one.apply(Edit.of("Class", "a", label="cup"))
    other.apply(Edit.of("Note", "a", note="chipped"))
    assert (other.items["a"].label, other.items["a"].note) == ("cup", "chipped")


def test_an_edit_that_a_full_disk_refuses_is_stored_once_there_is_room(tmp_path, monkeypatch):
    project, connect = project_of(tmp_path, "a"), sqlite3.connect

    def without_room(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")
        return db

    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", without_room)
        with pytest.raises(ShapedeskError, match="disk is full"):
            project.apply(Edit.of("Note", "a", note="long " * 10_000))
    assert Project.open(project.path).items["a"].note == ""
    project.apply(Edit.of("Class", "a", label="cup"))
    assert Project.open(project.path).collection == project.collection
    assert project.items["a"].note.startswith("long")


WRITER = """
import itertools, sys
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
project = Project.open(sys.argv[1])
for n in itertools.count(1):
    project.apply(Edit.of("Note", project.items, note=f"{n} " * 2000))
    print(n, flush=True)
"""


@pytest.mark.parametrize("delay", [0.003, 0.02, 0.05])
def test_a_kill_loses_no_finished_edit_and_leaves_none_half_made(tmp_path, delay):
    path = project_of(tmp_path, "abcdefgh").path
    with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) as writer:
        finished = [writer.stdout.readline()]
        time.sleep(delay)
        writer.kill()
        finished += writer.stdout.read().split()
    (note,) = {item.note for item in Project.open(path).items.values()}
    assert int(note.split()[0]) >= int(finished[-1])


def test_backups_roll_and_open(tmp_path, monkeypatch):
    project, now = project_of(tmp_path, "a"), time.time()
    for number in range(1, 10):
        monkeypatch.setattr(time, "time", lambda number=number: now + number * (backups.SECONDS_BETWEEN + 1))
        project.apply(Edit.of("Note", "a", note=str(number)))
    copies = sorted((tmp_path / "pots.shapedesk backups").iterdir())
    assert len(copies) in (3, 4)  # a fourth if midnight fell between them
    assert [Project.open(copy).items["a"].note for copy in copies[-3:]] == ["6", "7", "8"]
