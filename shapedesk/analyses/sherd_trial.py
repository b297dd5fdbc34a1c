"""How far sherds can be trusted: the study's own whole objects are broken, and their pieces classified."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from shapedesk.analyses.answers import caution
from shapedesk.analyses.framework.declaration import SEED, Analysis, ChartView
from shapedesk.analyses.framework.result import Listing, Result
from shapedesk.analyses.framework.rim_cut import RIM
from shapedesk.analyses.framework.sampling import sample_by_class
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.analyses.learning.examples import gather
from shapedesk.analyses.learning.fragments import FragmentPredictor
from shapedesk.analyses.learning.prediction import CONFIDENT, LIKELIEST, Prediction
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count, listed, natural_order, sentences
from shapedesk.figures.chart import Chart, Spot
from shapedesk.figures.layers import INK, Axis, Key, Layer, Lines, Span, Words
from shapedesk.figures.palette import NO_CLASS
from shapedesk.figures.plots import Confusion, confusion_chart
from shapedesk.geometry.sherds import cut
from shapedesk.geometry.snapping import snap_off
from shapedesk.project.item import Item, Part
from shapedesk.project.project import Project
from shapedesk.statistics.scores import confusion_matrix

# From and to, as shares of the way along the wall from the lip to the axis.
SHERDS = {
    "rim-10": ("Rim, 10%", 0, 0.1),
    "rim-15": ("Rim, 15%", 0, 0.15),
    "rim-25": ("Rim, 25%", 0, 0.25),
    "rim-40": ("Rim, 40%", 0, 0.4),
    "wall": ("Wall, 40%", 0.15, 0.55),
    "base": ("Base, 50%", 0.5, 1),
}
SNAPS = {f"lost-{lost}": (f"{lost}% lost", lost / 100) for lost in (20, 35, 50)}  # of the area
_TILT, _RADIUS_ERROR = 3, 0.05  # the most by which a sherd is misdrawn: in degrees, and as a share
_BARS = {
    LIKELIEST: ("Among the first five", "#c5dde8"),
    3: ("Among the first three", "#7db8d5"),
    1: ("Right first", "#2b73ae"),
}
BROKEN = Parameter(
    "broken", "Objects to break", "A larger collection is sampled.", 200, (2, 10_000), folded=True
)
PIECE = Parameter(
    "piece", "Piece", "Whose confusion matrix is drawn.", unset="All together", domain=Domain.RESULT
)


class PieceScore(NamedTuple):
    """The answers for one kind of piece."""

    title: str
    sources: Sequence[Item]  # the whole object that each came from
    predictions: Sequence[Prediction]

    def are_among(self, first: int) -> np.ndarray:
        pairs = zip(self.sources, self.predictions, strict=True)
        return np.array([item.label in dict(each.likeliest[:first]) for item, each in pairs])

    def among(self, first: int) -> float:
        """The share whose true class is among the first so many."""
        return float(self.are_among(first).mean())

    @property
    def are_confident(self) -> np.ndarray:
        """Those that would be accepted in bulk."""
        return np.array([each.confidence >= CONFIDENT and not caution(each) for each in self.predictions])

    @property
    def confident_right(self) -> float | None:
        return float(self.are_among(1)[self.are_confident].mean()) if self.are_confident.any() else None

    @property
    def baseline(self) -> float:
        """The share that always guessing the commonest class gets right."""
        labels = [str(item.label) for item in self.sources]
        return float(np.unique(labels, return_counts=True)[1].max() / len(labels))

    @property
    def figures(self) -> dict[str, float | None]:
        return {
            "first": self.among(1),
            "among_3": self.among(3),
            "among_5": self.among(LIKELIEST),
            "confident": float(self.are_confident.mean()),
            "confident_right": self.confident_right,
            "baseline": self.baseline,
        }

    @property
    def spot(self) -> Spot:
        """The objects whose piece was named wrongly."""
        pairs = zip(self.sources, self.predictions, strict=True)
        wrong = {item.id: f"As {each.label}" for item, each in pairs if each.label != item.label}
        return Spot(
            f"{self.title}\n{len(wrong):,} of {len(self.sources):,} wrong", list(wrong), details=wrong
        )


@dataclass(frozen=True, eq=False)
class SherdTrial(Result):
    depends = (*Result.depends, "section", "scale", "unit")

    pieces: Mapping[str, PieceScore]
    seed: int

    @property
    def overall(self) -> PieceScore:
        scores = self.pieces.values()
        sources = [item for each in scores for item in each.sources]
        return PieceScore("All pieces", sources, [said for each in scores for said in each.predictions])

    @property
    def are_sherds(self) -> bool:
        return not self.pieces.keys().isdisjoint(SHERDS)

    @property
    def headline(self) -> str:
        return f"{self.overall.among(1):.0%}"

    @property
    def summary(self) -> str:
        score, right = self.overall, self.overall.confident_right
        finding = (
            f"The first class is right for {score.among(1):.0%} of the pieces, and one of the first three "
            f"for {score.among(3):.0%}. Always guessing the commonest class scores {score.baseline:.0%}."
        )
        sure = f"have a confidence of {CONFIDENT:.0%} or more"
        return f"{finding}\n" + sentences(
            f"{score.are_confident.mean():.0%} {sure}, and {right:.0%} of those are right."
            if right is not None
            else f"None {sure}.",
            f"{count(len(score.sources), 'piece')} of {count(self._broken, 'object')}, each classified "
            "without the object that it came from.",
        )

    @property
    def listings(self) -> Sequence[Listing]:
        scores = list(self.pieces.values())
        rows = [
            [each.title, *("" if share is None else f"{share:4.0%}" for share in each.figures.values())]
            for each in scores
        ]
        header = ("Piece", "First", "In 3", "In 5", "Sure", "Right if sure", "Guess")
        return [Listing("Each piece", header, rows, lambda at: scores[at].spot)]

    @property
    def choices(self) -> Mapping[str, Mapping[str, str]]:
        return {PIECE.name: {name: each.title for name, each in self.pieces.items()}}

    def chart(self) -> Chart:
        """A bar for each kind of piece."""
        scores, layers = list(self.pieces.values()), list[Layer]()
        bar = np.array([(0, 0.22), (1, 0.22), (1, 0.78), (0, 0.78), (0, 0.22)])
        for first, (_, colour) in _BARS.items():
            bars = [bar * (100 * each.among(first), 1) + (0, at) for at, each in enumerate(scores)]
            layers.append(Lines(bars, colour, 0, 1))
        guesses = [
            np.array([(100 * each.baseline, at + end) for end in (0.1, 0.9)])
            for at, each in enumerate(scores)
        ]
        layers.append(Lines(guesses, INK, 1.5, dashed=True))
        layers += [
            Words(101, at + 0.5, f"{each.among(1):.0%}", 9, centred=False) for at, each in enumerate(scores)
        ]
        names = [Span(at, at + 1, each.title) for at, each in enumerate(scores)]
        chart = Chart(
            "pieces named rightly",
            layers,
            (0, 110, len(scores), 0),
            (Axis("% of the pieces"), Axis("", names)),
            legend=[
                Key(name, NO_CLASS._replace(colour=colour, marker="s", symbol="s"))
                for name, colour in reversed(_BARS.values())
            ],
            probe=lambda x, y: scores[int(y)].spot if 0 <= y < len(scores) else None,
        )
        header = ["piece", "pieces", *scores[0].figures]
        return self.captioned(
            chart,
            lambda: (header, [[each.title, len(each.sources), *each.figures.values()] for each in scores]),
            "A sherd's size is its share of the wall from the lip to the axis." * self.are_sherds,
            "The dashes show always guessing the commonest class.",
        )

    def matrix_chart(self, piece: str | None = None) -> Chart:
        """The confusion matrix of one kind of piece, or of all."""
        piece = replace(PIECE, choices=tuple(self.pieces)).checked(piece)
        score = self.pieces[piece] if piece else self.overall
        named = {*(str(item.label) for item in score.sources), *(each.label for each in score.predictions)}
        classes = sorted(named, key=natural_order)
        codes = {name: at for at, name in enumerate(classes)}
        true = np.array([codes[str(item.label)] for item in score.sources])
        said = np.array([codes[each.label] for each in score.predictions])
        counts = confusion_matrix(true, said, len(classes))

        def objects_in(given: int, predicted: int) -> dict[str, str]:
            ids = Counter(
                score.sources[at].id for at in np.flatnonzero((true == given) & (said == predicted)).tolist()
            )
            return {id: count(times, "piece") for id, times in ids.most_common()}

        matrix, sizes = Confusion(score.title, counts, objects_in, noun="piece"), counts.sum(axis=1).tolist()
        rows = [[name, size, *row] for name, size, row in zip(classes, sizes, counts.tolist(), strict=True)]
        return self.captioned(
            confusion_chart(classes, sizes, [matrix], self.selection.styles),
            lambda: (["class", "pieces", *(f"as {name}" for name in classes)], rows),
            f"{score.title}. A row shows what the n pieces of one class were taken for.",
        )

    @property
    def methods_text(self) -> str:
        unit, classes = self.selection.study.group_by, {item.label for item in self.overall.sources}
        spans = [f"{100 * start:g} to {end:.0%}" for _, start, end in SHERDS.values()]
        shares = [f"{share:.0%}" for _, share in SNAPS.values()]
        return sentences(
            f"To test the classification of fragments, {count(self._broken, 'whole object')} in "
            f"{len(classes)} classes were broken virtually (seed {self.seed}).",
            f"Sherds were cut from each section at {listed(spans)} of the way along the wall from the lip "
            f"to the axis. Rims and walls were then misdrawn at random, by up to {_TILT} degrees of stance "
            f"and {_RADIUS_ERROR:.0%} of radius."
            if self.are_sherds
            else f"A jagged crack in a random direction took {listed(shares)} of each outline's area, "
            "and the break was then found automatically.",
            "Each piece was matched to the corresponding part of the classed objects, leaving out its own "
            f"object{f' and all others of its {unit}' * bool(unit)}, and was classified by kernel ridge "
            "regression on those parts. The score is the share of pieces whose class came first.",
        )

    def as_dict(self) -> dict[str, Any]:
        """Everything, in types that JSON has."""
        return {
            **self.overall.figures,
            "pieces": {
                name: {"count": len(each.sources), **each.figures} for name, each in self.pieces.items()
            },
            "objects": self._broken,
            "seed": self.seed,
            "study": self.selection.description,
            "notes": list(self.notes),
        }

    @property
    def _broken(self) -> int:
        return len({item.id for item in self.overall.sources})


def sherd_trial(
    project: Project,
    *,
    broken: int = 200,
    seed: int = 0,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> SherdTrial:
    """Break the whole objects that have a class, and classify each piece without its own object.

    Sections give rims of four sizes, a wall and a base. Other outlines have a part snapped off.

    Parameters
    ----------
    project
        An open project.
    broken
        The most objects to break. All are learnt from.
    seed
        It decides how each piece is misdrawn, or where it is snapped.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    SherdTrial
        With a score for each kind of piece in `pieces`, and for all of them in `overall`.
    """
    selection, seed = select(project, purpose=Purpose.DESCRIBE, **study), SEED.checked(seed)
    if selection.shape == RIM:  # in which every rim counts as whole
        selection = select(project, purpose=Purpose.DESCRIBE, study=selection, shape="section")
    examples = gather(selection, scoring=True)
    wholes = selection.one_per_specimen(examples.items)
    drawn = [item for item in wholes if item.section and item.section.part == "whole"]
    closed = [item for item in wholes if item.outline.closed and not item.section]
    usable = selection.enough(drawn or closed, 2, "Breaking whole sections or closed outlines")
    chosen, random = sample_by_class(usable, BROKEN.checked(broken)), np.random.default_rng(seed)
    progress.begin("Breaking the objects", len(chosen))
    fragments = list[tuple[str, Item]]()
    for item in chosen:
        fragments += _sherds(item, random) if drawn else _snapped(item, random)
        progress.advance()
    predictions = FragmentPredictor(selection).predict([each for _, each in fragments], progress)
    answered = [(*fragment, each) for fragment, each in zip(fragments, predictions, strict=True) if each]
    pieces = {
        name: PieceScore(title, *zip(*own, strict=True))
        for name, (title, *_) in (SHERDS if drawn else SNAPS).items()
        if (own := [(selection.items[item.id], each) for kind, item, each in answered if kind == name])
    }
    if not pieces:
        raise ShapedeskError(f"{selection.place} has too few objects for their pieces to be compared.")
    notes = (
        *examples.notes,
        f"This is a sample of {len(chosen):,} of the {len(usable):,} objects, taken from the classes in turn."
        * (len(chosen) < len(usable)),
        f"Not broken, having no section: {count(len(closed), 'object')}." * bool(drawn and closed),
        f"Not scored, having too little to be compared with: {count(lost, 'piece')}."
        if (lost := len(fragments) - len(answered))
        else "",
    )
    return SherdTrial(selection, pieces, seed, notes=notes)


def _sherds(whole: Item, random: np.random.Generator) -> Iterator[tuple[str, Item]]:
    """Each keeps its vessel's id and class, by which the vessel's block is held out."""
    assert whole.section
    for name, (_, start, end) in SHERDS.items():
        tilt, error = random.uniform(-1, 1, 2) * (_TILT, _RADIUS_ERROR)
        section = cut(whole.section, start, end, tilt, 1 + error)
        yield (
            name,
            replace(
                whole, outline=section.outline, section=section, silhouette=None, part=Part(section.part)
            ),
        )


def _snapped(whole: Item, random: np.random.Generator) -> Iterator[tuple[str, Item]]:
    for name, (_, share) in SNAPS.items():
        outline = snap_off(whole.outline, share, random, jagged=True).outline
        yield name, replace(whole, outline=outline, part=Part.FRAGMENT, recipe="")


def _has_both(selection: Selection) -> bool:
    """Whether there are fragments to trust, and whole objects with a class to break."""
    items = selection.items.values()
    return any(item.fragment for item in items) and any(item.whole and item.label for item in items)


ANALYSIS = Analysis(
    sherd_trial,
    [
        ChartView("By part and size", SherdTrial.chart, in_report=True),
        ChartView("Confusion matrix", SherdTrial.matrix_chart, "matrix", [PIECE]),
    ],
    [BROKEN, SEED],
    section="How far sherds can be trusted",
    suits_report=_has_both,
    follows_edits=False,
    compares=False,
    as_json=SherdTrial.as_dict,
)
