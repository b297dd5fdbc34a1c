"""Check that every pinned package has a wheel wherever start.py says so, and say what the next Python lacks.

python packaging/wheels.py [FOLDER]    FOLDER keeps the downloads, about 10 GB, for the next time
"""

import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from start import CONSTRAINTS, OLDEST_PYTHON, ROOT, SYSTEMS, Computer, dotted

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def main(folder: Path) -> int:
    faults = 0
    for kind, system in SYSTEMS.items():
        for minor in range(OLDEST_PYTHON[1], system.newest_python[1] + 1):
            for release, extras in ((system.oldest, ["dev", "bundle"]), (system.oldest_for_model, ["model"])):
                if release:
                    faults += not report(Computer(kind, release, (3, minor)), extras, folder)
        report(Computer(kind, system.oldest, (3, system.newest_python[1] + 1)), [], folder)
    print("start.py promises too much." if faults else "All that start.py promises has wheels.")
    return bool(faults)


def report(computer: Computer, extras: list[str], folder: Path) -> bool:
    wanted = PROJECT["dependencies"] + [each for x in extras for each in PROJECT["optional-dependencies"][x]]
    try:
        outcome, is_whole = f"{len(wheels_for(computer, wanted, folder))} wheels", True
    except subprocess.CalledProcessError as failure:
        outcome, is_whole = failure.stderr.strip().splitlines()[-1], False
        if lacking := re.search(r"(?:distribution found for|Cannot install) ([\w.-]+)", failure.stderr):
            outcome = f"no wheel of {lacking[1]}"
    system = f"{SYSTEMS[computer.kind].release_of} {dotted(computer.release)} on {computer.kind[1]}"
    print(f"{system}, Python {dotted(computer.python)} [{','.join(extras)}]: {outcome}", flush=True)
    return is_whole


def wheels_for(computer: Computer, wanted: list[str], folder: Path) -> set[Path]:
    """Download the whole tree, a level at a time: pip would read the markers as if for this computer."""
    pins = folder / "pins.txt"
    pins.write_text("\n".join(map(str, pins_for(computer))))
    pip = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--no-deps", "--no-cache-dir"]
    pip += ["--dest", folder, "--constraint", pins, "--python-version", dotted(computer.python)]
    pip += [f"--platform={tag}" for tag in platform_tags(computer)]
    wheels, seen, level = set(), set(), applying(wanted, computer)
    while level:
        seen |= level
        said = subprocess.run([*pip, *map(str, level)], capture_output=True, text=True, check=True).stdout
        below = set()
        for path in re.findall(r"(?:Saved|already downloaded) (.+\.whl)", said):
            wheels.add(wheel := folder / Path(path).name)
            top = zipfile.Path(wheel).iterdir()
            package = PathDistribution(next(each for each in top if each.name.endswith(".dist-info")))
            extras = [x for each in level if is_same(each.name, package.name) for x in each.extras]
            below |= applying(package.requires or [], computer, extras)
        level = below - seen
    return wheels


def pins_for(computer: Computer) -> set[Requirement]:
    return applying(re.findall(r"^\w.*", CONSTRAINTS.read_text(), re.M), computer)


def applying(lines: Iterable[str], computer: Computer, extras: Iterable[str] = ()) -> set[Requirement]:
    """The requirements that hold on a computer, without their markers."""
    system, processor = computer.kind
    facts = {
        "os_name": "nt" if system == "win32" else "posix",
        "sys_platform": system,
        "platform_system": "Windows" if system == "win32" else system.title(),
        "platform_machine": processor.upper() if system == "win32" else processor,
        "python_version": dotted(computer.python),
        "python_full_version": dotted((*computer.python, 0)),
    }
    return {
        Requirement(line.partition(";")[0])
        for line in lines
        if not (marker := Requirement(line).marker)
        or any(marker.evaluate(facts | {"extra": extra}) for extra in ("", *extras))
    }


def platform_tags(computer: Computer) -> list[str]:
    """pip adds the earlier releases of macOS by itself, but not those of glibc."""
    system, processor = computer.kind
    if system == "linux":
        releases = [f"_2_{minor}" for minor in range(computer.release[1], 16, -1)]
        return [f"manylinux{release}_{processor}" for release in (*releases, "2014")]
    return [f"win_{processor}" if system == "win32" else f"macosx_{computer.release[0]}_0_{processor}"]


def is_same(name: str, other: str) -> bool:
    return canonicalize_name(name) == canonicalize_name(other)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        downloads = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        downloads.mkdir(exist_ok=True)
        sys.exit(main(downloads))
