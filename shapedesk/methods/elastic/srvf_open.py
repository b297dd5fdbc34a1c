"""The elastic distance between curves whose ends correspond."""

from functools import partial

from shapedesk.methods.elastic import matching

prepare = partial(matching.prepare, cyclic=False)
between = matching.between
warm_up = matching.warm_up
