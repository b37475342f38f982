"""Energy (equation 14): how much motion the silhouettes hold, and how that compares with a moment ago."""

from typing import ClassVar

import numpy as np

from crowdlab.descriptors.history import Habits
from crowdlab.descriptors.pooling import crowd_mean, crowd_top
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features

_MAX_SPEED, _FIDGET = 4.0, 0.15
"""In body heights per second."""


class Energy:
    """Energies are given as root mean square speeds, in body heights per second."""

    meanings: ClassVar = {
        "energy.mean": "the crowd's motion energy",
        "energy.top": "the motion energy of the liveliest third of people",
        "energy.surge": "the jump in people's motion",
        "energy.startle": "the share of people startled at once",
    }

    def __init__(self) -> None:
        self._usual, self._just_before = Habits(memory_s=4.0), Habits(memory_s=0.6)

    def describe(self, view: CrowdView) -> Features:
        limb_motion = view.velocities - view.mean_over(view.velocities)[:, None, None]
        squared = (view.body_velocities**2).sum(axis=1) + view.mean_over((limb_motion**2).sum(axis=3))
        energy = np.sqrt(squared).clip(max=_MAX_SPEED)
        return {
            "energy.mean": crowd_mean(energy),
            "energy.top": crowd_top(energy),
            "energy.surge": crowd_mean(_doublings(view, energy, self._usual)),
            "energy.startle": crowd_mean(_doublings(view, energy, self._just_before).clip(-1, 1)),
        }


def _doublings(view: CrowdView, energy: np.ndarray, habits: Habits) -> np.ndarray:
    """Of each person's energy against their own past. Newcomers have no past, so a train unloading is no surge."""
    usual = habits.exchange(view.time_s, view.people.ids, energy)
    return np.log2((energy + _FIDGET) / (usual + _FIDGET))[~np.isnan(usual)]
