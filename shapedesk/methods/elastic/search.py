"""The best match between two SRVFs, over warps, turns and start points.

Every start point that is tried is a candidate. Candidates are matched in rounds, from coarse to fine, and
after each round those that lag behind their pair's leader drop out. Closed curves are cut at a new place
in each round, which frees the start point.
"""

from typing import NamedTuple

import numpy as np

from shapedesk.methods.elastic.warping import CurvePairs, Round, improved

SEGMENTS_PER_NODE = 4  # between the nodes at which a match can be pinned

_TRIES = 13
_OVERLAPS = 64  # how many start points are compared without a warp
_COARSE_BLUR = 0.003  # differences in score that a coarse round cannot be trusted with
_TOLERANCE = 0.95  # stop refining once a round leaves this share of the squared distance
_NUMBERS_AT_ONCE = 2**20


class Stage(NamedTuple):
    """A round, and the candidates of a pair that go on after it."""

    rows: int
    reach: int
    keep: int = 1
    lag: float = 1.0  # how far behind the leader they may be, as a ratio of squared distances


class Search(NamedTuple):
    tries: int  # equally spaced start points, or 0 if the curves' first points correspond
    stages: tuple[Stage, ...]


class Matches(NamedTuple):
    """The best matches so far, with a row for each pair."""

    inners: np.ndarray  # the complex inner product, whose angle is the turn to give the second curve
    leads: np.ndarray  # [pair, node], with no nodes if they are not wanted


def pinned_search(size: int) -> Search:
    """From end to end. A round can only halve or double a slope, so steep warps take two coarse ones."""
    rows = size // SEGMENTS_PER_NODE
    return Search(0, (Stage(rows, rows // 4 + 1), Stage(rows, rows // 8 + 1), *_finishing(size)))


def promising_search(size: int) -> Search:
    rows = min(max(size // 4, 16), 32)
    stages = [Stage(rows, 4, keep=5, lag=1.3)]
    while 4 * rows <= size:
        rows *= 2
        stages.append(Stage(rows, 5, keep=3, lag=1.12))
    return Search(_TRIES, (*stages, *_finishing(size)))


def exhaustive_search(size: int) -> Search:
    stages = Stage(size, size // 8, keep=size // 4, lag=1.5), Stage(size, size // 16, keep=8, lag=1.2)
    return Search(size, (*stages, *_finishing(size)))


def _finishing(size: int) -> tuple[Stage, ...]:
    return Stage(size, 6), Stage(size, 3), Stage(size, 3)


def score(inners: np.ndarray, rotate: bool) -> np.ndarray:
    return np.abs(inners) if rotate else np.real(inners)


def match(pairs: CurvePairs, search: Search, found: Matches) -> None:
    """Carry out a search. A row of `found` changes only if a better match turns up."""
    # A round need not sample the first curve again while it stays the same.
    order = np.argsort(pairs.curves[0], kind="stable")
    at_once = _NUMBERS_AT_ONCE // max(search.tries * search.stages[0].rows, 2 * pairs.size) + 1
    spectra = _spectra(pairs) if search.tries else None
    for first in range(0, len(order), at_once):
        numbers = order[first : first + at_once]
        some = pairs.chosen(numbers)
        starts = np.zeros((len(numbers), 1)) if spectra is None else _starts(some, spectra, search.tries)
        _run_stages(some, search, starts, numbers, found)


def _spectra(pairs: CurvePairs) -> np.ndarray:
    """The lowest frequencies of each SRVF."""
    count = min(_OVERLAPS, pairs.size)
    srvfs = np.diff(pairs.sums.view(np.complex64)[:, : pairs.size + 1])
    return np.delete(np.fft.fft(srvfs), np.s_[count // 2 : -count // 2], axis=1)


def _starts(pairs: CurvePairs, spectra: np.ndarray, tries: int) -> np.ndarray:
    """Equally spaced leads for each pair, from about the one at which they overlap best without a warp."""
    one, other = pairs.curves
    overlaps = score(np.fft.ifft(spectra.conj()[one] * spectra[other]), pairs.rotate)
    best = np.rint(overlaps.argmax(axis=1) * (pairs.size / spectra.shape[1]))
    return best[:, None] + np.arange(tries) * pairs.size / tries


def _run_stages(
    pairs: CurvePairs, search: Search, starts: np.ndarray, numbers: np.ndarray, found: Matches
) -> None:
    warps = np.tile(starts.astype(np.float32).ravel(), (2, 1))
    columns = np.arange(starts.size).reshape(starts.shape)  # where in `warps` each candidate is
    alive, best = np.ones(starts.shape, bool), np.full(len(starts), -np.inf)
    for number, stage in enumerate(search.stages):
        owners, is_fine = alive.nonzero()[0], stage.rows == pairs.size
        if not len(owners):
            return
        cut = int(stage.rows * (0, 0.5, 0.25, 0.75)[number % 4]) if search.tries else 0
        plan = Round(stage.rows, stage.reach, cut, smoothing=2 if is_fine else 1)
        warps, inners = improved(pairs, owners, warps, columns[alive], plan)
        scores = np.full(starts.shape, -np.inf)
        columns[alive], scores[alive] = np.arange(len(owners)), score(inners, pairs.rotate)

        ranked = np.sort(scores, axis=1)
        leader, last_kept = ranked[:, -1:], ranked[:, -stage.keep, None]
        allowance = stage.lag * (1 - leader + (0 if is_fine else _COARSE_BLUR))
        alive &= (scores >= last_kept) & (1 - scores <= np.maximum(allowance, 1 - leader))
        if is_fine:
            alive &= 1 - leader < _TOLERANCE * (1 - best[:, None])
            best = np.maximum(best, leader[:, 0])
            beaten = np.nan_to_num(score(found.inners[numbers], pairs.rotate), nan=-np.inf)
            better = np.flatnonzero(leader[:, 0] > beaten)
            winners = columns[better, scores[better].argmax(axis=1)]
            found.inners[numbers[better]] = inners[winners]
            found.leads[numbers[better]] = warps[: found.leads.shape[1], winners].T
