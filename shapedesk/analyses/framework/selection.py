"""From a study to its objects, their classes and blocks, and their distances."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np

from shapedesk.analyses.comparing.distances import Distances, distances
from shapedesk.analyses.framework.rim_cut import RIM, RimCut
from shapedesk.analyses.framework.settling import settled_study
from shapedesk.analyses.framework.shapes import Purpose, as_shape, shape_for
from shapedesk.analyses.framework.sizes import size_by_scale, sizes_in_column
from shapedesk.analyses.framework.styles import styles_with
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, listed, natural_order, sentences
from shapedesk.extraction.result import POOR_QUALITY
from shapedesk.figures.palette import ClassStyle
from shapedesk.figures.sheets import drawn
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.resample import path_of
from shapedesk.methods.registry import AUTO, TANGENTS, Settings, method_named
from shapedesk.project.item import Item, LabelSource, Review
from shapedesk.project.project import Project, Snapshot
from shapedesk.project.study import Study
from shapedesk.statistics.sample import numbered
from shapedesk.workflows.columns import column_named, column_names, is_proposed_in, labels_in
from shapedesk.workflows.faces import are_faces_in_doubt
from shapedesk.workflows.filters import passing
from shapedesk.workflows.references import Borrowed, borrow, guarding, kept_borrowed, read_references
from shapedesk.workflows.specimens import specimen_keys

MOST_CLASSES = 200
MOST_ELASTIC = 1000  # the automatic method measures no more objects than this pair by pair


class NeedsClasses(ShapedeskError):
    """There are too few classes for an analysis. Clusters can supply some."""


class StudyOptions(TypedDict, total=False):
    """The keyword arguments by which every analysis is given its study.

    Parameters
    ----------
    study
        The name of a saved study, or a `Study`. The other arguments change it. The default is all objects.
    where
        Conditions that an object must all pass, such as ``["site=Ur,Kish", "height>10"]``.
    label_column
        The column of the catalogue that stands for the class.
    group_by
        The column that keeps objects together. The default is the project's, and "" is none.
    shape
        "outline", "section", "silhouette" or "rim": what stands for a drawn vessel.
    rim_length
        How far from the lip rims are cut: in their unit, or in wall thicknesses if some have no scale.
    use_size, size_column
        Whether true size counts in classifying. It comes from the scale, or from the column if one is named.
    accepted
        Whether classes that the program proposed are scored and tested too.
    references
        The paths of other projects or packs, whose classes `classify`, `find_parallels` and `look_up` use
        too. They are only read. The default is those that the project keeps, and ``[]`` is none.
    """

    study: "str | Study | Selection | None"
    where: Sequence[str]
    label_column: str | None
    group_by: str | None
    shape: str | None
    rim_length: float
    use_size: bool
    size_column: str | None
    accepted: bool
    references: Sequence[str | Path] | None


@dataclass(frozen=True, eq=False)
class Selection:
    """A study's objects at one moment. Here an object's `label` and `outline` are the study's."""

    project: Project  # which does not change
    study: Study
    items: Mapping[str, Item]  # by id: those that pass the filters and are not excluded
    labels: Mapping[str, str | None]  # of the whole project, and of the references
    columns: Sequence[str]  # of the catalogue, which tables of objects carry along
    shape: str = ""  # what stands for its drawn vessels, if it has any
    references: Mapping[str, Item] = field(default_factory=dict)  # other collections' objects, to learn from
    borrowed: Borrowed = field(default_factory=Borrowed)  # the same with their own outlines
    purpose: Purpose = Purpose.CLASSIFY
    note: str = ""  # on what its shape left out, for every result to repeat

    @cached_property
    def known(self) -> dict[str, Item]:
        """Every object that can be a parallel, by id."""
        return {**self.items, **self.references}

    def as_stored(self, id: str) -> Item:
        """A known object with its own outline, which is the one that fits its picture and its section."""
        return self.borrowed.items.get(id) or self.project.item(id).revised({"label": self.labels[id]})

    def drawn(self, outline: Outline) -> np.ndarray:
        """The path to draw for one of its shapes. A rim is closed across its cut, so that it is filled."""
        return path_of(drawn(outline), self.shape == RIM)

    def renewed(self, project: Project, study: Study | None = None) -> "Selection":
        """A selection for the same purpose, of the project as it is now."""
        return select(project, purpose=self.purpose, study=study or self.study)

    @property
    def question(self) -> tuple[object, ...]:
        """What is asked, whatever has become of the objects."""
        return self.study, [each.path for each in self.borrowed.collections.values()]

    @property
    def place(self) -> str:
        """What a message calls it."""
        return f"This study of {self.project.path.name}" if self.study.where else self.project.path.name

    @cached_property
    def specimens(self) -> dict[str, str]:
        return self._keys(None)

    @cached_property
    def blocks(self) -> dict[str, str]:
        return self._keys(self.study.group_by) if self.study.group_by else self.specimens

    def _keys(self, column: str | None) -> dict[str, str]:
        return self.borrowed.joined(self.project, specimen_keys(self.project, column, self.labels), column)

    @cached_property
    def sizes(self) -> Mapping[str, float]:
        """The true sizes of the known objects that have one, if the study counts size."""
        if self.study.size_column:
            return sizes_in_column(self.project, self.borrowed, self.study.size_column)
        ids = self.known if self.study.use_size else ()
        return {id: size for id in ids if (size := size_by_scale(self.as_stored(id)))}

    @cached_property
    def styles(self) -> dict[str | None, ClassStyle]:
        """A class looks the same whether or not this selection takes in the references."""
        own = [self.labels[id] for id in self.project.items]
        lent = self.borrowed.items or kept_borrowed(self.project, self.study.label_column)
        shown = {None, *own, *(item.label for item in self.references.values())}
        styles = styles_with(own, (item.label for item in lent.values()))
        return {label: style for label, style in styles.items() if label in shown}

    @property
    def class_count(self) -> int:
        return len({item.label for item in self.items.values() if item.whole and item.label})

    @property
    def poor(self) -> list[str]:
        """The ids of the poor outlines that nobody has accepted, worst first."""
        qualities = {id: item.quality for id, item in self.items.items() if item.quality is not None}
        ids = [
            id
            for id in qualities
            if qualities[id] < POOR_QUALITY and self.items[id].review != Review.ACCEPTED
        ]
        return sorted(ids, key=qualities.__getitem__)

    @property
    def are_faces_in_doubt(self) -> bool:
        """Whether to offer the switch for either face."""
        return "mirror" not in self.study.parameters and are_faces_in_doubt(self.project, self.known.values())

    @cached_property
    def description(self) -> str:
        study, size = self.study, count(len(self.items), "object")
        settings = ", ".join(f"{name} {value}" for name, value in study.parameters.items())
        files = listed([each.path.name for each in self.borrowed.collections.values()])
        parts = [
            f"{size} where {listed([str(each) for each in study.where])}"
            if study.where
            else f"{'all ' * (self.shape != RIM)}{size}",
            files and f"against {count(len(self.references), 'object')} of {files}",
            study.label_column and f"classes from {study.label_column}",
            study.group_by and f"each {study.group_by} kept together",
            f"by rim, to {self.shape.words}"
            if isinstance(self.shape, RimCut)
            else self.shape and f"by {self.shape}",
            f"method {study.method}{settings and f' ({settings})'}",
            study.classifier and f"classifier {study.classifier}",
            f"size from {study.size_column or 'the scale'} counts in classifying" * study.counts_size,
            "accepted predictions counted" * study.accepted,
        ]
        name, poor = (
            study.name and f" “{study.name}”",
            f"Poor outlines that nobody has accepted: {len(self.poor):,}.",
        )
        return f"Study{name}: {'; '.join(filter(None, parts))}. {poor}"

    def facts(self, attributes: Sequence[str]) -> list[object]:
        """All that a result rests on, if it reads these attributes beside outlines and blocks."""
        of_objects = (
            (
                id,
                item.outline,
                item.part,
                item.recipe * item.fragment,  # which holds the breaks that were placed
                self.specimens[id],
                self.blocks[id],
                *(getattr(item, name) for name in attributes),
            )
            for id, item in self.known.items()
        )
        # A result shows these as they were read, while it shows the project's own as they are now.
        shown = (
            (item.section, item.scale, item.unit, item.photo, item.columns, item.note)
            for item in self.references.values()
        )
        return [
            self.study.computation,
            self.study.group_by,
            self.project.pose,
            self.note,
            self.sizes,
            *of_objects,
            *shown,
        ]

    def counted(self, items: Iterable[Item] | None = None) -> list[Item]:
        """Those that count in a mean or a test: whole objects, and only the first view or copy of each."""
        return self.one_per_specimen(
            item for item in (self.items.values() if items is None else items) if item.whole
        )

    def one_per_specimen(self, items: Iterable[Item]) -> list[Item]:
        firsts: dict[str, Item] = {}
        for item in items:
            firsts.setdefault(self.specimens[item.id], item)
        return list(firsts.values())

    def enough(self, items: Iterable[Item], fewest: int, purpose: str) -> list[Item]:
        """The objects, which are refused if they are too few."""
        if len(items := list(items)) < fewest:
            cause = f"needs at least {count(fewest, 'object')}, and finds {len(items) or 'none'}"
            advice = f"{'Loosen the filter, import' if self.study.where else 'Import'} more"
            raise ShapedeskError(
                sentences(
                    f"{purpose} {cause} that can take part.",
                    self.note,
                    f"{advice}, or take excluded ones back in.",
                )
            )
        return items

    def class_members(self) -> dict[str | None, list[Item]]:
        """The counted objects of each class."""
        members = by_class(self.counted(item for item in self.items.values() if item.label))
        if len(members) > MOST_CLASSES:
            raise ShapedeskError(
                f"{self.place} has {len(members):,} classes, and at most {MOST_CLASSES} can be compared. "
                "Merge some classes, or filter them out."
            )
        return members

    def classed(self, purpose: str, classes: int = 2, is_test: bool = False) -> list[Item]:
        """The counted objects with a class, in order of class. There must be enough `classes`.

        A test takes only classes of two or more, and the program's own proposals only if the study says so.
        """
        every, takes_proposed = list(self.class_members().values()), self.study.accepted or not is_test
        given = [[item for item in each if takes_proposed or not item.is_proposed] for each in every]
        large = [each for each in given if len(each) > is_test]
        if len(large) < classes and given != every:
            raise ShapedeskError(
                f"{purpose} of classes that the program proposed from these same shapes would only confirm "
                "them, and too few others are left. Give some objects their classes yourself."
            )
        if len(large) < classes:
            raise NeedsClasses(
                f"{purpose} needs at least {classes} classes{' of 2 or more whole objects' * is_test}. "
                f"{self.place} has {len(large) or 'none'}. Give objects their classes, or make classes from "
                "groups."
            )
        return [item for each in large for item in each]

    def blocks_of(self, items: Sequence[Item]) -> tuple[np.ndarray | None, str]:
        """A number for each object's block, if a column keeps objects together, and a note that says so."""
        if not (column := self.study.group_by):
            return None, ""
        blocks = numbered(self.blocks[item.id] for item in items)
        return (
            blocks,
            f"The objects of each {column} were kept together, in {count(blocks.max() + 1, 'block')}.",
        )

    def method(self, quick: bool = False) -> str:
        """The study's one distance. Left automatic it is elastic, or eigenshapes if it must be `quick`."""
        if self.study.method != AUTO:
            return TANGENTS.get(self.study.method, self.study.method)
        kinds, known = (
            {item.outline.closed for item in self.items.values()},
            method_named("eigenshapes").parameters,
        )
        suits = len(kinds) < 2 and self.study.parameters.keys() <= {each.name for each in known}
        if suits and (quick or len(self.items) > MOST_ELASTIC):
            return "eigenshapes"
        return elastic_method(self.items.values())

    def parameters_for(self, method: str) -> Settings:
        """The study's parameters, unless they are those of another method."""
        return self.study.parameters if self.study.method == AUTO or self.method() == method else {}

    def settings_for(self, name: str, items: Sequence[Item], **defaults: Any) -> Settings:
        """Every parameter of one method. Outlines that it cannot take are refused."""
        (method := method_named(name)).check_kinds({item.outline.closed: item.id for item in items})
        return method.settings({**defaults, **self.parameters_for(name)}, self.project.pose)

    @property
    def overlaying(self) -> dict[str, Any]:
        """The settings of a rigid overlay, which turns and mirrors as the study's method does."""
        given = {
            name: value for name, value in self.study.parameters.items() if name in ("rotation", "mirror")
        }
        return method_named("procrustes").settings(given, self.project.pose)

    def distances(
        self,
        rows: Sequence[Item],
        progress: Progress,
        columns: Sequence[Item] | None = None,
        method: str = "",
    ) -> Distances:
        method = method or self.method()
        return distances(self.project, method, self.parameters_for(method), rows, columns, progress)


