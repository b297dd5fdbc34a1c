"""Draw outlines over their pictures on a contact sheet, to be looked at.

python tests/benchmarks/extraction_sheet.py SHEET.jpg FOLDER_OR_IMAGE... [--vessel] [--split] [--worst N]

Green is the outline, red the traced contour and its holes, yellow a bridge and blue the axis.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.transparency import on_white
from shapedesk.extraction.pipeline import Picture, extract, split
from shapedesk.extraction.recipe import Recipe
from shapedesk.formats.images import is_image, read_image


def tile(pixels, results, caption, size, close_up):
    image = Image.fromarray(on_white(pixels)).convert("RGB")
    low, high = np.zeros(2), np.array(image.size, float)
    if close_up and results:
        points = np.concatenate([result.traced for result in results])
        margin = 0.04 * np.ptp(points, axis=0).max()
        low, high = np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin)
    scale = 2 * size / (high - low).max()
    image = image.crop((low[0], image.height - high[1], high[0], image.height - low[1]))
    image = image.resize(tuple(np.ceil((high - low) * scale).astype(int)), Image.Resampling.BILINEAR)
    draw = ImageDraw.Draw(image)

    def line(points, colour, closed=True):
        cells = (np.array([*points, points[0]] if closed else points) - [low[0], high[1]]) * [scale, -scale]
        draw.line(cells.ravel().tolist(), colour, 3)
        return cells.mean(axis=0)

    for number, result in enumerate(results, 1):
        for ring in (result.traced, *result.holes):
            line(ring, "red")
        middle = line(result.overlay, "lime")
        for curve in result.bridge_curves:
            line(curve, "yellow", False)
        if result.axis:
            line(result.axis, "deepskyblue", False)
        if len(results) > 1:
            draw.text(tuple(middle), str(number), "yellow", font_size=26, stroke_width=3, stroke_fill="black")
    draw.text((4, 2), caption, "white", font_size=20, stroke_width=2, stroke_fill="black")
    return image.reduce(2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--vessel", action="store_true")
    parser.add_argument("--split", action="store_true")
    parser.add_argument("--worst", type=int, help="show only this many, lowest quality first")
    parser.add_argument("--columns", type=int, default=7)
    arguments = parser.parse_args()
    files = [file for path in arguments.paths for file in sorted([path, *path.rglob("*")]) if is_image(file)]
    recipe, size = Recipe(vessel=arguments.vessel), 1600 // arguments.columns
    tiles, seconds, kinds = [], [], []
    for file in files:
        picture, began = Picture(read_image(file)), time.process_time()
        try:
            results = [
                extract(picture, each) for each in (split(picture, recipe) if arguments.split else [recipe])
            ]
        except ShapedeskError as error:
            print(f"{file}: {error}")
            results = []
        seconds.append(time.process_time() - began)
        kinds.append(picture.field(recipe).kind.name.lower())
        quality = min((result.quality for result in results), default=0)
        reasons = sorted({reason for result in results for reason in result.reasons})
        caption = "\n".join([f"{file.stem[-24:]} {quality:.2f}", *reasons])
        tiles.append((quality, tile(picture.pixels, results, caption, size, not arguments.split)))
    if arguments.worst:
        tiles = sorted(tiles, key=lambda each: each[0])[: arguments.worst]
    height = max(image.height for _, image in tiles)
    sheet = Image.new("RGB", (1600, height * -(-len(tiles) // arguments.columns)), "slategrey")
    for number, (_, image) in enumerate(tiles):
        sheet.paste(image, (number % arguments.columns * size, number // arguments.columns * height))
    sheet.save(arguments.sheet, quality=90)
    print({kind: kinds.count(kind) for kind in set(kinds)})
    print(f"CPU seconds a picture: median {np.median(seconds):.3f}, most {max(seconds):.3f}")


if __name__ == "__main__":
    main()
