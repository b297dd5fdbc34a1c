"""The best match between two SRVFs, over warps, turns and start points."""

from typing import NamedTuple

import numpy as np

from shapedesk.core.compiled import inner_kernel, kernel
from shapedesk.methods.elastic.programme import Chords, Room, allow_all, fill, trace


class Level(NamedTuple):
    """The curves at one resolution, with room to match them."""

    chords: Chords
    room: Room


@inner_kernel
def _turn_of(inner: complex, rotate: bool) -> complex:
    size = np.sqrt(inner.real**2 + inner.imag**2)
    return complex(inner.real / size, inner.imag / size) if rotate and size > 1e-9 else 1 + 0j


@inner_kernel
def _score(inner: complex, rotate: bool) -> float:
    return np.sqrt(inner.real**2 + inner.imag**2) if rotate else inner.real


@inner_kernel
def _unwarped(chords: Chords, one: int, other: int, left: int) -> complex:
    inner = 0j
    for node in range(1, chords.count + 1):
        mine = complex(chords.parts[one, 0, node], chords.parts[one, 1, node])
        inner += mine * complex(chords.parts[other, 0, left + node], -chords.parts[other, 1, left + node])
    return inner


@kernel
def match_pinned(level, first, second, pins, rotate, inners, warps):
    chords, room = level
    for pair in range(len(first)):
        one, other, warp = first[pair], second[pair], warps[pair % len(warps)]
        inner = _unwarped(chords, one, other, 0) if rotate else 1 + 0j
        for _ in range(3 if rotate else 1):
            turn, inner = _turn_of(inner, rotate), 0j
            for piece in range(len(pins) - 1):
                pin, count = pins[piece], pins[piece + 1] - pins[piece]
                allow_all(room, count)
                fill(room, chords, one, other, pin, pin, count, turn)
                inner += trace(room, chords, one, other, pin, pin, count, warp[pin:])
                for row in range(pin, pin + count + 1):
                    warp[row] += pin
        inners[pair] = inner


@kernel
def match_closed(level, first, second, rotate, inners, warps):
    chords, room = level
    count = chords.count
    rigid = np.empty(count, np.complex128)
    allow_all(room, count)
    for pair in range(len(first)):
        one, other, warp = first[pair], second[pair], warps[pair % len(warps)]
        for left in range(count):
            rigid[left] = _unwarped(chords, one, other, left)
        best = -2.0
        for _ in range(4):
            left = 0
            for k in range(count):
                if _score(rigid[k], rotate) > _score(rigid[left], rotate):
                    left = k
            fill(room, chords, one, other, 0, left, count, _turn_of(rigid[left], rotate))
            inner = trace(room, chords, one, other, 0, left, count, warp)
            if _score(inner, rotate) > best:
                best, inners[pair] = _score(inner, rotate), inner
            for k in range(left - 3, left + 4):
                rigid[k % count] = 0
