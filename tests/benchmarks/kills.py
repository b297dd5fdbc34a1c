"""Kill the program in the middle of its work, and check the project after each kill.

python -m tests.benchmarks.kills [COUNT] [KIND...]

Every other kill comes after a random time. The rest come just before a random SQL statement, since
the gap between two commits is too short to be hit by chance.
"""

import multiprocessing
import os
import random
import re
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from PIL import Image

from shapedesk.analyses.comparing.distances import distances
from shapedesk.demo.plates import random_plate
from shapedesk.formats.images import content_hash
from shapedesk.project import backups
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.numbers import renumber
from shapedesk.workflows.importing import session
from shapedesk.workflows.labels import assign
from shapedesk.workflows.packing import open_or_unpack, pack
from tests.files import bring, merged, photograph, write

NAME = "pots.shapedesk"
FORMAT_1 = Path(__file__).parents[1] / "project" / "format-1.shapedesk"
FIELDS = [each.name for each in fields(Item) if each.compare and each.name != "revision"]


def photographs_in(folder, name, numbers):
    for number in numbers:
        photograph(folder / name / f"{name}{number}.png", 2 + number % 5, number)
    return folder / name


def prepare_photographs(folder):
    project = Project.open(folder / NAME, create=True)
    bring(project, photographs_in(folder, "base", range(120)))
    project.apply(assign(project, list(project.items)[::3], "by hand"))
    photographs_in(folder, "more", range(1000, 1020))


def prepare_plates(folder):
    """One plate has been imported and worked on. Two more have come, with a catalogue of all three."""
    rows = [["id", "class", "site"]]
    for number in range(3):
        plate = random_plate(number, 4)
        plate.save(folder / "plates" / f"plate{number}.pdf")
        rows += [[f"plate{number}-{each.number}", each.pot.label, f"site {number}"] for each in plate.pots]
    write(folder / "catalogue.csv", rows)
    project = Project.open(folder / NAME, create=True)
    bring(project, folder / "plates" / "plate0.pdf", sections=True)
    project.apply(assign(project, list(project.items)[:2], "by hand"))


def prepare_merge(folder):
    """A colleague's pack brings classes, a new number, new photographs and a copy of an old one."""
    ours = Project.open(folder / NAME, create=True)
    random_plate(0, 4).save(folder / "plate.pdf")
    bring(ours, folder / "plate.pdf", sections=True)
    bring(ours, photographs_in(folder, "base", range(30)))
    ids = list(ours.items)
    with tempfile.TemporaryDirectory() as away:
        pack(ours, Path(away, "out.zip"))
        theirs = open_or_unpack(Path(away, "out.zip"))
        theirs.apply(assign(theirs, ids[:20], "theirs"))
        theirs.apply(renumber(theirs, ids[0], "plate-77"))
        bring(theirs, photographs_in(Path(away), "new", range(1000, 1010)))
        pack(theirs, folder / "back.zip")
    ours.apply(assign(ours, ids[15:25], "ours"))
    (folder / "late").mkdir()
    Image.open(photograph(folder / "scratch.png", 2, 1000)).save(folder / "late" / "copy.jpg", quality=95)
    bring(ours, folder / "late")


def prepare_migration(folder):
    """The stored project of format 1, with its objects repeated 500 times."""
    with closing(sqlite3.connect(shutil.copy(FORMAT_1, folder / NAME))) as db, db:
        for table in ("objects", "outlines"):
            rows = db.execute(f"SELECT * FROM {table}").fetchall()
            copies = [(f"{id} {number}", *rest) for number in range(499) for id, *rest in rows]
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", copies)


def edit(project):
    for id in list(project.items)[:40]:
        project.apply(Edit.of("Note", [id], note="." * 20_000))
        (project.path.parent / f"{id}.finished").touch()


def compare(project):
    np.save(project.path.with_name("distances.npy"), distances(project, "srvf-open").matrix)


def beside(project, *names):
    return [project.path.with_name(name) for name in names]


# For each kind of work: what makes its folder, and what is done there once the project is open.
KINDS = {
    "plates": (prepare_plates, lambda p: bring(p, *beside(p, "plates", "catalogue.csv"), sections=True)),
    "merge": (prepare_merge, lambda p: merged(p, *beside(p, "back.zip"))),
    "migration": (prepare_migration, lambda p: None),
    "photographs": (prepare_photographs, lambda p: bring(p, *beside(p, "more"))),
    "edits": (prepare_photographs, edit),
    "distances": (prepare_photographs, compare),
}


