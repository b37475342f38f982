"""Outlines, as lists of polygons whose corners are rows of `x, y`."""

from collections.abc import Sequence

import cv2
import numpy as np


def filled(polygons: Sequence[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:
        # OpenCV counts from pixel centres, and labels from pixel corners.
        cv2.fillPoly(mask, [np.round((np.reshape(polygon, (-1, 2)) - 0.5) * 16).astype(np.int32)], 1, shift=4)
    return mask > 0


def bounds(polygons: Sequence[np.ndarray]) -> np.ndarray:
    corners = np.concatenate([np.reshape(polygon, (-1, 2)) for polygon in polygons]).astype(float)
    return np.r_[corners.min(axis=0), corners.max(axis=0)]
