"""Crowd shape deformation (equations 7 and 8)."""

from typing import ClassVar

import cv2
import numpy as np

from crowdlab.geometry.sketch import RED, YELLOW, Sketch
from crowdlab.motion.silhouette_view import SilhouetteView
from crowdlab.records import Features

_POINTS_PER_HEIGHT = 32
_ORDERS = np.array([(2, 0), (1, 1), (0, 2), (3, 0), (2, 1), (1, 2), (0, 3)])


def contour_points(corners: np.ndarray) -> np.ndarray:
    """Points about one unit apart around a closed polygon."""
    closed = np.vstack([corners, corners[:1]])
    along = np.r_[0, np.hypot(*np.diff(closed, axis=0).T).cumsum()]
    places = np.linspace(0, along[-1], max(1, round(along[-1])), endpoint=False)
    return np.column_stack([np.interp(places, along, side) for side in closed.T])


def normalised_moments(points: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each `(r, s)`, `C_rs / C_00 ^ ((r + s) / 2 + 1)`, where `C_rs = sum((x - mean x)^r * (y - mean y)^s)`."""
    x, y = (np.vander(side, orders.max() + 1, increasing=True) for side in (points - points.mean(axis=0)).T)
    return (x.T @ y)[tuple(orders.T)] / len(points) ** (orders.sum(axis=1) / 2 + 1)


class HullMoments:
    meanings: ClassVar = {
        "shape.length": "the length of the crowd's outline",
        "shape.length_change": "the change in the length of the crowd's outline",
        "shape.second_moments": "the stretching of the crowd's outline",
        "shape.third_moments": "the skewing of the crowd's outline",
    }

    def __init__(self) -> None:
        self._centres_px = np.zeros((0, 2))
        self._hull_px: np.ndarray = self._centres_px
        self._moments: np.ndarray | None = None

    def describe(self, view: SilhouetteView) -> Features:
        self._centres_px = np.reshape([silhouette.centre_px for silhouette in view.silhouettes], (-1, 2))
        earlier, moments = self._moments, np.zeros(1 + len(_ORDERS))
        self._hull_px = self._centres_px
        if len(self._centres_px) > 1:
            self._hull_px = cv2.convexHull(self._centres_px.astype(np.float32))[:, 0]
            points = contour_points(self._hull_px * _POINTS_PER_HEIGHT / view.height_px)
            moments = np.r_[len(points) / _POINTS_PER_HEIGHT, normalised_moments(points, _ORDERS)]
        self._moments = moments
        change = np.abs(moments - (moments if earlier is None else earlier)) / view.gap_s
        return dict(zip(self.meanings, (moments[0], change[0], change[1:4].sum(), change[4:].sum()), strict=True))

    def draw(self, sketch: Sketch) -> None:
        """Figure 13: the silhouettes' centres and their convex hull."""
        sketch.line(self._hull_px, YELLOW, closed=True, width_px=2)
        sketch.dots(self._centres_px, RED, 3)
