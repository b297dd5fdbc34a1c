"""Classify one fragment by the pieces of the references that correspond to it.

Each piece is a fragment of known class and of the same extent. So a model is fitted for this fragment alone,
and the pieces, held out in turn, show how far it can be trusted.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapedesk.statistics.neighbours import Neighbours
from shapedesk.statistics.novelty import Novelty
from shapedesk.statistics.ridge import fit_ridge
from shapedesk.statistics.sample import Sample

_MOST_PIECES = 240
_RIDGE, _NARROWNESS = 0.1, 0.8
_BALANCE = 0.15  # a ridge shrinks a small class's scores, which this power of its size partly undoes
# The factor on the scores before the softmax: those that are tried, and a prior on its logarithm.
_SHARPNESS, _USUAL_SHARPNESS, _SHARPNESS_SPREAD = np.geomspace(0.5, 30, 20), 10.0, 0.25


class PieceAnswer(NamedTuple):
    probabilities: np.ndarray  # by class of the sample
    distances: np.ndarray  # by reference, about 1 for one taken at random. Infinite if it took no part
    nothing_close: bool


def classify_by_pieces(
    sample: Sample, misfits: np.ndarray, descriptions: Sequence[np.ndarray]
) -> PieceAnswer:
    """`misfits` and `descriptions` are as in `Pieces`. At least two misfits must be finite."""
    rows = _shortlist(misfits, sample.labels)
    kernel, apart = _kernel([each[np.append(rows, -1)] for each in descriptions])
    classes, labels = np.unique(sample.labels[rows], return_inverse=True)
    targets, weights = np.eye(len(classes), dtype=np.float32)[labels], sample.weights(rows)
    members, blocks = weights @ targets, sample.blocks[rows]
    targets *= (members / members.mean()) ** -_BALANCE
    fit = fit_ridge(kernel[:-1, :-1], targets, _RIDGE / weights, blocks)
    sharpness = _sharpness(fit.held_out, labels, weights * sample.learnable(rows))
    scores = kernel[-1, :-1] @ fit.coefficients
    likelihoods = np.exp(sharpness * (scores - scores.max()).astype(float))
    probabilities, distances = np.zeros(len(sample.classes)), np.full(len(sample), np.inf)
    doubt = 1 / (weights.sum() + 2)  # Laplace's rule of succession: few examples never give certainty
    probabilities[classes] = (1 - doubt) * likelihoods / likelihoods.sum() + doubt / len(classes)
    usual_misfit = misfits[np.isfinite(misfits)].mean() or 1.0
    distances[rows] = np.sqrt(apart[-1, :-1] * misfits[rows] / usual_misfit)
    apart = np.where(np.append(blocks, -1)[:, None] == blocks, np.inf, apart[:, :-1])
    nearest = Neighbours(apart.argmin(axis=1)[:, None], apart.min(axis=1)[:, None])
    novelty = Novelty.of(Neighbours(nearest.index[:-1], nearest.distance[:-1]), labels)
    return PieceAnswer(probabilities, distances, bool(novelty.strangeness(nearest)[-1] > 1))


def _shortlist(misfits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The best fits. No class takes more than a fifth of the places while another is left out."""
    order = np.argsort(misfits, kind="stable")[: np.isfinite(misfits).sum()]
    if len(order) > _MOST_PIECES:
        by_class = np.argsort(labels[order], kind="stable")
        ranked, places = labels[order][by_class], np.empty_like(order)
        places[by_class] = np.arange(len(order)) - np.searchsorted(ranked, ranked)
        order = order[np.argsort(places // (_MOST_PIECES // 5), kind="stable")[:_MOST_PIECES]]
    return np.sort(order)


def _kernel(descriptions: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The mean kernel, and the distance over the descriptions that two share. One that is lacking adds 0."""
    size = len(descriptions[0])
    kernel, squares, shared = np.zeros((3, size, size), np.float32)
    for rows in descriptions:
        has = ~np.isnan(rows[:, 0])
        rows = np.asarray(rows if has.all() else np.where(has[:, None], rows, 0), np.float32)
        products, both = rows @ rows.T, np.outer(has, has)
        each = (products.diagonal() + products.diagonal()[:, None] - 2 * products).clip(0) * both
        each /= each.sum() / max(has.sum() * (has.sum() - 1), 1) or 1
        kernel += both / (1 + _NARROWNESS * each)
        squares += each
        shared += both
    return kernel / len(descriptions), np.sqrt(squares / shared.clip(1))


def _sharpness(scores: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> float:
    """The posterior mean, on a log scale, given how the held-out scores did."""
    scores = scores - scores.max(axis=1, keepdims=True)
    tried = _SHARPNESS.astype(np.float32)[:, None]
    logs = tried * scores[np.arange(len(labels)), labels] - np.log(
        np.exp(tried[:, None] * scores).sum(axis=2)
    )
    # Student's t, whose tails let classes that cannot be told apart overrule it.
    prior = -1.5 * np.log1p((np.log(_SHARPNESS / _USUAL_SHARPNESS) / _SHARPNESS_SPREAD) ** 2 / 2)
    posterior = logs @ counts + prior
    return float(np.exp(np.average(np.log(_SHARPNESS), weights=np.exp(posterior - posterior.max()))))
