"""What differs from the background that a fixed camera keeps seeing."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resized, shrunk_size_px
from crowdlab.records import Frame

_AREA_PX = 320 * 240
_LEVELS_PER_S = 6.0
_MIN_DIFFERENCE = 18


class Foreground:
    """A running median: the background creeps toward each frame, so someone who stops fades in half a minute."""

    def __init__(self) -> None:
        self._background: np.ndarray = np.zeros(0, np.uint8)
        self._learned_s = 0.0

    def update(self, frame: Frame) -> np.ndarray:
        """A small map that spans the frame: 255 for foreground, else 0."""
        small, time_s = resized(frame, shrunk_size_px(np.asarray(frame.image).shape, _AREA_PX)), frame.time_s
        if small.shape != self._background.shape:
            self._background, self._learned_s = small, time_s
        difference = cv2.cvtColor(cv2.absdiff(small, self._background), cv2.COLOR_BGR2GRAY)
        if levels := int((time_s - self._learned_s) * _LEVELS_PER_S):
            step = np.full_like(small, min(levels, 255))
            lowest, highest = cv2.subtract(self._background, step), cv2.add(self._background, step)
            self._background = cv2.min(cv2.max(small, lowest), highest)
            self._learned_s += levels / _LEVELS_PER_S
        return cv2.threshold(difference, _MIN_DIFFERENCE, 255, cv2.THRESH_BINARY)[1]
