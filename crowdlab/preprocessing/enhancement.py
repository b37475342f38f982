"""The paper's section 3.1: an adaptive median filter, then histogram equalisation."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from crowdlab.geometry.sketch import BLUE, YELLOW, Sketch
from crowdlab.records import Frame


def adaptive_median(image: np.ndarray, *, max_window_px: int = 5) -> np.ndarray:
    """Replaces each value that is an extreme of its window by the window's median, and keeps all others.

    A window grows from 3 px until its median is not itself an extreme. Each colour is filtered by itself.
    """
    result, undecided = image.copy(), np.full_like(image, 255)
    for side_px in range(3, max_window_px + 1, 2):
        window = np.ones((side_px, side_px), np.uint8)
        lowest, highest, median = cv2.erode(image, window), cv2.dilate(image, window), cv2.medianBlur(image, side_px)
        trusted = undecided & _between(median, lowest, highest)
        cv2.copyTo(median, trusted & ~_between(image, lowest, highest), result)
        undecided &= ~trusted
    return cv2.copyTo(median, undecided, result)


def _between(values: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> np.ndarray:
    return cv2.bitwise_and(cv2.compare(values, lowest, cv2.CMP_GT), cv2.compare(values, highest, cv2.CMP_LT))


def equalise(image: np.ndarray) -> np.ndarray:
    """Equation 1, `s_k = 255 * sum(p(r_j) for j <= k)`, on the brightness of a BGR picture."""
    brightness, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    levels = np.round(255 * _histogram(brightness).cumsum()).astype(np.uint8)
    return cv2.cvtColor(cv2.merge([cv2.LUT(brightness, levels), *colour]), cv2.COLOR_YCrCb2BGR)


def _histogram(grey: np.ndarray) -> np.ndarray:
    return cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel().astype(float) / grey.size


@dataclass(frozen=True)
class Enhancer:
    max_window_px: int = 5

    def __post_init__(self) -> None:
        if self.max_window_px < 3 or self.max_window_px % 2 != 1:
            raise ValueError("max_window_px must be odd, and at least 3.")

    def prepare(self, frame: Frame) -> Frame:
        return frame if frame.image is None else replace(frame, image=self.enhance(frame.image))

    def enhance(self, image: np.ndarray) -> np.ndarray:
        return equalise(adaptive_median(image, max_window_px=self.max_window_px))

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Figure 2: the enhanced picture, under the cumulative histograms from before (blue) and after (yellow)."""
        enhanced = self.enhance(image)
        sketch = Sketch(enhanced, brightness=1)
        for picture, colour in ((image, BLUE), (enhanced, YELLOW)):
            shares = _histogram(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)).cumsum()
            curve = np.column_stack([np.linspace(0, 1, 256), 1 - shares]) / 3 + (0.02, 0.64)
            sketch.line(curve * image.shape[1::-1], colour, width_px=2)
        return {"preprocessing": sketch.image}
