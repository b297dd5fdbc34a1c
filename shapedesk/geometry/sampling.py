"""A sample of outlines that depends on nothing but their shapes."""

from collections.abc import Sequence

import numpy as np

from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import ArcLengthCurve


def sample_by_shape(outlines: Sequence[Outline], most: int) -> np.ndarray:
    """The positions of some outlines of distinct shapes, as good as drawn at random.

    A hash of the shape picks them, so order, pose and face have no say, and an edit changes at most one.
    """
    distinct, first = np.unique(np.round(list(map(_compactness, outlines)), 12), return_index=True)
    return first[np.sort(np.argsort(distinct * 1e5 % 1)[:most])]


def _compactness(outline: Outline) -> float:
    """At unit length: the mean squared distance from the centroid, with some of the area that it sweeps."""
    curve = ArcLengthCurve.along(outline)
    before, after = curve.path[:-1], curve.path[1:]
    products = before.conj() * after
    moment = np.diff(curve.places) @ (np.abs(before + after) ** 2 - products.real) / 3
    return float(moment + 0.1 * abs(products.imag.sum()))
