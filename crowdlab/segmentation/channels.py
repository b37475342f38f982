"""What the network's output channels mean. Training encodes with this module, and inference decodes with it."""

import numpy as np

from crowdlab.geometry.boxes import from_crown_and_size, to_crown_and_size

STRIDE_PX = 4
SIDE_MULTIPLE_PX = 32

MASK = 0
"""Logit that a cell shows a person."""
HEAT = 1
"""Logit that a head's centre is in the cell. In a crowd, heads stay visible and apart when bodies do not."""
DENSITY = 2
"""Logarithm of the people per cell."""
BOX = slice(3, 7)
"""The full-body box of the person whose head is here: see `encode_boxes`."""

PRIOR = (-2.0, -4.0, -6.0, 0.0, 0.0, 0.0, 0.0)
OFFSET_UNIT_PX = 16.0
_TYPICAL_SIZE_PX = np.array([24.0, 64.0])


def encode_boxes(boxes: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    """Offset from each point to the middle of its box's top edge, then the box's log width and log height."""
    crown, size = to_crown_and_size(boxes)
    return np.concatenate([(crown - points_px) / OFFSET_UNIT_PX, np.log(size.clip(1) / _TYPICAL_SIZE_PX)], axis=-1)


def decode_boxes(codes: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    return from_crown_and_size(points_px + codes[..., :2] * OFFSET_UNIT_PX, np.exp(codes[..., 2:]) * _TYPICAL_SIZE_PX)
