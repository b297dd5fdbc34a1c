"""The usual steps of an outline study: harmonic power, shape against size, and discriminant analysis."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shapedesk.analysis.allometry import Regression, regress
from shapedesk.analysis.discriminants import Discriminants, discriminate
from shapedesk.analysis.group_tests import PERMUTATIONS
from shapedesk.analysis.scores import confusion_matrix, row_shares, weighted_f1
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.figures.chart import (
    BLUES,
    FAINT,
    INK,
    MUTED,
    Axis,
    Cells,
    Chart,
    Dots,
    Layer,
    Lines,
    Span,
    Spot,
    Table,
)
from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.figures.plots import counted_along, heat_map, scatter
from shapedesk.figures.sheets import Panel, plate
from shapedesk.geometry.resample import path_of
from shapedesk.methods.registry import Settings
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.workflows.exploring.colouring import cloud_of, numbers_in
from shapedesk.workflows.exploring.differences import SIGNIFICANT, caveats
from shapedesk.workflows.exploring.members import (
    MOST_MEASURED,
    classed,
    counted,
    drawn,
    enough,
    p_text,
    sample,
    sentences,
    styles_of,
)
from shapedesk.workflows.exploring.space import ShapeSpace, shape_space
from shapedesk.workflows.exploring.tables import centroid_size, fourier_coefficients, object_rows
from shapedesk.workflows.groups import column_values
from shapedesk.workflows.object_table import unit_of

_HARMONICS = 32
_REBUILT = (1, 2, 3, 4, 6, 8, 12, 20, 32)
_POWER_LEVELS = (95, 99, 99.9)
_VARIANCE_KEPT = 0.99
_UNSCALED = ("px", "raw")
_NO_SCALE = (
    "These objects have no scale. Unless all were recorded at the same one, this says nothing of their real "
    "sizes: give them a scale, or take the sizes from the catalogue."
)


@dataclass(frozen=True, eq=False)
class Harmonics:
    """Power is counted from the second harmonic, since the first, a plain ellipse, would drown the rest."""

    totals: np.ndarray  # [object, harmonic]: the percentage of the power that the harmonics so far hold
    example: Item
    coefficients: np.ndarray  # the example's

    def needed(self, percent: float) -> int:
        """How many harmonics hold this much of the power, for the median object."""
        return int(np.searchsorted(np.median(self.totals, axis=0), percent - 1e-9)) + 1

    def chart(self) -> Chart:
        numbers = np.arange(1, self.totals.shape[1] + 1)
        bands = np.percentile(self.totals, [5, 50, 95], axis=0)
        low, median, high = (np.column_stack([numbers, each])[1:] for each in bands)
        needs = ", ".join(f"{self.needed(level)} harmonics hold {level}%" for level in _POWER_LEVELS)
        layers: list[Layer] = [
            Lines([np.array([(0, 100), (len(numbers) + 1, 100)])], FAINT, dashed=True),
            Lines([np.r_[low, high[::-1]]], COLOURS[0], 0, 0.2),
            Lines([median], COLOURS[0], 1.5),
            Dots(median, NO_CLASS._replace(colour=COLOURS[0])),
        ]

        def probe(x: float, y: float) -> Spot | None:
            if not 1 <= (at := round(x)) <= len(numbers):
                return None
            return Spot(
                f"{count(at, 'harmonic')}: {bands[1, at - 1]:.1f}%\n{self.example.id}",
                shapes=[self._rebuilt(at)],
            )

        return Chart(
            "harmonic power",
            layers,
            (0.5, len(numbers) + 0.5, max(low[0, 1] - 3, 0), 102),
            (counted_along("Harmonics", len(numbers)), Axis("Power so far (%)")),
            caption=f"For the median of {count(len(self.totals), 'object')}, {needs} of the power of "
            f"{len(numbers)}. The band holds nine in ten. The power of the first, an ellipse, is left out.",
            numbers=lambda: (
                ["harmonics", "percentile_5", "median", "percentile_95"],
                zip(numbers.tolist(), *bands, strict=True),
            ),
            probe=probe,
        )

    def rebuilt_chart(self) -> Chart:
        """One object, drawn from ever more harmonics."""
        steps = [at for at in _REBUILT if at <= len(self.coefficients)]
        panels = [Panel(self._rebuilt(at), COLOURS[0], count(at, "harmonic")) for at in steps]
        whole = Panel(
            drawn(self.example.outline), MUTED, "The outline", spot=Spot(self.example.id, [self.example.id])
        )
        return replace(
            plate("harmonics", [*panels, whole]),
            caption=f"{self.example.id}, drawn from ever more harmonics.",
            numbers=lambda: (
                ["harmonic", *"ABCD"],
                ([at, *row] for at, row in enumerate(self.coefficients, 1)),
            ),
        )

    def _rebuilt(self, harmonics: int) -> np.ndarray:
        from shapedesk.methods.fourier import outline_from

        return path_of(outline_from(self.coefficients[:harmonics], 300), True)


@dataclass(frozen=True, eq=False)
class Allometry:
    space: ShapeSpace
    ids: Sequence[str]
    sizes: np.ndarray
    measure: str  # what the sizes are
    fit: Regression
    note: str

    @property
    def verdict(self) -> str:
        words = "changes" if self.fit.p < SIGNIFICANT else "does not clearly change"
        return (
            f"Shape {words} with size, which accounts for {self.fit.r_squared:.1%} of the variation "
            f"({self.space.method}, {count(len(self.ids), 'object')}, {p_text(self.fit.p)})."
        )

    def chart(self, project: Project, colour_by: str | None = None, marks: str = "dots") -> Chart:
        xy = np.column_stack([np.log(self.sizes), self.fit.scores])
        titles = [f"Natural logarithm of {self.measure}", "Shape (regression score)"]
        chart = scatter(
            "shape against size", xy, cloud_of(project, self.ids, colour_by, marks), titles, False
        )
        ends = np.array([xy[:, 0].min(), xy[:, 0].max()])
        line = np.column_stack([ends, (ends - xy[:, 0].mean()) * np.linalg.norm(self.fit.slope)])

        def probe(x: float, y: float) -> Spot:
            size = np.exp(np.clip(x, *ends))
            expected = self.space.shape_at(self.fit.shape_at(size).tolist())
            return expected._replace(text=f"Expected at a size of {size:.3g}")

        return replace(
            chart,
            layers=[*chart.layers, Lines([line], INK, 1.5)],
            caption=sentences(self.note, self.verdict),
            numbers=lambda: object_rows(project, self.ids, ["regression_score"], xy[:, 1:]),
            probe=probe,
        )


@dataclass(frozen=True, eq=False)
class DiscriminantAnalysis:
    method: str
    components: int
    ids: Sequence[str]
    classes: Sequence[str]
    codes: np.ndarray
    found: Discriminants
    note: str

    @property
    def confusion(self) -> np.ndarray:
        return confusion_matrix(self.codes, self.found.predicted, len(self.classes))

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.codes == self.found.predicted))

    @property
    def verdict(self) -> str:
        f1 = weighted_f1(self.codes, self.found.predicted, len(self.classes))
        objects, axes = count(len(self.ids), "object"), count(self.components, "axis", "axes")
        return (
            f"Left out one at a time, {self.accuracy:.1%} of {objects} are put in their own class (weighted "
            f"F1 {f1:.3f}) by linear discriminants on {axes} of {self.method}. Always guessing the "
            f"commonest class gets {np.bincount(self.codes).max() / len(self.ids):.1%}."
        )

    def chart(self, project: Project, marks: str = "dots", hulls: bool = True) -> Chart:
        """With one axis, as for two classes, the objects are spread upwards only so that each can be seen."""
        titles = [f"LD{at + 1} ({share:.1%})" for at, share in enumerate(self.found.shares[:2])]
        xy, is_flat = self.found.scores[:, :2], len(titles) < 2
        if is_flat:
            xy = np.column_stack([xy, np.arange(len(xy)) * 0.618 % 1])
        cloud = cloud_of(project, self.ids, None, marks, hulls and not is_flat)
        chart = scatter("discriminants", xy, cloud, [*titles, "Spread out to be seen"], not is_flat)
        caption = "The map is fitted to these classes, so it parts them better than it would new objects."
        return replace(chart, caption=sentences(self.verdict, caption, self.note), numbers=self.table)

    def confusion_chart(self, project: Project) -> Chart:
        confusion, styles = self.confusion, styles_of(project)

        def spot(given: int, said: int) -> Spot:
            rows = np.flatnonzero((self.codes == given) & (self.found.predicted == said)).tolist()
            text = f"{self.classes[given]}\n{len(rows):,} taken for {self.classes[said]}"
            return Spot(text, [self.ids[at] for at in rows])

        cells = Cells(100 * row_shares(confusion), "% of the given class", (0, 100), BLUES[::-1])
        spans = [Span(at, at + 1, name, styles[name].colour) for at, name in enumerate(self.classes)]
        titles = ("Predicted class", "Given class")
        rows = [[name, *row] for name, row in zip(self.classes, confusion.tolist(), strict=True)]
        return replace(
            heat_map("discriminant errors", cells, spans, spot, lambda *at: str(confusion[at] or ""), titles),
            caption=sentences(self.verdict, self.note),
            numbers=lambda: (["class", *(f"as {name}" for name in self.classes)], rows),
        )

    def table(self) -> Table:
        axes = [f"LD{at + 1}" for at in range(len(self.found.shares))]
        parts = zip(self.ids, self.codes, self.found.predicted, self.found.scores, strict=True)
        rows = ([id, self.classes[given], self.classes[said], *row] for id, given, said, row in parts)
        return ["id", "class", "predicted", *axes], rows


def harmonic_power(
    project: Project,
    example: str | None = None,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
) -> Harmonics:
    """How many harmonics the outlines need. `example` is the id of an object to rebuild from them."""
    items = sample(enough(project, counted(project), 1, "Harmonic power"), MOST_MEASURED)
    parameters = {"harmonics": _HARMONICS, **(parameters or {})}
    if parameters["harmonics"] < 2:
        raise ShapedeskError("Harmonic power needs at least 2 harmonics.")
    from shapedesk.methods import fourier

    shares = fourier.harmonic_power(fourier_coefficients(project, items, parameters, progress)[:, 1:])
    shown = project.item(example) if example else items[0]
    coefficients = fourier_coefficients(project, [shown], parameters, progress)[0]
    return Harmonics(100 * np.pad(shares, ((0, 0), (1, 0))).cumsum(axis=1), shown, coefficients)


def allometry(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    size_column: str | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
) -> Allometry:
    """Shape against centroid size, or against the numbers in a column of the catalogue."""
    items = enough(project, counted(project), 3, "Shape against size")
    if size_column:
        cells = column_values(project, size_column)
        numbers = numbers_in(cells.values())
        known = {item.id: numbers.get(cells[item.id] or "", 0) for item in items}
        measure, lack, doubt = size_column, f"a positive number for {size_column}", ""
    else:
        # Sizes in different units cannot be compared, so the commonest is taken, and a real one if possible.
        units = Counter(map(unit_of, items))
        unit = max(units, key=lambda unit: (units[unit] >= 3, unit not in _UNSCALED, units[unit]))
        known = {item.id: centroid_size(item) for item in items if unit_of(item) == unit}
        measure, lack, doubt = f"centroid size ({unit})", f"a size in {unit}", _NO_SCALE * (unit in _UNSCALED)
    alike = [item for item in items if known.get(item.id, 0) > 0]
    sizes = np.array([known[item.id] for item in alike])
    if len(alike) < 3 or np.ptp(np.log(sizes)) < 1e-6:
        raise ShapedeskError(
            f"This needs three objects of different sizes, each with {lack}. "
            "Give objects a scale, or take their sizes from a column of numbers."
        )
    space = shape_space(project, method, parameters, progress)
    progress.begin("Testing shape against size")
    left_out = len(items) - len(alike)
    note = sentences(doubt, f"Left out: {count(left_out, 'object')} without {lack}." * bool(left_out))
    fit = regress(space.scores_of(alike), sizes, permutations, seed, progress)
    return Allometry(space, [item.id for item in alike], sizes, measure, fit, note)


def discriminant_analysis(
    project: Project,
    method: str | None = None,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
) -> DiscriminantAnalysis:
    """On the axes of shape space that hold 99% of the variation, but no more than the objects can support."""
    items = classed(project, "Discriminant analysis", members=2)
    classes = list(dict.fromkeys(str(item.label) for item in items))
    codes = np.array([classes.index(str(item.label)) for item in items])
    space = shape_space(project, method, parameters, progress)
    wanted = int(np.searchsorted(space.shares.cumsum(), _VARIANCE_KEPT)) + 1
    kept = min(wanted, max((len(items) - len(classes)) // 3, 1))
    found = discriminate(space.scores_of(items)[:, :kept], codes)
    ids = [item.id for item in items]
    return DiscriminantAnalysis(space.method, kept, ids, classes, codes, found, caveats(project, classes))
