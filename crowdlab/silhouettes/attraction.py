"""The attraction force model (equation 3), between a silhouette's upper and lower half."""

import numpy as np


def halves_px(particles_px: np.ndarray) -> np.ndarray:
    """The centres `(2, 2)` of the two halves of particles that are listed from the top down."""
    return np.array([half.mean(axis=0) for half in np.array_split(particles_px, 2)])


def attraction_force(*, area_px: float, distance_px: float, speeds: np.ndarray) -> float:
    """`p1 * p2 / r^2`, where each `p` is a half's momentum: its area times its speed in body heights per second.

    The force is divided by the area, so that it does not depend on distance from the camera. For an upright
    rectangle it is then width over height, times the square of its speed.
    """
    return float(np.prod(area_px / 2 * speeds) / distance_px**2 / area_px)
