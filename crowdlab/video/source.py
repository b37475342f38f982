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


def first_frame(source: Source) -> Frame:
    """A stream can be read only once, so it keeps its own."""
    return getattr(source, "first_frame", None) or next(iter(source), Frame(1, 0.0, None))


def check_size(name: object, width_px: int, height_px: int) -> None:
    if max(width_px, height_px) > MAX_SIDE_PX:
        raise InputError(
            f"{name} is {width_px}x{height_px}, and the limit is {MAX_SIDE_PX:,} pixels a side; scale it down."
        )


class Clock:
    """Frames without pictures, for detections that come without their video."""

    def __init__(self, name: str, frames: int, fps: float) -> None:
        self.name, self.fps, self._frames = name, fps, frames
        self.path: Path | None = None
        self.expected_frames: int | None = frames
        self.problems: list[str] = []

    def __iter__(self) -> Iterator[Frame]:
        return (Frame(index + 1, index / self.fps, None) for index in range(self._frames))
