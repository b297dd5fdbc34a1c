"""Trace stored objects again, on all cores, reading each picture once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, nullcontext
from functools import cache, partial
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import Result, in_parallel, worker_processes
from shapedesk.core.progress import QUIET, Progress
from shapedesk.extraction.pipeline import Picture
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import content_hash, read_image
from shapedesk.project.item import Item, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.tracing import (
    MOST_PROCESSES,
    changed_photograph_error,
    is_worth_processes,
    workers_for,
)

ReadPicture = Callable[[], Picture | None]  # None for imported coordinates
Work = Callable[[Item, Recipe, ReadPicture], Result]
_Task = tuple[Path | None, list[tuple[Item, Recipe]]]
_MOST_ON_A_PICTURE = 20  # objects, for processes: a stop waits for the pictures that they have begun


def retrace(
    work: Work[Result],
    project: Project,
    recipes: Sequence[tuple[Item, Recipe]],
    stage: str,
    progress: Progress,
    processes: bool,
) -> dict[str, Result | ShapedeskError]:
    """What `work` makes of each object and its recipe. It may run in other `processes` if there is much."""
    together: dict[object, list[tuple[Item, Recipe]]] = defaultdict(list)
    for item, recipe in recipes:
        together[item.traced_from or item.id].append((item, recipe))
    tasks = [
        (project.locate(key) if isinstance(key, Photo) else None, each) for key, each in together.items()
    ]
    sizes = [key.width * key.height for key in together if isinstance(key, Photo)]
    jobs, most = workers_for(sizes), max(map(len, together.values()), default=0)
    is_shared = processes and jobs > 1 and is_worth_processes(sizes) and most <= _MOST_ON_A_PICTURE
    jobs = min(jobs, MOST_PROCESSES) if is_shared else jobs
    results: dict[str, Result | ShapedeskError] = {}
    progress.begin(stage, len(recipes))
    try:
        with worker_processes(jobs) if is_shared else nullcontext() as pool:
            trace = partial(_of_picture, work) if pool else partial(_of_picture, work, progress=progress)
            with closing(in_parallel(trace, tasks, progress, jobs, pool)) as traced:  # type: ignore[type-var]
                for found in traced:
                    results |= found
                    progress.advance(len(found))
    except BrokenExecutor as error:
        raise ShapedeskError("Tracing broke off, perhaps for lack of memory. No outline changed.") from error
    return results


def unchanged_picture(file: Path, photo: Photo) -> Picture:
    """The picture that objects were traced from, which is refused if its file has changed since."""
    picture = Picture(read_image(file, photo.page))
    if (content_hash(file), picture.width, picture.height) != (photo.digest, photo.width, photo.height):
        raise changed_photograph_error(file)
    return picture


def _of_picture(
    work: Work[Result], task: _Task, progress: Progress = QUIET
) -> dict[str, Result | ShapedeskError]:
    file, objects = task
    photo = objects[0][0].traced_from
    read = cache(lambda: unchanged_picture(file, photo) if file and photo else None)
    results: dict[str, Result | ShapedeskError] = {}
    for item, recipe in objects:
        progress.check()
        try:
            results[item.id] = work(item, recipe, read)
        except ShapedeskError as error:
            results[item.id] = error
    return results
