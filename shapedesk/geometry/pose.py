"""What is known of how a collection's objects lie."""

from typing import NamedTuple


class Pose(NamedTuple):
    """It settles whether a method may turn an outline round, and whether it may turn it over."""

    upright: bool = False  # the objects stand the right way up
    either_face: bool = False  # a mirror image is the same shape


USUAL = Pose()  # turned any way, with the same face up
