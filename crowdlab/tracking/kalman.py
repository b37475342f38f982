"""A constant-velocity Kalman filter. Its covariance, of position and velocity, is the same for x and y."""

import numpy as np


def predicted(covariances: np.ndarray, step_s: float, agility: float) -> np.ndarray:
    """`agility` is how far velocity drifts in a second."""
    motion = np.array([[1, step_s], [0, 1]])
    drift = agility**2 * np.array([[step_s**3 / 3, step_s**2 / 2], [step_s**2 / 2, step_s]])
    return motion @ covariances @ motion.T + drift


def corrected(covariances: np.ndarray, position_noise: float) -> tuple[np.ndarray, np.ndarray]:
    """The gains of position and velocity, and the covariances after a measurement."""
    gains = covariances[:, :, 0] / (covariances[:, :1, 0] + position_noise**2)
    return gains, covariances - gains[:, :, None] * covariances[:, None, 0]
