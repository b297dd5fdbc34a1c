"""Geodesic shooting with a Gaussian kernel, and the search for the momenta that reach a target.

Lengths are in kernel widths, so the kernel is K(x, y) = exp(-|x - y|² / 2). Landmarks x with momenta p follow

    dx_i/dt = sum_j K_ij p_j        dp_i/dt = sum_j K_ij (p_i . p_j) (x_i - x_j)

in Euler steps. The cost is p . K p at the start, plus `stiffness` times the sum of the squared misses.
Its gradient is exact: the same steps are differentiated, and walked backwards.

A state is float32 [x, y, px, py][landmark]. Landmarks are padded to a whole number of lanes with
ones that have no momentum, which are carried along and change nothing.
"""

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.lanes import LANES, Lanes, larger, load, multiply_add, spread, store

_MOST_ROUNDS = 60
_MEMORY = 16
_SETTLED = 2e-3  # stop when a step promises less than this share of the cost


@inner_kernel
def _gaussian(squares: Lanes) -> Lanes:
    """exp(-squares / 2), as the 16th power of a short series."""
    small = larger(squares * spread(-1 / 32), spread(-0.9))
    value = multiply_add(small, spread(1 / 120), spread(1 / 24))
    for coefficient in (1 / 6, 1 / 2, 1.0, 1.0):
        value = multiply_add(small, value, spread(coefficient))
    for _ in range(4):
        value = value * value
    return value


@inner_kernel
def _forwards(states: np.ndarray, kernels: np.ndarray, count: int) -> None:
    steps, padded = len(states) - 1, states.shape[2]
    tick, kept = spread(1 / steps), 0
    for step in range(steps):
        for block in range(0, padded, LANES):
            at = 4 * padded * step + block
            x, y, px, py = _four(states, at, padded)
            vx = vy = fx = fy = spread(0.0)
            for j in range(count):
                dx, dy = x - spread(states[step, 0, j]), y - spread(states[step, 1, j])
                qx, qy = spread(states[step, 2, j]), spread(states[step, 3, j])
                near = _gaussian(multiply_add(dx, dx, dy * dy))
                store(kernels, kept, near)
                kept += LANES
                push = near * multiply_add(px, qx, py * qy)
                vx, vy = multiply_add(near, qx, vx), multiply_add(near, qy, vy)
                fx, fy = multiply_add(push, dx, fx), multiply_add(push, dy, fy)
            _step(states, at, at + 4 * padded, padded, tick, vx, vy, fx, fy)


@inner_kernel
def _backwards(states: np.ndarray, kernels: np.ndarray, slopes: np.ndarray, count: int) -> None:
    """From the cost's slopes with respect to the last state, find those for each earlier one."""
    steps, padded = len(states) - 1, states.shape[2]
    tick = spread(1 / steps)
    for step in range(steps - 1, -1, -1):
        for block in range(0, padded, LANES):
            at, kept = 4 * padded * step + block, (step * padded + block) * count
            x, y, px, py = _four(states, at, padded)
            ax, ay, bx, by = _four(slopes, at + 4 * padded, padded)
            gx = gy = hx = hy = spread(0.0)
            for j in range(count):
                near = load(kernels, kept + LANES * j)
                dx, dy = x - spread(states[step, 0, j]), y - spread(states[step, 1, j])
                qx, qy = spread(states[step, 2, j]), spread(states[step, 3, j])
                cx, cy = spread(slopes[step + 1, 0, j]), spread(slopes[step + 1, 1, j])
                ex, ey = bx - spread(slopes[step + 1, 2, j]), by - spread(slopes[step + 1, 3, j])
                dot, along = multiply_add(px, qx, py * qy), multiply_add(ex, dx, ey * dy)
                total = multiply_add(ax, qx, ay * qy) + multiply_add(
                    cx, px, multiply_add(cy, py, dot * along)
                )
                gx = multiply_add(near, dot * ex - total * dx, gx)
                gy = multiply_add(near, dot * ey - total * dy, gy)
                hx = multiply_add(near, multiply_add(along, qx, cx), hx)
                hy = multiply_add(near, multiply_add(along, qy, cy), hy)
            _step(slopes, at + 4 * padded, at, padded, tick, gx, gy, hx, hy)


@inner_kernel
def _four(array: np.ndarray, at: int, stride: int) -> tuple:
    return (
        load(array, at),
        load(array, at + stride),
        load(array, at + 2 * stride),
        load(array, at + 3 * stride),
    )


@inner_kernel
def _step(array: np.ndarray, source: int, target: int, stride: int, tick: Lanes, *rates: Lanes) -> None:
    for part in range(4):
        store(
            array,
            target + part * stride,
            multiply_add(tick, rates[part], load(array, source + part * stride)),
        )


