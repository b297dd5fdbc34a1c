"""The partial matchers, as they take a study's objects."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from shapedesk.analyses.framework.selection import Selection
from shapedesk.geometry.breaks import proposals
from shapedesk.geometry.outline import Outline
from shapedesk.geometry.section import Section
from shapedesk.methods.partial.pieces import Pieces
from shapedesk.methods.partial.profiles import WallProfile
from shapedesk.methods.registry import rotates
from shapedesk.project.item import Item
from shapedesk.project.recipes import recipe_of
from shapedesk.workflows.measurements import scale_in


class FragmentMatcher(Protocol):
    items: Sequence[Item]  # those of the candidates that it can match to

    def __init__(self, selection: Selection, candidates: Sequence[Item]) -> None: ...
    def pieces(self, item: Item, allowed: np.ndarray) -> Pieces | None: ...


def matcher_kind(item: Item) -> type[FragmentMatcher]:
    return SectionMatcher if item.section else SilhouetteMatcher


class SectionMatcher:
    """Matches both faces if every class has a section, or else the outer face to any upright vessel."""

    def __init__(self, selection: Selection, candidates: Sequence[Item]) -> None:
        from shapedesk.methods.partial.sherds import SherdMatcher

        drawn = [item for item in candidates if item.section]
        seen = [item for item in candidates if item.section or _is_vessel(selection, item)]
        self._both_faces = bool(drawn) and {item.label for item in drawn} >= {
            item.label for item in seen if item.label
        }
        self.items: Sequence[Item] = drawn if self._both_faces else seen
        self._matcher = SherdMatcher(list(map(self._profile, self.items))) if self.items else None

    def pieces(self, item: Item, allowed: np.ndarray) -> Pieces | None:
        return self._matcher.pieces(self._profile(item), allowed) if self._matcher else None

    def _profile(self, item: Item) -> WallProfile:
        return _profile(item.section or item.outline, scale_in(item, "cm"), self._both_faces)


class SilhouetteMatcher:
    """Matches what is intact of a snapped silhouette to whole outlines, turning it as the study says."""

    def __init__(self, selection: Selection, candidates: Sequence[Item]) -> None:
        from shapedesk.methods.partial.silhouettes import Silhouettes

        self.items: Sequence[Item] = [item for item in candidates if item.whole]
        settings = selection.overlaying
        scales = [scale for item in self.items if (scale := scale_in(item, "cm"))]
        self._matcher = Silhouettes(
            [item.outline for item in self.items],
            scales if len(scales) == len(self.items) else None,
            rotates(settings),
            settings["mirror"],
        )

    def pieces(self, item: Item, allowed: np.ndarray) -> Pieces | None:
        from shapedesk.workflows.correcting.breaks import broken_outline

        if not allowed.any():
            return None
        outline = broken_outline(item)
        proposal = self._matcher.likeliest(outline, proposals(outline), np.flatnonzero(allowed))
        return self._matcher.pieces(outline, proposal, scale_in(item, "cm"))


def _is_vessel(selection: Selection, item: Item) -> bool:
    stands = selection.project.upright or recipe_of(item).vessel
    return item.whole and item.outline.closed and stands


@lru_cache(4096)
def _profile(shape: Section | Outline, centimetres: float | None, both_faces: bool) -> WallProfile:
    if isinstance(shape, Section):
        return WallProfile.of_section(shape, centimetres, both_faces)
    return WallProfile.of_outline(shape, centimetres)
