"""Trace photographs into objects. Importing one again keeps everything that was done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Progress
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import read_image
from shapedesk.formats.record import check_count
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item, LabelSource, Photo, Status
from shapedesk.workflows.importing.intake import Intake, nfc
from shapedesk.workflows.importing.shots import Shot, identify
from shapedesk.workflows.importing.survey import Found
from shapedesk.workflows.reconnect import FOLDER
from shapedesk.workflows.tracing import stored, workers_for

Values = dict[str, Any]


@dataclass
class _Traced:
    photo: Photo | None = None
    new: dict[str, Values] = field(default_factory=dict)  # by name
    redone: dict[str, Values] = field(default_factory=dict)  # by id
    problems: list[str] = field(default_factory=list)


def take_photographs(intake: Intake, files: Sequence[Found], progress: Progress) -> None:
    project = intake.project
    shots = identify(intake, files, progress)
    check_count(len(project.items) + sum(not shot.earlier for shot in shots), project.path.name)
    if FOLDER not in project.settings:
        project.apply(Edit("Import", settings={FOLDER: str(project.path.parent)}))
    classes = intake.classes(shot.found.class_text(intake.level) for shot in shots)

    progress.begin("Tracing outlines", len(shots))
    results = in_parallel(
        partial(_trace, intake, progress), shots, progress, workers_for(s.pixels for s in shots)
    )
    for shot, traced in zip(shots, results, strict=True):
        intake.report.skipped += traced.problems
        label = classes[shot.found.class_text(intake.level)]
        given: Values = {"label": label, "label_source": LabelSource.FOLDER if label else LabelSource.NONE}
        for item in shot.earlier:
            intake.report.known += 1
            intake.change(item, _update(intake, shot, item, given) | traced.redone.get(item.id, {}))
        given["columns"] = intake.folder_columns(shot.found)
        for item in shot.earlier[:1]:  # a plate's scale holds for everything cut from it
            given |= {"scale": item.scale, "unit": item.unit}
        for name, values in traced.new.items():
            id = intake.free_id(name, shot.found.path.absolute().parent.name)
            intake.add(Item(id, photo=traced.photo, **given, **values))
        progress.advance()


def _update(intake: Intake, shot: Shot, item: Item, given: Values) -> Values:
    assert item.photo
    if shot.is_copy:
        return {}
    values: Values = {"photo": replace(item.photo, path=shot.path)}
    # Moving a file to another folder sorts it again. Naming only its folder, or the file, does not unsort it.
    has_moved = nfc(item.photo.path).split("/")[-2:-1] != nfc(shot.path).split("/")[-2:-1]
    is_sorted_again = shot.found.folders and (has_moved or intake.options.class_level is not None)
    if item.label_source == LabelSource.NONE or (item.label_source == LabelSource.FOLDER and is_sorted_again):
        values |= given
    if item.photo.digest != shot.digest and not _is_outdated(intake, shot, item):
        intake.report.remarks.append(
            f"{shot.found.path} has changed. The outline that you made for {item.id} was kept."
        )
    return values


def _is_outdated(intake: Intake, shot: Shot, item: Item) -> bool:
    recipe = Recipe.from_json(item.recipe)
    if item.status == Status.ACCEPTED:
        return False
    if item.photo and item.photo.digest != shot.digest:
        return not recipe.has_hand_work
    is_exempt = "vessel" in recipe.by_hand or item.status == Status.FRAGMENT
    return intake.options.vessel and not recipe.vessel and not is_exempt


def _trace(intake: Intake, progress: Progress, shot: Shot) -> _Traced:
    traced, options = _Traced(), intake.options
    outdated = [item for item in shot.earlier if _is_outdated(intake, shot, item)]
    if shot.earlier and not outdated and not options.split:
        return traced
    try:
        pixels = read_image(shot.found.path, shot.page)
    except ShapedeskError as error:
        return _Traced(problems=[str(error)])
    height, width = pixels.shape[:2]
    traced.photo = Photo(shot.path, shot.digest, shot.size, width, height, shot.page)
    picture, plain = Picture(pixels), Recipe(vessel=intake.project.vessel)

    def attempt(name: str, recipe: Recipe, results: dict[str, Values]) -> None:
        progress.check()
        try:
            results[name] = stored(extract(picture, recipe), recipe)
        except ShapedeskError as error:
            traced.problems.append(
                f"{shot.found.path}{'' if name == shot.found.path.stem else f', {name}'}: {error}"
            )

    for item in outdated:
        recipe = Recipe.from_json(item.recipe)
        attempt(item.id, replace(recipe, vessel=recipe.vessel or options.vessel), traced.redone)
    for values in traced.redone.values():
        values |= {} if shot.is_copy else {"photo": traced.photo}
    try:
        recipes = split(picture, plain) if options.split else [] if shot.earlier else [plain]
    except ShapedeskError as error:
        return _Traced(problems=[f"{shot.found.path}: {error}"])
    taken = {item.id for item in shot.earlier}
    for number, recipe in enumerate(recipes, 1):
        name = shot.name if len(recipes) == 1 else f"{shot.name}-{number}"
        if not any(_covers(item, recipe) for item in shot.earlier):
            attempt(f"{name}b" if name in taken else name, recipe, traced.new)
    return traced


def _covers(item: Item, piece: Recipe) -> bool:
    """Whether a piece of a split picture is this object, even if hand work has since cut that part off."""
    points = item.overlay
    assert piece.pick
    return Recipe.from_json(item.recipe).pick == piece.pick or bool(
        shapely.contains_xy(shapely.Polygon(points), *piece.pick)
    )
