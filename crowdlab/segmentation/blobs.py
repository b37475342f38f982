"""Finds what moves, with no network: section 3 of Shuaau, Thang and Lai (2019)."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.geometry.resizing import shrunk
from crowdlab.records import Frame, People, Sighting

_SHADOW = 127


@dataclass
class BlobDetector:
    """Gaussian-mixture foreground, opened and closed. A blob's score is the share of its box that it fills."""

    finds_still_people = False
    max_area_px: int
    """Larger frames are shrunk to this. All other sizes are in source pixels."""
    memory_s: float
    darkest_shadow: float
    """As a share of the background's brightness. Darker is a person; 1 takes nothing for shadow."""
    opening_px: int
    closing_px: int
    min_areas_px: list[float]
    """For horizontal regions of equal height, from the far one to the near one."""

    def __post_init__(self) -> None:
        if not (
            self.max_area_px > 0
            and self.memory_s > 0
            and np.array(self.min_areas_px, float).ndim == 1
            and self.min_areas_px
        ):
            raise ValueError("max_area_px and memory_s must be above 0, and min_areas_px a list of numbers.")
        self._mixture = cv2.createBackgroundSubtractorMOG2()
        self._mixture.setShadowThreshold(self.darkest_shadow)
        self._mixture.setNMixtures(3)
        self._first_s = self._last_s = np.nan

    def detect(self, frame: Frame) -> Sighting:
        size_px = np.array((image := np.asarray(frame.image)).shape[1::-1])
        scale = (small := shrunk(image, self.max_area_px)).shape[1] / size_px[0]
        mask = cv2.threshold(
            self._mixture.apply(small, None, self._learning_rate(frame.time_s)), _SHADOW, 1, cv2.THRESH_BINARY
        )[1]
        if frame.time_s == self._first_s:  # there is no background yet
            mask[:] = 0
        for operation, side_px in ((cv2.MORPH_OPEN, self.opening_px), (cv2.MORPH_CLOSE, self.closing_px)):
            mask = cv2.morphologyEx(mask, operation, np.ones((2 * round(side_px * scale / 2 - 0.5) + 1,) * 2, np.uint8))
        blobs = cv2.connectedComponentsWithStats(mask)[2][1:]
        boxes = from_corner_and_size(blobs[:, :4]) * np.tile(size_px / mask.shape[::-1], 2)
        people = People(boxes, blobs[:, 4] / blobs[:, 2:4].prod(axis=1))
        regions = (people.centres_px[:, 1] / size_px[1] * len(self.min_areas_px)).astype(int)
        is_large = blobs[:, 4] / scale**2 >= np.array(self.min_areas_px)[regions]
        return Sighting(people[is_large], mask * np.float32(10) - 5)

    def _learning_rate(self, time_s: float) -> float:
        """In seconds, and quicker at first, while the past is shorter than the memory."""
        self._first_s = time_s if np.isnan(self._first_s) else self._first_s
        step_s, self._last_s = time_s - self._last_s, time_s
        return min(1.0, step_s / min(self.memory_s, 20 * (time_s - self._first_s) + 1e-9))
