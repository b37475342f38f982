"""Tells a picture that is stuck from a scene in which nothing moves, which still has a sensor's noise."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resized, shrunk_size_px
from crowdlab.records import Frame

_THUMBNAIL_AREA_PX = 160 * 120
_RECODING_LEVELS = 12
"""A stuck picture changes this much in a thumbnail when it is compressed anew."""
_REPEAT_LEVELS = 0.02
"""The mean change from one frame to the next."""


class Freezing:
    def __init__(self, frozen_s: float) -> None:
        self._frozen_s = frozen_s
        self._previous: np.ndarray = np.zeros(0, np.uint8)
        self._reference = self._previous
        self._since_s, self._repeats = 0.0, 0
        self.is_repeat = False
        """Of the latest frame."""

    def since_s(self, frame: Frame) -> float | None:
        """When the picture froze, once it has been still for long enough and most of its frames were repeats."""
        previous, self._previous = self._previous, (image := np.asarray(frame.image))
        small = resized(frame, shrunk_size_px(image.shape, _THUMBNAIL_AREA_PX))
        is_still = previous.shape == image.shape and cv2.norm(small, self._reference, cv2.NORM_INF) <= _RECODING_LEVELS
        self.is_repeat = is_still and cv2.norm(image, previous, cv2.NORM_L1) < _REPEAT_LEVELS * image.size
        self._repeats += 1 if self.is_repeat else -1
        if not is_still or self._repeats < 0:
            self._reference, self._since_s, self._repeats = small, frame.time_s, 0
        return self._since_s if frame.time_s - self._since_s >= self._frozen_s else None
