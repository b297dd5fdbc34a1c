"""The table with a row for each specimen, in which its views and copies are combined."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import median, stdev
from typing import NamedTuple

from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, some
from shapedesk.geometry.measurements import POWERS
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.columns import column_names
from shapedesk.workflows.measurements import (
    CAPACITY,
    Measure,
    has_true_scale,
    in_unit,
    measured_cells,
    measures_in,
    rounded,
    unit_of,
    usual_unit,
)
from shapedesk.workflows.object_table import (
    IMAGE,
    PART,
    Columns,
    ObjectTable,
    Predicted,
    leading_columns,
    table_of,
)
from shapedesk.workflows.specimens import specimen_keys, without_copies

VIEW_IDS, _MEASURED = "view_ids", "measured_views"
SEPARATOR = " | "
_SPREAD = re.compile(rf"(({'|'.join(POWERS)})_.+|{CAPACITY})_sd")
_OF_THE_PIECE = ("height", "width", "area", "perimeter")  # a fragment's tell nothing of the vessel


class _Combined(NamedTuple):
    value: float | None = None
    spread: float | None = None
    least: float | None = None


def specimen_table(
    project: Project, predictions: Mapping[str, Predicted] | None = None, progress: Progress = QUIET
) -> ObjectTable:
    members = defaultdict(list)
    for id, key in specimen_keys(project).items():
        members[key].append(project.items[id])
    specimens = list(members.values())
    best = [_best(views) for views in specimens]
    measured = [_comparable([view for view in views if view.included]) for views in best]
    answering = [_answering(views, predictions or {}) for views in specimens]

    columns: Columns = {
        "id": [],
        "views": [len(views) for views in specimens],
        VIEW_IDS: [joined(view.id for view in views) for views in specimens],
        **leading_columns(answering, [(predictions or {}).get(view.id) for view in answering]),
    }
    columns |= {
        "id": [views[0].id for views in best],
        "class": [class_of(views) for views in specimens],
        "class_source": [joined(view.label_source for view in _classed(views)) for views in specimens],
        "status": [joined(view.status for view in views) for views in best],
        "note": [joined(view.note for view in views) for views in specimens],
        "outline_quality": [_worst_quality(views) for views in measured],
        _MEASURED: [joined(view.id for view in views) for views in measured],
        **_measurement_columns(measured, progress),
        PART: [joined(view.part for view in views) for views in best],
        IMAGE: [joined(view.photo.path for view in views if view.photo) for views in specimens],
    }
    catalogue = {
        name: [joined(view.columns.get(name, "") for view in views) for views in specimens]
        for name in column_names(project)
    }
    for remark in _remarks(specimens, measured):
        progress.remark(remark)
    return table_of(project, columns, catalogue)


def joined(texts: Iterable[str]) -> str:
    """The one text on which views agree, or else each that they have. An empty one contradicts none."""
    return SEPARATOR.join(dict.fromkeys(filter(None, texts)))


def class_of(views: Sequence[Item]) -> str:
    return joined(view.label or "" for view in _classed(views))


def is_specimen_column(name: str) -> bool:
    """Whether only a table of specimens has a computed column of this name."""
    return name in (VIEW_IDS, _MEASURED) or bool(_SPREAD.fullmatch(name))


def _classed(views: Sequence[Item]) -> list[Item]:
    classed = [view for view in views if view.label]
    return [view for view in classed if view.included] or classed


def _best(views: Sequence[Item]) -> list[Item]:
    """The views that stand for a specimen: the whole ones, or else the fragments, or else the excluded."""
    included = [view for view in views if view.included]
    return [view for view in included if view.whole] or included or list(views)


def _answering(views: Sequence[Item], predictions: Mapping[str, Predicted]) -> Item:
    """The view whose prediction is the specimen's."""
    return max(
        (view for view in views if view.id in predictions),
        key=lambda view: (view.included, view.whole, predictions[view.id].confidence),
        default=views[0],
    )


def _comparable(views: Sequence[Item]) -> list[Item]:
    """The views whose lengths can be combined, without copies and in one unit. A true scale wins."""
    if unit := usual_unit(views):
        return [in_unit(view, unit) for view in without_copies(list(filter(has_true_scale, views)))]
    frames = defaultdict(list)
    for view in views:
        frames[_frame(view)].append(view)

    def merit(frame: list[Item]) -> tuple[bool, int, float]:
        return bool(frame[0].scale), len(frame), _worst_quality(frame) or 0

    return max(map(without_copies, frames.values()), key=merit, default=[])


def _frame(view: Item) -> Hashable:
    """What views share if a step of one is as long as a step of the other, though neither length is known."""
    if view.scale:
        return "scale", unit_of(view)
    if view.photo:
        return view.photo.content
    # A TPS file's coordinates are the pixels of each record's own photograph.
    return view.source, view.id * view.source.lower().endswith(".tps")


def _worst_quality(views: Iterable[Item]) -> float | None:
    return min((round(view.quality, 2) for view in views if view.quality is not None), default=None)


def _measurement_columns(specimens: Sequence[Sequence[Item]], progress: Progress) -> Columns:
    progress.begin("Measuring", len(specimens))
    rows = []
    for views in specimens:
        rows.append(_combined(views))
        progress.advance()
    columns: Columns = {}
    for measure in measures_in(rows):
        cells = [row.get(measure, _Combined()) for row in rows]
        columns[measure.header] = [cell.value for cell in cells]
        columns[f"{measure.header}_sd"] = [cell.spread for cell in cells]
        if any(cell.least for cell in cells):
            columns[f"{measure.header}_min"] = [cell.least for cell in cells]
    return columns


def _combined(views: Sequence[Item]) -> dict[Measure, _Combined]:
    """Each measurement's median, which one bad outline does not move, and its standard deviation."""
    are_other_pieces = len({view.part for view in views}) > 1
    found = defaultdict(list)
    for view in views:
        for measure, value in measured_cells(view).items():
            if not (are_other_pieces and measure.name in _OF_THE_PIECE):
                found[measure].append(value)
    diameters = next((values for each, values in found.items() if each.name == "greatest_diameter"), [])
    combined = {}
    for measure, values in found.items():
        spread = float(f"{stdev(values):.4g}") if len(values) > 1 else None
        # A thing with handles, or a flat one, has several true widths, and their middle is none of them.
        if measure.name == "width" and len(values) > max(1, len(diameters)):
            combined[measure] = _Combined(max(values), spread, min(values))
        else:
            combined[measure] = _Combined(rounded(median(values)), spread)
    return combined


def _remarks(specimens: Sequence[Sequence[Item]], measured: Sequence[Sequence[Item]]) -> Iterable[str]:
    if disputed := [views[0].id for views in specimens if len({each.label for each in _classed(views)}) > 1]:
        yield f"The views of {some(disputed)} are in different classes, which are all listed."
    differing: dict[str, None] = {}
    for views in specimens:
        cells = dict.fromkeys(cell for view in views for cell in view.columns.items())
        differing |= {name: None for name, texts in Counter(name for name, _ in cells).items() if texts > 1}
    if differing:
        yield f"Where views differ in {some(list(differing))}, the cell lists each value."
    if unscaled := sum(
        len(used) == 1 and not used[0].scale and len(without_copies(_best(views))) > 1
        for views, used in zip(specimens, measured, strict=True)
    ):
        yield (
            f"{count(unscaled, 'specimen was', 'specimens were')} measured on one view only, since pixels of "
            "different pictures cannot be combined. Give the views a scale."
        )
