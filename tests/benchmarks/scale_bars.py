"""How many scale bars are found, how truly and how quickly: in synthetic pictures, or in folders of your own.

python -m tests.benchmarks.scale_bars [FOLDER...] [--sheet bars.png]
"""

import argparse
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from shapedesk.core.transparency import on_white
from shapedesk.demo.plates import draw_plate, random_plate
from shapedesk.demo.scales import BAR_STYLES
from shapedesk.extraction.picture import Picture
from shapedesk.extraction.scale_bars.finding import find_scale_bars
from shapedesk.formats.images import read_image
from tests.scale_scenes import KINDS, scene

SEEDS = range(300, 310)
CELL = (240, 110)


def timed(pixels):
    start = time.process_time()
    return find_scale_bars(Picture(pixels)), 1000 * (time.process_time() - start)


def plates():
    for seed, style in product(SEEDS, (*BAR_STYLES, None)):
        rng = np.random.default_rng([seed, len(style or "")])
        pots = [(each.pot, each.convention) for each in random_plate(int(rng.integers(9999)), 5).pots]
        picture = draw_plate(pots, rng, 2 + seed % 3, style).picture(
            (150, 200, 300)[seed // 2 % 3], rng if seed % 2 else None
        )
        yield picture.pixels, np.hypot(*np.diff(picture.bar, axis=0)[0])


def photographs(hardness):
    for seed, kind in product(SEEDS, (*KINDS, None)):
        pixels, centimetres, pixels_per_cm, _ = scene(kind, seed, hardness)
        yield pixels, centimetres * pixels_per_cm


def score(name, pictures):
    """A bar is right within 3%, which leaves room for perspective."""
    tally, errors, times = Counter(), [], []
    for pixels, length in pictures:
        bars, spent = timed(pixels)
        off = [abs(bar.pixels / length - 1) if length else 1 for bar in bars]
        tally[
            "wrong"
            if max(off, default=0) > 0.03
            else "right"
            if bars
            else "missed"
            if length
            else "rightly none"
        ] += 1
        errors += [100 * each for each in off if each <= 0.03]
        times.append(spent)
    print(
        f"{name}: {dict(tally)}; error {np.median(errors):.2f}%, 95% under {np.percentile(errors, 95):.2f}%;",
        end=" ",
    )
    print(f"{np.median(times):.0f} ms")


def close_up(pixels, bar, name):
    left, bottom, right, top = np.add(bar.box, 0.15 * bar.pixels * np.array([-1, -1, 1, 1]))
    picture = Image.fromarray(on_white(pixels)).convert("RGB")
    for x, y in (bar.start, bar.end):
        ImageDraw.Draw(picture).circle((x, len(pixels) - y), (right - left) / 100, "red")
    part = picture.crop((left, len(pixels) - top, right, len(pixels) - bottom))
    part.thumbnail((CELL[0] - 4, CELL[1] - 14))
    cell = Image.new("RGB", CELL, "lightgrey")
    cell.paste(part, (0, 12))
    ImageDraw.Draw(cell).text((0, 0), f"{name[:20]} {bar.style} {bar.pixels:.1f}", "blue")
    return cell


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--sheet", type=Path, help="a picture of every bar that is found in the folders")
    arguments = parser.parse_args()
    if not arguments.folders:
        score("plates", plates())
        score("photographs", photographs(1))
        score("hard photographs", photographs(2))
    cells = []
    for folder in arguments.folders:
        styles, times = Counter(), []
        for file in sorted(
            each for each in folder.rglob("*") if each.suffix.lower() in (".png", ".jpg", ".jpeg")
        ):
            bars, spent = timed(pixels := read_image(file))
            styles[bars[0].style if bars else "none"] += 1
            times.append(spent)
            cells += [close_up(pixels, bar, file.name) for bar in bars]
        print(f"{folder.name}: {dict(styles)}; {np.median(times):.0f} ms")
    if arguments.sheet and cells:
        sheet = Image.new("RGB", (6 * CELL[0], -(-len(cells) // 6) * CELL[1]))
        for at, cell in enumerate(cells):
            sheet.paste(cell, (at % 6 * CELL[0], at // 6 * CELL[1]))
        sheet.save(arguments.sheet)


if __name__ == "__main__":
    main()
