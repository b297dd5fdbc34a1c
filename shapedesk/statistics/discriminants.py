"""Linear discriminant analysis, with leave-one-out predictions.

Those have a closed form here, which is over 1,000 times as fast as refitting scikit-learn's for 500 objects.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.euclidean import squared_distances

_MAX_FOLDS = 100


class Discriminants(NamedTuple):
    scores: np.ndarray  # [object, axis], in standard deviations within classes
    shares: np.ndarray  # of the variance between classes, for each axis
    predicted: np.ndarray


def discriminate(features: np.ndarray, labels: np.ndarray, blocks: np.ndarray | None = None) -> Discriminants:
    """The discriminant axes, and each object's class as predicted without it or its block.

    Each class needs two objects. A class's prior probability is its share of the objects.
    """
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    freedom = len(labels) - len(sizes)
    centred = features - features.mean(axis=0)
    means = np.eye(len(sizes))[labels].T @ centred / sizes[:, None]
    residuals = centred - means[labels]
    # The pinch of extra variance matters only along a direction in which no class varies.
    values, vectors = np.linalg.eigh(residuals.T @ residuals)
    whitening = vectors / np.sqrt(values.clip(0) + 1e-12 * (centred**2).sum())
    points, means, residuals = centred @ whitening, means @ whitening, residuals @ whitening

    # Leaving an object out moves its class's mean, and changes the scatter by a matrix of rank one.
    inflation = (sizes / (sizes - 1))[labels]
    leverage = (residuals**2).sum(axis=1)
    squares = squared_distances(points, means)
    along = (residuals * points).sum(axis=1)[:, None] - residuals @ means.T
    squares[rows, labels], along[rows, labels] = inflation**2 * leverage, inflation * leverage
    squares += along**2 * (inflation / (1 - inflation * leverage).clip(1e-9))[:, None]
    priors = np.log(sizes - np.eye(len(sizes))[labels])
    predicted = (priors - (freedom - 1) * squares / 2).argmax(axis=1)
    if blocks is not None:
        predicted = _without_own_block(points, labels, blocks)

    _, singular_values, axes = np.linalg.svd(means * np.sqrt(sizes)[:, None], full_matrices=False)
    singular_values = singular_values[: len(sizes) - 1]
    scores = points @ axes[: len(sizes) - 1].T * np.sqrt(freedom)
    scores *= np.where(scores[labels == 0].mean(axis=0) > 0, -1, 1)
    return Discriminants(scores, singular_values**2 / max((singular_values**2).sum(), 1e-300), predicted)


def _without_own_block(points: np.ndarray, labels: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    folds, predicted = blocks % _MAX_FOLDS, np.empty_like(labels)
    for is_out in (folds == fold for fold in np.unique(folds)):
        known = labels[~is_out]
        if len(known) <= len(set(known)) or len(set(known)) < 2:
            raise ShapedeskError("Too few objects are left when a block is left out. Choose smaller blocks.")
        predicted[is_out] = LinearDiscriminantAnalysis().fit(points[~is_out], known).predict(points[is_out])
    return predicted
