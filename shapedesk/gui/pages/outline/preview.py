"""Extractions that are made only to be shown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.extraction.pipeline import Extraction, Picture
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.sections.finding import plate_of
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item, Photo
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.image_cache import (
    ImageCache,
)
from shapedesk.workflows.tracing import has_drifted

Frames = dict[Outline, tuple[float, ...]]  # `Extraction.frame`, by the outline that it belongs to


class Levels(NamedTuple):
    """The histogram of a picture's field, and its automatic threshold."""

    histogram: np.ndarray
    automatic: float
    object_is_below: bool


class PreviewRequest(NamedTuple):
    """What to extract for display."""

    source: Photo | Outline
    recipe: Recipe
    draft: bool = False
    like: Extraction | None = None  # it lends its axis and bridges, which hold still during a gesture

    @property
    def is_full(self) -> bool:
        return not (self.draft or self.like)


@dataclass(frozen=True)
class PreviewResult:
    """One extraction, made only for display."""

    request: PreviewRequest
    extraction: Extraction | None
    levels: Levels | None
    problem: str = ""
    differs_from: Outline | None = None  # the stored outline, if its own recipe no longer gives it


def extract_preview(
    images: ImageCache, item: Item, picture: Picture | None, request: PreviewRequest, _: Progress
) -> PreviewResult:
    recipe, levels = request.recipe, None
    try:
        # The sections of a drawing are found by their lines, and no threshold applies.
        if picture and item.traced_from and not (recipe.section and plate_of(picture, recipe)):
            field = picture.field(recipe)
            levels = Levels(field.histogram, field.threshold, field.dark)
        found = images.extraction(item, recipe, request.draft, request.like)
        drifted = request.is_full and recipe.to_json() == item.recipe and has_drifted(item, found)
        return PreviewResult(request, found, levels, differs_from=item.outline if drifted else None)
    except ShapedeskError as error:
        return PreviewResult(request, None, levels, str(error))


def frames_of(images: ImageCache, items: Sequence[Item], progress: Progress) -> Frames:
    """How far the drawings of these sections reach, which is not stored."""
    frames = {}
    for item in items:
        progress.check()
        with suppress(ShapedeskError):
            frames[item.outline] = images.extraction(item, recipe_of(item)).frame
    return frames
