"""A pinhole camera above flat ground."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Camera:
    """Stands over the origin and looks along +y. World axes: x right, y away, z up, in metres."""

    width_px: int = 640
    height_px: int = 480
    elevation_m: float = 7.0
    tilt_deg: float = 24.0
    focal_widths: float = 1.25

    def project(self, points_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pixels `(..., 2)` of world points `(..., 3)`, and the pixels per metre at each."""
        sin, cos = np.sin(np.radians(self.tilt_deg)), np.cos(np.radians(self.tilt_deg))
        x, y, drop = points_m[..., 0], points_m[..., 1], self.elevation_m - points_m[..., 2]
        px_per_m = self.focal_widths * self.width_px / np.maximum(y * cos + drop * sin, 0.1)
        column = self.width_px / 2 + x * px_per_m
        row = self.height_px / 2 + (drop * cos - y * sin) * px_per_m
        return np.stack([column, row], axis=-1), px_per_m

    def ground_point(self, pixels: np.ndarray) -> np.ndarray:
        """Ground coordinates `(..., 2)` seen at pixels; rays above the horizon land very far away."""
        sin, cos = np.sin(np.radians(self.tilt_deg)), np.cos(np.radians(self.tilt_deg))
        ray = (pixels - (self.width_px / 2, self.height_px / 2)) / (self.focal_widths * self.width_px)
        reach = self.elevation_m / np.maximum(sin + ray[..., 1] * cos, 1e-3)
        return np.stack([ray[..., 0] * reach, (cos - ray[..., 1] * sin) * reach], axis=-1)

    def floor_point(self, fractions: np.ndarray) -> np.ndarray:
        """Ground coordinates of `(across, toward the camera)`, each 0-1 over the visible walkable floor."""
        top_px = self.far_row_px + 0.04 * self.height_px
        return self.ground_point(fractions * (self.width_px, self.height_px - top_px) + (0, top_px))

    @property
    def far_row_px(self) -> float:
        """The row where the floor meets the back wall."""
        row_at_30_m = self.project(np.array([0.0, 30.0, 0.0]))[0][1]
        return max(float(row_at_30_m), 0.18 * self.height_px)
