"""Match a sherd's profile to those of whole vessels, or of other sherds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapedesk.methods.partial import describing, placing
from shapedesk.methods.partial.pieces import Pieces, are_many, promising
from shapedesk.methods.partial.placing import best_pieces, cut_out
from shapedesk.methods.partial.profiles import POINTS, WallProfile

# What a squared radian of tilt, or a squared log ratio, adds to the squared Procrustes distance.
_TILT, _RADIUS, _SIZE, _GUESSED_SIZE = 0.3, 0.1, 0.1, 0.01
_CLOSE_FIT, _BAD_FIT = 0.055, 0.25  # the roots of misfits: gaps, as shares of the sherd's own size
_MOST_TILT = np.radians(10)  # by which a sherd that is drawn in its stance may be out
_SHORTER, _MOST_LENGTHS = 0.7, 4  # a long sherd is compared at several lengths with short ones


class _Fits(NamedTuple):
    ends: np.ndarray
    misfits: np.ndarray
    maps: np.ndarray


class SherdMatcher:
    """The references must all have the same number of faces."""

    def __init__(self, references: Sequence[WallProfile]) -> None:
        sized = [each.gauge for each in references if each.has_size]
        self._has_size = 2 * len(sized) > len(references)
        if self._has_size:  # those without a scale are taken to be of the usual thickness
            usual = float(np.median(sized))
            references = [each if each.has_size else each.scaled(usual / each.gauge) for each in references]
        self._faces, self._lengths, self._across, self._gauges, frames, *flags = (
            np.array([getattr(each, name) for each in references])
            for name in ("faces", "lengths", "across", "gauge", "frame", "has_lip", "has_base", "has_radius")
        )
        self._has_lip, self._has_base, self._has_radius = flags
        self._from_frames = np.linalg.inv(frames)

    def pieces(self, sherd: WallProfile, allowed: np.ndarray) -> Pieces | None:
        """Of the `allowed` references. None if fewer than two of them keep any of the same part."""
        has_part = self._has_lip if sherd.has_lip else self._has_base if sherd.has_base else True
        rows = np.flatnonzero(allowed & has_part)
        has_stance = True
        if len(rows) > 1 and not sherd.has_radius:
            sherd, has_stance = self._stood(sherd, rows)
        distances, placements = np.full(len(allowed), np.inf), np.zeros((len(allowed), 3, 3))
        parts = []
        for share, kept in self._common_parts(sherd, rows):
            part = sherd.shortened(share) if share < 1 else sherd
            fits = self._fits(part, kept, has_stance)
            # The longest part that two share comes last. A close fit of little counts for less.
            distances[kept] = np.sqrt(fits.misfits / share)
            placements[kept] = self._from_frames[kept] @ _matrices(fits.maps) @ sherd.frame
            parts.append((part, kept, fits))
        if are_many(len(fitted := np.flatnonzero(np.isfinite(distances)))):
            distances[np.delete(fitted, promising(distances[fitted]))] = np.inf
        descriptions = []
        for part, kept, fits in parts:
            if (listed := np.isfinite(distances[kept])).any():
                best_fits = _Fits(*(each[listed] for each in fits))
                described = self._described(part, kept[listed], best_fits, has_stance)
                descriptions.append(np.full((len(allowed) + 1, described.shape[1]), np.nan, np.float32))
                descriptions[-1][[*kept[listed], -1]] = described
        known = {
            "both faces" if len(sherd.faces) > 1 else "the outer face": True,
            "stance": has_stance,
            "radius": sherd.has_radius and self._has_radius[rows].any(),
            "true size": self._has_size and sherd.has_size,
        }
        used = tuple(name for name, holds in known.items() if holds)
        is_plain, best = sherd.is_plain, distances.min()
        nothing_close = True if best > _BAD_FIT else False if best < _CLOSE_FIT or is_plain else None
        return (
            Pieces(distances, placements, descriptions, used, is_plain=is_plain, nothing_close=nothing_close)
            if descriptions
            else None
        )

    def _usual_scales(self, sherd: WallProfile, rows: np.ndarray) -> np.ndarray:
        return np.ones(len(rows)) if self._has_size and sherd.has_size else self._gauges[rows] / sherd.gauge

    def _common_parts(self, sherd: WallProfile, rows: np.ndarray) -> list[tuple[float, np.ndarray]]:
        """Shares of the sherd, shortest first, each with the references that keep so much."""
        kept = self._lengths[rows, -1] / self._usual_scales(sherd, rows) / sherd.lengths[-1]
        kept[self._has_lip[rows] & self._has_base[rows]] = np.inf
        parts = []
        for share in _SHORTER ** np.arange(14):
            is_kept = kept >= 0.85 * share
            if is_kept.sum() >= max(2, 0.1 * len(rows)):
                parts.append((float(share), rows[is_kept]))
            if len(parts) == _MOST_LENGTHS or is_kept.sum() >= 0.97 * len(rows):
                break
        return parts[::-1]

    def _fits(self, sherd: WallProfile, rows: np.ndarray, has_stance: bool) -> _Fits:
        has_size = self._has_size and sherd.has_size
        weights = np.empty((len(rows), 3))
        weights[:] = _TILT * has_stance, _RADIUS * sherd.has_radius, _SIZE if has_size else _GUESSED_SIZE
        weights[:, 1] *= self._has_radius[rows]
        spread = 0.6 if has_size or len(sherd.faces) > 1 else 1.2
        references = self._faces, self._lengths, self._across, rows, self._usual_scales(sherd, rows)
        points = _evenly(sherd, placing.POINTS)[0].astype(complex)
        anchor = 0 if sherd.has_lip else 1 if sherd.has_base else -1
        middle = float(sherd.across[len(sherd.across) // 2]) if anchor < 0 else 0.0
        return _Fits(*best_pieces(*references, spread, weights, points, sherd.lengths, middle, anchor))

    def _stood(self, sherd: WallProfile, rows: np.ndarray) -> tuple[WallProfile, bool]:
        """A sherd without an axis, and whether it stands as it was drawn. A photographed one lies anyhow."""
        rows = rows[:: -(-len(rows) // 200)]

        def best(profile: WallProfile, has_stance: bool) -> tuple[float, float]:
            """The misfit of the best two, and the tilt of the first."""
            fits = self._fits(profile, rows, has_stance)
            order = fits.misfits.argsort()[:2]
            return float(fits.misfits[order].mean()), abs(np.angle(fits.maps[order[0], 0]))

        upright = best(sherd, True)[0]
        if upright < _CLOSE_FIT**2:
            return sherd, True
        ways = [sherd, *sherd.other_ways_round()]
        free, tilts = np.array([best(each, False) for each in ways]).T
        free[1:] *= 1.5  # the way round that it was given is the likelier
        way = int(free.argmin())
        is_loose = free[way] < upright / 3 and (way or tilts[0] > _MOST_TILT)
        return (ways[way], False) if is_loose else (sherd, True)

    def _described(self, sherd: WallProfile, rows: np.ndarray, fits: _Fits, has_stance: bool) -> np.ndarray:
        pieces = cut_out(self._faces, rows, fits.ends, describing.POINTS)
        if not has_stance:
            pieces *= np.exp(-1j * np.angle(fits.maps[:, 0]))[:, None, None]
        return describing.describe(
            np.concatenate([pieces, _evenly(sherd, describing.POINTS)]),
            sherd.has_lip,
            np.append(self._has_radius[rows], sherd.has_radius),
            self._has_size and sherd.has_size,
        )


def _evenly(profile: WallProfile, points: int) -> np.ndarray:
    ends = np.tile([0.0, POINTS - 1], (1, len(profile.faces), 1))
    return cut_out(np.ascontiguousarray(profile.faces[None]), np.zeros(1, int), ends, points)


def _matrices(maps: np.ndarray) -> np.ndarray:
    """The 3 x 3 matrices of the complex maps a z + b."""
    a, b = maps.T
    return np.moveaxis(
        np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag], np.outer([0, 0, 1], np.ones(len(a)))]),
        2,
        0,
    )
