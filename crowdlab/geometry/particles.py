"""People as fixed grids of particles, which take no notice of resolution or distance."""

import cv2
import numpy as np

GRID = (24, 8)
"""Rows and columns of particles in a box."""
_DOWN, _ACROSS = ((np.indices(GRID).reshape(2, -1).T + 0.5) / GRID).T.copy()


def sample(plane: np.ndarray, boxes: np.ndarray, frame_shape: tuple[int, ...]) -> np.ndarray:
    """The values `(boxes, rows, columns, ...)` of a picture or map that spans the frame, at each particle."""
    shape = (len(boxes), *GRID, *plane.shape[2:])
    if not len(boxes):
        return np.zeros(shape, plane.dtype)
    scale = (plane.shape[1] / frame_shape[1], plane.shape[0] / frame_shape[0]) * 2
    x1, y1, x2, y2 = (boxes * scale - 0.5).T[..., None]
    x, y = (x1 + _ACROSS * (x2 - x1)).astype(np.float32), (y1 + _DOWN * (y2 - y1)).astype(np.float32)
    return cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(shape)
