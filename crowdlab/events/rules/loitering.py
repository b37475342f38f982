"""Loitering: pacing up and down, or staying in one area."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign, score_of
from crowdlab.events.trail import FEET, HEIGHT, TICKS_PER_S, TIME
from crowdlab.geometry.footing import Footing

_STILL = 0.2
"""A step of fewer body heights in a second is sway."""
_MIN_LAPS = 3.0
"""Path over extent: there and back again is no pacing yet."""
_MIN_MOVING_SHARE = 0.4
_LEEWAY = 0.75
"""How far beyond their area someone must go to have left it, in body heights."""


@dataclass
class Loitering(Rule):
    kind = "loitering"
    pacing_s: float
    staying_s: float
    area_radius: float
    """In body heights."""

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        """It looks once a second."""
        memory["ticks"] = memory.get("ticks", -1) + 1
        if memory["ticks"] % TICKS_PER_S:
            return []
        places = memory.setdefault("places", deque(maxlen=round(max(2 * self.pacing_s, self.staying_s, 3)) + 1))
        places.append(np.median(past[-TICKS_PER_S // 2 :], axis=0))
        if area := memory.get("area"):
            centre, radius, words, needed_s, since_s = area
            if _distances(centre, places[-1][None], footing)[0] <= radius + _LEEWAY:
                spent_s = past[-1, TIME] - since_s
                return [Sign(score_of(spent_s, needed_s), f"{words} for {spent_s:.0f} s")]
            del memory["area"]
            places.clear()
        # A long beat takes longer to show.
        tests = [("pacing", share * self.pacing_s, _paced) for share in (1, 1.25, 1.5, 2)]
        for words, needed_s, radius_of in (*tests, ("in one area", self.staying_s, self._stayed)):
            if len(places) > (seconds := round(max(needed_s, 3))):
                recent = np.array(places)[-seconds - 1 :]
                if (radius := radius_of(centre := np.median(recent, axis=0), recent, footing)) is not None:
                    memory["area"] = centre, radius, words, needed_s, past[-1, TIME] - needed_s
                    return [Sign(0.5, f"{words} for {needed_s:.0f} s")]
        return []

    def _stayed(self, centre: np.ndarray, places: np.ndarray, footing: Footing) -> float | None:
        is_near = _distances(centre, places, footing) <= self.area_radius
        return self.area_radius if is_near[0] and is_near[-1] and is_near.mean() >= 0.95 else None


def _paced(centre: np.ndarray, places: np.ndarray, footing: Footing) -> float | None:
    """The radius of the beat, if they walked in each third of the time and got nowhere."""
    steps = _distances(places[:-1], places[1:], footing)
    if min((third > _STILL).mean() for third in np.array_split(steps, 3)) < _MIN_MOVING_SHARE:
        return None
    radii = _distances(centre, places, footing)
    extent = _distances(places[radii.argmax()], places, footing).max()
    return float(radii.max()) if steps[steps > _STILL].sum() >= _MIN_LAPS * extent else None


def _distances(first: np.ndarray, others: np.ndarray, footing: Footing) -> np.ndarray:
    heights_px = np.sqrt(first[..., HEIGHT] * others[:, HEIGHT])
    return np.linalg.norm(footing.steps(first[..., FEET], others[:, FEET], heights_px), axis=1)
