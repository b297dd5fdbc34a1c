"""Import whatever the user named: first photographs and outlines, then what describes them."""

from collections.abc import Iterable
from pathlib import Path

from shapedesk.core.parallel import rare_collections
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.images import is_document
from shapedesk.project.fields import OUTLINE
from shapedesk.project.project import Project
from shapedesk.project.sources import FOLDERS
from shapedesk.workflows.importing.copies import link_copies, remarks_on_copies
from shapedesk.workflows.importing.data_files import DataImport
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.report import ImportReport
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.importing.stray_catalogues import catalogues_among, remark_on_catalogue
from shapedesk.workflows.importing.survey import survey

Paths = str | Path | Iterable[str | Path]


def import_files(
    project: Project,
    paths: Paths,
    options: ImportOptions = ImportOptions(),  # noqa: B008 (it is frozen)
    progress: Progress = QUIET,
) -> ImportReport:
    """Import folders, images, outline files and catalogues. One bad file never stops the rest.

    Parameters
    ----------
    project
        The project to import into.
    paths
        One path or several. Folders are searched at any depth, and their sub-folders give the classes.
    options
        How to read and trace the files, and how to settle conflicts.
    progress
        Reports on the work, and cancels it. A cancelled import keeps the objects that it has added.

    Returns
    -------
    ImportReport
        What was `added`, `updated` and `skipped`, the `conflicts`, and a `summary` in one sentence.
    """
    with rare_collections():
        report = plan_import(project, paths, options, progress)
        if not options.dry_run:
            report.store(project)
    return report


def plan_import(project: Project, paths: Paths, options: ImportOptions, progress: Progress) -> ImportReport:
    """Store the new objects, and work out what changes in the others. The report's `store` then does that."""
    named = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    known = {item.photo.path for item in project.items.values() if item.photo}
    found = survey(named, progress, lambda path: options.sections or project.relative(path) in known)
    session = ImportSession(
        project, options, found.likely_level if options.class_level is None else options.class_level
    )
    report, merge = session.report, session.merge
    report.skipped += found.refused
    if found.depth > 1 and options.class_level is None:
        report.remarks.append(
            f"The folders nest. Classes come from level {session.level}, where they branch."
        )
    switches = {
        "vessel": options.vessel,
        "upright": options.vessel or options.upright or options.sections,
        "either_face": options.either_face,
    }
    session.switch_on({name: True for name, is_on in switches.items() if is_on})

    data = DataImport(session, found, progress)
    try:
        data.read()
        if photographs := data.untraced:
            from shapedesk.workflows.importing.photographs import import_photographs

            import_photographs(session, photographs, progress)
        data.take_outlines()
        session.catch_up()
        if bare := [item for id, item in merge.items.items() if id in session.touched and item.lacks_handles]:
            from shapedesk.workflows.importing.silhouettes import add_silhouettes

            add_silhouettes(session, bare, progress)
        copies = link_copies(project, merge, session.touched, progress)
        data.take_descriptions()
    finally:
        session.commit()

    report.remarks += remarks_on_copies(copies, merge.items)
    report.unjoined = catalogues_among(data.passed_over, [merge.items[id] for id in merge.added])
    report.remarks += map(remark_on_catalogue, report.unjoined)
    other_data = [path for path in data.passed_over if path not in report.unjoined]
    if passed_over := [path.name for path in found.passed_over + other_data]:
        report.remarks.append(
            f"Passed over {count(len(passed_over), 'other file')}: {some(passed_over, 20)}."
        )
    if not found.photographs and any(map(is_document, found.passed_over)):
        report.remarks.append(
            "PDF and SVG files in a folder are read only if you say that they show sections."
        )
    if other_data:
        report.remarks.append(
            "To import a table or a TPS file that lies among pictures, choose that file itself."
        )
    if not (
        report.added
        or report.known
        or report.skipped
        or report.empty_pages
        or data.described
        or merge.removed
    ):
        report.skipped.append(
            f"Found no images, outlines or catalogues in {some([str(path) for path in named])}."
        )
    if options.keep:
        report.settle(merge.conflicts, options.keep)
    if options.overwrite:
        of_files = [each for each in merge.conflicts if getattr(each.source, "key", "") != FOLDERS]
        report.settle([each for each in of_files if OUTLINE not in each.fields], "theirs")
    return report
