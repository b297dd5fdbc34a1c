"""Give settings to many objects, as one edit. Hand work stays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.extraction.learned.choice import chosen
from shapedesk.extraction.learned.network import installed_network
from shapedesk.extraction.recipe import Mode, Recipe
from shapedesk.geometry.landmarks import locate
from shapedesk.geometry.outline import END, START, Landmark, Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, Review
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.correcting.prompts import with_model
from shapedesk.workflows.correcting.sections import SHERDS, corrected_values
from shapedesk.workflows.retracing import ReadPicture, retrace
from shapedesk.workflows.tracing import extraction_of

Settings = Mapping[str, Any]  # by the names of `Recipe`'s fields
Values = dict[str, Any]

_EDGE = {"mode", "threshold"}  # a threshold means something only in its own mode
_OF_SECTIONS = {*_EDGE, "smoothing"}  # the settings that mean something to a section
_STATE = attrgetter("recipe", "outline", "review", "part")
_OVERTAKEN = "it was edited meanwhile, and was left as it is."


@dataclass
class BatchPlan:
    """The new recipe or scale of each object that will change, and the objects that are left alone."""

    recipes: dict[str, Recipe] = field(default_factory=dict)
    scales: dict[str, Values] = field(default_factory=dict)
    accepted: list[str] = field(default_factory=list)
    by_hand: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    asks_model: bool = False  # each object then changes only if the model gives it a better outline


@dataclass
class BatchResult:
    """The edit that a batch has prepared, and the objects that it could not change."""

    plan: BatchPlan
    edit: Edit
    problems: list[str]

    def without(self, ids: Sequence[str]) -> "BatchResult":
        """Leave out objects that the user has begun to correct meanwhile."""
        changes = {id: values for id, values in self.edit.changes.items() if id not in ids}
        problems = [*self.problems, *(f"{id}: {_OVERTAKEN}" for id in ids)]
        return BatchResult(self.plan, replace(self.edit, changes=changes), problems)

    @property
    def summary(self) -> str:
        kept = {"that you had accepted": self.plan.accepted, "set by hand": self.plan.by_hand}
        left = " and ".join(f"{len(ids):,} {why}" for why, ids in kept.items() if ids)
        if self.plan.asks_model:
            asked = count(len(self.plan.recipes), "poor outline")
            return f"The model improved {len(self.edit.changes):,} of {asked}."
        return f"Changed {count(len(self.edit.changes), 'object')}." + (f" Kept {left}." if left else "")


def plan_settings(
    project: Project,
    ids: Iterable[str],
    settings: Settings,
    accepted: bool = False,
    by_hand: bool = False,
    scale: tuple[float, str] | None = None,
) -> BatchPlan:
    """Plan to give objects these settings.

    Accepted outlines keep their shape unless `accepted`, and settings made by hand stay unless `by_hand`.
    `scale` is a scale with its unit. Any that an object has already counts as made by hand.
    """
    plan, has_model = BatchPlan(), installed_network() is not None
    for item in map(project.item, ids):
        try:
            old = recipe_of(item)
        except ShapedeskError as error:
            plan.problems.append(f"{item.id}: {error}")
            continue
        own = set() if by_hand else {*old.by_hand, *(_EDGE if _EDGE.intersection(old.by_hand) else ())}
        is_section = old.section if "section" in own else settings.get("section", old.section)
        given = {name: value for name, value in settings.items() if _applies(name, item, is_section)}
        if is_section and given.get("mode") == Mode.LEARNED:
            given = {name: value for name, value in given.items() if name not in _EDGE}
        own.intersection_update(given)
        is_scaled_anew = scale not in (None, (item.scale, item.unit))
        keeps_scale = is_scaled_anew and item.scale is not None and not by_hand
        if keeps_scale or any(given[name] != getattr(old, name) for name in own):
            plan.by_hand.append(item.id)
        if scale and is_scaled_anew and not keeps_scale:
            plan.scales[item.id] = {"scale": scale[0], "unit": scale[1]}
        new = as_kind(project, old, is_section) if "section" in given else old
        new = _with(old, new, {name: value for name, value in given.items() if name not in own})
        if item.accepted and not accepted and _reshapes(old, new):
            plan.accepted.append(item.id)
            new = replace(old, start_rule=new.start_rule, end_rule=new.end_rule)
        if new.mode == Mode.LEARNED and not (new.region or has_model):
            plan.problems.append(f"{item.id}: the learned edge needs the model, which is not installed.")
        elif new != old:
            plan.recipes[item.id] = new
    return plan


def run_batch(project: Project, plan: BatchPlan, title: str, progress: Progress = QUIET) -> BatchResult:
    """Trace what a plan changes, on all cores. The caller applies the edit, so a stop changes nothing."""
    before = project.items
    items = [before[id] for id in plan.recipes if id in before]
    recipes = [(item, plan.recipes[item.id]) for item in items]
    # Landmarks need no picture, and the model is loaded once and releases the GIL.
    in_processes = not plan.asks_model and all(
        _reshapes(recipe_of(item), each) and (each.region or each.mode != Mode.LEARNED)
        for item, each in recipes
    )
    results = retrace(
        partial(_trace, plan.asks_model), project, recipes, "Tracing outlines", progress, in_processes
    )

    changes: dict[str, Values] = {}
    expected, problems = {}, list(plan.problems)
    latest = project.latest.items
    for item in items:
        result, now = results[item.id], latest.get(item.id)
        if not result:
            continue
        if isinstance(result, ShapedeskError):
            problems.append(f"{item.id}: {result}")
        elif now and _STATE(now) == _STATE(item):
            changes[item.id], expected[item.id] = result, now.revision
        elif now:
            problems.append(f"{item.id}: {_OVERTAKEN}")
    for id, values in plan.scales.items():
        if id in latest and id in before and latest[id].scale == before[id].scale:
            changes[id] = changes.get(id, {}) | values
    return BatchResult(plan, Edit(title, changes, expected=expected), problems)


def as_kind(project: Project, recipe: Recipe, is_section: bool) -> Recipe:
    """The recipe that reads an object as a section, or as an outline that follows the project's switch."""
    if is_section == recipe.section:
        return recipe
    follows = project.vessel and not is_section and recipe.part not in SHERDS
    return replace(
        recipe, section=is_section, vessel=recipe.vessel if "vessel" in recipe.by_hand else follows
    )


