"""One round of matching, for a pair of curves in each SIMD lane.

The second curve is warped as an earlier round found best, and the first is turned to meet it. What is left
to find then lies near the diagonal for every pair alike, so that all lanes can take the same steps.

A warp is kept as its leads: how many segments ahead the second curve is, at equally spaced rows of the first.
"""

from typing import Any, NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.elastic.dynamic_programming import (
    LANES,
    PARTS,
    Table,
    backtrack,
    broadcast,
    fill,
    load,
    pack_chords,
    point_at,
    set_point,
    table_for,
)
from shapedesk.methods.simd import (
    Vector,
    aligned,
    anywhere,
    as_float32,
    as_int32,
    gather,
    maximum,
    sqrt,
    store,
    where,
)

_ONE: Any = np.intp(1)  # numba would compile a function afresh for a plain constant
_TINY = 1e-20


class Round(NamedTuple):
    """How a round matches."""

    rows: int
    reach: int  # in rows, to either side of the earlier warp
    cut: int  # the row at which closed curves are opened. Their warp stays as it was there.
    smooth: bool


class CurvePairs(NamedTuple):
    """Pairs to match, with a column for each in `curves` and in `pinned`."""

    sums: np.ndarray  # from `running_sums`
    curves: np.ndarray  # [first or second]
    pinned: np.ndarray  # [node]: 1 where the warp must stay as it is, at equally spaced nodes, ends included
    rotate: bool

    @property
    def size(self) -> int:
        """How many segments each curve has."""
        return self.sums.shape[1] // 4 - 1

    def chosen(self, columns: np.ndarray) -> "CurvePairs":
        return CurvePairs(self.sums, self.curves.take(columns, 1), self.pinned.take(columns, 1), self.rotate)


class _Scratch(NamedTuple):
    """Vectors for each row, counted from the cut."""

    bases: np.ndarray  # the place on the first curve, in segments
    leads: np.ndarray
    places: np.ndarray  # on the second curve
    mine: np.ndarray  # [row, x or y]: the segment that ends at the row
    turned: np.ndarray
    theirs: np.ndarray
    guides: np.ndarray  # the leads of the earlier warp, at its own rows
    totals: np.ndarray  # what `_inner` needs


def running_sums(srvfs: np.ndarray) -> np.ndarray:
    """For each curve, the x and y of the sum of the segments before each node, twice round and one more."""
    lap = srvfs.cumsum(axis=1)
    parts = 0 * lap[:, :1], lap, lap + lap[:, -1:], lap[:, :1] + 2 * lap[:, -1:]
    return np.concatenate(parts, axis=1, dtype=np.complex64).view(np.float32)


