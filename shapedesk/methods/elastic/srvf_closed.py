"""The elastic distance between closed outlines, over every start point."""

import numpy as np

from shapedesk.geometry.procrustes import rank
from shapedesk.geometry.start import Walk
from shapedesk.methods.elastic.programme import chords_of, room_for
from shapedesk.methods.elastic.search import Level, match_closed
from shapedesk.methods.elastic.srvf import angle, srvf_along
from shapedesk.methods.pairwise import Curve
from shapedesk.methods.registry import rotates


def prepare(outline, settings):
    walk, rotate = Walk.along(outline), rotates(settings)
    srvf = srvf_along(walk, walk.start(rotate) + np.linspace(0, 1, settings["points"] + 1), True)
    return Curve(srvf, rank(srvf, rotate))


def between(curves, first, second, settings):
    count, inners = settings["points"], np.empty(len(first), complex)
    level = Level(chords_of(np.array([curve.values for curve in curves])), room_for(count))
    match_closed(level, first, second, rotates(settings), inners, np.empty((1, count + 1)))
    return angle(np.abs(inners) if rotates(settings) else inners.real)
