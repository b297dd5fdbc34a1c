"""What an embedding method returns: a vector for each outline, and perhaps a way back to shapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import QUIET, Progress
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.procrustes import Alignment
from shapedesk.geometry.start import as_points
from shapedesk.methods.registry import Settings, rotates
from shapedesk.methods.waiting import patiently

_CHUNK = 32


@dataclass(frozen=True)
class Components:
    """Principal components, largest first.

    scikit-learn's `PCA` takes 1.3 s to import and twice as long to fit.
    """

    mean: np.ndarray
    axes: np.ndarray  # [component, feature]
    variances: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray) -> "Components":
        mean = features.mean(axis=0)
        centred = features - mean
        few = len(centred) < centred.shape[1]
        squares, vectors = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
        real = np.flatnonzero(squares > max(1e-12 * squares[-1], 1e-20))[::-1]
        squares, axes = squares[real], vectors[:, real].T
        if few:
            axes = axes @ centred / np.sqrt(squares)[:, None]
        # An axis could point either way. This choice keeps plots from flipping between runs.
        axes = axes * np.where(axes @ np.sqrt(np.arange(1, len(mean) + 1)) < 0, -1, 1)[:, None]
        return cls(mean, axes, squares / max(len(features) - 1, 1))

    @property
    def shares(self) -> np.ndarray:
        return self.variances / self.variances.sum()

    def holding(self, share: float) -> int:
        """How many components it takes to hold this share of the variance."""
        return min(int(np.searchsorted(self.shares.cumsum(), share)) + 1, len(self.variances))

    def scores(self, features: np.ndarray, count: int | None = None) -> np.ndarray:
        return (features - self.mean) @ self.axes[:count].T

    def features(self, scores: np.ndarray) -> np.ndarray:
        """The features that have these scores on the first few components."""
        scores = np.asarray(scores, float)[: len(self.axes)]
        return self.mean + scores @ self.axes[: len(scores)]


@dataclass(frozen=True)
class Space:
    """A method fitted to some outlines. The distance is the Euclidean distance between vectors."""

    features: np.ndarray  # a row for each outline that the space was fitted to
    describe: Callable[[Sequence[Outline], Progress], np.ndarray]
    draw: Callable[[np.ndarray], np.ndarray] | None = None  # one row of features to (n, 2) points
    variance: float | None = None  # if given, the vectors are the component scores that hold this share

    @cached_property
    def components(self) -> Components:
        return Components.of(self.features)

    @cached_property
    def vectors(self) -> np.ndarray:
        return self._reduced(self.features)

    @cached_property
    def scores(self) -> np.ndarray:
        """The fitted outlines on every principal component."""
        return self.components.scores(self.features)

    def project(self, outlines: Sequence[Outline], progress: Progress = QUIET) -> np.ndarray:
        """The vectors of other outlines."""
        return self._reduced(self.describe(outlines, progress)) if outlines else self.vectors[:0]

    def shape_at(self, scores: np.ndarray) -> np.ndarray:
        """The (n, 2) points of the shape with these scores on the first few components."""
        if self.draw is None:
            raise ShapedeskError("This method has no way back from its numbers to a shape.")
        return self.draw(self.components.features(scores))

    def _reduced(self, features: np.ndarray) -> np.ndarray:
        if self.variance is None:
            return features
        return self.components.scores(features, self.components.holding(self.variance))


def rows_by(
    describe: Callable[[Sequence[Outline]], np.ndarray], outlines: Sequence[Outline], progress: Progress
) -> np.ndarray:
    """A row for each outline. They are described a few at a time, on all cores."""
    chunks = (outlines[first : first + _CHUNK] for first in range(0, len(outlines), _CHUNK))
    return np.concatenate(list(in_parallel(describe, chunks, progress)))


def laid_over_mean(
    outlines: Sequence[Outline], settings: Settings, progress: Progress
) -> tuple[Alignment, np.ndarray]:
    return Alignment.of(outlines, settings["points"], rotates(settings), settings["mirror"], progress)


def aligned_space(
    outlines: Sequence[Outline],
    settings: Settings,
    progress: Progress,
    features_of: Callable[[np.ndarray, bool], np.ndarray],
    curve_of: Callable[[np.ndarray], np.ndarray] | None = None,
) -> Space:
    """The space of `features_of(curves, closed)`, taken once the outlines are laid over their mean."""
    alignment, aligned = laid_over_mean(outlines, settings, progress)

    def in_chunks(curves: np.ndarray, progress: Progress) -> np.ndarray:
        rows = []
        for first in range(0, len(curves), _CHUNK):
            progress.check()
            rows.append(features_of(curves[first : first + _CHUNK], alignment.closed))
        return np.concatenate(rows)

    def draw(features: np.ndarray) -> np.ndarray:
        assert curve_of
        return as_points(alignment.as_given(curve_of(features)))

    space = Space(
        in_chunks(aligned, progress),
        lambda others, progress: in_chunks(alignment.aligned(others, progress), progress),
        draw if curve_of else None,
        settings.get("variance"),
    )
    patiently(lambda: space.vectors, progress)
    return space
