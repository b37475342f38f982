"""Video files, streamed and timed by their timestamps."""

import heapq
import logging
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.video.source import check_size

log = logging.getLogger(__name__)

# FFmpeg would play a text file as a video of its letters.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}
_TRUNCATION_SLACK_S = 1.0
_RESTART_S = 1.5
_MIN_STEP_S = 1e-4
_SEEKING_SLACK_S = 2.0
"""Some formats land after the time that they are asked for."""


class VideoFile:
    def __init__(self, path: Path, fps: float | None = None) -> None:
        """`fps` times a file that has no timestamps, such as raw H.264."""
        self._path, self.files = path, [path]
        self.name = path.name
        self.path: Path | None = path
        self.problems: list[str] = []
        with self._open() as container:
            stream = self._video_stream(container)
            check_size(path, stream.codec_context.width, stream.codec_context.height)
            self._untimed = av.format.Flags.no_timestamps in av.format.Flags(container.format.flags)
            rate = (None if self._untimed else stream.average_rate or stream.guessed_rate) or fps
            if not rate:
                raise InputError(f"{path} does not say its frame rate; give it, as in fps=25.")
            self.fps = float(rate)
            if fps and not math.isclose(fps, self.fps, rel_tol=0.01):
                log.warning("%s is timed by its own timestamps (%.4g fps), not by fps=%g.", path, self.fps, fps)
            self._is_avi = container.format.name == "avi"
            self.expected_frames = stream.frames or round((container.duration or 0) / av.time_base * rate) or None
        if next(iter(self), None) is None:
            raise InputError(f"{path} holds no frame that can be decoded.")

    def __iter__(self) -> Iterator[Frame]:
        self.problems = []
        size: tuple[int, ...] = ()
        origin_s, time_s = None, -1 / self.fps
        for number, picture in enumerate(self._decode(), 1):
            if picture is None:
                self.problems.append(f"frame {number} could not be decoded")
                continue
            if picture.is_corrupt:
                self.problems.append(f"frame {number} is damaged")
            # AVI stores no presentation times, and FFmpeg's guesses at them come out of order.
            tick = picture.dts if self._is_avi else picture.pts
            if self._untimed or tick is None or picture.time_base is None:
                time_s += 1 / self.fps
            else:
                stamp_s = float(tick * picture.time_base)
                if origin_s is None or stamp_s - origin_s < time_s - _RESTART_S:  # as in joined recordings
                    origin_s = stamp_s - (time_s + 1 / self.fps)
                time_s = max(stamp_s - origin_s, time_s + _MIN_STEP_S)
            size = size or (picture.width, picture.height)
            yield Frame(number, time_s, _upright(picture, size))

    def nearby(self, numbers: list[int]) -> Iterator[Frame]:
        """Frames that lie close together, found by seeking. Their numbers and times assume the nominal rate."""
        with self._open() as container, suppress(av.FFmpegError):
            stream, number = self._video_stream(container), 0
            origin_s = float((stream.start_time or 0) * (stream.time_base or 0))
            if is_sought := not self._untimed and (start_s := (numbers[0] - 1) / self.fps - _SEEKING_SLACK_S) > 0:
                container.seek(round((origin_s + start_s) * av.time_base))
            for picture in container.decode(stream):
                number = (
                    round(((picture.time or 0) - origin_s) * self.fps) + 1 if is_sought and not number else number + 1
                )
                if number > numbers[-1]:
                    return
                if number in numbers:
                    yield Frame(number, (number - 1) / self.fps, _upright(picture, (picture.width, picture.height)))

    def _decode(self) -> Iterator[av.VideoFrame | None]:
        """Each picture, and None in the place of one that is lost."""
        lost_ticks: list[float] = []
        with self._open() as container:
            stream = self._video_stream(container)
            for packet in self._packets(container, stream):
                try:
                    pictures = stream.decode(packet)
                except av.FFmpegError:
                    # The decoder still holds earlier pictures, so the loss waits for its turn.
                    heapq.heappush(lost_ticks, -math.inf if packet.pts is None else packet.pts)
                    continue
                for picture in pictures:
                    while lost_ticks and (picture.pts is None or lost_ticks[0] < picture.pts):
                        heapq.heappop(lost_ticks)
                        yield None
                    yield picture
        yield from [None] * len(lost_ticks)

    def _packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
        """The stream's packets, then one that flushes the decoder. Notes where the file falls short."""
        frames, end_s = 0, 0.0
        try:
            # Sound may rightly outlast the video, so every stream counts toward the end.
            for packet in (packet for packet in container.demux() if packet.size):
                if packet.pts is not None and packet.time_base:
                    end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                if packet.stream_index == stream.index:
                    # AVI also lists the frames that a recorder dropped, which are ticks without packets.
                    frames = (packet.dts or 0) + (packet.duration or 1) if self._is_avi else frames + 1
                    if packet.is_corrupt:
                        self.problems.append(f"data is missing near frame {frames}")
                    yield packet
        except av.FFmpegError as error:
            self.problems.append(f"reading stopped after {frames} frames: {error.strerror}")
        listed_s = (container.duration or 0) / av.time_base
        if frames < stream.frames:
            self.problems.append(f"the file is cut short: it holds {frames} of {stream.frames} frames")
        elif not (stream.frames or self._untimed) and end_s < listed_s - _TRUNCATION_SLACK_S:
            self.problems.append(f"the file is cut short: it ends at {end_s:.1f} s of {listed_s:.1f} s")
        flush = av.Packet()
        flush.time_base = stream.time_base or Fraction(1)  # the last pictures take theirs from it
        yield flush

    def _open(self) -> InputContainer:
        try:
            # A local playlist must not make FFmpeg open a network address.
            return av.open(f"file:{self._path.resolve()}", options={"protocol_whitelist": "file"})
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from error
        except av.FFmpegError as error:
            raise InputError(f"{self._path} is not a video, or is too damaged to open.") from error

    def _video_stream(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            playable = stream.codec_context and stream.codec_context.name not in _TEXT_CODECS
            if playable and not stream.disposition & Disposition.attached_pic:
                return stream
        raise InputError(f"{self._path} is not a video: it has no picture stream.")


def _upright(picture: av.VideoFrame, size_px: tuple[int, ...]) -> np.ndarray:
    image = picture.to_ndarray(format="bgr24", width=size_px[0], height=size_px[1])
    return np.ascontiguousarray(np.rot90(image, round(picture.rotation / 90)))
