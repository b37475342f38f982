"""Running, by speed over the ground or, for a jog, by gait."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign, score_of
from crowdlab.events.speed import LOW_CAMERA, WINDOW_TICKS
from crowdlab.events.trail import FEET, FRAME_GAP, HEIGHT, RAW_TOP, RAW_WIDTH, SEEN, SPEED, TIME
from crowdlab.geometry.footing import Footing

_GAIT_TICKS = 10
_MAX_FRAME_GAP_S = 0.11
"""Slower footage cannot resolve a runner's steps."""
_KEEPING_SHARE = 0.75
"""Of the threshold, at which someone who runs still does."""
_MIN_BOUNCE, _MIN_STRIDE = 0.015, 0.025
"""Standard deviations of the head's height and the box's width, in body heights."""
_MAX_CORRELATION = -0.5
_MAX_SLANT = 0.25
"""Gait shows only from the side."""
_TRENDS = np.linalg.qr(np.vander(np.arange(_GAIT_TICKS), 3))[0]


@dataclass
class Running(Rule):
    kind = "running"
    min_speed: float
    """In body heights per second."""
    min_jogging_speed: float
    """From this speed, a runner's gait is enough."""

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        speed, window = past[-1, SPEED], past[-WINDOW_TICKS:]
        across_px, down_px = np.abs(window[-1, FEET] - window[0, FEET])
        if footing.growth_px_per_row > LOW_CAMERA and down_px > across_px:
            # From there, legs that vanish behind something look like a dash into the distance, but only for a moment.
            speed = min(speed, window[0, SPEED])
        was_running = past[-1, TIME] - memory.get("ran_s", -np.inf) < 1
        if speed >= self.min_speed * (_KEEPING_SHARE if was_running else 1):
            reason = f"moving at {footing.speed_words(speed)}"
        elif speed >= self.min_jogging_speed and _has_running_gait(past[-_GAIT_TICKS:]):
            reason, window = f"moving at {footing.speed_words(speed)}, with a runner's gait", past[-_GAIT_TICKS:]
        else:
            return []
        memory["ran_s"] = past[-1, TIME]
        return [Sign(score_of(speed, self.min_speed), reason, window[0])]


def _has_running_gait(samples: np.ndarray) -> bool:
    """A walker's head is lowest when the legs are apart. A runner is then in the air, and the head highest."""
    if len(samples) < _GAIT_TICKS or not samples[:, SEEN].all() or samples[-1, FRAME_GAP] > _MAX_FRAME_GAP_S:
        return False
    across_px, down_px = np.abs(samples[-1, FEET] - samples[0, FEET])
    swings = samples[:, [RAW_TOP, RAW_WIDTH]] / samples[:, HEIGHT].mean()
    top, width = (swings - _TRENDS @ (_TRENDS.T @ swings)).T
    return bool(
        down_px < _MAX_SLANT * across_px
        and top.std() > _MIN_BOUNCE
        and width.std() > _MIN_STRIDE
        and top @ width < _MAX_CORRELATION * np.linalg.norm(top) * np.linalg.norm(width)
        and top[2:] @ top[:-2] < _MAX_CORRELATION * (top @ top)  # two ticks are half of a runner's step
    )
