"""The elastic distance between closed outlines, over every start point."""

from functools import partial

from shapedesk.methods.elastic import matching

prepare = partial(matching.prepare, cyclic=True)
between = matching.between
warm_up = matching.warm_up
