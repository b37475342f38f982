"""A clip whose frames are known to be normal or abnormal."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from crowdlab.records import Frame
from crowdlab.scene import Scene
from crowdlab.video.source import Source

NORMAL, ABNORMAL, UNLABELLED = 0, 1, -1


@dataclass(frozen=True)
class LabelledClip:
    name: str
    place: str
    """Clips of one place share a camera, and are held out together."""
    source: Source
    labels: np.ndarray
    labels_per_s: float
    scene: Scene = field(default_factory=Scene)
    min_gap_s: float = 0.0
    """Frames closer than this are skipped."""

    def frames(self) -> Iterator[Frame]:
        last_s = -np.inf
        for frame in self.source:
            if frame.time_s - last_s >= self.min_gap_s:
                last_s = frame.time_s
                yield frame

    def labels_at(self, times_s: np.ndarray) -> np.ndarray:
        return self.labels[np.round(times_s * self.labels_per_s).astype(int).clip(max=len(self.labels) - 1)]

    @property
    def onset_s(self) -> float | None:
        return float(np.argmax(self.labels == ABNORMAL) / self.labels_per_s) if ABNORMAL in self.labels else None
