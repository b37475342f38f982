"""Weighs each candidate against its silhouette, the background and the scene's perspective."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from crowdlab.geometry import particles
from crowdlab.geometry.perspective import Perspective
from crowdlab.motion.foreground import Foreground
from crowdlab.records import Frame, People, Sighting

_TORSO = np.s_[2:14, 2:6]
_EXAMPLE_SCORE = 0.6
_ODD_SIZE_RATIOS = (1.4, 2.0)
"""Doubt of a still candidate begins when it is this many times too tall or short, and is complete at the second."""


@dataclass
class SilhouetteVerifier:
    """Motion adds belief but is never required, so people who stand still are kept."""

    bodiless_share: float
    """What is left of the score of a head with no silhouette under it."""
    motion_gain: float
    """What is added, as a share of the score, for a silhouette that is all foreground."""
    min_score: float

    def __post_init__(self) -> None:
        self._foreground = Foreground()
        self._perspective = Perspective()

    def verify(self, frame: Frame, sighting: Sighting) -> People:
        people = sighting.people
        if frame.image is None or sighting.mask_logits is None:
            return people
        foreground = self._foreground.update(frame)
        body = expit(particles.sample(sighting.mask_logits, people.boxes, frame.image.shape, _TORSO))
        changed = particles.sample(foreground, people.boxes, frame.image.shape, _TORSO) / 255
        filled, moving = body.mean(axis=(1, 2)), (body * changed).mean(axis=(1, 2))

        self._perspective.learn(people[(people.scores > _EXAMPLE_SCORE) & (moving > 0.3)])
        fits_scene = np.interp(self._perspective.size_error(people), np.log(_ODD_SIZE_RATIOS), (1, 0))
        support = self.bodiless_share + (1 - self.bodiless_share) * filled + self.motion_gain * moving
        scores = people.scores * support * np.maximum(fits_scene, moving)
        return People(people.boxes, np.minimum(scores, 1))[scores >= self.min_score]
