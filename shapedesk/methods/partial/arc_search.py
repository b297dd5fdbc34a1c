"""Kernels that find where on each of many rings some arcs fit best, by Procrustes distance.

A ring is `POINTS` evenly spaced complex points, and a place on it is a fractional index, which wraps round.
"""

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel

POINTS = 1024  # a power of two
STARTS = 64
_WRAP = POINTS - 1
_STRIDE = POINTS // STARTS
_PHASES = 4  # a layout's offsets are rounded to this many steps between two starts
_STEPS, _SWEEPS, _MOST_MOVE = 4, 8, 6.0  # of the refinement. The last is in places, for each sweep


def lanes_of(rings: np.ndarray) -> np.ndarray:
    """The x and y of rings, ordered so that one offset from every start is a run that SIMD can read."""
    places = (np.arange(_PHASES)[:, None] * (_STRIDE // _PHASES) + np.arange(2 * STARTS) * _STRIDE) % POINTS
    return np.ascontiguousarray(np.stack([rings.real[:, places], rings.imag[:, places]], axis=1), np.float32)


@kernel
def best_layouts(
    lanes: np.ndarray,
    is_closed: np.ndarray,
    shape: np.ndarray,
    layouts: np.ndarray,
    spans: np.ndarray,
    rotate: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each ring, the layout and the start at which it best fits a centred shape, and how well.

    A layout has an offset from the start for each point of the shape, and a span. With so few points,
    summing them is quicker than an FFT, and lets a layout have gaps.
    """
    chosen, starts, fits = np.zeros(len(lanes), np.int64), np.zeros(len(lanes)), np.zeros(len(lanes))
    steps = (layouts * (_PHASES / _STRIDE) + 0.5).astype(np.uint64)
    sums = np.empty((5, STARTS), np.float32)
    share = np.float32(1 / len(shape))
    for ring in range(len(lanes)):
        best = -np.inf
        for layout in range(len(layouts)):
            sums[:] = 0
            for point in range(len(shape)):
                first, phase = (
                    steps[layout, point] // np.uint64(_PHASES),
                    steps[layout, point] % np.uint64(_PHASES),
                )
                u, v = np.float32(shape[point].real), np.float32(shape[point].imag)
                for start in range(STARTS):
                    at = first + np.uint64(start)
                    x, y = lanes[ring, 0, phase, at], lanes[ring, 1, phase, at]
                    sums[0, start] += x * u + y * v
                    sums[1, start] += y * u - x * v
                    sums[2, start] += x
                    sums[3, start] += y
                    sums[4, start] += x * x + y * y
            for start in range(STARTS):
                along, across, x, y = sums[0, start], sums[1, start], sums[2, start], sums[3, start]
                power = along * along + across * across if rotate else along * abs(along)
                sums[0, start] = power / (sums[4, start] - (x * x + y * y) * share)
            for start in range(
                STARTS if is_closed[ring] else int((POINTS - 1 - spans[layout]) / _STRIDE) + 1
            ):
                if sums[0, start] > best:
                    best, chosen[ring], starts[ring] = sums[0, start], layout, start * _STRIDE
        fits[ring] = best
    return chosen, starts, fits


@kernel
def refine(
    rings: np.ndarray,
    is_closed: np.ndarray,
    shape: np.ndarray,
    along: np.ndarray,
    ends: np.ndarray,
    rotate: bool,
) -> np.ndarray:
    """Slide the `ends` of each ring's arcs until a centred shape of unit size fits best. Return the misfits.

    A point of the shape that is `along` 2.5 lies halfway from end 2 to end 3.
    """
    misfits, count = np.empty(len(rings)), ends.shape[1]
    trial, normal, slope, sums = (
        np.empty(count),
        np.empty((count, count)),
        np.empty(count),
        np.empty((2, count), np.complex128),
    )
    for row in range(len(rings)):
        least = np.inf
        for end in range(count):
            trial[end] = ends[row, end]
        for _ in range(_STEPS):
            misfit = _linearise(rings[row], shape, along, trial, rotate, normal, slope, sums)
            if misfit >= least:
                break
            least = misfit
            for end in range(count):
                ends[row, end] = trial[end]
            _step(trial, normal, slope, is_closed[row])
        misfits[row] = least
    return misfits


@kernel
def cut(rings: np.ndarray, along: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The points of each ring that lie so far `along` its arcs."""
    pieces = np.empty((len(rings), len(along)), rings.dtype)
    for ring in range(len(rings)):
        for point in range(len(along)):
            place = _place(along[point], ends[ring])
            before, after = rings[ring, int(place) & _WRAP], rings[ring, int(place + 1) & _WRAP]
            pieces[ring, point] = before + (place - int(place)) * (after - before)
    return pieces


@inner_kernel
def _place(along: float, ends: np.ndarray) -> float:
    """A place that is never negative."""
    end = int(along)
    return ends[end] + (along - end) * (ends[end + 1] - ends[end]) + POINTS


@inner_kernel
def _linearise(
    ring: np.ndarray,
    shape: np.ndarray,
    along: np.ndarray,
    ends: np.ndarray,
    rotate: bool,
    normal: np.ndarray,
    slope: np.ndarray,
    sums: np.ndarray,
) -> float:
    """Return the sine of the Procrustes angle, and fill in the Gauss-Newton equations for the ends."""
    normal[:], slope[:], sums[:] = 0, 0, 0
    product, total, squares = 0j, 0j, 0.0
    for point in range(len(shape)):
        at, first, own = int(_place(along[point], ends) + 0.5), int(along[point]), shape[point].conjugate()
        z = ring[at & _WRAP]
        tangent = (ring[(at + _STRIDE) & _WRAP] - ring[(at - _STRIDE) & _WRAP]) * (0.5 / _STRIDE)
        product, total, squares = product + z * own, total + z, squares + _dot(z, z)
        for end in (first, first + 1):
            move = tangent * (1 - abs(along[point] - end))
            slope[end] += _dot(move, z)
            sums[0, end] += move
            sums[1, end] += move * own
            for other in (first, first + 1):
                normal[end, other] += _dot(move, tangent) * (1 - abs(along[point] - other))
    # What moving, scaling and turning the shape would make up for is taken out of each end's effect.
    share, product = 1 / len(shape), product if rotate else complex(max(product.real, 0.0))
    squares -= _dot(total, total) * share
    cosine = _dot(product, product) / squares
    for end in range(len(ends)):
        shift, turn = sums[0, end] * share, sums[1, end] if rotate else complex(sums[1, end].real)
        slope[end] = (slope[end] - _dot(shift, total)) * cosine - _dot(turn, product)
        for other in range(len(ends)):
            normal[end, other] -= _dot(shift, sums[0, other]) + _dot(turn, sums[1, other])
    return max(1 - cosine, 0.0) ** 0.5


@inner_kernel
def _step(ends: np.ndarray, normal: np.ndarray, slope: np.ndarray, is_closed: bool) -> None:
    """Solve the equations by Gauss-Seidel, keeping the ends in order and within one round of the ring."""
    last = len(ends) - 1
    for _ in range(_SWEEPS):
        for end in range(len(ends)):
            low = ends[end - 1] + _STRIDE if end else ends[last] - POINTS if is_closed else 0
            high = ends[end + 1] - _STRIDE if end < last else ends[0] + POINTS if is_closed else POINTS - 1
            wanted = min(max(-slope[end] / (abs(normal[end, end]) + 1e-30), -_MOST_MOVE), _MOST_MOVE)
            move = min(max(ends[end] + wanted, low), high) - ends[end]
            ends[end] += move
            for other in range(len(ends)):
                slope[other] += normal[other, end] * move


@inner_kernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag
