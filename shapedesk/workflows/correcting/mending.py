"""Ask the model for the poor outlines of a project that was imported without it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.extraction.learned.choice import is_open, is_photographed
from shapedesk.extraction.learned.network import installed_network
from shapedesk.extraction.learned.sight import SMALL
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.formats.images import read_image
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.batch import BatchPlan, BatchResult, run_batch
from shapedesk.workflows.correcting.review import is_doubtful

_GLANCE = 500  # pixels along a picture, which are enough to tell a photograph from a drawing


def poor_outlines(items: Iterable[Item]) -> list[Item]:
    """The poor outlines that were traced without the model, and that nobody has reviewed or worked on."""
    poor = []
    for item in items:
        if is_doubtful(item) and item.traced_from:
            with suppress(ShapedeskError):
                poor += [item] if is_open(recipe_of(item)) else []
    return poor


def mendable(project: Project, progress: Progress = QUIET) -> list[str]:
    """The ids of those that the model would probably mend, which is judged without it.

    There are none if it is installed and has chosen outlines here, since it has then seen the rest too.
    """
    poor, ids = poor_outlines(project.items.values()), []
    if poor and installed_network() and any(map(_was_chosen_by_model, project.items.values())):
        return []
    for item in poor:
        progress.check()
        photo = item.photo
        assert photo
        if recipe_of(item).pick and np.ptp(item.overlay, axis=0).max() < SMALL * max(
            photo.width, photo.height
        ):
            continue  # a small object among many is not asked about
        with suppress(ShapedeskError):  # a picture that is missing cannot be mended
            if _is_photograph(project.locate(photo), photo.page, photo.digest):
                ids.append(item.id)
    return ids


def mend(project: Project, ids: Iterable[str], progress: Progress = QUIET) -> BatchResult:
    """Ask the model for the poor outlines among these objects. Each changes only for the better."""
    if not installed_network():
        raise ShapedeskError("The model is not installed. Run `shapedesk model install` first.")
    poor = poor_outlines(map(project.item, ids))
    plan = BatchPlan({item.id: recipe_of(item) for item in poor}, asks_model=True)
    return run_batch(project, plan, "Mend with the model", progress)


def _was_chosen_by_model(item: Item) -> bool:
    with suppress(ShapedeskError):
        return (recipe := recipe_of(item)).mode == Mode.LEARNED and "mode" not in recipe.by_hand
    return False


@lru_cache(maxsize=50_000)
def _is_photograph(file: Path, page: int, digest: str) -> bool:
    return is_photographed(Picture(read_image(file, page, _GLANCE)), Recipe())
