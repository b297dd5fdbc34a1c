import csv
import json
import sys

import pytest
from typer.testing import CliRunner

from shapedesk.cli.app import app, main
from shapedesk.project.project import Project
from tests.files import photograph
from tests.flowers import flower, flowers, project_with, sort_by_petals
from tests.sherds_answered import kiln, sherd


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command on a project of flowers, and returns its exit status, its output and its messages."""
    extras = [flower("new", 4, 0, None), flower("odd", 3, 1, "petals 5"), flower("lonely", 7, 2)]
    path = project_with(tmp_path, [*flowers(), *extras]).path
    monkeypatch.chdir(tmp_path)

    def command(name, *arguments):
        monkeypatch.setattr(sys, "argv", ["shapedesk", name, str(path), *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return command


def test_evaluate_prints_json_and_names_a_class_that_is_too_small(run):
    status, out, said = run("evaluate", "--method", "srvf-closed", "--points", "40", "--json")
    result = json.loads(out)
    assert status == 0 and "petals 7" in said
    assert [result[key] for key in ("method", "classifier", "protocol", "splits")] == [
        "srvf-closed",
        "knn",
        "nested",
        100,
    ]
    assert result["classes"] == ["petals 3", "petals 4", "petals 5"]
    assert result["baseline"] < result["ci95"][0] < result["f1"] <= result["ci95"][1] <= 1
    assert result["confusion"][2][0] > 0 == result["confusion"][0][1]
    assert "commonest class" in run("evaluate", "--splits", "2")[1]


def test_wrong_calls_and_refusals(run):
    for arguments in (["--method", "magic"], ["--splits", "0"], ["--classifier", "svm"]):
        assert run("evaluate", *arguments)[0] == 2
    assert run("accept")[0] == run("groups", "--join")[0] == 2
    for arguments in (
        ["evaluate", "--group-by", "grave"],
        ["classify", "-o", "flowers.shapedesk"],
        ["accept", "odd"],
        ["parallels", "nobody"],
    ):
        status, out, said = run(*arguments)
        assert (status, out) == (1, "") and arguments[-1] in said


def test_classify_writes_the_table_and_changes_nothing_until_accept(run, tmp_path):
    assert run("classify", "-o", "objects.csv")[0] == 0
    rows = {
        row["id"]: row
        for row in csv.DictReader((tmp_path / "objects.csv").read_text("utf-8-sig").splitlines())
    }
    assert [(rows[id]["class"], rows[id]["predicted"]) for id in ("new", "odd")] == [
        ("", "petals 4"),
        ("petals 5", "petals 3"),
    ]
    assert all(0 < float(row["confidence"]) <= 1 for row in rows.values())
    assert run("doubts")[1].splitlines()[1].startswith("odd\tpetals 5\tpetals 3")
    assert run("accept", "--above", "1")[1] == "Accepted 0 predictions.\n"
    assert run("accept", "--above", "0.5")[1] == "Accepted 1 prediction.\n"
    assert Project.open(tmp_path / "flowers.shapedesk").items["new"].label == "petals 4"


def test_parallels_and_groups(run, tmp_path):
    photograph(tmp_path / "find.png", lobes=5)
    assert run("parallels", "find.png", "--most", "1")[1].splitlines()[1].split("\t")[1] == "petals 5"
    assert "picture itself" in run("parallels", "find.png", "-o", "find.png")[2]
    assert (
        run("parallels", "f3-0", "-o", "over.svg")[0] == 0
        and "petals 3" in (tmp_path / "over.svg").read_text()
    )
    assert run("groups", "--join", "f5-0", "f5-1")[1] == "f5-0\tf5-1\n"
    assert "f5-1" not in run("parallels", "f5-0")[1]
    assert run("groups", "--reset")[1] == ""


def test_rank_curve_and_the_expert_test(run, tmp_path):
    _, out, _ = run(
        "rank", "--method", "fourier", "--method", "curvature", "--splits", "3", "-o", "ranks.csv"
    )
    assert "highest score" in out and "p against fourier" in (tmp_path / "ranks.csv").read_text()
    assert run("curve", "--method", "fourier", "--splits", "2")[1].splitlines()[5].startswith("2 ")
    assert run("expert-export", "test")[0] == 0
    sort_by_petals(tmp_path / "test")
    assert "Group 2  petals 4" in run("expert-score", "test", "--method", "fourier")[1]


def test_a_sherd_is_listed_in_full_and_drawn_on_its_parallels(tmp_path):
    path, sheet, figure = (
        str(kiln(tmp_path, sherd("jar", "rim", 9)).path),
        tmp_path / "a.pdf",
        tmp_path / "b.svg",
    )
    listed = (
        CliRunner().invoke(app, ["classify", path, "--method", "procrustes", "--sheet", str(sheet)]).stdout
    )
    id, label, _, _, others, parallel, grounds, height, capacity = listed.splitlines()[-1].split("\t")
    assert (id, label, others.count(","), parallel[:3]) == ("rim of jar", "jar", 3, "jar") and sheet.exists()
    assert "both faces" in grounds and height.startswith("Height") and capacity.startswith("Capacity")
    CliRunner().invoke(app, ["parallels", path, id, "-o", str(figure)], catch_exceptions=False)
    assert ">break<" in figure.read_text() and parallel in figure.read_text()
