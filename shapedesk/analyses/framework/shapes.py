"""What stands for a vessel in a study: its outline, section, silhouette or rim."""

from collections.abc import Sequence
from enum import Enum, auto

from shapedesk.analyses.framework.rim_cut import RIM, RimCut, are_mostly_rims
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import some
from shapedesk.methods.registry import AUTO, TANGENTS, method_named
from shapedesk.project.item import Item
from shapedesk.project.study import Study


class Purpose(Enum):
    """What a study's objects are selected for."""

    CLASSIFY = auto()  # only this reads the references
    EXPLORE = auto()  # by rim, if the objects are mostly rim sherds
    SCORE = auto()  # by rim, if those that have a class are
    DESCRIBE = auto()  # by rim only if the study says so
    COUNT = auto()  # never by rim, which leaves objects out

    def serves(self, other: "Purpose") -> bool:
        """Whether a selection for this does for the other, as analyses that build on one another need."""
        return self == other or not {self, other} & {Purpose.CLASSIFY, Purpose.COUNT}


def shape_for(study: Study, items: Sequence[Item], purpose: Purpose) -> str:
    """What stands for the vessels among these objects, or nothing if there is no choice."""
    deciding = [item for item in items if item.label] if purpose == Purpose.SCORE else items
    takes_open = study.method == AUTO or method_named(TANGENTS.get(study.method, study.method)).takes_open
    suits_rims = purpose in (Purpose.EXPLORE, Purpose.SCORE) and takes_open and are_mostly_rims(deciding)
    if purpose != Purpose.COUNT and (study.shape == RIM or (suits_rims and not study.shape)):
        return RimCut.among(items, study.rim_length)
    lacking = [item.id for item in items if not item.section]
    if study.shape == "section" and lacking:
        raise ShapedeskError(
            f"These objects have no section: {some(lacking)}. Compare outlines, or filter them out."
        )
    if study.shape == "silhouette":
        if bare := [item.id for item in items if item.lacks_handles and item.included]:
            raise ShapedeskError(
                f"These vessels were stored without their handles: {some(bare)}. Import their files again, "
                "which changes no outline, or compare outlines."
            )
        if any(item.with_handles for item in items):
            return study.shape
    usual = "outline" if lacking else "section"
    return "" if len(lacking) == len(items) else usual if study.shape in (None, RIM) else str(study.shape)


def as_shape(item: Item, shape: str) -> Item:
    """An object with its section, silhouette or rim in place of its outline, if it has that."""
    if isinstance(shape, RimCut):
        return shape.of(item)
    if shape == "section" and item.section:
        return item.revised({"outline": item.section.clay})
    silhouette = item.with_handles if shape == "silhouette" else None
    return item.revised({"outline": silhouette}) if silhouette else item
