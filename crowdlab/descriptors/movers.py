"""The speed of anything that moves, person or not, by where it is in the picture."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.motion.flow import MIN_SIDE_PX, DenseFlow, carried_along, grey_for_flow
from crowdlab.motion.views import CrowdView
from crowdlab.records import MOVERS, Features

_AXES = {
    "across": ((1.0, 0.0), "across the picture"),
    "down": ((0.0, 1.0), "up or down the picture"),
    "falling": ((0.707, 0.707), "along the falling diagonal"),
    "rising": ((0.707, -0.707), "along the rising diagonal"),
}
_DIRECTIONS = np.array([direction for direction, _ in _AXES.values()], np.float32)
_MAX_AREA_PX = 320 * 240
_MAX_GAP_S = 0.25
"""Across a longer one, whatever is fast outruns optical flow."""
_MAX_BANDS = MIN_SIDE_PX // 2


class Movers:
    """The top speed along four axes, in each horizontal band, in picture heights per second.

    Perspective makes each band's and axis's usual speed its own, so these columns mean something only against normal
    footage of the same camera. With no bands there are none, and nothing is computed.
    """

    def __init__(self, bands: int, memory_s: float) -> None:
        if bands not in range(_MAX_BANDS + 1) or memory_s <= 0:
            raise ValueError(f"bands must be a whole number up to {_MAX_BANDS}, and memory_s above 0.")
        self._bands, self._memory_s, self._flow = int(bands), memory_s, DenseFlow()
        self.meanings = {
            f"{MOVERS}.{axis}_{band}": f"the top speed {words}, in band {band} of {bands} from the top,"
            for band in range(1, self._bands + 1)
            for axis, (_, words) in _AXES.items()
        }
        self._grey: np.ndarray = np.zeros(0, np.uint8)
        self._time_s = 0.0
        self._carried: list[np.ndarray] = []

    def describe(self, view: CrowdView) -> Features:
        if not self._bands or view.image is None:
            return dict.fromkeys(self.meanings, 0.0)
        grey = grey_for_flow(view.image, _MAX_AREA_PX)
        earlier, gap_s, self._grey, self._time_s = self._grey, view.time_s - self._time_s, grey, view.time_s
        if earlier.shape != grey.shape or not 0 < gap_s <= _MAX_GAP_S:
            self._carried = []
            return dict.fromkeys(self.meanings, 0.0)
        # Flow is found at half size, so no detail is lost here.
        moves = resize(self._flow.steady_moves_px(earlier=earlier, later=grey), (grey.shape[1] // 2, len(grey) // 2))
        velocities = cv2.blur(self._along_paths(moves / 2, gap_s), (3, 3)) / len(moves)
        by_row = np.abs(cv2.transform(velocities, _DIRECTIONS)).max(axis=1)
        by_band = np.maximum.reduceat(by_row, np.arange(self._bands) * len(by_row) // self._bands)
        return dict(zip(self.meanings, by_band.ravel().tolist(), strict=True))

    def _along_paths(self, moves: np.ndarray, gap_s: float) -> np.ndarray:
        """Each point's velocity, averaged over the way that it came. Limbs swing to and fro, and so drop out."""
        latest = moves / np.float32(gap_s)
        carried = carried_along(self._carried, moves)
        # It starts from rest, or the limbs of the first step would count in full.
        mean, last, last_but_one = carried or [np.zeros_like(latest)] * 3
        # The median of three removes a damaged frame's spike.
        median = latest.clip(np.minimum(last, last_but_one), np.maximum(last, last_but_one))
        mean = mean + np.float32(-np.expm1(-gap_s / self._memory_s)) * (median - mean)
        self._carried = [mean, latest, last]
        return mean
