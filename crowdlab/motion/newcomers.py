"""Whatever has come into view, however long it then keeps still."""

import cv2
import numpy as np

from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.geometry.resizing import shrunk

_AREA_PX = 320 * 240
_MIN_DIFFERENCE = 18
_MIN_BLOB_PX = 4
_DRIFT_S, _GHOST_CHECK_S = 5.0, 0.5
_KERNEL = np.ones((3, 3), np.uint8)


class Newcomers:
    """The background follows the light, and learns a changed place only where something has plainly left it."""

    def __init__(self) -> None:
        self._background: np.ndarray = np.zeros(0, np.float32)
        self._checked = self._background
        self._first_s = self._time_s = self._checked_s = 0.0

    @property
    def known_s(self) -> float:
        return self._time_s - self._first_s

    def boxes(self, image: np.ndarray, time_s: float) -> np.ndarray:
        """Boxes, and not outlines, since a face may be the colour of the wall behind it."""
        small = shrunk(image, _AREA_PX).astype(np.float32)
        if small.shape != self._background.shape:
            self._background, self._checked, self._first_s, self._time_s = small.copy(), small, time_s, time_s
        gain = np.median((small[::4, ::4] + 8) / (self._background[::4, ::4] + 8), axis=(0, 1))
        changed = _differs(small, (self._background + 8) * gain - 8)
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, _KERNEL, iterations=2)
        share, self._time_s = min(1.0, (time_s - self._time_s) / _DRIFT_S), time_s
        cv2.accumulateWeighted(small, self._background, share, 1 - cv2.dilate(changed, _KERNEL))
        _, labels, blobs, _ = cv2.connectedComponentsWithStats(changed)
        if time_s - self._checked_s >= _GHOST_CHECK_S:
            self._forget_ghosts(small, changed, labels)
            self._checked, self._checked_s = small, time_s
        boxes = from_corner_and_size(blobs[1:][blobs[1:, 4] >= _MIN_BLOB_PX, :4])
        return boxes * np.tile(np.divide(image.shape[1::-1], small.shape[1::-1]), 2)

    def _forget_ghosts(self, small: np.ndarray, changed: np.ndarray, labels: np.ndarray) -> None:
        """Where someone stood in the first frame, the blob is still, and its outline is in the background alone."""
        rim = changed - cv2.erode(changed, _KERNEL)
        then, now = (
            cv2.morphologyEx(p, cv2.MORPH_GRADIENT, _KERNEL).sum(axis=2) * rim for p in (self._background, small)
        )
        then, now, stirred = (
            np.bincount(labels.ravel(), p.ravel()) for p in (then, now, _differs(small, self._checked))
        )
        is_ghost = (now < 0.5 * then) & (stirred == 0)
        cv2.copyTo(small, cv2.dilate(is_ghost[labels].view(np.uint8), _KERNEL), self._background)


def _differs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """1 where any colour does."""
    return (cv2.inRange(cv2.absdiff(first, second), (0,) * 3, (_MIN_DIFFERENCE,) * 3) == 0).view(np.uint8)  # type: ignore[call-overload]
