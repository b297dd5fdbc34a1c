"""Give silhouettes to the vessels that were stored without, when they are imported again."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.tracing import (
    by_picture,
    extraction_of,
    has_drifted,
    unchanged_picture,
)


def add_silhouettes(session: ImportSession, items: Sequence[Item], progress: Progress) -> None:
    """Trace each object by its own recipe, and keep only the silhouette."""
    found = by_picture(partial(_silhouettes, session.project), items, "Tracing handles", progress)
    for id, silhouette in found.items():
        session.merge.note(id, {"silhouette": silhouette})
    if found:
        session.report.remarks.append(f"Stored the silhouette with handles of {count(len(found), 'vessel')}.")
    if missed := [item.id for item in items if item.id not in found]:
        session.report.remarks.append(
            f"These vessels would be traced differently today, so they keep their outlines and have no "
            f"silhouette with handles until you correct them: {some(missed)}."
        )


def _silhouettes(project: Project, items: list[Item]) -> dict[str, Outline]:
    found, picture = {}, None
    if photo := items[0].traced_from:
        try:
            picture = unchanged_picture(project, photo)
        except ShapedeskError:
            return {}
    for item in items:
        with suppress(ShapedeskError):
            traced = extraction_of(item, picture, recipe_of(item))
            if traced.silhouette and not has_drifted(item, traced):
                points = transformed(traced.to_photo(traced.silhouette.points), np.linalg.inv(item.to_photo))
                found[item.id] = Outline.of(points)
    return found
