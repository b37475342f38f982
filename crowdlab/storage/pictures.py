"""Picture files."""

from pathlib import Path

import cv2
import numpy as np

from crowdlab.storage.atomic import write_bytes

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


def write_picture(path: Path, image: np.ndarray, *options: int) -> None:
    """In the format of its suffix, with OpenCV's `options`."""
    write_bytes(path, cv2.imencode(path.suffix, image, options)[1].tobytes())
