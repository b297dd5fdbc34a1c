"""What is known of the objects beside the shape that a study compares: other outlines, and true size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from shapedesk.analyses.framework.selection import Selection
from shapedesk.analyses.framework.sizes import size_by_scale
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import count
from shapedesk.project.item import Item

BODY, SILHOUETTE, SECTION, SIZE = "the body", "the silhouette with handles", "the section", "size"
DEPENDS = ("label", "is_proposed", "silhouette", "section")  # the attributes that a classifier reads
_FEWEST = 4  # examples that must have a description for anything to be learnt from it


@dataclass(frozen=True)
class Descriptions:
    shapes: Mapping[str, Callable[[Item], Item | None]] = field(default_factory=dict)  # by name
    log_size: Callable[[Item], float] | None = None  # NaN for an object that has none
    note: str = ""

    @classmethod
    def of(cls, selection: Selection, examples: Sequence[Item]) -> "Descriptions":
        """A study that names its shape has no other."""
        is_free = selection.study.shape is None and selection.shape != "rim"
        worthwhile = {
            BODY: len(examples) * (selection.shape == "section"),
            SILHOUETTE: sum(bool(item.silhouette) for item in examples),
            SECTION: sum(bool(item.section) for item in examples) * (selection.shape != "section"),
        }
        shapes = {
            name: partial(_described, name)
            for name, having in worthwhile.items()
            if is_free and having >= _FEWEST
        }
        if not selection.study.counts_size:
            return cls(shapes)
        column, sizes = selection.study.size_column, selection.sizes
        source = f"a positive number for {column}" if column else "a scale in a known unit"
        if (having := sum(item.id in sizes for item in examples)) < _FEWEST:
            raise ShapedeskError(
                f"Size cannot count: that takes {_FEWEST} objects with a class and {source}, and there "
                f"{'is' if having == 1 else 'are'} {having or 'none'}. Sizes in pixels are never used. "
                "Give the objects a scale, or take their sizes from a column of numbers."
            )
        lacking = sum(item.whole and id not in sizes for id, item in selection.items.items())
        note = f"Classified by shape alone, for lack of {source}: {count(lacking, 'object')}." * bool(lacking)
        return cls(shapes, partial(_log_size, selection), note)


def _described(name: str, item: Item) -> Item | None:
    if name == SILHOUETTE and item.silhouette:
        return item.revised({"outline": item.silhouette})
    if section := item.section:  # a drawn vessel that has no silhouette has no handles
        return item.revised({"outline": section.clay if name == SECTION else section.outline})
    return None


def _log_size(selection: Selection, item: Item) -> float:
    if selection.known.get(item.id) is item:
        size = selection.sizes.get(item.id)
    else:  # a picture that is being looked up
        size = None if selection.study.size_column else size_by_scale(item)
    return float(np.log(size or np.nan))
