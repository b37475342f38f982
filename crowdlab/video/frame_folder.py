"""Folders of numbered pictures, and single pictures."""

import configparser
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.video.source import check_size

log = logging.getLogger(__name__)

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


class FrameFolder:
    def __init__(self, path: Path, fps: float | None = None, *, by_name: bool = False) -> None:
        """`path` is a folder of pictures, a MOTChallenge sequence, or one picture.

        With `by_name`, a picture's name is its number, and a missing one is a lost frame rather than a shift.
        """
        self.name = path.resolve().name
        self.path: Path | None = path
        self.problems: list[str] = []
        folder = path / "img1" if (path / "img1").is_dir() else path
        self._paths = sorted(filter(_is_picture, folder.iterdir()), key=_natural_order) if path.is_dir() else [path]
        if by_name:
            named = {int(path.stem): path for path in self._paths if re.fullmatch(r"\d{1,6}", path.stem)}
            self._paths = [named.get(number, folder / "missing") for number in range(1, max(named, default=0) + 1)]
        if not self._paths:
            raise InputError(f"{path} holds no pictures; give a folder of frames, or video files by name.")
        rate = fps or _sequence_fps(folder) or (1.0 if len(self._paths) == 1 else None)
        if not rate:
            raise InputError(f"{path} is a folder of frames, which has no frame rate; give it, as in fps=25.")
        self.fps = rate
        self.expected_frames: int | None = len(self._paths)
        if next(iter(self), None) is None:
            raise InputError(f"{path} holds no picture that can be decoded.")

    def __iter__(self) -> Iterator[Frame]:
        return self.between(1, len(self._paths))

    def between(self, first: int, last: int) -> Iterator[Frame]:
        """The frames with these numbers and those between. No others are decoded."""
        self.problems = []
        sizes: set[tuple[int, ...]] = set()
        for index, path in enumerate(self._paths[first - 1 : last], first - 1):
            if (image := read_picture(path)) is None:
                self.problems.append(f"frame {index + 1} ({path.name}) could not be decoded")
                continue
            check_size(path, image.shape[1], image.shape[0])
            if len(sizes) == 1 and image.shape not in sizes:
                log.warning("Pictures change size at %s. Each keeps its own pixels, so tracks break there.", path)
            sizes.add(image.shape)
            yield Frame(index + 1, index / self.fps, image)


def read_picture(path: Path) -> np.ndarray | None:
    try:
        # Not imread, which cannot open non-ASCII paths on Windows.
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except (OSError, cv2.error):
        return None


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")


def _natural_order(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", path.stem.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _sequence_fps(folder: Path) -> float | None:
    """The rate in a MOTChallenge `seqinfo.ini`, which lies beside `img1`."""
    path = (folder.resolve().parent if folder.resolve().name == "img1" else folder) / "seqinfo.ini"
    info = configparser.ConfigParser()
    try:
        info.read(path, encoding="utf-8-sig")
        rate = info.getfloat("Sequence", "frameRate", fallback=0.0)
    except (configparser.Error, ValueError) as error:
        raise InputError(f"{path} gives no readable frameRate; give the rate, as in fps=25.") from error
    return rate if rate > 0 else None
