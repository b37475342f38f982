"""What every source of frames offers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from crowdlab.errors import InputError
from crowdlab.records import Frame

MAX_SIDE_PX = 16_384


@runtime_checkable
class Source(Protocol):
    name: str
    path: Path | None
    fps: float
    """The nominal rate. Each frame carries its own time."""
    expected_frames: int | None
    problems: list[str]
    """Damage met so far, in words."""

    def __iter__(self) -> Iterator[Frame]: ...


def check_size(path: Path, width_px: int, height_px: int) -> None:
    if max(width_px, height_px) > MAX_SIDE_PX:
        raise InputError(f"{path} is {width_px}x{height_px}, and the limit is {MAX_SIDE_PX:,} pixels a side.")


class Clock:
    """Frames without pictures, for detections that come without their video."""

    def __init__(self, name: str, frames: int, fps: float) -> None:
        self.name, self.fps, self._frames = name, fps, frames
        self.path: Path | None = None
        self.expected_frames: int | None = frames
        self.problems: list[str] = []

    def __iter__(self) -> Iterator[Frame]:
        return (Frame(index + 1, index / self.fps, None) for index in range(self._frames))
