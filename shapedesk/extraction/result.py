"""What an extraction gives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shapedesk.extraction.recipe import Bridge
from shapedesk.geometry.axes import Side, SymmetryAxis
from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.section import Section

POOR_QUALITY = 0.6  # an outline below this is poor


@dataclass(frozen=True, eq=False)
class Extraction:
    """The finished outline, and what an editor draws over the photograph.

    All but the outlines and the section is in the photograph's coordinates. Curves are (n, 2) arrays.
    """

    outline: Outline  # straightened, mirrored, flipped and turned, with its landmarks
    quality: float  # 0 to 1
    reasons: tuple[str, ...]
    transform: np.ndarray  # 3 x 3, from the photograph to `outline`
    traced: np.ndarray  # the contour before any hand work or bridge
    contour: np.ndarray  # the contour after them, not yet mirrored
    holes: tuple[np.ndarray, ...] = ()  # a bridge may end on one
    bridges: tuple[Bridge, ...] = ()  # those in force, automatic and the user's
    bridge_curves: tuple[np.ndarray, ...] = ()  # the spline of each of `bridges`
    removed: tuple[np.ndarray, ...] = ()  # rings round what bridges and cuts took away
    axis: SymmetryAxis | None = None  # for a vessel
    side: Side | None = None  # the side that was mirrored: left, right or mean
    mirrored: np.ndarray | None = None  # the half that is a reflection, from foot to rim
    section: Section | None = None  # in the coordinates of `outline`, as is the next
    silhouette: Outline | None = None  # a vessel's own two sides with its handles. A section's, if it has any
    frame: tuple[float, ...] = ()  # left, bottom, right and top of a section's whole drawing

    def to_photo(self, points: ArrayLike) -> np.ndarray:
        """Convert points from the outline's coordinates to the photograph's."""
        return transformed(points, np.linalg.inv(self.transform))

    @property
    def overlay(self) -> np.ndarray:
        """The finished outline laid back over the photograph."""
        return self.to_photo(self.outline.points)
