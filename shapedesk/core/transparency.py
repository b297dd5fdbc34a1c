"""Lay a see-through picture on paper."""

import numpy as np
from PIL import Image


def on_white(pixels: np.ndarray) -> np.ndarray:
    """Pixels with white behind whatever is see-through."""
    if pixels.shape[2:] != (4,):
        return pixels
    image = Image.fromarray(pixels)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image))[..., :3]
