"""Resizing that neither aliases nor crawls."""

import cv2
import numpy as np


def resize(image: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """To `(width, height)`. OpenCV's area filter is quick only for whole factors, so it just does the halving."""
    while image.shape[1] * 0.6 > size_px[0] and image.shape[0] * 0.6 > size_px[1]:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size_px)


def shrunk(image: np.ndarray, max_area_px: float) -> np.ndarray:
    scale = min(1.0, np.sqrt(max_area_px / (image.shape[0] * image.shape[1])))
    return resize(image, (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))))


def small_grey(image: np.ndarray, max_area_px: float) -> np.ndarray:
    return cv2.cvtColor(shrunk(image, max_area_px), cv2.COLOR_BGR2GRAY)
