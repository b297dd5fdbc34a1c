"""Euclidean distances between the rows of two arrays."""

import numpy as np


def squared_distances(down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """By one product of matrices, so centre the rows first. A row of NaN gives NaN.

    scikit-learn's takes a second to import and refuses NaN, and scipy's is several times slower.
    """
    squares = down @ across.T
    squares *= -2
    squares += np.vecdot(across, across)
    squares += np.vecdot(down, down)[:, None]
    return np.maximum(squares, 0, out=squares)


def euclidean_distances(down: np.ndarray, across: np.ndarray) -> np.ndarray:
    return np.sqrt(squares := squared_distances(down, across), out=squares)
