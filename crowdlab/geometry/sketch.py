"""What stages draw with."""

from typing import Any

import cv2
import numpy as np

from crowdlab.geometry.resizing import scaled_size_px

Colour = tuple[int, ...]
GREEN, RED, YELLOW, BLUE, WHITE = (80, 220, 80), (60, 60, 240), (60, 220, 250), (250, 170, 60), (255, 255, 255)
_SIDE_PX = 640


def colour_of(label: int) -> Colour:
    """BGR. The golden ratio keeps the hues of successive labels far apart."""
    hsv = np.array([[[180 * (label * 0.618034 % 1), 190, 255]]], np.uint8)
    return tuple(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist())


class Sketch:
    """A copy of a picture at a size that shows thin lines. Places are given in the pixels of the original."""

    def __init__(self, image: np.ndarray, brightness: float = 0.6) -> None:
        self._scale = _SIDE_PX / max(image.shape[:2])
        size_px = scaled_size_px(image.shape, self._scale)
        self.image = cv2.convertScaleAbs(cv2.resize(image, size_px, interpolation=cv2.INTER_AREA), alpha=brightness)

    @classmethod
    def chart(cls) -> "Sketch":
        """An empty square, 100 units a side."""
        return cls(np.zeros((100, 100, 3), np.uint8))

    def line(self, points: Any, colour: Colour, *, closed: bool = False, width_px: int = 1) -> None:
        cv2.polylines(self.image, [self._at(points)], closed, colour, width_px, cv2.LINE_AA)

    def box(self, box: Any, colour: Colour) -> None:
        first, last = self._at(box).tolist()
        cv2.rectangle(self.image, first, last, colour)

    def dots(self, points: Any, colour: Colour, radius_px: int = 1) -> None:
        for point in self._at(points).tolist():
            cv2.circle(self.image, point, radius_px, colour, cv2.FILLED)

    def text(self, words: str, point: Any, colour: Colour = WHITE) -> None:
        cv2.putText(self.image, words, self._at(point)[0].tolist(), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour)

    def lay(self, layer: np.ndarray, shown: np.ndarray) -> None:
        """Copies the `shown` parts of a BGR map that spans the picture."""
        size_px = self.image.shape[1::-1]
        layer, shown = (cv2.resize(a, size_px, interpolation=cv2.INTER_NEAREST) for a in (layer, shown.view(np.uint8)))
        cv2.copyTo(layer, shown, self.image)

    def _at(self, points: Any) -> np.ndarray:
        return np.round(np.reshape(points, (-1, 2)) * self._scale).astype(np.int32)
