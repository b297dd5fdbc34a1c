"""The backdrop of a photograph: where it is plainly seen, and what it would look like behind the object."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from shapedesk.extraction.field import blurred, frame_of

_CELL = 6  # pixels to a side of each cell in which the backdrop's colour is kept


@dataclass(frozen=True, eq=False)
class Backdrop:
    seen: np.ndarray  # which pixels are backdrop beyond doubt
    colours: np.ndarray  # (3, rows, columns), coarse, and carried on behind the object
    grain: float  # its usual slope, in levels a pixel

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        cells = (np.array([rows, columns]) + 0.5) / _CELL - 0.5
        return np.array(
            [ndimage.map_coordinates(each, cells, order=1, mode="nearest") for each in self.colours]
        )

    def everywhere(self) -> np.ndarray:
        height, width = self.seen.shape
        box = (0, 0, width / _CELL, height / _CELL)
        images = [Image.fromarray(each) for each in self.colours]
        return np.array([each.resize((width, height), Image.Resampling.BILINEAR, box) for each in images])


def find_backdrop(colours: np.ndarray, slopes: np.ndarray) -> Backdrop:
    """Flood inwards from the corners over whatever changes gently.

    That takes in gradients, vignettes and soft shadows, and stops at any edge. Calm patches elsewhere on the
    frame count too if they match, since an object that nears the frame cuts the backdrop into pockets.
    """
    busy = blurred(_means(slopes, 2))
    depth = max(1, min(busy.shape) // 40)
    grain = float(np.quantile(frame_of(busy, depth), 0.5))
    calm = ndimage.minimum_filter(busy < 1.7 * grain + 0.55, 3)
    labels, count = ndimage.label(calm)
    ends = (slice(2 * depth), slice(-2 * depth, None))
    corners = [np.bincount(labels[rows, columns].ravel(), minlength=2) for rows in ends for columns in ends]
    chosen = np.zeros(count + 2, bool)
    chosen[[corner[1:].argmax() + 1 for corner in corners if corner[1:].any()]] = True
    halved = np.array([_means(each, 2) for each in colours])
    seen = chosen[labels]
    if not seen.any():
        seen = np.pad(np.zeros(np.maximum(np.array(busy.shape) - 2, 0), bool), 1, constant_values=True)
        seen = seen[: busy.shape[0], : busy.shape[1]]
    backdrop = Backdrop(seen, _carried_on(halved, seen), grain)

    on_frame = frame_of(labels, depth)
    rows, columns = (
        frame_of(index, depth) for index in np.broadcast_arrays(*np.indices(busy.shape, sparse=True))
    )
    found, expected = halved[:, rows, columns], backdrop.at(2 * rows, 2 * columns)
    alike = (np.abs(found[0] - expected[0]) < 0.2 * expected[0] + 6) & (tint(found, expected) < 6)
    chosen |= np.bincount(on_frame, alike, count + 2) > np.maximum(
        0.7 * np.bincount(on_frame, None, count + 2), 8
    )
    chosen[0] = False
    seen = seen | chosen[labels]
    whole = seen.repeat(2, axis=0).repeat(2, axis=1)[: slopes.shape[0], : slopes.shape[1]]
    return Backdrop(whole, _carried_on(halved, seen), grain)


def tint(colours: np.ndarray, backdrop: np.ndarray) -> np.ndarray:
    """How far colours are in hue from the backdrop under any shadow."""
    shade = np.minimum((colours[0] + 4) / (backdrop[0] + 4), 1)
    return np.hypot(*(colours[1:] - backdrop[1:] * shade))


def _means(values: np.ndarray, factor: int) -> np.ndarray:
    return np.asarray(Image.fromarray(values).reduce(factor))


def _carried_on(halved: np.ndarray, seen: np.ndarray) -> np.ndarray:
    weights = seen.astype(np.float32)
    sums = [_means(each * weights, _CELL // 2) for each in halved]
    return _filled(np.array(sums), _means(weights, _CELL // 2))


def _filled(sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted values with their gaps filled from ever coarser copies (push and pull)."""
    if weights.size == 1:
        return sums / max(weights.item(), 1e-12)
    coarse = _filled(np.array([_means(each, 2) for each in sums]), _means(weights, 2))
    guess = [Image.fromarray(each).resize(weights.shape[::-1], Image.Resampling.BILINEAR) for each in coarse]
    trust = np.minimum(4 * weights, 1)
    return trust * sums / np.maximum(weights, 1e-12) + (1 - trust) * np.array(guess)
