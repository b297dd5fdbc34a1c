"""Geodesic shooting with a Gaussian kernel, and the search for the momenta that reach a target.

Lengths are in kernel widths, so the kernel is K(x, y) = exp(-|x - y|² / 2).
Control points x with momenta p follow

    dx_i/dt = sum_j K_ij p_j        dp_i/dt = sum_j K_ij (p_i . p_j) (x_i - x_j)

in Euler steps. The cost is p . K p at the start, plus `stiffness` times the sum of the squared misses.
Its gradient is exact: the same steps are differentiated, and walked backwards.

A state is float32 [x, y, px, py][control point]. They are padded to a whole number of SIMD vectors with
ones that have no momentum, which are carried along and change nothing.
"""

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.simd import WIDTH, Vector, maximum, multiply_add, store, vectors_of

load, broadcast = vectors_of(WIDTH)

_MAX_ITERATIONS = 60
_MEMORY = 16
_TOLERANCE = 2e-3  # stop when a step promises less than this share of the cost


@inner_kernel
def _gaussian(squares: Vector) -> Vector:
    """exp(-squares / 2), as the 16th power of a short series."""
    small = maximum(squares * broadcast(-1 / 32), broadcast(-0.9))
    value = multiply_add(small, broadcast(1 / 120), broadcast(1 / 24))
    for coefficient in (1 / 6, 1 / 2, 1.0, 1.0):
        value = multiply_add(small, value, broadcast(coefficient))
    for _ in range(4):
        value = value * value
    return value


@inner_kernel
def _forwards(states: np.ndarray, kernels: np.ndarray, count: int) -> None:
    """Integrate the states forwards in Euler steps, and keep the kernel's values for the way back."""
    steps, padded = len(states) - 1, states.shape[2]
    dt, kept = broadcast(1 / steps), 0
    for step in range(steps):
        for block in range(0, padded, WIDTH):
            at = 4 * padded * step + block
            x, y, px, py = _four(states, at, padded)
            vx = vy = fx = fy = broadcast(0.0)
            for j in range(count):
                dx, dy = x - broadcast(states[step, 0, j]), y - broadcast(states[step, 1, j])
                qx, qy = broadcast(states[step, 2, j]), broadcast(states[step, 3, j])
                weights = _gaussian(multiply_add(dx, dx, dy * dy))
                store(kernels, kept, weights)
                kept += WIDTH
                push = weights * multiply_add(px, qx, py * qy)
                vx, vy = multiply_add(weights, qx, vx), multiply_add(weights, qy, vy)
                fx, fy = multiply_add(push, dx, fx), multiply_add(push, dy, fy)
            _step(states, at, at + 4 * padded, padded, dt, vx, vy, fx, fy)


@inner_kernel
def _backwards(states: np.ndarray, kernels: np.ndarray, adjoints: np.ndarray, count: int) -> None:
    """Integrate the adjoint equations: from the cost's gradient at the last state, find the earlier ones."""
    steps, padded = len(states) - 1, states.shape[2]
    dt = broadcast(1 / steps)
    for step in range(steps - 1, -1, -1):
        for block in range(0, padded, WIDTH):
            at, kept = 4 * padded * step + block, (step * padded + block) * count
            x, y, px, py = _four(states, at, padded)
            ax, ay, bx, by = _four(adjoints, at + 4 * padded, padded)
            gx = gy = hx = hy = broadcast(0.0)
            for j in range(count):
                weights = load(kernels, kept + WIDTH * j)
                dx, dy = x - broadcast(states[step, 0, j]), y - broadcast(states[step, 1, j])
                qx, qy = broadcast(states[step, 2, j]), broadcast(states[step, 3, j])
                cx, cy = broadcast(adjoints[step + 1, 0, j]), broadcast(adjoints[step + 1, 1, j])
                ex, ey = bx - broadcast(adjoints[step + 1, 2, j]), by - broadcast(adjoints[step + 1, 3, j])
                dot, along = multiply_add(px, qx, py * qy), multiply_add(ex, dx, ey * dy)
                total = multiply_add(ax, qx, ay * qy) + multiply_add(
                    cx, px, multiply_add(cy, py, dot * along)
                )
                gx = multiply_add(weights, dot * ex - total * dx, gx)
                gy = multiply_add(weights, dot * ey - total * dy, gy)
                hx = multiply_add(weights, multiply_add(along, qx, cx), hx)
                hy = multiply_add(weights, multiply_add(along, qy, cy), hy)
            _step(adjoints, at + 4 * padded, at, padded, dt, gx, gy, hx, hy)


@inner_kernel
def _four(array: np.ndarray, at: int, stride: int) -> tuple:
    return (
        load(array, at),
        load(array, at + stride),
        load(array, at + 2 * stride),
        load(array, at + 3 * stride),
    )


@inner_kernel
def _step(array: np.ndarray, source: int, target: int, stride: int, dt: Vector, *rates: Vector) -> None:
    for part in range(4):
        store(
            array,
            target + part * stride,
            multiply_add(dt, rates[part], load(array, source + part * stride)),
        )


