"""The dynamic programme that finds the best warp between two SRVFs.

An SRVF is `n` complex numbers, one for each segment. A warp is a path from node (0, 0) to node
(n, n), in moves that take `a` segments of the first curve to `b` of the second. A move gains the
inner product of the two chords, where a chord is the sum of its segments over the root of their number.
Every move advances both curves, so a row depends only on earlier rows and is filled eight cells at a time.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel
from shapedesk.methods.lanes import LANES, larger, load, multiply_add, spread, store

REACH = 4
MOVES = ((1, 1), (3, 4), (4, 3), (2, 3), (3, 2), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1))
_DOWN, _ACROSS = np.array(MOVES).T.copy()
_WEIGHT = 1 / np.sqrt(_DOWN * _ACROSS)
_UNREACHABLE = -1e9
_MARGIN = LANES


class Chords(NamedTuple):
    """A stack of SRVFs, each laid out twice round so that a match can begin anywhere."""

    count: int  # segments in each
    sums: np.ndarray  # [curve, node]: the sum of the segments before the node
    parts: np.ndarray  # [curve, 2 (a - 1) + (0 for x, 1 for y), node]: the chord of a segments up to the node


class Room(NamedTuple):
    """Scratch space for one programme at a time."""

    table: np.ndarray  # [REACH + row, _MARGIN + column]: the best gain up to that node
    turned: np.ndarray  # the first curve's `Chords.parts`, turned to meet the second
    low: np.ndarray  # the first and last column that each row may use
    high: np.ndarray


def chords_of(srvfs: np.ndarray) -> Chords:
    curves, count = srvfs.shape
    sums = np.zeros((curves, 2 * count + 1), complex)
    np.cumsum(np.tile(srvfs, 2), axis=1, out=sums[:, 1:])
    parts = np.zeros((curves, 2 * REACH, 2 * count + 4 * LANES), np.float32)
    for span in range(1, REACH + 1):
        chord = (sums[:, span:] - sums[:, :-span]) / np.sqrt(span)
        parts[:, 2 * span - 2, span : 2 * count + 1] = chord.real
        parts[:, 2 * span - 1, span : 2 * count + 1] = chord.imag
    return Chords(count, sums, parts)


def room_for(count: int) -> Room:
    width = count + 4 * LANES
    table = np.full((REACH + count + 1, width), _UNREACHABLE, np.float32)
    table[REACH, _MARGIN] = 0
    return Room(table, np.zeros((2 * REACH, width), np.float32), *np.zeros((2, count + REACH + 1), np.intp))


@inner_kernel
def allow_all(room: Room, count: int) -> None:
    """Let the next programme use every node that lies on some path."""
    for row in range(count + 1):
        left = count - row
        room.low[row] = max((row + REACH - 1) // REACH, count - REACH * left)
        room.high[row] = min(REACH * row, count - (left + REACH - 1) // REACH)


@inner_kernel
def _gain(before: np.ndarray, x1: np.ndarray, y1: np.ndarray, x2: np.ndarray, y2: np.ndarray) -> np.ndarray:
    return multiply_add(x1, x2, multiply_add(y1, y2, before))


@inner_kernel
def fill(
    room: Room, chords: Chords, one: int, other: int, top: int, left: int, count: int, turn: complex
) -> float:
    """The best gain over `count` segments, from node `top` of curve `one` and node `left` of `other`.

    The second curve is multiplied by `turn`.
    """
    table, turned, parts = room.table, room.turned, chords.parts
    width, stride = table.shape[1], parts.shape[2]
    cosine, sine = spread(turn.real), spread(turn.imag)
    for part in range(0, 2 * REACH, 2):
        source = (2 * REACH * one + part) * stride + top
        for node in range(0, count + 1, LANES):
            x, y = load(parts, source + node), load(parts, source + stride + node)
            store(turned, part * width + node, multiply_add(x, cosine, y * sine))
            store(turned, (part + 1) * width + node, y * cosine - x * sine)

    unreachable = spread(_UNREACHABLE)
    for row in range(1, count + 1):
        x1, y1, x2, y2 = (
            spread(turned[0, row]),
            spread(turned[1, row]),
            spread(turned[2, row]),
            spread(turned[3, row]),
        )
        x3, y3, x4, y4 = (
            spread(turned[4, row]),
            spread(turned[5, row]),
            spread(turned[6, row]),
            spread(turned[7, row]),
        )
        first = (REACH + row) * width + _MARGIN
        cell, at = first + room.low[row], 2 * REACH * other * stride + left + room.low[row]
        store(table, cell - LANES, unreachable)
        while cell <= first + room.high[row]:
            up1, up2, up3, up4 = cell - width, cell - 2 * width, cell - 3 * width, cell - 4 * width
            x, y = load(parts, at), load(parts, at + stride)
            best = larger(
                _gain(load(table, up4 - 1), x4, y4, x, y), _gain(load(table, up3 - 1), x3, y3, x, y)
            )
            best = larger(best, _gain(load(table, up2 - 1), x2, y2, x, y))
            last = _gain(load(table, up1 - 1), x1, y1, x, y)
            x, y = load(parts, at + 2 * stride), load(parts, at + 3 * stride)
            best = larger(best, _gain(load(table, up3 - 2), x3, y3, x, y))
            last = larger(last, _gain(load(table, up1 - 2), x1, y1, x, y))
            x, y = load(parts, at + 4 * stride), load(parts, at + 5 * stride)
            best = larger(best, _gain(load(table, up4 - 3), x4, y4, x, y))
            best = larger(best, _gain(load(table, up2 - 3), x2, y2, x, y))
            last = larger(last, _gain(load(table, up1 - 3), x1, y1, x, y))
            x, y = load(parts, at + 6 * stride), load(parts, at + 7 * stride)
            best = larger(best, _gain(load(table, up3 - 4), x3, y3, x, y))
            last = larger(last, _gain(load(table, up1 - 4), x1, y1, x, y))
            store(table, cell, larger(best, last))
            cell += LANES
            at += LANES
        # Later rows read further to the right, where an earlier programme may have left its gains.
        while cell < first + room.high[min(row + REACH, count)] + LANES:
            store(table, cell, unreachable)
            cell += LANES
    return table[REACH + count, _MARGIN + count]


@inner_kernel
def trace(
    room: Room, chords: Chords, one: int, other: int, top: int, left: int, count: int, warp: np.ndarray
) -> complex:
    """Follow the table that `fill` left, and set `warp[i]` to the column at which the path crosses row i.

    Returns the complex inner product along the path, in full precision. Its angle is the best turn.
    """
    table, turned, parts, sums = room.table, room.turned, chords.parts, chords.sums
    row = column = count
    inner = 0j
    while row > 0:
        best, chosen = np.float32(-np.inf), 0
        for move in range(len(MOVES)):
            a, b = _DOWN[move], _ACROSS[move]
            gain = (
                table[np.uintp(REACH + row - a), np.uintp(_MARGIN + column - b)]
                + turned[2 * a - 2, np.uintp(row)]
                * parts[np.uintp(other), 2 * b - 2, np.uintp(left + column)]
                + turned[2 * a - 1, np.uintp(row)]
                * parts[np.uintp(other), 2 * b - 1, np.uintp(left + column)]
            )
            chosen = move if gain > best else chosen
            best = max(best, gain)
        a, b = _DOWN[chosen], _ACROSS[chosen]
        for back in range(REACH):
            warp[max(row - back, 0)] = column - back * b / a
        mine = sums[one, top + row] - sums[one, top + row - a]
        theirs = sums[other, left + column] - sums[other, left + column - b]
        inner += _WEIGHT[chosen] * mine * theirs.conjugate()
        row -= a
        column -= b
    warp[0] = 0
    return inner
