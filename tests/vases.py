"""Small collections of drawn vases, whose classes and sizes are known."""

import numpy as np

from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from tests.methods.shapes import vase

# Belly and neck. The first two are alike, and so are the last two.
KINDS = {"flask": (0.15, 0.0), "jar": (0.3, 0.0), "bowl": (0.7, 0.9), "krater": (0.9, 0.9)}


def vases(kinds=KINDS, each=5, labelled=True):
    random = np.random.default_rng(0)
    for name, (belly, neck) in kinds.items():
        for number in range(each):
            wide = belly + random.normal(0, 0.012)
            outline = vase(wide, neck + random.uniform(0, 0.05))
            columns = {"site": f"site {number % 2}", "height": f"{np.exp(wide):.4f}"}
            yield Item(f"{name}{number}x", outline, name if labelled else None, columns=columns)


def holding(folder, items, upright=True):
    project = Project.open(folder / "vases.shapedesk", create=True)
    project.apply(Edit("Add", added=tuple(items), settings={"upright": upright or None}))
    return project


def turned(item, degrees, id):
    angle = np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return Item(id, Outline.of(item.outline.points @ turn), item.label)
