"""Two sources of the lines along which people flee."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from crowdlab.events.trail import FEET, HEIGHT, SPEED, TIME, Trail
from crowdlab.geometry.footing import Footing
from crowdlab.records import Moment


@dataclass
class RunnersFeet:
    """One line for each person, along the whole of their dash. Feet are on the ground, as the centre is."""

    min_speed: float
    """In body heights per second."""
    memory_s: float

    def __post_init__(self) -> None:
        self._dashes: dict[Trail, list[np.ndarray]] = {}
        self._footing, self._height_px = Footing(None), 1.0

    def follow(self, moment: Moment) -> None:
        self._footing, now_s = moment.trails.footing, moment.frame.time_s
        for trail in moment.trails.live:
            for past in trail.pasts():
                if past[-1, SPEED] >= self.min_speed:
                    dash = self._dashes.setdefault(trail, [])
                    if not dash or past[-1, TIME] - dash[-1][TIME] > 0.15:
                        dash[:] = past[-5:-1]
                    dash[:] = [*dash[-20:], past[-1]]
        self._dashes = {trail: dash for trail, dash in self._dashes.items() if now_s - dash[-1][TIME] <= self.memory_s}

    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        halves = [[np.mean(half, axis=0) for half in np.array_split(dash, 2)] for dash in self._dashes.values()]
        feet_px = np.array([[half[FEET] for half in pair] for pair in halves]).reshape(-1, 2, 2)
        self._height_px = float(np.median([pair[0][HEIGHT] for pair in halves] or [1]))
        return feet_px[:, 1], feet_px[:, 1] - feet_px[:, 0]

    def over_ground(self, from_px: np.ndarray, to_px: np.ndarray) -> np.ndarray:
        return self._footing.steps(from_px, to_px, self._height_px)


@dataclass
class StrongAccelerations:
    """The paper's lines: the observer's vectors of acceleration, wherever on a body they are."""

    memory_s: float

    def __post_init__(self) -> None:
        self._views: deque = deque()

    def follow(self, moment: Moment) -> None:
        self._views.extend(filter(None, [moment.view]))
        while len(self._views) > 1 and moment.frame.time_s - self._views[0].time_s > self.memory_s:
            self._views.popleft()

    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        return np.concatenate([v.points_px for v in self._views]), np.concatenate([v.vectors for v in self._views])

    def over_ground(self, from_px: np.ndarray, to_px: np.ndarray) -> np.ndarray:
        return to_px - from_px
