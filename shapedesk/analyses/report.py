"""One web page that shows a study and says exactly how it was analysed. It needs no other file."""

import base64
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Unpack

import numpy as np
from PIL import Image

from shapedesk import __version__
from shapedesk.analyses.framework.declaration import Analysis, Values, values_for
from shapedesk.analyses.framework.result import Result
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.saving import rounded, save_text
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.means import mean_shapes
from shapedesk.analyses.registry import ANALYSES
from shapedesk.analyses.size_table import size_table
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, listed, sentences
from shapedesk.extraction.recipe import Mode
from shapedesk.figures.chart import Table
from shapedesk.figures.web_page import Tile, WebPage
from shapedesk.formats.spreadsheets import csv_line
from shapedesk.methods.references import references_in
from shapedesk.methods.registry import METHODS, Settings, uses_fdasrsf
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.export import guard
from shapedesk.workflows.thumbnails import thumbnail

_EXAMPLES = 12  # pictures of the collection, unless there are more classes than that
_MOST_CELLS, _COLUMNS_KEPT = 100_000, 15  # a larger table is cut to its first columns


def write_report(
    project: Project,
    folder: str | Path,
    method: str | None = None,
    parameters: Settings | None = None,
    *,
    options: Mapping[str, Values] | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Path:
    """Write a report of every analysis that has a section. One that the objects cannot support says why.

    No file path goes into the page, and of the catalogue only what the study itself names.

    Parameters
    ----------
    project
        An open project.
    folder
        Where to write index.html.
    method, parameters
        One method for everything, and its parameters by name. The default is the study's.
    options
        The values of an analysis's parameters by its command, such as ``{"evaluate": {"splits": 20}}``.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Path
        The page.
    """
    path, selection = (
        Path(folder) / "index.html",
        replace(select(project, method, parameters, purpose=Purpose.EXPLORE, **study), columns=()),
    )
    if path.parent.is_file():
        raise ShapedeskError(f"{folder} is a file. Name a folder for the report.")
    guard(project, path)
    selection.settings_for(selection.method(), selection.enough(selection.items.values(), 1, "A report"))
    page = WebPage(
        project.path.stem, f"Outline shape report, {date.today().isoformat()}, shapedesk {__version__}"
    )
    page.heading("The collection")
    page.paragraph(selection.description, "finding")
    page.paragraph(_census(selection))
    with suppress(ShapedeskError):  # the section on means then says why there are none
        page.tiles(_examples(selection, progress))
    if sizes := size_table(selection, progress):
        page.heading("Sizes")
        page.paragraph(sizes.caption)
        page.table(sizes.header, sizes.rows)

    results = []
    for name, entry in ANALYSES.items():
        if (analysis := entry.analysis).section and analysis.suits_report(selection):
            page.heading(analysis.section)
            try:
                results.append(_section(page, analysis, selection, (options or {}).get(name, {}), progress))
            except ShapedeskError as error:
                page.paragraph(str(error), "absent")

    paragraphs = methods_paragraphs(selection, results)
    page.heading("Methods")
    for paragraph in paragraphs:
        page.paragraph(paragraph)
    page.heading("References")
    page.listing([*references_in(" ".join(paragraphs)), f"shapedesk, version {__version__}"])
    save_text(project, page.html(), path)
    return path


def methods_paragraphs(selection: Selection, results: Sequence[Result]) -> list[str]:
    """Prose on the material, on each distance that was used, and on each result."""
    items, study = selection.items.values(), selection.study
    traced, checked = sum(not item.source for item in items), sum(item.accepted for item in items)
    recipes = [recipe_of(item) for item in items]
    vessels, corrected = sum(each.vessel for each in recipes), sum(each.has_hand_work for each in recipes)
    learned = sum(each.mode == Mode.LEARNED for each in recipes)
    origins = {"traced from images": traced, "imported as coordinates": len(items) - traced}
    material = sentences(
        f"Outlines were analysed with shapedesk {__version__}, whose methods follow Salili-James et al. "
        "2022.",
        f"The study took the objects for which {listed([str(each) for each in study.where])}."
        * bool(study.where),
        "The material was {}.".format(
            listed([f"{count(n, 'outline')} {how}" for how, n in origins.items() if n])
        ),
        f"In {learned:,} of them, the object was found by the SAM 2.1 model (Ravi et al. 2024)."
        * bool(learned),
        f"In {vessels:,} of them, handles were removed and the vessel was made symmetric." * bool(vessels),
        f"Corrections were made by hand to {count(corrected, 'outline')}." * bool(corrected),
        f"{count(checked, 'outline')} passed a visual check." * bool(checked),
        f"The classes were the catalogue's values of {study.label_column}." * bool(study.label_column),
        "Each section with a lip was represented by its rim, as one open curve along both faces."
        * (selection.shape == RIM),
        selection.note,
        "Position and size were removed before shapes were compared.",
        "An outline and its mirror image counted as the same shape." * selection.overlaying["mirror"],
        "Fragments were left out of means, tests and training." * any(item.fragment for item in items),
        "Several views or copies of one specimen counted as one object."
        * (len(selection.one_per_specimen(items)) < len(items)),
        f"Classes that the program had proposed were {'counted in' if study.accepted else 'left out of'} "
        "scores and tests." * any(item.label and item.is_proposed for item in items),
    )
    return list(filter(None, [material, _distances_text(results), *(each.methods_text for each in results)]))


def _distances_text(results: Sequence[Result]) -> str:
    definitions, treatments = [], defaultdict(list)
    for name, settings in (each for result in results for each in result.methods_used.items()):
        definitions.append(f"The {METHODS[name].term} {METHODS[name].definition.format(**settings)}.")
        steps = [
            {"on": "rotated to fit", "off": "not rotated"}.get(settings.get("rotation", ""), ""),
            "matched with their mirror images too" * settings.get("mirror", False),
            "matched from every starting point" * (settings.get("search") == "every"),
            "matched by the fdasrsf library" * uses_fdasrsf(settings),
        ]
        if how := listed([each for each in steps if each]):
            treatments[how].append(METHODS[name].term)
    return sentences(
        *dict.fromkeys(definitions),
        *(
            f"For the {listed(list(dict.fromkeys(terms)))}, outlines were {how}."
            if len(treatments) > 1
            else f"Outlines were {how}."
            for how, terms in treatments.items()
        ),
    )


def _section(
    page: WebPage, analysis: Analysis, selection: Selection, values: Values, progress: Progress
) -> Result:
    views = [view for view in analysis.views if view.in_report]
    declared = [*analysis.parameters, *(each for view in views for each in view.parameters)]
    # A column would put the catalogue in the page, and a selection is no part of the study.
    values = values_for(
        [each for each in declared if each.domain not in (Domain.COLUMN, Domain.OBJECT)], values
    )
    result = analysis.result(selection, values, progress)
    finding, _, more = result.summary.partition("\n")
    page.paragraph(finding, "finding")
    page.paragraph(sentences(more, *(note for note in result.notes if note != selection.note)))
    progress.begin("Drawing the figures")
    for chart in (view.chart(result, values) for view in views):
        page.figure(chart.figure(title=False), chart.title, chart.caption, _csv(chart.numbers()))
    for listing in result.listings[:1]:
        page.table(listing.header, listing.texts)
    if file := analysis.text_file:
        page.download(f"As {file.title}", chart.title + file.suffixes[0], file.text(result))
    return result


def _census(selection: Selection) -> str:
    items, everything = selection.items.values(), selection.project.items.values()
    classes = len({item.label for item in items if item.label})
    counts = {
        "Without a class": sum(not item.label for item in items) * bool(classes),
        "Fragments": sum(item.fragment for item in items),
        "Further views or copies of an object": sum(item.whole for item in items) - len(selection.counted()),
        "Excluded, and no part of this report": sum(item.excluded for item in everything),
    }
    return sentences(
        "These vases are synthetic: the program drew them."
        * bool(selection.project.settings.get("synthetic")),
        count(len(items), "object") + f" in {count(classes, 'class', 'classes')}" * bool(classes) + ".",
        *(f"{what}: {number:,}." for what, number in counts.items() if number),
        selection.note,
        "Each class is shown by its most typical member."
        if classes * 2 > _EXAMPLES
        else f"The pictures{' of each class' * bool(classes)} run from the most typical to the least.",
    )


def _examples(selection: Selection, progress: Progress) -> list[Tile]:
    means = mean_shapes(project := selection.project, progress=progress, study=selection)
    each, tiles = max(_EXAMPLES // len(means.means), 1), []
    progress.begin("Cutting out pictures", len(means.means))
    for mean in means.means:
        ranks = np.linspace(0, len(mean.members) - 1, min(each, len(mean.members))).astype(int)
        tiles += [_tile(project, mean.members[rank], mean.colour) for rank in ranks]
        progress.advance()
    return tiles


def _tile(project: Project, item: Item, colour: str) -> Tile:
    pixels, points = thumbnail(project, item := project.item(item.id).revised({"label": item.label}))
    if pixels is not None:
        Image.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG", quality=82)
    picture = "" if pixels is None else base64.b64encode(jpeg.getvalue()).decode()
    return Tile(
        item.label or "", item.id, picture, points[:: len(points) // 400 + 1], item.outline.closed, colour
    )


def _csv(table: Table) -> str:
    header, rows = rounded(table)
    lines: list[Sequence[object]] = [header, *rows]
    width = _COLUMNS_KEPT if len(lines) * len(header) > _MOST_CELLS else None
    return "".join(csv_line(line[:width]) + "\r\n" for line in lines)
