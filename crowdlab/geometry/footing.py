"""Distances over the ground, in body heights, from a scene's ground plane or else from how people's size varies."""

import numpy as np

from crowdlab.geometry.perspective import Perspective, depth_gain
from crowdlab.records import Frame, People
from crowdlab.scene import Ground

BODY_HEIGHT_M = 1.7
_MAX_DEPTH_GAIN = 4.0
_EDGE = 0.3


class Footing:
    def __init__(self, ground: Ground | None) -> None:
        self.ground = ground
        self._perspective = Perspective()
        self._width_px, self._pixel_aspect = 0.0, 1.0
        self._height_px: float | None = None

    def learn(self, frame: Frame, people: People) -> None:
        self._perspective.learn(people)
        if frame.image is not None:
            self._height_px, self._width_px = frame.image.shape[:2]
            self._pixel_aspect = frame.pixel_aspect
        else:  # the frame's size shows only in where boxes reach, and frames are seldom narrower than 4:3
            self._width_px = (people.boxes[:, 2:] * (1, 4 / 3)).max(initial=self._width_px)

    def is_at_edge(self, foot_px: np.ndarray, height_px: float) -> bool:
        """Whether someone may have just walked into the picture."""
        size_px = self._width_px, self._height_px
        return bool(self._height_px and np.r_[foot_px, size_px - foot_px].min() < _EDGE * height_px)

    @property
    def growth_px_per_row(self) -> float:
        return self._perspective.growth_px_per_row

    def steps(self, from_px: np.ndarray, to_px: np.ndarray, heights_px: np.ndarray | float) -> np.ndarray:
        """The ways `(..., 2)` between foot points, made by people of these heights."""
        if self.ground:
            return np.nan_to_num(self.ground.to_metres(to_px) - self.ground.to_metres(from_px)) / BODY_HEIGHT_M
        across, down = np.moveaxis(to_px - from_px, -1, 0)
        growth = np.asarray(self.growth_px_per_row / heights_px)
        # Someone off the middle who walks straight at the camera's foot also drifts sideways in the picture.
        drift_px = ((from_px[..., 0] + to_px[..., 0]) - self._width_px) / 2 * growth * down
        gain = depth_gain(growth, self._width_px * self._pixel_aspect, _MAX_DEPTH_GAIN)
        return np.stack([(across - drift_px) * self._pixel_aspect / heights_px, gain * down / heights_px], axis=-1)

    def speed_words(self, speed: float) -> str:
        return f"{speed * BODY_HEIGHT_M:.1f} m/s" if self.ground else f"{speed:.1f} body heights a second"
