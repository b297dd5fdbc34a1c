"""The best match between two SRVFs, over warps, turns and start points.

A coarse match shows where the path lies, and a fine one is then made in a narrow band about it.
Closed curves are matched coarsely from the start points at which they overlap best without a warp.
Each refinement starts from the middle of the last path, which frees the start point, and gives the
second curve the turn that suits the last warp best.
"""

from typing import Any, NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.elastic.programme import (
    PARTS,
    Level,
    Placing,
    Room,
    about_diagonal,
    about_warp,
    fill,
    inner_along,
    trace,
    unwarped,
)
from shapedesk.methods.lanes import LANES

# numba would compile a function afresh for each plain constant that is passed to it.
_ZERO: Any = np.intp(0)
_ROUNDS = 3
_SETTLED = 0.97  # stop refining once a round leaves this share of the squared distance
_FINALISTS = 3
# How far behind the leader a match may be and still be refined, as a ratio of squared distances.
_TRY_LAG, _COARSE_LAG, _FINE_LAG = 1.5, 1.2, 1.1
_COARSE_BLUR = 0.003  # differences in gain that the coarse level cannot be trusted with


class Found(NamedTuple):
    """A row for each pair."""

    inners: np.ndarray  # the complex inner product, whose angle is the turn to give the second curve
    starts: np.ndarray  # top, left
    warps: np.ndarray  # as `trace` leaves them; a single row serves all if they are not wanted


class Effort(NamedTuple):
    """Bands are in columns."""

    coarse_band: int  # also for the later rounds at the fine level, in which the path hardly moves
    fine_band: int
    tries: int = 0  # how many start points of closed curves are tried,
    gap: int = 0  # more than this many coarse nodes apart,
    peaks: int = 0  # and how many of them are followed up


@kernel
def match_pinned(
    fine: Level,
    coarse: Level,
    room: Room,
    effort: Effort,
    pairs: np.ndarray,
    rotate: bool,
    found: Found,
    pins: np.ndarray,
) -> None:
    """Match from end to end, through the coarse nodes on the diagonal that `pins` lists."""
    finer, products = fine.size // coarse.size, np.empty((2, LANES), np.int32)
    for pair in range(len(pairs)):
        one, other, warp = pairs[pair, 0], pairs[pair, 1], found.warps[pair % len(found.warps)]
        unwarped(coarse, one, other, _ZERO + 1, products)
        inner = complex(products[0, 0], products[1, 0])
        for _ in range(_ROUNDS if rotate else 1):
            turn = _turn_of(inner, rotate)
            for piece in range(len(pins) - 1):
                pin, size = pins[piece], pins[piece + 1] - pins[piece]
                part = warp[finer * pin :]
                about_diagonal(room, size, effort.coarse_band)
                fill(coarse, room, Placing(one, other, pin, pin, turn), size, effort.coarse_band)
                trace(room, size, effort.coarse_band, part)
                about_warp(room, part, size, finer, _ZERO, effort.fine_band)
                pin, size = finer * pin, finer * size
                fill(fine, room, Placing(one, other, pin, pin, turn), size, effort.fine_band)
                trace(room, size, effort.fine_band, part)
                for row in range(size + 1):
                    part[row] += PARTS * pin
            inner = inner_along(fine, Placing(one, other, _ZERO, _ZERO, turn), warp)
            if (inner * turn.conjugate()).real > 0.99995 * _score(inner, rotate):
                break
        found.inners[pair] = inner


@kernel
def match_closed(
    fine: Level, coarse: Level, room: Room, effort: Effort, pairs: np.ndarray, rotate: bool, found: Found
) -> None:
    """Match from any start. A row of `found` changes only if a better match turns up."""
    size = coarse.size
    products, overlaps, gains = np.empty((2, size + LANES), np.int32), np.empty(size), np.empty(size)
    scores, turns = np.empty(effort.peaks), np.empty(effort.peaks, np.complex128)
    starts, guides = np.empty((effort.peaks, 2), np.intp), np.empty((effort.peaks, size + 1), np.int32)
    warp = np.empty(fine.size + 1, np.int32)
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        _try_starts(coarse, room, effort, one, other, rotate, products, overlaps, gains)

        good_enough = _good_enough(gains, _TRY_LAG)
        for peak in range(effort.peaks):
            left, guide, scores[peak] = _largest(gains), guides[peak], -np.inf
            if gains[left] < good_enough:
                continue
            gains[left] = -np.inf
            placing = _unwarped_at(products, one, other, left, rotate)
            about_diagonal(room, size, effort.coarse_band)
            fill(coarse, room, placing, size, effort.coarse_band)
            trace(room, size, effort.coarse_band, guide)
            placing = _turned(placing, inner_along(coarse, placing, guide), rotate)
            placing, _, scores[peak] = _refined(
                coarse, room, placing, rotate, guide, effort.coarse_band, guide
            )
            starts[peak, 0], starts[peak, 1], turns[peak] = placing.top, placing.left, placing.turn

        good_enough = _good_enough(scores, _COARSE_LAG)
        for _ in range(_FINALISTS):
            peak = _largest(scores)
            if scores[peak] < good_enough:
                break
            scores[peak] = -np.inf
            placing = Placing(one, other, starts[peak, 0], starts[peak, 1], turns[peak])
            _polish(fine, room, placing, rotate, guides[peak], effort, warp, found, pair)


