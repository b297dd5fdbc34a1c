"""What is printed in a picture that has no text: the lengths of bars, a plate's numbers, and labels."""

import math
import re
from collections.abc import Sequence
from functools import reduce
from itertools import compress

import numpy as np
import shapely
from PIL import Image

from shapedesk.core.transparency import on_white
from shapedesk.extraction.field import grey_of
from shapedesk.extraction.objects import cards_in
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.recipe import Recipe
from shapedesk.extraction.scale_bars.bar import ScaleBar
from shapedesk.extraction.scale_bars.finding import find_scale_bars
from shapedesk.formats.lettering import Word
from shapedesk.formats.recognition import UNREAD, Box, can_recognise, printed_lines, text_on_card
from shapedesk.workflows.importing.bar_labels import bar_label
from shapedesk.workflows.importing.plate_numbers import PrintedNumber, printed_numbers

LABEL_COLUMN = "label text"
NUMBER_WAS_READ = "check its number, which was read from the picture"
_TALLEST = 0.035  # type, as a share of the page's longer side
_NEAR = 10  # heights of its type, within which a number lies from its drawing
_SAME_HEIGHT = 0.12
_STAND_IN = "_unread"
_CARD_SIDE = 640  # pixels
_ROUND = (1, 2, 2.5, 2.54, 5, 10)  # what a division of a bar can be in centimetres, times a power of ten


def read_bar_length(picture: Picture, bar: ScaleBar) -> float | None:
    """A bar's length in centimetres, if the print beside it is read beyond doubt."""
    if not can_recognise() or bar.style == "ruler":  # whose figures say nothing of the part that was measured
        return None
    margin = 0.4 * bar.pixels
    around = np.add(bar.box, (-margin, -margin, margin, margin))
    frame = shapely.box(*bar.box)
    lines = printed_lines(
        _grey(picture),
        tuple(around),
        0.3 * bar.pixels,
        lambda box: frame.distance(shapely.box(*box)) < 4 * (box[3] - box[1]),
    )
    words = [word for line in lines if all(each.text != UNREAD for each in line) for word in line]
    length, lettering = bar_label(bar, words)
    if not length:
        return None
    if any(word.text == "0" for word in lettering):
        return length
    # With no 0, the print may give one division, or one side of a bar that runs both ways.
    others = [word for word in words if word not in lettering and word.text.isdecimal()]
    is_one = any(re.fullmatch(r"1\D*", word.text) for word in lettering) and bar.divisions > 1
    return None if others or is_one or not _is_round(length / max(bar.divisions, 1)) else length


def read_numbers(
    picture: Picture, frames: Sequence[Sequence[float]]
) -> tuple[list[PrintedNumber | None], int]:
    """As `printed_numbers`, from the pixels."""
    if not can_recognise() or len(frames) < 2:
        return [None] * len(frames), 0
    drawings = shapely.STRtree(shapely.box(*np.transpose(frames)))
    numbers, on_plate = printed_numbers(frames, _words_by(picture, drawings), picture.height)
    # If one number is not seen and a heading is, each drawing may get its neighbour's.
    is_nearest = [
        at in drawings.query_nearest(shapely.box(*number.box)) for at, number in enumerate(numbers) if number
    ]
    numbers = [None if not each or each.text.startswith(_STAND_IN) else each for each in numbers]
    is_sound = 2 * sum(is_nearest) > len(is_nearest) and any(numbers)
    return (numbers, on_plate) if is_sound else ([None] * len(frames), 0)


def _words_by(picture: Picture, drawings: shapely.STRtree) -> list[Word]:
    """The words that may number drawings. One that is not read has a stand-in, which keeps its place."""
    bars = shapely.union_all([shapely.box(*bar.box) for bar in find_scale_bars(picture)])

    def matters(box: Box) -> bool:
        place, height = shapely.box(*box), box[3] - box[1]
        is_near = len(drawings.query(place, "dwithin", _NEAR * height)) > 0
        return is_near and not place.dwithin(bars, 1.5 * height)

    page = (0, 0, picture.width, picture.height)
    lines = printed_lines(_grey(picture), page, _TALLEST * max(page), matters)
    # A scrap of a drawing is easily read as one letter, a nought or a 1. A true 1 is as high as the rest.
    texts = [" ".join(word.text for word in line) for line in lines]
    sure = [text != "1" and UNREAD not in text and re.search("[1-9]", text) for text in texts]
    heights = np.array([line[0].height for line in compress(lines, sure)])
    words = []
    for at, (text, line) in enumerate(zip(texts, lines, strict=True)):
        if re.search(f"[1-9{UNREAD}]", text) and (abs(heights / line[0].height - 1) < _SAME_HEIGHT).any():
            words += [Word(f"{_STAND_IN}{at}", reduce(Word.joined, line).box)] if UNREAD in text else line
    return words


def read_labels(picture: Picture, rings: Sequence[np.ndarray]) -> list[str]:
    """For each object of a photograph, what its label says. One label is for all; more go to the nearest."""
    if not (can_recognise() and rings):
        return [""] * len(rings)
    objects = shapely.STRtree([shapely.Polygon(ring) for ring in rings])
    cards = cards_in(picture.blobs(Recipe()), picture)
    cards = [card for card in cards if not len(objects.query(card.centroid, "within"))]
    texts: list[list[str]] = [[] for _ in rings]
    for card in cards:
        if text := text_on_card(_straightened(picture, card)):
            for at in range(len(rings)) if len(cards) == 1 else [objects.nearest(card)]:
                texts[at].append(text)
    return ["; ".join(each) for each in texts]


def _grey(picture: Picture) -> np.ndarray:
    return picture.cached("grey", None, lambda: grey_of(picture.pixels))


def _is_round(centimetres: float) -> bool:
    return any(math.isclose(10 ** (math.log10(centimetres) % 1), each) for each in _ROUND)


def _straightened(picture: Picture, card: shapely.Polygon) -> np.ndarray:
    """A card's pixels, turned the least way that makes it level."""
    corners = shapely.get_coordinates(shapely.orient_polygons(card.oriented_envelope))[:4]
    corners = np.roll(corners, -np.argmin(np.diff(corners, axis=0, append=corners[:1])[:, 1]), axis=0)
    corners = corners * (1, -1) + (0, picture.height)  # from the top left, down first
    (left, top), (right, bottom) = (
        corners.min(axis=0).clip(0).astype(int),
        corners.max(axis=0).astype(int) + 1,
    )
    size = math.dist(corners[0], corners[3]), math.dist(corners[0], corners[1])
    image = Image.fromarray(on_white(picture.pixels[top:bottom, left:right])).convert("RGB")
    quad = (corners - (left, top)).ravel().tolist()
    image = image.transform(
        (round(size[0]), round(size[1])), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC
    )
    image.thumbnail((_CARD_SIDE, _CARD_SIDE))
    return np.asarray(image)
