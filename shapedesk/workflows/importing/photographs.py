"""Trace photographs into objects. Importing one again keeps everything that was done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Cancelled, Progress
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from shapedesk.formats.likeness import sketch_of
from shapedesk.formats.record import check_count
from shapedesk.project.fields import CLASS, COLUMN, OUTLINE, digest
from shapedesk.project.item import Item, Photo, Review
from shapedesk.project.sources import FOLDERS, FileSource
from shapedesk.workflows.importing.folders import folder_fields, noted_folder, sort_again
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.shots import Shot, identify
from shapedesk.workflows.importing.survey import Found
from shapedesk.workflows.reconnect import FOLDER
from shapedesk.workflows.tracing import recipe_for_changed, stored, workers_for

Values = dict[str, Any]


@dataclass
class _Traced:
    photo: Photo | None = None
    new: dict[str, Values] = field(default_factory=dict)  # by name
    redone: dict[str, Values] = field(default_factory=dict)  # by id
    problems: list[str] = field(default_factory=list)


def take_photographs(intake: Intake, files: Sequence[Found], progress: Progress) -> None:
    project, merge = intake.project, intake.merge
    shots = identify(intake, files, progress)
    check_count(len(project.items) + sum(not shot.earlier for shot in shots), project.path.name)
    if FOLDER not in project.settings:
        intake.switch_on({FOLDER: str(project.path.parent)})
    classes = intake.classes(shot.found.class_text(intake.level) for shot in shots)

    progress.begin("Tracing outlines", len(shots))
    workers = workers_for(shot.photo.width * shot.photo.height for shot in shots)
    results = in_parallel(partial(_trace, intake, progress), shots, progress, workers)
    for shot, traced in zip(shots, results, strict=True):
        intake.report.skipped += traced.problems
        source, label = (
            FileSource(shot.found.path.name, FOLDERS),
            classes[shot.found.class_text(intake.level)],
        )
        for item in shot.earlier:
            intake.know(item)
            if shot.is_copy and label and item.label and label != item.label:
                intake.report.remarks.append(
                    f"{shot.found.path} is the photograph of {item.id}, which is in {item.label}."
                )
            if not shot.is_copy:
                sort_again(intake, source, shot, item.id, label)
                merge.note(item.id, {"photo": item.photo and replace(item.photo, path=shot.photo.path)})
            if values := traced.redone.get(item.id):
                theirs = merge.items[item.id].revised({**values, "review": Review.UNREVIEWED})
                if theirs.origin == item.origin:
                    merge.impose(source, theirs, OUTLINE)
                else:
                    merge.offer(source, theirs, [OUTLINE])
        given = folder_fields(intake, shot.found, label)
        for item in shot.earlier[:1]:  # a plate's scale holds for everything cut from it
            if (now := merge.items[item.id]).photo == traced.photo:
                given |= {"scale": now.scale, "unit": now.unit}
        for name, values in traced.new.items():
            item = Item(name, photo=traced.photo, **given, **values)
            id = intake.free_id(name, shot.found.path.absolute().parent.name, item)
            item = replace(item, id=id, **noted_folder(source, shot, item))
            fields = [CLASS, *(COLUMN + name for name in item.columns)]
            intake.add(
                item,
                source,
                fields,
                restore=shot.found.named and len(shots) == 1 and not intake.options.split,
            )
        progress.advance()


def _is_changed(shot: Shot, item: Item) -> bool:
    """Whether the picture is another than the one that was traced, or that the user chose to pass over."""
    said = FileSource("", FOLDERS).said(item).get(OUTLINE)
    return shot.photo.content != item.origin and digest(shot.photo.content) != said


def _lacks_the_switch(intake: Intake, item: Item) -> bool:
    if not intake.options.vessel or item.accepted or item.fragment:
        return False
    recipe = Recipe.from_json(item.recipe)
    return not recipe.vessel and "vessel" not in recipe.by_hand


def _trace(intake: Intake, progress: Progress, shot: Shot) -> _Traced:
    try:
        return _traced(intake, progress, shot)
    except Cancelled:
        raise
    except ShapedeskError as error:
        is_named = str(shot.found.path) in str(error)
        return _Traced(problems=[str(error) if is_named else f"{shot.found.path}: {error}"])
    except Exception as error:  # one odd picture must not cost the user the others
        return _Traced(problems=[f"{shot.found.path} could not be traced ({type(error).__name__}: {error})."])


def _traced(intake: Intake, progress: Progress, shot: Shot) -> _Traced:
    traced, options = _Traced(), intake.options
    outdated = [
        item
        for item in shot.earlier
        if item.traced_from
        and (
            _is_changed(shot, item) or (item.origin == shot.photo.content and _lacks_the_switch(intake, item))
        )
    ]
    if shot.earlier and not outdated and not options.split:
        return traced
    pixels = read_image(shot.found.path, shot.photo.page)
    traced.photo = photo = replace(shot.photo, sketch=sketch_of(pixels))
    picture, plain = Picture(pixels), Recipe(vessel=intake.project.vessel or options.vessel)

    def attempt(name: str, recipe: Recipe, results: dict[str, Values]) -> None:
        progress.check()
        try:
            results[name] = stored(extract(picture, recipe), recipe)
        except ShapedeskError as error:
            which = "" if name == PurePosixPath(photo.path).stem else f", {name}"
            traced.problems.append(f"{shot.found.path}{which}: {error}")

    for item in outdated:
        recipe = recipe_for_changed(item, photo)
        attempt(
            item.id, replace(recipe, vessel=recipe.vessel or _lacks_the_switch(intake, item)), traced.redone
        )
    for values in traced.redone.values():
        values |= {} if shot.is_copy else {"photo": photo}
    recipes = split(picture, plain) if options.split else [] if shot.earlier else [plain]
    now = [item.revised(traced.redone.get(item.id, {})) for item in shot.earlier]
    taken = {item.id for item in now}
    for number, recipe in enumerate(recipes, 1):
        name = shot.name if len(recipes) == 1 else f"{shot.name}-{number}"
        if not any(_covers(item, recipe) for item in now):
            attempt(f"{name}b" if name in taken else name, recipe, traced.new)
    return traced


def _covers(item: Item, piece: Recipe) -> bool:
    """Whether a piece of a split picture is this object, even if hand work has since cut that part off."""
    assert piece.pick
    is_inside = len(item.overlay) > 3 and shapely.contains_xy(shapely.Polygon(item.overlay), *piece.pick)
    return Recipe.from_json(item.recipe).pick == piece.pick or bool(is_inside)
