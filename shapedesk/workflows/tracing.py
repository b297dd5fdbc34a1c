"""From a recipe to the values that an object stores."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from shapedesk.core.parallel import cores
from shapedesk.extraction.pipeline import Extraction, Picture, correct
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project

_MEMORY_FOR_PICTURES = 2_000_000_000
_BYTES_PER_PIXEL = 12
_BYTES_PER_PICTURE = 250_000_000  # the working copy and its stages


def picture_of(project: Project, photo: Photo) -> Picture:
    return Picture(read_image(project.locate(photo), photo.page))


def stored(extraction: Extraction, recipe: Recipe) -> dict[str, Any]:
    """The fields of `Item` that an extraction settles."""
    is_in_place = np.allclose(extraction.transform, np.eye(3))
    return {
        "outline": extraction.outline,
        "recipe": recipe.to_json(),
        "quality": float(extraction.quality),
        "reasons": tuple(extraction.reasons),
        "placement": () if is_in_place else tuple(np.linalg.inv(extraction.transform)[:2].ravel().tolist()),
    }


def corrected(original: Outline, recipe: Recipe) -> dict[str, Any]:
    """The same for imported coordinates, whose `original` is kept so that a correction can be changed."""
    return stored(correct(original, recipe), recipe) | {"original": original}


def recipe_for_changed(item: Item, photo: Photo) -> Recipe:
    """An object's recipe for a new version of its photograph. Hand work means nothing at another size."""
    recipe, old = Recipe.from_json(item.recipe), item.photo or photo
    if (photo.width, photo.height) == (old.width, old.height):
        return recipe
    pick = recipe.pick and (
        recipe.pick[0] * photo.width / old.width,
        recipe.pick[1] * photo.height / old.height,
    )
    return replace(Recipe().with_settings_of(recipe), by_hand=recipe.by_hand, pick=pick)


def workers_for(pixel_counts: Iterable[int]) -> int:
    """As many as there are cores, if that many pictures fit in memory."""
    each = _BYTES_PER_PICTURE + _BYTES_PER_PIXEL * max(pixel_counts, default=0)
    return max(1, min(cores(), _MEMORY_FOR_PICTURES // each))
