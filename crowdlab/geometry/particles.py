"""People as fixed grids of particles, which take no notice of resolution or distance."""

import cv2
import numpy as np

GRID = (24, 8)
"""Rows and columns of particles in a box."""


def sample(plane: np.ndarray, boxes: np.ndarray, frame_shape: tuple[int, ...]) -> np.ndarray:
    """The values `(boxes, rows, columns, ...)` of a picture or map that spans the frame, at each particle."""
    shape = (len(boxes), *GRID, *plane.shape[2:])
    if not len(boxes):
        return np.zeros(shape, plane.dtype)
    x1, y1, x2, y2 = (boxes * np.tile(np.divide(plane.shape[1::-1], frame_shape[1::-1]), 2)).T[..., None] - 0.5
    down, across = ((np.indices(GRID).reshape(2, -1).T + 0.5) / GRID).T
    x, y = (x1 + across * (x2 - x1)).astype(np.float32), (y1 + down * (y2 - y1)).astype(np.float32)
    return cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(shape)
