"""Random cameras, for training sets that cover many views."""

import numpy as np

from crowdlab.simulation.camera import Camera


def random_camera(rng: np.random.Generator, width_px: int = 640, height_px: int = 480) -> Camera:
    """A raised camera that looks at the ground 12-20 m away."""
    tilt_deg = rng.uniform(12, 42)
    elevation_m = rng.uniform(12, 20) * np.sin(np.radians(tilt_deg))
    return Camera(width_px, height_px, float(elevation_m), tilt_deg, rng.uniform(1.0, 1.5))
