"""Weizmann's silhouettes of nine people doing ten actions (Gorelick, Blank, Shechtman, Irani and Basri 2007)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from crowdlab.benchmarks.files import MissingDataError, find, read_mat
from crowdlab.records import Frame

_GROUND_GREY, _BODY_GREY = 170, 40


@dataclass(frozen=True)
class Performance:
    name: str
    person: str
    action: str
    masks: np.ndarray
    """`(frames, rows, columns)`."""
    fps: float

    def frames(self) -> Iterator[Frame]:
        """A dark figure on a light ground."""
        for index, mask in enumerate(self.masks):
            grey = np.where(mask, np.uint8(_BODY_GREY), np.uint8(_GROUND_GREY))
            yield Frame(index + 1, index / self.fps, cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))


def load(folder: Path, fps: float) -> list[Performance]:
    if not isinstance(sequences := read_mat(find(folder, "*masks.mat")).get("original_masks"), dict):
        raise MissingDataError(folder, "original_masks in its classification_masks.mat")
    performances = []
    for name, masks in sequences.items():
        # One person ran, skipped and walked twice, as in lena_run2. The two waves are different actions.
        person, _, action = re.sub(r"(?<!wave)\d$", "", name).partition("_")
        performances.append(Performance(name, person, action, np.moveaxis(masks > 0, 2, 0).copy(), fps))
    return performances
