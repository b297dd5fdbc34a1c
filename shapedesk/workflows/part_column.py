"""A column called `part`, in a table of sections or in a catalogue, says which piece each section is."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from shapedesk.core.wording import folded
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.result import Extraction
from shapedesk.project.item import Item, Part, Photo
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.columns import cell_of
from shapedesk.workflows.retracing import unchanged_picture

_WORDS = {
    Part.WHOLE: ("whole", "complete", "completeprofile", "fullprofile"),
    Part.RIM: ("rim", "rimsherd"),
    Part.BASE: ("base", "basesherd", "foot"),
    Part.WALL: ("wall", "wallsherd", "body", "bodysherd"),
}
_PARTS = {word: str(part) for part, words in _WORDS.items() for word in words}


def part_in_columns(item: Item) -> str:
    """Whole, rim, base or wall, or the empty text if no cell names one."""
    return _PARTS.get(folded(cell_of(item, "part")), "")


def with_part_of_cell(project: Project, before: Item, item: Item) -> Item:
    """A section traced as the part that its cell has been changed to, unless a person has chosen another."""
    if not item.section or (part := part_in_columns(item)) == (old := part_in_columns(before)):
        return item
    recipe = recipe_of(item)
    if recipe.part not in ("", old) or part in (item.part, recipe.part):
        return item
    from shapedesk.workflows.tracing import extraction_of, traced_values

    recipe, photo = replace(recipe, part=part), item.traced_from
    found = _traced(project.locate(photo), photo, recipe) if photo else extraction_of(item, None, recipe)
    return item.revised(traced_values(item, found, recipe))


@lru_cache(256)  # a preview joins the catalogue again for every choice in it
def _traced(path: Path, photo: Photo, recipe: Recipe) -> Extraction:
    from shapedesk.extraction.pipeline import extract

    return extract(unchanged_picture(path, photo), recipe)
