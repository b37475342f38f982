"""The paper's sections 3.4.3 and 3.4.4: Hungarian association, with templates to predict and to bridge."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from crowdlab.geometry.boxes import iou
from crowdlab.geometry.linking import associate
from crowdlab.geometry.sketch import Sketch, colour_of
from crowdlab.records import UNTRACKED, Frame, People
from crowdlab.tracking.templates import match_template

_SAME_PERSON_IOU = 0.2
_MAX_GAP_S = 1.0


@dataclass
class _Tracker:
    box: np.ndarray
    grey: np.ndarray | None
    """The picture that its template is cut from: the latest one in which it was placed."""
    time_s: float
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    id: int = UNTRACKED
    hits: int = 1
    misses: int = 0

    def move(self, box: np.ndarray, grey: np.ndarray | None, time_s: float) -> None:
        moved_px = (box - self.box).reshape(2, 2).mean(axis=0)
        self.velocity = moved_px / (box[3] - box[1]) / max(time_s - self.time_s, 1e-3)
        self.box, self.grey, self.time_s = box, grey, time_s


@dataclass
class TemplateTracker:
    min_score: float
    """For detectors that also offer weak candidates. The paper's are all sure."""
    distance_weight: float
    """Of the centre distance in the cost. IoU has the rest."""
    max_distance: float
    """Between a predicted and a detected centre, in body heights."""
    life_frames: int
    """An active tracker that no detection matches for more frames than this is removed."""
    trial_frames: int
    """A new tracker becomes active, and is reported, once it has been matched in this many frames in a row."""
    max_speed: float
    """How far a template is sought, in body heights per second."""
    min_correlation: float
    """A template that matches this well has been found."""

    def __post_init__(self) -> None:
        self._trackers: list[_Tracker] = []
        self._next_id = 1
        self._is_first = True
        self._shown = People.nobody()

    def update(self, frame: Frame, candidates: People) -> People:
        grey = None if frame.image is None else cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
        candidates = candidates[candidates.scores >= self.min_score]
        predicted = self._predicted(grey, frame.time_s)
        pairs = associate(predicted, candidates, distance_weight=self.distance_weight, max_distance=self.max_distance)
        matches = dict(zip(*(side.tolist() for side in pairs), strict=True))
        # A template that lands on a detected person has found someone else's double.
        is_alone = iou(predicted.boxes, candidates.boxes).max(axis=1, initial=0) < _SAME_PERSON_IOU
        for row, tracker in enumerate(self._trackers):
            tracker.hits, tracker.misses = (tracker.hits + 1, 0) if row in matches else (0, tracker.misses + 1)
            if row in matches:
                tracker.move(candidates.boxes[matches[row]], grey, frame.time_s)
            elif is_alone[row] and predicted.scores[row] >= self.min_correlation:
                tracker.move(predicted.boxes[row], grey, frame.time_s)

        self._trackers = [t for t in self._trackers if t.misses <= (0 if t.id == UNTRACKED else self.life_frames)]
        self._trackers += [_Tracker(box, grey, frame.time_s) for box in np.delete(candidates.boxes, pairs[1], axis=0)]
        for tracker in self._trackers:
            # Those in view from the start need no trial, or a single picture would show nobody.
            if tracker.id == UNTRACKED and (tracker.hits >= self.trial_frames or self._is_first):
                tracker.id, self._next_id = self._next_id, self._next_id + 1
        self._is_first = False
        shown = [t for t in self._trackers if t.id != UNTRACKED and t.time_s == frame.time_s]
        boxes, velocities = np.reshape([t.box for t in shown], (-1, 4)), [t.velocity for t in shown]
        self._shown = People(
            boxes, np.ones(len(shown)), np.array([t.id for t in shown]), np.reshape(velocities, (-1, 2))
        )
        return self._shown

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Figure 12: each person's rectangle, with their id at its bottom right."""
        sketch = Sketch(image, brightness=0.8)
        for box, track_id in zip(self._shown.boxes, self._shown.ids.tolist(), strict=True):
            sketch.box(box, colour_of(track_id))
            sketch.text(str(track_id), box[2:], colour_of(track_id))
        return {"tracking": sketch.image}

    def _predicted(self, grey: np.ndarray | None, time_s: float) -> People:
        """Each tracker where its template is found, else where it was. Scores are the correlations."""
        boxes, correlations = np.reshape([t.box for t in self._trackers], (-1, 4)), np.zeros(len(self._trackers))
        for row, tracker in enumerate(self._trackers):
            if grey is not None and tracker.grey is not None:
                reach = self.max_speed * min(time_s - tracker.time_s, _MAX_GAP_S)
                box, correlations[row] = match_template(earlier=tracker.grey, later=grey, box=tracker.box, reach=reach)
                if correlations[row] >= self.min_correlation:
                    boxes[row] = box
        return People(boxes, correlations)
