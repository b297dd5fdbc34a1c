"""Give silhouettes to the vessels that were stored without, when they are imported again."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.retracing import ReadPicture, retrace
from shapedesk.workflows.tracing import extraction_of, has_drifted


def add_silhouettes(session: ImportSession, items: Sequence[Item], progress: Progress) -> None:
    """Trace each object by its own recipe, and keep only the silhouette."""
    recipes = []
    for item in items:
        with suppress(ShapedeskError):  # its corrections cannot be read
            recipes.append((item, recipe_of(item)))
    traced = retrace(
        _silhouette, session.project, recipes, "Tracing handles", progress, session.options.processes
    )
    found = {id: each for id, each in traced.items() if isinstance(each, Outline)}
    for id, silhouette in found.items():
        session.merge.note(id, {"silhouette": silhouette})
    if found:
        session.report.remarks.append(f"Stored the silhouette with handles of {count(len(found), 'vessel')}.")
    if missed := [item.id for item in items if item.id not in found]:
        session.report.remarks.append(
            f"These vessels would be traced differently today, so they keep their outlines and have no "
            f"silhouette with handles until you correct them: {some(missed)}."
        )


def _silhouette(item: Item, recipe: Recipe, read: ReadPicture) -> Outline | None:
    traced = extraction_of(item, read(), recipe)
    if not traced.silhouette or has_drifted(item, traced):
        return None
    return Outline.of(transformed(traced.to_photo(traced.silhouette.points), np.linalg.inv(item.to_photo)))
