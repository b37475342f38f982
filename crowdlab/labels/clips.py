"""One video, or one folder of pictures, with its labels."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.labels.marks import FrameLabels
from crowdlab.records import Frame
from crowdlab.storage.pictures import read_picture
from crowdlab.video.frame_folder import FrameFolder, missing_rate, sequence_fps
from crowdlab.video.video_file import VideoFile

_NOMINAL_FPS = 1.0


@dataclass(eq=False)
class Clip:
    name: str
    path: Path
    pictures: list[Path]
    """In order of name. Empty for a video."""
    given_fps: float | None
    labels: dict[int, FrameLabels] = field(default_factory=dict)
    """By frame number, from 1. A frame that nobody labelled has no entry."""
    abnormal_s: list[tuple[float, float]] | None = None
    """Time ranges, outside which the clip is normal. None where nothing is known of anomalies."""
    _shapes: dict[int, tuple[int, ...]] = field(default_factory=dict)

    @cached_property
    def is_timed(self) -> bool:
        """Pictures without a frame rate are stills, which are analysed one by one."""
        return not self.pictures or bool(self.given_fps or sequence_fps(self.path))

    @cached_property
    def source(self) -> FrameFolder | VideoFile:
        if not self.pictures:
            return VideoFile(self.path, self.given_fps)
        return FrameFolder(self.path, self.given_fps if self.is_timed else _NOMINAL_FPS, pictures=self.pictures)

    @cached_property
    def length(self) -> int:
        """In frames. Only MP4 and its kin state theirs exactly."""
        if self.pictures or self.path.suffix.lower() in (".mp4", ".mov", ".m4v"):
            return self.source.expected_frames or 0
        return max(frame.number for frame in self.source)

    @cached_property
    def is_abnormal(self) -> np.ndarray:
        """For each frame, at the nominal rate."""
        flags = np.zeros(self.length, bool)
        for start_s, end_s in self.abnormal_s or ():
            flags[round(start_s * self.source.fps) : round(end_s * self.source.fps) + 1] = True
        return flags

    def check_timed(self) -> None:
        if not self.is_timed:
            raise missing_rate(self.name)

    def shape_at(self, number: int) -> tuple[int, ...]:
        """Height and width. It raises for a frame that is not there."""
        if not 1 <= number <= (len(self.pictures) or self.length):
            raise InputError(f"the frame is missing: {self.name} has {len(self.pictures) or self.length}.")
        if (key := number if self.pictures else 1) not in self._shapes:
            image = read_picture(self.pictures[key - 1]) if self.pictures else next(iter(self.source)).image
            if image is None:
                raise InputError(f"{self.pictures[key - 1]} is missing, or cannot be decoded.")
            self._shapes[key] = np.shape(image)[:2]
        return self._shapes[key]

    def frames(self, numbers: Collection[int]) -> Iterator[Frame]:
        """Those with these numbers, in order."""
        wanted, last = set(numbers), max(numbers, default=0)
        if isinstance(self.source, FrameFolder):
            yield from self.source.numbered(sorted(wanted))
            return
        for frame in self.source if wanted else ():
            if frame.number in wanted:
                yield frame
            if frame.number >= last:
                return

    def with_context(self, numbers: Collection[int], before_s: float, after_s: float = 0.0) -> set[int]:
        """These frame numbers, and those that a tracker should see around them."""
        before, after = (round(time_s * self.source.fps) if self.is_timed else 0 for time_s in (before_s, after_s))
        return {n for number in numbers for n in range(max(1, number - before), min(self.length, number + after) + 1)}


Part = dict[Clip, list[int]]
"""Some labelled frames of some clips."""
