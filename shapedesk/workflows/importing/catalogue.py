"""Work out what a catalogue changes. The window shows the plan before it is carried out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from shapedesk.core.wording import count, some
from shapedesk.formats.tables import Sheet
from shapedesk.project.item import Item, LabelSource, Status
from shapedesk.project.project import Project
from shapedesk.workflows.importing.join import Join, join_sheets
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.labels import class_sizes, spellings
from shapedesk.workflows.object_table import catalogue_name

# Keys that no header can be, for the cells that are not catalogue columns.
_CLASS, _STATUS, _NOTE = "\0class", "\0status", "\0note"

Said = dict[str, dict[str, int]]  # for each column, each value given and the line that gave it


@dataclass
class CataloguePlan:
    joins: list[Join]
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)
    matched: int = 0
    unmatched_rows: list[str] = field(default_factory=list)
    unmatched_objects: list[str] = field(default_factory=list)
    disputed_classes: list[str] = field(default_factory=list)  # where an object's rows disagree
    disputed_cells: list[str] = field(default_factory=list)
    protected: list[str] = field(default_factory=list)  # classes set by hand that the catalogue contradicts

    def remarks(self) -> list[str]:
        join = self.joins[0]
        said = (
            f"{join.sheet.path.name}: matched {count(self.matched, 'object')} by {join.names[join.id_column]}"
        )
        if join.label_column is None:
            remarks = [f"{said}. No column is the class: name one with --label-column."]
        else:
            remarks = [f"{said}, with classes from {join.names[join.label_column]}."]
        if self.unmatched_rows:
            remarks.append(
                f"{count(len(self.unmatched_rows), 'row')} named no object: {some(self.unmatched_rows)}."
            )
        if self.unmatched_objects:
            remarks.append(
                f"{count(len(self.unmatched_objects), 'object')} had no row: {some(self.unmatched_objects)}."
            )
        if self.disputed_cells:
            others = len(self.disputed_cells) - 1
            remarks.append(self.disputed_cells[0] + (f" So it is with {others:,} more." if others else ""))
        return remarks


def plan_catalogue(project: Project, sheets: Sequence[Sheet], options: ImportOptions) -> CataloguePlan:
    items = project.items
    plan = CataloguePlan(join_sheets(sheets, items.values(), options))
    texts = [row[j.label_column] for j in plan.joins if j.label_column is not None for _, row in j.rows]
    classes = spellings(texts, class_sizes(project))
    said: dict[str, Said] = defaultdict(lambda: defaultdict(dict))
    for join in plan.joins:
        _collect(join, project, classes, said, plan)
    plan.matched = len(said)
    plan.unmatched_objects = [id for id in items if id not in said]
    for id, values in said.items():
        plan.changes[id] = _changes(items[id], _agreed(id, values, plan), options, plan)
    return plan


def _collect(
    join: Join, project: Project, classes: dict[str, str | None], said: dict[str, Said], plan: CataloguePlan
) -> None:
    keys = _keys(join)
    own = join.is_own_export
    by_image = _by_image(project) if own and "image" in join.names else {}
    for line, cells in join.rows:
        ids = join.ids(cells)
        # Excel turns the id 007 into 7 and 1-2 into a date, but it leaves the image's path alone.
        if by_image and len(pictured := by_image.get(cells[join.names.index("image")], [])) == 1:
            ids = pictured
        if not ids:
            plan.unmatched_rows.append(cells[join.id_column] or f"line {line}")
        for id in ids:
            values = said[id]
            for column, key in keys.items():
                text = cells[column]
                if key == _CLASS:
                    text = classes[text] or ""
                    # An emptied cell takes a class away, but a cell that was always empty says nothing.
                    if not text and not (own and cells[join.names.index("class_source")]):
                        continue
                if text or own:
                    values[key].setdefault(text, line)


def _keys(join: Join) -> dict[int, str]:
    keys = {}
    for column, name in enumerate(join.names):
        if not join.is_own_export:
            is_kept = column != join.id_column or name.casefold() != "id"
            key = (
                name if is_kept and not (column == join.label_column and name.casefold() == "class") else None
            )
        else:
            key = {"status": _STATUS, "note": _NOTE}.get(name) or catalogue_name(name, join.names)
        if key:
            keys[column] = key
    if join.label_column is not None:
        keys[join.label_column - len(join.names)] = _CLASS  # the same cell, counted from the end
    return keys


def _by_image(project: Project) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for item in project.items.values():
        if item.photo:
            ids[item.photo.path].append(item.id)
    return ids


def _agreed(id: str, said: Said, plan: CataloguePlan) -> dict[str, str]:
    disputed = {key.lstrip("\0"): values for key, values in said.items() if len(values) > 1}
    if disputed:
        name = "class" if "class" in disputed else next(iter(disputed))
        (one, line), (other, other_line), *_ = disputed[name].items()
        (plan.disputed_classes if name == "class" else plan.disputed_cells).append(
            f'{id}: lines {line} and {other_line} disagree ({name} is "{one}" and "{other}"), '
            f"so its {some(list(disputed))} did not change. Mend or delete one of the rows."
        )
    return {key: next(iter(values)) for key, values in said.items() if len(values) == 1}


def _changes(
    item: Item, values: dict[str, str], options: ImportOptions, plan: CataloguePlan
) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if _CLASS in values and (label := values.pop(_CLASS) or None) != item.label:
        if item.label_source in (LabelSource.HAND, LabelSource.ACCEPTED) and not options.overwrite:
            plan.protected.append(
                f"{item.id}: kept {item.label or 'no class'}, set by hand, where the catalogue says "
                f"{label or 'no class'}. To take the catalogue's word, use --overwrite."
            )
        else:
            changes |= {"label": label, "label_source": LabelSource.CATALOGUE}
    # An old table must not take back the reviewing and the notes that were done since it was exported.
    status = values.pop(_STATUS, "").lower()
    if status in set(Status) and status != Status.UNREVIEWED:
        changes["status"] = Status(status)
    if note := values.pop(_NOTE, ""):
        changes["note"] = note
    changes["columns"] = {name: text for name, text in {**item.columns, **values}.items() if text}
    return changes
