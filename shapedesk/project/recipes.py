"""An object's recipe, which it stores as text."""

from functools import lru_cache

from shapedesk.core.limits import MAX_OBJECTS
from shapedesk.extraction.recipe import Recipe
from shapedesk.project.item import Item

_parsed = lru_cache(MAX_OBJECTS)(Recipe.from_json)


def recipe_of(item: Item) -> Recipe:
    return _parsed(item.recipe)
