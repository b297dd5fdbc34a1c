"""Find a vessel's handles."""

from collections.abc import Sequence

import numpy as np

from shapedesk.extraction.recipe import Bridge
from shapedesk.geometry.axes import Axis


def find_bridges(ring: np.ndarray, holes: Sequence[np.ndarray], axis: Axis) -> list[Bridge]:
    return []
