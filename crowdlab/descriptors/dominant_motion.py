"""Dominant motion (equation 13): the crowd's main streams, from its tracks."""

from typing import ClassVar

import numpy as np

from crowdlab.descriptors.pooling import crowd_mean, crowd_top
from crowdlab.records import CrowdView, Features

_HEADINGS_RAD = np.arange(8) * np.pi / 4
_STREAMS = np.array([np.cos(_HEADINGS_RAD), np.sin(_HEADINGS_RAD)])
_BRISK_WALK, _RUN = 1.1, 1.8
"""In body heights per second."""


class DominantMotion:
    meanings: ClassVar = {
        "motion.stream_speed": "the speed of the main stream of people",
        "motion.top_speed": "the speed of the fastest third of people",
        "motion.running_share": "the share of people running",
    }

    def describe(self, view: CrowdView) -> Features:
        velocities = view.people.velocities
        speeds = np.linalg.norm(velocities, axis=1)
        along = velocities @ _STREAMS
        belongs = along > np.cos(np.pi / 4) * speeds[:, None]
        dominant = belongs[:, (along * belongs).sum(axis=0).argmax()]
        return {
            "motion.stream_speed": crowd_mean(speeds[dominant]),
            "motion.top_speed": crowd_top(speeds),
            "motion.running_share": crowd_mean(np.interp(speeds, (_BRISK_WALK, _RUN), (0, 1))),
        }
