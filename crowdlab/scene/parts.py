"""The zones, lines and ground plane of a scene."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np


@dataclass(frozen=True)
class Zone:
    name: str
    polygon: np.ndarray
    restricted: bool = False
    max_people: int | None = None

    def depth_px(self, point_px: np.ndarray) -> float:
        """How far inside a point is; below 0 outside."""
        return cv2.pointPolygonTest(self._contour, point_px.tolist(), True)

    def holds(self, points_px: np.ndarray) -> np.ndarray:
        return np.array([self.depth_px(point) >= 0 for point in points_px], bool)

    @cached_property
    def girth_px(self) -> float:
        """Half the width of a strip, and a quarter of the side of a square."""
        return cv2.contourArea(self._contour) / cv2.arcLength(self._contour, True)

    @cached_property
    def _contour(self) -> np.ndarray:
        return self.polygon.astype(np.float32)


@dataclass(frozen=True)
class Line:
    """A segment. Its directions are named as seen in the picture, whichever end was given first."""

    name: str
    ends: np.ndarray

    @cached_property
    def directions(self) -> tuple[str, str]:
        """Toward the side above 0, and away from it."""
        across, down = np.abs(self.ends[1] - self.ends[0])
        return ("rightward", "leftward") if down >= across else ("downward", "upward")

    def side_px(self, point_px: np.ndarray) -> float:
        """The distance from the infinite line, with a sign."""
        return float((point_px - self.ends[0]) @ self._normal)

    def spans(self, point_px: np.ndarray) -> bool:
        """Whether a point on the infinite line is between the ends."""
        return bool((point_px - self.ends[0]) @ (point_px - self.ends[1]) <= 0)

    @cached_property
    def _normal(self) -> np.ndarray:
        normal = (self.ends[1] - self.ends[0])[::-1] * (1, -1)
        return normal / np.linalg.norm(normal) * np.sign(normal[np.abs(normal).argmax()])


@dataclass(frozen=True)
class Ground:
    """Flat ground, from four or more points that are known both in pixels and in metres."""

    pixels: np.ndarray
    metres: np.ndarray

    def to_metres(self, points_px: np.ndarray) -> np.ndarray:
        """NaN for a point at or above the horizon."""
        projected = points_px @ self._homography[:, :2].T + self._homography[:, 2]
        return projected[..., :2] / np.where(projected[..., 2:] > 0, projected[..., 2:], np.nan)

    def area_m2(self, polygon_px: np.ndarray) -> float:
        x, y = self.to_metres(polygon_px).T
        return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)

    @cached_property
    def _homography(self) -> np.ndarray:
        # OpenCV fits in single precision, which survey coordinates would exhaust.
        origin_m = self.metres.mean(axis=0)
        matrix = cv2.findHomography(self.pixels, self.metres - origin_m)[0]
        if matrix is None:
            return np.zeros((3, 3))
        matrix[:2] += np.outer(origin_m, matrix[2])
        return matrix * np.sign(matrix[2] @ (*self.pixels.mean(axis=0), 1))
