"""Crowd shape deformation (equations 7 and 8): how the outline of the crowd changes."""

from typing import ClassVar

import cv2
import numpy as np

from crowdlab.descriptors.history import Lagged
from crowdlab.descriptors.pooling import crowd_mean
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features, People


class ShapeDeformation:
    meanings: ClassVar = {
        "shape.moment_change": "the deformation of the crowd's outline",
        "shape.hull_growth": "the growth of the crowd's outline",
        "shape.spreading": "the speed away from the crowd's centre",
    }

    def __init__(self) -> None:
        self._people: Lagged[People] = Lagged()

    def describe(self, view: CrowdView) -> Features:
        age_s, earlier = self._people.exchange(view.time_s, view.people)
        # The same people both times, or anyone entering would deform the hull.
        _, now, then = np.intersect1d(view.people.ids, earlier.ids, return_indices=True)
        if len(now) < 3:
            return dict.fromkeys(self.meanings, 0.0)
        height_px = np.median(view.people.heights_px)
        centres = view.people.centres_px / height_px
        (radius, moments), (old_radius, old_moments) = _hull(centres[now]), _hull(earlier.centres_px[then] / height_px)
        outward = centres - centres.mean(axis=0)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True).clip(1e-6)
        return {
            "shape.moment_change": float(np.linalg.norm(moments - old_moments) * radius / age_s),
            "shape.hull_growth": (radius - old_radius) / age_s,
            "shape.spreading": crowd_mean((view.body_velocities * outward).sum(axis=1)),
        }


def _hull(centres: np.ndarray) -> tuple[float, np.ndarray]:
    """The convex hull's equivalent radius, in body heights, and its normalised second moments."""
    # Giving each person some room keeps the hull of people in a row from having no area.
    corners = centres[:, None] + 0.25 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    moments = cv2.moments(cv2.convexHull(corners.reshape(-1, 2).astype(np.float32)))
    return float(np.sqrt(moments["m00"] / np.pi)), np.array([moments[name] for name in ("nu20", "nu11", "nu02")])
