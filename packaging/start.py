"""Install shapedesk into .venv, if that has not been done, and start it.

python3 packaging/start.py                  the sample project
python3 packaging/start.py test             the tests; further arguments go to pytest
python3 packaging/start.py install          only install, with the tools for development
python3 packaging/start.py model install    add the `model` extra, and then the model
python3 packaging/start.py ARGUMENTS        any shapedesk command, such as `open` for the window
"""

from __future__ import annotations  # an old Python must get as far as being told that it is too old

import ctypes
import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LARGE_TORCH = (
    "The model is prepared with PyTorch, whose usual build for Linux takes several GB. To avoid that, stop "
    "here and install its build for the CPU first, as docs/commands.md says."
)


class System(NamedTuple):
    """A kind of computer for which every pinned package has a wheel. wheels.py checks these."""

    name: str
    release_of: str  # what `oldest` is a release of
    oldest: tuple[int, ...]
    oldest_for_model: tuple[int, ...] | None
    newest_python: tuple[int, int]


class Computer(NamedTuple):
    kind: tuple[str, str]  # the system, and the processor that this Python was built for
    release: tuple[int, ...]
    python: tuple[int, int]
    is_usual_python: bool = True  # CPython, with the GIL


OLDEST_PYTHON = (3, 11)
SYSTEMS = {
    ("win32", "amd64"): System("Windows", "Windows", (10,), (10,), (3, 14)),
    ("darwin", "arm64"): System("a Mac with Apple silicon", "macOS", (13,), (14,), (3, 14)),
    ("darwin", "x86_64"): System("an Intel Mac", "macOS", (13,), None, (3, 12)),
    ("linux", "x86_64"): System("Linux", "glibc", (2, 34), (2, 34), (3, 14)),
}

# What Qt needs from a Linux system: each library, and its package on Debian or Ubuntu and on Fedora.
FOR_ANY_WINDOW = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
}
FOR_A_SCREEN = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else "demo"
    extras = {"dev"} if command in ("test", "install") else set()
    if arguments[:2] == ["model", "install"] and not {"-h", "--help"} & set(arguments):
        extras.add("model")
    if obstacle := why_not(this_computer(), "model" in extras):
        sys.exit(obstacle)

    has_screen = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    needed = {}
    if command in ("test", "install") or has_screen:
        needed |= FOR_ANY_WINDOW
    if has_screen and command not in ("test", "install"):
        needed |= FOR_A_SCREEN
    if sys.platform == "linux" and (advice := how_to_install(needed)):
        sys.exit(f"The window needs some system libraries. Install them, and run this again:\n\n    {advice}")

    install(extras)
    if command == "install":
        return 0
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "shapedesk", *(arguments or ["demo"])])


def this_computer() -> Computer:
    processor = platform.machine()
    if sys.platform == "win32":
        processor, release = sysconfig.get_platform().split("-")[-1], str(sys.getwindowsversion().major)
    elif sys.platform == "darwin":
        # macOS tells some builds of Python that it is 10.16. Its kernel's number is at least 9 more.
        release = str(int(platform.release().split(".")[0]) - 9)
    else:
        library, version = platform.libc_ver()
        release = version if library == "glibc" else "0"
        processor = processor if sys.maxsize > 2**32 else "32-bit"
    is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return Computer(
        (sys.platform, processor), tuple(map(int, release.split(".")[:2])), sys.version_info[:2], is_usual
    )


def why_not(computer: Computer, with_model: bool = False) -> str:
    """What stands in the way of installing, and what to do about it, or nothing."""
    system, is_windows = SYSTEMS.get(computer.kind), computer.kind[0] == "win32"
    if not system and is_windows:
        return (
            "shapedesk needs the Python that python.org calls Windows installer (64-bit), which also runs on "
            f"Windows 11 for ARM. Install its version {dotted(SYSTEMS['win32', 'amd64'].newest_python)}, "
            "and run this again with it."
        )
    if not system:
        return (
            f"Some of shapedesk's packages are not built for {' on '.join(computer.kind)}. Use Windows, "
            "a Mac, or Linux on x86-64. If you have compilers, `pip install .` tries to build them."
        )
    if computer.release < system.oldest:
        such_as = ", as in Ubuntu 22.04, Debian 12 or RHEL 9" if system.release_of == "glibc" else ""
        return (
            f"shapedesk needs {system.release_of} {dotted(system.oldest)} or later{such_as}. "
            "Update the system, or use another computer."
        )
    if not (OLDEST_PYTHON <= computer.python <= system.newest_python and computer.is_usual_python):
        newest = dotted(system.newest_python)
        this = dotted(computer.python) if computer.is_usual_python else "free-threaded, or not CPython"
        source = (
            "from your system's packages or with pyenv" if "linux" in computer.kind else "from python.org"
        )
        return (
            f"On {system.name}, shapedesk's packages are built for Python {dotted(OLDEST_PYTHON)} to "
            f"{newest}, and this one is {this}. Install Python {newest} beside it, {source}, and run:\n\n"
            f"    {'py -' if is_windows else 'python'}{newest} packaging/start.py"
        )
    if with_model and not system.oldest_for_model:
        return f"The model's packages are not built for {system.name}. Everything else works without it."
    if with_model and computer.release < system.oldest_for_model:
        return (
            f"The model's packages need {system.release_of} {dotted(system.oldest_for_model)} or later. "
            "Everything else works without it."
        )
    return ""


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def how_to_install(libraries: dict[str, tuple[str, str]]) -> str:
    """The command that installs those that are missing, or nothing."""
    missing = []
    for library, packages in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(packages)
    if not missing:
        return ""
    debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing))  # noqa: B905
    sudo = "sudo " if os.geteuid() else ""
    if Path("/etc/fedora-release").exists():
        return f"{sudo}dnf install -y {fedora} dejavu-sans-fonts"
    return f"{sudo}apt-get update && {sudo}apt-get install -y {debian} fonts-dejavu-core"


def install(extras: set[str]) -> None:
    """Bring .venv up to date. An extra that was installed before is kept up to date too."""
    wanted = hashlib.sha256(CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT))
    stamp = VENV / "installed"
    installed, *had = stamp.read_text().split(",") if stamp.exists() else [""]
    if installed == wanted.hexdigest() and extras <= set(had):
        return
    # venv would leave the other Python in place.
    if others := {each.name for each in VENV.glob("lib/python3*")} - {
        f"python{dotted(sys.version_info[:2])}"
    }:
        sys.exit(f"{VENV} was made by {min(others)}. Delete that folder, and run this again.")
    print("Installing shapedesk into .venv. This takes a few minutes, once.", file=sys.stderr, flush=True)
    if "model" in extras - set(had) and sys.platform == "linux":
        print(LARGE_TORCH, file=sys.stderr, flush=True)
    names = sorted({*extras, *had})
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit(
            "Python cannot make an environment. On Debian or Ubuntu: sudo apt-get install -y python3-venv"
        )
    package = f".[{','.join(names)}]" if names else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", CONSTRAINTS, "--editable", package], cwd=ROOT):
        sys.exit("The installation failed. The messages above say why.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", ROOT / "shapedesk"])  # as pip does for the others
    stamp.write_text(",".join([wanted.hexdigest(), *names]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
