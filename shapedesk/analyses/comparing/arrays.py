"""Compare outlines that are in no project."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.analyses.comparing.distances import distances
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline
from shapedesk.methods.registry import Settings
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item

Outlines = Iterable[Outline | ArrayLike]


def distance_matrix(
    outlines: Outlines,
    method: str = "srvf-closed",
    parameters: Settings | None = None,
    *,
    references: Outlines | None = None,
    closed: bool = True,
    upright: bool = False,
    either_face: bool = False,
    progress: Progress = QUIET,
    jobs: int | None = None,
) -> np.ndarray:
    """The shape distance between every two outlines, or from each outline to each reference.

    Parameters
    ----------
    outlines
        Each an `Outline`, or an (n, 2) array of x and y with y up. They may differ in n.
    method
        One of the names that `shapedesk methods` lists.
    parameters
        The method's parameters by name, such as ``{"mirror": True}``.
    references
        The outlines of the columns, if they are not those of the rows. A method that is fitted to a
        collection, such as eigenshapes, is fitted to these alone.
    closed
        Whether the arrays are closed outlines, or else open curves. An `Outline` knows which it is.
    upright
        Whether the outlines stand the right way up, so that they are not rotated to fit.
    either_face
        Whether either face may be up, so that a mirror image counts as the same shape.
    progress
        Reports on the work, and cancels it.
    jobs
        How many threads to use. The default is one for each core.

    Returns
    -------
    numpy.ndarray
        A row for each outline, and a column for each reference.
    """
    rows = as_items(outlines, closed)
    columns = None if references is None else as_items(references, closed, "reference")
    collection = Collection(settings={"upright": upright, "either_face": either_face})
    return distances(collection, method, parameters, rows, columns, progress, jobs).matrix


def as_items(outlines: Outlines, closed: bool, noun: str = "outline") -> list[Item]:
    """Their ids give their positions, so that an error can name one."""
    items = []
    for position, each in enumerate(outlines):
        id = f"{noun} {position}"
        try:
            items.append(Item(id, each if isinstance(each, Outline) else Outline.of(each, closed)))
        except (ShapedeskError, TypeError, ValueError) as error:
            raise ShapedeskError(f"{id}: {error}") from error
    return items
