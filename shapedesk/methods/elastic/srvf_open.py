"""The elastic distance between curves whose ends correspond."""

import numpy as np

from shapedesk.geometry.procrustes import rank
from shapedesk.geometry.start import Walk
from shapedesk.methods.elastic.programme import chords_of, room_for
from shapedesk.methods.elastic.search import Level, match_pinned
from shapedesk.methods.elastic.srvf import angle, srvf_along
from shapedesk.methods.pairwise import Curve
from shapedesk.methods.registry import rotates


def prepare(outline, settings):
    walk, rotate = Walk.along(outline), rotates(settings)
    first, span = walk.ends(rotate)
    srvf = srvf_along(walk, first + np.linspace(0, span, settings["points"] + 1), False)
    return Curve(srvf, rank(srvf, rotate))


def between(curves, first, second, settings):
    count, inners = settings["points"], np.empty(len(first), complex)
    level = Level(chords_of(np.array([curve.values for curve in curves])), room_for(count))
    match_pinned(
        level, first, second, np.array([0, count]), rotates(settings), inners, np.empty((1, count + 1))
    )
    return angle(np.abs(inners) if rotates(settings) else inners.real)