@inner_kernel
def _cost(
    momenta: np.ndarray,
    target: np.ndarray,
    stiffness: float,
    states: np.ndarray,
    kernels: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """Shoot from `states[0]` with these momenta. All vectors are the x parts, and then the y parts."""
    count, steps = len(momenta) // 2, len(states) - 1
    for index in range(2 * count):
        states[0, 2 + index // count, index % count] = momenta[index]
    _forwards(states, kernels, count)
    cost = 0.0
    for axis in range(2):
        for i in range(count):
            miss = states[steps, axis, i] - target[axis * count + i]
            slopes[steps, axis, i] = 2 * stiffness * miss
            cost += stiffness * miss**2
    _backwards(states, kernels, slopes, count)
    for axis in range(2):
        for i in range(count):
            velocity = (states[1, axis, i] - states[0, axis, i]) * steps
            cost += momenta[axis * count + i] * velocity
            gradient[axis * count + i] = 2 * velocity + slopes[0, 2 + axis, i]
    return cost


@inner_kernel
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@inner_kernel
def _add(vector: np.ndarray, factor: float, other: np.ndarray, out: np.ndarray) -> None:
    for index in range(len(out)):
        out[index] = vector[index] + factor * other[index]


@inner_kernel
def _times(matrix: np.ndarray, vector: np.ndarray, scale: float, out: np.ndarray) -> None:
    """The same matrix acts on the x parts and on the y parts."""
    count = len(matrix)
    for i in range(count):
        out[i], out[count + i] = scale * _dot(matrix[i], vector), scale * _dot(matrix[i], vector[count:])


@inner_kernel
def _uphill(
    gradient: np.ndarray,
    guess: np.ndarray,
    moves: np.ndarray,
    changes: np.ndarray,
    remembered: int,
    weights: np.ndarray,
    spare: np.ndarray,
    out: np.ndarray,
) -> None:
    """L-BFGS: the gradient times an inverse Hessian, which is `guess` corrected by the latest moves."""
    oldest = max(remembered - _MEMORY, 0)
    _add(gradient, 0.0, gradient, spare)
    for number in range(remembered - 1, oldest - 1, -1):
        move, change = moves[number % _MEMORY], changes[number % _MEMORY]
        weights[number % _MEMORY] = _dot(move, spare) / _dot(move, change)
        _add(spare, -weights[number % _MEMORY], change, spare)
    scale = 1.0
    if remembered:
        move, change = moves[(remembered - 1) % _MEMORY], changes[(remembered - 1) % _MEMORY]
        _times(guess, change, 1.0, out)
        scale = _dot(move, change) / _dot(change, out)
    _times(guess, spare, scale, out)
    for number in range(oldest, remembered):
        move, change = moves[number % _MEMORY], changes[number % _MEMORY]
        _add(out, weights[number % _MEMORY] - _dot(change, out) / _dot(move, change), move, out)


@kernel
def shoot(
    start: np.ndarray,
    target: np.ndarray,
    guess: np.ndarray,
    stiffness: float,
    states: np.ndarray,
    kernels: np.ndarray,
    slopes: np.ndarray,
    momenta: np.ndarray,
) -> float:
    """Find the momenta of least cost, and return the cost. `states` is left holding their path.

    `guess` is roughly the inverse Hessian for one axis. `momenta` and `slopes` come in as zeros.
    """
    count = len(guess)
    for index in range(2 * count):
        states[0, index // count, index % count] = start[index]
    room = np.empty((5 + 2 * _MEMORY, 2 * count))
    gradient, new_gradient, trial, uphill, spare, weights = (
        room[0],
        room[1],
        room[2],
        room[3],
        room[4],
        np.empty(_MEMORY),
    )
    moves, changes = room[5 : 5 + _MEMORY], room[5 + _MEMORY :]
    cost, remembered = _cost(momenta, target, stiffness, states, kernels, slopes, gradient), np.intp(0)
    for _ in range(_MOST_ROUNDS):
        _uphill(gradient, guess, moves, changes, remembered, weights, spare, uphill)
        promise, stride = _dot(gradient, uphill), 1.0
        if not promise > _SETTLED * cost + 1e-12:
            break
        for _ in range(12):
            _add(momenta, -stride, uphill, trial)
            new_cost = _cost(trial, target, stiffness, states, kernels, slopes, new_gradient)
            if new_cost < cost - 1e-4 * stride * promise:
                break
            stride *= 0.4
        else:
            return _cost(momenta, target, stiffness, states, kernels, slopes, gradient)
        _add(new_gradient, -1.0, gradient, spare)
        if _dot(spare, uphill) < 0:  # the cost curves upwards along the move, as L-BFGS needs
            _add(trial, -1.0, momenta, moves[remembered % _MEMORY])
            _add(spare, 0.0, spare, changes[remembered % _MEMORY])
            remembered += 1
        _add(trial, 0.0, trial, momenta)
        gradient, new_gradient, cost = new_gradient, gradient, new_cost
    return cost
