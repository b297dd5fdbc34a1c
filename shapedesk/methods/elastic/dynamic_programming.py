"""The dynamic programme that finds the best warp between two SRVFs, for a pair in each SIMD lane.

An SRVF is `n` complex numbers, one for each segment. A warp is a path from node (0, 0) to node
(n, n), in moves that take `a` segments of the first curve to `b` of the second. A move gains the
inner product of two chords, a chord being the sum of its segments over the root of their number.

A row has a cell for each column within reach of the diagonal. Gains are int16, which is exact enough to
choose a path, but not to score it. Every array has the lane as its last axis, and is read as if it were flat.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel
from shapedesk.methods.simd import (
    WIDTH,
    Vector,
    aligned,
    anywhere,
    as_int16,
    maximum,
    minimum,
    multiply_high,
    sqrt,
    store,
    vectors_of,
    where,
)

LANES = 2 * WIDTH  # a register of int16
load, broadcast = vectors_of(LANES)

MOVES = ((1, 1), (2, 3), (3, 2), (1, 2), (2, 1))  # as `fill` tries them. Where moves tie, the first wins.
PARTS = 6  # a path crosses every row at a whole number of these parts of a column

# A move is recorded as the rows that it takes, in two bits, under the PARTS that it drifts in each.
_CODES = tuple((PARTS * across // down - PARTS) << 2 | down for down, across in MOVES)
_SPANS = 3
_UNREACHABLE = -(2**15)
_LONGEST = 18_000  # a segment whose chords still fit into int16
_ROWS_BETWEEN_RESETS = 8


class Table(NamedTuple):
    """What the programme reads and writes."""

    mine: np.ndarray  # [node, a - 1, x or y]: the chord of the a segments before the node
    theirs: np.ndarray
    pinned: np.ndarray  # [row]: 1 if the path must pass through the diagonal's node
    gains: np.ndarray  # [row, cell]: the best gain up to each cell of the latest rows, between margins
    moves: np.ndarray  # [row, cell]: the move that reached each cell
    path: np.ndarray  # [row]: how far to the right of the diagonal the best path crosses, in PARTS


def table_for(rows: int, reach: int) -> Table:
    nodes, cells = rows + 1, 2 * reach + 1
    chords = nodes, _SPANS, 2
    shapes = chords, chords, (nodes,), (_SPANS + 1, cells + 2), (nodes, cells), (nodes,)
    return Table(*(aligned((*shape, LANES), np.int16) for shape in shapes))


@inner_kernel
def point_at(points: np.ndarray, index: int) -> tuple:
    """The x and y of `points[index, x or y]`."""
    return load(points, 2 * index * LANES), load(points, (2 * index + 1) * LANES)


@inner_kernel
def set_point(points: np.ndarray, index: int, x: Vector, y: Vector) -> None:
    store(points, 2 * index * LANES, x)
    store(points, (2 * index + 1) * LANES, y)


@inner_kernel
def pack_chords(segments: np.ndarray, squares: Vector, reach: int, chords: np.ndarray) -> None:
    """Set the chords of curves from the segments that end at each node, and the sums of their squares."""
    # What an average row gains: as much as lets int16 hold the gains across a row, between resets.
    gain = 2**13 / (reach + _ROWS_BETWEEN_RESETS + 4)
    scale = sqrt(gain * 2**16 * (len(chords) - 1) / squares)
    x1 = y1 = x2 = y2 = broadcast(0.0)
    for node in range(1, len(chords)):
        x, y = point_at(segments, node)
        x, y = _clipped(x * scale), _clipped(y * scale)
        x1, y1, x2, y2, x3, y3 = x, y, x1 + x, y1 + y, x2 + x, y2 + y
        set_point(chords, _SPANS * node, as_int16(x1), as_int16(y1))
        set_point(chords, _SPANS * node + 1, as_int16(x2 * 2**-0.5), as_int16(y2 * 2**-0.5))
        set_point(chords, _SPANS * node + 2, as_int16(x3 * 3**-0.5), as_int16(y3 * 3**-0.5))


@inner_kernel
def _clipped(values: Vector) -> Vector:
    return minimum(maximum(values, -_LONGEST), _LONGEST)


@inner_kernel
def _chords_at(chords: np.ndarray, node: int) -> tuple:
    first = _SPANS * node
    return point_at(chords, first), point_at(chords, first + 1), point_at(chords, first + 2)


@inner_kernel
def _gain(mine: tuple, theirs: tuple) -> Vector:
    return multiply_high(mine[0], theirs[0]) + multiply_high(mine[1], theirs[1])


@inner_kernel
def fill(table: Table) -> None:
    """Find the best move into each cell."""
    mine, theirs, pinned, gains, moves, _ = table
    rows, cells, width = len(moves) - 1, moves.shape[1], gains.shape[1] * LANES
    reach = cells // 2
    for at in range(0, len(gains) * width, LANES):
        store(gains, at, broadcast(_UNREACHABLE))
    # Where the first cell of each of the latest rows is.
    up1, up2, up3, here = LANES, LANES + width, LANES + 2 * width, LANES + 3 * width
    store(gains, up1 + reach * LANES, broadcast(0))
    for row in range(1, rows + 1):
        a1, a2, a3 = _chords_at(mine, row)
        for cell in range(max(1 - row + reach, 0), min(rows + 1 - row + reach, cells)):
            at = cell * LANES
            b1, b2, b3 = _chords_at(theirs, row + cell - reach)
            tried = (
                load(gains, up1 + at) + _gain(a1, b1),
                load(gains, up2 + at - LANES) + _gain(a2, b3),
                load(gains, up3 + at + LANES) + _gain(a3, b2),
                load(gains, up1 + at - LANES) + _gain(a1, b2),
                load(gains, up2 + at + LANES) + _gain(a2, b1),
            )
            best, move = tried[0], broadcast(_CODES[0])
            for number in range(1, len(MOVES)):
                best, move = maximum(tried[number], best), where(tried[number] > best, _CODES[number], move)
            store(gains, here + at, best + 1)  # both products were rounded down
            store(moves, row * cells * LANES + at, move)
        here, up1, up2, up3 = up3, here, up1, up2
        held = load(pinned, row * LANES) > 0
        if row % _ROWS_BETWEEN_RESETS == 0 or anywhere(held):
            # Only differences between gains matter, so they are counted afresh from the diagonal's.
            origin = load(gains, up1 + reach * LANES)
            origin = origin if row % _ROWS_BETWEEN_RESETS == 0 else where(held, origin, 0)
            diagonal = load(gains, up1 + reach * LANES) - origin
            for at in range(0, cells * LANES, LANES):
                for kept in (up1, up2, up3):
                    store(gains, kept + at, where(held, _UNREACHABLE, load(gains, kept + at) - origin))
            store(gains, up1 + reach * LANES, diagonal)


@inner_kernel
def backtrack(table: Table) -> None:
    """Follow the moves that `fill` found back from the last node, and set the path."""
    moves, cells = table.moves, table.moves.shape[1]
    offset = move = broadcast(0)
    for row in range(len(moves) - 1, 0, -1):
        store(table.path, row * LANES, offset)
        arriving = broadcast(0)
        for cell in range(cells):
            is_here = offset == PARTS * (cell - cells // 2)
            arriving = where(is_here, load(moves, (row * cells + cell) * LANES), arriving)
        move = where((move & 3) == 0, arriving, move) - 1
        offset = offset - (move >> 2)
