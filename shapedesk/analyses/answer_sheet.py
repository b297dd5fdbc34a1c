"""The answers for fragments, as pages to print."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from shapedesk.analyses import answers
from shapedesk.analyses.classification import Classification
from shapedesk.analyses.framework.selection import Selection
from shapedesk.analyses.learning.prediction import Prediction
from shapedesk.analyses.overlays import laid_on
from shapedesk.analyses.parallels import Lookup
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import natural_order, sentences
from shapedesk.figures.answer_sheets import TO_A_PAGE, Offer, SheetEntry, sheet_page
from shapedesk.figures.drawing import true_size_figure
from shapedesk.figures.paper import write_pages
from shapedesk.formats.writing import whole_file
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.export import check_target, guard

SHEET_SUFFIXES = (".pdf",)


def save_answer_sheet(
    project: Project,
    result: Classification,
    path: str | Path,
    ids: Sequence[str] | None = None,
    progress: Progress = QUIET,
) -> None:
    """Write each fragment's likeliest classes on A4, laid on their parallels and to scale where it has one.

    Parameters
    ----------
    project
        An open project.
    result
        What `classify` returned.
    path
        It ends in .pdf.
    ids
        Which fragments. The default is those that no person has given a class, or else all.
    progress
        Reports on the work, and cancels it.
    """
    check_target(project, path := Path(path), SHEET_SUFFIXES)
    selection, labels = result.selection, result.labels_now(project)
    fitted = {
        id: selection.as_stored(id) for id, each in result.predictions.items() if each.fit and id in labels
    }
    if ids is None:
        ids = [
            id for id, item in fitted.items() if not item.label or selection.items[id].is_proposed
        ] or list(fitted)
    ids = sorted((id for id in ids if id in fitted), key=natural_order)
    _write(
        project, [(fitted[id], labels[id], result.predictions[id]) for id in ids], selection, path, progress
    )


def save_look_up_sheet(
    project: Project, selection: Selection, lookup: Lookup, path: Path, progress: Progress = QUIET
) -> None:
    """Write the same sheet for a sherd that was looked up, and is not in the project."""
    check_target(project, path, SHEET_SUFFIXES)
    guard(project, path, shown=lookup.item)
    item, prediction = lookup.item.revised({"id": Path(lookup.item.id).name}), lookup.prediction
    _write(
        project,
        [(item, None, prediction)] if prediction and prediction.fit else [],
        selection,
        path,
        progress,
    )


def _write(
    project: Project,
    answered: Sequence[tuple[Item, str | None, Prediction]],
    selection: Selection,
    path: Path,
    progress: Progress,
) -> None:
    if not answered:
        raise ShapedeskError("A sheet shows fragments on their parallels, and there are none to show.")
    starts = range(0, len(answered), TO_A_PAGE)
    progress.begin("Drawing the sheet", len(starts))

    def pages() -> Iterator[Figure]:
        for number, start in enumerate(starts, 1):
            entries = [_entry(*each, selection) for each in answered[start : start + TO_A_PAGE]]
            place = f"{project.path.stem}, page {number} of {len(starts)}."
            yield true_size_figure(sheet_page(entries, sentences(place, selection.description)))
            progress.advance()

    with whole_file(path) as draft:
        write_pages(draft, pages(), project.path.stem)


def _entry(item: Item, given: str | None, prediction: Prediction, selection: Selection) -> SheetEntry:
    assert prediction.fit
    known = {each.parallel: selection.as_stored(each.parallel) for each in prediction.fit.matches}
    best = {known[match.parallel].label: match for match in reversed(prediction.fit.matches)}
    offers = [
        Offer(
            label,
            answers.percent(chance),
            match.parallel,
            laid_on(item, known[match.parallel], match.placement, match.breaks),
        )
        if (match := best.get(label))
        else Offer(label, answers.percent(chance), "", None)
        for label, chance in prediction.likeliest
    ]
    caution, parallel = answers.caution(prediction), known.get(offers[0].parallel)
    findings = [
        caution and f"{caution}. {answers.EXPLANATIONS[caution]}",
        f"Its class is {given}." * bool(given),
        *answers.estimates(item, prediction),
        answers.grounds(prediction),
    ]
    catalogue = answers.catalogue_entry(parallel) if parallel else ""
    return SheetEntry(f"{item.id}  ({item.part})", offers, findings, catalogue)
