"""How an object's scale carries over when its photograph or its coordinates are replaced."""

import numpy as np

from shapedesk.project.item import Item

_TOLERANCE = 0.02  # between two tracings of one object


def magnification(old: Item, new: Item) -> float | None:
    """How many of the new pixels make one of the old, or None if the two outlines do not show that.

    It is 1 for a picture that was cropped or retouched, and the ratio of the sizes for one that was resized.
    """
    with np.errstate(all="ignore"):
        ratios = _extent(new) / _extent(old)
    if old.photo and new.photo:
        resized = max(new.photo.width, new.photo.height) / max(old.photo.width, old.photo.height)
    else:
        resized = float(ratios.mean()) if abs(ratios.mean() - 1) > _TOLERANCE / 2 else 1.0
    misfit, factor = min((np.abs(ratios / factor - 1).max(), factor) for factor in (1.0, resized))
    return factor if misfit < _TOLERANCE else None


def _extent(item: Item) -> np.ndarray:
    return np.ptp(item.overlay if item.traced_from else item.as_read.points, axis=0)
