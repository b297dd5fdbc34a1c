"""Divide a blob at its necks, by a watershed of its distance transform, and measure each neck."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import contourpy
import numpy as np
from scipy import ndimage
from shapely import Polygon

from shapedesk.core.transparency import on_white
from shapedesk.extraction.contours import Blobs, polygons_of
from shapedesk.extraction.field import Grid, Kind, blurred, downscale
from shapedesk.extraction.picture import Picture

_RADIUS = 20  # cells, to which the thickest place of a blob is shrunk. Teeth and grain vanish at that size
_MAX_CELLS = 1_500_000
_MARGIN = 6  # cells round a blob
_LEAST_RADIUS = 0.12  # of the thickest place. Anything thinner is a stalk, a handle or a tooth
_POCKET = 0.25  # of a blob's usual difference from the backdrop, under which the backdrop shows through
_STAIN = 6  # objects in area, beyond which most of a blob at the frame is no object
_CREVICE = 0.7  # of the lightness on both sides, under which a thin line may be the shadow between two things
_SEAM = 0.2  # of the blob's difference from the backdrop, by which the colour changes across a seam
_WIDEST, _WIDEST_SEAM = 0.6, 0.8  # waists beyond which there is no neck


class Neck(NamedTuple):
    """Where two pieces meet."""

    waist: float  # its length over the lesser of their widths in that direction
    has_seam: bool  # a dark line, a gap or a change of colour runs along it
    is_stalk: bool  # it stays narrow for some way, as a stem does and no contact


class Piece(NamedTuple):
    """The measures by which a piece, or a whole blob, is compared with others."""

    area: float
    solidity: float

    @classmethod
    def of(cls, shape: Polygon) -> "Piece":
        return cls(shape.area, shape.area / shape.convex_hull.area)


class Division:
    """A blob in numbered pieces, with the necks between them. Pieces can be merged again.

    Given the `radius` of the objects that are sought, the blob is taken for a stain or a strip on which they
    lie: whatever has its usual colour, or is much thinner than they are, is left out.
    """

    def __init__(self, picture: Picture, blobs: Blobs, index: int, radius: float | None = None) -> None:
        step = round(blobs.field.grid.step)
        solid = self._look(picture, blobs, index, step, radius)
        thickest = radius or ndimage.distance_transform_cdt(np.pad(solid, 1), "taxicab").max() * step / 1.2
        suitable = max(1, round(thickest / _RADIUS), int(step * np.sqrt(solid.size / _MAX_CELLS)))
        if suitable != step:
            solid = self._look(picture, blobs, index, suitable, radius)
        lightness = self._colours.mean(axis=2)
        crevices = (lightness < _CREVICE * ndimage.grey_closing(lightness, 5)) & (self._contrast < np.inf)
        if radius:
            reach = 0.4 * radius / self._grid.step
            cores = ndimage.distance_transform_edt(np.pad(solid, 1))[1:-1, 1:-1] > reach
            solid = solid & (ndimage.distance_transform_edt(~cores) <= reach + 1) & cores.any()
        self._labels = _basins(solid, crevices)
        self._cells = {
            label: np.column_stack([columns, rows])
            for label, (rows, columns) in ndimage.value_indices(self._labels, ignore_value=0).items()
        }
        self._contacts = _contacts(self._labels)
        self.necks: dict[int, dict[int, Neck]] = {label: {} for label in self._cells}
        for label in self._cells:
            self._measure(label, [other for other in self._contacts[label] if other > label])
        self.merge(lambda _a, _b, neck: neck.waist > (_WIDEST_SEAM if neck.has_seam else _WIDEST))

    def merge(self, are_one: Callable[[int, int, Neck], bool]) -> None:
        """Merge the neighbours that are one, from the widest neck down. The larger keeps its number."""
        queue = [(-neck.waist, a, b) for a, necks in self.necks.items() for b, neck in necks.items() if a < b]
        heapq.heapify(queue)
        while queue:
            waist, a, b = heapq.heappop(queue)
            neck = self.necks.get(a, {}).get(b)
            if neck and neck.waist == -waist and are_one(a, b, neck):
                kept, gone = sorted((a, b), key=lambda label: -len(self._cells[label]))
                self._absorb(kept, gone)
                for other, neck in self.necks[kept].items():
                    heapq.heappush(queue, (-neck.waist, kept, other))

    def area(self, label: int) -> float:
        return len(self._cells[label]) * self._grid.step**2

    def shape(self, label: int) -> Polygon:
        """A piece, without holes."""
        window = self._window(label)
        return self._traced(self._labels[window] == label, window)

    def share(self, label: int) -> Polygon:
        """A piece with the backdrop beside it, so that a lower threshold still has room."""
        window = self._window(label)
        own = self._labels[window] == label
        others = ndimage.distance_transform_edt(own | (self._labels[window] == 0))
        near = ndimage.distance_transform_edt(~own)
        # The blob's pockets belong to nobody, and a gap between two pieces is left between their shares.
        beside = (near < _MARGIN / 2) & (3 * near < others) & ((near < 2) | ~self._mask[window])
        return self._traced(own | beside, window).simplify(0.3 * self._grid.step)

    def _look(
        self, picture: Picture, blobs: Blobs, index: int, step: int, radius: float | None
    ) -> np.ndarray:
        """Take the blob's mask and colours on a grid of this step. Returns the mask without its pockets."""
        self._grid, self._mask, self._colours = _close_up(picture, blobs, index, step)
        self.whole_area, self._contrast = self._mask.sum() * step**2, np.inf
        if blobs.field.kind not in (Kind.PHOTOGRAPH, Kind.GREY) or self._mask.all() or not self._mask.any():
            return self._mask
        unlike = self._difference_from(~self._mask)
        self._contrast = max(float(np.median(unlike[self._mask])), 1)
        if radius and self.whole_area > _STAIN * np.pi * radius**2:
            unlike = np.minimum(unlike, self._difference_from(self._mask))
        return self._mask & (unlike > _POCKET * self._contrast)

    def _difference_from(self, cells: np.ndarray) -> np.ndarray:
        """How far each cell's colour is from the usual colour of these."""
        return np.linalg.norm(self._colours - np.median(self._colours[cells], axis=0), axis=2)

    def _window(self, label: int) -> tuple[slice, slice]:
        cells = self._cells[label]
        (left, top), (right, bottom) = (cells.min(axis=0) - _MARGIN).clip(0), cells.max(axis=0) + _MARGIN
        return slice(top, bottom + 1), slice(left, right + 1)

    def _traced(self, mask: np.ndarray, window: tuple[slice, slice]) -> Polygon:
        heights = np.pad(mask, 2).astype(float)
        lines = contourpy.contour_generator(z=heights + 3 * blurred(heights), line_type="Separate").lines(1.7)
        grid = self._grid.window(window[0].start - 2, window[1].start - 2)
        return polygons_of(Polygon(grid.positions(max(map(np.asarray, lines), key=len))))[0]

    def _absorb(self, kept: int, gone: int) -> None:
        columns, rows = self._cells[gone].T
        self._labels[rows, columns] = kept
        self._cells[kept] = np.concatenate([self._cells[kept], self._cells.pop(gone)])
        del self.necks[gone]
        for other, points in self._contacts.pop(gone).items():
            del self._contacts[other][gone], self.necks[other][gone]
            if other != kept:
                both = np.concatenate([points, self._contacts[kept].get(other, points[:0])])
                self._contacts[kept][other] = self._contacts[other][kept] = both
        self._measure(kept, self._contacts[kept])

    def _measure(self, label: int, others: Iterable[int]) -> None:
        for other in others:
            points, pair = self._contacts[label][other], (self._cells[label], self._cells[other])
            along = _direction(points, *pair)
            places = points @ along
            length = np.ptp(places) + 1
            waist = length / min(np.ptp(cells @ along) + 1 for cells in pair)
            middle = points[np.argsort(places)[len(points) // 4 : len(points) - len(points) // 4]]
            is_stalk = any(_stays_narrow(cells - points.mean(axis=0), along, length) for cells in pair)
            neck = Neck(waist, self._is_seam(middle, along), is_stalk)
            self.necks[label][other] = self.necks[other][label] = neck

    def _is_seam(self, points: np.ndarray, along: np.ndarray) -> bool:
        across = np.arange(-5, 6)[:, None, None] * (along[::-1] * (1, -1))
        columns, rows = np.rint(points + across).astype(int).clip(0, np.subtract(self._mask.shape, 1)[::-1]).T
        colours = self._colours[rows, columns]
        return bool(np.median(np.linalg.norm(np.ptp(colours, axis=1), axis=1)) > _SEAM * self._contrast)


def _close_up(picture: Picture, blobs: Blobs, index: int, step: int) -> tuple[Grid, np.ndarray, np.ndarray]:
    """A grid of this step round a blob, and its mask and colours there."""
    own, coarse = blobs.mask(index)
    margin = _MARGIN * step
    left, bottom, right, top = np.rint(blobs.bounds[index] + [-margin, -margin, margin, margin]).astype(int)
    left, top = max(left, 0), min(top, picture.height)
    pixels = picture.pixels[picture.height - top : picture.height - max(bottom, 0), left:right]
    colours = np.atleast_3d(on_white(downscale(pixels, step))).astype(np.float32)
    grid, zoom = Grid(left, top, step), step / coarse.step
    corner = coarse.cells(grid.positions(np.zeros(2)))[::-1]
    shares = ndimage.affine_transform(
        own.astype(np.float32), [zoom, zoom], corner, colours.shape[:2], order=1, mode="grid-constant"
    )
    return grid, shares > 0.5, colours


def _basins(solid: np.ndarray, crevices: np.ndarray) -> np.ndarray:
    """A label for each thick place of a mask, spread over all of it."""
    from skimage.segmentation import watershed

    depth = blurred(ndimage.distance_transform_edt(np.pad(solid & ~crevices, 1))[1:-1, 1:-1])
    peaks = (depth == ndimage.maximum_filter(depth, 7)) & (depth > max(2, _LEAST_RADIUS * depth.max()))
    markers = ndimage.label(ndimage.binary_dilation(peaks, iterations=2) & solid)[0]
    return watershed(-depth, markers, mask=solid)


def _contacts(labels: np.ndarray) -> dict[int, dict[int, np.ndarray]]:
    """For each two labels that meet, the columns and rows at which they do."""
    points = defaultdict(list)
    for first, second, half in (
        (labels[:-1], labels[1:], (0, 0.5)),
        (labels[:, :-1], labels[:, 1:], (0.5, 0)),
    ):
        rows, columns = np.nonzero((first != second) & (first > 0) & (second > 0))
        pairs = np.sort([first[rows, columns], second[rows, columns]], axis=0).T.tolist()
        for (a, b), point in zip(pairs, np.column_stack([columns, rows]) + half, strict=True):
            points[a, b].append(point)
    contacts: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
    for (a, b), found in points.items():
        contacts[a][b] = contacts[b][a] = np.array(found)
    return contacts


def _stays_narrow(cells: np.ndarray, along: np.ndarray, length: float) -> bool:
    """Whether a piece, placed about the middle of a contact, is little wider than that some way from it."""
    is_there = abs(abs(cells @ (along[::-1] * (1, -1))) - max(length / 3, 2.5)) <= 0.5
    return bool((is_there & (abs(cells @ along) < 2 * length)).sum() < 1.25 * length)


def _direction(points: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The unit vector along a contact. One too short to tell lies square to the line between the pieces."""
    if len(points) > 4:
        return np.linalg.eigh(np.cov(points.T))[1][:, 1]
    x, y = first.mean(axis=0) - second.mean(axis=0)
    angle = np.arctan2(y, x)
    return np.array([-np.sin(angle), np.cos(angle)])
