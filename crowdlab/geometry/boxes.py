"""Boxes as rows of `x1, y1, x2, y2`."""

import numpy as np

HEAD_DROP = 0.08
"""From the top of a box to the head's centre, in body heights."""
BODY_DROP = 0.45
"""The same, to the centre of the silhouette."""
_WIDTH = 0.36
"""Of a person's box, in body heights."""


def around_points(points_px: np.ndarray, heights_px: np.ndarray, drop: float) -> np.ndarray:
    """Full-body boxes of the usual shape. `drop` leads from the top of a person to their point, in body heights."""
    return np.tile(points_px, 2) + heights_px[:, None] * (-_WIDTH / 2, -drop, _WIDTH / 2, 1 - drop)


def points_in(boxes: np.ndarray, drop: float) -> np.ndarray:
    crown, size = to_crown_and_size(boxes)
    return crown + size * (0, drop)


def holds(boxes: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    """Whether each box (row) holds each point (column)."""
    return np.asarray(((points_px >= boxes[:, None, :2]) & (points_px <= boxes[:, None, 2:])).all(axis=2))


def paint_box(plane: np.ndarray, box: np.ndarray, value: int) -> None:
    x1, y1, x2, y2 = np.round(box).clip(0).astype(int)
    plane[y1:y2, x1:x2] = value


def iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union of every pair, `(len(first), len(second))`."""
    a, b = first.T[:, :, None], second.T[:, None, :]
    width = (np.minimum(a[2], b[2]) - np.maximum(a[0], b[0])).clip(0)
    height = (np.minimum(a[3], b[3]) - np.maximum(a[1], b[1])).clip(0)
    shared = width * height
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared).clip(1e-12)


def from_corner_and_size(rows: np.ndarray) -> np.ndarray:
    return np.hstack([rows[:, :2], rows[:, :2] + rows[:, 2:]])


def to_corner_and_size(boxes: np.ndarray) -> np.ndarray:
    return np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])


def from_crown_and_size(crown: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The crown is the middle of the top edge: the point of a person that occlusion disturbs least."""
    return np.concatenate([crown - size * (0.5, 0), crown + size * (0.5, 1)], axis=-1)


def to_crown_and_size(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = boxes[..., 2:] - boxes[..., :2]
    return boxes[..., :2] + size * (0.5, 0), size
