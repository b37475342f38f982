"""Measures how people move, once for all descriptors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from crowdlab.geometry import particles
from crowdlab.geometry.perspective import Perspective
from crowdlab.geometry.resizing import resized
from crowdlab.motion.flow import DenseFlow, flow_size_px
from crowdlab.motion.patch_flow import PatchFlow
from crowdlab.motion.views import CrowdView, Recent, remembering
from crowdlab.records import Frame, People, Sighting

_MARGIN = 0.3
"""The flow of a box depends on this much around it, in body heights."""
_SIZE_TOLERANCE = 0.05


@dataclass
class MotionObserver:
    """Optical flow over a fixed time, at a fixed person size: neither frame rate nor resolution changes it."""

    interval_s: float
    person_height_px: float
    max_area_px: int
    max_flow_gap_s: float
    """Across a longer gap a runner outruns optical flow, and track velocities stand in for it."""
    is_exact: bool = True
    """Otherwise flow is found only around people, and the picture's size follows theirs in steps."""

    def __post_init__(self) -> None:
        self._previous: Frame | None = None
        self._previous_ids = np.zeros(0, int)
        self._recent: Recent = ()
        self._perspective = Perspective()
        self._flow, self._patch_flow = DenseFlow(), PatchFlow()
        self._greyed: tuple[Frame | None, np.ndarray] = None, np.zeros((0, 0), np.uint8)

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

        self._recent = remembering(self._recent, frame.time_s, people)
        find_moves_px: Callable[[], np.ndarray] = partial(self._whole_moves_px, previous, frame)
        grid = (len(people), *particles.GRID)
        on_body, intensity, depth_gains = np.ones(grid, bool), np.zeros(grid, np.uint8), np.ones(len(people))
        velocities = np.broadcast_to(people.velocities[:, None, None], (*grid, 2))
        if frame.image is not None and len(people):
            shape = frame.image.shape
            self._perspective.learn(people)
            size_px = self._size_px(shape, people)
            earlier = self._grey(previous, size_px) if has_flow and previous and previous.image is not None else None
            grey = self._grey(frame, size_px)
            intensity = particles.sample(grey, people.boxes, shape)
            if sighting.mask_logits is not None:
                on_body = particles.sample(sighting.mask_logits, people.boxes, shape) > 0
            if earlier is not None:
                if self.is_exact:
                    moves_px = self._flow.steady_moves_px(earlier=earlier, later=grey)
                    find_moves_px = moves_px.view
                else:
                    boxes = _swept(people, gap_s) * size_px[0] / shape[1]
                    moves_px = self._patch_flow.steady_moves_px(earlier=earlier, later=grey, boxes=boxes)
                moved_px = particles.sample(moves_px, people.boxes, shape)
                heights = people.heights_px[:, None, None, None] * np.divide(size_px, shape[1::-1])
                velocities = moved_px / heights / gap_s
                # Track velocities get no such gain: it would also magnify their mismatches.
                depth_gains = self._perspective.depth_gain(people, round(shape[1] * frame.pixel_aspect))
        velocities = velocities * (frame.pixel_aspect, 1)
        particle_grids = on_body, intensity, velocities, depth_gains, sighting.mask_logits
        return CrowdView(*particle_grids, frame=frame, recent=self._recent, find_moves_px=find_moves_px)

    def _whole_moves_px(self, previous: Frame | None, frame: Frame) -> np.ndarray:
        """For a descriptor that asks where our own needed none, or only some."""
        size_px = flow_size_px(np.asarray(frame.image).shape, self.max_area_px)
        pair = previous if previous and previous.image is not None else frame, frame
        earlier, later = (cv2.cvtColor(resized(one, size_px), cv2.COLOR_BGR2GRAY) for one in pair)
        return DenseFlow().steady_moves_px(earlier=earlier, later=later)

    def _size_px(self, shape: tuple[int, ...], people: People) -> tuple[int, int]:
        wanted = flow_size_px(shape, self.max_area_px, self.person_height_px / np.median(people.heights_px))
        height, width = self._greyed[1].shape
        is_near = max(abs(width / wanted[0] - 1), abs(height / wanted[1] - 1)) < _SIZE_TOLERANCE
        return (width, height) if is_near and not self.is_exact else wanted

    def _grey(self, frame: Frame, size_px: tuple[int, int]) -> np.ndarray:
        """The latest is kept, since it is the next flow's earlier picture."""
        if frame is not self._greyed[0] or self._greyed[1].shape != size_px[::-1]:
            self._greyed = frame, cv2.cvtColor(resized(frame, size_px), cv2.COLOR_BGR2GRAY)
        return self._greyed[1]


def _swept(people: People, gap_s: float) -> np.ndarray:
    """Boxes that hold each person both now and `gap_s` ago, with a margin."""
    heights_px = people.heights_px[:, None]
    back_px = -people.velocities * heights_px * gap_s
    reach_px = np.hstack([np.minimum(back_px, 0) - _MARGIN * heights_px, np.maximum(back_px, 0) + _MARGIN * heights_px])
    return people.boxes + reach_px