def select(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    classifier: str | None = None,
    purpose: Purpose = Purpose.CLASSIFY,
    **options: Unpack[StudyOptions],
) -> Selection:
    """Settle a study, and find its objects. A `Selection` that is given as the study is passed through."""
    if unknown := options.keys() - StudyOptions.__annotations__:
        raise TypeError(f"There is no argument called {min(unknown)}.")
    given, is_changed = options.get("study"), len(options) > 1 or method or parameters or classifier
    if isinstance(given, Selection) and given.purpose.serves(purpose) and not is_changed:
        return given
    project = Snapshot(project)
    base = given.study if isinstance(given, Selection) else given
    study, columns = (
        settled_study(project, base, method, parameters, classifier, options),
        column_names(project),
    )
    references = read_references(project, study.references) if purpose == Purpose.CLASSIFY else []
    # A project may still lack the column that it is to get from its references.
    theirs = references and references[0].columns.get((study.label_column or "").casefold())
    if theirs and theirs.casefold() not in map(str.casefold, columns):
        study, labels = replace(study, label_column=theirs), dict[str, str | None].fromkeys(project.items)
    else:
        study = replace(study, label_column=study.label_column and column_named(project, study.label_column))
        labels = labels_in(project, study.label_column)
    ids = passing(project, study.where)
    items = {id: item for id, item in project.items.items() if item.included and id in ids}
    if study.label_column:
        for id, item in items.items():
            is_proposed = is_proposed_in(project, study.label_column, item)
            source = LabelSource.ACCEPTED if is_proposed else LabelSource.CATALOGUE
            items[id] = item.revised({"label": labels[id], "label_source": source})
    borrowed = borrow(project, references, study.label_column) if references else Borrowed()
    if references:
        labels |= {id: item.label for id, item in borrowed.items.items()}
        project = project.assuming(
            {"upright": project.upright and borrowed.upright, **guarding(project, references)}
        )
        if borrowed.either_face:
            project = project.assuming({"either_face": True})
    everything, note = {**items, **borrowed.items}, ""
    if isinstance(shape := shape_for(study, list(everything.values()), purpose), RimCut):
        left_out = [everything.pop(id) for id, item in list(everything.items()) if not shape.takes(item)]
        project, note = project.assuming({"upright": True}), shape.note(left_out)
    if shape in ("section", RIM):  # these have their outside on the right, whichever way they were drawn
        project = project.assuming({"either_face": False})
    own, others = (
        {id: as_shape(everything[id], shape) for id in each if id in everything}
        for each in (items, borrowed.items)
    )
    return Selection(project, study, own, labels, columns, shape, others, borrowed, purpose, note)


def by_class(items: Iterable[Item]) -> dict[str | None, list[Item]]:
    """In natural order, with those that have no class last."""
    members = defaultdict(list)
    for item in items:
        members[item.label or None].append(item)
    order = sorted(members, key=lambda label: (label is None, natural_order(label or "")))
    return {label: members[label] for label in order}


def elastic_method(items: Iterable[Item]) -> str:
    return "srvf-closed" if all(item.outline.closed for item in items) else "srvf-open"
