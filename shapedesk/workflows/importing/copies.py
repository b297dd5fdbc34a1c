"""Find the objects that are the same photograph or outline as another, and make them one specimen."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.parallel import in_parallel
from shapedesk.core.progress import Progress
from shapedesk.core.wording import count, some
from shapedesk.formats.image_similarity import difference, sketch_levels
from shapedesk.formats.images import is_pdf, read_image
from shapedesk.geometry.copies import copies_among
from shapedesk.project.item import Item, Photo
from shapedesk.project.merge import Merge
from shapedesk.project.project import Project
from shapedesk.statistics.grouping import linked

_NEIGHBOURS = 3
_HAS_CONTENT = 0.1  # the least contrast at which a sketch tells pictures apart
_BOXES_AGREE = 0.02  # of the picture
_MARGIN = 0.15  # of the objects' box
_OBJECT_SIDE = 400  # pixels, at which the objects are read


class _Limits(NamedTuple):
    """The largest differences between copies, in their sketches and in their pixels."""

    sketches: float
    pixels: float


# Resizing can leave stairs on an edge, and compression rings round it.
_RESIZED, _COMPRESSED, _LOSSLESS = _Limits(0.04, 0.15), _Limits(0.015, 0.08), _Limits(0.005, 0.02)
_LOSSLESS_SUFFIXES = (".png", ".bmp", ".tif", ".tiff")

Pair = tuple[str, str]


def link_copies(project: Project, merge: Merge, ids: Collection[str], progress: Progress) -> list[list[str]]:
    """Link these objects to their copies among all. Returns the sets of copies that are new or larger."""
    items = merge.items
    pairs = [*_outline_pairs(items, ids), *_picture_pairs(project, items, ids, progress)] if ids else []
    if not pairs:
        return []
    order = {id: number for number, id in enumerate(items)}
    known = [item.copy_of or id for id, item in items.items()]
    firsts = linked(len(items), [known], [(order[one], order[other]) for one, other in pairs])
    sets = defaultdict(list)
    for id, first in zip(items, firsts, strict=True):
        sets[first].append(id)
    grown = [same for same in sets.values() if len({known[order[id]] for id in same}) > 1]
    for same in grown:
        for id in same:
            merge.note(id, {"copy_of": same[0]})
    return grown


def remarks_on_copies(sets: Sequence[Sequence[str]], items: Mapping[str, Item]) -> list[str]:
    if not sets:
        return []
    copies = count(sum(len(same) - 1 for same in sets), "object is a copy", "objects are copies")
    remarks = [
        f"{copies} of another's picture or outline, and will count as one with it: "
        f"{some([' = '.join(same) for same in sets], 3)}."
    ]
    for same in sets:
        if len(classes := {items[id].label: id for id in same if items[id].label}) > 1:
            sides = " and ".join(f"{label} ({id})" for label, id in classes.items())
            remarks.append(f"The same object is in more than one class: {sides}. Mend or remove one.")
    return remarks


def _outline_pairs(items: Mapping[str, Item], ids: Collection[str]) -> Iterator[Pair]:
    imported = [item for item in items.values() if not item.traced_from]
    wanted = [number for number, item in enumerate(imported) if item.id in ids]
    for one, other in copies_among([item.as_read for item in imported], wanted):
        a, b = imported[one], imported[other]
        if not (a.photo and a.photo == b.photo):  # two regions of one picture are two things
            yield a.id, b.id


def _picture_pairs(
    project: Project, items: Mapping[str, Item], ids: Collection[str], progress: Progress
) -> Iterator[Pair]:
    shown: dict[Photo, list[Item]] = defaultdict(list)
    for item in items.values():
        if item.photo:
            shown[item.photo].append(item)
    photos = list(shown)
    wanted = [at for at, photo in enumerate(photos) if any(item.id in ids for item in shown[photo])]
    if len(photos) < 2 or not wanted:
        return
    boxes = {item.id: _box(item, photo) for photo in photos for item in shown[photo]}
    frames = np.array([_union([boxes[item.id] for item in shown[photo]]) for photo in photos])
    candidates = [
        (photos[a], photos[b], _union(frames[[a, b]]))
        for a, b in _candidates(photos, frames, wanted)
        if {each.copy_of for each in shown[photos[a]]}.isdisjoint(
            filter(None, (each.copy_of for each in shown[photos[b]]))
        )
    ]
    if candidates:
        progress.begin("Looking for copies", len(candidates))
    results = in_parallel(partial(_is_same_picture, project), candidates, progress)
    for (one, other, _), is_same in zip(candidates, results, strict=True):
        progress.advance()
        if is_same:
            yield from _same_objects(shown[one], shown[other], boxes)


def _candidates(photos: Sequence[Photo], frames: np.ndarray, wanted: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs of like proportions that share a name, or have objects in the same place, or look alike."""
    from scipy.spatial import KDTree

    sketches = np.array([sketch_levels(photo.sketch) if photo.sketch else np.zeros(64) for photo in photos])
    proportions = np.array([[np.log(photo.width / photo.height)] for photo in photos])
    pairs: set[tuple[int, int]] = set()
    for features, reach, asking in (
        (frames, _BOXES_AGREE, wanted),
        (sketches, _RESIZED.sketches, [at for at in wanted if np.ptp(sketches[at]) > _HAS_CONTENT]),
    ):
        points = np.hstack([proportions, features])
        _, nearest = KDTree(points).query(
            points[asking], _NEIGHBOURS + 1, p=np.inf, distance_upper_bound=reach
        )
        pairs |= {(at, other) for at, row in zip(asking, nearest.tolist(), strict=True) for other in row}
    firsts: dict[object, int] = {}
    asked = set(wanted)
    for at, photo in enumerate(photos):
        for key in (photo.content, (PurePosixPath(photo.path).stem.casefold(), photo.page)):
            if not asked.isdisjoint((at, first := firsts.setdefault(key, at))):
                pairs.add((first, at))

    def could_be(a: int, b: int) -> bool:
        one, other = photos[a], photos[b]
        if one.path == other.path and is_pdf(PurePosixPath(one.path)):
            return False  # a book's plates all look alike from afar, and comparing them is slow
        rounding = 1.5 * sum(1 / min(photo.width, photo.height) for photo in (one, other))
        agree = (
            not (one.sketch and other.sketch)
            or np.abs(sketches[a] - sketches[b]).max() <= _limits(one, other).sketches
        )
        return bool(agree and abs(proportions[a, 0] - proportions[b, 0]) <= rounding)

    ordered = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1] and pair[1] < len(photos)}
    return [pair for pair in sorted(ordered) if could_be(*pair)]