def _applies(name: str, item: Item, is_section: bool) -> bool:
    if name == "section":
        return item.outline.closed
    if is_section and name not in _OF_SECTIONS:
        return False
    if name in _EDGE:
        return item.traced_from is not None
    return name != "vessel" or (item.outline.closed and not item.fragment)


def _with(old: Recipe, recipe: Recipe, settings: Settings) -> Recipe:
    new = replace(recipe.with_mode(settings.get("mode", recipe.mode)), **settings)
    return replace(new, by_hand=tuple(n for n in old.by_hand if getattr(new, n) == getattr(old, n)))


def _reshapes(old: Recipe, new: Recipe) -> bool:
    """Whether a new recipe moves any point. Landmark rules do not, nor the side of what is not mirrored."""
    side = old.side if new.vessel else new.side
    return (
        replace(old, start_rule=new.start_rule, end_rule=new.end_rule, by_hand=new.by_hand, side=side) != new
    )


def _trace(asks_model: bool, item: Item, recipe: Recipe, read: ReadPicture) -> Values:
    if not (asks_model or _reshapes(recipe_of(item), recipe)):
        values = {"outline": _with_rule_landmarks(item.outline, recipe), "recipe": recipe.to_json()}
        return values | ({} if item.traced_from else {"original": item.as_read})
    picture = read()
    if picture and asks_model and (recipe := chosen(picture, recipe)) == recipe_of(item):
        return {}
    if picture and recipe.mode == Mode.LEARNED and not recipe.region:
        recipe = with_model(picture, recipe, item.overlay)
    values = corrected_values(item, extraction_of(item, picture, recipe), recipe)
    # Nobody has seen the new outline yet.
    return values | ({"review": Review.UNREVIEWED} if item.accepted else {})


def _with_rule_landmarks(outline: Outline, recipe: Recipe) -> Outline:
    """The same points with the landmarks of a recipe's rules, for which no photograph is needed."""
    placed = {each.name for each in recipe.landmarks}
    rules = {
        name: rule
        for name, rule in ((START, recipe.start_rule), (END, recipe.end_rule))
        if name not in placed
    }
    ruled = [Landmark(name, *locate(outline, rule)) for name, rule in rules.items() if rule]
    return replace(
        outline, landmarks=(*ruled, *(each for each in outline.landmarks if each.name not in rules))
    )
