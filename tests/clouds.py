"""Clouds of points with known classes, for testing classifiers without outlines."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from shapedesk.statistics.kernel import KernelRidge
from shapedesk.statistics.knn import NearestNeighbours
from shapedesk.statistics.neighbourhoods import Neighbourhood
from shapedesk.statistics.neighbours import Neighbours
from shapedesk.statistics.sample import Sample


def cloud(sizes, spread=1.0, seed=0, dimensions=4):
    random = np.random.default_rng(seed)
    codes = np.repeat(np.arange(len(sizes)), sizes)
    points = random.normal(size=(len(sizes), dimensions))[codes] + spread * random.normal(
        size=(len(codes), dimensions)
    )
    return points, [f"class {code:03}" for code in codes]


def between(first, second=None):
    return cdist(first, first if second is None else second).astype(np.float32)


def knn_learner(sample: Sample, **matrices):
    barred = sample.blocks[:, None] == sample.blocks
    neighbours = {name: Neighbours.of(matrix, sample.specimens, barred) for name, matrix in matrices.items()}
    return partial(NearestNeighbours, sample, neighbours)


def kernel_learner(sample: Sample, **matrices):
    return partial(KernelRidge, sample, [Neighbourhood.of_all(matrices)])
