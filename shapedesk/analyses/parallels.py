"""The nearest objects to an object or to a photograph."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from shapedesk.analyses.classification import Classification
from shapedesk.analyses.comparing.distances import distances
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import as_shape
from shapedesk.analyses.learning.approach import Approach, for_parallels
from shapedesk.analyses.learning.fragments import FragmentPredictor, matched_parallels
from shapedesk.analyses.learning.prediction import Placed, Prediction
from shapedesk.core.progress import QUIET, Progress
from shapedesk.methods.registry import METHODS, Settings
from shapedesk.methods.waiting import patiently
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.kernel import blended, usual_distance
from shapedesk.statistics.neighbours import NOBODY, Neighbours
from shapedesk.statistics.sample import numbered


class Lookup(NamedTuple):
    item: Item
    prediction: Prediction | None
    parallels: Mapping[str, float]


def look_up(
    project: Project,
    path: str | Path,
    classification: Classification | None = None,
    method: str | None = None,
    parameters: Settings | None = None,
    *,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Lookup:
    """Trace a photograph and find its parallels, without importing it.

    Parameters
    ----------
    project
        An open project.
    path
        The photograph.
    classification
        A result of `classify`, which then also predicts the photograph's class. A section needs none.
    method, parameters
        As for `find_parallels`, which is used if there is no classification.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Lookup
        With the traced `item`, its `prediction` or None, and the distances of its `parallels` by id.
    """
    selection = classification.selection if classification else select(project, method, parameters, **study)
    item, prediction = object_for(selection, Path(path)), None
    learnt = classification.classifier if classification else None
    if item.section and (item.fragment or not learnt):
        fragments = classification.fragments if classification else FragmentPredictor(selection)
        (prediction,) = fragments.predict([item], progress)
    elif learnt and (item.section or selection.shape not in ("section", RIM)):
        (prediction,) = learnt.predict([as_shape(item, selection.shape)], progress)
    if not prediction:
        return Lookup(item, None, find_parallels(project, item, progress=progress, study=selection))
    return Lookup(item, prediction, dict(zip(prediction.parallels, prediction.distances, strict=True)))


def prepare_look_up(classification: Classification, progress: Progress = QUIET) -> None:
    """Load the compiled code that cached distances did not need, to make the first photograph quick too."""
    drawn = (item for item in classification.selection.known.values() if item.section)
    classification.fragments.predict(list(islice(drawn, 1)), progress)
    for method in classification.classifier.measurer.methods if classification.classifier else ():
        if warm_up := getattr(METHODS[method].code, "warm_up", None):
            patiently(warm_up, progress)


def find_parallels(
    project: Project,
    query: str | Path | Item,
    method: str | None = None,
    parameters: Settings | None = None,
    *,
    most: int = 5,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> dict[str, float]:
    """Find the objects nearest to another, whether or not they have a class.

    They are whole ones, except that a sherd is also matched to other sherds.

    Parameters
    ----------
    project
        An open project.
    query
        An object's id, or the `Path` of a photograph. It need not be in the study.
    method, parameters
        A name that `shapedesk methods` lists, and its parameters by name. The default is the study's.
    most
        How many to find. The views of one specimen count as one.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    dict
        The distances by id, nearest first. A distance of 1 is the query's mean distance from all.
    """
    selection = select(project, method, parameters, **study)
    query = object_for(selection, query)
    if placed := placed_parallels(selection, query, most, progress):
        return {each.parallel: each.distance for each in placed}
    if selection.shape == "section" and not query.section:
        selection = select(project, study=selection, shape="outline")
    query = as_shape(query, selection.shape)
    items = selection.enough(
        (item for item in selection.known.values() if item.whole), 1, "A search for parallels"
    )
    approach = Approach.of(selection.study.method, None, selection.study.parameters)
    methods = approach.methods([query, *items], selection.project.upright)
    shares = for_parallels(dict.fromkeys(methods, 1.0))
    measured = {
        name: distances(selection.project, name, methods[name], [query], items, progress).matrix
        for name in shares
    }
    units = {name: usual_distance(each) for name, each in measured.items()}
    keys = selection.specimens
    nearest = Neighbours.of(
        blended(measured, units, shares),
        numbered(keys[item.id] for item in items),
        np.array([[keys[item.id] == keys.get(query.id) for item in items]]),
        most,
    )
    found = zip(nearest.index[0], nearest.distance[0], strict=True)
    return {items[column].id: float(distance) for column, distance in found if column != NOBODY}


def placed_parallels(selection: Selection, item: Item, most: int, progress: Progress) -> list[Placed]:
    """A fragment's parallels, with where it lies on each. An object that is compared whole has none."""
    is_partial = item.fragment and selection.shape != RIM
    return matched_parallels(selection, item, most, progress) if is_partial else []


def object_for(selection: Selection, query: str | Path | Item) -> Item:
    if isinstance(query, Path):
        from shapedesk.workflows.lone_picture import read_photograph

        has_sections = any(item.section for item in (*selection.items.values(), *selection.known.values()))
        return read_photograph(selection.project, query, may_be_section=has_sections)
    return query if isinstance(query, Item) else selection.project.item(query)
