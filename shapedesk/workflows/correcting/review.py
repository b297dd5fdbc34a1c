"""Order outlines for review, and mark them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.extraction.result import POOR_QUALITY
from shapedesk.geometry.oddness import ODD, oddness, review_rank
from shapedesk.project.edit import Edit, Values
from shapedesk.project.item import Item, Part, Review, Status
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.project.status import MARKS
from shapedesk.workflows.correcting.batch import BatchPlan, BatchResult, run_batch
from shapedesk.workflows.correcting.vessels import recipe_for_part


def oddness_of(project: Project) -> dict[str, float]:
    """How unlike the other whole objects each one is. Fragments are left out."""
    whole = [item for item in project.items.values() if item.whole]
    odd = oddness([item.outline for item in whole])
    return dict(zip((item.id for item in whole), odd.tolist(), strict=True))


def reasons_for(item: Item, odd: Mapping[str, float]) -> tuple[str, ...]:
    """Return the reasons to check an outline: those stored with it, then how unusual it is."""
    if (how_odd := odd.get(item.id, 0.0)) < ODD / 2:
        return item.reasons
    return (*item.reasons, "unlike the rest" if how_odd >= ODD else "a little unusual")


def awaits_review(item: Item) -> bool:
    """Whether nobody has marked an object. A section's part is found by the program, so it is no mark."""
    return item.review == Review.UNREVIEWED and item.included and (bool(item.section) or not item.fragment)


def is_doubtful(item: Item) -> bool:
    """Whether an outline is poor, and nobody has marked it."""
    return item.quality is not None and item.quality < POOR_QUALITY and awaits_review(item)


def worst_first(items: Iterable[Item], odd: Mapping[str, float]) -> list[Item]:
    """Sort objects for review: the unreviewed first, and then by quality and oddness."""
    return sorted(
        items,
        key=lambda item: (not awaits_review(item), review_rank(item.quality, odd.get(item.id, 0.0))),
    )


def marked_as(item: Item, name: str) -> tuple[Part, Values]:
    """The part that one of the `MARKS` asks for, and the values that it sets.

    A section gets its part only by being traced, and keeps it when its marks are taken away.
    """
    values = dict(MARKS[name].values)
    if not item.section:
        return values.get("part", item.part), values
    part = values.pop("part", item.part)
    return item.part if name == Status.UNREVIEWED else part, values


def mark(project: Project, ids: Iterable[str], name: str, progress: Progress = QUIET) -> BatchResult:
    """Give objects one of the `MARKS`. Those that become fragments, or cease to be, are traced again."""
    title, items = MARKS[name].title, [project.item(id) for id in ids]
    marked = {item.id: marked_as(item, name) for item in items}
    parts = {id: part for id, (part, _) in marked.items()}
    outcome = trace_as_parts(project, parts, title.format(count(len(items), "object")), progress)
    changes = {id: {**outcome.edit.changes.get(id, {}), **values} for id, (_, values) in marked.items()}
    return replace(outcome, edit=Edit(outcome.edit.title, changes, expected=outcome.edit.expected))


def trace_as_parts(
    project: Project, parts: Mapping[str, Part], title: str, progress: Progress = QUIET
) -> BatchResult:
    """The new outlines that objects need before they are given these parts."""
    plan = BatchPlan()
    for id, part in parts.items():
        if part != (item := project.items[id]).part:
            recipe = recipe_for_part(project, item, recipe_of(item), part)
            plan.recipes |= {id: recipe} if recipe != recipe_of(item) else {}
    return run_batch(project, plan, title, progress)
