"""Trace photographs and plates into objects. Importing one again keeps everything that was done to it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.images import is_document
from shapedesk.formats.record import check_count
from shapedesk.project.fields import CLASS, COLUMN, OUTLINE, SCALE
from shapedesk.project.item import Item, Review
from shapedesk.project.sources import FOLDERS, FileSource
from shapedesk.workflows.importing.bar_scales import PageScales
from shapedesk.workflows.importing.folders import folder_base, folder_fields, update_from_folder
from shapedesk.workflows.importing.image_pages import ImagePage, identify
from shapedesk.workflows.importing.page_notes import file_setting
from shapedesk.workflows.importing.page_tracing import TracedPage, traced_pages
from shapedesk.workflows.importing.plates import show_sections
from shapedesk.workflows.importing.print_reading import LABEL_COLUMN, NUMBER_WAS_READ
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.importing.survey import InputFile
from shapedesk.workflows.reconnect import FOLDER


def import_photographs(session: ImportSession, files: Sequence[InputFile], progress: Progress) -> None:
    project, report = session.project, session.report
    image_pages = identify(session, files, progress)
    check_count(len(project.items) + sum(not page.existing for page in image_pages), project.path.name)
    if FOLDER not in project.settings:
        session.switch_on({FOLDER: str(project.path.parent)})
    classes = session.classes(page.found.class_text(session.level) for page in image_pages)
    _mark_plates(session, image_pages, progress)

    are_plates = any(page.shows_sections for page in image_pages)
    progress.begin("Finding sections" if are_plates else "Tracing outlines", len(image_pages))
    scales, clumped = PageScales(session), list[str]()
    with closing(traced_pages(session, image_pages, progress)) as results:
        for page, traced in zip(image_pages, results, strict=True):
            report.skipped += traced.problems
            clumped += [page.short_name] * traced.keeps_clumps
            label = classes[page.found.class_text(session.level)]
            for item in page.existing:
                _update(session, page, traced, item, label, scales)
            is_named_alone = page.found.named and len(image_pages) == 1 and not session.options.split
            _add(session, page, traced, label, scales, restore=is_named_alone and _is_of_one(traced))
            if traced.note:
                session.remember(traced.note.as_setting(page.photo))
                if traced.note.picks == () and not (page.existing or traced.new or traced.problems):
                    report.empty_pages.append(page.short_name)
                    session.remember(file_setting(page.photo))
            progress.advance()

    if empty := report.empty_pages:
        report.remarks.append(f"No section was found on {count(len(empty), 'page')}: {some(empty)}.")
    if clumped:
        report.remarks.append(
            f"Objects that touch stay as an earlier import left them in {some(clumped)}. To part a clump, "
            "remove it, and click each of its objects with the Outline page's Page tool."
        )
    if repeated := [id for id in session.merge.added if session.merge.items[id].review == Review.FLAGGED]:
        report.remarks.append(
            f"A plate prints the number of each of these twice, so they are flagged, and no row of a "
            f"catalogue joins them until you renumber them: {some(repeated, 10)}."
        )
    report.remarks += scales.remarks + _readings([session.merge.items[id] for id in session.merge.added])


def _readings(added: Sequence[Item]) -> list[str]:
    """Remarks that ask the user to check what was read from the pixels."""
    remarks = []
    if numbered := [item.id for item in added if NUMBER_WAS_READ in item.reasons]:
        remarks.append(
            f"The printed numbers of {count(len(numbered), 'drawing')} were read from the pictures. "
            f"Check them with the Outline page's Page tool: {some(numbered)}."
        )
    if labelled := [item.id for item in added if LABEL_COLUMN in item.columns]:
        remarks.append(
            f"The labels of {count(len(labelled), 'object')} were read. "
            f'Check them in the column "{LABEL_COLUMN}": {some(labelled)}.'
        )
    return remarks


def _mark_plates(session: ImportSession, image_pages: Sequence[ImagePage], progress: Progress) -> None:
    """Say which pages show sections. Where the user has not, a PDF or SVG file is judged by its looks."""
    options, by_file = session.options, defaultdict(list)
    for page in image_pages:
        by_file[page.found.path].append(page)
    judged = []
    for path, its_pages in by_file.items():
        is_plate, existing = options.sections, [item for page in its_pages for item in page.existing]
        if is_plate is None and is_document(path) and existing:
            is_plate = any(item.section for item in existing)
        elif is_plate is None and is_document(path) and not (options.split or options.vessel):
            is_plate = show_sections([path], progress)
            judged += [path.name] * is_plate
        for page in its_pages:
            page.shows_sections = bool(is_plate)
    if judged:
        session.report.remarks.append(f"Searched for pottery sections: {some(judged)}.")


def _update(
    session: ImportSession,
    page: ImagePage,
    traced: TracedPage,
    item: Item,
    label: str | None,
    scales: PageScales,
) -> None:
    merge, source = session.merge, _source(page)
    session.count_existing(item)
    if page.is_copy and label and item.label and label != item.label:
        session.report.remarks.append(
            f"{page.found.path} is the picture of {item.id}, which is in {item.label}."
        )
    if not page.is_copy:
        update_from_folder(session, source, page, item.id, label)
        merge.note(item.id, {"photo": item.photo and replace(item.photo, path=page.photo.path)})
    if values := traced.redone.get(item.id):
        theirs = merge.items[item.id].revised({**values, "review": Review.UNREVIEWED})
        if theirs.origin == item.origin:
            merge.impose(source, theirs, OUTLINE)
        else:
            merge.offer(source, theirs, [OUTLINE])
    now = merge.items[item.id]
    if traced.note and now.photo and now.photo.content == page.photo.content:
        scales.offer(source, now, traced.note, page.short_name)


def _add(
    session: ImportSession,
    page: ImagePage,
    traced: TracedPage,
    label: str | None,
    scales: PageScales,
    restore: bool,
) -> None:
    source, given = _source(page), folder_fields(session, page.found, label)
    for item in page.existing[:1]:  # a plate's scale holds for everything cut from it
        if (now := session.merge.items[item.id]).photo == traced.photo:
            given |= {"scale": now.scale, "unit": now.unit}
    for name, values in traced.new.items():
        assert traced.note
        item = Item(name, photo=traced.photo, **given, **values)
        if text := traced.labels.get(name):
            item = replace(item, columns={**item.columns, LABEL_COLUMN: text})
        item = replace(item, id=session.free_id(name, page.found.path.absolute().parent.name, item))
        scale = scales.of(item, traced.note, page.short_name)
        item = replace(item, **scale, **folder_base(source, page, item))
        if item.section and not session.project.upright:
            session.switch_on({"upright": True})
        if name in traced.removed and not (restore or session.options.restore):
            session.merge.removed.append(item)  # under whatever id it had by then
        else:
            fields = [CLASS, *[SCALE] * bool(scale), *(COLUMN + name for name in item.columns)]
            session.add(item, source, fields, restore)


def _is_of_one(traced: TracedPage) -> bool:
    return not traced.note or len(traced.note.picks or ()) < 2


def _source(page: ImagePage) -> FileSource:
    return FileSource(page.found.path.name, FOLDERS)
