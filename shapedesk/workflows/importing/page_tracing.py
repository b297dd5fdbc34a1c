"""Read one page, and trace what is new or changed on it. Pages are read in parallel."""

from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel, worker_processes
from shapedesk.core.progress import QUIET, Cancelled, Progress
from shapedesk.extraction.learned.choice import chosen
from shapedesk.extraction.learned.network import installed_network
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Point, Recipe
from shapedesk.extraction.scale_bars.finding import find_scale_bars
from shapedesk.formats.image_similarity import sketch_of
from shapedesk.formats.images import is_document, read_image, read_lettering
from shapedesk.formats.lettering import Lettering, Word
from shapedesk.project.fields import OUTLINE, digest
from shapedesk.project.item import UNSURE, Item, Photo
from shapedesk.project.recipes import recipe_of
from shapedesk.project.sources import FOLDERS, FileSource
from shapedesk.workflows.correcting.gestures import encloses
from shapedesk.workflows.correcting.plates import traced_ring
from shapedesk.workflows.importing.bar_labels import bar_label
from shapedesk.workflows.importing.image_pages import ImagePage
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.page_notes import LabelledBar, PageNote
from shapedesk.workflows.importing.plates import PlateVessel, vessels_on
from shapedesk.workflows.importing.print_reading import read_bar_length, read_labels
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.tracing import (
    MOST_PROCESSES,
    is_worth_processes,
    recipe_for_changed,
    stored,
    workers_for,
)

Values = dict[str, Any]

_WORTH_PROCESSES = 8  # plates, since a process takes a second or two to start
_BYTES_PER_ENCODING, _BYTES_PER_MODEL = 130_000_000, 390_000_000


class _PageTask(NamedTuple):
    page: ImagePage
    before: PageNote | None
    options: ImportOptions
    is_vessel: bool


@dataclass
class TracedPage:
    note: PageNote | None = None
    photo: Photo | None = None  # if the page was read
    new: dict[str, Values] = field(default_factory=dict)  # by name
    removed: set[str] = field(default_factory=set)  # those of the names that an earlier import brought
    redone: dict[str, Values] = field(default_factory=dict)  # by id
    labels: dict[str, str] = field(default_factory=dict)  # what the label of a new object says, by name
    keeps_clumps: bool = False  # as an earlier import left them
    problems: list[str] = field(default_factory=list)


def traced_pages(
    session: ImportSession, pages: Sequence[ImagePage], progress: Progress
) -> Generator[TracedPage, None, None]:
    """What each page gives, in order. One that the project has finished is not read."""
    options, is_vessel = session.options, session.project.vessel or session.options.vessel
    tasks = [
        _PageTask(page, PageNote.of(page.photo, session.earlier_settings), options, is_vessel)
        for page in pages
    ]
    are_finished = [not _outdated(task) and _is_finished(task) for task in tasks]
    unread = [task for task, is_finished in zip(tasks, are_finished, strict=True) if not is_finished]
    workers, is_shared = _workers([task.page for task in unread], options.processes)
    with worker_processes(workers) if is_shared else nullcontext() as pool:
        work = _trace if pool else partial(_trace, progress=progress)
        with closing(in_parallel(work, unread, progress, workers, pool)) as results:  # type: ignore[type-var]
            for task, is_finished in zip(tasks, are_finished, strict=True):
                try:
                    yield TracedPage(task.before) if is_finished else next(results)
                except BrokenExecutor as error:
                    raise ShapedeskError(
                        f"The import broke off at or just after {task.page.place}, perhaps for lack of "
                        "memory. What came before is kept. Import again, or leave that page out."
                    ) from error


def traced_alone(page: ImagePage, options: ImportOptions, progress: Progress) -> TracedPage:
    """What a page would give to an empty project."""
    return _trace(_PageTask(page, None, options, options.vessel), progress)


