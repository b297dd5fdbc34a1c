"""The sizes of objects: of their outlines, or from a column of the catalogue."""

import re
from collections.abc import Mapping

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.curves import evenly
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_numbers
from shapedesk.workflows.measurements import scale_in
from shapedesk.workflows.references import Borrowed

_SIZE_POINTS = 100


def centroid_size(item: Item) -> float:
    """The root of the summed squared distances of equally spaced points from their centre, in its unit."""
    return _centroid_size(item.outline) * (item.scale or 1.0)


def size_by_scale(item: Item) -> float | None:
    """A whole object's centroid size in cm, if it has a true scale. A drawn vessel's is that of its body."""
    if item.fragment or not (scale := scale_in(item, "cm")):
        return None
    return _centroid_size(item.section.outline if item.section else item.outline) * scale


def sizes_in_column(project: Project, borrowed: Borrowed, column: str) -> Mapping[str, float]:
    """The positive numbers in a column by id, with those of the references in the same unit."""
    numbers, unit = column_numbers(project, column)
    if {"px", "pixels"} & set(re.findall("[a-z]+", column.casefold())):
        raise ShapedeskError(f"{column} is in pixels, which say more of the camera than of the object.")
    for name, reference in borrowed.collections.items():
        if header := reference.columns.get(column.casefold()):
            theirs, _ = column_numbers(reference.project, header, unit)
            numbers |= {f"{name}:{id}": number for id, number in theirs.items()}
    return {id: number for id, number in numbers.items() if number > 0}


def _centroid_size(outline: Outline) -> float:
    points = evenly(outline.points, _SIZE_POINTS, outline.closed)
    return float(np.linalg.norm(points - points.mean(axis=0)))
