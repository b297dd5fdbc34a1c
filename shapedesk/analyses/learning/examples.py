"""The objects that a classifier learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

from shapedesk.analyses.framework.selection import NeedsClasses, Selection
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import NameList, count, some
from shapedesk.project.item import Item
from shapedesk.statistics.sample import Sample
from shapedesk.workflows.columns import column_values


@dataclass(frozen=True, eq=False)
class Examples:
    """Whole objects that have a class, in the order of `sample`."""

    items: Sequence[Item]
    sample: Sample
    too_few: tuple[str, ...] = ()  # the classes that have only one block
    notes: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [item.id for item in self.items]


def sample_of(selection: Selection, items: Sequence[Item]) -> Sample:
    specimens, blocks = (
        [keys[item.id] for item in items] for keys in (selection.specimens, selection.blocks)
    )
    return Sample.of([str(item.label) for item in items], specimens, blocks)


def gather(selection: Selection, scoring: bool) -> Examples:
    """A study's examples.

    `scoring` leaves out classes with one block, since no split could both train on and test them, and also
    the program's own proposals, unless the study counts those. A score is of the project's own objects,
    while a prediction learns from the references too.
    """
    study, unit = selection.study, selection.study.group_by or "object"

    candidates = selection.items if scoring else selection.known
    items = [item for item in candidates.values() if item.whole and item.label]
    proposed, notes = count(number := sum(item.is_proposed for item in items), "accepted prediction"), []
    advice = "Give some objects a class, or have types proposed under Explore, Groups."
    if number and scoring and study.accepted:
        notes.append(f"The classes include {proposed}, which can flatter the score.")
    elif number and scoring:
        items = [item for item in items if not item.is_proposed]
        notes.append(f"Left out: {proposed}, which agree with the program by construction.")
        advice = f"{notes[0]} Give classes yourself, or ask for those to be scored too."
    elif study.label_column or study.where:
        advice = "Change the study's filter, or the column that gives its classes."
    elif not scoring:
        advice = (
            "Give some objects a class, use a reference collection, or have types proposed under Explore."
        )
    sample, place = (
        sample_of(selection, items),
        selection.place + ", with its references," * bool(selection.references),
    )
    if len(sample.classes) < 2 or not sample.blocks.any():
        kind = (
            "whole object" if any(item.label and not item.whole for item in candidates.values()) else "object"
        )
        if not items:
            lack = f"no {kind} with a class"
        elif len(sample.classes) < 2:
            lack = f"{kind}s of only one class, {sample.classes[0]}"
        else:
            lack = f"only one {unit} with a class"
        raise NeedsClasses(f"{place} has {lack}. There must be examples of at least two classes. {advice}")

    too_few = tuple(
        name for name, size in zip(sample.classes, sample.blocks_per_class(), strict=True) if size < 2
    )
    if too_few and scoring:
        if len(sample.classes) - len(too_few) < 2:
            raise ShapedeskError(
                f"{selection.place} cannot be scored: that takes two classes that each have more than one "
                f"{unit}. These have only one: {some(too_few, 10)}. Add examples, or change the grouping."
            )
        left_out = set(too_few)
        sample = sample_of(selection, items := [item for item in items if item.label not in left_out])
    if too_few:
        what = "Not scored" if scoring else "Cannot be checked"
        notes.append(
            NameList.of(f"{what}, for having only one {unit}", too_few, "small class", "small classes")
        )
    if (distinct := int(sample.specimens.max()) + 1) < len(items):
        notes.append(
            f"Views and copies count as one, so the {len(items):,} outlines are {count(distinct, 'object')}."
        )
    if study.group_by:
        cells = column_values(selection.project, study.group_by)
        notes.append(selection.blocks_of(items)[1])
        if blank := sum(cells[item.id] is None for item in items if item.id in cells):
            notes.append(
                f"The {unit} is unknown for {count(blank, 'object')}, and each of those stands alone."
            )
    return Examples(items, sample, too_few, tuple(notes))