def _workers(pages: Sequence[ImagePage], allows_processes: bool) -> tuple[int, bool]:
    """How many workers the memory allows, and whether they are processes.

    Tracing holds the GIL for up to half of the time, in many short calls. resvg holds it throughout, and
    pdfium has one lock.
    """
    sizes = [page.photo.width * page.photo.height for page in pages]
    plates = sum(page.shows_sections for page in pages)
    may_ask = plates < len(pages) and installed_network() is not None
    threads = workers_for(sizes, may_ask * _BYTES_PER_ENCODING)
    processes = min(workers_for(sizes, may_ask * _BYTES_PER_MODEL), MOST_PROCESSES)
    is_long = is_worth_processes(sizes)
    # The model itself releases the GIL, so many threads beat the few processes that can each hold it.
    is_worth = plates >= _WORTH_PROCESSES or (is_long and (not may_ask or 2 * processes > threads))
    return (processes, True) if allows_processes and processes > 1 and is_worth else (threads, False)


def _trace(task: _PageTask, progress: Progress = QUIET) -> TracedPage:
    page = task.page
    try:
        return _traced(task, progress)
    except Cancelled:
        raise
    except ShapedeskError as error:
        is_named = str(page.found.path) in str(error)
        return TracedPage(problems=[str(error) if is_named else f"{page.place}: {error}"])
    except Exception as error:  # one odd picture must not cost the user the others
        return TracedPage(problems=[f"{page.place} could not be traced ({type(error).__name__}: {error})."])


def _traced(task: _PageTask, progress: Progress) -> TracedPage:
    page, before, options, is_vessel = task
    path = page.found.path
    lettering = read_lettering(path, page.photo.page) if is_document(path) else Lettering()
    if lettering.is_all and not page.existing:
        return TracedPage(PageNote(picks=()))
    pixels = read_image(path, page.photo.page)
    photo, picture = replace(page.photo, sketch=sketch_of(pixels)), Picture(pixels)
    note, words = read_scale(picture, lettering)
    traced = TracedPage(replace(note, picks=before.picks if before else None), photo)

    def attempt(name: str, recipe: Recipe, results: dict[str, Values]) -> None:
        progress.check()
        try:
            results[name] = stored(extract(picture, recipe), recipe)
        except ShapedeskError as error:
            which = "" if name == PurePosixPath(photo.path).stem else f", {name}"
            traced.problems.append(f"{path}{which}: {error}")

    for item in _outdated(task):
        recipe = recipe_for_changed(item, photo, picture) if _is_changed(page, item) else recipe_of(item)
        attempt(item.id, replace(recipe, vessel=recipe.vessel or _needs_vessel(options, item)), traced.redone)
    now = [item.revised(traced.redone.get(item.id, {})) for item in page.existing]
    if page.shows_sections:
        vessels, problems = vessels_on(page, picture, words, progress)
        traced.problems += problems
        _take_vessels(traced, vessels, now, page)
    else:
        plain = Recipe(vessel=is_vessel)
        recipes = split(picture, plain) if options.split else [] if page.existing else [plain]
        if not options.restore and _keeps_clumps(page, recipes):
            recipes, traced.keeps_clumps = [], True
        taken = _Taken(now)
        for number, recipe in enumerate(recipes, 1):
            name = page.name if len(recipes) == 1 else f"{page.name}-{number}"
            if not taken.covers(recipe.pick):
                # The model's region would take the place of the share that parts an object from the rest.
                attempt(_untaken(name, page), recipe if recipe.share else chosen(picture, recipe), traced.new)
        rings = [Item(name, **values).overlay for name, values in traced.new.items()]
        traced.labels = dict(zip(traced.new, read_labels(picture, rings), strict=True))
    for values in traced.redone.values():
        values |= {} if page.is_copy else {"photo": photo}
    return traced


def _keeps_clumps(page: ImagePage, recipes: Sequence[Recipe]) -> bool:
    """Whether a picture was split before things that touch were parted. Its numbers would now mean others."""
    before = [recipe_of(item) for item in page.existing if item.origin == page.photo.content]
    was_split = any(each.pick for each in before) and all(item.id != page.name for item in page.existing)
    return was_split and any(each.share for each in recipes) and not any(each.share for each in before)


