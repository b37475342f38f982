"""The field of acceleration, from optical flow (Xu et al. 2020)."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.motion.flow import DenseFlow, carried_along, grey_for_flow
from crowdlab.motion.sampling import SteadyFrames
from crowdlab.records import Frame, People, Sighting

_CELL_PX = 4
_CHANGED_LEVELS = 10
_SMALL_CROWD = 0.03
"""Of the picture. It is added to what moves, so that one person who sets off is no crowd."""


@dataclass(frozen=True)
class Accelerations:
    """Those above the threshold."""

    time_s: float
    points_px: np.ndarray
    vectors: np.ndarray
    share: float
    """Of what moves."""


@dataclass
class AccelerationObserver:
    """Each point's quick mean of velocity less its slow one, over the way that it came. Swinging limbs drop out."""

    reads_tracks = False
    interval_s: float
    max_area_px: int
    quick_s: float
    slow_s: float
    threshold: float
    """In picture diagonals per second squared."""

    def __post_init__(self) -> None:
        if not 0 < self.quick_s < self.slow_s:
            raise ValueError("quick_s must be above 0 and below slow_s.")
        self._frames, self._flow = SteadyFrames(self.interval_s), DenseFlow()
        self._grey: np.ndarray = np.zeros(0, np.uint8)
        self._time_s = 0.0
        self._means: list[np.ndarray] = []

    def observe(self, frame: Frame, sighting: Sighting, people: People) -> Accelerations | None:
        if not self._frames.observe(frame, sighting, people):
            return None
        image = np.asarray(frame.image)
        grey = grey_for_flow(image, self.max_area_px)
        earlier, step_s, self._grey, self._time_s = self._grey, frame.time_s - self._time_s, grey, frame.time_s
        if earlier.shape != grey.shape:
            self._means = []
            return Accelerations(frame.time_s, np.zeros((0, 2)), np.zeros((0, 2)), 0.0)
        cells = (grey.shape[1] // _CELL_PX, len(grey) // _CELL_PX)
        moves = resize(self._flow.steady_moves_px(earlier=earlier, later=grey), cells) / _CELL_PX
        velocities = moves / np.float32(step_s * np.hypot(*cells))
        pasts = zip(carried_along(self._means, moves) or [velocities] * 2, (self.quick_s, self.slow_s), strict=True)
        quick, slow = self._means = [
            v - np.float32(np.expm1(-step_s / span_s)) * (velocities - v) for v, span_s in pasts
        ]
        vectors = (quick - slow) / (self.slow_s - self.quick_s)
        # Flow spills over plain ground, and slowing down says nothing of a flight.
        is_moving = resize(cv2.absdiff(earlier, grey), cells) > _CHANGED_LEVELS
        is_strong = is_moving & ((vectors * quick).sum(axis=2) > 0) & (np.linalg.norm(vectors, axis=2) > self.threshold)
        share = float(is_strong.mean() / (is_moving.mean() + _SMALL_CROWD))
        points_px = (np.argwhere(is_strong)[:, ::-1] + 0.5) * np.divide(image.shape[1::-1], cells)
        return Accelerations(frame.time_s, points_px, vectors[is_strong], share)
