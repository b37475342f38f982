"""People as fixed grids of particles, which take no notice of resolution or distance."""

import cv2
import numpy as np

from crowdlab.geometry.sheets import Span

GRID = (24, 8)
"""Rows and columns of particles in a box."""
MIDDLE = np.s_[:, 2:6]
_DOWN, _ACROSS = ((np.arange(count) + 0.5) / count for count in GRID)


def sample(plane: np.ndarray, boxes: np.ndarray, frame_shape: tuple[int, ...], part: Span = np.s_[:, :]) -> np.ndarray:
    """The values `(boxes, rows, columns, ...)` of a picture or map that spans the frame, at a `part` of the grid."""
    down, across = _DOWN[part[0]], _ACROSS[part[1]]
    shape = (len(boxes), len(down), len(across), *plane.shape[2:])
    if not len(boxes):
        return np.zeros(shape, plane.dtype)
    scale = (plane.shape[1] / frame_shape[1], plane.shape[0] / frame_shape[0]) * 2
    x1, y1, x2, y2 = (boxes * scale - 0.5).T[..., None]
    x = (x1 + across * (x2 - x1)).astype(np.float32)[:, None].repeat(len(down), axis=1).reshape(len(boxes), -1)
    y = (y1 + down * (y2 - y1)).astype(np.float32).repeat(len(across), axis=1)
    return cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(shape)
