"""Video files, streamed and timed by their timestamps."""

import heapq
import logging
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.video.decoding import Framing, is_untimed, picture_stream
from crowdlab.video.feeds import NetworkFeed
from crowdlab.video.packets import Packets

log = logging.getLogger(__name__)

_RESTART_S = 1.5
_MIN_STEP_S = 1e-4
_SEEKING_SLACK_S = 2.0
"""Some formats land after the time that they are asked for."""
_HOLE_REACH_FRAMES = 8
"""How far from missing data its frames can lie, since they are stored out of order."""
_REMEDY = "Copy it from its source again, or convert it with FFmpeg."


class VideoFile:
    def __init__(self, place: Path | NetworkFeed, fps: float | None = None) -> None:
        """`place` may be on a server. `fps` times a file that has no timestamps, such as raw H.264."""
        self._place, self.name = place, place.name
        self.path = place if isinstance(place, Path) else None
        self._path = path = self.path or self.name
        self.files = [self.path] if self.path else []
        self.problems: list[str] = []
        with self._open() as container:
            stream = picture_stream(container, path)
            self._untimed = is_untimed(container)
            rate = (None if self._untimed else stream.average_rate or stream.guessed_rate) or fps
            if not rate:
                raise InputError(f"{path} does not say its frame rate; give it, as in fps=25.")
            self.fps = float(rate)
            if fps and not math.isclose(fps, self.fps, rel_tol=0.01):
                log.warning("%s is timed by its own timestamps (%.4g fps), not by fps=%g.", path, self.fps, fps)
            self._is_avi = container.format.name == "avi"
            self.expected_frames = stream.frames or round((container.duration or 0) / av.time_base * rate) or None
        if next(iter(self), None) is None:
            raise InputError(f"{path} holds no frame that can be decoded. {_REMEDY}")

    def __iter__(self) -> Iterator[Frame]:
        self.problems = []
        framing, origin_s, number, time_s, lost = None, None, 0, -1 / self.fps, 0
        with self._open() as container:
            stream = picture_stream(container, self._path)
            for picture in _decoded(stream, packets := Packets(container, stream, self.path, self.problems), self.fps):
                if picture is None:
                    lost += 1
                    continue
                previous_s, time_s = time_s, time_s + (1 + lost) / self.fps
                if (stamp_s := self._stamp_s(picture)) is not None:
                    restart_s = previous_s - (0.5 / self.fps if picture.key_frame else _RESTART_S)
                    if origin_s is None or stamp_s - origin_s < restart_s:  # as in joined recordings
                        origin_s = stamp_s - time_s
                    time_s = max(stamp_s - origin_s, previous_s + _MIN_STEP_S)
                    # Elsewhere, a gap in time is only a frame rate that varies.
                    reach_s = _HOLE_REACH_FRAMES / self.fps + time_s - previous_s
                    if lost or (packets.hole_s is not None and abs(packets.hole_s - stamp_s) < reach_s):
                        lost = max(lost, round((time_s - previous_s) * self.fps) - 1)
                number, lost = self._after_loss(number, lost) + 1, 0
                if picture.is_corrupt:
                    self.problems.append(f"frame {number} is damaged")
                else:
                    framing = framing or Framing(picture, stream)
                    yield framing.frame(number, time_s, picture)
        self._after_loss(number, lost and max(lost, (self.expected_frames or 0) - number))

    def nearby(self, numbers: list[int]) -> Iterator[Frame]:
        """Frames that lie close together, found by seeking. Their numbers and times assume the nominal rate."""
        with self._open() as container, suppress(av.FFmpegError):
            stream, number = picture_stream(container, self._path), 0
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
                    yield Framing(picture, stream).frame(number, (number - 1) / self.fps, picture)

    def _stamp_s(self, picture: av.VideoFrame) -> float | None:
        # AVI stores no presentation times, and FFmpeg's guesses at them come out of order.
        tick = picture.dts if self._is_avi else picture.pts
        return None if self._untimed or tick is None or picture.time_base is None else float(tick * picture.time_base)

    def _after_loss(self, number: int, lost: int) -> int:
        if lost:
            which = f"frame {number + 1}" if lost == 1 else f"frames {number + 1} to {number + lost}"
            self.problems.append(f"{which} could not be decoded")
        return number + lost

    def _open(self) -> InputContainer:
        """FFmpeg's errors quote the address, so none is passed on."""
        try:
            if not isinstance(self._place, Path):
                return self._place.open()
            options = {
                "protocol_whitelist": "file",  # a local playlist must not make FFmpeg open a network address
                # Reads an AVI by its index, so that frames after a broken one keep their places.
                "fflags": "+sortdts" if self._place.suffix.lower() == ".avi" else "-sortdts",
            }
            return av.open(f"file:{self._place.resolve()}", options=options)
        except (PermissionError, FileNotFoundError, ConnectionError) as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}. Check its path and permissions.") from None
        except av.FFmpegError:
            raise InputError(f"{self._path} is not a video, or is too damaged to open. {_REMEDY}") from None


def _decoded(stream: av.VideoStream, packets: Packets, fps: float) -> Iterator[av.VideoFrame | None]:
    """Each picture, and None in the place of one that fails, or that the decoder passes over without a word."""
    awaited: list[tuple[float, bool]] = []  # ticks, and whether each has failed
    shown_tick = math.inf
    # A packet this near to a picture may be a part of it, or a reference that is never shown.
    near_ticks = 0.75 / fps / (stream.time_base or 1)

    def lost_before(tick: float) -> Iterator[None]:
        while awaited and awaited[0][0] <= tick:
            due_tick, has_failed = heapq.heappop(awaited)
            if has_failed or shown_tick + near_ticks < due_tick < tick - near_ticks:
                yield None

    for packet in packets:
        try:
            pictures, has_failed = stream.decode(packet), False
        except av.FFmpegError:
            pictures, has_failed = [], True
        # The decoder still holds earlier pictures, so a loss waits for its turn.
        if has_failed or (packets.states_times and packet.size and not packet.is_discard):
            heapq.heappush(awaited, (-math.inf if packet.pts is None else packet.pts, has_failed))
        for picture in pictures:
            yield from lost_before(math.inf if picture.pts is None else picture.pts)
            shown_tick = math.inf if picture.pts is None or picture.interlaced_frame else picture.pts
            yield picture
    yield from lost_before(math.inf)
