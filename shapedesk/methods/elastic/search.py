"""The best match between two SRVFs, over warps, turns and start points.

A match starts at node `top` of the first curve and node `left` of the second. Closed curves are
matched coarsely from start points all round. The best of those matches are then refined at full
resolution, in a band about their path: each round starts from the middle of the last round's path,
which frees the start point, and turns the curve as the last warp would have it.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.elastic.programme import Chords, Room, allow_all, fill, trace


class Level(NamedTuple):
    """The curves at one resolution, with room to match them."""

    chords: Chords
    room: Room


class Found(NamedTuple):
    """A row for each match."""

    inners: np.ndarray  # the complex inner product, whose angle is the turn to give the second curve
    starts: np.ndarray  # top, left
    warps: np.ndarray  # as `trace` leaves them; a single row serves all if they are not wanted


class Effort(NamedTuple):
    spacing: int  # coarse nodes between the start points that are tried
    rough_band: int  # the band's width in those first tries
    peaks: int  # how many of them are refined coarsely
    coarse_band: int
    finalists: int  # how many of those, at most, are refined at full resolution
    margin: float  # how far behind the leader a finalist may be, as a ratio of squared distances
    fine_band: int


@inner_kernel
def _turn_of(inner: complex, rotate: bool) -> complex:
    size = np.sqrt(inner.real**2 + inner.imag**2)
    return complex(inner.real / size, inner.imag / size) if rotate and size > 1e-9 else 1 + 0j


@inner_kernel
def _score(inner: complex, rotate: bool) -> float:
    return np.sqrt(inner.real**2 + inner.imag**2) if rotate else inner.real


@inner_kernel
def _unwarped(chords: Chords, one: int, other: int, left: int) -> complex:
    inner = 0j
    for node in range(1, chords.count + 1):
        mine = complex(chords.parts[one, 0, node], chords.parts[one, 1, node])
        inner += mine * complex(chords.parts[other, 0, left + node], -chords.parts[other, 1, left + node])
    return inner


@inner_kernel
def _allow_diagonal(room: Room, count: int, width: int) -> None:
    for row in range(count + 1):
        room.low[row] = max(row - width // 2, 0)
        room.high[row] = min(room.low[row] + width - 1, count)


@inner_kernel
def _refined(level, one, other, rotate, width, inner, top, left, guide, warp):
    """Match again in a band about `guide`, an earlier warp at any resolution, starting from its middle."""
    chords, room = level
    count, old = chords.count, len(guide) - 1
    middle = old // 2
    while guide[middle] != int(guide[middle]):
        middle += 1
    finer, coarser = count / old, old / count
    new_top, new_left = int((top + middle) * finer + 0.5), int((left + guide[middle]) * finer + 0.5)
    for row in range(count + 1):
        place, lap = max((new_top + row) * coarser - top, 0.0), 0
        while place >= old:
            place, lap = place - old, lap + old
        node = int(place)
        column = (
            left + lap + guide[node] + (place - node) * (guide[node + 1] - guide[node])
        ) * finer - new_left
        low = min(max(int(column + 0.999) - width // 2, 0), count)
        room.low[row], room.high[row] = low, min(low + width - 1, count)
    top, left = new_top % count, new_left % count
    fill(room, chords, one, other, top, left, count, _turn_of(inner, rotate))
    return trace(room, chords, one, other, top, left, count, warp), top, left


@kernel
def match_pinned(level: Level, first, second, pins, rotate: bool, found: Found) -> None:
    """Match from end to end through the nodes on the diagonal where `pins[pair]` is true."""
    chords, room = level
    for pair in range(len(first)):
        one, other, warp = first[pair], second[pair], found.warps[pair % len(found.warps)]
        is_pin = pins[pair % len(pins)]
        inner = _unwarped(chords, one, other, np.intp(0)) if rotate else 1 + 0j
        for _ in range(3 if rotate else 1):
            turn, inner, pin = _turn_of(inner, rotate), 0j, np.intp(0)
            for end in range(1, chords.count + 1):
                if is_pin[end]:
                    allow_all(room, end - pin)
                    fill(room, chords, one, other, pin, pin, end - pin, turn)
                    inner += trace(room, chords, one, other, pin, pin, end - pin, warp[pin:])
                    for row in range(pin, end + 1):
                        warp[row] += pin
                    pin = end
        found.inners[pair] = inner


@kernel
def match_closed(
    fine: Level, coarse: Level, first, second, rotate: bool, effort: Effort, found: Found
) -> None:
    chords, room = coarse
    count, zero = chords.count, np.intp(0)
    gains, turns, warp = np.empty(count), np.empty(count, np.complex128), np.empty(fine.chords.count + 1)
    scores, inners = np.empty(effort.peaks), np.empty(effort.peaks, np.complex128)
    starts, guides = np.empty((effort.peaks, 2), np.intp), np.empty((effort.peaks, count + 1))
    for pair in range(len(first)):
        one, other = first[pair], second[pair]
        _allow_diagonal(room, count, effort.rough_band)
        for left in range(count):
            gains[left], turns[left] = -9, _turn_of(_unwarped(chords, one, other, left), rotate)
            if left % effort.spacing == 0:
                gains[left] = fill(room, chords, one, other, zero, left, count, turns[left])

        for peak in range(effort.peaks):
            left = _largest(gains)
            gains[left - 1] = gains[left] = gains[(left + 1) % count] = -9
            guide = guides[peak]
            _allow_diagonal(room, count, effort.coarse_band)
            fill(room, chords, one, other, zero, left, count, turns[left])
            inner = trace(room, chords, one, other, zero, left, count, guide)
            inner, top, left = _refined(
                coarse, one, other, rotate, effort.rough_band, inner, zero, left, guide, guide
            )
            scores[peak], inners[peak], starts[peak, 0], starts[peak, 1] = (
                _score(inner, rotate),
                inner,
                top,
                left,
            )

        best, good_enough = -9.0, 1 - (1 - min(scores[_largest(scores)], 0.999)) * effort.margin
        for _ in range(effort.finalists):
            peak = _largest(scores)
            if scores[peak] < good_enough:
                break
            scores[peak] = -np.inf
            inner, top, left = inners[peak], starts[peak, 0], starts[peak, 1]
            inner, top, left = _refined(
                fine, one, other, rotate, effort.fine_band, inner, top, left, guides[peak], warp
            )
            inner, top, left = _refined(
                fine, one, other, rotate, effort.fine_band, inner, top, left, warp, warp
            )
            if _score(inner, rotate) > best:
                best, found.inners[pair], found.starts[pair, 0], found.starts[pair, 1] = (
                    _score(inner, rotate),
                    inner,
                    top,
                    left,
                )
                for row in range(len(warp)):
                    found.warps[pair % len(found.warps), row] = warp[row]


@inner_kernel
def _largest(values: np.ndarray) -> int:
    best = 0
    for index in range(len(values)):
        if values[index] > values[best]:
            best = index
    return best
