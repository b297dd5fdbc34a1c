"""Every method and its parameters. Importing this loads none of the mathematics."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.parameters import Parameter, resolve
from shapedesk.geometry.pose import USUAL, Pose

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Method:
    """A way to measure the distance between outlines.

    The module of an embedding has `fit(outlines, settings, progress)`, which returns a `Space`.
    That of a pairwise method has `prepare(outline, settings)`, which returns a `Curve`, and
    `between(curves, first, second, settings)`, the distances of the pairs with those indices.
    If it uses kernels, its `warm_up()` compiles them.
    """

    name: str
    title: str
    summary: str
    module: str
    parameters: tuple[Parameter, ...]
    term: str  # what a paper calls its distances
    definition: str  # which follows the term in a methods paragraph, with the settings by name in braces
    embedding: bool = False
    takes_open: bool = True
    mixes_open_and_closed: bool = False
    rotates: bool = True  # unless the project is upright, or the user says otherwise
    version: int = 8  # raise it when the distances change, so that cached ones are not used

    @property
    def code(self) -> ModuleType:
        return import_module(f"shapedesk.methods.{self.module}")

    def parameters_in(self, pose: Pose) -> list[Parameter]:
        """The parameters, with the defaults that they have in a collection that lies so."""
        return [
            replace(each, default=pose.either_face) if each == MIRROR else each for each in self.parameters
        ]

    def settings(self, parameters: Settings | None = None, pose: Pose = USUAL) -> dict[str, Any]:
        """Every parameter with its checked value, and `rotation` settled as on or off."""
        values = resolve(self.parameters_in(pose), parameters or {}, self.name)
        if values.get("rotation") == "auto":
            values["rotation"] = "on" if self.rotates and not pose.upright else "off"
        return values

    @property
    def is_fitted(self) -> bool:
        """Whether its distances depend on the collection, from which it takes a mean or prototypes."""
        return self.embedding and ROTATION in self.parameters

    def check_kinds(self, examples: Mapping[bool, str]) -> None:
        """Refuse what the method cannot take, given a closed (True) or open (False) outline by name."""
        if False in examples and not self.takes_open:
            raise ShapedeskError(
                f"{self.name} cannot take open curves, and {examples[False]} is open. Use srvf-open."
            )
        if len(examples) > 1 and not self.mixes_open_and_closed:
            raise ShapedeskError(
                f"{self.name} cannot compare open curves with closed ones, and {examples[False]} is open "
                f"while {examples[True]} is closed. Use srvf-open."
            )


def rotates(settings: Settings) -> bool:
    return settings["rotation"] == "on"


def uses_fdasrsf(settings: Settings) -> bool:
    return settings.get("engine", "fast") != "fast"


POINTS = Parameter(
    "points", "Points", "How many equally spaced points stand for an outline.", 100, (16, 1000)
)
ROTATION = Parameter(
    "rotation",
    "Rotation",
    "Whether outlines are turned to fit. With auto they are, except in an upright project and by srvf-open.",
    "auto",
    choices=("auto", "on", "off"),
)
MIRROR = Parameter(
    "mirror",
    "Mirror images match",
    "Count an outline and its mirror image as one shape. It is on where either face may be up.",
    False,
)
VARIANCE = Parameter(
    "variance", "Variance kept", "The share of the variance that the kept components hold.", 0.999, (0.5, 1.0)
)
ENGINE = Parameter(
    "engine",
    "Engine",
    "The fdasrsf library is the published reference, and thousands of times slower.",
    "fast",
    choices=("fast", "fdasrsf"),
)
SEARCH = Parameter(
    "search",
    "Start points",
    "Try the most promising start points, or every one, which is much slower.",
    "promising",
    choices=("promising", "every"),
)

AUTO = "auto"  # in place of a method: whatever suits the analysis and the outlines
AUTO_TITLE = "Automatic"
SLOW_METHODS = ("lddmm",)  # which run only where they are named
# Tangent principal components, and the elastic method at whose mean they are taken.
TANGENTS = {"tangent-closed": "srvf-closed", "tangent-open": "srvf-open"}

_METHODS = (
    Method(
        "srvf-closed",
        "Elastic, any start point (SRVF closed)",
        "How much bending and stretching turns one outline into the other, wherever the match begins.",
        "elastic.srvf_closed",
        (POINTS, ROTATION, MIRROR, SEARCH, replace(ENGINE, choices=(*ENGINE.choices, "path-straightening"))),
        "closed-curve elastic distances",
        "are the angles between square-root velocity functions of {points} equally spaced points, minimised "
        "over reparametrisation and starting point (Srivastava et al. 2011)",
        takes_open=False,
    ),
    Method(
        "srvf-open",
        "Elastic, fixed start and end (SRVF open)",
        "How much bending and stretching turns one outline into the other, from their tops or landmarks.",
        "elastic.srvf_open",
        (POINTS, ROTATION, MIRROR, ENGINE),
        "open-curve elastic distances",
        "are the angles between square-root velocity functions of {points} equally spaced points, minimised "
        "over reparametrisation with the ends held fixed (Srivastava et al. 2011)",
        mixes_open_and_closed=True,
        rotates=False,
    ),
    Method(
        "eigenshapes",
        "Main ways of varying (eigenshapes)",
        "Principal components of the points, after every outline is laid over the collection's mean.",
        "eigenshapes",
        (POINTS, ROTATION, MIRROR, VARIANCE),
        "eigenshape distances",
        "are Euclidean distances between the principal component scores of {points} equally spaced points "
        "after Procrustes alignment, on the components that hold {variance:.1%} of the variance "
        "(Lohmann 1983)",
        embedding=True,
    ),
    Method(
        "currents",
        "Flow along the edge (geometric currents)",
        "Where the edge runs and in which direction, with no need to match points.",
        "currents",
        (
            replace(POINTS, default=200),
            ROTATION,
            MIRROR,
            Parameter("mesh", "Mesh size", "How many cells span each side of the square mesh.", 24, (4, 48)),
            Parameter(
                "order", "Sobolev order", "Higher orders discount fine detail more steeply.", 2, (1, 4)
            ),
            Parameter(
                "scale", "Scale", "The size of detail that is blurred, in outline radii.", 0.2, (0.0, 4.0)
            ),
        ),
        "distances between geometric currents",
        "compare aligned outlines of {points} points on a mesh of {mesh} by {mesh} cells, in a Sobolev norm "
        "of order {order} with a length scale of {scale:g} radii (Benn et al. 2017)",
        embedding=True,
    ),
    Method(
        "lddmm",
        "Warping the whole plane (LDDMM)",
        "The effort of a smooth deformation of the plane that carries one outline onto the other.",
        "lddmm.distance",
        (
            replace(POINTS, default=40, bounds=(8, 200)),
            ROTATION,
            MIRROR,
            Parameter("width", "Kernel width", "How far a push is felt, in outline radii.", 0.35, (0.1, 3.0)),
            Parameter(
                "tolerance",
                "Tolerance",
                "The miss that is put up with, in outline radii.",
                0.1,
                (0.01, 1.0),
            ),
            Parameter("steps", "Time steps", "How many steps the deformation is taken in.", 20, (2, 100)),
        ),
        "diffeomorphic distances",
        "come from large deformation diffeomorphic metric mapping of {points} points in {steps} time steps, "
        "with a kernel width of {width:g} and a tolerance of {tolerance:g} radii (Marsland and Shardlow "
        "2017)",
    ),
    Method(
        "procrustes",
        "Rigid overlay (Procrustes)",
        "The gap that is left when one outline is laid over the other as well as it can be, without bending.",
        "procrustes",
        (POINTS, ROTATION, MIRROR),
        "Procrustes distances",
        "are the residuals of the best rigid superposition of {points} equally spaced points (Kendall 1984)",
    ),
    Method(
        "fourier",
        "Sum of ellipses (elliptic Fourier)",
        "The outline as a sum of ever finer ellipses, as in Momocs and SHAPE.",
        "fourier",
        (
            replace(POINTS, default=200),
            ROTATION,
            MIRROR,
            Parameter("harmonics", "Harmonics", "How many ellipses describe an outline.", 20, (1, 100)),
        ),
        "elliptic Fourier distances",
        "are Euclidean distances between the coefficients of {harmonics} harmonics of {points} points after "
        "Procrustes alignment (Kuhl and Giardina 1982)",
        embedding=True,
        takes_open=False,
    ),
    Method(
        "curvature",
        "Corners, teeth and lobes (curvature)",
        "How sharply the edge turns, from fine teeth to whole lobes, wherever on the outline they are.",
        "curvature",
        (
            replace(POINTS, default=1024, bounds=(64, 4096)),
            MIRROR,
            Parameter("scales", "Scales", "At how many sizes of detail the turning is measured.", 7, (1, 12)),
        ),
        "curvature distances",
        "compare the distributions of the turning angle along outlines of {points} points, at {scales} "
        "scales",
        embedding=True,
        mixes_open_and_closed=True,
    ),
    Method(
        "contour-fragments",
        "Pieces of the edge (contour fragments)",
        "Which pieces of edge an outline has, from a single tooth to half of the whole, wherever they are.",
        "contour_fragments",
        (
            replace(POINTS, default=1024, bounds=(64, 4096)),
            ROTATION,
            MIRROR,
            Parameter(
                "prototypes", "Prototypes", "How many pieces of each length are looked for.", 160, (8, 1000)
            ),
        ),
        "contour fragment distances",
        "compare how closely outlines of {points} points hold each of {prototypes} prototype pieces at seven "
        "lengths, from 1/128 to half of the perimeter (after Wang et al. 2014)",
        embedding=True,
        mixes_open_and_closed=True,
    ),
    Method(
        "silhouette",
        "Overlap of silhouettes (pixel PCA)",
        "Principal components of small aligned pictures of the filled outlines.",
        "silhouette",
        (
            replace(POINTS, default=200),
            ROTATION,
            MIRROR,
            Parameter("pixels", "Picture size", "How many pixels span each side of a picture.", 32, (8, 64)),
            replace(VARIANCE, default=0.99),
        ),
        "silhouette distances",
        "are Euclidean distances between the principal component scores of aligned, filled images of "
        "{pixels} by {pixels} pixels, on the components that hold {variance:.1%} of the variance "
        "(Van Hecke 2011)",
        embedding=True,
        takes_open=False,
    ),
)
METHODS = {method.name: method for method in _METHODS}


class MorphPath(NamedTuple):
    title: str
    method: str  # whose parameters it takes, and whose distance it reports


PATHS = {
    "elastic-closed": MorphPath("Elastic, any start point (SRVF closed)", "srvf-closed"),
    "elastic-open": MorphPath("Elastic, fixed start and end (SRVF open)", "srvf-open"),
    "straightening": MorphPath("Path straightening (fdasrsf, slow)", "srvf-closed"),
    "lddmm": MorphPath("Warping the whole plane (LDDMM)", "lddmm"),
    "linear": MorphPath("Straight lines between points (linear)", "procrustes"),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise WrongCall(f"There is no method called {name}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]
