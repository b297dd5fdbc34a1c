"""A table of objects for other programs, with centroid size and the catalogue's columns."""

from collections.abc import Sequence

import numpy as np

from shapedesk.analyses.framework.selection import Selection
from shapedesk.analyses.framework.sizes import centroid_size
from shapedesk.figures.chart import Table
from shapedesk.workflows.measurements import unit_of


def object_rows(selection: Selection, ids: Sequence[str], names: Sequence[str], values: np.ndarray) -> Table:
    header, columns = ["id", "class", "status", "centroid_size", "unit", *names], selection.columns
    rows = (
        [
            *(item.id, item.label or "", str(item.status), centroid_size(item), unit_of(item)),
            *row.tolist(),
            *(item.columns.get(column, "") for column in columns),
        ]
        for item, row in zip((selection.items[id] for id in ids), values, strict=True)
    )
    return [
        *header,
        *(f"{name} (catalogue)" if name in (*header, "study") else name for name in columns),
    ], rows
