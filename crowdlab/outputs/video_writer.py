"""H.264 that browsers play, with the source's timing."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

_TICK_S = Fraction(1, 90_000)


class VideoWriter:
    def __init__(self, path: Path, fps: float, shape: tuple[int, ...]) -> None:
        self._container = av.open(f"file:{path.resolve()}", "w", format="mp4", options={"movflags": "+faststart"})
        options = {"preset": "veryfast", "crf": "23", "g": str(max(1, round(2 * fps)))}
        self._stream = self._container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        # Browsers need 4:2:0, which needs even sides.
        self._size_px = [side + side % 2 for side in shape[1::-1]]
        codec = self._stream.codec_context
        (codec.width, codec.height), codec.pix_fmt, codec.time_base = self._size_px, "yuv420p", _TICK_S
        self._tick = -1

    def add(self, image: np.ndarray, time_s: float) -> None:
        planes = cv2.cvtColor(cv2.resize(image, self._size_px), cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), format="yuv420p")
        self._tick = max(self._tick + 1, round(time_s / _TICK_S))
        picture.pts, picture.time_base = self._tick, _TICK_S
        self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())
