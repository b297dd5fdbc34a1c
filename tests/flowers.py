"""Projects of flowers, whose class is their number of petals."""

import numpy as np
from PIL import Image

from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from tests.files import lobed


def flower(id, petals, seed, label="", closed=True, **fields):
    points = lobed(petals, seed, 80) + np.random.default_rng(seed).normal(0, 0.004, (80, 2))
    outline = Outline.of(points if closed else points[:50], closed)
    return Item(id, outline, (label or f"petals {petals}") if label is not None else None, **fields)


def flowers(each=6, petals=(3, 4, 5), **fields):
    return [
        flower(f"f{count}-{number}", count, 100 * count + number, **fields)
        for count in petals
        for number in range(each)
    ]


def project_with(folder, items, **settings):
    project = Project.open(folder / "flowers.shapedesk", create=True)
    project.apply(Edit("Add", added=tuple(items), settings=settings))
    return project


def sort_by_petals(folder):
    """Sort an exported expert test as a flawless expert would, by counting the petals in each picture."""
    for file in sorted(folder.glob("*.png")):
        ys, xs = np.nonzero(np.asarray(Image.open(file)))
        offsets = xs - xs.mean() + 1j * (ys - ys.mean())
        petals = max((3, 4, 5), key=lambda count: abs(((offsets / np.abs(offsets).max()) ** count).mean()))
        file.rename(folder / f"Group {6 - petals}" / file.name)
