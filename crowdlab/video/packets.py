"""Reads a file's packets, and notices what is missing from them."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

from crowdlab.video.decoding import is_untimed

_TRUNCATION_SLACK_S = 1.0
_MATROSKA_OVERHEAD_BYTES = 100
_JOIN_FRAMES = 2
_TS_PACKET_BYTES = (188, 192, 204)


class Packets:
    def __init__(
        self, container: InputContainer, stream: av.VideoStream, path: Path | None, problems: list[str]
    ) -> None:
        self._container, self._stream, self._path, self._problems = container, stream, path, problems
        self.states_times = container.format.name != "avi" and not is_untimed(container)
        self.hole_s: float | None = None
        """The timestamp of the latest packet next to which data was passed over."""

    def __iter__(self) -> Iterator[av.Packet]:
        """The stream's packets, then one that flushes the decoder."""
        container, stream = self._container, self._stream
        frames, end_s, end_byte, doubted = 0, 0.0, 0, 0
        is_avi, is_matroska = container.format.name == "avi", container.format.name.startswith("matroska")
        try:
            # Sound may rightly outlast the video, so every stream counts toward the end.
            for packet in (packet for packet in container.demux() if packet.size):
                if packet.pts is not None and packet.time_base:
                    end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                # Matroska's reader skips what it cannot parse, and does not say so.
                has_skipped = is_matroska and 0 < end_byte < (packet.pos or 0) - _MATROSKA_OVERHEAD_BYTES
                # The packets of one Matroska block share its place.
                end_byte = max(end_byte, packet.pos or 0) + packet.size
                self.hole_s = end_s if has_skipped or packet.is_corrupt else self.hole_s
                if packet.stream_index == stream.index:
                    # AVI also lists the frames that a recorder dropped, which are ticks without packets.
                    frames = (packet.dts or 0) + (packet.duration or 1) if is_avi else frames + 1
                    # Recordings that were joined look corrupt just before the key frame that begins the next.
                    doubted = frames if packet.is_corrupt and not doubted else doubted * (not packet.is_keyframe)
                    if doubted and frames > doubted + _JOIN_FRAMES:
                        self._problems.append(f"data is missing near frame {doubted}")
                        doubted = 0
                    yield packet
        except av.FFmpegError as error:
            self._problems.append(f"reading stopped after {frames} frames: {error.strerror}")
        self._problems += [f"data is missing near frame {doubted}"] * bool(doubted)
        if shortfall := self._shortfall(frames, end_s, end_byte):
            self._problems.append(shortfall)
        flush = av.Packet()
        flush.time_base = stream.time_base or Fraction(1)  # the last pictures take theirs from it
        yield flush

    def _shortfall(self, frames: int, end_s: float, end_byte: int) -> str | None:
        """From how far reading came."""
        container, stream, kind = self._container, self._stream, self._container.format.name.partition(",")[0]
        listed_s = (container.duration or 0) / av.time_base
        size_bytes = container.size or 0
        # A trimmed MP4 still counts the frames that it leaves out.
        listed = min(stream.frames, len(stream.index_entries)) if kind == "mov" else stream.frames
        if frames < listed:
            return f"the file is cut short: it holds {frames} of {listed} frames"
        if not listed and self.states_times and end_s < listed_s - _TRUNCATION_SLACK_S:
            return f"the file is cut short: it ends at {end_s:.1f} s of {listed_s:.1f} s"
        ends_within_a_packet = kind == "mpegts" and all(size_bytes % size for size in _TS_PACKET_BYTES)
        stated_bytes = _stated_matroska_bytes(self._path) if kind == "matroska" and self._path else 0
        if ends_within_a_packet or size_bytes < stated_bytes:
            return f"the file is cut short: it breaks off after {frames} frames"
        if kind == "mov" and not listed and size_bytes - end_byte > 4096 + size_bytes / 100:
            return f"reading stopped after {frames} frames, {1 - end_byte / size_bytes:.0%} before the file's end"
        return None


def _stated_matroska_bytes(path: Path) -> int:
    """At least; 0 if it was written as a stream. The size follows the segment's id, and is all ones if unknown."""
    with path.open("rb") as file:
        size = file.read(256).partition(b"\x18\x53\x80\x67\x01")[2][:7]
    return 0 if size == b"\xff" * 7 else int.from_bytes(size)
