"""Turn the records of an outline file into objects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.record import Record, check_count
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.plane import flatten
from shapedesk.project.item import Item, LabelSource, Status
from shapedesk.workflows.importing.intake import Intake, nfc
from shapedesk.workflows.importing.survey import Found

# So few points that cross their own path are landmarks, not an outline with a slip of the hand in it.
_FEW_POINTS = 20
SCALE_UNIT = "units"


class OutlineImport:
    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self._earlier: dict[str, list[Item]] = {}
        for item in intake.project.items.values():
            for name in {item.id, item.id.partition("/")[2]} - {""}:
                self._earlier.setdefault(name, []).append(item)
        self._claimed: set[str] = set()

    def take(self, found: Found, records: Sequence[Record], unit: str, progress: Progress) -> None:
        """`unit` is that of the coordinates, where the file's kind implies one."""
        intake = self.intake
        check_count(len(intake.project.items.keys() | {record.id for record in records}), found.path)
        folder = found.class_text(intake.level)
        classes = intake.classes(record.label or folder for record in records)
        source = intake.project.relative(found.path)
        is_single = len(records) == 1 and records[0].id == found.path.stem
        owner = found.path.absolute().parent.name if is_single else found.path.stem
        for record in records:
            progress.check()
            try:
                item = self._item(record, source, unit)
                label = classes[record.label or folder]
                if label:
                    given_by = LabelSource.FILE if record.label else LabelSource.FOLDER
                    item = replace(item, label=label, label_source=given_by)
                item = replace(item, columns={**intake.folder_columns(found), **item.columns})
                earlier = self._same_object(item)
                values = self._update(earlier, item) if earlier else self._shaped(item)
            except ShapedeskError as error:
                intake.report.skipped.append(f"{found.path}, {record.id} (line {record.line}): {error}")
                continue
            if earlier:
                intake.report.known += 1
                intake.change(earlier, values)
            else:
                intake.add(replace(item, id=intake.free_id(record.id, owner), **values))

    def _item(self, record: Record, source: str, unit: str) -> Item:
        if record.problem:
            raise ShapedeskError(record.problem)
        points, columns, options = record.points, dict(record.columns), self.intake.options
        if points.shape[1] == 3 and len(points) >= 2 and (np.abs(points) < 1e100).all():
            flat = flatten(points)
            points = flat.points
            columns |= {
                "plane_residual": f"{flat.residual:.4g}",
                "strike": f"{flat.strike:.1f}",
                "dip": f"{flat.dip:.1f}",
            }
        outline = Outline.of(points[:, :2] if len(points) < 2 else points, closed=not options.open)
        if outline.closed and len(points) <= _FEW_POINTS and not shapely.LinearRing(outline.points).is_simple:
            raise ShapedeskError(
                f"its {len(points)} points cross their own path, so they are landmarks and not an outline."
            )
        scale = record.scale or (1.0 if options.unit and not unit else None)
        unit = (options.unit or SCALE_UNIT) if scale else unit
        return Item(record.id, outline, source=source, scale=scale, unit=unit, columns=columns)

    def _same_object(self, item: Item) -> Item | None:
        """The object that has these very points, or else the one that an older version of this file gave."""
        named = [each for each in self._earlier.get(nfc(item.id), ()) if each.id not in self._claimed]
        same = [
            each
            for each in named
            if each.as_read == item.outline or np.array_equal(each.outline.points, item.outline.points)
        ]
        for each in same or [each for each in named if nfc(each.source) == nfc(item.source)]:
            self._claimed.add(each.id)
            return each
        return None

    def _shaped(self, item: Item) -> dict[str, Any]:
        if not (self.intake.options.vessel and item.outline.closed):
            return {}
        from shapedesk.workflows.tracing import corrected

        return corrected(item.outline, Recipe(vessel=True))

    def _update(self, earlier: Item, item: Item) -> dict[str, Any]:
        values: dict[str, Any] = {"columns": {**item.columns, **earlier.columns}}
        if item.label and earlier.label_source in (LabelSource.NONE, LabelSource.FILE):
            values |= {"label": item.label, "label_source": item.label_source}
        if (
            item.scale
            and earlier.scale in (None, item.scale)
            and (self.intake.options.unit or not earlier.scale)
        ):
            values |= {"scale": item.scale, "unit": item.unit}
        is_untouched = not earlier.recipe and earlier.status != Status.ACCEPTED and not earlier.photo
        if earlier.as_read == item.outline or nfc(earlier.source) != nfc(item.source):
            return values | (self._shaped(item) if is_untouched else {})
        if not is_untouched:
            self.intake.report.remarks.append(
                f"{earlier.id} has changed in its file. Your corrected outline was kept."
            )
            return values
        return values | {"outline": item.outline, "original": None} | self._shaped(item)
