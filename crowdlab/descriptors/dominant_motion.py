"""Dominant motion (equation 13): the crowd's main streams."""

from typing import ClassVar

import numpy as np

from crowdlab.descriptors.history import Habits
from crowdlab.descriptors.pooling import crowd_mean
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features

_HEADINGS_RAD = np.arange(8) * np.pi / 4
_STREAMS = np.array([np.cos(_HEADINGS_RAD), np.sin(_HEADINGS_RAD)])
_BRISK_WALK, _RUN = 1.1, 1.8
"""In body heights per second."""


class DominantMotion:
    meanings: ClassVar = {
        "motion.stream_speed": "the speed of the main stream of people",
        "motion.scatter": "the speed of people who go against the main stream",
        "motion.scatter_gain": "the rise in speed against the main stream",
        "motion.running_share": "the share of people running",
    }

    def __init__(self) -> None:
        self._habits = Habits(memory_s=4.0)

    def describe(self, view: CrowdView) -> Features:
        velocities = view.body_velocities
        speeds = np.linalg.norm(velocities, axis=1)
        gain = speeds - self._habits.exchange(view.time_s, view.people.ids, speeds)
        along = velocities @ _STREAMS
        belongs = along > np.cos(np.pi / 4) * speeds[:, None]
        dominant = belongs[:, (along * belongs).sum(axis=0).argmax()]
        return {
            "motion.stream_speed": crowd_mean(speeds[dominant]),
            "motion.scatter": crowd_mean(speeds * ~dominant),
            "motion.scatter_gain": crowd_mean((gain * ~dominant)[~np.isnan(gain)]),
            "motion.running_share": crowd_mean(np.interp(speeds, (_BRISK_WALK, _RUN), (0, 1))),
        }