def improved(
    pairs: CurvePairs, owners: np.ndarray, warps: np.ndarray, columns: np.ndarray, plan: Round
) -> tuple[np.ndarray, np.ndarray]:
    """Better warps for some columns of `warps[row]`, each of which belongs to one of the pairs.

    With them come the complex inner products under them, whose angle is the turn to give the second curve.
    """
    padded = np.arange(-(-len(owners) // LANES) * LANES).clip(max=len(owners) - 1)
    found, inners = np.empty((plan.rows + 1, len(padded)), np.float32), np.empty(len(padded), complex)
    shapes = (
        3 * [(plan.rows + 1, LANES)] + 3 * [(plan.rows + 1, 2, LANES)] + [(len(warps), LANES), (6, LANES)]
    )
    scratch = _Scratch(*(aligned(shape, np.float32) for shape in shapes))
    scratch.bases.T[:] = (plan.cut + np.arange(plan.rows + 1)) * pairs.size / plan.rows
    table = table_for(plan.rows, plan.reach)
    _improve(
        *pairs.chosen(owners[padded]), pairs.size, warps, columns[padded], plan, table, scratch, found, inners
    )
    return found, inners[: len(owners)]


@kernel
def _improve(
    sums: np.ndarray,
    curves: np.ndarray,
    pinned: np.ndarray,
    rotate: bool,
    size: int,
    warps: np.ndarray,
    columns: np.ndarray,
    plan: Round,
    table: Table,
    scratch: _Scratch,
    found: np.ndarray,
    inners: np.ndarray,
) -> None:
    bases, leads, places, mine, turned, theirs, guides, totals = scratch
    count, rows_per_node = curves.shape[1], plan.rows // (len(pinned) - 1)
    step = 2 if plan.rows == size else _ONE  # a warp at full resolution is scored at every second row
    my_squares = broadcast(0.0)
    for first in range(0, count, LANES):
        one, other = load(curves, first), load(curves, count + first)
        if first == 0 or anywhere(one != load(curves, first - LANES)):
            my_squares = _resample(sums, one, bases, _ONE, mine)
        for node in range(len(pinned)):
            store(table.pinned, node * rows_per_node * LANES, load(pinned, node * count + first))
        for knot in range(len(warps)):
            for lane in range(LANES):
                guides[knot, lane] = warps[knot, np.uintp(columns[np.uintp(first + lane)])]
        _follow_guides(plan, size, scratch)
        _set_places(scratch)
        their_squares = _resample(sums, other, places, _ONE, theirs)
        cosine, sine = _best_turn(mine, theirs) if rotate else (broadcast(1.0), broadcast(0.0))
        for row in range(plan.rows + 1):
            x, y = point_at(mine, row)
            set_point(turned, row, x * cosine + y * sine, y * cosine - x * sine)

        pack_chords(turned, my_squares, plan.reach, table.mine)
        pack_chords(theirs, their_squares, plan.reach, table.theirs)
        fill(table)
        backtrack(table)
        _follow_path(table.path, plan, scratch)
        if plan.smooth:
            _smooth(table.pinned, leads)
        _set_places(scratch)

        their_squares = _resample(sums, other, places, step, theirs)
        squares, gaps, crosses = _compare(turned, theirs, step)
        for part, total in enumerate((squares, their_squares, gaps, crosses, cosine, sine)):
            store(totals, part * LANES, total)
        for lane in range(LANES):
            inners[first + lane] = _inner(totals, lane)
        for row in range(plan.rows + 1):
            source = row - plan.cut + (plan.rows if row < plan.cut else 0)
            store(found, row * count + first, load(leads, source * LANES))


@inner_kernel
def _follow_guides(plan: Round, size: int, scratch: _Scratch) -> None:
    """Interpolate earlier warps at this round's rows, less whole laps, so that they begin in the first."""
    guides, knots = scratch.guides, len(scratch.guides) - 1
    laps, ratio = broadcast(0.0), knots / plan.rows
    for row in range(plan.rows + 1):
        uncut = plan.cut + row
        place = (uncut - plan.rows if uncut > plan.rows else uncut) * ratio
        knot = min(int(place), knots - 1)
        before, after = load(guides, knot * LANES), load(guides, (knot + 1) * LANES)
        lead = before + (after - before) * (place - knot)
        if row == 0:
            laps = _floor((load(scratch.bases, 0) + lead) / size) * size
        store(scratch.leads, row * LANES, lead - laps)


@inner_kernel
def _set_places(scratch: _Scratch) -> None:
    for at in range(0, len(scratch.places) * LANES, LANES):
        store(scratch.places, at, maximum(load(scratch.bases, at) + load(scratch.leads, at), 0))


@inner_kernel
def _floor(values: Vector) -> Vector:
    whole = as_float32(as_int32(values))
    return where(whole > values, whole - 1, whole)


@inner_kernel
def _resample(sums: np.ndarray, curve: Vector, places: np.ndarray, step: int, segments: np.ndarray) -> Vector:
    """Set the segments of curves between the places of every `step` rows, and sum their squares."""
    start = curve * sums.shape[1]
    for row in range(0, len(places), step):
        place = load(places, row * LANES)
        node = as_int32(place)
        x, y, next_x, next_y = gather(sums, start + node + node)
        share = place - as_float32(node)
        set_point(segments, row, x + (next_x - x) * share, y + (next_y - y) * share)
    squares = broadcast(_TINY)
    for row in range(len(places) - 1, 0, -step):
        (x, y), (last_x, last_y) = point_at(segments, row), point_at(segments, row - step)
        weight = 1 / sqrt(maximum(load(places, row * LANES) - load(places, (row - step) * LANES), 0.01))
        x, y = (x - last_x) * weight, (y - last_y) * weight
        set_point(segments, row, x, y)
        squares = squares + (x * x + y * y)
    return squares


@inner_kernel
def _best_turn(mine: np.ndarray, theirs: np.ndarray) -> tuple:
    """The cosine and sine of the angle by which the first curve is turned from the second."""
    real = imaginary = broadcast(0.0)
    for row in range(1, len(mine)):
        (x, y), (u, v) = point_at(mine, row), point_at(theirs, row)
        real, imaginary = real + (x * u + y * v), imaginary + (y * u - x * v)
    size = sqrt(real * real + imaginary * imaginary)
    return where(size > 1e-9, real / size, 1), where(size > 1e-9, imaginary / size, 0)


@inner_kernel
def _follow_path(path: np.ndarray, plan: Round, scratch: _Scratch) -> None:
    """Set the leads to those of the earlier warp's places, read along the path."""
    for row in range(1, plan.rows):
        offset = as_float32(load(path, row * LANES)) * (1 / PARTS)
        whole = _floor(offset)
        before = after = load(scratch.places, row * LANES)
        for column in range(max(row - plan.reach, 0), min(row + plan.reach + 1, plan.rows)):
            is_here = whole == column - row
            before = where(is_here, load(scratch.places, column * LANES), before)
            after = where(is_here, load(scratch.places, (column + 1) * LANES), after)
        place = before + (after - before) * (offset - whole)
        store(scratch.leads, row * LANES, place - load(scratch.bases, row * LANES))


@inner_kernel
def _smooth(pinned: np.ndarray, leads: np.ndarray) -> None:
    """A few slopes can only zigzag along the true warp, and that would count as stretching."""
    before = load(leads, 0)
    for at in range(LANES, (len(leads) - 1) * LANES, LANES):
        lead, after = load(leads, at), load(leads, at + LANES)
        pull = (1 - as_float32(load(pinned, at))) * 0.25
        store(leads, at, lead + ((before - lead) + (after - lead)) * pull)
        before = lead


@inner_kernel
def _compare(mine: np.ndarray, theirs: np.ndarray, step: int) -> tuple:
    """The sums of the first curve's squares, of the squared gaps, and of the cross products.

    In float32, the gaps give the inner product of nearly equal curves far more exactly than products would.
    """
    squares, gaps, crosses = broadcast(_TINY), broadcast(0.0), broadcast(0.0)
    for row in range(len(mine) - 1, 0, -step):
        (x, y), (u, v) = point_at(mine, row), point_at(theirs, row)
        if step == 2:
            last_x, last_y = point_at(mine, row - 1)
            x, y = (x + last_x) * 2**-0.5, (y + last_y) * 2**-0.5
        squares, crosses = squares + (x * x + y * y), crosses + (y * u - x * v)
        gaps = gaps + ((x - u) * (x - u) + (y - v) * (y - v))
    return squares, gaps, crosses


@inner_kernel
def _inner(totals: np.ndarray, lane: int) -> complex:
    """The inner product of the two curves at unit length, with the turn taken off again."""
    mine, theirs, gaps = np.float64(totals[0, lane]), np.float64(totals[1, lane]), np.float64(totals[2, lane])
    cosine, sine = np.float64(totals[4, lane]), np.float64(totals[5, lane])
    scale = 1 / np.sqrt(mine * theirs * (cosine * cosine + sine * sine))
    return complex((mine + theirs - gaps) / 2, totals[3, lane]) * complex(cosine * scale, sine * scale)
