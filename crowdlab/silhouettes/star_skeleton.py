"""Human motion analysis (the paper's figures 6 and 7): a silhouette's centre joined to its head and feet."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

_SMOOTHING = 0.012
"""As a share of the outline's length."""


@dataclass(frozen=True)
class StarSkeleton:
    centre: np.ndarray
    head: np.ndarray
    feet: np.ndarray
    """Left and right in the picture. They coincide while the legs are together."""

    @classmethod
    def of(cls, *, centre: np.ndarray, contour: np.ndarray) -> "StarSkeleton":
        """Extremal points are the peaks of the distance from the centre, along the outline."""
        reach = gaussian_filter1d(np.hypot(*(contour - centre).T), max(1, _SMOOTHING * len(contour)), mode="wrap")
        extremes = contour[(reach >= np.roll(reach, 1)) & (reach >= np.roll(reach, -1))]
        head, *_, lowest = (downward := extremes[np.argsort(extremes[:, 1])])[[0, -1]]
        # A second foot is nearer to the ground than to the hips; a hand is not.
        low = downward[downward[:, 1] >= min(lowest[1], (centre[1] + lowest[1]) / 2)]
        feet = low[[-min(2, len(low)), -1]]
        return cls(centre, head, feet[np.argsort(feet[:, 0])])

    @property
    def angles_deg(self) -> np.ndarray:
        """Alpha: the torso against the vertical. Beta: between the legs. Gamma: the ankles against the horizontal."""
        (up_x, up_y), (left, right) = self.head - self.centre, self.feet - self.centre
        beta = np.arctan2(*right) - np.arctan2(*left)
        return np.degrees([np.arctan2(up_x, -up_y), abs(beta), np.arctan2(*(right - left)[::-1])])
