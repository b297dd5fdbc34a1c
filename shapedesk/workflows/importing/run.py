"""Import whatever the user named: first photographs and outlines, then what describes them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.outline_layout import Layout, layout_of
from shapedesk.formats.outline_tables import read_records
from shapedesk.formats.record import Record
from shapedesk.formats.tables import Sheet, read_sheets
from shapedesk.formats.tps import as_record, is_tps, read_tps
from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.export import SOURCES
from shapedesk.workflows.importing.catalogue import plan_catalogue
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.join import no_match
from shapedesk.workflows.importing.options import ImportOptions, ImportReport
from shapedesk.workflows.importing.outlines import OutlineImport
from shapedesk.workflows.importing.preview import preview
from shapedesk.workflows.importing.scales import take_scales
from shapedesk.workflows.importing.survey import Found, survey


def import_files(
    project: Project,
    paths: str | Path | Iterable[str | Path],
    options: ImportOptions = ImportOptions(),  # noqa: B008 (it is frozen)
    progress: Progress = QUIET,
) -> ImportReport:
    """Import folders, images, outline files and catalogues. One bad file never stops the rest."""
    named = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    found = survey(named, progress)
    level = found.likely_level if options.class_level is None else options.class_level
    intake = Intake(project, options, level)
    report = intake.report
    report.skipped += found.refused
    if found.depth > 1 and options.class_level is None:
        report.remarks.append(
            f"The folders nest. Classes come from level {level}; --class-level picks another."
        )
    switches = {"vessel": options.vessel, "upright": options.vessel or options.upright}
    project.apply(Edit("Import", settings={name: True for name, is_on in switches.items() if is_on}))

    data = _DataImport(intake, bool(found.photographs), progress)
    try:
        if found.photographs:
            from shapedesk.workflows.importing.photographs import take_photographs

            take_photographs(intake, found.photographs, progress)
        data.take(found.data)
    finally:
        intake.commit()

    passed_over = [path.name for path in found.passed_over + data.passed_over]
    if passed_over:
        report.remarks.append(
            f"Passed over {count(len(passed_over), 'other file')}: {some(passed_over, 20)}."
        )
    if data.passed_over:
        report.remarks.append("To import a table or a TPS file that lies among other files, name it itself.")
    if not (report.added or report.known or report.skipped or data.described):
        report.skipped.append(
            f"Found no images, outlines or catalogues in {some([str(path) for path in named])}."
        )
    return report


def chosen_sheets(path: Path, options: ImportOptions) -> list[Sheet]:
    sheets = read_sheets(path, options.encoding)
    if not options.sheet or not sheets[0].name:
        return sheets
    if chosen := [sheet for sheet in sheets if sheet.name.casefold() == options.sheet.casefold()]:
        return chosen
    raise ShapedeskError(f"{path} has no sheet {options.sheet}. It has: {', '.join(s.name for s in sheets)}.")


class _DataImport:
    """Tables and TPS files. In a folder of photographs only scales are taken unasked."""

    def __init__(self, intake: Intake, has_photographs: bool, progress: Progress) -> None:
        self.intake, self.progress = intake, progress
        self.passed_over: list[Path] = []
        self.described = False
        self._has_photographs = has_photographs
        self._descriptions: list[Callable[[], None]] = []

    def take(self, files: list[Found]) -> None:
        if not files:
            return
        self.intake.commit()
        self._named = [found.path for found in files if found.named]
        self._outlines = OutlineImport(self.intake)
        self.progress.begin("Reading files", len(files))
        for found in files:
            self._attempt(partial(self._tps if is_tps(found.path) else self._table, found))
            self.progress.advance()
        for describe in self._descriptions:
            self.intake.commit()
            self._attempt(describe)

    def _attempt(self, step: Callable[[], None]) -> None:
        try:
            step()
        except ShapedeskError as error:
            if self.intake.project.ledger.has_unsaved:
                raise  # the fault is the disk's, not this file's
            self.intake.report.skipped.append(str(error))

    def _protect(self, path: Path) -> None:
        project = self.intake.project
        sources = {*project.settings.get(SOURCES, ()), project.relative(path)}
        project.apply(Edit("Import", settings={SOURCES: sorted(sources)}))

    def _tps(self, found: Found) -> None:
        path, options = found.path, self.intake.options
        parsed = read_tps(path, options.encoding, self.progress)
        outlines: list[Record] = []
        scales: list[Record] = []
        for number, each in enumerate(parsed, 1):
            record = as_record(
                each, path.stem if len(parsed) == 1 else f"{path.stem}-{number}", options.tps_parts
            )
            (outlines if each.has_points else scales).append(record)
        if outlines and self._has_photographs and not found.named:
            self.passed_over.append(path)
            return
        if outlines:
            self._outlines.take(found, outlines, "px", self.progress)
        if scales:
            self._descriptions.append(partial(self._scales, found, scales, bool(outlines)))

    def _scales(self, found: Found, records: list[Record], among_outlines: bool) -> None:
        absent = take_scales(self.intake, found.path, records)
        if len(absent) < len(records):
            self.described = True
            self._protect(found.path)
        if absent and (among_outlines or (found.named and len(absent) == len(records))):
            raise ShapedeskError(
                f"{found.path} has no points for {some(absent)}, at most a scale. Import those images first."
            )
        if len(absent) == len(records):
            self.passed_over.append(found.path)

    def _table(self, found: Found) -> None:
        options = self.intake.options
        if self._has_photographs and not found.named:
            self.passed_over.append(found.path)
            return
        sheets = chosen_sheets(found.path, options)
        if (encoding := sheets[0].encoding).lower()[:3] not in ("", "utf", "asc") and not options.encoding:
            self.intake.report.remarks.append(
                f"{found.path.name} was read as {encoding}. If its accents look wrong, give --encoding."
            )
        layouts = [(sheet, self._layout(sheet)) for sheet in sheets]
        for sheet, layout in layouts:
            if layout:
                if not (records := read_records(sheet, layout, self.progress)):
                    raise ShapedeskError(f"{sheet.place} has a header but no points.")
                self._outlines.take(found, records, "", self.progress)
        others = [sheet for sheet, layout in layouts if not layout]
        if others and found.named:
            self._descriptions.append(partial(self._catalogue, others, len(others) == len(sheets)))
        elif len(others) == len(sheets):
            self.passed_over.append(found.path)

    def _layout(self, sheet: Sheet) -> Layout | None:
        try:
            return layout_of(sheet, self.intake.options.id_column, self.intake.options.label_column)
        except ShapedeskError:
            # The columns that the user named may be those of a catalogue.
            if (layout := layout_of(sheet)) is None or preview(self._named).catalogues:
                return layout
            raise

    def _catalogue(self, sheets: list[Sheet], is_whole_file: bool) -> None:
        project, report = self.intake.project, self.intake.report
        plan = plan_catalogue(project, sheets, self.intake.options if is_whole_file else ImportOptions())
        if not plan.matched:
            if is_whole_file:
                raise no_match(plan.joins[0], project.items.values())
            return
        self.described = True
        if not plan.joins[0].is_own_export:  # which may be exported again under its own name
            self._protect(sheets[0].path)
        expected = {id: project.items[id].revision for id in plan.changes}
        report.updated.update(project.apply(Edit("Import", plan.changes, expected=expected)).done.changes)
        report.remarks += plan.remarks()
        report.skipped += [
            f"{sheets[0].path}, {problem}" for problem in plan.disputed_classes + plan.protected
        ]
