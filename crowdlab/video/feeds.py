"""One connection to a network stream or a webcam. No message here holds an address, which may hold a password."""

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial

import av
import cv2
import numpy as np
from av.container import InputContainer

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.video.decoding import Framing, is_untimed, picture_stream

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,crypto,rtp,udp",  # so a server's playlist cannot name a local file
    "rtsp_transport": "tcp",  # UDP loses packets, and firewalls stop it
    "analyzeduration": "1000000",
}
_OPENING_S, _SILENCE_S = 15.0, 15.0


class FeedError(Exception):
    """Says why a connection could not be made, or broke."""


class NotLiveError(Exception):
    """The address is that of a recording, which has an end and can wait for its reader."""


@dataclass(frozen=True)
class Shot:
    stamp_s: float | None
    """By the sender's clock."""
    develop: Callable[[int, float], Frame] | None
    """Takes a number and a time. It is left until then, since the shot may be dropped. None if it is damaged."""
    comes_in_bursts: bool = False


Shots = Generator[Shot, None, None]


def shown_name(url: str) -> str:
    """The scheme, host and port alone. Some cameras take their password in the path or the query."""
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in _SCHEMES:
        raise InputError(f"A stream's address must begin with one of {', '.join(f'{s}://' for s in _SCHEMES)}.")
    authority, after = re.findall(r"([^/?#]*)(.*)", rest, re.DOTALL)[0]
    host = authority.rpartition("@")[2]
    if not re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:\d{1,5})?", host) or "@" in after:
        raise InputError(
            "A stream's address looks like rtsp://user:password@host:554/path. "
            "Write / ? # in a password as %2F %3F %23, and @ after the host as %40."
        )
    return f"{scheme.lower()}://{host}"


class NetworkFeed:
    def __init__(self, url: str) -> None:
        self.name, self.fps = shown_name(url), 0.0
        scheme, separator, rest = url.partition("://")
        self._url = scheme.lower() + separator + rest
        self._framing: Framing | None = None

    def open(self) -> InputContainer:
        return av.open(self._url, options=_OPTIONS, timeout=(_OPENING_S, _SILENCE_S))

    def shots(self) -> Shots:
        """Connects anew."""
        try:
            with self.open() as container:
                if not self._framing and _is_recording(container):
                    raise NotLiveError
                stream = picture_stream(container, self.name)
                self.fps = 0.0 if is_untimed(container) else float(stream.average_rate or stream.guessed_rate or 0)
                in_bursts = container.format.name == "hls"
                for packet in container.demux(stream):
                    try:
                        pictures: list[av.VideoFrame | None] = [*stream.decode(packet)]
                    except av.InvalidDataError:
                        pictures = [None]
                    for picture in pictures:
                        if picture is None or picture.is_corrupt:
                            yield Shot(None, None)
                            continue
                        self._framing = self._framing or Framing(picture, stream)
                        stamp_s = None if is_untimed(container) else picture.time
                        yield Shot(stamp_s, partial(self._framing.frame, picture=picture), in_bursts)
        except av.FFmpegError as error:
            raise FeedError("it does not answer" if isinstance(error, av.ExitError) else error.strerror) from None


def _is_recording(container: InputContainer) -> bool:
    if container.format.name in ("hls", "rtsp"):
        return bool(container.duration)
    return bool(container.size) and container.format.name != "mpjpeg"  # some cameras state a size all the same


class WebcamFeed:
    """Through OpenCV, since PyAV's wheels cannot open cameras."""

    def __init__(self, index: int) -> None:
        self.name, self.fps, self._index = f"webcam:{index}", 0.0, index

    def shots(self) -> Shots:
        capture = cv2.VideoCapture(self._index)
        try:
            self.fps = max(0.0, capture.get(cv2.CAP_PROP_FPS))
            while (read := capture.read())[0]:
                yield Shot(None, partial(Frame, image=np.asarray(read[1])))
        finally:
            capture.release()
        raise FeedError("it gives no picture")
