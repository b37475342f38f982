"""A clip whose frames are known to be normal or abnormal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from crowdlab.records import Frame
from crowdlab.scene import Scene
from crowdlab.video.source import Source

NORMAL, ABNORMAL, UNLABELLED = 0, 1, -1
TWO_CLASSES = ("normal", "abnormal")


@dataclass(frozen=True)
class LabelledClip:
    name: str
    place: str
    """Clips of one place are held out together."""
    source: Source
    labels: np.ndarray
    labels_per_s: float
    scene: Scene = field(default_factory=Scene)
    min_gap_s: float = 0.0
    """Frames closer than this are skipped."""
    first_frame: int | None = None
    """For a clip that is one stretch of its source, with a label per frame: the source's number of the first."""
    reframe: Callable[[np.ndarray], np.ndarray] | None = None
    may_lose: tuple[int, ...] = ()
    """The numbers of frames that are known to be damaged in the publisher's archive."""

    def frames(self) -> Iterator[Frame]:
        last_s = -np.inf
        for frame in self.source if self.first_frame is None else self._stretch(self.first_frame):
            if frame.time_s - last_s >= self.min_gap_s:
                last_s = frame.time_s
                yield Frame(frame.number, last_s, self.reframe(np.asarray(frame.image))) if self.reframe else frame

    def unexpected(self, problems: list[str]) -> list[str]:
        return [p for p in problems if not p.startswith(tuple(f"frame {number} " for number in self.may_lose))]

    def numbers_at(self, times_s: np.ndarray) -> np.ndarray:
        """The numbers, from 1, that the labels give to the frames at these times."""
        return np.round(times_s * self.labels_per_s).astype(int) + 1

    def labels_at(self, times_s: np.ndarray) -> np.ndarray:
        return self.labels[self.numbers_at(times_s).clip(max=len(self.labels)) - 1]

    @property
    def length_s(self) -> float:
        return len(self.labels) / self.labels_per_s

    @property
    def normal_s(self) -> float:
        return np.sum(self.labels == NORMAL) / self.labels_per_s

    @property
    def onset_s(self) -> float | None:
        return float(np.argmax(self.labels == ABNORMAL) / self.labels_per_s) if ABNORMAL in self.labels else None

    def _stretch(self, first: int) -> Iterator[Frame]:
        for frame in self.source:
            if (index := frame.number - first) >= len(self.labels):
                return
            if index >= 0:
                yield Frame(index + 1, index / self.labels_per_s, frame.image)


@dataclass(frozen=True)
class ClipSet:
    clips: list[LabelledClip]
    classes: tuple[str, ...] = TWO_CLASSES
    """The names of the labels from 0."""
    other_labels: dict[str, list[np.ndarray]] = field(default_factory=dict)
    """Rival labellings by name, with an array for each clip."""
    normal_clips: list[LabelledClip] = field(default_factory=list)
    """The training split, where a set has one with no anomalies."""
