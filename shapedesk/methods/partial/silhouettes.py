"""Match the intact arcs of a snapped silhouette to whole outlines."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from shapedesk.geometry.breaks import Proposal
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.start import ArcLengthCurve
from shapedesk.methods.partial.arc_descriptions import describe_arcs
from shapedesk.methods.partial.arc_search import POINTS, best_layouts, cut, lanes_of, refine
from shapedesk.methods.partial.pieces import Pieces, are_many, promising

_SOUGHT, _REFINED, _DESCRIBED = 16, 24, 256  # points on the intact arcs
_MARGIN = 0.004  # of the outline is left off beside a break, whose corner is never sharp in a picture
_GAPS = np.linspace(0.15, 0.85, 5)  # the share of what is lost that lies in the first of two breaks
_LEAST_KEPT, _MOST_KEPT, _LENGTHS = 0.35, 0.97, 12  # shares of the whole outline
_JUDGES, _BEST_JUDGES = 256, 3  # a proposed break is tried on so many references, and judged by the best few
# In log odds, for the log of the misfit and of the intact share. The less is compared, the better it fits.
_MISFIT_WEIGHT, _INTACT_WEIGHT = 8.0, 13.0

_Rows = np.ndarray | slice


class _Arcs:
    """A fragment's intact arcs. A position `along` them is as for `arc_search.refine`."""

    def __init__(self, curve: ArcLengthCurve, proposal: Proposal) -> None:
        self._curve, ends = curve, np.array(proposal.intact)
        margins = np.minimum(_MARGIN, np.diff(ends) / 4) * curve.outline.closed
        self._ends = (ends + margins * [1, -1]).ravel()
        self.lengths, self.has_direction = np.diff(self._ends)[::2], curve.outline.closed

    def along(self, count: int) -> np.ndarray:
        """The positions of so many evenly spaced points."""
        bounds = np.r_[0, self.lengths.cumsum()]
        places = np.interp((np.arange(count) + 0.5) / count * bounds[-1], bounds, np.arange(len(bounds)))
        return places + places // 1

    def at(self, along: np.ndarray) -> np.ndarray:
        return self._curve.at(np.interp(along, np.arange(len(self._ends)), self._ends))

    def sampled(self, count: int, mirrored: bool, backwards: bool) -> tuple[np.ndarray, np.ndarray]:
        """So many points as a centred shape of unit size, and how far along they are."""
        along = self.along(count)
        shape = _standardised(self.at(along))[2]
        return -shape.conj() if mirrored else shape, len(self._ends) - 1 - along if backwards else along

    def layouts(self) -> np.ndarray:
        """Ways to lay the arcs on a ring, as the offsets of their ends from the first."""
        kept = np.linspace(_LEAST_KEPT, _MOST_KEPT, _LENGTHS)
        if len(self.lengths) == 1:
            return POINTS * np.outer(kept, [0, 1])
        first = self.lengths[0] / self.lengths.sum()
        rows = [
            (0, first * k, first * k + gap * (1 - k), k + gap * (1 - k))
            for k, gap in product(kept[:-1:2], _GAPS)
        ]
        return POINTS * np.array(rows)


class _Fit(NamedTuple):
    """By reference."""

    misfits: np.ndarray
    ends: np.ndarray
    mirrored: np.ndarray
    reversed: np.ndarray  # whether the fragment's points run against the reference's


