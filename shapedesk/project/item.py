"""One object of a collection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from shapedesk.geometry.curves import transformed
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.section import Section
from shapedesk.project.status import Part, Review, Status

# The attributes that are edited, stored and undone key by key. An empty text removes its key.
KEYED = ("columns", "history", "bases")
# How an id ends where a plate's numbers do not tell which vessel it is.
UNSURE, UNNUMBERED = "unsure", "unnumbered"


_STATUS_OF = {review: Status(review) for review in Review}


class LabelSource(StrEnum):
    """Where an object's class came from. A prediction is no class until a person accepts it."""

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
    sketch: str = field(default="", compare=False, repr=False)  # a few greys, by which its copies are found

    @property
    def content(self) -> str:
        """The same text for the same pixels, wherever their file is."""
        return f"{self.digest}:{self.page}:{self.width}x{self.height}"


@dataclass(frozen=True)
class Item:
    """An object. Its class is called `label` in the code, since `class` is Python's."""

    id: str
    outline: Outline
    label: str | None = None
    label_source: LabelSource = LabelSource.NONE
    review: Review = Review.UNREVIEWED
    excluded: bool = False
    part: Part = Part.WHOLE
    note: str = ""
    photo: Photo | None = None
    placement: tuple[float, ...] = ()  # a 2 x 3 matrix by rows, from the outline to the photo, if they differ
    source: str = ""  # for imported coordinates: their file, named as a photo's is
    original: Outline | None = None  # and the outline as it was read, once `outline` has been corrected
    section: Section | None = None  # in the outline's coordinates
    silhouette: Outline | None = None  # in the outline's coordinates: see `with_handles`
    recipe: str = ""  # the corrections, as `Recipe.to_json` writes them
    quality: float | None = None
    reasons: tuple[str, ...] = ()
    scale: float | None = None  # units for each step of the outline's coordinates
    unit: str = ""
    specimen: str | None = None  # given by a person or a file, in place of the automatic grouping of views
    copy_of: str = ""  # the id of the first object with this photograph or outline, in any format or size
    columns: Mapping[str, str] = field(default_factory=dict)
    # Kept as text, since only a merge reads them: see `history` and `sources`.
    history: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    bases: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    revision: int = 0

    def revised(self, values: Mapping[str, Any]) -> "Item":
        """The next revision, with these values. `dataclasses.replace` would take ten times as long."""
        item = object.__new__(Item)
        attributes = vars(item)
        attributes.update(vars(self), **values, revision=self.revision + 1)
        for name in KEYED:
            if name in values:
                merged = {**getattr(self, name), **values[name]}
                attributes[name] = {key: text for key, text in merged.items() if text}
        return item

    @property
    def traced_from(self) -> Photo | None:
        """The photograph that the outline was traced from, or None if it was imported as coordinates."""
        return None if self.source else self.photo

    @property
    def as_read(self) -> Outline:
        """The imported coordinates before any correction, to which a recipe is applied."""
        return self.original or self.outline

    @property
    def origin(self) -> str:
        """A text that identifies the pixels or the coordinates that the outline was made from."""
        return photo.content if (photo := self.traced_from) else self.as_read.digest

    @property
    def to_photo(self) -> np.ndarray:
        """`placement` as a 3 x 3 matrix."""
        return np.reshape([*self.placement, 0, 0, 1], (3, 3)) if self.placement else np.eye(3)

    @property
    def overlay(self) -> np.ndarray:
        """The outline, laid over its photograph."""
        return transformed(self.outline.points, self.to_photo) if self.placement else self.outline.points

    @property
    def with_handles(self) -> Outline | None:
        """A whole vessel's silhouette, or None if it is not known. A section without handles stores none."""
        if self.fragment:
            return None
        return self.silhouette or (self.outline if self.section else None)

    @property
    def lacks_handles(self) -> bool:
        """Whether a whole vessel had its handles taken off, and was stored without its silhouette."""
        return not (self.fragment or self.with_handles) and '"vessel":true' in self.recipe

    @property
    def is_proposed(self) -> bool:
        """Whether the class is the program's own proposal, which a person has only accepted."""
        return self.label_source == LabelSource.ACCEPTED

    @property
    def accepted(self) -> bool:
        return self.review == Review.ACCEPTED

    @property
    def fragment(self) -> bool:
        return self.part != Part.WHOLE

    @property
    def included(self) -> bool:
        return not self.excluded

    @property
    def whole(self) -> bool:
        """Whether the object may be trained on and averaged."""
        return not self.excluded and self.part == Part.WHOLE

    @property
    def marks(self) -> tuple[Status, ...]:
        """Every status that holds, the weightiest first."""
        held = (Status.EXCLUDED,) * self.excluded + (Status.FRAGMENT,) * self.fragment
        return held if held and self.review == Review.UNREVIEWED else (*held, _STATUS_OF[self.review])

    @property
    def status(self) -> Status:
        return self.marks[0]
