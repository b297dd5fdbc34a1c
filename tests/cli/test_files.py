import csv
import os
import subprocess
import sys

from shapedesk.project.project import Project
from shapedesk.workflows.labels import assign
from tests.files import labels, project_of, sorted_folder, table


def shapedesk(*arguments, cwd, **environment):
    without_screen = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "shapedesk", *arguments]
    return subprocess.run(
        command, cwd=cwd, env=without_screen | environment, capture_output=True, encoding="utf-8", check=False
    )


def test_import_and_export_with_their_exit_statuses(tmp_path):
    folder = sorted_folder(tmp_path / "finds", each=1, loose=1)
    (folder / "notes.doc").touch()
    done = shapedesk("import", "pots", "finds", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "Added 3 objects.\n")
    assert "notes.doc" in done.stderr and (tmp_path / "pots").is_file()

    (folder / "broken.png").touch()
    done = shapedesk("import", "pots", "finds", cwd=tmp_path)
    assert done.returncode == 1 and "broken.png" in done.stderr

    assert shapedesk("export", "pots", "outlines", "-o", "o.csv", cwd=tmp_path).returncode == 0
    assert (tmp_path / "o.csv").read_bytes().startswith(b"id,class,x,y\r\nloose0,,")
    refused = shapedesk("export", "pots", "objects", "-o", "o.doc", cwd=tmp_path)
    assert refused.returncode == 1 and ".xlsx" in refused.stderr and "Traceback" not in refused.stderr
    assert shapedesk("exprot", cwd=tmp_path).returncode == 2
    assert shapedesk("distances", "pots", "--method", "elastic", cwd=tmp_path).returncode == 2


def test_a_dry_run_a_conflict_and_a_question(tmp_path):
    project = project_of(tmp_path, "ab", "pots")
    project.apply(assign(project, "a", "mine"))
    table(tmp_path / "finds.csv", "id,class / a,cup / b,jug")
    before = project.path.read_bytes()
    done = shapedesk("import", "pots", "finds.csv", "--dry-run", cwd=tmp_path)
    assert done.stdout.splitlines() == [
        "object,field,old,new,from,outcome",
        "a,class,mine,cup,finds.csv,conflict",
        "b,class,,jug,finds.csv,filled in",
    ]
    assert shapedesk("import", "new", "shapes.csv", "--dry-run", cwd=tmp_path).stdout.count(",added") == 2
    assert project.path.read_bytes() == before and not (tmp_path / "new").exists()

    done = shapedesk("import", "pots", "finds.csv", cwd=tmp_path)
    assert done.returncode == 1 and "Conflict: a, class" in done.stderr and "--keep" in done.stderr
    assert shapedesk("import", "pots", "finds.csv", "--keep", "mine", cwd=tmp_path).returncode == 0

    table(tmp_path / "more.csv", "id;class;h / b;bowl;1,200")
    done = shapedesk("import", "pots", "more.csv", cwd=tmp_path)
    assert done.returncode == 1 and "1,200" in done.stderr and "--decimal comma" in done.stderr
    assert labels(Project.open(project.path)) == {"a": "mine", "b": "jug"}


def test_output_that_goes_to_a_file_is_utf_8_and_no_formula(tmp_path):
    project_of(tmp_path, ["αμφορέας", "=1+1"], "pots")
    done = shapedesk("review", "pots", cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["id", "αμφορέας", "'=1+1"]


def test_help_loads_nothing_heavy(tmp_path):
    script = "import sys, shapedesk.cli.app; print(sorted({'numpy', 'PySide6', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_demo_without_a_screen_prints_its_score_and_its_table(tmp_path):
    done = shapedesk("demo", "vases.shapedesk", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "synthetic" in done.stdout and "F1" in done.stdout
    with (tmp_path / done.stdout.split("Table of objects: ")[1].strip()).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len({row["class"] for row in rows} - {""}) == 8
    assert all(row["predicted"] for row in rows) and not all(row["class"] for row in rows)
    assert sum(row["class"] == row["predicted"] for row in rows) > 0.75 * len(rows)
