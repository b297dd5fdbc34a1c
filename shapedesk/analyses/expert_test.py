"""The paper's expert test: a person sorts nameless silhouettes, and is scored beside the program."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np

from shapedesk.analyses.evaluation import Evaluation, SplitPlan, evaluate_plans
from shapedesk.analyses.framework.declaration import Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.selection import StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.learning.descriptions import DEPENDS
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import NameList, count, natural_order
from shapedesk.figures.chart import Chart
from shapedesk.figures.plots import Confusion, confusion_chart
from shapedesk.formats.drawings import write_mask
from shapedesk.formats.writing import whole_file
from shapedesk.methods.registry import Settings
from shapedesk.project.project import Project
from shapedesk.statistics.scores import confusion_matrix, weighted_f1
from shapedesk.statistics.sorting import match_piles, spread_over_classes
from shapedesk.statistics.splits import Split

SIZE = Parameter(
    "size",
    "At most this many shapes",
    "The test is a third of the objects, or this many if that is fewer.",
    0,
    (0, 10_000),
    unset="A third of the objects",
)
_NEUTRAL_NAME = re.compile(r"shape-[0-9a-f]{12}")
_INSTRUCTIONS = """These {shapes} belong to {classes} classes.

Move every picture into one of the {classes} folders, so that each folder holds one class.
Judge by shape alone: the pictures are all drawn at one size. The folders need no names.
Keep the pictures' own names, and hand back this whole folder.
"""


@dataclass(frozen=True, eq=False)
class ExpertTest(Result):
    depends = DEPENDS

    f1: float
    confusion: np.ndarray  # [true][matched class]. A last column counts the objects in spare folders
    folders: Mapping[str, str | None]  # the class that each was matched to
    program: Evaluation  # on the same objects, trained on the rest
    answers: Mapping[str, tuple[int, int]]  # by id: the cell of `confusion`

    @property
    def plan(self) -> SplitPlan:
        return self.program.plan

    @property
    def summary(self) -> str:
        return (
            f"Weighted F1 on {count(len(self.answers), 'shape')}: the expert {self.f1:.3f}, "
            f"{self.program.approach.method} {self.program.f1:.3f}. {self.plan.guessing}"
        )

    @property
    def listings(self) -> Sequence[Listing]:
        rows = [(name, label or "matches no class") for name, label in self.folders.items()]
        return [Listing("Folders", ("Folder", "Class"), rows)]

    def chart(self) -> Chart:
        """The person's confusion matrix beside the program's."""
        program, answers = self.program, self.answers.items()
        person = Confusion(
            f"expert: F1 {self.f1:.3f}",
            self.confusion,
            lambda *cell: {id: "" for id, at in answers if at == cell},
        )
        scores = {"expert": self.f1, program.approach.method: program.f1}
        rows = [[name, round(f1, 3), round(program.baseline, 3)] for name, f1 in scores.items()]
        return self.captioned(
            confusion_chart(
                program.classes,
                self.confusion.sum(axis=1).tolist(),
                [person, program.matrix],
                self.selection.styles,
            ),
            lambda: (["sorter", "f1", "baseline"], rows),
            "The program learnt from all the objects that the expert did not see.",
        )


def export_expert_test(
    project: Project,
    folder: str | Path,
    size: int | None = None,
    *,
    seed: int = 0,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> list[str]:
    """Write nameless silhouettes for a person to sort, with an empty folder for each class.

    Parameters
    ----------
    project
        An open project.
    folder
        A new or empty folder.
    size, seed
        The most shapes to write, if a third of the objects is too many, and the seed that draws them.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    list of str
        The ids of the objects in the test.
    """
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ShapedeskError(f"{folder} is not an empty folder. Give the name of a new one.")
    if size and size < 2:
        raise ShapedeskError(f"size is {size}. A test needs at least 2 objects.")
    plan = SplitPlan.of(select(project, purpose=Purpose.DESCRIBE, **study), splits=1, seed=seed)
    examples = plan.examples
    rows = spread_over_classes(examples.sample, plan.splits[0].test, size or None, seed)
    classes = len(np.unique(examples.sample.labels[rows]))
    if classes < 2:
        raise ShapedeskError(
            f"{project.path.name} has too few objects for a test with two classes. Add more."
        )
    # In the order of their neutral names, so that the files' dates give nothing away.
    items = sorted((examples.items[row] for row in rows), key=lambda item: _neutral_name(item.id))
    with whole_file(folder / "Read me.txt") as draft:
        draft.write_text(_INSTRUCTIONS.format(shapes=count(len(items), "shape"), classes=classes), "utf-8")
        for number in range(1, classes + 1):
            (folder / f"Group {number}").mkdir()
    progress.begin("Drawing the shapes", len(items))
    for item in items:
        write_mask(folder / f"{_neutral_name(item.id)}.png", item.outline)
        progress.advance()
    return [item.id for item in items]


def score_expert_test(
    project: Project,
    folder: str | Path | None = None,
    method: str | None = None,
    classifier: str | None = None,
    parameters: Settings | None = None,
    *,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> ExpertTest:
    """Score a person's sorted folders, and the program on the same shapes.

    Parameters
    ----------
    project
        An open project.
    folder
        The one that `export_expert_test` wrote for the same study, once it is sorted.
    method, classifier, parameters
        As for `evaluate`.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    ExpertTest
        With the person's `f1` and `confusion`, and the evaluation of the `program`.
    """
    if not folder:
        raise ShapedeskError(
            "Export a test for a colleague to sort into folders, by eye. Then choose the sorted folder, and "
            "the program is scored on the same shapes."
        )
    plan = SplitPlan.of(
        selection := select(project, method, parameters, classifier, purpose=Purpose.DESCRIBE, **study),
        splits=1,
    )
    sample = plan.examples.sample
    piles, notes = _read_piles(Path(folder), plan.examples.ids)
    test = np.array(sorted(piles))
    train = np.flatnonzero(~np.isin(sample.blocks, sample.blocks[test]))
    if not len(train):
        raise ShapedeskError(
            f"Every block has an object in {folder}, which leaves the program nothing to learn from. "
            "Score the test with the grouping that it was exported with."
        )
    program = evaluate_plans(selection, [replace(plan, splits=[Split(train, test)])], progress)[0]

    names = sorted(set(piles.values()), key=natural_order)
    true, classes = sample.labels[test], len(sample.classes)
    sorted_into = np.array([names.index(piles[row]) for row in test])
    matched = match_piles(true, sorted_into, classes, len(names))
    answered = matched[sorted_into]
    return ExpertTest(
        selection,
        weighted_f1(true, answered, classes + 1),
        confusion_matrix(true, answered, classes + 1)[:classes],
        {name: (*sample.classes, None)[code] for name, code in zip(names, matched, strict=True)},
        program,
        {
            plan.examples.items[row].id: (int(a), int(b))
            for row, a, b in zip(test, true, answered, strict=True)
        },
        notes=notes,
    )


def _neutral_name(id: str) -> str:
    """The project alone can tell the object from this, so the folder needs no key."""
    return f"shape-{hashlib.sha256(id.encode()).hexdigest()[:12]}"


def _read_piles(folder: Path, ids: Sequence[str]) -> tuple[dict[int, str], list[str]]:
    if not folder.is_dir():
        raise ShapedeskError(f"{folder} is not a folder. Give the folder in which the test was sorted.")
    rows = {_neutral_name(id): row for row, id in enumerate(ids)}
    piles: dict[int, str] = {}
    loose, unknown = set(), []
    for file in sorted(folder.rglob("shape-*")):
        if not (name := _NEUTRAL_NAME.match(file.name)):
            continue
        row, pile = rows.get(name[0]), file.parent.relative_to(folder).as_posix()
        if row is None:
            unknown.append(file.name)
        elif pile == ".":
            loose.add(row)
        elif piles.setdefault(row, pile) != pile:
            raise ShapedeskError(
                f"{folder}: {file.name} is in both {piles[row]} and {pile}. Remove one of them."
            )
    if not piles:
        raise ShapedeskError(
            f"{folder} has no pictures from this project's expert test in its sub-folders. "
            "Sort them into sub-folders first, and keep their names."
        )
    notes = []
    if unsorted := len(loose - piles.keys()):
        notes.append(f"Not sorted, and so left out of both scores: {count(unsorted, 'picture')}.")
    if unknown:
        notes.append(
            NameList.of(
                "Left out, since they match no object that can be scored",
                unknown,
                "answer left out",
                "answers left out",
            )
        )
    return piles, notes


_FOLDER = Parameter(
    "folder",
    "",
    "The folder in which the test was sorted.",
    unset="Choose the sorted folder…",
    domain=Domain.FOLDER,
    flag="folder",
)

ANALYSIS = Analysis(
    score_expert_test, [ChartView("Matrices", ExpertTest.chart)], [_FOLDER], follows_edits=False
)