def _limits(one: Photo, other: Photo) -> _Limits:
    if (one.width, one.height) != (other.width, other.height):
        return _RESIZED
    # Within one lossless format, there is no reason for a copy to differ.
    suffixes = {PurePosixPath(photo.path).suffix.lower() for photo in (one, other)}
    return _LOSSLESS if len(suffixes) == 1 and suffixes <= set(_LOSSLESS_SUFFIXES) else _COMPRESSED


def _is_same_picture(project: Project, candidate: tuple[Photo, Photo, np.ndarray]) -> bool:
    one, other, box = candidate
    if one.content == other.content:
        return True
    margin = _MARGIN * (box[2:] - box[:2]).max()
    left, top, right, bottom = np.clip(box + np.array([-1, -1, 1, 1]) * margin, 0, 1).tolist()
    needed = int(_OBJECT_SIDE / max(right - left, bottom - top, 1e-3))
    with suppress(ShapedeskError, ValueError):  # a photograph that is missing cannot be compared
        # Only a far larger picture is shrunk as it is read, since that rounds its proportions.
        a, b = (
            read_image(
                project.locate(each), each.page, 2 * needed * (max(each.width, each.height) > 4 * needed)
            )
            for each in (one, other)
        )
        return difference(a, b, (left, top, right, bottom)) <= _limits(one, other).pixels
    return False


def _same_objects(
    ours: Sequence[Item], theirs: Sequence[Item], boxes: Mapping[str, np.ndarray]
) -> Iterator[Pair]:
    """Yield the pairs of objects that lie in the same place on two copies of a plate."""
    others = np.array([boxes[item.id] for item in theirs])
    for item in ours:
        box = boxes[item.id]
        gaps = np.abs(others - box).max(axis=1)
        if len(ours) == len(theirs) == 1 or gaps.min() < 0.25 * (box[2:] - box[:2]).max():
            yield item.id, theirs[gaps.argmin()].id


def _box(item: Item, photo: Photo) -> np.ndarray:
    """An object's left, top, right and bottom, as shares of the picture."""
    points = item.overlay / (photo.width, -photo.height) + (0, 1)
    return np.r_[points.min(axis=0), points.max(axis=0)]


def _union(boxes: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    return boxes[0] if len(boxes) == 1 else np.r_[np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]]
