"""What mirroring every second outline does to a project's score and map, with the switch and without.

    python tests/benchmarks/faces.py PROJECT...

Sections are taken as plain outlines of their clay, which may turn. The project is only read.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import shapedesk
from shapedesk.analyses.framework.selection import select
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project

AXES = 5


def measure(items, is_mixed, either_face):
    face, added = np.arange(len(items)) % 2, []
    for item, is_second in zip(items, face, strict=True):
        outline = item.section.clay if item.section else item.outline
        points = outline.points * (-1 if is_mixed and is_second else 1, 1)
        added.append(Item(item.id, Outline.of(points, outline.closed), item.label))
    with tempfile.TemporaryDirectory() as folder:
        project = Project.open(Path(folder, "faces.shapedesk"), create=True)
        project.apply(Edit("Add", added=tuple(added), settings={"either_face": either_face or None}))
        scores = shapedesk.shape_space(project).scores[:, :AXES]
        follows = np.abs(np.corrcoef(face, scores.T)[0, 1:]).max()
        offer = ", switch offered" * select(project).are_faces_in_doubt
        return f"F1 {shapedesk.evaluate(project).headline}, correlation with the face {follows:.2f}{offer}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        items = [item for item in Project.read(Path(path)).items.values() if item.included and item.whole]
        for either_face in (False, True):
            for is_mixed in (False, True):
                case = f"{'mixed' if is_mixed else 'as it is'}, switch {'on' if either_face else 'off'}"
                print(f"{path}, {case}: {measure(items, is_mixed, either_face)}", flush=True)
