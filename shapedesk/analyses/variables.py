"""Tables of shape variables for other programs."""

from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.object_rows import object_rows
from shapedesk.analyses.framework.result import with_study
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.harmonics import fourier_coefficients
from shapedesk.analyses.shape_space import shape_space
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.figures.chart import Table
from shapedesk.methods.registry import Settings
from shapedesk.project.project import Project

VARIABLES = {
    "fourier": "Fourier coefficients",
    "scores": "Component scores",
    "coordinates": "Aligned coordinates",
    "size": "Centroid sizes",
}


def shape_variables(
    project: Project,
    what: str,
    method: str | None = None,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Table:
    """Make a table with a row for each object: centroid size, shape variables and the catalogue's columns.

    Parameters
    ----------
    project
        An open project.
    what
        "fourier", "scores", "coordinates" or "size".
    method, parameters
        For scores, as for `shape_space`. The others take only the parameters of their own method.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    tuple
        A header and rows, for `save_table`.
    """
    if what not in VARIABLES:
        raise ShapedeskError(f"There is no table called {what}. Choose one of: {', '.join(VARIABLES)}.")
    purpose = Purpose.EXPLORE if what in ("scores", "coordinates") else Purpose.DESCRIBE
    selection = select(project, method, parameters, purpose=purpose, **study)
    if what == "scores":
        return with_study(selection, shape_space(project, progress=progress, study=selection).table())
    if method:
        raise ShapedeskError(f"Only scores depend on a method. Leave out {method}.")
    items = selection.enough(selection.items.values(), 1, "A table")
    names, values = list[str](), np.zeros((len(items), 0))
    if what == "fourier":
        found = fourier_coefficients(selection, items, progress)
        names = [f"{letter}{harmonic + 1}" for letter in "ABCD" for harmonic in range(found.shape[1])]
        values = found.transpose(0, 2, 1).reshape(len(items), -1)
    elif what == "coordinates":
        from shapedesk.methods.eigenshapes import aligned_coordinates

        settings = selection.settings_for("eigenshapes", items)
        progress.begin("Aligning outlines")
        found = aligned_coordinates([item.outline for item in items], settings, progress)
        names = [f"{axis}{point + 1}" for point in range(found.shape[1]) for axis in "xy"]
        values = found.reshape(len(items), -1)
    return with_study(selection, object_rows(selection, list(selection.items), names, values))
