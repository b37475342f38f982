"""How a simulated person turns and strides, whoever steers them."""

import numpy as np

from crowdlab.geometry.vectors import unit

# Motion is integrated at one rate, so that a scenario is the same at any frame rate.
STEP_S = 1 / 60


def stepped(facing: np.ndarray, gait_rad: np.ndarray, velocity_m_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each person's facing and phase of gait, one step of time later."""
    speed_m_s = np.linalg.norm(velocity_m_s, axis=1)
    stride_rad = 2 * np.pi * (0.65 + 0.2 * speed_m_s) * STEP_S * (speed_m_s > 0.05)
    return unit(facing + 0.2 * velocity_m_s), gait_rad + stride_rad
