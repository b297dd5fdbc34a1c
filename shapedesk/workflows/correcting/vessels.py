"""The project's one switch for vessels: handles off, straightened and mirrored."""

from contextlib import suppress
from dataclasses import dataclass, replace

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.extraction.recipe import Recipe
from shapedesk.project.edit import Values
from shapedesk.project.item import Item, Part
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.batch import BatchResult, plan_settings, run_batch
from shapedesk.workflows.correcting.sections import with_part


@dataclass
class HandleCounts:
    """How many whole, closed outlines have had their handles removed. It is true if only some have."""

    without_handles: int = 0
    as_they_are: int = 0
    strays: int = 0  # those that differ from the switch, and not by the user's own choice

    def __bool__(self) -> bool:
        return bool(self.without_handles and self.as_they_are)

    @property
    def words(self) -> str:
        return (
            f"This project mixes {count(self.without_handles, 'outline')} without handles and "
            f"{self.as_they_are:,} with them, which do not compare fairly."
        )


def count_handles(project: Project) -> HandleCounts:
    found, switch = HandleCounts(), project.vessel
    for item in project.items.values():
        if item.whole and item.outline.closed:
            with suppress(ShapedeskError):
                recipe = recipe_of(item)
                is_bare = recipe.vessel or recipe.section  # a section's handles always come off
                found.without_handles += is_bare
                found.as_they_are += not is_bare
                found.strays += not recipe.section and is_bare != switch and "vessel" not in recipe.by_hand
    return found


def switch_settings(is_on: bool) -> Values:
    """The project's settings for the switch. Vessels are straightened, so they are upright too."""
    return {"vessel": True, "upright": True} if is_on else {"vessel": None}


def switch_vessels(
    project: Project, is_on: bool, accepted: bool = False, progress: Progress = QUIET
) -> BatchResult:
    """Trace every outline with or without its handles, and set the project's switch."""
    plan = plan_settings(project, project.items, {"vessel": is_on}, accepted)
    outcome = run_batch(project, plan, "Remove the handles" if is_on else "Keep the handles", progress)
    return replace(outcome, edit=replace(outcome.edit, settings=switch_settings(is_on)))


def recipe_for_part(project: Project, item: Item, recipe: Recipe, part: Part) -> Recipe:
    """The recipe for a new part: a sherd is traced as it is, and a whole object follows the switch."""
    if recipe.section:  # which piece it is follows from the ends that it has
        is_unchanged = part == item.part or (part == Part.FRAGMENT and item.fragment)
        return recipe if is_unchanged else with_part(recipe, Part.RIM if part == Part.FRAGMENT else part)
    if part == item.part or "vessel" in recipe.by_hand or recipe.axis or not item.outline.closed:
        return recipe
    return replace(recipe, vessel=project.vessel and part == Part.WHOLE)
