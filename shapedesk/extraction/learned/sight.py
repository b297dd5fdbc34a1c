"""What the model sees in a view: its masks, as shapes in the photograph."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Polygon

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.transparency import on_white
from shapedesk.extraction.contours import Blobs, polygons_of, ring_of
from shapedesk.extraction.field import Field, Grid, Kind
from shapedesk.extraction.learned.network import SIDE, Encoding, installed_network
from shapedesk.extraction.objects import pole_of_inaccessibility
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.recipe import Click, Region, as_path
from shapedesk.extraction.view import View

_LEVELS_PER_LOGIT = 10
_MOST_PARTS = 3
SMALL = 0.125  # of a view's longer side: an object so small has too few of the mask's cells


class Mask(NamedTuple):
    """One reading of a prompt."""

    shape: Polygon
    score: float  # the IoU that the model expects
    stability: float  # the share that stays when the logits are cut at 1 in place of -1 (Kirillov et al.)
    wholeness: float  # 1 if it is clear of the frame, and a third if 3% of its edge runs along that
    cell: float

    @property
    def sureness(self) -> float:
        return self.score * self.stability

    @property
    def region(self) -> Region:
        """The shape in few points, without holes that are too small for the model to be sure of."""
        holes = [hole for hole in self.shape.interiors if Polygon(hole).area > self.cell**2]
        shape = Polygon(self.shape.exterior, holes).simplify(self.cell / 12)
        rings = (ring_of(ring).round(1) for ring in (shape.exterior, *shape.interiors))
        return Region(tuple(map(as_path, rings)), round(self.cell, 2), round(self.sureness, 3))


class Sight:
    """A view that is encoded when first needed. Meanwhile other threads may go on tracing its picture."""

    def __init__(self, view: View) -> None:
        network = installed_network()
        if not network:
            raise ShapedeskError("The model is not installed. Install it, or correct the outline by hand.")
        self.view, self._network = view, network
        self._encoding: Encoding | None = None
        self._lock = threading.Lock()

    def encoding(self) -> Encoding:
        with self._lock:
            if not self._encoding:
                pixels = on_white(self.view.working_copy(4 * SIDE**2)[0])
                self._encoding = self._network.encode(pixels if pixels.ndim == 3 else np.dstack([pixels] * 3))
            return self._encoding

    def masks(self, clicks: Sequence[Click], box: ArrayLike | None = None) -> list[Mask]:
        """The model's readings of some prompts. Each is its part that holds most clicks, or its largest."""
        added = shapely.points(np.reshape([each.position for each in clicks if not each.remove], (-1, 2)))
        return [
            max(
                parts, key=lambda part: (shapely.dwithin(part.shape, added, part.cell).sum(), part.shape.area)
            )
            for logits, score in zip(*self._ask(clicks, box), strict=True)
            if (parts := self._parts(logits, score))
        ]

    def around(self, shape: Polygon) -> list[Mask]:
        """The readings of the box round a rough shape, with a click well inside it."""
        return self.masks([Click(pole_of_inaccessibility(shape))], shape.bounds)

    def gaps(self, clicks: Sequence[Click]) -> list[Mask]:
        """What each reading of some clicks on the backdrop leaves out."""
        readings = zip(*self._ask(clicks, None), strict=True)
        return [part for logits, score in readings for part in self._parts(-logits, score)]

    def _ask(self, clicks: Sequence[Click], box: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
        encoding, (low, high) = self.encoding(), self.view.bounds

        def pixels_at(positions: ArrayLike) -> np.ndarray:
            shares = (np.reshape(positions, (-1, 2)) - (low[0], high[1])) / (high - low) * (1, -1)
            return shares.clip(0, 1) * encoding.shape[::-1] - 0.5

        return self._network.masks(
            encoding,
            pixels_at([click.position for click in clicks]),
            [int(not click.remove) for click in clicks],
            None if box is None else np.sort(pixels_at(box), axis=0).ravel(),
        )

    def _parts(self, logits: np.ndarray, score: float) -> list[Mask]:
        """The largest connected parts of a mask."""
        levels = np.rint(127.5 + _LEVELS_PER_LOGIT * logits).clip(0, 255).astype(np.uint8)
        blobs = Blobs(Field(levels, Grid(0, len(levels)), 127.5, Kind.GREY), 127.5)
        low, high = self.view.bounds
        cell, stability = (high - low) / len(levels), (logits > 1).sum() / max((logits > -1).sum(), 1)
        parts = []
        for index in range(min(len(blobs), _MOST_PARTS)):
            shape = shapely.transform(polygons_of(blobs.polygon(index))[0], lambda at: at * cell + low)
            wholeness = np.exp(-40 * self.view.share_on_frame(shape, cell.max()))
            parts.append(Mask(shape, *map(float, (score, stability, wholeness, np.sqrt((cell**2).mean())))))
        return parts

    def close_up(self, shape: Polygon, small: float = SMALL) -> View | None:
        """A view round a shape, if that is small. Shapes that are much alike share one, and its encoding."""
        box = np.reshape(shape.bounds, (2, 2))
        extent, side = np.ptp(box, axis=0).max(), np.ptp(self.view.bounds, axis=0).max()
        if extent > small * side or side < SIDE / 2:
            return None
        size = 2 ** np.ceil(np.log2(max(extent, 32)))
        return self.view.around([np.rint(box.mean(axis=0) / (size / 2)) * size / 2], size)


def sight_of(picture: Picture, view: View) -> Sight:
    """The sight of a view, which its picture keeps."""
    return picture.cached("sight", view.window, lambda: Sight(view))


def overlap(one: Polygon, other: Polygon) -> float:
    """The intersection over the union."""
    shared = one.intersection(other).area
    return float(shared / (one.area + other.area - shared))
