"""A run's headline figures, kept up as results arrive."""

import math
from dataclasses import dataclass, field

from crowdlab.records import Event, FrameResult, Table


@dataclass
class Summary:
    frames: int = 0
    counted_frames: int = 0
    start_s: float = 0.0
    """Above 0 for a later segment of a live source."""
    duration_s: float = 0.0
    mean_count: float = 0.0
    peak_count: float = 0.0
    tracks: int | None = None
    events: list[Event] = field(default_factory=list)
    """Those that have ended."""
    tables: dict[str, Table] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def has_count(self) -> bool:
        return self.counted_frames > 0

    @property
    def alerts(self) -> list[Event]:
        """Those about the crowd come first."""
        return sorted((event for event in self.events if not event.is_routine), key=lambda e: e.track_id is not None)

    def add(self, result: FrameResult, fps: float) -> None:
        self.frames += not result.frame.is_outage
        self.duration_s = result.frame.time_s + 1 / fps - self.start_s
        if not math.isnan(result.count):
            self.counted_frames += 1
            self.mean_count += (result.count - self.mean_count) / self.counted_frames
            self.peak_count = max(self.peak_count, result.count)
