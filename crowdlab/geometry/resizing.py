"""Resizing that neither aliases nor crawls."""

import math

import cv2
import numpy as np

from crowdlab.records import Frame


def resize(image: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """To `(width, height)`."""
    return cv2.resize(_halved(image, size_px, []), size_px)


def resized(frame: Frame, size_px: tuple[int, int]) -> np.ndarray:
    """The same for a frame's image. Most of the work for a large one is then done once for all stages."""
    return cv2.resize(_halved(np.asarray(frame.image), size_px, frame.halves), size_px)


def resized_part(frame: Frame, size_px: tuple[int, int], rows: slice, columns: slice) -> np.ndarray:
    """`resized(frame, size_px)[rows, columns]`, without the cost of the rest."""
    image = _halved(np.asarray(frame.image), size_px, frame.halves)
    across, down = image.shape[1] / size_px[0], len(image) / size_px[1]
    origins = np.array([[across, 0, (columns.start + 0.5) * across - 0.5], [0, down, (rows.start + 0.5) * down - 0.5]])
    flags, part_px = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (columns.stop - columns.start, rows.stop - rows.start)
    return cv2.warpAffine(image, origins, part_px, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def scaled_size_px(shape: tuple[int, ...], scale: float, min_side_px: int = 1) -> tuple[int, int]:
    return max(min_side_px, round(shape[1] * scale)), max(min_side_px, round(shape[0] * scale))


def shrunk_size_px(shape: tuple[int, ...], max_area_px: float) -> tuple[int, int]:
    return scaled_size_px(shape, min(1.0, math.sqrt(max_area_px / (shape[0] * shape[1]))))


def shrunk(image: np.ndarray, max_area_px: float) -> np.ndarray:
    return resize(image, shrunk_size_px(image.shape, max_area_px))


def small_grey(image: np.ndarray, max_area_px: float) -> np.ndarray:
    return cv2.cvtColor(shrunk(image, max_area_px), cv2.COLOR_BGR2GRAY)


def _halved(image: np.ndarray, size_px: tuple[int, int], halves: list[np.ndarray]) -> np.ndarray:
    """OpenCV's area filter is quick only for whole factors, so it just does the halving."""
    level = 0
    while image.shape[1] * 0.6 > size_px[0] and image.shape[0] * 0.6 > size_px[1]:
        if level == len(halves):
            halves.append(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        image, level = halves[level], level + 1
    return image
