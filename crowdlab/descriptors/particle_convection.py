"""Particle convection (equations 10 to 12): the forces on the silhouettes' contours."""

from typing import ClassVar

import numpy as np
from scipy.ndimage import binary_erosion

from crowdlab.descriptors.history import Lagged
from crowdlab.descriptors.paper.interaction_force import interaction_force
from crowdlab.descriptors.pooling import crowd_mean
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features

_PANIC_WEIGHT = 0.5
_RELAXATION_S = 0.5


class ParticleConvection:
    meanings: ClassVar = {
        "convection.force": "the force on people's contours",
        "convection.speeding_up": "people's acceleration",
    }

    def __init__(self) -> None:
        self._velocities: Lagged[tuple[np.ndarray, np.ndarray]] = Lagged()

    def describe(self, view: CrowdView) -> Features:
        actual = view.mean_over(view.velocities)
        age_s, (old_ids, old_actual) = self._velocities.exchange(view.time_s, (view.people.ids, actual))
        _, now, then = np.intersect1d(view.people.ids, old_ids, return_indices=True)
        earlier = actual.copy()
        earlier[now] = old_actual[then]

        force = interaction_force(
            flow=view.velocities,
            mean_flow=actual[:, None, None],
            acceleration=((actual - earlier) / age_s)[:, None, None],
            panic_weight=_PANIC_WEIGHT,
            relaxation_s=_RELAXATION_S,
        )
        contour = view.on_body & ~binary_erosion(view.on_body, np.ones((1, 3, 3)))
        gain = np.linalg.norm(actual, axis=1) - np.linalg.norm(earlier, axis=1)
        return {
            "convection.force": crowd_mean(view.mean_over(np.linalg.norm(force, axis=3), contour)),
            "convection.speeding_up": crowd_mean(gain / age_s),
        }
