"""Gather the licences of all that a bundle holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from shapedesk.workflows.model import REPOSITORY

# The wheels of Qt and of the icon font only name their licences.
TEXTS = Path(__file__).with_name("licence_texts")
QT = (
    "Qt and Qt for Python (PySide6) {version}, by The Qt Company Ltd. and other contributors, are used "
    "unchanged under the GNU Lesser General Public License, version 3. It is below, with the General Public "
    "License that it builds on. They are separate libraries in this bundle, which you may replace with your "
    "own builds. Their source is at https://download.qt.io/official_releases/."
)
ICONS = "The icons are the font Material Design Icons 6, by Pictogrammers, under the licence below."
MODEL = (
    f"SAM 2.1 ({REPOSITORY}), by Meta Platforms, Inc., is under the licence below. "
    "It was changed by converting it to ONNX, for smaller pictures."
)
PRINT_MODELS = "The models that read print, PP-OCR by the PaddlePaddle Authors, are under the licence below."


def gather(held: set[Path], with_model: bool, target: Path) -> None:
    """Fill a folder with the licences of the files that are `held`."""
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(TEXTS, target)
    write_notices(with_model, target)
    copy_python_licences(held, target)
    if sys.platform == "linux":
        copy_system_licences(held, target)


def write_notices(with_model: bool, target: Path) -> None:
    """A file for each part that has none of its own: who made it, and then its licence in full."""
    notices = {
        "Qt": (QT.format(version=metadata.version("PySide6-Essentials")), "LGPL-3", "GPL-3"),
        "Material-Design-Icons": (ICONS, "Apache-2.0"),
    }
    if with_model:
        notices |= {"SAM-2.1": (MODEL, "Apache-2.0"), "PP-OCR": (PRINT_MODELS, "Apache-2.0")}
    for name, (notice, *licences) in notices.items():
        texts = [(TEXTS / f"{licence}.txt").read_text(encoding="utf-8") for licence in licences]
        (target / f"{name}.txt").write_text("\n\n".join([notice, *texts]), encoding="utf-8")


def copy_python_licences(held: set[Path], target: Path) -> None:
    """Each package's metadata, which names its licence and where its source is, and its licence files."""
    for package in metadata.distributions():
        files = [Path(file.locate()).resolve() for file in package.files or ()]
        if not held.isdisjoint(files):
            folder = target / f"{package.name}-{package.version}"
            folder.mkdir(parents=True, exist_ok=True)
            for file in files:
                is_text = file.suffix not in (".py", ".pyc")
                is_notice = re.match(r"(?i)licen[sc]e|copying|notice|metadata$", file.name)
                # pdfium's and resvg's parts are named only in these folders of the metadata.
                if is_text and (is_notice or re.search(r"dist-info/(licenses|sboms)/", file.as_posix())):
                    shutil.copy(file, folder / f"{file.parent.name}-{file.name}")
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in Path(home).glob("LICENSE*"):
            shutil.copy(file, target / "Python.txt")


def copy_system_licences(held: set[Path], target: Path) -> None:
    """For the libraries that came from a Debian or Ubuntu system."""
    names = [
        f"*/{file.name}" for file in held if file.is_relative_to("/usr/lib") or file.is_relative_to("/lib")
    ]
    owners = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True, check=False).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(notice, target / f"{package}.txt")
