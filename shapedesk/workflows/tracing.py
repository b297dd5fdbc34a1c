"""From a recipe to the values that an object stores."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import cores
from shapedesk.extraction.learned.choice import chosen, chosen_again
from shapedesk.extraction.pipeline import Extraction, Picture, correct, extract
from shapedesk.extraction.recipe import Recipe, as_path
from shapedesk.extraction.view import WORKING_PIXELS
from shapedesk.formats.image_similarity import sketch_of
from shapedesk.formats.images import content_hash, read_image
from shapedesk.geometry.curves import evenly
from shapedesk.geometry.outline import Outline
from shapedesk.project.item import Item, Part, Photo
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of

_MEMORY_FOR_PICTURES = 2_000_000_000
_BYTES_PER_PIXEL = 12
_BYTES_PER_PICTURE = 250_000_000  # the working copy and its stages
MOST_PROCESSES = 4  # of about 250 MB, which keeps 500 full plates under 1.5 GB
_WORTH_PROCESSES, _LEAST_WORK = 20, 0.2  # in pictures of the working size
_VISIBLE = 0.003  # of an outline's length


def picture_of(project: Project, photo: Photo) -> Picture:
    return Picture(read_image(project.locate(photo), photo.page))


def stored(extraction: Extraction, recipe: Recipe) -> dict[str, Any]:
    """The attributes of `Item` that an extraction sets."""
    is_in_place = np.allclose(extraction.transform, np.eye(3))
    return {
        "outline": extraction.outline,
        "section": extraction.section,
        "silhouette": extraction.silhouette,
        **({"part": Part(extraction.section.part)} if extraction.section else {}),
        "recipe": recipe.to_json(),
        "quality": float(extraction.quality),
        "reasons": tuple(extraction.reasons),
        "placement": () if is_in_place else tuple(np.linalg.inv(extraction.transform)[:2].ravel().tolist()),
    }


def corrected(original: Outline, recipe: Recipe) -> dict[str, Any]:
    """The attributes of `Item` for corrected coordinates, with the `original` that they came from."""
    return stored(correct(original, recipe), recipe) | {"original": original}


def recipe_for_changed(item: Item, photo: Photo, picture: Picture) -> Recipe:
    """An object's recipe for a new version of its photograph. Hand work means nothing at another size."""
    recipe, old = recipe_of(item), item.photo or photo
    if (photo.width, photo.height) == (old.width, old.height):
        return chosen_again(picture, recipe)
    zoom = photo.width / old.width, photo.height / old.height
    pick = recipe.pick and (recipe.pick[0] * zoom[0], recipe.pick[1] * zoom[1])
    share = as_path(np.reshape(recipe.share, (-1, 2)) * zoom)
    classic = recipe.with_region(None)
    return chosen(picture, Recipe(by_hand=classic.by_hand, pick=pick, share=share).with_settings_of(classic))


def workers_for(pixel_counts: Iterable[int], extra_bytes: int = 0) -> int:
    """How many threads to trace on: one for each core, if that many pictures fit in memory."""
    each = extra_bytes + _BYTES_PER_PICTURE + _BYTES_PER_PIXEL * max(pixel_counts, default=0)
    return max(1, min(cores(), _MEMORY_FOR_PICTURES // each))


def is_worth_processes(pixel_counts: Iterable[int]) -> bool:
    """Whether tracing these pictures repays starting processes. Even the smallest takes some time."""
    work = sum(min(max(size / WORKING_PIXELS, _LEAST_WORK), 1) for size in pixel_counts)
    return work >= _WORTH_PROCESSES


def traced_values(item: Item, extraction: Extraction, recipe: Recipe) -> dict[str, Any]:
    """The attributes of an object that an extraction sets. Imported coordinates keep their original."""
    return stored(extraction, recipe) | ({} if item.traced_from else {"original": item.as_read})


def extraction_of(
    item: Item, picture: Picture | None, recipe: Recipe, draft: bool = False, like: Extraction | None = None
) -> Extraction:
    """Trace an object in its picture, or correct its coordinates if it has none."""
    return extract(picture, recipe, draft, like) if picture else correct(item.as_read, recipe, like)


def has_drifted(item: Item, extraction: Extraction) -> bool:
    """Whether an object's own recipe visibly fails to give its stored outline, as after an update."""
    if extraction.outline == item.outline:
        return False
    then, now = (
        shapely.LineString(evenly(points, 500, item.outline.closed))
        for points in (item.overlay, extraction.overlay)
    )
    return bool(then.hausdorff_distance(now) > _VISIBLE * then.length)


def current_photo(project: Project, photo: Photo, picture: Picture) -> Photo:
    """A photograph as its file is today, which differs from `photo` if it was edited or replaced."""
    file = project.locate(photo)
    digest = content_hash(file)
    if (digest, picture.width, picture.height) == (photo.digest, photo.width, photo.height):
        return photo
    size, sketch = file.stat().st_size, sketch_of(picture.pixels)
    return Photo(photo.path, digest, size, picture.width, picture.height, photo.page, sketch)


def changed_photograph_error(file: Path) -> ShapedeskError:
    return ShapedeskError(f"{file} has changed since it was traced. Import it again.")
