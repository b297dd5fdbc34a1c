"""Turn the records of an outline file into objects, or into changes to those that it gave before."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import shapely

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, folded, nfc, some
from shapedesk.extraction.recipe import FACE_ENDS, Recipe
from shapedesk.formats.numbers import LENGTHS
from shapedesk.formats.record import Contents, Record, check_count
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.geometry.plane import flatten
from shapedesk.project.fields import CLASS, COLUMN, OUTLINE, SCALE, SPECIMEN
from shapedesk.project.item import Item, LabelSource, Part, Photo
from shapedesk.project.recipes import recipe_of
from shapedesk.project.sources import FileSource
from shapedesk.workflows.columns import cell_of
from shapedesk.workflows.importing.existing import ExistingObjects, Incoming, has_points, is_from, repeats
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.parts import follow_part_column
from shapedesk.workflows.importing.pictures import PictureFinder
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.importing.survey import InputFile
from shapedesk.workflows.part_column import part_in_columns

# So few points that cross their own path are landmarks, not an outline with a slip of the hand in it.
_FEW_POINTS = 20
_OVERHANG = 0.02  # of a picture's size
_PLAIN = Recipe()
SCALE_UNIT = "units"


class OutlineImport:
    """Adds or updates an object for each record of an outline file."""

    def __init__(self, session: ImportSession, pictures: PictureFinder) -> None:
        self.session, self._pictures = session, pictures
        self._exists = cache(lambda source: session.project.absolute(source).exists())
        self._existing = ExistingObjects(session.merge.items)

    def take(self, found: InputFile, contents: Contents, source: FileSource, progress: Progress) -> None:
        session, items = self.session, self._items(found, contents, source.key, progress)
        incoming = [Incoming(item, not (record.is_numbered or record.specimen)) for record, item in items]
        earlier = self._existing.ids_of(incoming, source)
        check_count(len(session.merge.items) + earlier.count(None), found.path)
        is_single = [record.id for record in contents.outlines[:2]] == [found.path.stem]
        owner = found.path.absolute().parent.name if is_single else found.path.stem
        copies = 0
        for (record, item), id in zip(items, earlier, strict=True):
            progress.check()
            fields = [CLASS, SCALE, OUTLINE, *(COLUMN + name for name in {**item.columns, **record.columns})]
            fields += [SPECIMEN] * bool(item.specimen)
            with session.skipping_errors(found.path, _place(found, record)):
                if id:
                    copies += self._relink(session.merge.items[id], item, source)
                    self._update(session.merge.items[id], item, source, fields)
                else:
                    self._add(item, owner, source, fields)
        if copies:
            outlines = count(copies, "outline is a copy", "outlines are copies")
            session.report.remarks.append(
                f"{found.path.name}: {outlines} of the project's under the same id, at another size or "
                "precision. Each stays one object."
            )

    def _items(
        self, found: InputFile, contents: Contents, key: str, progress: Progress
    ) -> list[tuple[Record, Item]]:
        session, records = self.session, contents.outlines
        paths = {
            image: self._pictures.path(found.path, image)
            for image in {each.image for each in records}
            if image
        }
        # The folders that give the class are the picture's, if that came in with folders of its own.
        homes = {image: self._pictures.found.get(path, found) for image, path in paths.items() if path}
        texts = [each.label or homes.get(each.image, found).class_text(session.level) for each in records]
        classes, items, misfits = session.classes(texts), [], []
        for record, text in zip(records, texts, strict=True):
            progress.check()
            with session.skipping_errors(found.path, _place(found, record)):
                photo = self._pictures.photo(path) if (path := paths.get(record.image)) else None
                if photo and not _fits(record, photo):
                    photo = None
                    misfits.append(record.id)
                outline, columns = _outline(record, contents, photo, closed=not session.options.open)
                unit = _unit(record, session.options)
                scale = record.scale or (1.0 if unit and not contents.unit else None)
                if session.options.sections and 1 < record.outer_count < len(record.points) - 1:
                    outline = replace(outline, landmarks=_face_ends(record))
                given_by = LabelSource.FILE if record.label else LabelSource.FOLDER
                item = Item(
                    nfc(record.id),
                    outline,
                    label=classes[text],
                    label_source=given_by if classes[text] else LabelSource.NONE,
                    photo=photo,
                    source=session.relative(found.path),
                    scale=scale,
                    unit=(unit or SCALE_UNIT) if scale else contents.unit,
                    specimen=f"{key}/{record.specimen}" if record.specimen else None,
                    columns=session.folder_columns(homes.get(record.image, found)) | columns,
                )
                items.append((record, item))
        if misfits:
            session.report.remarks.append(
                f"{found.path.name}: not laid over a picture that has another size: {some(misfits)}."
            )
        return items

    def _add(self, item: Item, owner: str, source: FileSource, fields: Sequence[str]) -> None:
        id = self.session.free_id(item.id, owner, item)
        self.session.add(replace(item, id=id, **self._corrected(item)), source, fields)
        if added := self.session.merge.items.get(id):
            self._existing.index(added)

    def _relink(self, old: Item, new: Item, source: FileSource) -> bool:
        """Note where an object's file and picture are now. Returns whether a new file nearly repeats it."""
        merge = self.session.merge
        self.session.count_existing(old)
        if new.photo and not old.traced_from and old.origin == new.origin:
            merge.note(old.id, {"photo": new.photo})
        if old.source not in ("", new.source) and not self._exists(old.source):
            merge.note(old.id, {"source": new.source})
        if is_from(old, new, source):
            return False
        # An outline that was drawn on a traced photograph is offered in place of the tracing.
        if (new.photo and old.traced_from and not has_points(old, new)) or not repeats(old, new):
            return False
        merge.note(old.id, source.with_base(old, {OUTLINE: source.digest(new, OUTLINE)}))
        return not has_points(old, new)

    def _update(self, old: Item, new: Item, source: FileSource, fields: Sequence[str]) -> None:
        merge, omitted = self.session.merge, set()
        if new.scale and old.scale and new.unit == SCALE_UNIT:
            new = replace(new, unit=old.unit)  # the unit was said once
        if not new.scale and not new.unit:  # a table says nothing of a scale unless it is given a unit
            omitted.add(SCALE)
        if old.specimen:
            omitted.add(SPECIMEN)
        # Naming only a file, or its own folder, does not unsort it.
        if LabelSource.FILE not in (old.label_source, new.label_source) and old.label and not new.label:
            omitted.add(CLASS)
        is_reshaped = source.digest(new, OUTLINE) not in (
            source.digest(old, OUTLINE),
            source.base(old, new, OUTLINE),
        )
        values = self._corrected(new, _PLAIN.with_settings_of(recipe_of(old))) if is_reshaped else {}
        merge.offer(
            source, replace(new, id=old.id, **values), [each for each in fields if each not in omitted]
        )
        now = merge.items[old.id]
        if not (now.recipe or now.accepted or now.fragment or now.traced_from) and (
            values := self._corrected(now)
        ):
            merge.impose(source, now.revised(values), OUTLINE)
        if (now := merge.items[old.id]).section:
            merge.note(old.id, {"part": Part(now.section.part)})
        follow_part_column(self.session, source, old)

    def _corrected(self, item: Item, settings: Recipe = _PLAIN) -> dict[str, Any]:
        options, is_ring = self.session.options, item.outline.closed
        if settings is _PLAIN and not options.vessel and not options.sections:
            return {}
        from shapedesk.workflows.tracing import corrected

        recipe = replace(settings, vessel=is_ring and (settings.vessel or options.vessel))
        if is_ring and (settings.section or options.sections):
            has_no_axis = folded(cell_of(item, "axis")) == "unknown"
            recipe = replace(settings, section=True, part=part_in_columns(item), no_axis=has_no_axis)
        return {} if recipe == _PLAIN else corrected(item.outline, recipe)