def work(kind, folder):
    os.environ["SHAPEDESK_CACHE"] = str(folder / ".cache")
    KINDS[kind][1](Project.open(folder / NAME))


def victim(kind, folder, fatal_statement, statements):
    """Do the work, with a backup and many commits in it, and count its statements."""
    session._SECONDS_BETWEEN_COMMITS, backups.SECONDS_BETWEEN = 0.01, 1
    connect, last = sqlite3.connect, [""]

    def count(statement):
        # A run of inserts counts once, so that the commits get their share of the kills.
        if not statement.startswith(("PRAGMA", "SELECT")) and last != (last_words := statement.split()[:3]):
            last[:] = last_words
            statements.value += 1
            if statements.value == fatal_statement:
                os.kill(os.getpid(), signal.SIGKILL)

    def counting_connect(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(count)
        return db

    sqlite3.connect = counting_connect
    work(kind, folder)


def run(kind, folder, seconds=None, fatal_statement=0):
    """Whether the work was killed, how long it lasted, and how many statements it made."""
    context = multiprocessing.get_context("forkserver")
    statements = context.Value("i", lock=False)
    process = context.Process(target=victim, args=(kind, folder, fatal_statement, statements))
    process.start()
    while not statements.value and process.is_alive():
        time.sleep(0.001)
    began = time.monotonic()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL), "The work failed by itself."
    return bool(process.exitcode), time.monotonic() - began, statements.value


def items_of(path):
    return {id: replace(item, revision=0) for id, item in Project.read(path).items.items()}


def files_in(folder):
    """The checksum of every file but the projects, their backups, the cache and unfinished drafts."""
    names = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    return {
        name: content_hash(folder / name) for name in names if not re.search(r"(^|/)\.|\.shapedesk", name)
    }


def check(kind, folder, before, after, truth):
    """Nothing is lost, and doing the work again ends as if it had never been stopped."""
    found = items_of(folder / NAME)
    for file in folder.rglob("[!.]*.shapedesk"):
        with closing(sqlite3.connect(file)) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",), file
        assert len(items_of(file)) >= len(before), file
    for id in before.keys() & after.keys():
        for name in FIELDS:
            assert getattr(found[id], name) in (getattr(before[id], name), getattr(after[id], name)), (
                id,
                name,
            )
    assert all(found[file.stem] == after[file.stem] for file in folder.glob("*.finished"))

    work(kind, folder)
    again = items_of(folder / NAME)
    assert again.keys() == after.keys(), again.keys() ^ after.keys()
    wrong = [
        (id, name) for id in after for name in FIELDS if getattr(again[id], name) != getattr(after[id], name)
    ]
    assert not wrong, wrong
    assert Project.read(folder / NAME).settings.keys() == Project.read(truth / NAME).settings.keys()
    assert files_in(folder) == files_in(truth)
    if kind == "migration":
        assert items_of(folder / "pots.format-1.shapedesk") == before


def kill_often(kind, count, scratch):
    start, truth, folder = (scratch / f"{kind} {name}" for name in ("start", "truth", "killed"))
    start.mkdir()
    KINDS[kind][0](start)
    _, seconds, statements = run(kind, shutil.copytree(start, truth))
    before, after = items_of(start / NAME), items_of(truth / NAME)
    chance, tally = random.Random(0), Counter()
    while tally["kills"] < count:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(start, folder)
        moment = (
            (chance.uniform(0, seconds), 0) if tally["kills"] % 2 else (None, chance.randint(1, statements))
        )
        was_killed, lasted, _ = run(kind, folder, *moment)
        if not was_killed:
            seconds = lasted  # the first run may have had to compile
        else:
            tally["kills"] += 1
            tally["in the middle of a commit"] += (folder / f"{NAME}-journal").exists()
            tally["with part of the work stored"] += items_of(folder / NAME) not in (before, after)
            check(kind, folder, before, after, truth)
    print(
        f"{kind}: nothing lost. {', '.join(f'{number} {what}' for what, number in tally.items())}", flush=True
    )


def main(count, kinds):
    # So that a kill does not fall while the libraries load.
    loaded = (
        "analyses.comparing.distances",
        "demo.plates",
        "workflows.importing.photographs",
        "workflows.merging",
    )
    multiprocessing.set_forkserver_preload([f"shapedesk.{name}" for name in loaded])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"SHAPEDESK_CACHE": scratch, "SHAPEDESK_MODEL": os.devnull, "SHAPEDESK_READ_PRINT": "0"}
        for place, kind in enumerate(kinds):
            kill_often(kind, len(range(place, count, len(kinds))), Path(scratch))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:] or list(KINDS))
