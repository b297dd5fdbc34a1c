"""What an outline file says about one object."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.limits import MAX_OBJECTS


@dataclass(frozen=True)
class Record:
    """`problem` says why the object cannot be used. The other objects in its file still can."""

    id: str
    line: int
    points: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # x, y or x, y, z
    label: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    image: str = ""
    scale: float | None = None
    problem: str = ""


def check_count(count: int, place: object) -> None:
    if count > MAX_OBJECTS:
        raise ShapedeskError(
            f"{place}: that makes more than {MAX_OBJECTS:,} objects, the limit for one project. "
            "Divide the collection between projects."
        )
