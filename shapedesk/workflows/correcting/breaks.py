"""The breaks of a snapped silhouette, as its recipe holds them. Positions are the picture's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shapedesk.extraction.recipe import Recipe
from shapedesk.geometry.breaks import END_NAMES, Stretch, points_of
from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.project.item import Item
from shapedesk.project.recipes import recipe_of


def is_snapped(item: Item) -> bool:
    """Whether an object is a fragment, and no sherd."""
    return item.fragment and not item.section


def broken_outline(item: Item) -> Outline:
    """An object's outline, whose only landmarks are the ends of the breaks that a person placed."""
    return with_placed_breaks(item.outline, item.to_photo, recipe_of(item))


def with_placed_breaks(outline: Outline, to_photo: np.ndarray, recipe: Recipe) -> Outline:
    names, to_outline = _names(to_photo), np.linalg.inv(to_photo)
    ends = (
        Landmark(names[name], *transformed(at, to_outline).tolist())
        for name, *at in recipe.face_ends
        if name in names
    )
    return replace(outline, landmarks=tuple(ends))


def break_ends(outline: Outline, to_photo: np.ndarray, breaks: Sequence[Stretch]) -> dict[str, np.ndarray]:
    """Where breaks start and end, by their `END_NAMES`."""
    ends = (transformed(at, to_photo) for each in breaks for at in points_of(outline, each)[[0, -1]])
    return dict(zip(END_NAMES, ends, strict=False))


def with_breaks(recipe: Recipe, outline: Outline, to_photo: np.ndarray, breaks: Sequence[Stretch]) -> Recipe:
    """The recipe with these breaks of its outline in place of any others."""
    names = _names(to_photo)
    ends = (Landmark(names[name], *at.tolist()) for name, at in break_ends(outline, to_photo, breaks).items())
    return replace(recipe, face_ends=(*without_breaks(recipe).face_ends, *ends))


def without_breaks(recipe: Recipe) -> Recipe:
    return replace(recipe, face_ends=tuple(each for each in recipe.face_ends if each.name not in END_NAMES))


def _names(to_photo: np.ndarray) -> dict[str, str]:
    """From an end's name in the picture to that on the outline, and back. A flip swaps start and end."""
    is_flipped = bool(np.linalg.det(to_photo) < 0)
    return {name: END_NAMES[number ^ is_flipped] for number, name in enumerate(END_NAMES)}
