"""How far apart classes are, and whether chance could have done it. Classes are coded 0, 1, 2 and so on."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from shapedesk.core.progress import QUIET, Progress

PERMUTATIONS = 999
_CELLS_AT_ONCE = 100_000


class Test(NamedTuple):
    f: float
    r_squared: float
    p: float


def class_averages(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The mean distance between the members of each two classes. A class of one has none within itself."""
    members = np.eye(codes.max() + 1)[codes]
    sizes = members.sum(axis=0)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    sums = members.T @ distances @ members
    return (sums + sums.T) / 2 / np.where(pairs > 0, pairs, np.nan)


def distances_to_centres(distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """From each object to the centroid of its class, which the distances alone determine."""
    found = np.zeros(len(codes))
    for code in range(codes.max() + 1):
        members = np.flatnonzero(codes == code)
        squares = distances[np.ix_(members, members)] ** 2
        found[members] = np.sqrt((squares.mean(axis=0) - squares.mean() / 2).clip(0))
    return found


def permanova(
    distances: np.ndarray,
    codes: np.ndarray,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
) -> Test:
    """One-way permutational analysis of variance (Anderson 2001). Some class needs two members."""
    squares, sizes = distances**2, np.bincount(codes)
    total = squares.sum() / (2 * len(codes))
    if not total > 0:
        return Test(0.0, 0.0, 1.0)
    by_class = np.argsort(codes, kind="stable")
    within = _within(squares, by_class[None], sizes)[0]
    as_tight = sum(
        int((_within(squares, orders, sizes) <= within + 1e-10 * total).sum())
        for orders in shuffles(len(codes), permutations, seed, progress)
    )
    between = max(total - within, 0.0)
    f = between / (len(sizes) - 1) / (within / (len(codes) - len(sizes))) if within > 0 else np.inf
    return Test(float(f), float(between / total), (as_tight + 1) / (permutations + 1))


def pairwise_permanova(
    distances: np.ndarray,
    codes: np.ndarray,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
) -> dict[tuple[int, int], Test]:
    pairs = list(combinations(range(codes.max() + 1), 2))
    progress.begin("Testing each pair of classes", len(pairs))
    tests = {}
    for first, second in pairs:
        members = np.flatnonzero((codes == first) | (codes == second))
        both = distances[np.ix_(members, members)]
        tests[first, second] = permanova(both, (codes[members] == second) * 1, permutations, seed, progress)
        progress.advance()
    return tests


def shuffles(count: int, permutations: int, seed: int, progress: Progress) -> Iterator[np.ndarray]:
    """Random orders of `count` things, as the rows of a few arrays."""
    random, at_once = np.random.default_rng(seed), max(_CELLS_AT_ONCE // count, 1)
    for done in range(0, permutations, at_once):
        progress.check()
        yield random.permuted(np.tile(np.arange(count), (min(at_once, permutations - done), 1)), axis=1)


def _within(squares: np.ndarray, orders: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The sum of squares within classes, if each order is dealt out to classes of these sizes."""
    sums = np.zeros(len(orders))
    for members in np.split(orders, sizes.cumsum()[:-1], axis=1):
        size = members.shape[1]
        if 10 * size < len(squares):  # looking up a few cells beats multiplying them all
            sums += squares[members[:, :, None], members[:, None]].sum(axis=(1, 2)) / (2 * size)
        else:
            chosen = np.zeros(orders.shape)
            np.put_along_axis(chosen, members, 1, axis=1)
            sums += np.einsum("ij,ij->i", chosen @ squares, chosen) / (2 * size)
    return sums
