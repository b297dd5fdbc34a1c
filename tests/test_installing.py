"""What start.py says on each kind of computer, and what a bundle carries."""

import re
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINUX, WINDOWS = ("linux", "x86_64"), ("win32", "amd64")
MAC, INTEL_MAC = ("darwin", "arm64"), ("darwin", "x86_64")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


@pytest.mark.parametrize(
    ("computer", "with_model", "advice"),
    [
        ((LINUX, (2, 34), (3, 11)), True, ""),
        ((WINDOWS, (10,), (3, 14)), True, ""),
        ((MAC, (13,), (3, 14)), False, ""),
        ((INTEL_MAC, (13,), (3, 12)), False, ""),
        ((LINUX, (2, 39), (3, 15)), False, "python3.14 packaging/start.py"),
        ((LINUX, (2, 39), (3, 14), False), False, "free-threaded"),
        ((WINDOWS, (10,), (3, 15)), False, "py -3.14 packaging/start.py"),
        ((MAC, (15,), (3, 9)), False, "this one is 3.9"),
        ((INTEL_MAC, (15,), (3, 13)), False, "python3.12 packaging/start.py"),
        ((MAC, (12,), (3, 12)), False, "macOS 13 or later"),
        ((LINUX, (2, 31), (3, 12)), False, "glibc 2.34 or later"),
        ((("win32", "arm64"), (10,), (3, 13)), False, "installer (64-bit)"),
        ((("linux", "aarch64"), (2, 39), (3, 12)), False, "linux on aarch64"),
        ((MAC, (13,), (3, 12)), True, "macOS 14 or later"),
        ((INTEL_MAC, (15,), (3, 12)), True, "not built for an Intel Mac"),
    ],
)
def test_start_says_what_to_do_where_there_are_no_wheels(script, computer, with_model, advice):
    start = script("start")
    said = start.why_not(start.Computer(*computer), with_model)
    assert advice in said and bool(said) == bool(advice)


def test_nothing_is_installed_for_a_python_without_wheels(script, monkeypatch):
    start = script("start")
    monkeypatch.setattr(start, "this_computer", lambda: start.Computer(LINUX, (2, 39), (3, 15)))
    monkeypatch.setattr(start, "install", pytest.fail)
    with pytest.raises(SystemExit, match=r"3\.11 to 3\.14"):
        start.main([])


def test_the_readme_lists_what_start_knows(script):
    start = script("start")
    rows = re.findall(r"^\|.*\| 3\.\d+ to .*", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    for row, system in zip(rows, start.SYSTEMS.values(), strict=True):
        _, _, release, pythons, model, _ = row.split("|")
        assert f"{system.release_of} {start.dotted(system.oldest)}" in release
        assert pythons.strip() == " to ".join(map(start.dotted, (start.OLDEST_PYTHON, system.newest_python)))
        later = f"From {system.release_of} {start.dotted(system.oldest_for_model or ())}"
        assert model.strip() == {None: "No", system.oldest: "Yes"}.get(system.oldest_for_model, later)


def test_every_system_has_one_pin_of_each_package_and_it_is_one_that_the_project_allows(script):
    start, wheels = script("start"), script("wheels")
    extras = wheels.PROJECT["optional-dependencies"].values()
    wanted = [*wheels.PROJECT["dependencies"], *(each for extra in extras for each in extra)]
    for kind, system in start.SYSTEMS.items():
        computer = start.Computer(kind, system.oldest, start.OLDEST_PYTHON)
        for need in wheels.applying(wanted, computer):
            (pin,) = (each for each in wheels.pins_for(computer) if wheels.is_same(each.name, need.name))
            assert str(pin.specifier).removeprefix("==") in need.specifier, (kind, need)


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_licences_are_whole_without_debians_copies(script, system, tmp_path, monkeypatch):
    licences = script("licences")
    with monkeypatch.context() as patch:
        patch.setattr(licences, "copy_python_licences", lambda *_: None)  # which takes seconds
        patch.setattr(sys, "platform", system)
        licences.gather(set(), True, tmp_path / "with")
        licences.gather(set(), False, tmp_path / "without")
    texts = {file.stem: file.read_text(encoding="utf-8") for file in (tmp_path / "with").iterdir()}
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["Qt"] and "END OF TERMS" in texts["Qt"]
    for name in ("Material-Design-Icons", "SAM-2.1", "PP-OCR"):
        assert "Version 2.0, January 2004" in texts[name] and "END OF TERMS" in texts[name]
    assert texts.keys() - {file.stem for file in (tmp_path / "without").iterdir()} == {"SAM-2.1", "PP-OCR"}


def test_icons_are_drawn_without_installing_a_font(qapp, monkeypatch):
    import qtawesome

    from shapedesk.gui import theme

    monkeypatch.setattr(qtawesome.IconicFont, "_install_fonts", lambda *_: pytest.fail("It installs fonts."))
    monkeypatch.setattr(theme, "_icon_font", cache(theme._icon_font.__wrapped__))
    picture = theme.icon("square").pixmap(32).toImage()
    assert (picture.pixelColor(16, 16).alpha(), picture.pixelColor(0, 0).alpha()) == (255, 0)


def test_a_bundle_without_the_model_does_not_send_its_user_to_pip():
    run = (
        "import sys; sys.frozen = True; sys.modules['torch'] = None; sys.argv[1:] = 'model', 'install'\n"
        "from shapedesk.cli.app import main; main()"
    )
    said = subprocess.run([sys.executable, "-c", run], capture_output=True, text=True, cwd=ROOT).stderr
    assert "with-model" in said and "pip" not in said


def test_an_environment_of_another_python_is_left_alone(script, tmp_path, monkeypatch):
    start = script("start")
    (tmp_path / "lib" / "python3.99").mkdir(parents=True)
    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start.subprocess, "call", pytest.fail)
    with pytest.raises(SystemExit, match=r"made by python3\.99\. Delete"):
        start.install(set())


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt uses the system's store of settings")
def test_the_window_and_a_file_dialog_write_nothing_into_the_home_folder(tmp_path, monkeypatch):
    run = (
        "from PySide6.QtWidgets import QApplication, QFileDialog\n"
        "from shapedesk.gui.application import Window, prepare\n"
        "import shiboken6\n"
        "prepare(QApplication([])); window = Window(); window.show(); window.ask_for_folder()\n"
        "shiboken6.delete(window.findChild(QFileDialog)); window.close()"
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.delenv(f"XDG_{name}_HOME", raising=False)
    subprocess.run([sys.executable, "-c", run], check=True, cwd=ROOT)
    assert [each for each in tmp_path.rglob("*") if each.is_file() and ".cache" not in each.parts] == []
