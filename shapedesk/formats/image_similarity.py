"""Tell whether two files hold the same picture, in another format or size."""

import numpy as np
from PIL import Image, ImageFilter

from shapedesk.core.transparency import on_white

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture

_SKETCH_SIDE = 8
_COMPARED_SIDE = 400
_MAX_SHIFT = 0.75  # pixels, by which programs differ in how they round a new size


def sketch_of(pixels: np.ndarray) -> str:
    """A perceptual hash: the picture as 8 x 8 greys, which saving or resizing hardly changes."""
    step = max(1, min(pixels.shape[:2]) // 1000)
    small = _grey(pixels[::step, ::step]).resize((_SKETCH_SIDE, _SKETCH_SIDE), Image.Resampling.BILINEAR)
    return small.tobytes().hex()


def sketch_levels(sketch: str) -> np.ndarray:
    """A sketch's greys from 0 to 1 at the brightest, as a deep picture is stretched when read."""
    levels = np.frombuffer(bytes.fromhex(sketch), np.uint8)
    return levels / max(int(levels.max()), 64)


def difference(one: np.ndarray, other: np.ndarray, box: Box) -> float:
    """The largest difference between two pictures within a box, as a share of the contrast there.

    They are compared at the coarser one's size and slightly blurred, which evens out compression.
    """
    height, width = np.minimum(one.shape[:2], other.shape[:2]) * (box[3] - box[1], box[2] - box[0])
    shrinking = max(1, max(height, width) / _COMPARED_SIDE)
    size = (max(round(width / shrinking), 4), max(round(height / shrinking), 4))
    parts, is_resized = [], one.shape[:2] != other.shape[:2]
    for image in map(_grey, (one, other)):
        within = tuple(share * side for share, side in zip(box, image.size * 2, strict=True))
        part = image.resize(size, Image.Resampling.BILINEAR, within)  # type: ignore[arg-type]
        levels = np.asarray(part.filter(ImageFilter.GaussianBlur(1.5 if is_resized else 1)), np.float32)
        parts.append(levels - levels.mean())
    gain = parts[0].std() / (parts[1].std() or 1)
    residual = parts[0] - gain * parts[1]
    if is_resized:
        residual = _registered(residual, (parts[0] + gain * parts[1]) / 2, _MAX_SHIFT / shrinking)
    return float(np.abs(residual).max() / (np.ptp(parts[0]) or 1))


def _registered(residual: np.ndarray, levels: np.ndarray, most: float) -> np.ndarray:
    """The residual without what a shift of up to `most` pixels explains, by one Lucas-Kanade step."""
    down, across = np.gradient(levels)
    y, x = np.ogrid[0 : 1 : 1j * levels.shape[0], 0 : 1 : 1j * levels.shape[1]]
    effects = np.stack([across * x, across * (1 - x), down * y, down * (1 - y)]).reshape(4, -1)
    shifts = np.linalg.lstsq(effects @ effects.T, effects @ residual.ravel())[0]
    return residual.ravel() - shifts.clip(-most, most) @ effects


def _grey(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(on_white(np.ascontiguousarray(pixels))).convert("L")
