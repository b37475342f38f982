"""How fast people go over the ground, by their trails."""

import numpy as np

from crowdlab.events.trail import FEET, HEIGHT, SEEN, TICKS_PER_S, WIDTH, Y, crowns, soles
from crowdlab.geometry.footing import Footing

_HALF_TICKS = 3
WINDOW_TICKS = 2 * _HALF_TICKS + 1
LOW_CAMERA = 0.6
"""A box's growth for each row down, which is a body's height over the camera's."""
_MAX_GROWTH = 1.25
"""In half a window. A sprinter grows so fast only within 6 m of the camera."""


def speeds_of(windows: np.ndarray, footing: Footing) -> np.ndarray:
    """In body heights per second, for `(people, WINDOW_TICKS, columns)`; 0 where someone was out of sight.

    It spans two steps. It cannot be much above the slower one's, since a box that jumps to a neighbour does so once.
    """
    samples, growth = windows[:, ::_HALF_TICKS], footing.growth_px_per_row
    feet_px, soles_px = samples[..., Y], soles(samples)
    # A box's lower edge flickers, so the head must agree with it, or the height where heads stay on the horizon.
    rows = samples[..., HEIGHT] / growth if growth > LOW_CAMERA else crowns(samples) / (1 - growth)
    sinks = np.ptp(soles_px, axis=1) < 0.3 * np.ptp(feet_px, axis=1)  # the box does, over feet that stay put
    ways_px = np.array([samples[..., FEET]] * 2)
    ways_px[1, ..., 1] = np.where(sinks[:, None], soles_px, rows + (feet_px - rows).mean(axis=1, keepdims=True))
    # From overhead, a body may lie across.
    lengths_px = samples[..., WIDTH : HEIGHT + 1].mean(axis=1).max(axis=1, keepdims=True)
    steps = footing.steps(ways_px[:, :, :-1], ways_px[:, :, 1:], lengths_px)
    whole = np.linalg.norm(steps.mean(axis=2), axis=-1).min(axis=0)
    speeds = np.minimum(whole, 1.15 * np.linalg.norm(steps, axis=-1).min(axis=(0, 2))) * TICKS_PER_S / _HALF_TICKS
    return speeds * windows[..., SEEN].all(axis=1)


def keeps_size(windows: np.ndarray) -> np.ndarray:
    """False where a track has passed to someone nearer or farther, which would look like a dash."""
    lengths_px = windows[:, ::_HALF_TICKS, WIDTH : HEIGHT + 1].max(axis=2)
    return np.abs(np.diff(np.log(lengths_px))).max(axis=1) < np.log(_MAX_GROWTH)
