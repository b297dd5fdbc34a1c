"""Small pictures and tables whose true outlines are known."""

import numpy as np
from PIL import Image, ImageDraw

from shapedesk.project.project import Project
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.run import import_files
from shapedesk.workflows.merging import plan_merge


def lobed(lobes=3, seed=0, count=60, depth=0.3):
    """A flower of about unit radius, a little different for each seed."""
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = 1 + depth * random.uniform(0.8, 1.2) * np.cos(lobes * angles)
    return np.column_stack([radii * np.cos(angles) * random.uniform(0.9, 1.1), radii * np.sin(angles)])


def silhouette(*shapes, size=(200, 160)):
    """Black on white. The shapes are in pixels from the bottom left."""
    image = Image.new("L", (4 * size[0], 4 * size[1]), 255)
    for points in shapes:
        ImageDraw.Draw(image).polygon([(4 * x - 0.5, 4 * (size[1] - y) - 0.5) for x, y in points], fill=0)
    return image.reduce(4)


def photograph(path, lobes=3, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    silhouette(lobed(lobes, seed, 200) * 50 + (100, 80)).save(path)
    return path


def sorted_folder(root, each=4, loose=2):
    """Trefoils and stars in folders of those names, and loose ones that alternate between the two."""
    for number in range(each):
        photograph(root / "trefoil" / f"t{number}.png", 3, number)
        photograph(root / "star" / f"s{number}.png", 5, 100 + number)
    for number in range(loose):
        photograph(root / f"loose{number}.png", (3, 5)[number % 2], 200 + number)
    return root


def long_rows(objects):
    """For {id: (class, points)}."""
    return [
        [id, label, *map(repr, point)] for id, (label, points) in objects.items() for point in points.tolist()
    ]


def write(path, rows, separator=",", encoding="utf-8", newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(separator.join(row) + newline for row in rows).encode(encoding))
    return path


def bring(project, *paths, **options):
    return import_files(project, paths, ImportOptions(**options))


def merged(project, other, keep=None, restore=False):
    report = plan_merge(project, getattr(other, "path", other), restore)
    if keep:
        report.settle(report.conflicts, keep)
    report.store(project)
    return report


def conflicts(report):
    return [(each.id, each.what, each.old, each.new) for each in report.conflicts]


def cells(project, column):
    return {id: item.columns.get(column) for id, item in project.items.items()}


def table(path, text, encoding="utf-8"):
    """A file from lines that are joined by a space and a slash, to keep small tables on one line."""
    return write(path, [[line] for line in text.split(" / ")], encoding=encoding)


def project_of(folder, ids, name="pots.shapedesk"):
    """A project of imported flowers without classes."""
    project = Project.open(folder / name, create=True)
    objects = {id: ("", lobed(3, seed, 24)) for seed, id in enumerate(ids)}
    assert not bring(
        project, write(folder / "shapes.csv", [["id", "class", "x", "y"], *long_rows(objects)])
    ).skipped
    return project


def labels(project):
    return {id: item.label for id, item in project.items.items()}
