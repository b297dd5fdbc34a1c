"""The best match between two SRVFs, over warps, turns and start points.

Every start point that is tried is a candidate. Candidates are matched in rounds, from coarse to fine, and
after each round those that lag behind their pair's leader drop out. Closed curves are cut at a new place
in each round, which frees the start point.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import kernel
from shapedesk.methods.elastic.warping import CurvePairs, Round, improved

SEGMENTS_PER_NODE = 4  # between the nodes at which a match can be pinned

_TRIES = 13
_OVERLAPS = 64  # how many start points are compared without a warp
# Where each round cuts. A curve begins at its tip, which is the worst place at which to be held to a guess.
_CUTS = 0.25, 0.0, 0.5, 0.75
_COARSE_BLUR = 0.003  # differences in score that a coarse round cannot be trusted with
_TOLERANCE = 0.92  # stop refining once a round leaves this share of the squared distance
_NUMBERS_AT_ONCE = 2**20
_LAGGING = 2**30  # a place after every other


class Stage(NamedTuple):
    """A round, and the candidates of a pair that go on after it."""

    rows: int
    reach: int
    keep: int = 1
    lag: float = 1.0  # how far behind the leader they may be, as a ratio of squared distances


class Search(NamedTuple):
    tries: int  # equally spaced start points, or 0 if the curves' first points correspond
    stages: tuple[Stage, ...]
    far: float = np.pi  # pairs that are farther apart get only one round at full resolution


class Matches(NamedTuple):
    """The best matches so far, with a row for each pair."""

    inners: np.ndarray  # the complex inner product, whose angle is the turn to give the second curve
    leads: np.ndarray  # [pair, node], with no nodes if they are not wanted

    def offer(self, numbers: np.ndarray, others: "Matches", rotate: bool) -> None:
        """Take other matches for the pairs with these numbers, where they are the first or better."""
        better = ~(score(others.inners, rotate) <= score(self.inners[numbers], rotate))
        self.inners[numbers[better]], self.leads[numbers[better]] = (
            others.inners[better],
            others.leads[better],
        )


def pinned_search(size: int) -> Search:
    """From end to end. A round can only halve or double a slope, so steep warps take two coarse ones."""
    rows = size // SEGMENTS_PER_NODE
    return Search(0, (Stage(rows, rows // 4 + 1), Stage(rows, rows // 10 + 1), Stage(size, 6)))


def promising_search(size: int) -> Search:
    """From a few start points, each tried at a very low resolution."""
    rows = min(max(size // 4, 16), 32)
    stages = [Stage(rows, 4, keep=8, lag=1.4)]
    while 4 * rows <= size:
        rows *= 2
        stages.append(Stage(rows, 5, keep=2, lag=1.08))
    return Search(_TRIES, (*stages, Stage(size, 4), Stage(size, 3), Stage(size, 3)), far=0.25)


def exhaustive_search(size: int) -> Search:
    """From every start point, at full resolution. More rounds would allow steeper warps than the others."""
    return Search(size, (Stage(size, size // 6, keep=size // 4, lag=1.5), Stage(size, size // 12)))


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
        for owners, matches in _fine_matches(some, search, starts, found.leads.shape[1]):
            found.offer(numbers[owners], matches, pairs.rotate)


def _spectra(pairs: CurvePairs) -> np.ndarray:
    """The lowest frequencies of each SRVF."""
    count = min(_OVERLAPS, pairs.size)
    srvfs = np.diff(pairs.sums.view(np.complex64)[:, : pairs.size + 1])
    return np.delete(np.fft.fft(srvfs), np.s_[count // 2 : -count // 2], axis=1)


def _starts(pairs: CurvePairs, spectra: np.ndarray, tries: int) -> np.ndarray:
    """Equally spaced leads for each pair, from about the one at which they overlap best without a warp."""
    one, other = pairs.curves
    overlaps = score(np.fft.ifft(spectra[one].conj() * spectra[other]), pairs.rotate)
    best = np.rint(overlaps.argmax(axis=1) * (pairs.size / spectra.shape[1]))
    return best[:, None] + np.arange(tries) * pairs.size / tries


def _fine_matches(
    pairs: CurvePairs, search: Search, starts: np.ndarray, nodes: int
) -> Iterator[tuple[np.ndarray, Matches]]:
    """After each round at full resolution, yield the pairs that took part and their leading matches."""
    warps = np.tile(starts.astype(np.float32).ravel(), (2, 1))
    # The pair of each candidate, in order, and its column in `warps`.
    owners, columns = np.arange(len(starts)).repeat(starts.shape[1]), np.arange(starts.size)
    to_beat = np.full(len(starts), np.cos(search.far))
    for number, stage in enumerate(search.stages):
        is_fine = stage.rows == pairs.size
        cut = int(stage.rows * _CUTS[number % len(_CUTS)]) if search.tries else 0
        warps, inners = improved(pairs, owners, warps, columns, Round(stage.rows, stage.reach, cut, is_fine))
        scores, places = score(inners, pairs.rotate).copy(), np.empty_like(owners)
        _rank(owners, scores, stage.lag, 0.0 if is_fine else _COARSE_BLUR, places)
        goes_on = places < stage.keep
        if is_fine:
            leaders = np.flatnonzero(places == 0)
            yield owners[leaders], Matches(inners[leaders], warps[:nodes, leaders].T)
            best = np.empty(len(starts))
            best[owners[leaders]] = scores[leaders]
            goes_on &= best[owners] > to_beat[owners]
            to_beat[owners] = 1 - _TOLERANCE * (1 - best[owners])
        owners, columns = owners[goes_on], np.flatnonzero(goes_on)
        if not len(owners):
            return


@kernel
def _rank(owners: np.ndarray, scores: np.ndarray, lag: float, blur: float, places: np.ndarray) -> None:
    """Set each candidate's place among those of its pair, from 0."""
    first = 0
    while first < len(owners):
        end, leader = first, scores[first]
        while end < len(owners) and owners[end] == owners[first]:
            end, leader = end + 1, max(leader, scores[end])
        cutoff = leader - (lag - 1) * abs(1 - leader) - lag * blur
        for one in range(first, end):
            place = _LAGGING
            if scores[one] >= cutoff:
                place = 0
                for other in range(first, end):
                    place += scores[other] > scores[one] or (scores[other] == scores[one] and other < one)
            places[one] = place
        first = end
