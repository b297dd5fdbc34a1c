"""Distances between objects, by any method.

Rows and columns are objects, which need not be in the project. The rows default to every object
that is not excluded, and the columns to the rows. A method that is fitted to a collection is
fitted to the columns.
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.analyses.comparing.pairs import Comparison
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.euclidean import euclidean_distances
from shapedesk.geometry.outline import Outline
from shapedesk.methods.registry import Method, Settings, method_named
from shapedesk.methods.space import Space
from shapedesk.project.edit import Collection
from shapedesk.project.item import Item
from shapedesk.project.project import Project

MAX_CELLS = 10_000**2

Items = Sequence[Item]

_SPACES_KEPT = 8
_spaces: OrderedDict[tuple, Space] = OrderedDict()
_spaces_lock = threading.Lock()


@dataclass(frozen=True)
class Distances:
    method: str
    settings: Settings
    row_ids: tuple[str, ...]
    column_ids: tuple[str, ...]
    matrix: np.ndarray


@dataclass(frozen=True)
class Embedding:
    """A vector for each object. The method's distance is the Euclidean distance between vectors."""

    method: str
    settings: Settings
    row_ids: tuple[str, ...]
    column_ids: tuple[str, ...]
    rows: np.ndarray
    columns: np.ndarray
    space: Space


