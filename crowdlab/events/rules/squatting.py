"""Squatting: the head comes down and stays down, while the feet stay where they were."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign, score_of
from crowdlab.events.trail import HEIGHT, SEEN, TICKS_PER_S, WIDTH, X, Y, crowns, soles
from crowdlab.geometry.footing import Footing

_HOLD_TICKS, _DESCENT_TICKS = 9, 15
_LOOK_BACK_TICKS = 5 * TICKS_PER_S
_STILL, _FEET_SHIFT, _SIDE_SHIFT = 0.1, 0.18, 0.4
"""In body heights."""
_MAX_DROP = 0.75
_STANDING_SPEED = 0.2
_MIN_BREADTH = 0.5
"""Width over height. An upright person is slimmer."""


@dataclass
class Squatting(Rule):
    kind = "squatting"
    min_drop: float
    """Of the head, in body heights."""

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        if (standing := memory.get("standing")) is None:
            standing = memory["standing"] = self._standing_before(past[-_LOOK_BACK_TICKS:])
        if standing is None:
            return []
        drop = (crowns(past[-1]) - crowns(standing)) / standing[HEIGHT]
        if (
            not 0.6 * self.min_drop < drop < _MAX_DROP
            or abs(past[-1, X] - standing[X]) > 2 * _SIDE_SHIFT * standing[HEIGHT]
        ):
            memory["standing"] = None
            return []
        return [
            Sign(score_of(drop, self.min_drop), f"the head is lower by {drop:.0%} of the standing height", standing)
        ]

    def _standing_before(self, past: np.ndarray) -> np.ndarray | None:
        """If this person is down now, the last sample in which they stood upright at the same place."""
        held, earlier = past[-_HOLD_TICKS:], past[:-_HOLD_TICKS]
        still_px, across_px = _STILL * held[-1, HEIGHT], held[:, X].tolist()
        if len(earlier) < 3 or max(across_px) - min(across_px) > 2 * still_px:  # most people stop here
            return None
        if np.ptp(crowns(held)) > still_px or not held[:, SEEN].all():
            return None
        crowns_px, heights_px = crowns(earlier), earlier[:, HEIGHT]
        if (drops := (crowns(held).min() - crowns_px) / heights_px).max() < self.min_drop:
            return None
        soles_px = np.median(soles(held))
        if np.median(held[:, WIDTH]) < _MIN_BREADTH * (soles_px - crowns(held).mean()):
            return None
        soon_px = crowns(past)[(np.arange(len(earlier)) + _DESCENT_TICKS).clip(max=len(past) - 1)]
        # Walking up to a counter also lowers the head and fixes the lowest row, but without a pause or a shorter box.
        was_still = np.abs(np.gradient(crowns_px)) * TICKS_PER_S < _STANDING_SPEED * heights_px
        stood = (
            (drops >= self.min_drop)
            & (soon_px - crowns_px >= self.min_drop * heights_px)
            & (soles_px - earlier[:, Y] < _FEET_SHIFT * heights_px)
            & (earlier[:, Y] - np.median(held[:, Y]) < _FEET_SHIFT * heights_px)
            & (soles_px - soles(earlier) < 2 * _FEET_SHIFT * heights_px)
            & (np.abs(held[-1, X] - earlier[:, X]) < _SIDE_SHIFT * heights_px)
            & (was_still | (held[:, HEIGHT].max() < (1 - self.min_drop) * heights_px))
        )
        return earlier[stood & (drops >= 0.9 * drops[stood].max())][-1] if stood.sum() >= 2 else None
