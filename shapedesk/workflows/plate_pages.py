"""The pages of a project in order, with those on which an import found no section."""

import math
from dataclasses import replace
from pathlib import PurePosixPath

from numpy.typing import ArrayLike

from shapedesk.core.wording import natural_order, nfc
from shapedesk.extraction.pipeline import extract
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import pages
from shapedesk.project.edit import Edit, Values
from shapedesk.project.item import Item, LabelSource, Photo
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.image_cache import LoadedImage
from shapedesk.workflows.correcting.numbers import free_id
from shapedesk.workflows.correcting.plates import picked
from shapedesk.workflows.importing.page_notes import LabelledBar, PageNote, searched_pages
from shapedesk.workflows.tracing import stored

_SAME_BAR = 0.01


def pages_in_order(project: Project) -> list[Photo]:
    with_objects = {
        (each.photo.path, each.photo.page): each.photo for each in project.items.values() if each.photo
    }
    searched = searched_pages(project.settings, with_objects.values())
    every = {(each.path, each.page): each for each in searched} | with_objects
    return [every[place] for place in sorted(every, key=lambda place: (natural_order(place[0]), place[1]))]


def page_beyond(ordered: list[Photo], page: Photo, by: int) -> Photo | None:
    places = [(each.path, each.page) for each in ordered]
    at = places.index((page.path, page.page)) + by if (page.path, page.page) in places else -1
    return ordered[at] if 0 <= at < len(ordered) else None


def first_on(project: Project, page: Photo) -> str | None:
    """The id of a page's first object, if it has any."""
    place = page.path, page.page
    there = (
        id for id, each in project.items.items() if each.photo and (each.photo.path, each.photo.page) == place
    )
    return min(there, key=natural_order, default=None)


def add_first_section(project: Project, image: LoadedImage, position: ArrayLike) -> str:
    """Take a section from a page that has none, and return its id."""
    photo, recipe = image.photo, picked(image.picture, Recipe(section=True), position)
    has_others = photo.page or len(pages(project.locate(photo), [0, 1])) > 1
    name = nfc(PurePosixPath(photo.path).stem) + f"-p{photo.page + 1}" * bool(has_others)
    item = Item(f"{name}-1", photo=photo, **stored(extract(image.picture, recipe), recipe))
    same_file = [
        each for each in project.latest.items.values() if each.photo and each.photo.digest == photo.digest
    ]
    by_folder = next((each for each in same_file if each.label_source == LabelSource.FOLDER), item)
    item = replace(
        item,
        id=free_id(project.latest, item),
        label=by_folder.label,
        label_source=by_folder.label_source,
        **_scale(project, item, same_file),
    )
    project.apply(Edit(f"Add {item.id}", added=(item,), settings={"upright": True}))
    return item.id


def _scale(project: Project, item: Item, same_file: list[Item]) -> Values:
    """From the label of the page's bar, or else from another page of the file whose bar is as long."""

    def bar_of(each: Item) -> LabelledBar | None:
        note = PageNote.of(each.photo, project.settings) if each.photo else None
        return note.bar_of(each) if note else None

    if not (own := bar_of(item)):
        return {}
    if own.centimetres and not own.is_recognised:
        return {"scale": own.centimetres / own.bar.pixels, "unit": "cm"}
    for each in same_file:
        if (
            each.scale
            and (bar := bar_of(each))
            and math.isclose(bar.bar.pixels, own.bar.pixels, rel_tol=_SAME_BAR)
        ):
            return {"scale": each.scale, "unit": each.unit}
    return {}