def _unit(record: Record, options: ImportOptions) -> str | None:
    """A table of sections may give each its own unit, or leave the cell empty for one without a scale."""
    own = [text for name, text in record.columns.items() if folded(name) == "unit" and options.sections]
    return options.unit if not own or own[0] not in (*LENGTHS, "") else own[0] or None


def _face_ends(record: Record) -> tuple[Landmark, ...]:
    """Where the faces end, for points that go down the outer and up the inner."""
    places = (0, 0, -1, record.outer_count - 1, record.outer_count)
    return tuple(Landmark(name, *record.points[at, :2]) for name, at in zip(FACE_ENDS, places, strict=True))


def _place(found: InputFile, record: Record) -> str:
    return f"{found.path}, {record.id}" + f" (line {record.line})" * bool(record.line) + ": "


def _fits(record: Record, photo: Photo) -> bool:
    """Whether a picture has the size that the points were measured on, as far as anything shows."""
    size = (photo.width, photo.height)
    if record.points.shape[1] != 2 or record.image_size not in (None, size):
        return False
    return bool((np.abs(record.points / size - 0.5) <= 0.5 + _OVERHANG).all())


def _outline(
    record: Record, contents: Contents, photo: Photo | None, closed: bool
) -> tuple[Outline, dict[str, str]]:
    """A record's points in a plane with y up, and its filled cells."""
    if record.problem:
        raise ShapedeskError(record.problem)
    points, columns = record.points, {name: text for name, text in record.columns.items() if text}
    if points.shape[1] == 3 and len(points) >= 2 and (np.abs(points) < 1e100).all():
        flat = flatten(points)
        points = flat.points
        columns |= {
            "plane_residual": f"{flat.residual:.4g}",
            "strike": f"{flat.strike:.1f}",
            "dip": f"{flat.dip:.1f}",
        }
    if contents.y_down:
        points = points * (1, -1) + (0, photo.height if photo else (record.image_size or (0, 0))[1])
    outline = Outline.of(points[:, :2] if len(points) < 2 else points, closed)
    could_be_landmarks = closed and len(points) <= _FEW_POINTS and not contents.y_down
    if could_be_landmarks and not shapely.LinearRing(outline.points).is_simple:
        raise ShapedeskError(
            f"its {len(points)} points cross their own path, so they are landmarks and not an outline."
        )
    return outline, columns