@inner_kernel
def _cost(
    momenta: np.ndarray,
    target: np.ndarray,
    stiffness: float,
    states: np.ndarray,
    kernels: np.ndarray,
    adjoints: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """The cost of these momenta, with its gradient in `gradient`. Vectors hold the x parts, then the y."""
    count, steps = len(momenta) // 2, len(states) - 1
    for index in range(2 * count):
        states[0, 2 + index // count, index % count] = momenta[index]
    _forwards(states, kernels, count)
    cost = 0.0
    for axis in range(2):
        for i in range(count):
            miss = states[steps, axis, i] - target[axis * count + i]
            adjoints[steps, axis, i] = 2 * stiffness * miss
            cost += stiffness * miss**2
    _backwards(states, kernels, adjoints, count)
    for axis in range(2):
        for i in range(count):
            velocity = (states[1, axis, i] - states[0, axis, i]) * steps
            cost += momenta[axis * count + i] * velocity
            gradient[axis * count + i] = 2 * velocity + adjoints[0, 2 + axis, i]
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
def _multiply(matrix: np.ndarray, vector: np.ndarray, scale: float, out: np.ndarray) -> None:
    """Set `out` to the scaled product of a matrix with the x parts and with the y parts."""
    count = len(matrix)
    for i in range(count):
        out[i], out[count + i] = scale * _dot(matrix[i], vector), scale * _dot(matrix[i], vector[count:])


@inner_kernel
def _lbfgs_direction(
    gradient: np.ndarray,
    preconditioner: np.ndarray,
    moves: np.ndarray,
    changes: np.ndarray,
    updates: int,
    weights: np.ndarray,
    spare: np.ndarray,
    out: np.ndarray,
) -> None:
    """Set `out` to the gradient times the L-BFGS inverse Hessian, by the two-loop recursion."""
    oldest = max(updates - _MEMORY, 0)
    _add(gradient, 0.0, gradient, spare)
    for number in range(updates - 1, oldest - 1, -1):
        move, change = moves[number % _MEMORY], changes[number % _MEMORY]
        weights[number % _MEMORY] = _dot(move, spare) / _dot(move, change)
        _add(spare, -weights[number % _MEMORY], change, spare)
    scale = 1.0
    if updates:
        move, change = moves[(updates - 1) % _MEMORY], changes[(updates - 1) % _MEMORY]
        _multiply(preconditioner, change, 1.0, out)
        scale = _dot(move, change) / _dot(change, out)
    _multiply(preconditioner, spare, scale, out)
    for number in range(oldest, updates):
        move, change = moves[number % _MEMORY], changes[number % _MEMORY]
        _add(out, weights[number % _MEMORY] - _dot(change, out) / _dot(move, change), move, out)


@kernel
def shoot(
    start: np.ndarray,
    target: np.ndarray,
    preconditioner: np.ndarray,
    stiffness: float,
    states: np.ndarray,
    kernels: np.ndarray,
    adjoints: np.ndarray,
    momenta: np.ndarray,
) -> float:
    """Find the momenta of least cost, and return the cost. `states` is left holding their path.

    `preconditioner` is roughly the inverse Hessian for one axis. `momenta` and `adjoints` come in as zeros.
    """
    count = len(preconditioner)
    for index in range(2 * count):
        states[0, index // count, index % count] = start[index]
    scratch = np.empty((5 + 2 * _MEMORY, 2 * count))
    gradient = scratch[0]
    new_gradient = scratch[1]
    trial = scratch[2]
    direction = scratch[3]
    spare = scratch[4]
    weights = np.empty(_MEMORY)
    moves, changes = scratch[5 : 5 + _MEMORY], scratch[5 + _MEMORY :]
    cost, updates = _cost(momenta, target, stiffness, states, kernels, adjoints, gradient), np.intp(0)
    for _ in range(_MAX_ITERATIONS):
        _lbfgs_direction(gradient, preconditioner, moves, changes, updates, weights, spare, direction)
        descent, stride = _dot(gradient, direction), 1.0
        if not descent > _TOLERANCE * cost + 1e-12:
            break
        for _ in range(12):
            _add(momenta, -stride, direction, trial)
            new_cost = _cost(trial, target, stiffness, states, kernels, adjoints, new_gradient)
            if new_cost < cost - 1e-4 * stride * descent:
                break
            stride *= 0.4
        else:
            return _cost(momenta, target, stiffness, states, kernels, adjoints, gradient)
        _add(new_gradient, -1.0, gradient, spare)
        if _dot(spare, direction) < 0:  # the cost curves upwards along the move, as L-BFGS needs
            _add(trial, -1.0, momenta, moves[updates % _MEMORY])
            _add(spare, 0.0, spare, changes[updates % _MEMORY])
            updates += 1
        _add(trial, 0.0, trial, momenta)
        gradient, new_gradient, cost = new_gradient, gradient, new_cost
    return cost
