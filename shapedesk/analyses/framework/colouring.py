"""Objects coloured by class or by a column of the catalogue."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from shapedesk.analyses.framework.selection import MOST_CLASSES, Selection
from shapedesk.core.errors import Ambiguous
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.figures.layers import Glyphs, Key
from shapedesk.figures.palette import NO_CLASS, UNCLASSED, ClassStyle, class_styles
from shapedesk.figures.plots import Cloud
from shapedesk.formats.column_types import ColumnType, numbers_in, type_of
from shapedesk.project.item import Item
from shapedesk.workflows.columns import column_values

# Evenly spaced along viridis, without its two ends, which vanish on dark or on white.
_RAMP = ("#5b3f99", "#3d5fa3", "#2c7f9b", "#1f9e89", "#4ac16d", "#a0da39", "#e6d225")
_MOST_VALUES = 60
_OTHER, UNKNOWN = "Other values", "Unknown"

Colours = tuple[list[str | None], dict[str | None, ClassStyle]]  # a name for each object, and their styles


MARKS = Parameter(
    "marks",
    "",
    "How objects are shown.",
    "dots",
    choices={"dots": "Dots", "silhouettes": "Silhouettes", "photographs": "Pictures"},
)
COLOUR_BY = Parameter(
    "colour_by", "Colour", "Colour by a column, and not by class.", domain=Domain.COLUMN, unset="By class"
)
HULLS = Parameter("hulls", "Hulls", "Draw a line round the objects of each colour.", True)


def cloud_of(
    selection: Selection,
    ids: Sequence[str],
    colour_by: str | None = None,
    marks: str = "dots",
    hulls: bool = False,
) -> Cloud:
    project, items, marks = selection.project, [selection.items[id] for id in ids], MARKS.checked(marks)
    if colour_by:
        values = column_values(project, colour_by)
        names, styles = categories([values[id] for id in ids])
    else:
        names, styles = [item.label or None for item in items], selection.styles
        if len(styles) > MOST_CLASSES + 1:
            names, styles = categories(names)
    rows: dict[str | None, list[int]] = {name: [] for name in [*filter(None, styles), None]}
    for row, name in enumerate(names):
        rows[name].append(row)
    rows = {name: members for name, members in rows.items() if members}
    blank = UNKNOWN if colour_by else UNCLASSED
    keys = [Key(name or blank, styles[name], [ids[at] for at in members]) for name, members in rows.items()]
    glyphs = (
        None if marks == "dots" else _glyphs(selection, items, [styles[name].colour for name in names], marks)
    )
    wanted = [hulls and name not in (None, _OTHER) for name in rows]
    return Cloud(ids, keys, [np.array(members) for members in rows.values()], wanted, glyphs)


def _glyphs(selection: Selection, items: list[Item], colours: list[str], marks: str) -> Glyphs:
    from shapedesk.workflows.thumbnails import thumbnail

    glyphs = Glyphs(
        np.zeros((0, 2)), lambda at: selection.drawn(items[at].outline), colours, [item.id for item in items]
    )
    if marks == "silhouettes":
        return glyphs
    return glyphs._replace(
        size=54, photo=lambda at: thumbnail(selection.project, selection.as_stored(items[at].id)).pixels
    )


def categories(cells: list[str | None]) -> Colours:
    """Few enough names to colour by: numbers are cut into bands, and rare values are pooled."""
    tally = Counter(filter(None, cells))
    with suppress(Ambiguous):
        numbers, _ = numbers_in(tally, "")
        if len(numbers) > len(_RAMP) and type_of("", filter(None, cells)) == ColumnType.NUMBER:
            return _in_bands([numbers.get(cell or "") for cell in cells])
    common = {cell for cell, _ in tally.most_common(_MOST_VALUES)}
    styles = class_styles(common) | {_OTHER: NO_CLASS._replace(marker="s", symbol="s")}
    return [cell if cell in common or not cell else _OTHER for cell in cells], styles


def _in_bands(numbers: list[float | None]) -> Colours:
    """Bands with about as many objects in each, named by the least and the greatest value in them."""
    known = np.sort([number for number in numbers if number is not None])
    starts = np.unique(known[np.arange(len(_RAMP)) * len(known) // len(_RAMP)])
    ends = [*known[np.searchsorted(known, starts[1:]) - 1], known[-1]]
    bands = [f"{a:.10g}" if a == b else f"{a:.10g} to {b:.10g}" for a, b in zip(starts, ends, strict=True)]
    shades = np.linspace(0, len(_RAMP) - 1, len(bands)).round().astype(int)
    styles: dict[str | None, ClassStyle] = {None: NO_CLASS._replace(marker="X", symbol="x")}
    styles |= {band: NO_CLASS._replace(colour=_RAMP[at]) for band, at in zip(bands, shades, strict=True)}
    places = np.searchsorted(starts, [number or 0 for number in numbers], "right") - 1
    names = [None if number is None else bands[at] for number, at in zip(numbers, places, strict=True)]
    return names, styles
