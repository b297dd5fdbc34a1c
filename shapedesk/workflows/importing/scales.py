"""Give photographs the scales of a TPS file that holds nothing else."""

from collections.abc import Sequence
from pathlib import Path

from shapedesk.core.wording import count, some
from shapedesk.formats.record import Record
from shapedesk.workflows.importing.intake import Intake
from shapedesk.workflows.importing.matching import Matcher
from shapedesk.workflows.importing.outlines import SCALE_UNIT


def take_scales(intake: Intake, path: Path, records: Sequence[Record]) -> list[str]:
    """A plate's scale passes to every object cut from it. Returns the images that the project lacks."""
    intake.commit()
    items, options = intake.project.items, intake.options
    matches = Matcher(items.values()).match((record.image or record.id for record in records), loosely=False)
    absent, scaled = [], 0
    for record in records:
        if record.problem:
            intake.report.skipped.append(f"{path}, {record.id} (line {record.line}): {record.problem}")
        elif (record.image or record.id) not in matches:
            absent.append(record.image or record.id)
        elif record.scale:
            for item in map(items.__getitem__, matches[record.image or record.id]):
                if item.scale in (None, record.scale) or options.overwrite:
                    unit = options.unit or (item.unit if item.scale == record.scale else SCALE_UNIT)
                    intake.change(item, {"scale": record.scale, "unit": unit})
                    scaled += 1
                else:
                    intake.report.skipped.append(
                        f"{item.id}: kept its scale, which {path.name} contradicts. --overwrite replaces it."
                    )
    if len(absent) < len(records):
        lacking = f" Not in the project: {some(absent)}." if absent else ""
        intake.report.remarks.append(f"{path.name} gave its scale to {count(scaled, 'object')}.{lacking}")
    return absent
