"""MOTChallenge sequences."""

import configparser
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from crowdlab.benchmarks.files import find
from crowdlab.errors import InputError
from crowdlab.geometry.boxes import from_corner_and_size, iou
from crowdlab.records import People
from crowdlab.storage import mot_rows

_COLUMNS_WITH_CLASSES = 9
"""From MOT16 on. MOT15 has ten, and no classes."""
_PEDESTRIAN = 1
_DISTRACTORS = (2, 7, 8, 12)
"""Riders, still people, figures such as mannequins, and reflections."""


@dataclass(frozen=True)
class Sequence:
    folder: Path
    fps: float
    frames: int
    labels: np.ndarray
    """Rows of `frame, id, x1, y1, x2, y2, is scored, class`."""

    @property
    def truth(self) -> mot_rows.PeopleByFrame:
        return mot_rows.by_frame(self.labels[(self.labels[:, 6] != 0) & (self.labels[:, 7] == _PEDESTRIAN)])

    def without_distractors(self, tracks: mot_rows.PeopleByFrame) -> mot_rows.PeopleByFrame:
        """As the benchmark does: a track on a distractor is neither right nor wrong."""
        kept = dict(tracks)
        for rows in mot_rows.group_rows(self.labels, 0):
            people = tracks.get(int(rows[0, 0]), People.nobody())
            overlap = iou(rows[:, 2:6], people.boxes)
            labelled, found = linear_sum_assignment(overlap * (overlap >= 0.5), maximize=True)
            excused = found[(overlap[labelled, found] >= 0.5) & np.isin(rows[labelled, 7], _DISTRACTORS)]
            kept[int(rows[0, 0])] = people[np.delete(np.arange(len(people)), excused)]
        return kept


def load(folder: Path, sequences: list[str]) -> list[Sequence]:
    return [read_sequence(find(folder, f"{name}/gt/gt.txt").parents[1]) for name in sequences]


def read_sequence(folder: Path) -> Sequence:
    info = configparser.ConfigParser()
    try:
        info.read(folder / "seqinfo.ini", encoding="utf-8-sig")
        fps, frames = info.getfloat("Sequence", "frameRate"), info.getint("Sequence", "seqLength")
        table = np.loadtxt(folder / "gt/gt.txt", delimiter=",", ndmin=2, encoding="utf-8-sig")
    except (configparser.Error, ValueError) as error:
        raise InputError(f"{folder} needs seqinfo.ini and gt/gt.txt as MOTChallenge writes them: {error}") from error
    classes = table[:, 7] if table.shape[1] == _COLUMNS_WITH_CLASSES else np.full(len(table), _PEDESTRIAN)
    return Sequence(
        folder,
        fps,
        frames,
        np.column_stack([table[:, :2], from_corner_and_size(table[:, 2:6]) - 1, table[:, 6], classes]),
    )
