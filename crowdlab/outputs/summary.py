"""A run's headline figures, kept up as results arrive."""

import math
from dataclasses import dataclass, field

from crowdlab.records import Event, FrameResult, Table


@dataclass
class Summary:
    frames: int = 0
    duration_s: float = 0.0
    mean_count: float = 0.0
    peak_count: float = 0.0
    tracks: int | None = None
    events: list[Event] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)

    @property
    def has_count(self) -> bool:
        return not math.isnan(self.mean_count)

    @property
    def alerts(self) -> list[Event]:
        """Those about the crowd come first."""
        return sorted((event for event in self.events if not event.is_routine), key=lambda e: e.track_id is not None)

    def add(self, result: FrameResult, fps: float) -> None:
        self.frames += 1
        self.duration_s = result.frame.time_s + 1 / fps
        self.mean_count += (result.count - self.mean_count) / self.frames
        self.peak_count = max(self.peak_count, result.count)