@inner_kernel
def _try_starts(
    level: Level,
    room: Room,
    effort: Effort,
    one: int,
    other: int,
    rotate: bool,
    products: np.ndarray,
    overlaps: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Set `gains[left]` for the most promising start points."""
    unwarped(level, one, other, level.size, products)
    for left in range(level.size):
        overlaps[left], gains[left] = _score(complex(products[0, left], products[1, left]), rotate), -np.inf
    about_diagonal(room, level.size, effort.coarse_band)
    for _ in range(effort.tries):
        left = _largest(overlaps)
        if overlaps[left] == -np.inf:
            break
        for near in range(left - effort.gap, left + effort.gap + 1):
            overlaps[near - level.size if near >= level.size else near] = -np.inf
        gains[left] = fill(
            level, room, _unwarped_at(products, one, other, left, rotate), level.size, effort.coarse_band
        )


@inner_kernel
def _polish(
    level: Level,
    room: Room,
    placing: Placing,
    rotate: bool,
    guide: np.ndarray,
    effort: Effort,
    warp: np.ndarray,
    found: Found,
    pair: int,
) -> None:
    """Refine a coarse match for as long as it improves and may yet be the best."""
    last, band = -np.inf, effort.fine_band
    for _ in range(1 + _ROUNDS):
        placing, inner, _ = _refined(level, room, placing, rotate, guide, band, warp)
        score, best = _score(inner, rotate), _score(found.inners[pair], rotate)
        if not score <= best:
            found.inners[pair], found.starts[pair, 0], found.starts[pair, 1] = (
                inner,
                placing.top,
                placing.left,
            )
            kept = found.warps[pair % len(found.warps)]
            for row in range(len(warp)):
                kept[row] = warp[row]
        if 1 - score > _SETTLED * (1 - last) or 1 - score > _FINE_LAG * (1 - best):
            break
        last, guide, band = score, warp, effort.coarse_band


@inner_kernel
def _refined(
    level: Level, room: Room, placing: Placing, rotate: bool, guide: np.ndarray, band: int, warp: np.ndarray
) -> tuple[Placing, complex, float]:
    """Match again about an earlier warp, from its middle. Gives the placing, inner product and gain."""
    size, old_size = level.size, len(guide) - 1
    finer, middle = size // old_size, old_size // 2
    while guide[middle] % PARTS:
        middle += 1
    top, left = (placing.top + middle) * finer % size, (placing.left + guide[middle] // PARTS) * finer % size
    placing = Placing(placing.one, placing.other, top, left, placing.turn)
    about_warp(room, guide, old_size, finer, middle, band)
    gain = fill(level, room, placing, size, band)
    trace(room, size, band, warp)
    inner = inner_along(level, placing, warp)
    return _turned(placing, inner, rotate), inner, gain


@inner_kernel
def _unwarped_at(products: np.ndarray, one: int, other: int, left: int, rotate: bool) -> Placing:
    return Placing(one, other, _ZERO, left, _turn_of(complex(products[0, left], products[1, left]), rotate))


@inner_kernel
def _turned(placing: Placing, inner: complex, rotate: bool) -> Placing:
    return Placing(placing.one, placing.other, placing.top, placing.left, _turn_of(inner, rotate))


@inner_kernel
def _turn_of(inner: complex, rotate: bool) -> complex:
    size = _score(inner, rotate)
    return complex(inner.real / size, inner.imag / size) if rotate and size > 1e-9 else 1 + 0j


@inner_kernel
def _score(inner: complex, rotate: bool) -> float:
    return np.sqrt(inner.real**2 + inner.imag**2) if rotate else inner.real


@inner_kernel
def _good_enough(gains: np.ndarray, lag: float) -> float:
    return 1 - lag * (1 - gains[_largest(gains)] + _COARSE_BLUR)


@inner_kernel
def _largest(values: np.ndarray) -> int:
    best, value = _ZERO, values[0]
    for index in range(len(values)):
        if values[index] > value:
            best, value = index, values[index]
    return best
