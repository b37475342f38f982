"""Weighs a teacher's boxes against the small network's, its tracks, and the camera's fixed background."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry import particles
from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import HEAD_DROP, iou, points_in
from crowdlab.geometry.perspective import heights_by_row
from crowdlab.geometry.resizing import shrunk
from crowdlab.labels.marks import FrameLabels, Mark
from crowdlab.records import Frame, People

_SAY = {"teacher": 0.6, "tracks": 0.2, "network": 1.0, "magnified": 1.0}
"""Belief in a person is the sum of the witnesses' scores, each times its say. The network's scores run low."""
_PERSON_BELIEF, _DOUBT_BELIEF = 0.48, 0.25
_STILL_DOUBT_BELIEF = 0.58
_MIN_SCORE, _EXAMPLE_SCORE = 0.15, 0.95
_MAX_AREA_PX = 500_000
_CHANGE_LEVELS = 20
_MOVING_SHARE = 0.2
"""Of the upper body that differs from the background."""
_SAME_HEAD, _SAME_IOU = 0.22, 0.5
"""Two witnesses mean one person if the heads are this near, in body heights, or the boxes overlap this much."""
_TWIN_HEAD = 0.1
"""Nobody else's head is this near."""
_HEIGHT_RANGE = (0.55, 1.6)
"""Times the usual height in that row."""
_MIN_EXAMPLES = 20


@dataclass(frozen=True)
class Evidence:
    """Of one frame."""

    shape: tuple[int, ...]
    picture: np.ndarray
    """Reduced, since every frame's is kept."""
    witnesses: dict[str, People]
    """Whom each of those in `_SAY` found."""

    @classmethod
    def of(cls, frame: Frame, witnesses: dict[str, People]) -> "Evidence":
        image = np.asarray(frame.image)
        return cls(image.shape[:2], shrunk(image, _MAX_AREA_PX), witnesses)


def refined(evidence: list[Evidence]) -> list[FrameLabels]:
    """Whatever stays in doubt gets an ignored box, so that it is taught neither as a person nor as background."""
    pictures = [cv2.resize(seen.picture, evidence[0].picture.shape[1::-1]) for seen in evidence]
    background = np.median(pictures[:: 1 + len(pictures) // 64], axis=0).astype(np.uint8)
    examples = np.concatenate([_whole_people(seen.witnesses["teacher"]) for seen in evidence])
    labels = []
    for seen, picture in zip(evidence, pictures, strict=True):
        found = _pooled(seen.witnesses, examples)
        upper_bodies = particles.sample(_changed(picture, background), found.boxes, seen.shape)[:, :14, 1:-1]
        moves = upper_bodies.mean(axis=(1, 2)) > _MOVING_SHARE
        is_person = moves & (found.scores > _PERSON_BELIEF)
        # What never moves is a poster or a dummy, or else someone who sat through most of the footage.
        is_doubtful = ~is_person & (found.scores > np.where(moves, _DOUBT_BELIEF, _STILL_DOUBT_BELIEF))
        marks = [Mark(Path(), box) for box in found.boxes[is_person]]
        labels.append(FrameLabels(marks, list(found.boxes[is_doubtful]), is_counted=True))
    return labels


def _whole_people(people: People) -> np.ndarray:
    is_slender = people.heights_px > 2 * (people.boxes[:, 2] - people.boxes[:, 0])
    return people.boxes[(people.scores > _EXAMPLE_SCORE) & is_slender]


def _changed(picture: np.ndarray, background: np.ndarray) -> np.ndarray:
    gain = np.median(background) / max(1.0, np.median(picture))  # the light may have changed
    return (np.abs(cv2.blur(picture * gain - background, (3, 3))).max(axis=2) > _CHANGE_LEVELS).astype(np.float32)


def _pooled(witnesses: dict[str, People], examples: np.ndarray) -> People:
    """One row for each person whom any witness found, with the belief as its score and the mean of their boxes."""
    boxes, beliefs, voices = np.zeros((0, 4)), np.zeros(0), np.zeros(0)
    for name, people in witnesses.items():
        people, usual_px = _plausible(people, examples, may_be_short=name == "teacher")
        rows, columns = assign(_remoteness(boxes, people.boxes, _SAME_HEAD * usual_px), 1.0)
        beliefs[rows] += _SAY[name] * people.scores[columns]
        voices[rows] += 1
        boxes[rows] += (people.boxes[columns] - boxes[rows]) / voices[rows, None]
        for new in np.delete(np.arange(len(people)), columns):
            if (_remoteness(boxes, people.boxes[[new]], _TWIN_HEAD * usual_px[[new]]) > 1).all():
                boxes, voices = np.vstack([boxes, people.boxes[new]]), np.r_[voices, 1]
                beliefs = np.r_[beliefs, _SAY[name] * people.scores[new]]
    return People(boxes, beliefs)


def _plausible(people: People, examples: np.ndarray, *, may_be_short: bool) -> tuple[People, np.ndarray]:
    """Surest first, with the usual height in each one's row. A teacher boxes only what shows of a person."""
    people = people[np.argsort(-people.scores)]
    if len(examples) >= _MIN_EXAMPLES:
        usual_px = heights_by_row(examples[:, 1], examples[:, 3] - examples[:, 1], people.boxes[:, 1])
    else:  # a wide box shows only the top of a person
        usual_px = np.maximum(people.heights_px, 1.5 * (people.boxes[:, 2] - people.boxes[:, 0]))
    ratios = people.heights_px / usual_px
    fits = (ratios < _HEIGHT_RANGE[1]) & (may_be_short | (ratios > _HEIGHT_RANGE[0]))
    is_kept = (fits & (people.scores > _MIN_SCORE)) | (people.scores > _EXAMPLE_SCORE)
    return people[is_kept], usual_px[is_kept]


def _remoteness(boxes: np.ndarray, others: np.ndarray, reaches_px: np.ndarray) -> np.ndarray:
    """Under 1 where a box (row) and another (column) may be one person."""
    distances_px = cdist(points_in(boxes, HEAD_DROP), points_in(others, HEAD_DROP))
    return np.minimum(distances_px / reaches_px, (1 - iou(boxes, others)) / (1 - _SAME_IOU))