class Silhouettes:
    """Whole outlines, made ready to be matched. `scales` are in one unit, if every outline has one."""

    def __init__(
        self,
        outlines: Sequence[Outline],
        scales: Sequence[float] | None = None,
        rotate: bool = True,
        mirror: bool = False,
    ) -> None:
        self._rotate, self._mirror = rotate, mirror
        self._scales = None if scales is None else np.array(scales)
        self._is_closed = np.array([outline.closed for outline in outlines], bool)
        self._rings = np.empty((len(outlines), POINTS), np.complex64)
        self._centres, self._lengths = np.empty(len(outlines), complex), np.empty(len(outlines))
        for row, curve in enumerate(map(ArcLengthCurve.along, outlines)):
            self._rings[row] = curve.at(
                curve.start(rotate) + np.arange(POINTS) / (POINTS - (not curve.outline.closed))
            )
            self._centres[row], self._lengths[row] = curve.centre, curve.length
        self._lanes = lanes_of(self._rings)

    def likeliest(self, fragment: Outline, proposals: Sequence[Proposal], allowed: np.ndarray) -> Proposal:
        """The proposal that is likeliest, given how it lets a fragment fit the `allowed` rows."""
        curve, judges = ArcLengthCurve.along(fragment), allowed[:: -(-len(allowed) // _JUDGES)]

        def log_odds(proposal: Proposal) -> float:
            arcs = _Arcs(curve, proposal)
            misfit = np.sort(self._fit(arcs, judges).misfits)[:_BEST_JUDGES].mean() + 0.005
            return (
                proposal.log_odds
                - _MISFIT_WEIGHT * np.log(misfit)
                + _INTACT_WEIGHT * np.log(arcs.lengths.sum())
            )

        return max(proposals, key=log_odds) if len(proposals) > 1 else proposals[0]

    def pieces(self, fragment: Outline, proposal: Proposal, scale: float | None = None) -> Pieces:
        """The piece of each reference that fits what is intact of a fragment."""
        curve = ArcLengthCurve.along(fragment)
        arcs = _Arcs(curve, proposal)
        rows = self._shortlist(arcs)
        fit = self._fit(arcs, rows)
        along = arcs.along(_DESCRIBED)
        own, pieces = arcs.at(along), self._cut(fit, rows, along)
        (own_centre, own_size, shape), (centres, sizes, shapes) = _standardised(own), _standardised(pieces)
        turns = np.exp(1j * np.angle(shapes @ shape.conj()) * self._rotate)
        aligned = np.vstack([shapes * turns.conj()[:, None], shape], dtype=np.complex64)
        true_sizes = None
        if scale and self._scales is not None:
            true_sizes = np.r_[sizes * (self._lengths * self._scales)[rows], own_size * curve.length * scale]
        described = describe_arcs(aligned, along // 2, true_sizes)
        # The fit alone overlooks teeth and retouch, so it would leave the true class off a shortlist.
        distances = np.cbrt(fit.misfits * np.square(described[:-1] - described[-1]).mean(axis=1))
        factors = turns * sizes / (own_size * curve.length)
        shifts = centres - factors * (own_centre * curve.length + curve.centre)
        is_guessed = proposal.breaks and not proposal.is_placed
        known = {
            "the edge outside the proposed break" if is_guessed else "the intact edge": True,
            "stance": not self._rotate,
            "true size": true_sizes is not None,
        }
        used = tuple(name for name, holds in known.items() if holds)
        count = len(self._rings)
        every = np.full(count, np.inf), np.zeros((count, 3, 3))
        every[0][rows], every[1][rows] = distances, self._placements(factors, shifts, fit, rows)
        descriptions = np.full((count + 1, described.shape[1]), np.nan, np.float32)
        descriptions[:-1][rows], descriptions[-1] = described[:-1], described[-1]
        return Pieces(*every, [descriptions], used, proposal.breaks)

    def _placements(self, factors: np.ndarray, shifts: np.ndarray, fit: _Fit, rows: _Rows) -> np.ndarray:
        """Matrices to the references' coordinates, from the complex similarities on to their cut pieces."""
        maps = np.column_stack([factors, 1j * factors, shifts])
        maps = np.where(fit.mirrored[:, None], -maps.conj(), maps) * self._lengths[rows, None]
        maps[:, 2] += self._centres[rows]
        return np.stack([maps.real, maps.imag, np.broadcast_to([0, 0, 1], maps.shape)], axis=1)

    def _shortlist(self, arcs: _Arcs) -> _Rows:
        """The references that are worth fitting, by a rough search."""
        every = slice(None)
        if not are_many(len(self._rings)):
            return every
        fits = [
            np.where(barred, -np.inf, self._laid(arcs, every, arcs.layouts()[::2], *way)[1])
            for way, barred in self._ways_round(arcs, every)
        ]
        return promising(-np.max(fits, axis=0))

    def _ways_round(self, arcs: _Arcs, rows: _Rows) -> Iterator[tuple[tuple[bool, bool], np.ndarray]]:
        """Mirrored or not, and backwards or not, with the rows that cannot lie so.

        Only an open curve has no known direction.
        """
        has_direction = self._is_closed[rows] & arcs.has_direction
        for mirrored, backwards in product((False, True)[: 1 + self._mirror], (False, True)):
            if not (barred := has_direction & (mirrored != backwards)).all():
                yield (mirrored, backwards), barred

    def _fit(self, arcs: _Arcs, rows: _Rows) -> _Fit:
        """The best of the ways round that the arcs may lie."""
        fits = []
        for way, barred in self._ways_round(arcs, rows):
            ends, _ = self._laid(arcs, rows, arcs.layouts(), *way)
            shape, along = arcs.sampled(_REFINED, *way)
            misfits = refine(self._rings[rows], self._is_closed[rows], shape, along, ends, self._rotate)
            fits.append(
                _Fit(np.where(barred, np.inf, misfits), ends, *(np.full(len(ends), each) for each in way))
            )
        best = np.argmin([fit.misfits for fit in fits], axis=0)
        return _Fit(*(np.array(each)[best, np.arange(len(best))] for each in zip(*fits, strict=True)))

    def _laid(
        self, arcs: _Arcs, rows: _Rows, layouts: np.ndarray, mirrored: bool, backwards: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the arcs in the best of these layouts on each ring, and how well that fits."""
        layouts = layouts[:, -1:] - layouts[:, ::-1] if backwards else layouts
        shape, along = arcs.sampled(_SOUGHT, mirrored, backwards)
        offsets = layouts @ np.maximum(1 - np.abs(along - np.arange(layouts.shape[1])[:, None]), 0)
        chosen, starts, fits = best_layouts(
            self._lanes[rows], self._is_closed[rows], shape, offsets, layouts[:, -1].copy(), self._rotate
        )
        return starts[:, None] + layouts[chosen], fits

    def _cut(self, fit: _Fit, rows: _Rows, along: np.ndarray) -> np.ndarray:
        """Each reference's piece, in the fragment's direction and of its hand."""
        pieces = cut(self._rings[rows], along, np.where(fit.reversed[:, None], fit.ends[:, ::-1], fit.ends))
        pieces[fit.mirrored] = -pieces[fit.mirrored].conj()
        return pieces


def _standardised(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centroid and the centroid size of each row, and the row without them."""
    centres = points.mean(axis=-1)
    centred = points - centres[..., None]
    sizes = np.sqrt(np.vecdot(centred, centred).real)
    return centres, sizes, centred * (1 / sizes[..., None])
