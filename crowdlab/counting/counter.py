"""The count: tracked people, plus those whom only the density map sees."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.boxes import HEAD_DROP
from crowdlab.records import Frame, People, Sighting

_NEAR_A_BODY_LOGIT = -5.0
_BLUR_CELLS = 3.0


@dataclass
class FusedCounter:
    sparse_people: float
    """Up to this many, tracks miss few, and what density they leave over is mostly scenery."""
    crowded_people: float
    """From this many on, all of that density counts."""
    density_alone: bool
    """For a network that was fitted to the camera: its density needs no help from tracks."""
    smoothing_s: float = 0.0
    """That density's total flickers more than the crowd changes, so it is averaged over about this long."""

    def __post_init__(self) -> None:
        self._total, self._time_s = 0.0, -np.inf

    def count(self, frame: Frame, sighting: Sighting, people: People) -> float:
        if frame.image is None or sighting.density is None or sighting.mask_logits is None:
            return float(len(people))
        if self.density_alone:
            return self._smoothed(frame.time_s, float(sighting.density.sum()))
        density = sighting.density * (cv2.dilate(sighting.mask_logits, np.ones((3, 3), np.uint8)) > _NEAR_A_BODY_LOGIT)
        if not (belief := np.interp(density.sum(), (self.sparse_people, self.crowded_people), (0, 1))):
            return float(len(people))
        heads_px = np.column_stack([people.boxes[:, 1] + HEAD_DROP * people.heights_px, people.centres_px[:, 0]])
        cells = (heads_px * density.shape / frame.image.shape[:2]).clip(0, np.subtract(density.shape, 1)).astype(int)
        # Place by place: a tracked person with too little density must not cancel an untracked one elsewhere.
        np.subtract.at(density, tuple(cells.T), 1)
        surplus = cv2.GaussianBlur(density, (0, 0), _BLUR_CELLS, borderType=cv2.BORDER_REFLECT)
        return float(len(people) + belief * surplus.clip(0).sum())

    def _smoothed(self, time_s: float, total: float) -> float:
        kept = np.exp((self._time_s - time_s) / self.smoothing_s) if self.smoothing_s else 0.0
        self._total, self._time_s = float(total + kept * (self._total - total)), time_s
        return self._total
