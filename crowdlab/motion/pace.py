"""Footage is often faster than people are. The detector then looks at some frames, and people are carried between."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry.boxes import to_crown_and_size
from crowdlab.records import Frame, People, Sighting

_THUMBNAIL_PX = (32, 24)
_CUT_LEVELS, _CUT_SHARE = 25, 0.3
_BELIEVED_SCORE = 0.3
_MARGIN = 0.1
"""Around a box, in body heights: limbs reach beyond it."""


@dataclass
class Pace:
    max_gap_s: float
    """Between two frames that the detector looks at."""
    calm_gap_s: float
    """While a few people only walk, one frame at a time is passed over if that leaves no longer a gap than this."""
    calm_people: int
    jogging_speed: float
    """In body heights per second. It ends the calm in footage that is fast enough to show a jogger's gait."""
    running_speed: float
    """This ends it in slower footage."""

    def __post_init__(self) -> None:
        self._looked_s = self._previous_s = -np.inf
        self._thumbnail: np.ndarray = np.zeros(0, np.uint8)
        self._noted_s, self._noted, self._top_speed = -np.inf, People.nobody(), np.inf

    def is_due(self, frame: Frame) -> bool:
        """Unless the next frame will come soon enough, and this one shows the same scene."""
        step_s, is_next = frame.time_s - self._previous_s, self._previous_s == self._looked_s
        self._previous_s = frame.time_s
        if frame.image is None:
            return True
        is_calm = self._top_speed < (self.jogging_speed if step_s <= self.max_gap_s else self.running_speed)
        allowed_s = max(self.max_gap_s, self.calm_gap_s if is_calm and is_next else 0)
        can_wait = step_s > 0 and frame.time_s + step_s - self._looked_s <= allowed_s
        thumbnail = cv2.resize(frame.image, _THUMBNAIL_PX)
        if can_wait and (cv2.absdiff(thumbnail, self._thumbnail) > _CUT_LEVELS).mean() < _CUT_SHARE:
            return False
        self._looked_s, self._thumbnail = frame.time_s, thumbnail
        return True

    def note(self, frame: Frame, sighting: Sighting) -> None:
        """Tracks are not known this early, so each head is taken to have come from the nearest in the last look."""
        candidates, gap_s = sighting.people, frame.time_s - self._noted_s
        people = candidates[candidates.scores > _BELIEVED_SCORE]
        if len(people) > self.calm_people or not 0 < gap_s < np.inf:
            self._top_speed = np.inf
        else:
            distances_px = cdist(*(to_crown_and_size(each.boxes)[0] for each in (people, self._noted)))
            self._top_speed = (distances_px.min(axis=1, initial=np.inf) / people.heights_px).max(initial=0) / gap_s
        self._noted_s, self._noted = frame.time_s, candidates

    def carry(self, frame: Frame, since_s: float, sighting: Sighting, people: People) -> tuple[Sighting, People]:
        """The people of `since_s` ago, and their silhouettes, moved on at their velocities."""
        moves_px = people.velocities * people.heights_px[:, None] * since_s
        moved = People(people.boxes + np.tile(moves_px, 2), people.scores, people.ids, people.velocities)
        if (logits := sighting.mask_logits) is None or frame.image is None or not len(people):
            return sighting, moved
        cells_per_px = np.divide(logits.shape[::-1], frame.image.shape[1::-1])
        margins_px = _MARGIN * people.heights_px[:, None] + np.abs(moves_px)
        spans = (moved.boxes + np.hstack([-margins_px, margins_px])) * np.tile(cells_per_px, 2)
        rows, columns = np.indices(logits.shape, np.float32)
        steps = np.zeros((*logits.shape, 2), np.float32)
        order = np.argsort(people.boxes[:, 3])  # the nearest last, since they hide the others
        for (x1, y1, x2, y2), step in zip(
            spans[order].clip(0).round().astype(int).tolist(), moves_px[order] * cells_per_px, strict=True
        ):
            steps[y1:y2, x1:x2] = step
        across, down = cv2.split(steps)
        logits = cv2.remap(logits, columns - across, rows - down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return replace(sighting, mask_logits=logits), moved
