"""Hides who people are."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.motion.foreground import Foreground
from crowdlab.records import FrameResult

_CELLS_PER_BODY = 5
_MARGIN = 0.1
_LEARNING_S = 0.5


class Blurring:
    """Blurs every candidate and all other foreground too, since a person whom the network missed must not show."""

    def __init__(self) -> None:
        self._foreground = Foreground()

    def apply(self, image: np.ndarray, result: FrameResult) -> np.ndarray:
        size = np.array(image.shape[1::-1])
        hidden = self._foreground.update(image, result.frame.time_s)
        if result.frame.time_s < _LEARNING_S:  # there is no background to tell people from yet
            hidden[:] = 255
        if result.sighting.mask_logits is not None:
            hidden[cv2.resize(result.sighting.mask_logits, hidden.shape[::-1]) > -1] = 255
        people = result.sighting.people
        grown = people.boxes + people.heights_px[:, None] * _MARGIN * np.array([-1, -1, 1, 1])
        for x1, y1, x2, y2 in (grown * np.tile(hidden.shape[::-1] / size, 2)).clip(0).astype(int):
            hidden[y1 : y2 + 1, x1 : x2 + 1] = 255
        hidden = cv2.resize(cv2.dilate(hidden, np.ones((7, 7), np.uint8)), size.tolist())

        cell_px = people.heights_px.max(initial=size[1] / 5) / _CELLS_PER_BODY
        coarse = resize(image, tuple(np.ceil(size / cell_px).astype(int).tolist()))
        return cv2.copyTo(cv2.resize(coarse, size.tolist()), hidden, image.copy())