class _Taken:
    """The places that objects have taken in one picture, indexed since there may be thousands."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._picks = {recipe_of(item).pick for item in items}
        self._boxes = shapely.STRtree([shapely.multipoints(traced_ring(item)).envelope for item in items])

    def covers(self, pick: Point | None) -> bool:
        near = self._boxes.query(shapely.Point(pick)) if pick else ()
        return pick in self._picks or any(_covers(self._items[at], pick) for at in near)


def _outdated(task: _PageTask) -> list[Item]:
    """The page's objects that must be traced again."""
    page, options = task.page, task.options
    return [
        item
        for item in page.existing
        if item.traced_from
        and (_is_changed(page, item) or (item.origin == page.photo.content and _needs_vessel(options, item)))
    ]


def _is_finished(task: _PageTask) -> bool:
    """Whether the project has all that this import could take from a page."""
    page, note, options, _ = task
    if not page.shows_sections:
        return bool(page.existing and not options.split and (note or not options.states_scale))
    if not note or note.picks is None or any(map(_is_plain, page.existing)):
        return False
    return all(any(_covers(item, pick) for item in page.existing) for pick in note.picks)


def _take_vessels(
    traced: TracedPage, vessels: list[PlateVessel], objects: list[Item], page: ImagePage
) -> None:
    """Sort a page's vessels into those that are new, those that are objects already, and the removed."""
    assert traced.note
    brought_before = () if page.has_twin else traced.note.picks or ()
    traced.note = replace(traced.note, picks=tuple(filter(None, (each.recipe.pick for each in vessels))))
    is_alone = len(vessels) == len(objects) == 1 and not objects[0].section
    for name, recipe, values in vessels:
        owner = next((item for item in objects if is_alone or _covers(item, recipe.pick)), None)
        if not owner:
            traced.new[name := _untaken(name, page)] = values
            if recipe.pick in brought_before:
                traced.removed.add(name)
        elif not owner.section:
            objects = [item for item in objects if item is not owner]  # a silhouette may span several
            if _is_plain(owner):
                traced.redone[owner.id] = values


def _untaken(name: str, page: ImagePage) -> str:
    """The name, marked if another object of the page has it. On a plate 12b would be a number of its own."""
    mark = f"-{UNSURE}1" if page.shows_sections else "b"
    return name + mark * any(item.id == name for item in page.existing)


def read_scale(picture: Picture, lettering: Lettering) -> tuple[PageNote, list[Word]]:
    """What shows the page's scale, and its other words."""
    bars, labels = [], set()
    for bar in find_scale_bars(picture):
        length, label = bar_label(bar, lettering.words)
        recognised = None if length else read_bar_length(picture, bar)
        bars.append(LabelledBar(bar, length or recognised, bool(recognised)))
        labels.update(label)
    words = [word for word in lettering.words if word not in labels]
    return PageNote(tuple(bars), lettering.pixels_per_cm), words


def _is_changed(page: ImagePage, item: Item) -> bool:
    """Whether the picture differs from the one that was traced, and from one that the user declined."""
    said = FileSource("", FOLDERS).last_given(item).get(OUTLINE)
    return page.photo.content != item.origin and digest(page.photo.content) != said


def _needs_vessel(options: ImportOptions, item: Item) -> bool:
    if not options.vessel or item.accepted or item.fragment or item.section:
        return False
    recipe = recipe_of(item)
    return not recipe.vessel and "vessel" not in recipe.by_hand


def _is_plain(item: Item) -> bool:
    """Whether an object was traced as a silhouette and left at that, so that it may become a section."""
    return bool(item.traced_from) and not (item.section or item.accepted or recipe_of(item).has_hand_work)


def _covers(item: Item, pick: Point | None) -> bool:
    """Whether a piece of a split picture is this object, even if hand work has since cut that part off."""
    assert pick
    recipe = recipe_of(item)
    if pick in (recipe.pick, *recipe.pieces):
        return True
    return encloses(traced_ring(item), pick)
