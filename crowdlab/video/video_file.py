"""Video files, streamed and timed by their timestamps."""

import logging
import math
from collections.abc import Iterator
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


class VideoFile:
    def __init__(self, path: Path, fps: float | None = None) -> None:
        """`fps` times a file that has no timestamps, such as raw H.264."""
        self._path = path
        self.name = path.name
        self.path: Path | None = path
        self.problems: list[str] = []
        with self._open() as container:
            stream = self._video_stream(container)
            check_size(path, stream.width, stream.height)
            self._untimed = av.format.Flags.no_timestamps in av.format.Flags(container.format.flags)
            rate = (None if self._untimed else stream.average_rate or stream.guessed_rate) or fps
            if not rate:
                raise InputError(f"{path} does not say its frame rate; give it, as in fps=25.")
            self.fps = float(rate)
            if fps and not math.isclose(fps, self.fps, rel_tol=0.01):
                log.warning("%s is timed by its own timestamps (%.4g fps), not by fps=%g.", path, self.fps, fps)
            self._listed_frames = stream.frames
            # Another stream, such as sound, may rightly outlast the video.
            alone = len(container.streams) == 1 and not self._untimed
            self._duration_s = (container.duration or 0) / av.time_base if alone else 0.0
            self.expected_frames = stream.frames or round((container.duration or 0) / av.time_base * rate) or None
        if next(iter(self), None) is None:
            raise InputError(f"{path} holds no frame that can be decoded.")

    def __iter__(self) -> Iterator[Frame]:
        self.problems = []
        size: tuple[int, ...] = ()
        origin_s, time_s = None, -1 / self.fps
        number = 0
        for number, picture in enumerate(self._decode(), 1):
            if picture is None:
                self.problems.append(f"frame {number} could not be decoded")
                continue
            if picture.is_corrupt:
                self.problems.append(f"frame {number} is damaged")
            if self._untimed or picture.time is None:
                time_s = (number - 1) / self.fps
            else:
                # The origin moves where timestamps stall or jump back, as in joined recordings.
                if origin_s is None or picture.time - origin_s <= time_s:
                    origin_s = picture.time - (time_s + 1 / self.fps)
                time_s = picture.time - origin_s
            size = size or (picture.width, picture.height)
            image = picture.to_ndarray(format="bgr24", width=size[0], height=size[1])
            yield Frame(number, time_s, np.ascontiguousarray(np.rot90(image, round(picture.rotation / 90))))
        end_s = (origin_s or 0) + time_s + 1 / self.fps
        if not self._listed_frames and end_s < self._duration_s - _TRUNCATION_SLACK_S:
            self.problems.append(f"the file is cut short: it ends at {end_s:.1f} s of {self._duration_s:.1f} s")

    def _decode(self) -> Iterator[av.VideoFrame | None]:
        """Each picture, and None for one that is lost."""
        with self._open() as container:
            stream = self._video_stream(container)
            packets, last_tick = 0, 0
            try:
                for packet in container.demux(stream):
                    packets += packet.size > 0
                    last_tick = packet.dts or last_tick
                    try:
                        yield from stream.decode(packet)
                    except av.FFmpegError:
                        yield None
            except av.FFmpegError as error:
                self.problems.append(f"reading stopped after {packets} frames: {error.strerror}")
            # AVI also lists the frames that a recorder dropped, which are ticks without packets.
            reached = last_tick + 1 if container.format.name == "avi" else packets
            if reached < self._listed_frames:
                self.problems.append(f"the file is cut short: it holds {reached} of {self._listed_frames} frames")

    def _open(self) -> InputContainer:
        try:
            # A local playlist must not make FFmpeg open a network address.
            return av.open(
                f"file:{self._path.resolve()}", options={"protocol_whitelist": "file"}, metadata_errors="replace"
            )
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
