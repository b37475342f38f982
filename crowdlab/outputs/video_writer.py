"""H.264 that browsers play, with the source's timing. It is written in fragments, so it plays however a run ends."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from crowdlab.storage.atomic import replacing

_TICK_S = Fraction(1, 90_000)
_FRAGMENTS = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"}
_ENCODING = {"preset": "veryfast", "crf": "23", "bf": "0", "x264-params": "rc-lookahead=2:sync-lookahead=0"}
"""Without B-frames, a video can be cut and continued after any frame. Looking further ahead costs memory."""


class VideoWriter:
    def __init__(self, path: Path, fps: float, pixel_aspect: float = 1.0) -> None:
        """Goes on from a video that is there, in a part of its own which `finish` joins on."""
        self._path, self._fps, self._pixel_aspect = path, fps, pixel_aspect
        self._tick = _join_parts(path)
        self._origin_tick = 0
        self._stream: av.VideoStream | None = None

    def lacks(self, time_s: float) -> bool:
        return round(time_s / _TICK_S) > self._tick + 1

    def add(self, image: np.ndarray, time_s: float) -> None:
        self._tick = max(self._tick + 1, round(time_s / _TICK_S))
        self._stream = stream = self._stream or self._begun(image.shape)
        size_px = stream.codec_context.width, stream.codec_context.height
        planes = cv2.cvtColor(cv2.resize(image, size_px), cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), format="yuv420p")
        picture.pts, picture.time_base = self._tick - self._origin_tick, _TICK_S
        self._container.mux(stream.encode(picture))

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            try:
                with self._container:
                    self._container.mux(stream.encode())
            finally:
                _drop_broken_fragment(self._part)

    def finish(self) -> None:
        """Leaves one ordinary file, in which a browser can seek at once."""
        self.close()
        _join_parts(self._path)

    def _begun(self, shape: tuple[int, ...]) -> av.VideoStream:
        path, self._origin_tick = self._path, self._tick
        self._part = path.with_name(f"{path.stem}.from-{self._tick}.mp4") if path.exists() else path
        self._container = av.open(f"file:{self._part.resolve()}", "w", format="mp4", options=_FRAGMENTS)
        options = _ENCODING | {"g": str(max(1, round(2 * self._fps)))}
        stream = self._container.add_stream("libx264", Fraction(self._fps).limit_denominator(1001), options)
        codec = stream.codec_context
        # Browsers need 4:2:0, which needs even sides.
        codec.width, codec.height = (side + side % 2 for side in shape[1::-1])
        codec.pix_fmt, codec.time_base = "yuv420p", _TICK_S
        codec.sample_aspect_ratio = Fraction(self._pixel_aspect).limit_denominator(1000)
        return stream


def _drop_broken_fragment(path: Path) -> None:
    """A full disk leaves one. The file is a row of boxes, each of which begins with its size and kind."""
    with path.open("r+b") as file:
        size_bytes, end, whole_end = path.stat().st_size, 0, 0
        while len(head := file.read(8)) == 8 and (end := end + max(8, int.from_bytes(head[:4]))) <= size_bytes:
            whole_end = whole_end if head[4:] == b"moof" else end  # its frames are in the next
            file.seek(end)
        file.truncate(whole_end)


def _join_parts(path: Path) -> int:
    """Keeps the whole frames of each. Returns the tick of the last, which is below 0 if there is none."""
    parts = {int(part.stem.rpartition("-")[2]): part for part in path.parent.glob(f"{path.stem}.from-[0-9]*.mp4")}
    packets, last_tick = _packets_of({0: path} | parts), -2
    if (first := next(packets, None)) is None:
        path.unlink(missing_ok=True)
    else:
        with (
            replacing(path) as scratch,
            av.open(f"file:{scratch.resolve()}", "w", format="mp4", options={"movflags": "+faststart"}) as joined,
        ):
            stream = joined.add_stream_from_template(first.stream)  # type: ignore[type-var]
            for packet in itertools.chain([first], packets):
                if (tick := packet.pts or 0) > last_tick:
                    packet.stream, last_tick = stream, tick
                    joined.mux(packet)
    for part in parts.values():
        part.unlink()
    return last_tick


def _packets_of(parts: dict[int, Path]) -> Iterator[av.Packet]:
    for origin_tick, part in sorted(parts.items()):
        # A part may have been cut anywhere, even in its header.
        with suppress(av.InvalidDataError, av.EOFError, FileNotFoundError), av.open(f"file:{part.resolve()}") as video:
            for packet in video.demux():
                if packet.pts is not None and not packet.is_corrupt:
                    packet.pts = packet.dts = packet.pts + origin_tick
                    yield packet
