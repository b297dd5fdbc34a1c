"""One object of a collection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from shapedesk.geometry.outline import Outline


class Status(StrEnum):
    UNREVIEWED = "unreviewed"
    ACCEPTED = "accepted"
    FLAGGED = "flagged"
    FRAGMENT = "fragment"
    EXCLUDED = "excluded"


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
    width: int
    height: int
    page: int = 0


@dataclass(frozen=True, slots=True)
class Item:
    """An object. Its class is called `label` in the code, since `class` is Python's."""

    id: str
    outline: Outline
    label: str | None = None
    label_source: LabelSource = LabelSource.NONE
    status: Status = Status.UNREVIEWED
    note: str = ""
    photo: Photo | None = None
    source: str = ""  # for imported coordinates: the digest of the outline as it was read
    recipe: str = ""  # the corrections, as `Recipe.to_json` writes them
    quality: float | None = None
    reasons: tuple[str, ...] = ()
    scale: float | None = None  # units for each step of the outline's coordinates
    unit: str = ""
    group: str | None = None  # set by hand, in place of the automatic grouping of views
    columns: Mapping[str, str] = field(default_factory=dict)
    revision: int = 0

    @property
    def included(self) -> bool:
        return self.status != Status.EXCLUDED

    @property
    def whole(self) -> bool:
        """Whether the object may be trained on and averaged."""
        return self.status not in (Status.EXCLUDED, Status.FRAGMENT)
