"""Write an outline as a black shape on white."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from shapedesk.formats.writing import whole_file
from shapedesk.geometry.outline import Outline

_SIDE = 600
_OVERSAMPLING = 3


def write_silhouette(outline: Outline, path: Path) -> None:
    side = _SIDE * _OVERSAMPLING
    low, high = outline.points.min(axis=0), outline.points.max(axis=0)
    pixels = (outline.points - (low + high) / 2) * np.array([0.9, -0.9]) * side / (
        high - low
    ).max() + side / 2
    image = Image.new("L", (side, side), "white")
    if outline.closed:
        ImageDraw.Draw(image).polygon(pixels.ravel().tolist(), fill="black")
    else:
        ImageDraw.Draw(image).line(
            pixels.ravel().tolist(), fill="black", width=4 * _OVERSAMPLING, joint="curve"
        )
    with whole_file(path) as draft:
        image.reduce(_OVERSAMPLING).save(draft)
