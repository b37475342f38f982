"""What files and streams share: finding the picture stream, and making frames of what it decodes to."""

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from crowdlab.errors import InputError
from crowdlab.records import Frame
from crowdlab.video.source import check_size

# FFmpeg would play a text file as a video of its letters.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}
_MAX_PIXEL_ASPECT = 4.0


def picture_stream(container: InputContainer, name: object) -> av.VideoStream:
    for stream in container.streams.video:
        codec = stream.codec_context
        if codec and codec.name not in _TEXT_CODECS and not stream.disposition & Disposition.attached_pic:
            check_size(name, codec.width, codec.height)
            if codec.name == "h264":  # with threads for its slices, this decoder reports no damage
                codec.thread_type = "NONE"
            return stream
    raise InputError(f"{name} is not a video: it has no picture stream. Give a video file or a folder of frames.")


def is_untimed(container: InputContainer) -> bool:
    """Such a format's rate and timestamps are FFmpeg's inventions."""
    flags = av.format.Flags(container.format.flags)
    return av.format.Flags.no_timestamps in flags or container.format.name.endswith(("jpeg", "_pipe"))


class Framing:
    """Gives every picture the size and the turn of the first, so that coordinates hold throughout."""

    def __init__(self, first: av.VideoFrame, stream: av.VideoStream) -> None:
        self._width_px, self._height_px = first.width, first.height
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)  # type: ignore[call-overload]
        self._is_sideways = abs(b) > abs(a)
        self._flips = [axis for axis, step in enumerate((b, c) if self._is_sideways else (d, a)) if step < 0]
        aspect = float(np.clip(float(stream.sample_aspect_ratio or 1), 1 / _MAX_PIXEL_ASPECT, _MAX_PIXEL_ASPECT))
        self._pixel_aspect = 1 / aspect if self._is_sideways else aspect

    def frame(self, number: int, time_s: float, picture: av.VideoFrame) -> Frame:
        if picture.interlaced_frame and picture.height > 1:  # its two fields show different moments, so one is left out
            image = cv2.resize(picture.to_ndarray(format="bgr24")[::2], (self._width_px, self._height_px))
        else:
            image = picture.to_ndarray(format="bgr24", width=self._width_px, height=self._height_px)
        image = cv2.transpose(image) if self._is_sideways else image
        for axis in self._flips:
            image = cv2.flip(image, axis)
        return Frame(number, time_s, np.ascontiguousarray(image), self._pixel_aspect)
