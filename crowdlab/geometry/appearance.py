"""What a person looks like, in a few numbers."""

import cv2
import numpy as np

from crowdlab.geometry import particles

_BANDS = 6
SIZE = 3 * _BANDS
# Clothes differ less in hue than in lightness, and light changes hue less.
_LAB_UNITS = np.array([30.0, 6.0, 6.0])


def describe(image: np.ndarray | None, boxes: np.ndarray) -> np.ndarray:
    """Mean Lab colours of horizontal bands down the middle of each box. All zero without a picture."""
    if image is None or not len(boxes):
        return np.zeros((len(boxes), SIZE))
    middle = particles.sample(image, boxes, image.shape, particles.MIDDLE)
    lab = cv2.cvtColor(middle.reshape(len(boxes), -1, 3), cv2.COLOR_BGR2Lab)
    means = cv2.reduce(lab.reshape(len(boxes) * _BANDS, -1, 3), 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F)
    return (means / _LAB_UNITS).reshape(len(boxes), SIZE)