def distances(
    project: Project | Collection,
    method: str,
    parameters: Settings | None = None,
    rows: Items | None = None,
    columns: Items | None = None,
    progress: Progress = QUIET,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Distances:
    """Measure the distance from each of some objects to each of others.

    Parameters
    ----------
    project
        An open project.
    method, parameters
        A name that `shapedesk methods` lists, and its parameters by name.
    rows, columns
        The objects. The rows default to all that are not excluded, and the columns to the rows.
    progress
        Reports on the work, and cancels it.
    jobs, executor
        How many workers a pairwise method keeps busy, and where. The default is a thread on each core.

    Returns
    -------
    Distances
        With the `matrix`, its `row_ids` and its `column_ids`.
    """
    chosen, settings, rows, columns = _request(project, method, parameters, rows, columns)
    if len(rows) * len(columns) > MAX_CELLS:
        raise ShapedeskError(
            f"A matrix of {len(rows):,} by {len(columns):,} objects is too large. The limit is "
            f"{MAX_CELLS:,} distances, or {int(MAX_CELLS**0.5):,} objects each way. Exclude some objects."
        )
    if not rows or not columns:
        matrix = np.zeros((len(rows), len(columns)))
    elif chosen.embedding:
        embedding = embed(project, method, parameters, rows, columns, progress)
        matrix = _euclidean(embedding, _outlines(rows), _outlines(columns), progress)
    else:
        matrix = Comparison(chosen, settings, progress, jobs, executor).matrix(
            _outlines(rows), _outlines(columns)
        )
    return Distances(method, settings, _ids(rows), _ids(columns), matrix)


def pair_distances(
    project: Project | Collection,
    method: str,
    pairs: ArrayLike,
    parameters: Settings | None = None,
    rows: Items | None = None,
    columns: Items | None = None,
    progress: Progress = QUIET,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> np.ndarray:
    """The distances of only some pairs, each given as a row's index and a column's index."""
    chosen, settings, rows, columns = _request(project, method, parameters, rows, columns)
    indices = np.asarray(pairs, int).reshape(-1, 2)
    if not len(indices):
        return np.zeros(0)
    if not chosen.embedding:
        comparison = Comparison(chosen, settings, progress, jobs, executor)
        return comparison.listed(_outlines(rows), _outlines(columns), indices)
    embedding = embed(project, method, parameters, rows, columns, progress)
    found = []
    for part in np.array_split(indices, len(indices) // 2048 + 1):
        progress.check()
        found.append(np.linalg.norm(embedding.rows[part[:, 0]] - embedding.columns[part[:, 1]], axis=1))
    return np.concatenate(found)


def embed(
    project: Project | Collection,
    method: str,
    parameters: Settings | None = None,
    rows: Items | None = None,
    columns: Items | None = None,
    progress: Progress = QUIET,
) -> Embedding:
    """The vectors of an embedding method. Fits are remembered, so new rows cost only themselves."""
    chosen, settings, rows, columns = _request(project, method, parameters, rows, columns)
    if not chosen.embedding:
        raise ShapedeskError(f"{method} compares outlines in pairs, and gives no vector for a single one.")
    if not columns:
        raise ShapedeskError("There are no objects to compare. Import some first.")
    progress.begin("Describing outlines")
    space = _fitted(chosen, settings, _outlines(columns), progress)
    # One vector for each distinct outline, so that copies agree to the last digit.
    numbers = {item.outline: number for number, item in enumerate(columns)}
    new = list(dict.fromkeys(item.outline for item in rows if item.outline not in numbers))
    numbers |= {outline: len(columns) + number for number, outline in enumerate(new)}
    vectors = np.concatenate([space.vectors, space.project(new, progress)]) if new else space.vectors
    across = vectors[[numbers[item.outline] for item in columns]]
    down = across if rows is columns else vectors[[numbers[item.outline] for item in rows]]
    return Embedding(method, settings, _ids(rows), _ids(columns), down, across, space)


def write_matrix(project: Project, found: Distances, path: Path, progress: Progress = QUIET) -> None:
    """A header `id,<id>,...` and a row for each object, as CSV."""
    from shapedesk.formats.spreadsheets import csv_line
    from shapedesk.formats.writing import whole_file

    check_matrix_path(project, path)
    # Formatting a whole row at once is several times quicker than the csv module.
    numbers = ",%.7g" * len(found.column_ids) + "\r\n"
    progress.begin("Writing the matrix", len(found.row_ids))
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_line(["id", *found.column_ids]) + "\r\n")
        for id, row in zip(found.row_ids, found.matrix, strict=True):
            file.write(csv_line([id]) + numbers % tuple(row.tolist()))
            progress.advance()


def check_matrix_path(project: Project, path: Path) -> None:
    """Refuse a name that will not do, before any time is spent on the distances."""
    from shapedesk.workflows.export import guard

    guard(project, path)
    if path.suffix.lower() == ".xlsx":
        raise ShapedeskError(
            f"{path}: a matrix is written as CSV. End the name in .csv, which Excel opens too."
        )


def can_compare(method: str, items: Items) -> bool:
    """Whether the method takes these objects' kinds of outline, open or closed."""
    try:
        method_named(method).check_kinds(_kinds(items))
    except ShapedeskError:
        return False
    return True


def _request(
    project: Project | Collection,
    name: str,
    parameters: Settings | None,
    rows: Items | None,
    columns: Items | None,
) -> tuple[Method, Settings, Items, Items]:
    method = method_named(name)
    settings = method.settings(parameters, project.pose)
    if rows is None:
        rows = [item for item in project.items.values() if item.included]
    if columns is None:
        columns = rows
    method.check_kinds(_kinds([*rows, *columns]))
    return method, settings, rows, columns


def _kinds(items: Items) -> dict[bool, str]:
    return {item.outline.closed: item.id for item in reversed(items)}


def _fitted(method: Method, settings: Settings, outlines: list[Outline], progress: Progress) -> Space:
    key = (method.name, tuple(settings.items()), tuple(outline.digest for outline in outlines))
    space = _spaces.get(key) or method.code.fit(outlines, settings, progress)
    with _spaces_lock:
        _spaces[key] = space
        _spaces.move_to_end(key)
        if len(_spaces) > _SPACES_KEPT:
            _spaces.popitem(last=False)
    return space


def _euclidean(
    embedding: Embedding, rows: list[Outline], columns: list[Outline], progress: Progress
) -> np.ndarray:
    """The matrix by products of vectors, made exactly symmetric and exactly 0 between copies."""
    centre = embedding.columns.mean(axis=0)
    across = embedding.columns - centre
    numbers = {outline: number for number, outline in enumerate(columns)}
    row_numbers, column_numbers = (
        np.array([numbers.get(each, -1) for each in side]) for side in (rows, columns)
    )
    square = rows == columns
    matrix = np.empty((len(rows), len(columns)))
    progress.begin("Comparing outlines", len(rows))
    for top in range(0, len(rows), 128):
        band, left = slice(top, top + 128), top if square else 0
        down = embedding.rows[band] - centre
        block = euclidean_distances(down, across[left:])
        block[row_numbers[band, None] == column_numbers[left:]] = 0
        matrix[band, left:] = block.astype(np.float32)
        if square:
            matrix[band, band] = np.minimum(matrix[band, band], matrix[band, band].T)
            matrix[top + 128 :, band] = matrix[band, top + 128 :].T
        progress.advance(len(down))
    return matrix


def _outlines(items: Items) -> list[Outline]:
    return [item.outline for item in items]


def _ids(items: Items) -> tuple[str, ...]:
    return tuple(item.id for item in items)
