"""Crowding, which the paper lacks: fights and jams are a matter of where people are, more than of their speed."""

from typing import ClassVar

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.descriptors.history import FadingPeak
from crowdlab.descriptors.pooling import crowd_mean
from crowdlab.motion.flow import grey_for_flow
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features

_TOUCHING, _NEARBY = 0.6, 1.2
"""In body heights."""
_HEIGHT_MEMORY_S, _HEADCOUNT_MEMORY_S = 5.0, 8.0
_CHANGE_LEVELS = 15
_MAX_AREA_PX = 480 * 360


class Crowding:
    meanings: ClassVar = {
        "crowding.tightest": "the packing of the tightest knot of people",
        "crowding.widest": "the packing of the largest huddle",
        "crowding.neighbours": "the number of people near each other",
        "crowding.jostle": "the jostling between neighbours",
        "crowding.speed_spread": "the difference between people's speeds",
        "crowding.turnover": "the change in the picture where people are",
        "crowding.exodus": "the share of people who have just left",
    }

    def __init__(self) -> None:
        self._headcount = FadingPeak(_HEADCOUNT_MEMORY_S)
        self._height_px, self._time_s = 0.0, -np.inf
        self._grey: np.ndarray = np.zeros(0, np.uint8)

    def describe(self, view: CrowdView) -> Features:
        people, velocities = view.people, view.body_velocities
        if len(people):
            kept = np.exp((self._time_s - view.time_s) / _HEIGHT_MEMORY_S)
            self._height_px = kept * self._height_px + (1 - kept) * float(np.median(people.heights_px))
            self._time_s = view.time_s
        gaps = 2 * cdist(people.centres_px, people.centres_px) / np.add.outer(people.heights_px, people.heights_px)
        touching, nearby = (np.exp(-0.5 * (gaps / reach) ** 2) - np.eye(len(people)) for reach in (_TOUCHING, _NEARBY))
        tightest, widest, turnover = self._of_silhouettes(view)
        return {
            "crowding.tightest": tightest,
            "crowding.widest": widest,
            "crowding.neighbours": crowd_mean(nearby.sum(axis=1)),
            "crowding.jostle": crowd_mean((touching * cdist(velocities, velocities)).sum(axis=1)),
            "crowding.speed_spread": float(np.linalg.norm(velocities, axis=1).std()) if len(people) else 0.0,
            "crowding.turnover": turnover,
            "crowding.exodus": 1 - (len(people) + 1) / (self._headcount.update(view.time_s, len(people)) + 1),
        }

    def _of_silhouettes(self, view: CrowdView) -> tuple[float, float, float]:
        """The most that they fill of a square of one body height, and of two; and the share of them that changed."""
        if view.image is None or view.mask_logits is None or not self._height_px:
            return 0.0, 0.0, 0.0
        earlier, self._grey = self._grey, grey_for_flow(view.image, _MAX_AREA_PX)
        mask, height_share = (view.mask_logits > 0).astype(np.float32), self._height_px / len(view.image)
        sides = (1 + int(heights * height_share * len(mask)) for heights in (1, 2))
        tightest, widest = (float(cv2.blur(mask, (n, n), borderType=cv2.BORDER_CONSTANT).max()) for n in sides)
        if earlier.shape != self._grey.shape:
            return tightest, widest, 0.0
        on_body = cv2.resize(mask, self._grey.shape[::-1]) > 0.5
        changed = np.count_nonzero(on_body & (cv2.absdiff(self._grey, earlier) > _CHANGE_LEVELS))
        bystanders_px = 0.5 * (height_share * len(self._grey)) ** 2
        return tightest, widest, changed / (np.count_nonzero(on_body) + bystanders_px)
