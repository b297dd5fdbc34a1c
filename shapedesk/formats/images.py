"""Read photographs, whatever their depth, colour model or orientation."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.limits import MAX_PIXELS

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif"}
)
_DECODERS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF")
_SUBFILE_TYPE_TAG = 254

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below ours


def is_image(path: PurePath) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def content_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        raise ShapedeskError(f"{path} cannot be read: {error.strerror}.") from error


def pages(path: Path) -> dict[int, int]:
    """The number of pixels on each page of a file. Only a TIFF has several; its previews are no pages."""
    with _opened(path) as image:
        found = {0: _checked_size(image, path)}
        for page in range(1, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
            image.seek(page)
            if not image.getexif().get(_SUBFILE_TYPE_TAG, 0) & 1:
                found[page] = _checked_size(image, path)
        return found


def read_image(path: Path, page: int = 0, longest: int | None = None) -> np.ndarray:
    """Upright 8-bit pixels, top row first: (h, w) grey, (h, w, 3) RGB or, if any are see-through, RGBA.

    `longest` shrinks the picture to that many pixels, which is several times quicker for a JPEG.
    """
    with _opened(path) as image:
        image.seek(page)
        _checked_size(image, path)
        if longest:
            image.draft(None, (longest, longest))
        ImageOps.exif_transpose(image, in_place=True)
        plain = _eight_bit(image)
        if longest:
            plain.thumbnail((longest, longest))
        return np.asarray(plain)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_DECODERS) as image:
            yield image
    except UnidentifiedImageError as error:
        raise ShapedeskError(
            f"{path} is not a readable image. Save it again as JPEG, PNG or TIFF."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged ({error})"
        raise ShapedeskError(f"{path} cannot be read: {cause}.") from error


def _checked_size(image: Image.Image, path: Path) -> int:
    pixels = image.width * image.height
    if pixels > MAX_PIXELS:
        raise ShapedeskError(
            f"{path} has {pixels / 1e6:,.0f} megapixels. "
            f"The limit is {MAX_PIXELS // 10**6}: save a smaller copy."
        )
    return pixels


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":
        # Pillow would clip deep greys at 255, and scanners often fill only 12 of the 16 bits.
        deep = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
        deep -= min(deep.min(), 0)
        deep *= 255 / (deep.max() or 1)
        return Image.fromarray(np.rint(deep, out=deep).astype(np.uint8))
    if image.has_transparency_data:
        see_through = image.convert("RGBA")
        if see_through.getchannel("A").getextrema()[0] != 255:
            return see_through
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return image if image.mode == mode else image.convert(mode)
