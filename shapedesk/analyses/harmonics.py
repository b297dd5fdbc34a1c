"""How many elliptic Fourier harmonics the outlines need."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from shapedesk.analyses.framework.declaration import Analysis, ChartView
from shapedesk.analyses.framework.result import Result
from shapedesk.analyses.framework.sampling import MOST_MEASURED, sample_by_class
from shapedesk.analyses.framework.selection import Selection, StudyOptions, select
from shapedesk.analyses.framework.shapes import Purpose, as_shape
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parameters import Domain, Parameter
from shapedesk.core.progress import QUIET, Progress
from shapedesk.core.wording import count
from shapedesk.figures.chart import Chart, Spot
from shapedesk.figures.layers import FAINT, MUTED, Axis, Dots, Layer, Lines
from shapedesk.figures.palette import COLOURS, NO_CLASS
from shapedesk.figures.plots import counted_along
from shapedesk.figures.sheets import Panel, drawn, plate
from shapedesk.geometry.resample import path_of
from shapedesk.methods.registry import Settings
from shapedesk.project.item import Item
from shapedesk.project.project import Project

_HARMONICS = 32
_REBUILT = (1, 2, 3, 4, 6, 8, 12, 20, 32)
_POWER_LEVELS = (95, 99, 99.9)


@dataclass(frozen=True, eq=False)
class Harmonics(Result):
    """Power is counted from the second harmonic, since the first, a plain ellipse, would drown the rest."""

    depends = ()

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

        chart = Chart(
            "harmonic power",
            layers,
            (0.5, len(numbers) + 0.5, max(low[0, 1] - 3, 0), 102),
            (counted_along("Harmonics", len(numbers)), Axis("Power so far (%)")),
            probe=probe,
        )
        return self.captioned(
            chart,
            lambda: (
                ["harmonics", "percentile_5", "median", "percentile_95"],
                zip(numbers.tolist(), *bands, strict=True),
            ),
            f"For the median of {count(len(self.totals), 'object')}, {needs} of the power of {len(numbers)}.",
            "The band holds nine in ten. The power of the first, an ellipse, is left out.",
        )

    def rebuilt_chart(self) -> Chart:
        """One object, drawn from ever more harmonics."""
        steps = [at for at in _REBUILT if at <= len(self.coefficients)]
        panels = [Panel(self._rebuilt(at), COLOURS[0], count(at, "harmonic")) for at in steps]
        whole = Panel(
            drawn(self.example.outline), MUTED, "The outline", spot=Spot(self.example.id, [self.example.id])
        )
        return self.captioned(
            plate("harmonics", [*panels, whole]),
            lambda: (["harmonic", *"ABCD"], ([at, *row] for at, row in enumerate(self.coefficients, 1))),
            f"{self.example.id}, drawn from ever more harmonics.",
        )

    def _rebuilt(self, harmonics: int) -> np.ndarray:
        from shapedesk.methods.fourier import outline_from

        return path_of(outline_from(self.coefficients[:harmonics], 300), True)


def harmonic_power(
    project: Project,
    example: str | None = None,
    parameters: Settings | None = None,
    progress: Progress = QUIET,
    **study: Unpack[StudyOptions],
) -> Harmonics:
    """Find how much of the outlines' power each elliptic Fourier harmonic holds.

    Parameters
    ----------
    project
        An open project.
    example
        The id of an object to rebuild from its harmonics.
    parameters
        Those of the method fourier, with 32 harmonics by default.
    progress
        Reports on the work, and cancels it.
    **study
        Which objects, classes and blocks: see `StudyOptions`.

    Returns
    -------
    Harmonics
        With the cumulative `totals` [object, harmonic], and `needed(percent)`.
    """
    from shapedesk.methods import fourier

    selection = select(project, None, parameters, purpose=Purpose.DESCRIBE, **study)
    items = sample_by_class(selection.enough(selection.counted(), 1, "Harmonic power"), MOST_MEASURED)
    found = fourier_coefficients(selection, items, progress, harmonics=_HARMONICS)
    if found.shape[1] < 2:
        raise ShapedeskError("Harmonic power needs at least 2 harmonics.")
    totals = 100 * np.pad(fourier.harmonic_power(found[:, 1:]), ((0, 0), (1, 0))).cumsum(axis=1)
    shown = as_shape(project.item(example), selection.shape) if example else items[0]
    return Harmonics(
        selection, totals, shown, fourier_coefficients(selection, [shown], progress, harmonics=_HARMONICS)[0]
    )


def fourier_coefficients(
    selection: Selection, items: Sequence[Item], progress: Progress, **defaults: int
) -> np.ndarray:
    from shapedesk.methods.fourier import coefficients

    settings = selection.settings_for("fourier", items, **defaults)
    progress.begin("Aligning outlines")
    return coefficients([item.outline for item in items], settings, progress)


ANALYSIS = Analysis(
    harmonic_power,
    [ChartView("Power", Harmonics.chart), ChartView("Rebuilt", Harmonics.rebuilt_chart, "rebuilt")],
    [
        Parameter(
            "example", "Select an object to see it rebuilt.", "The object to rebuild.", domain=Domain.OBJECT
        )
    ],
    compares=False,
)
