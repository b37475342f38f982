"""Picture files."""

from pathlib import Path

import cv2
import numpy as np

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def stated_size_px(path: Path) -> tuple[int, int] | None:
    """From the header alone. Pillow's `open` has a limit of its own, and would hide the size behind it."""
    from PIL import Image  # a video should not wait for it

    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with Image.open(path) as picture:
            return picture.size
    except (OSError, ValueError):
        return None
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def read_picture(path: Path) -> np.ndarray | None:
    try:
        # Not imread, which cannot open non-ASCII paths on Windows.
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except (OSError, cv2.error):
        return None
