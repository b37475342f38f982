"""Chooses the reader for a path."""

import os
from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.storage.pictures import PICTURE_SUFFIXES
from crowdlab.video.frame_folder import FrameFolder
from crowdlab.video.video_file import VideoFile


def open_source(location: str | Path, fps: float | None = None) -> FrameFolder | VideoFile:
    path = Path(location)
    if "://" in str(location):  # not echoed, since it may hold a password
        raise InputError("Streams are not supported; give a video file or a folder of frames.")
    if not os.path.exists(location):  # noqa: PTH110 (unlike Path.exists, it never raises)
        raise InputError(f"{location or 'The source'} does not exist.")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty.")
    if path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES:
        return FrameFolder(path, fps)
    return VideoFile(path, fps)
