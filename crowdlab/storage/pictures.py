"""Picture files."""

from pathlib import Path

import cv2
import numpy as np

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def read_picture(path: Path) -> np.ndarray | None:
    try:
        # Not imread, which cannot open non-ASCII paths on Windows.
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except (OSError, cv2.error):
        return None
