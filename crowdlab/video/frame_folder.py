"""Folders of numbered pictures, and single pictures."""

import configparser
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.storage.pictures import PICTURE_SUFFIXES, read_picture, stated_size_px
from crowdlab.video.source import check_size

log = logging.getLogger(__name__)


class FrameFolder:
    def __init__(
        self, path: Path, fps: float | None = None, *, by_name: bool = False, pictures: Sequence[Path] = ()
    ) -> None:
        """`path` is a folder of pictures, a MOTChallenge sequence, or one picture. `pictures` picks some under it.

        With `by_name`, a picture's name is its number, and a missing one is a lost frame rather than a shift.
        """
        self.name = path.resolve().name
        self.path: Path | None = path
        self.problems: list[str] = []
        folder = path / "img1" if (path / "img1").is_dir() else path
        self._is_footage = not pictures
        if not pictures and path.is_dir():
            pictures = sorted(filter(_is_picture, folder.iterdir()), key=natural_order)
        self.files = pictures if path.is_dir() else [path]
        if by_name:
            named = {int(path.stem): path for path in self.files if re.fullmatch(r"\d{1,6}", path.stem)}
            self.files = [named.get(number, folder / "missing") for number in range(1, max(named, default=0) + 1)]
        if not self.files:
            raise InputError(f"{path} holds no pictures; give a folder of frames, or video files by name.")
        rate = fps or sequence_fps(folder) or (1.0 if len(self.files) == 1 else None)
        if not rate:
            raise missing_rate(path)
        self.fps = rate
        self.expected_frames: int | None = len(self.files)
        if next(iter(self), None) is None:
            raise InputError(f"{path} holds no picture that can be decoded; copy it from its source again.")

    def __iter__(self) -> Iterator[Frame]:
        return self.numbered(range(1, len(self.files) + 1))

    def nearby(self, numbers: list[int]) -> Iterator[Frame]:
        return self.numbered(numbers)

    def numbered(self, numbers: Iterable[int]) -> Iterator[Frame]:
        """The frames with these numbers. No others are decoded."""
        self.problems = []
        sizes: set[tuple[int, ...]] = set()
        for number in numbers:
            path = self.files[number - 1]
            check_size(path, *stated_size_px(path) or (0, 0))
            if (image := read_picture(path)) is None:
                self.problems.append(f"frame {number} ({path.name}) could not be decoded")
                continue
            if len(sizes) == 1 and self._is_footage and image.shape not in sizes:
                log.warning("Pictures change size at %s. Each keeps its own pixels, so tracks break there.", path)
            sizes.add(image.shape)
            yield Frame(number, (number - 1) / self.fps, image)


def missing_rate(folder: Path | str) -> InputError:
    return InputError(f"{folder} is a folder of frames, which has no frame rate; give it, as in fps=25.")


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".") and path.is_file()


def natural_order(name: Path | str) -> list[str | int]:
    parts = re.split(r"(\d+)", (name.stem if isinstance(name, Path) else name).lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def sequence_fps(folder: Path) -> float | None:
    """The rate in a MOTChallenge `seqinfo.ini`, which lies beside `img1`."""
    path = (folder.resolve().parent if folder.resolve().name == "img1" else folder) / "seqinfo.ini"
    info = configparser.ConfigParser(interpolation=None)
    try:
        info.read(path, encoding="utf-8-sig")
        rate = max((info.getfloat(name, "frameRate", fallback=0.0) for name in info.sections()), default=0.0)
    except (configparser.Error, ValueError) as error:
        raise InputError(f"{path} gives no readable frameRate; give the rate, as in fps=25.") from error
    return rate if 0 < rate < float("inf") else None
