"""Another detector's results, in place of the network."""

from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.records import UNTRACKED, Frame, People, Sighting
from crowdlab.storage import mot_rows

_BELIEVED = 0.6
"""A score that can start a track."""


class GivenDetections:
    finds_masks = False

    def __init__(self, path: str | Path) -> None:
        table = mot_rows.read_table(Path(path))
        if not len(table):
            raise InputError(f"{path} holds no MOT rows (frame, id, left, top, width, height, score).")
        table[:, 1] = UNTRACKED
        scores = table[:, 6]
        if scores.min() < 0 or not _BELIEVED <= scores.max() <= 1:  # not probabilities, so they only rank
            table[:, 6] = _BELIEVED + (1 - _BELIEVED) * np.searchsorted(np.sort(scores), scores, "right") / len(scores)
        self._people = mot_rows.by_frame(table)
        self.last_frame = max(self._people)

    def detect(self, frame: Frame) -> Sighting:
        return Sighting(self._people.get(frame.number, People.nobody()))
