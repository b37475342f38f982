"""Measures how people move, once for all descriptors."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry import particles
from crowdlab.geometry.perspective import Perspective
from crowdlab.geometry.resizing import resize
from crowdlab.motion.flow import DenseFlow, flow_size_px
from crowdlab.records import CrowdView, Frame, People, Sighting


@dataclass
class MotionObserver:
    """Optical flow over a fixed time, at a fixed person size: neither frame rate nor resolution changes it."""

    interval_s: float
    person_height_px: float
    max_area_px: int
    max_flow_gap_s: float
    """Across a longer gap a runner outruns optical flow, and track velocities stand in for it."""

    def __post_init__(self) -> None:
        self._previous: Frame | None = None
        self._previous_ids = np.zeros(0, int)
        self._perspective = Perspective()
        self._flow = DenseFlow()

    def observe(self, frame: Frame, sighting: Sighting, people: People) -> CrowdView | None:
        """None for the frames between two observations."""
        previous = self._previous
        gap_s = frame.time_s - previous.time_s if previous else np.inf
        if gap_s < 0.85 * self.interval_s:
            return None
        has_flow = frame.image is not None and gap_s <= self.max_flow_gap_s
        known_ids, self._previous, self._previous_ids = self._previous_ids, frame, people.ids
        if not has_flow:  # a track that has just begun has no velocity yet
            people = people[np.isin(people.ids, known_ids)]

        grid = (len(people), *particles.GRID)
        on_body, intensity, depth_gains = np.ones(grid, bool), np.zeros(grid, np.uint8), np.ones(len(people))
        velocities = np.broadcast_to(people.velocities[:, None, None], (*grid, 2))
        if frame.image is not None and len(people):
            shape = frame.image.shape
            self._perspective.learn(people)
            size_px = flow_size_px(shape, self.person_height_px / np.median(people.heights_px), self.max_area_px)
            grey = _grey(frame.image, size_px)
            intensity = particles.sample(grey, people.boxes, shape)
            if sighting.mask_logits is not None:
                on_body = particles.sample(sighting.mask_logits, people.boxes, shape) > 0
            if has_flow and previous and previous.image is not None:
                moves_px = self._flow.steady_moves_px(earlier=_grey(previous.image, size_px), later=grey)
                moved_px = particles.sample(moves_px, people.boxes, shape)
                heights = people.heights_px[:, None, None, None] * np.divide(size_px, shape[1::-1])
                velocities = moved_px / heights / gap_s
                # Track velocities get no such gain: it would also magnify their mismatches.
                depth_gains = self._perspective.depth_gain(people, shape[1])
        return CrowdView(
            frame.time_s, people, on_body, intensity, velocities, depth_gains, frame.image, sighting.mask_logits
        )


def _grey(image: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    return cv2.cvtColor(resize(image, size_px), cv2.COLOR_BGR2GRAY)
