"""Energy (equation 14): how much motion the silhouettes hold, and how that compares with a moment ago."""

from typing import ClassVar

import numpy as np

from crowdlab.descriptors.history import Usual
from crowdlab.descriptors.pooling import crowd_mean, crowd_top
from crowdlab.records import CrowdView, Features

_MAX_SPEED, _WALK, _STROLL = 4.0, 0.8, 0.4
"""In body heights per second."""


class Energy:
    """Energies are given as root mean square speeds, in body heights per second."""

    meanings: ClassVar = {
        "energy.mean": "the crowd's motion energy",
        "energy.top": "the motion energy of the liveliest third of people",
        "energy.surge": "motion energy against this scene's usual level",
    }

    def __init__(self) -> None:
        self._usual = Usual(prior=_WALK)

    def describe(self, view: CrowdView) -> Features:
        energy = np.sqrt(view.mean_over((view.velocities**2).sum(axis=3).clip(max=_MAX_SPEED**2)))
        top = crowd_top(energy)
        # A still or empty scene must not make ordinary walking look like a surge.
        usual = self._usual.exchange(view.time_s, top if top > _STROLL else None)
        return {"energy.mean": crowd_mean(energy), "energy.top": top, "energy.surge": top / usual}
