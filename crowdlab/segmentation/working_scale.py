"""Chooses how much to enlarge or shrink frames, so that people are the size the network knows."""

from collections import deque
from collections.abc import Callable

import cv2
import numpy as np

from crowdlab.records import Sighting

_MIN_SCORE = 0.3
_CLOSE_UP_CONFIDENCE = 0.4
_ENOUGH_PEOPLE = 8
_BODY_AREA = 0.2
"""Of a silhouette, in square body heights."""
_MAX_SCALE = 4.0
_UNINFORMED_AREA_PX = 640 * 480
_TOLERANCE = 1.15


class WorkingScale:
    """Surveys a frame at several scales now and then, and aims at the smaller people among those found.

    Surveys go on after a scale is chosen, because a scale that suits near people is blind to far ones.
    """

    def __init__(self, person_height_px: float, min_area_px: int, max_area_px: int) -> None:
        if not (person_height_px > 0 and 0 < min_area_px <= max_area_px):
            raise ValueError("sizes must be above 0, and min_area_px at most max_area_px.")
        self._person_height_px = person_height_px
        self._area_range_px = np.array([min_area_px, max_area_px])
        self._shape: tuple[int, ...] = ()
        self._votes: deque[np.ndarray] = deque(maxlen=300)
        self._frames_to_survey = self._survey_gap_frames = 0
        self._scale = 0.0

    def choose(
        self, frame_shape: tuple[int, ...], look: Callable[[float], Sighting], *, sparingly: bool = False
    ) -> float:
        """The scale for the next frame. `look` runs the network on that frame at a given scale.

        `sparingly`, surveys thin out sooner and further, once enough people have been seen.
        """
        if frame_shape != self._shape:
            self._shape, self._scale, self._frames_to_survey, self._survey_gap_frames = frame_shape, 0.0, 0, 4
            self._votes.clear()
        if self._frames_to_survey == 0:
            self._survey(look)
            growth, longest_gap = (2, 32) if len(self._votes) < _ENOUGH_PEOPLE else (4, 600) if sparingly else (2, 200)
            self._frames_to_survey = self._survey_gap_frames = min(growth * self._survey_gap_frames, longest_gap)
        self._frames_to_survey -= 1
        return self._scale

    def _survey(self, look: Callable[[float], Sighting]) -> None:
        area_px = self._shape[0] * self._shape[1]
        lowest, highest = np.sqrt(self._area_range_px / area_px).clip(max=_MAX_SCALE)
        scales = np.geomspace(lowest, highest, 1 + int(np.ceil(np.log2(highest / lowest))))
        # Each scale reports the people whom it shows at the best size, so that nobody counts twice.
        borders_px = np.r_[np.inf, 1.25 * self._person_height_px / np.sqrt(scales[:-1] * scales[1:]), 0]
        for scale, tallest_px, shortest_px in zip(scales, borders_px, borders_px[1:], strict=False):
            sighting = look(float(scale))
            if scale == scales[0]:
                heights_px = _silhouette_heights_px(sighting, area_px)
                close_ups_px = heights_px[heights_px * scale > 2 * self._person_height_px]
                self._votes.extend(close_ups_px[:, None] * (1, _CLOSE_UP_CONFIDENCE))
            people = sighting.people
            fitting = (people.heights_px <= tallest_px) & (people.heights_px > shortest_px)
            people = people[fitting & (people.scores > _MIN_SCORE)]
            # Specks of scenery pass for small people, so a vote grows with size and with confidence.
            weights = people.heights_px * (people.scores - _MIN_SCORE)
            self._votes.extend(np.column_stack([people.heights_px, weights])[:100])

        if self._votes:
            heights_px, weights = np.transpose(self._votes)
            wanted = self._person_height_px / np.quantile(heights_px, 0.25, weights=weights, method="inverted_cdf")
        else:
            wanted = np.sqrt(_UNINFORMED_AREA_PX / area_px)
        wanted = float(np.clip(wanted, lowest, highest))
        if not wanted / _TOLERANCE < self._scale < wanted * _TOLERANCE:
            self._scale = wanted


def _silhouette_heights_px(sighting: Sighting, frame_area_px: int) -> np.ndarray:
    """The height that each blob's area per head implies. People in close-up show in the mask but barely as heads."""
    if sighting.mask_logits is None or sighting.density is None:
        return np.zeros(0)
    blobs = cv2.connectedComponents((sighting.mask_logits > 0).view(np.uint8))[1].ravel()
    areas_px = np.bincount(blobs)[1:] * frame_area_px / blobs.size
    return np.sqrt(areas_px / np.bincount(blobs, sighting.density.ravel())[1:].clip(1) / _BODY_AREA)
