"""What the labels of one frame say, whichever files they came from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import iou, paint_box, points_in
from crowdlab.records import UNTRACKED, People

Outline = Callable[[tuple[int, ...]], np.ndarray]
"""Paints a Boolean mask of `(height, width)`. Masks are large, so they are painted only when they are needed."""

OTHER, PERSON, IGNORE = 0, 1, 2
ROLES = {"other": OTHER, "person": PERSON, "ignore": IGNORE}


@dataclass(frozen=True)
class Mark:
    """One person."""

    file: Path
    box: np.ndarray
    """`x1, y1, x2, y2`. A point is a box of no size."""
    outline: Outline | None = None
    track_id: int = UNTRACKED

    @property
    def is_point(self) -> bool:
        return bool(self.box[1] == self.box[3])


@dataclass
class FrameLabels:
    marks: list[Mark] = field(default_factory=list)
    ignored: list[np.ndarray] = field(default_factory=list)
    """Boxes in which people may be unlabelled."""
    roles: Callable[[], np.ndarray] | None = None
    """Reads a mask file, as a role for each pixel."""
    is_counted: bool = False
    """Whether every person has a mark. A mask file alone does not tell people apart."""

    def distinct_marks(self, drop: float) -> list[Mark]:
        """Someone who is marked in two files, or by a box and a point, is one person.

        `drop` leads from the top of a person to their point, in body heights.
        """

        def origin(mark: Mark) -> tuple[bool, Path]:
            return mark.is_point, mark.file

        kept: list[Mark] = []
        for _, group in groupby(sorted(self.marks, key=origin), origin):
            marks = list(group)
            likeness = alikeness(as_people(marks), as_people(kept), drop)
            twins = dict(zip(*assign(1 - likeness, 0.5), strict=True))
            for new, old in twins.items():
                outline, track_id = (
                    kept[old].outline or marks[new].outline,
                    max(kept[old].track_id, marks[new].track_id),
                )
                kept[old] = replace(kept[old], outline=outline, track_id=track_id)
            kept += [mark for index, mark in enumerate(marks) if index not in twins]
        return kept

    def pixel_roles(self, shape: tuple[int, ...]) -> np.ndarray | None:
        """None unless the outline of every person is known."""
        if not self.roles and not (self.marks and all(mark.outline for mark in self.marks)):
            return None
        roles = self.roles() if self.roles else np.zeros(shape[:2], np.uint8)
        for box in self.ignored:
            paint_box(roles, box, IGNORE)
        for mark in self.marks:
            if mark.outline:
                roles[mark.outline(shape[:2])] = PERSON
        return roles


def as_people(marks: list[Mark]) -> People:
    boxes = np.reshape([mark.box for mark in marks], (-1, 4))
    return People(boxes, np.ones(len(marks)), np.array([mark.track_id for mark in marks]))


def alikeness(labelled: People, others: People, drop: float) -> np.ndarray:
    """From 0 to 1, and over a half for a match: IoU for a labelled box, and `1 - distance / height` for a point."""
    distances_px = cdist(labelled.centres_px, points_in(others.boxes, drop))
    nearness = (1 - distances_px / others.heights_px.clip(8)).clip(0)
    return np.where(labelled.heights_px[:, None] == 0, nearness, iou(labelled.boxes, others.boxes))
