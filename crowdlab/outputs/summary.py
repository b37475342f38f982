"""A run's headline figures, kept up as results arrive."""

from dataclasses import dataclass, field

from crowdlab.records import Event, FrameResult


@dataclass
class Summary:
    frames: int = 0
    duration_s: float = 0.0
    mean_count: float = 0.0
    peak_count: float = 0.0
    tracks: int = 0
    events: list[Event] = field(default_factory=list)

    def add(self, result: FrameResult, fps: float) -> None:
        self.frames += 1
        self.duration_s = result.frame.time_s + 1 / fps
        self.mean_count += (result.count - self.mean_count) / self.frames
        self.peak_count = max(self.peak_count, result.count)
