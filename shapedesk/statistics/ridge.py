"""Kernel ridge regression, with the closed form for leaving out each block in turn."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from shapedesk.statistics.sample import equal_sized_sets

_MARGIN = 0.75  # the share of the ridge that the kernel's negative eigenvalues must leave
_POWERS = 12


class RidgeFit(NamedTuple):
    """The coefficients of the kernel's columns, and the training rows' held-out values."""

    coefficients: np.ndarray
    held_out: np.ndarray


def fit_ridge(kernel: np.ndarray, targets: np.ndarray, ridges: np.ndarray, blocks: np.ndarray) -> RidgeFit:
    """Fit the targets, with a ridge for each row.

    With G the inverse of kernel plus ridge, block b's held-out errors solve G[b, b] e = (G y)[b].
    """
    root = _inverse_root(kernel, ridges).T
    coefficients = root @ (root.T @ targets)
    errors = np.empty_like(targets)
    for members in equal_sized_sets(blocks):
        errors[members] = _solve(_gram(root[members]), coefficients[members])
    return RidgeFit(coefficients, targets - errors)


def _inverse_root(matrix: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """R such that R'R is the inverse of the matrix with the ridge added to its diagonal.

    An elastic distance need not give a positive definite kernel. The ridge then grows until it is one by a
    margin, since a fit that is nearly singular magnifies noise.
    """
    shifted = matrix.copy()
    for doublings in range(64):
        np.fill_diagonal(shifted, matrix.diagonal() + ridge * 2.0**doublings)
        with suppress(np.linalg.LinAlgError):
            root = _inverse_cholesky(shifted, np.zeros_like(matrix))
            if _norm(root) ** 2 * ridge.min(initial=1e30) * 2.0**doublings * _MARGIN <= 1:
                return root
    raise ValueError("The kernel is not finite.")


def _norm(matrix: np.ndarray) -> float:
    """About the largest singular value, by power iteration."""
    vector = np.cos(np.arange(len(matrix), dtype=matrix.dtype) ** 2)
    for _ in range(_POWERS):
        vector = matrix.T @ (matrix @ (vector / (np.linalg.norm(vector) or 1)))
    return float(np.linalg.norm(vector)) ** 0.5


def _inverse_cholesky(matrix: np.ndarray, result: np.ndarray) -> np.ndarray:
    """The inverse of the Cholesky factor, by halves. scipy's holds the GIL, which would freeze the window."""
    half = len(matrix) // 2
    if half < 20:
        result[:] = np.linalg.inv(np.linalg.cholesky(matrix))
        return result
    first = _inverse_cholesky(matrix[:half, :half], result[:half, :half])
    below = matrix[half:, :half] @ first.T
    second = _inverse_cholesky(matrix[half:, half:] - below @ below.T, result[half:, half:])
    result[half:, :half] = -(second @ below @ first)
    return result


def _gram(blocks: np.ndarray) -> np.ndarray:
    return blocks @ blocks.transpose(0, 2, 1)


def _solve(blocks: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values / blocks if blocks.shape[1] == 1 else np.linalg.solve(blocks, values)
