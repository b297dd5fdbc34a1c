"""Propose a class for every object, with the reasons."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self, Unpack

from shapedesk.analyses.answers import caution
from shapedesk.analyses.framework.declaration import Analysis
from shapedesk.analyses.framework.result import Result, with_study
from shapedesk.analyses.framework.selection import NeedsClasses, Selection, StudyOptions, select
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.descriptions import DEPENDS
from shapedesk.analyses.learning.examples import gather
from shapedesk.analyses.learning.fragments import FragmentPredictor
from shapedesk.analyses.learning.measuring import Measurer
from shapedesk.analyses.learning.prediction import CONFIDENT, Prediction
from shapedesk.analyses.learning.predictor import Predictor, Reliability
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import NameList, count, sentences
from shapedesk.figures.chart import Table
from shapedesk.methods.registry import Settings
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.statistics.sample import numbered
from shapedesk.statistics.validation import beats_guessing
from shapedesk.workflows.columns import column_names, labels_in, propose

_CONFIRMED = "confirmed classes"
GUESSING = "Shape tells these classes apart no better than guessing, so it casts doubt on none."
_MOST_UPDATED = 3000  # objects, beyond which the window waits to be asked
_DISPUTING = 0.8  # the least confidence in another class that makes a given one look wrong


@dataclass(frozen=True, eq=False)
class Classification(Result):
    depends = DEPENDS

    approach: Approach
    predictions: Mapping[str, Prediction]  # by id, for every object of the study that can be compared
    reliability: Reliability | None
    classifier: Predictor | None  # of whole objects, if there are any to classify and to learn from
    fragments: FragmentPredictor

    @property
    def chosen(self) -> str:
        return self.approach.sentence([self.classifier.choice]) if self.classifier else ""

    @property
    def summary(self) -> str:
        return "\n".join(filter(None, [self._on_fragments, self.chosen, self._on_wholes]))

    @property
    def scores_text(self) -> str:
        """How well it did: first for whole objects or for fragments, whichever are the more."""
        fragments = sum(bool(each.fit) for each in self.predictions.values())
        texts = self._on_fragments, self._on_wholes
        return sentences(*(texts if 2 * fragments > len(self.predictions) else reversed(texts)))

    @property
    def _on_wholes(self) -> str:
        return self.reliability.sentence if self.reliability else ""

    @property
    def _on_fragments(self) -> str:
        matched = [id for id, each in self.predictions.items() if each.fit]
        checked = [
            id
            for id in matched
            if self.predictions[id].doubt is not None and not self.selection.items[id].is_proposed
        ]
        right = sum(self.predictions[id].label == self.selection.labels[id] for id in checked)
        return sentences(
            f"Matched {count(len(matched), 'object')} by the part that the examples share." * bool(matched),
            f"Left out in turn, {right:,} of the {len(checked):,} with a class were right." * bool(checked),
        )

    def refreshed(self, selection: Selection) -> Self | None:
        """Accepting predictions for objects without a class puts nothing out of date."""
        now, then = selection.items, self.selection.items
        accepted = [id for id in self._new if id in now and now[id].label in self._acceptable(now[id])]
        undone = {id: replace(now[id], label=None, label_source=then[id].label_source) for id in accepted}
        but_for_those = replace(
            selection, items={**now, **undone}, labels={**selection.labels, **dict.fromkeys(undone)}
        )
        is_partial = any(item.fragment for item in self.selection.known.values())
        depends = (*self.depends, *("scale", "unit") * is_partial)
        return self if but_for_those.facts(depends) == self.selection.facts(depends) else None

    def updater(self, selection: Selection) -> "Callable[[Progress], Classification] | None":
        """It keeps the pivots and the vectors of the outlines that have not changed."""
        earlier = self.classifier.measurer if self.classifier else None
        return (
            partial(_classified, selection, earlier=earlier)
            if len(selection.known) <= _MOST_UPDATED
            else None
        )

    def labels_now(self, project: Project) -> dict[str, str | None]:
        """Each object's class in this study. If its column has been removed, none has one."""
        column = self.selection.study.label_column
        return (
            labels_in(project, column)
            if not column or column in column_names(project)
            else dict.fromkeys(project.items)
        )

    def waiting(self, project: Project) -> list[str]:
        """The objects that still have no class, least certain first."""
        return self._unchanged(self._new, project)

    def confident(self, project: Project, least: float = CONFIDENT) -> list[str]:
        """The waiting objects that are at least this certain, have something close and do not fit many."""
        waiting = {id: self.predictions[id] for id in self.waiting(project)}
        return [id for id, each in waiting.items() if each.confidence >= least and not caution(each)]

    def doubted(self, project: Project) -> list[str]:
        """Every object whose class could be checked and has not changed since, most doubtful first."""
        return self._unchanged(self._checked, project)

    def disputed(self, project: Project) -> list[str]:
        """The objects for which another class is predicted with confidence, unless theirs was confirmed.

        There are none if the classifier does no better than guessing.
        """
        confirmed, labels = project.settings.get(_CONFIRMED, {}), self.selection.labels
        ids = [
            id
            for id in self._checked
            if labels[id] not in (self.predictions[id].label, confirmed.get(id))
            and self.predictions[id].confidence >= _DISPUTING
        ]
        return self._unchanged(ids, project) if self.beats_guessing else []

    @cached_property
    def beats_guessing(self) -> bool:
        """Judged on one view of each specimen that was checked."""
        ids = {self.selection.specimens[id]: id for id in sorted(self._checked)}.values()
        names = [*(self.selection.labels[id] for id in ids), *(self.predictions[id].label for id in ids)]
        return beats_guessing(*numbered(names).reshape(2, -1))

    def accept(self, ids: Iterable[str], rank: int = 0) -> Edit:
        """Give these objects their likeliest classes, or a later one. Only then are they trained on."""
        labels = {id: self.predictions[id].likeliest[rank][0] for id in ids}
        return propose(
            self.selection.study.label_column, labels, f"Accept {count(len(labels), 'prediction')}"
        )

    def confirm(self, project: Project, ids: Iterable[str]) -> Edit:
        """Say that these objects' classes are right, which takes them out of the disputed ones."""
        labels = {id: self.selection.labels[id] for id in ids}
        confirmed = {**project.settings.get(_CONFIRMED, {}), **labels}
        return Edit(f"Confirm {count(len(labels), 'class', 'classes')}", settings={_CONFIRMED: confirmed})

    def doubts_table(self, ids: Iterable[str]) -> Table:
        rows = (
            [id, self.selection.labels[id], each.label, round(each.confidence, 3), round(each.doubt or 0, 3)]
            for id in ids
            for each in [self.predictions[id]]
        )
        return with_study(self.selection, (["id", "class", "predicted", "confidence", "doubt"], rows))

    @cached_property
    def _new(self) -> list[str]:
        new = {id: each for id, each in self.predictions.items() if not self.selection.labels[id]}
        return sorted(new, key=lambda id: (not new[id].nothing_close, new[id].confidence))

    @cached_property
    def _checked(self) -> list[str]:
        doubts = {id: each.doubt for id, each in self.predictions.items() if each.doubt is not None}
        return sorted(doubts, key=lambda id: -doubts[id])

    def _acceptable(self, item: Item) -> list[str]:
        return [label for label, _ in self.predictions[item.id].likeliest[: None if item.is_proposed else 1]]

    def _unchanged(self, ids: Iterable[str], project: Project) -> list[str]:
        then, now, items = self.selection.labels, self.labels_now(project), project.items
        return [id for id in ids if id in now and now[id] == then[id] and items[id].included]


