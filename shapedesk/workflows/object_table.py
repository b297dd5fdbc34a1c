"""The table with a row for each object."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol

from shapedesk.core.progress import QUIET, Progress
from shapedesk.formats.cells import word
from shapedesk.geometry.measurements import POWERS
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.sources import fingerprint
from shapedesk.workflows.columns import column_names
from shapedesk.workflows.measurements import CAPACITY, measured_cells, measures_in, unit_of

_PARALLELS, _LIKELIEST = 3, 5
_LEADING = (
    *("id", "class", "predicted", "confidence", "class_source"),
    *(f"parallel_{rank}" for rank in range(1, _PARALLELS + 1)),
    *("nothing_close", "status", "note", "outline_quality"),
    *(f"{name}_{rank}" for rank in range(2, _LIKELIEST + 1) for name in ("predicted", "confidence")),
)
_FIT = ("best_parallel", "matched_by", "fits_many")  # only a fragment has these, and estimates
_ENDS = ("", "_low", "_high")  # of an estimate's name
FINGERPRINT, IMAGE, _STUDY = "fingerprint", "image", "prediction_study"
PART = "part"
OWN = " (catalogue)"
_OWN_NAMES = (*_LEADING, *_FIT, _STUDY, FINGERPRINT, IMAGE)
_MEASUREMENT = re.compile(rf"({'|'.join(POWERS)}|estimated_(?:height|capacity)(?:_low|_high)?)_([^(]+?)[23]?")


class Fitted(Protocol):
    @property
    def matches(self) -> Sequence[tuple[Any, ...]]: ...
    @property
    def used(self) -> Sequence[str]: ...
    @property
    def fits_many(self) -> bool: ...
    @property
    def height(self) -> Sequence[float] | None: ...
    @property
    def capacity(self) -> Sequence[float] | None: ...


class Predicted(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def parallels(self) -> Sequence[str]: ...
    @property
    def nothing_close(self) -> bool: ...
    @property
    def study(self) -> str: ...
    @property
    def likeliest(self) -> Sequence[tuple[str, float]]: ...
    @property
    def fit(self) -> Fitted | None: ...


Columns = dict[str, list[Any]]  # by header


@dataclass(frozen=True)
class ObjectTable:
    header: list[str]
    rows: list[list[Any]]
    catalogue: range  # the columns that are the catalogue's own


def object_table(
    project: Project, predictions: Mapping[str, Predicted] | None = None, progress: Progress = QUIET
) -> ObjectTable:
    items, names, measured = list(project.items.values()), column_names(project), []
    progress.begin("Measuring", len(items))
    for item in items:
        measured.append(measured_cells(item))
        progress.advance()
    computed = {
        **leading_columns(items, [(predictions or {}).get(item.id) for item in items]),
        **{each.header: [cells.get(each) for cells in measured] for each in measures_in(measured)},
        PART: [str(item.part) for item in items],
        FINGERPRINT: [fingerprint(item, names) for item in items],
        IMAGE: [item.photo.path if item.photo else "" for item in items],
    }
    catalogue = {name: [item.columns.get(name, "") for item in items] for name in names}
    return table_of(project, computed, catalogue)


def leading_columns(items: Sequence[Item], predictions: Sequence[Predicted | None]) -> Columns:
    """All that stands before the measurements: the id, the class, the prediction and the status."""
    pairs = list(zip(items, predictions, strict=True))
    rows, fits = [_leading(*pair) for pair in pairs], [_fit_cells(*pair) for pair in pairs]
    studies = [each.study if each else "" for each in predictions]
    return {
        **{name: [row[at] for row in rows] for at, name in enumerate(_LEADING)},
        **{name: [fit.get(name) for fit in fits] for name in dict.fromkeys(chain.from_iterable(fits))},
        **({_STUDY: studies} if any(studies) else {}),
    }


def table_of(project: Project, computed: Columns, catalogue: Columns) -> ObjectTable:
    """The computed columns and then the catalogue's, which are renamed where they could be mistaken."""
    header, units = list(computed), set(map(unit_of, project.items.values()))
    own = [
        name + OWN if name in header or catalogue_name(name, [*header, name], units) != name else name
        for name in catalogue
    ]
    rows = [list(row) for row in zip(*computed.values(), *catalogue.values(), strict=True)]
    return ObjectTable(header + own, rows, range(len(header), len(header) + len(own)))


def exported_header(header: Sequence[str]) -> list[str]:
    """A header with shapedesk's own columns spelt as it writes them, whatever their case or spacing."""
    own = {word(name): name for name in _OWN_NAMES if name not in header}
    return [own.pop(word(name), name) for name in header]


def catalogue_name(name: str, header: Sequence[str], units: Collection[str]) -> str | None:
    """The catalogue's name for a column of an exported table, or None if shapedesk computed the column.

    A measurement is known by standing before the image, or by having one of the project's `units`.
    """
    is_before_image = IMAGE not in header or header.index(name) < header.index(IMAGE)
    measurement = _MEASUREMENT.fullmatch(re.sub(r"\s", "_", name.lower()))
    if word(name) in map(word, (CAPACITY, PART)):
        return None
    if name in _OWN_NAMES or (measurement and (is_before_image or measurement[2] in (*units, "l"))):
        return None
    return name.removesuffix(OWN)


def _leading(item: Item, prediction: Predicted | None) -> list[Any]:
    parallels = [*(prediction.parallels if prediction else ()), *[""] * _PARALLELS][:_PARALLELS]
    others = (
        [(label, round(float(chance), 4)) for label, chance in prediction.likeliest[1:]] if prediction else []
    )
    return [
        item.id,
        item.label or "",
        prediction.label if prediction else "",
        round(float(prediction.confidence), 4) if prediction else None,
        str(item.label_source) if item.label else "",
        *parallels,
        "yes" if prediction and prediction.nothing_close else "",
        str(item.status),
        item.note,
        None if item.quality is None else round(item.quality, 2),
        *(cell for pair in [*others, *[("", None)] * _LIKELIEST][: _LIKELIEST - 1] for cell in pair),
    ]


def _fit_cells(item: Item, prediction: Predicted | None) -> dict[str, Any]:
    if not (fit := prediction and prediction.fit):
        return {}
    best = fit.matches[0][0] if fit.matches else ""
    cells: dict[str, Any] = dict(zip(_FIT, (best, ", ".join(fit.used), "yes" * fit.fits_many), strict=True))
    for name, unit, estimate in (("height", unit_of(item), fit.height), ("capacity", "l", fit.capacity)):
        for end, value in zip(_ENDS, estimate or (), strict=False):
            cells[f"estimated_{name}{end}_{unit}"] = float(f"{value:.3g}")
    return cells
