"""Hides who people are."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.motion.newcomers import Newcomers
from crowdlab.records import FrameResult
from crowdlab.scene import Scene

_CELLS_PER_BODY = 5
_MARGIN = 0.15
_LEARNING_S = 0.5


class Blurring:
    """Blurs every candidate and all other foreground too, since a person whom the detector missed must not show."""

    def __init__(self, scene: Scene, *, whole: bool) -> None:
        """`whole` is for a method that cannot find someone who keeps still."""
        self._scene, self._whole, self._newcomers = scene, whole, Newcomers()

    def apply(self, image: np.ndarray, result: FrameResult) -> np.ndarray:
        size = np.array(image.shape[1::-1])
        boxes = np.vstack([self._newcomers.boxes(image, result.frame.time_s), result.sighting.people.boxes])
        heights_px = boxes[:, 3] - boxes[:, 1]
        cell_px = heights_px.max(initial=size[1] / (2 if self._whole else 5)) / _CELLS_PER_BODY
        blurred = cv2.resize(resize(image, tuple(np.ceil(size / cell_px).astype(int).tolist())), size.tolist())
        # Nobody was sought in a frozen picture, and at first there is no background to tell people from.
        if self._whole or result.frame.fault or self._newcomers.known_s < _LEARNING_S:
            return blurred
        hidden: np.ndarray = np.zeros(image.shape[:2], np.uint8)
        if (logits := result.sighting.mask_logits) is not None:
            hidden = cv2.resize(cv2.dilate((logits > -1).view(np.uint8), np.ones((5, 5), np.uint8)), size.tolist())
        margins_px = heights_px[:, None] * _MARGIN + size[1] / 80
        for x1, y1, x2, y2 in (boxes + margins_px * np.array([-1, -1, 1, 1])).clip(0).astype(int):
            hidden[y1 : y2 + 1, x1 : x2 + 1] = 1
        if self._scene.ignore:  # the detector never looks there
            hidden |= self._scene.ignored_pixels(image.shape)
        return cv2.copyTo(blurred, hidden, image.copy())
