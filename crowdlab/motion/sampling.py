"""Observers that pass some frames on as they are."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.resizing import small_grey
from crowdlab.records import Frame, People, Sighting

_COMPARED_AREA_PX = 320 * 240
_CHANGED_LEVELS = 15


@dataclass
class SteadyFrames:
    """The first frame of each interval."""

    reads_tracks = False
    interval_s: float

    def __post_init__(self) -> None:
        self._last = -1.0

    def observe(self, frame: Frame, sighting: Sighting, people: People) -> Frame | None:
        interval = (frame.time_s + 1e-3) // self.interval_s if self.interval_s else frame.number
        is_new, self._last = interval > self._last, interval
        return frame if is_new else None


@dataclass
class DistinctFrames(SteadyFrames):
    """Of those, the ones that are no duplicate of the last one passed on."""

    min_changed_share: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._kept: np.ndarray = np.zeros(0, np.uint8)

    def observe(self, frame: Frame, sighting: Sighting, people: People) -> Frame | None:
        if not super().observe(frame, sighting, people):
            return None
        grey = small_grey(np.asarray(frame.image), _COMPARED_AREA_PX)
        if (
            grey.shape == self._kept.shape
            and (cv2.absdiff(grey, self._kept) > _CHANGED_LEVELS).mean() < self.min_changed_share
        ):
            return None
        self._kept = grey
        return frame
