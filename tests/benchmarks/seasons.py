"""The seeded synthetic finds that `features.py` works on. Each part is made once, and kept."""

import os
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from shapedesk import (
    Edit,
    ImportOptions,
    Outline,
    Project,
    assign,
    export_expert_test,
    export_objects,
    import_files,
)
from shapedesk.demo.plates import draw_sample_plates
from shapedesk.demo.pottery import POT_TYPES, random_pot
from shapedesk.demo.rendering import photograph
from shapedesk.demo.shapes import SHAPES, random_vase
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.image_similarity import sketch_of
from shapedesk.formats.images import read_image
from shapedesk.geometry.curves import evenly
from shapedesk.geometry.section import Section
from shapedesk.geometry.sherds import cut
from shapedesk.project.item import Item, Part
from shapedesk.workflows.importing import page_tracing
from shapedesk.workflows.importing.page_notes import PageNote
from shapedesk.workflows.packing import pack
from tests.files import long_rows, write

PIXELS, POINTS, SHERDS = 200, 200, 60
MOST_TRACED = 100  # a larger project is given its true outlines: tracing 10,000 takes a quarter of an hour


def name_of(number):
    """An eighth of the pictures are the two views of a vase."""
    return (
        f"vase{number // 16 * 16}-{'back' if number % 16 else 'front'}"
        if number % 8 == 0
        else f"vase{number}"
    )


def draw_vases(folder, size):
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    truths, rows = {}, []
    for number in range(size):
        random, id, label = np.random.default_rng(number), name_of(number), [*SHAPES][number % len(SHAPES)]
        picture, outline = photograph(random_vase(SHAPES[label], random), random, PIXELS)
        picture.save(folder / "pictures" / f"{id}.jpg", quality=90)
        truths[id] = evenly(outline, POINTS, True)
        height = f"{random.uniform(20, 60):.1f}".replace(".", ",")
        rows.append([id, "" if number // 16 % 10 == 4 else label, f"site {random.integers(12)}", height])
    header = ["id", "class", "site", "height"]
    write(folder / "catalogue.csv", [header, *rows], ";")
    write(folder / "mended.csv", [header, *([*row[:2], "site 1", row[3]] for row in rows)], ";")
    points = long_rows({row[0]: (row[1], truths[row[0]].round(3)) for row in rows})
    write(folder / "outlines.csv", [["id", "class", "x", "y"], *points])
    return truths


def make_vases(folder, size):
    truths = draw_vases(folder, size)

    def untraced(task, progress):
        page = task.page
        outline = Outline.of(truths[page.name])
        values = {"outline": outline, "silhouette": outline, "recipe": Recipe(vessel=True).to_json()}
        photo = replace(page.photo, sketch=sketch_of(read_image(page.found.path)))
        return page_tracing.TracedPage(PageNote(), photo, {page.name: values | {"quality": 1.0}})

    project = Project.open(folder / "draft", create=True)
    with patch.object(page_tracing, "_traced", untraced if size > MOST_TRACED else page_tracing._traced):
        import_files(project, folder / "pictures", ImportOptions(vessel=True))
    import_files(project, folder / "catalogue.csv")
    export_objects(project, folder / "exported.csv")
    shutil.copy(project.path, folder / "colleague")
    colleague = Project.open(folder / "colleague")
    colleague.apply(assign(colleague, list(project.items)[::10], "stamnos"))
    pack(colleague, folder / "colleague.zip")
    return project


@cache
def pot(number):
    return random_pot([*POT_TYPES][number % len(POT_TYPES)], np.random.default_rng(number))


def section(number):
    """One of 300 pots, stretched so that no two are alike."""
    stretch = np.random.default_rng(number).uniform(0.9, 1.1, 2)
    faces = (evenly(face, POINTS, False) * stretch for face in pot(number % 300).faces)
    return Section.of(*faces, 1, 0.0, True, True)


def of_sections(folder, labelled):
    items = (
        Item(id, each.outline, label, section=each, part=Part(each.part), scale=1.0, unit="cm")
        for id, label, each in labelled
    )
    project = Project.open(folder / "draft", create=True)
    project.apply(Edit("Add", added=tuple(items), settings={"upright": True}))
    return project


def make_pots(folder, size):
    return of_sections(folder, ((f"pot{n}", pot(n % 300).label, section(n)) for n in range(size)))


def make_sherds(folder, size):
    return of_sections(folder, ((f"sherd{n}", None, cut(section(size + n), 0, 0.25)) for n in range(SHERDS)))


def make_empty(folder, size):
    return Project.open(folder / "draft", create=True)


def make_plates(folder, size):
    (folder / "drawings").mkdir(exist_ok=True)
    draw_sample_plates(folder / "drawings", plates=size // 12)
    return make_empty(folder, size)


def make_sorted(folder, size):
    """The vases, with an expert's test that has been sorted at random."""
    project = Project.open(shutil.copy(kept(folder, "vases", size), folder / "draft"))
    shutil.rmtree(folder / "sorted", ignore_errors=True)
    export_expert_test(project, folder / "sorted", 48)
    for number, file in enumerate(sorted((folder / "sorted").rglob("shape-*"))):
        os.renames(file, folder / "sorted" / f"pile {number % 8}" / file.name)
    return project


MAKERS = {
    "sorted": make_sorted,
    "vases": make_vases,
    "pots": make_pots,
    "sherds": make_sherds,
    "empty": make_empty,
    "plates": make_plates,
}


def kept(folder: Path, name: str, size: int) -> Path:
    """A project, beside the files that go with it."""
    if not (path := folder / f"{name}.shapedesk").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "draft").unlink(missing_ok=True)
        MAKERS[name](folder, size).path.rename(path)
    return path
