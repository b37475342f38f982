"""Simulated people who follow a script, so that what each does, and when, is known."""

from dataclasses import dataclass

import numpy as np

from crowdlab.simulation.gait import STEP_S, stepped

_TURNING_S = 0.4
_CROUCHING_S = 0.7


@dataclass(frozen=True)
class Actor:
    path: tuple[tuple[float, ...], ...]
    """Rows of time in seconds and ground `x, y` in metres. The actor is present from the first to the last."""
    squat_s: tuple[float, float] | None = None
    """When the actor starts to go down, and to get up."""

    def position_m(self, time_s: float) -> np.ndarray:
        """Corners are rounded, since nobody turns or sets off at once."""
        times_s, *axes = np.transpose(self.path)
        around_s = time_s + np.linspace(-_TURNING_S, _TURNING_S, 9) / 2
        return np.array([np.interp(around_s, times_s, axis).mean() for axis in axes])

    def crouch(self, time_s: float) -> float:
        if self.squat_s is None:
            return 0.0
        down_s, up_s = self.squat_s
        return float(np.interp(time_s, (down_s, down_s + _CROUCHING_S, up_s, up_s + _CROUCHING_S), (0, 1, 1, 0)))


class Cast:
    """The state of all actors, one row each, as in a `Crowd`."""

    def __init__(self, actors: tuple[Actor, ...]) -> None:
        self._actors, self._steps = actors, 0
        self._first_s, self._last_s = np.array([(actor.path[0][0], actor.path[-1][0]) for actor in actors]).T
        self.position_m = np.array([actor.position_m(0.0) for actor in actors])
        self.velocity_m_s = np.zeros_like(self.position_m)
        self.facing = np.tile([0.0, -1.0], (len(actors), 1))
        self.gait_rad = np.arange(len(actors), dtype=float)

    @property
    def present(self) -> np.ndarray:
        return (self._first_s <= self._steps * STEP_S) & (self._steps * STEP_S <= self._last_s)

    @property
    def crouch(self) -> np.ndarray:
        return np.array([actor.crouch(self._steps * STEP_S) for actor in self._actors])

    def advance_to(self, time_s: float) -> None:
        while self._steps < round(time_s / STEP_S):
            self._steps += 1
            earlier_m = self.position_m.copy()
            for index in np.flatnonzero(self.present):
                self.position_m[index] = self._actors[index].position_m(self._steps * STEP_S)
            self.velocity_m_s = (self.position_m - earlier_m) / STEP_S
            self.facing, self.gait_rad = stepped(self.facing, self.gait_rad, self.velocity_m_s)
