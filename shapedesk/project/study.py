"""A study: which objects are asked about, with which classes, blocks and method. Projects keep them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import folded, listed, natural_order, some
from shapedesk.methods.registry import AUTO
from shapedesk.project.edit import Edit
from shapedesk.project.fields import digest
from shapedesk.project.project import Project

# The settings. The column that keeps objects together is the whole project's, since leaving it out flatters.
CURRENT, SAVED, GROUP_BY = "study", "studies", "group_by"
_FORMER = "former_studies"  # the digests of those deleted or replaced, which no merge brings back
OPERATORS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}


class Condition(NamedTuple):
    """One filter. The value "" stands for a cell that is empty or unknown."""

    column: str
    operator: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        values = listed([value or "unknown" for value in self.values], "or")
        return f"{self.column} {OPERATORS[self.operator]} {values}"


@dataclass(frozen=True)
class Study:
    """What is being asked. A result's is `result.selection.study`, and any analysis takes it as `study`."""

    name: str = ""
    where: tuple[Condition, ...] = ()  # an object must pass them all
    label_column: str | None = None
    group_by: str | None = None  # None is the project's column, and "" is none
    method: str = AUTO
    parameters: Mapping[str, Any] = field(default_factory=dict)
    classifier: str | None = None
    shape: str | None = None  # outline, section, silhouette or rim. None is whichever suits the objects
    accepted: bool = False  # whether classes that the program proposed are scored and tested
    rim_length: float = 0.0  # where the shape is the rim. 0 is one that nearly all rims keep
    use_size: bool = False  # whether true size counts in classifying
    size_column: str | None = None  # which gives the sizes in place of the scale, and makes them count
    references: tuple[str, ...] | None = None  # files to classify against. None is the project's own

    @property
    def is_plain(self) -> bool:
        """Whether it is of every object, by its own class and its shape alone, and without blocks."""
        return not (self.name or self.where or self.label_column or self.group_by or self.counts_size)

    @property
    def counts_size(self) -> bool:
        return self.use_size or bool(self.size_column)

    @property
    def computation(self) -> tuple[object, ...]:
        """All that affects a result and does not show in the objects that it was given."""
        return self.method, self.parameters, self.classifier, self.accepted, self.shape, self.counts_size

    def as_json(self) -> dict[str, Any]:
        """Without the references, which are the whole project's."""
        values = {name: value for name, value in asdict(self).items() if name != "references"}
        return values | {"where": [[*each[:2], list(each.values)] for each in self.where]}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Study":
        known = {each.name: values[each.name] for each in fields(cls) if each.name in values}
        where = tuple(Condition(column, sign, tuple(cells)) for column, sign, cells in known.pop("where", ()))
        return cls(where=where, **known)


def current_study(project: Project) -> Study:
    """The one that the window shows. It keeps its name only while it is as it was saved."""
    study = Study.from_json(project.settings.get(CURRENT, {}))
    saved = saved_studies(project).get(study.name, Study())
    is_same = replace(saved, group_by=None) == study and saved.group_by in (
        None,
        project.settings.get(GROUP_BY),
    )
    return study if is_same else replace(study, name="")


def saved_studies(project: Project) -> dict[str, Study]:
    saved = project.settings.get(SAVED, {})
    return {name: Study.from_json(saved[name]) for name in sorted(saved, key=natural_order)}


def study_named(project: Project, name: str) -> Study:
    saved = saved_studies(project)
    if found := saved.get(name) or {folded(each): study for each, study in saved.items()}.get(folded(name)):
        return found
    advice = f"Choose one of: {some(list(saved), 20)}." if saved else "Save one first."
    raise ShapedeskError(f"{project.path.name} has no study called {name}. {advice}")


def show_study(study: Study) -> Edit:
    """Make it the window's. If it says what is kept together, that becomes the project's."""
    blocks = {} if study.group_by is None else {GROUP_BY: study.group_by or None}
    return Edit("Change the study", settings={CURRENT: replace(study, group_by=None).as_json(), **blocks})


def save_study(project: Project, study: Study, name: str) -> Edit:
    """It replaces one of the same name. Saved without blocks, it takes those that the project has later."""
    kept = replace(study, name=name, group_by=study.group_by or None).as_json()
    others = {
        each: old for each, old in project.settings.get(SAVED, {}).items() if folded(each) != folded(name)
    }
    return Edit(f"Save the study {name}", settings=_saving(project.settings, {**others, name: kept}))


def delete_study(project: Project, name: str) -> Edit:
    name = study_named(project, name).name
    others = {each: study for each, study in project.settings[SAVED].items() if each != name}
    return Edit(f"Delete the study {name}", settings=_saving(project.settings, others))


def merge_studies(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The settings that take in another copy's saved studies, and the names that those have here.

    Theirs replaces one that only they have changed. If both have, it comes in under another name.
    """
    saved, names, renamed = dict(ours.get(SAVED, {})), [], []
    seen = {*ours.get(_FORMER, ()), *map(_digest, saved.values())}
    for name, study in theirs.get(SAVED, {}).items():
        if _digest(study) in seen:
            continue
        while mine := next((each for each in saved if folded(each) == folded(name)), None):
            if _digest(saved[mine]) in theirs.get(_FORMER, ()):
                del saved[mine]
            else:
                name += " (colleague)"
                renamed.append(study)
        saved[name] = {**study, "name": name}
        names.append(name)
    return _saving(ours, saved, renamed) if names else {}, names


def _saving(
    settings: Mapping[str, Any], saved: Mapping[str, Any], also_gone: Iterable[Any] = ()
) -> dict[str, Any]:
    """The settings by which these are the saved studies."""
    held = {*settings.get(_FORMER, ()), *map(_digest, [*settings.get(SAVED, {}).values(), *also_gone])}
    return {SAVED: saved or None, _FORMER: sorted(held - set(map(_digest, saved.values()))) or None}


def _digest(study: Mapping[str, Any]) -> str:
    return digest(json.dumps(Study.from_json(study).as_json(), sort_keys=True))
