"""What observers hand to descriptors."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from crowdlab.records import UNTRACKED, Frame, People

Recent = tuple[tuple[float, People], ...]
"""The times and tracked people of the latest views, this one last."""
_TRACK_MEMORY_S = 2.0


def remembering(recent: Recent, time_s: float, people: People) -> Recent:
    """The view before this one is kept however old it is."""
    return *(seen for seen in recent[:-1] if time_s - seen[0] <= _TRACK_MEMORY_S), *recent[-1:], (time_s, people)


@dataclass(frozen=True, kw_only=True)
class View:
    """What any descriptor may read, under the default method or the paper's. Each part is computed once, on demand."""

    frame: Frame
    recent: Recent
    find_moves_px: Callable[[], np.ndarray]
    """How far each pixel has come since the view before, in a shrunk picture."""

    @property
    def time_s(self) -> float:
        return self.frame.time_s

    @property
    def people(self) -> People:
        return self.recent[-1][1]

    @cached_property
    def tracks(self) -> dict[int, np.ndarray]:
        """By the id of each of `people`: rows of `time_s, x1, y1, x2, y2` for the last two seconds, oldest first."""
        rows = defaultdict(list)
        for time_s, people in self.recent:
            for person, box in zip(people.ids.tolist(), people.boxes.tolist(), strict=True):
                rows[person].append([time_s, *box])
        return {person: np.array(rows[person]) for person in self.people.ids.tolist() if person != UNTRACKED}

    @cached_property
    def flow(self) -> np.ndarray:
        """`(height, width, 2)`: each pixel's velocity since the view before, right and down, in pixels per second."""
        shape = np.asarray(self.frame.image).shape[:2] or (0, 0)
        if len(self.recent) < 2 or not any(shape):
            return np.zeros((*shape, 2), np.float32)
        moves_px, gap_s = self.find_moves_px(), self.time_s - self.recent[-2][0]
        return cv2.resize(moves_px * np.divide(shape, moves_px.shape[:2])[::-1].astype(np.float32), shape[::-1]) / gap_s


@dataclass(frozen=True)
class CrowdView(View):
    """What the default's descriptors read: each tracked person as a grid of particles, the same at any resolution."""

    on_body: np.ndarray
    """`(people, rows, columns)`: whether a particle lies on the silhouette."""
    intensity: np.ndarray
    """`(people, rows, columns)`, 0-255."""
    velocities: np.ndarray
    """`(people, rows, columns, 2)`, in body heights per second."""
    depth_gains: np.ndarray
    """Per person, what turns speed down the picture into speed over the ground."""
    mask_logits: np.ndarray | None = None

    @property
    def image(self) -> np.ndarray | None:
        return self.frame.image

    def over_ground(self, velocities: np.ndarray) -> np.ndarray:
        """One velocity per person, with foreshortening undone."""
        return velocities * np.column_stack([np.ones_like(self.depth_gains), self.depth_gains])

    @cached_property
    def body_velocities(self) -> np.ndarray:
        """Each silhouette's mean velocity, over the ground."""
        return self.over_ground(self.mean_over(self.velocities))

    def mean_over(self, values: np.ndarray, chosen: np.ndarray | None = None) -> np.ndarray:
        """Each person's mean of per-particle `values`, over the chosen particles or else the silhouette."""
        weights = (self.on_body if chosen is None else chosen) + 1e-6
        return np.einsum("prc,prc...->p...", weights / weights.sum(axis=(1, 2), keepdims=True), values)
