"""Turn scores into probabilities, by weights that are fitted to held-out scores.

Scores have the shape (sources, objects, classes). The probabilities are the softmax of their weighted
sum, so one fit both combines the sources and calibrates the result.
"""

import numpy as np

# A weak prior, which matters only where there are few objects: the weights are alike, and sum to about 1.
_USUAL_TOTAL, _TOTAL_SPREAD, _WEIGHT_SPREAD = 1.0, 10.0, 2.0
# Weights stay positive, so that scores never count against the class that they favour.
_MIN_WEIGHT = 1e-3


def probabilities(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The class probabilities: the softmax of the weighted sum of the sources' scores."""
    return np.exp(_log_probabilities(scores, weights))


def log_likelihood(scores: np.ndarray, weights: np.ndarray, true: np.ndarray, counts: np.ndarray) -> float:
    return float(_log_probabilities(scores, weights)[np.arange(len(true)), true] @ counts)


def fit_weights(scores: np.ndarray, true: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The weights under which the true classes are likeliest. `counts` weighs the objects."""
    from scipy.optimize import minimize

    sources, objects, classes = scores.shape
    # Laplace's rule of succession: n right answers out of n promise (n + 1) / (n + 2), never certainty.
    smoothing = 1 / (counts.sum() + 2)
    targets = np.full((objects, classes), smoothing / max(classes - 1, 1))
    targets[np.arange(objects), true] = 1 - smoothing
    targets *= counts[:, None]

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = _log_probabilities(scores, weights)
        gradient = np.tensordot(scores, np.exp(logs) * counts[:, None] - targets, 2)
        uneven = (weights - weights.mean()) / _WEIGHT_SPREAD
        excess = (weights.sum() - _USUAL_TOTAL) / _TOTAL_SPREAD
        value = (uneven @ uneven + excess**2) / 2 - np.vdot(targets, logs)
        return value, gradient + uneven / _WEIGHT_SPREAD + excess / _TOTAL_SPREAD

    start = np.full(sources, _USUAL_TOTAL / sources)
    bounds = [(_MIN_WEIGHT, None)] * sources
    return minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x


def _log_probabilities(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    from scipy.special import log_softmax

    return log_softmax(np.tensordot(weights, scores, 1), axis=1)
