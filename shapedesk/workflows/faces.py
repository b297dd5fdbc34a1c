"""The project's switch for objects that may lie with either face up, and when to offer it."""

from collections.abc import Iterable

from shapedesk.methods.faces import mixes_faces
from shapedesk.project.edit import Edit
from shapedesk.project.item import Item
from shapedesk.project.project import Project

MIXED = "Many outlines look like mirror images of others, and count as different shapes."


def switch_faces(either: bool) -> Edit:
    """Off is stored too, since it answers the offer."""
    title = "Count mirror images as one shape" if either else "Count mirror images as different shapes"
    return Edit(title, settings={"either_face": either})


def are_faces_in_doubt(project: Project, items: Iterable[Item]) -> bool:
    """Whether the objects plainly mix faces, and nobody has set the switch. A section knows its outside."""
    return project.settings.get("either_face") is None and mixes_faces(
        [item.outline for item in items if item.included and item.whole and not item.section]
    )
