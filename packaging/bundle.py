"""Build dist/shapedesk, a folder that runs without Python, and check it."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImageReader

from shapedesk.formats.images import content_hash
from shapedesk.workflows.model import ModelState, model_state

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "packaging"
BUILD = ROOT / "build"
BUNDLE = ROOT / "dist" / "shapedesk"
ICON = ROOT / "resources" / "icons" / "shapedesk.svg"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="store_true", help="Carry the model, and the reading of print.")
    with_model = parser.parse_args().model
    if with_model and (state := model_state()) != ModelState.INSTALLED:
        sys.exit(f"The model is {state}. Run `shapedesk model install` first.")
    build(with_model)
    with tempfile.TemporaryDirectory() as elsewhere:
        if subprocess.call([BUNDLE / "shapedesk", "--check"], cwd=elsewhere):
            sys.exit(f"{BUNDLE} was built, and failed its check.")
    size = sum(file.lstat().st_size for file in BUNDLE.rglob("*"))
    print(f"Built {BUNDLE}, {'with' if with_model else 'without'} the model: {size / 1e6:,.0f} MB")


def build(with_model: bool) -> None:
    BUILD.mkdir(exist_ok=True)
    reader = QImageReader(str(ICON))
    reader.setScaledSize(reader.size() * 8)
    reader.read().save(str(BUILD / "icon.png"))
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={BUNDLE.parent}", f"--workpath={BUILD}"]
    PyInstaller.__main__.run([str(PACKAGING / "shapedesk.spec"), *options, *["--", "--model"] * with_model])

    shutil.copy(ROOT / "LICENSE", BUNDLE)
    shutil.copytree(BUILD / "licences", BUNDLE / "licences")
    if sys.platform == "linux":
        shrink(BUNDLE)
        for file in (ICON, PACKAGING / "shapedesk.desktop", PACKAGING / "add-to-menu.sh"):
            shutil.copy(file, BUNDLE)


def shrink(folder: Path) -> None:
    """Keep one of each library that two wheels bring, and drop the debugging symbols: 120 MB on Linux."""
    firsts: dict[str, Path] = {}
    for file in sorted(folder.rglob("*.so*")):
        if file.is_symlink() or not file.is_file() or "PySide6" in file.parts:  # Qt is given unchanged
            continue
        if (first := firsts.setdefault(file.name + content_hash(file), file)) != file:
            file.unlink()
            file.symlink_to(os.path.relpath(first, file.parent))
            continue
        stripped = folder / "stripped"
        # strip breaks some libraries that were patched for a wheel, by moving their segments.
        if not run("strip", "-o", stripped, file).returncode and segments(stripped) == segments(file):
            stripped.replace(file)
        stripped.unlink(missing_ok=True)


def segments(library: Path) -> bytes:
    return run("readelf", "--wide", "--segments", library).stdout


def run(*command: str | Path) -> subprocess.CompletedProcess:
    return subprocess.run(command, capture_output=True, check=False)


if __name__ == "__main__":
    main()
