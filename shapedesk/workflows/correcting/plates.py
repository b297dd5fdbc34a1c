"""Objects that share a photograph, and photographs that have changed."""

from dataclasses import replace
from itertools import count
from typing import Any

from numpy.typing import ArrayLike

from shapedesk.extraction.pipeline import extract
from shapedesk.extraction.recipe import Recipe
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Status
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.bench import Sheet, recipe_of
from shapedesk.workflows.correcting.gestures import afresh, with_pick
from shapedesk.workflows.tracing import stored


def beside(project: Project, item: Item) -> list[Item]:
    """The other objects in the same photograph."""
    path = item.photo and item.photo.path
    near = (each for each in project.items.values() if each.photo and each.photo.path == path)
    return [each for each in near if each.photo == item.photo and each.id != item.id]


def add_object(project: Project, item: Item, sheet: Sheet, position: ArrayLike) -> str:
    """Take one more object from `item`'s photograph, with its class, scale and settings. Returns its id."""
    recipe = with_pick(afresh(recipe_of(item), project.vessel, False), position)
    values = stored(extract(sheet.picture, recipe), recipe)
    stem = project.locate(sheet.photo).stem
    id = next(
        name for number in count(2) if (name := f"{stem}-{number}") not in project.ledger.collection.items
    )
    new = Item(
        id,
        photo=item.photo,
        label=item.label,
        label_source=item.label_source,
        scale=item.scale,
        unit=item.unit,
        **values,
    )
    project.apply(Edit(f"Add {id}", added=(new,)))
    return id


def trace_changed(item: Item, sheet: Sheet) -> Edit:
    """Take a photograph as it is today. Positions and scale mean nothing in a picture of another size."""
    assert item.photo
    recipe = recipe_of(item)
    values: dict[str, Any] = {
        "photo": sheet.photo,
        "status": Status.UNREVIEWED if item.status == Status.ACCEPTED else item.status,
    }
    if (sheet.photo.width, sheet.photo.height) != (item.photo.width, item.photo.height):
        recipe = replace(Recipe().with_settings_of(recipe), by_hand=recipe.by_hand)
        values |= {"scale": None, "unit": ""}
    values |= stored(extract(sheet.picture, recipe), recipe)
    return Edit(f"Trace {item.id} again", {item.id: values}, expected={item.id: item.revision})
