import csv
import os
import subprocess
import sys

from tests.files import sorted_folder


def shapedesk(*arguments, cwd):
    without_screen = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "shapedesk", *arguments]
    return subprocess.run(command, cwd=cwd, env=without_screen, capture_output=True, text=True, check=False)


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
