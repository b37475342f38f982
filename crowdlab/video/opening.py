"""Chooses the reader for a path or an address."""

import os
import re
from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.storage.pictures import PICTURE_SUFFIXES
from crowdlab.video.feeds import NetworkFeed, NotLiveError, WebcamFeed
from crowdlab.video.frame_folder import FrameFolder, natural_order
from crowdlab.video.live_stream import LiveStream
from crowdlab.video.receiver import Feed
from crowdlab.video.video_file import VideoFile

VIDEO_SUFFIXES = {
    *(".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".m2ts", ".m4v", ".mkv", ".mov"),
    *(".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".webm", ".wmv"),
}
_ADDRESS = re.compile(r"[^/\\]*://|(rtsps?|https?)\b.*[:;]|(?!\w:[/\\])[^/\\]*:(.*@|\d+/)|.*\?.*=|[\d.]{7,}/", re.I)
"""A mistyped one too, which must not be echoed as a missing file."""
_WEBCAM = re.compile(r"(?:webcam:|/dev/video)?(\d{1,3})")


def feed_at(location: str | Path) -> Feed | None:
    """None for a file or a folder. `env:NAME` is the address in that variable. Nothing is connected to yet."""
    if os.path.isfile(location) or os.path.isdir(location):  # noqa: PTH112, PTH113 (unlike Path's, they never raise)
        return None
    if (text := str(location)).startswith("env:") and re.fullmatch(r"\w+", text[4:]):
        if not (address := os.environ.get(text[4:], "").strip()):
            raise InputError(f"The environment variable {text[4:]} is not set; set it to the stream's address.")
        return NetworkFeed(address)
    if webcam := _WEBCAM.fullmatch(text):
        return WebcamFeed(int(webcam[1]))
    return NetworkFeed(text) if _ADDRESS.match(text) else None


def videos_in(location: str) -> list[str]:
    """Those directly in a folder, unless it has more pictures than videos, which makes it a folder of frames."""
    if not os.path.isdir(location) or Path(location, "img1").is_dir():  # noqa: PTH112
        return []
    files = sorted(Path(location).glob("[!.]*"), key=natural_order)
    videos, pictures = ([f for f in files if f.suffix.lower() in kind] for kind in (VIDEO_SUFFIXES, PICTURE_SUFFIXES))
    return list(map(str, videos)) if len(videos) >= len(pictures) else []


def open_feed(feed: Feed, fps: float | None, **live: float) -> LiveStream | VideoFile:
    try:
        return LiveStream(feed, **live)
    except NotLiveError:
        assert isinstance(feed, NetworkFeed)
        return VideoFile(feed, fps)


def open_source(location: str | Path, fps: float | None = None) -> FrameFolder | VideoFile:
    path = Path(location)
    if feed := feed_at(location):
        raise InputError(f"{feed.name} is live, which only `run` takes; give a recording of it.")
    if not os.path.exists(location):  # noqa: PTH110 (unlike Path.exists, it never raises)
        raise InputError(f"{location or 'The source'} does not exist; check the path, and quote it if it has spaces.")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device, and a source is read more than once; save it as a file.")
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"{path} is empty; copy it from its source again.")
    if path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES:
        return FrameFolder(path, fps)
    return VideoFile(path, fps)
