"""The true sizes of each class, as the report lists them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from shapedesk.analyses.framework.selection import Selection
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, natural_order, sentences
from shapedesk.figures.palette import UNCLASSED
from shapedesk.geometry.measurements import unit_for
from shapedesk.workflows.measurements import has_true_scale, in_unit, measurements, usual_unit

_SHOWN = ("height", "width", "rim_diameter", "area")


class SizeTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def size_table(selection: Selection, progress: Progress = QUIET) -> SizeTable | None:
    """The median and range of the whole objects that have a true scale, in the commonest unit."""
    project = selection.project
    scaled = selection.counted(filter(has_true_scale, selection.items.values()))
    if not scaled:
        return None
    unit = usual_unit(scaled)
    classes: dict[str, list[dict[str, float]]] = defaultdict(list)
    progress.begin("Measuring", len(scaled))
    for item in scaled:
        own = project.item(item.id)  # the study's outline may be a rim or a silhouette
        classes[item.label or ""].append(measurements(in_unit(own, unit)))
        progress.advance()
    names = [name for name in _SHOWN if any(name in each for sizes in classes.values() for each in sizes)]
    unscaled = len(selection.counted()) - len(scaled)
    caption = sentences(
        "The median of each class, with the least and the greatest.",
        "Height and width are taken as each object lies in its picture." * (not project.upright),
        f"Left out for want of a scale: {count(unscaled, 'object')}." * bool(unscaled),
    )
    header = [f"{name.replace('_', ' ').capitalize()} ({unit_for(name, unit)})" for name in names]
    rows = [
        [
            label or UNCLASSED,
            f"{len(sizes):,}",
            *(_spread([each[name] for each in sizes if name in each]) for name in names),
        ]
        for label, sizes in sorted(classes.items(), key=lambda each: natural_order(each[0]))
    ]
    return SizeTable(caption, ["Class", "Objects", *header], rows)


def _spread(values: list[float]) -> str:
    if not values:
        return ""
    least, median, most = (
        np.format_float_positional(each, 3, fractional=False, trim="-")
        for each in np.quantile(values, [0, 0.5, 1])
    )
    return f"{median} ({least}–{most})" if values[1:] else median
