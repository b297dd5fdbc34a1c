"""Projects for the benchmarks of the methods, made in a scratch folder by shapedesk's own import."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from shapedesk.project.project import Project

SHAPEDESK = [sys.executable, "-m", "shapedesk"]
HELP = "A project, paths to import (joined by commas), or the word synthetic for 700 seeded shapes."


def imported(source, folder):
    return Project.open(project_file(source, folder))


def project_file(source, folder, checkout=None):
    """The project's path. An older checkout must import for itself, as it cannot open a newer project."""
    if source.endswith(".shapedesk"):
        return Path(source).resolve()
    folder = Path(folder)
    paths = [_synthetic(folder / "synthetic.csv")] if source == "synthetic" else source.split(",")
    project = folder / f"{len(list(folder.iterdir()))}.shapedesk"
    call = [*SHAPEDESK, "import", project, *(Path(path).resolve() for path in paths)]
    subprocess.run(call, cwd=checkout, check=True, capture_output=True)
    return project


def name_of(source):
    return "/".join(Path(source.split(",")[0]).parts[-2:])


def _synthetic(path):
    """Fourteen families of lobed shapes, each member warped, roughened, turned and begun at random."""
    random, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 300, endpoint=False)
    waves = np.arange(2, 12)[:, None]
    lines = ["id,class,x,y"]
    for family in range(14):
        typical = random.normal(size=(10, 2)) @ [1, 1j]
        for member in range(50):
            own = (typical + random.normal(0, 0.35, (10, 2)) @ [1, 1j])[:, None] * 0.3 / waves
            radii = np.exp(
                (own * np.exp(1j * waves * angles)).real.sum(axis=0) + random.normal(0, 0.002, 300)
            )
            points = np.roll(radii * np.exp(1j * (angles + random.normal(0, 0.2))), random.integers(300))
            lines += [f"{family}-{member},family {family},{z.real:.5f},{z.imag:.5f}" for z in points]
    path.write_text("\n".join(lines))
    return path