def classify(
    project: Project,
    method: str | None = None,
    classifier: str | None = None,
    parameters: Settings | None = None,
    *,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Classification:
    """Predict every object's class. One that has a class is predicted without itself and its block.

    A fragment is compared only by what it keeps, whatever the method.

    Parameters
    ----------
    project
        An open project.
    method, classifier, parameters
        As for `ShapeClassifier`. The defaults are the study's.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Classification
        With `predictions` by id. Nothing in the project changes until the edit from `accept` is applied.
    """
    return _classified(select(project, method, parameters, classifier, **study), progress)


def _classified(selection: Selection, progress: Progress, earlier: Measurer | None = None) -> Classification:
    approach = Approach.for_study(selection.study)
    items, fragments = list(selection.items.values()), FragmentPredictor(selection)
    broken = [item for item in items if item.fragment]
    found = _by_id(broken, fragments.predict(broken, progress))
    rest = [item for item in items if not item.fragment]
    trained, notes = None, []
    try:
        examples = gather(selection, scoring=False) if rest or not found else None
    except NeedsClasses:  # typed sherds can still name a whole vessel
        examples, drawn = None, [item for item in rest if item.section]
        if not (found := found | _by_id(drawn, fragments.predict(drawn, progress))):
            raise
    if examples:
        known = set(examples.ids)
        others = [item for item in rest if item.id not in known]
        trained = Predictor(selection, approach, examples, others, progress, earlier)
        found |= _by_id(examples.items, trained.leave_one_out()) | _by_id(
            others, trained.predict(others, progress)
        )
        notes = [*examples.notes, *trained.measurer.notes]
    if lacking := [item.id for item in items if item.id not in found]:
        notes.append(
            NameList.of(
                "Not classified, since under two classes have an example with that part",
                lacking,
                "not classified",
                "not classified",
            )
        )
    predictions = {id: found[id] for id in selection.items if id in found}
    reliability = trained.reliability() if trained else None
    return Classification(selection, approach, predictions, reliability, trained, fragments, notes=notes)


def _by_id(items: Sequence[Item], predictions: Sequence[Prediction | None]) -> dict[str, Prediction]:
    return {item.id: each for item, each in zip(items, predictions, strict=True) if each}


ANALYSIS = Analysis(classify, follows_edits=False)
