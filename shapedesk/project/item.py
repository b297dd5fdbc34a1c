"""One object of a collection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline


class Status(StrEnum):
    UNREVIEWED = "unreviewed"
    ACCEPTED = "accepted"
    FLAGGED = "flagged"
    FRAGMENT = "fragment"
    EXCLUDED = "excluded"


_NOT_WHOLE = frozenset({Status.EXCLUDED, Status.FRAGMENT})


class LabelSource(StrEnum):
    """Who gave an object its class. It is always a person: a prediction is no class until it is accepted."""

    NONE = ""
    FOLDER = "folder"
    FILE = "file"
    CATALOGUE = "catalogue"
    HAND = "hand"
    ACCEPTED = "accepted"


@dataclass(frozen=True, slots=True)
class Photo:
    """Where an object's picture is. `Project.locate` turns `path` into a file."""

    path: str  # relative to the project's folder, with forward slashes
    digest: str
    size: int  # in bytes
    width: int
    height: int
    page: int = 0


@dataclass(frozen=True)
class Item:
    """An object. Its class is called `label` in the code, since `class` is Python's."""

    id: str
    outline: Outline
    label: str | None = None
    label_source: LabelSource = LabelSource.NONE
    status: Status = Status.UNREVIEWED
    note: str = ""
    photo: Photo | None = None
    placement: tuple[float, ...] = ()  # a 2 x 3 matrix by rows, from the outline to the photo, if they differ
    source: str = ""  # for imported coordinates: their file, named as a photo's is
    original: Outline | None = None  # and the outline as it was read, once `outline` has been corrected
    recipe: str = ""  # the corrections, as `Recipe.to_json` writes them
    quality: float | None = None
    reasons: tuple[str, ...] = ()
    scale: float | None = None  # units for each step of the outline's coordinates
    unit: str = ""
    group: str | None = None  # set by hand, in place of the automatic grouping of views
    columns: Mapping[str, str] = field(default_factory=dict)
    revision: int = 0

    def revised(self, values: Mapping[str, Any]) -> "Item":
        """The next revision. `dataclasses.replace` would take ten times as long, for each of many objects."""
        item = object.__new__(Item)
        vars(item).update(vars(self), **values, revision=self.revision + 1)
        return item

    @property
    def as_read(self) -> Outline:
        """For imported coordinates, what a recipe is applied to."""
        return self.original or self.outline

    @property
    def to_photo(self) -> np.ndarray:
        """`placement` as a 3 x 3 matrix."""
        return np.reshape([*self.placement, 0, 0, 1], (3, 3)) if self.placement else np.eye(3)

    @property
    def overlay(self) -> np.ndarray:
        """The outline, laid over its photograph."""
        return transformed(self.outline.points, self.to_photo)

    @property
    def included(self) -> bool:
        return self.status != Status.EXCLUDED

    @property
    def whole(self) -> bool:
        """Whether the object may be trained on and averaged."""
        return self.status not in _NOT_WHOLE
