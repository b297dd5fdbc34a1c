"""How far apart classes are, and whether chance could have done it. Classes are coded 0, 1, 2 and so on."""

from collections.abc import Callable, Iterator
from functools import partial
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
    return _shuffled(partial(_within, squares, sizes), total, codes, permutations, seed, progress)


def anova(
    values: np.ndarray,
    codes: np.ndarray,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = QUIET,
) -> Test:
    """The same test of one variable. Of the distances to the centres, it is PERMDISP (Anderson 2006)."""
    centred, sizes = values - values.mean(), np.bincount(codes)
    # Spreads that differ only by rounding do not differ.
    total = centred @ centred if centred.std() > 1e-6 * np.abs(values).max() else 0.0

    def within(orders: np.ndarray) -> np.ndarray:
        return total - np.add.reduceat(centred[orders], sizes.cumsum() - sizes, axis=1) ** 2 @ (1 / sizes)

    return _shuffled(within, total, codes, permutations, seed, progress)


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


def _shuffled(
    within_of: Callable[[np.ndarray], np.ndarray],
    total: float,
    codes: np.ndarray,
    permutations: int,
    seed: int,
    progress: Progress,
) -> Test:
    """`within_of` gives the sum of squares within classes, if each of some orders is dealt out to them."""
    if not total > 0:
        return Test(0.0, 0.0, 1.0)
    within, classes = within_of(np.argsort(codes, kind="stable")[None])[0], codes.max() + 1
    as_tight = sum(
        int((within_of(orders) <= within + 1e-10 * total).sum())
        for orders in shuffles(len(codes), permutations, seed, progress)
    )
    between = max(total - within, 0.0)
    f = between / (classes - 1) / (within / (len(codes) - classes)) if within > 1e-12 * total else np.inf
    return Test(float(f), float(between / total), (as_tight + 1) / (permutations + 1))


def _within(squares: np.ndarray, sizes: np.ndarray, orders: np.ndarray) -> np.ndarray:
    sums, count = np.zeros(len(orders)), len(squares)
    for members in np.split(orders, sizes.cumsum()[:-1], axis=1):
        size = members.shape[1]
        if 8 * size < count:  # looking up a few cells beats multiplying them all
            first, second = np.triu_indices(size, 1)
            sums += squares.take(members[:, first] * count + members[:, second]).sum(axis=1) / size
            continue
        chosen = np.zeros(orders.shape)
        np.put_along_axis(chosen, members, 1, axis=1)
        inside = np.einsum("ij,ij->i", chosen @ squares, chosen)
        if len(sizes) == 2:  # the other class has the rest of the table
            rest = squares.sum() - 2 * chosen @ squares.sum(axis=0) + inside
            return inside / (2 * size) + rest / (2 * (count - size))
        sums += inside / (2 * size)
    return sums
